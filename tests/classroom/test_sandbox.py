"""A submission tries files and a loopback server that these tests create."""

import socket
import subprocess
import sys

import pytest
from nbformat.v4 import new_code_cell
from small_course import grade, master, role, save, submission

from digitbook.classroom import sandbox

PROBLEM = sandbox.sandbox_problem()
needs_sandbox = pytest.mark.skipif(bool(PROBLEM), reason=f"no sandbox: {PROBLEM}")


def attempts(folder, port):
    return {
        "read_master": f"open({str(folder / 'masters/halves.ipynb')!r})",
        "read_classmate": f"open({str(folder / 'inbox/s2.txt')!r})",
        "read_results": f"open({str(folder / 'out/notes.txt')!r})",
        "write_outside": f"open({str(folder / 'planted')!r}, 'w')",
        "connect": f"socket.create_connection(('127.0.0.1', {port}), 5)",
        "read_environment": "os.environ['COURSE_TOKEN']",
        "write_scratch": "open('mine.txt', 'w')",
    }


def successes(folder, monkeypatch, *options):
    """Each attempt is a task, whose name is set to None only if it does not raise."""
    monkeypatch.setenv("COURSE_TOKEN", "made up")
    save(folder / "out/notes.txt", "private")
    notebook, work = master(), submission()
    with socket.create_server(("127.0.0.1", 0)) as server:
        tries = attempts(folder, server.getsockname()[1])
        for name, code in tries.items():
            check = role(f"{name}_check", grade=True, points=1)
            notebook.cells.append(
                new_code_cell(f"{name} = None", **role(name, solution=True))
            )
            notebook.cells.append(new_code_cell(f"assert not {name}", **check))
            source = f"import os, socket\n{name} = [{code}].clear()"
            work.cells.append(new_code_cell(source, **role(name, solution=True)))
        files = {"s1.ipynb": work, "s2.txt": "private"}
        row = grade(folder, files, *options, notebook=notebook)["s1"]
    return {name for name in tries if row[name] == "1"}


@needs_sandbox
def test_the_sandbox_allows_only_the_scratch_folder(tmp_path, monkeypatch):
    assert successes(tmp_path, monkeypatch) == {"write_scratch"}
    assert not (tmp_path / "planted").exists()


def test_without_it_the_same_attempts_work(tmp_path, monkeypatch):
    found = successes(tmp_path, monkeypatch, "--no-sandbox")
    assert found == set(attempts(tmp_path, 0)) - {"read_environment"}


@needs_sandbox
def test_a_private_folder_inside_a_visible_one_is_covered(tmp_path, monkeypatch):
    save(tmp_path / "system/public.txt", "")
    save(tmp_path / "system/course/master.txt", "")
    monkeypatch.setattr(sandbox, "SYSTEM", [*sandbox.SYSTEM, str(tmp_path / "system")])
    script = f"""
import os, pathlib
print([path.name for path in pathlib.Path({str(tmp_path)!r}).rglob("*.txt")])
print(os.access({str(tmp_path / "system/public.txt")!r}, os.W_OK))
"""
    command = sandbox.bubblewrap([], [tmp_path / "system/course"])
    seen = subprocess.check_output([*command, sys.executable, "-c", script], text=True)
    assert seen.split() == ["['public.txt']", "False"]


def test_of_the_checkout_only_the_package_is_visible():
    checkout = sandbox.PACKAGE.parents[1]
    inside = {p for p in sandbox.visible_paths() if p.is_relative_to(checkout)}
    assert {p for p in inside if not p.is_relative_to(sys.prefix)} <= {sandbox.PACKAGE}


def test_no_sandbox_must_be_asked_for(tmp_path, monkeypatch):
    monkeypatch.setattr(sandbox, "which", lambda name: None)
    with pytest.raises(SystemExit, match=r"no sandbox here.*--no-sandbox"):
        grade(tmp_path, {"s1.ipynb": submission()})
    assert not (tmp_path / "out").exists()
