"""What a build runs, what it keeps, and what it says when a chapter fails."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

ROOT = Path(__file__).parents[1]
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


@pytest.fixture
def book(tmp_path):
    shutil.copytree(ROOT / "src", tmp_path / "src")
    shutil.copy(ROOT / "_config.yml", tmp_path)
    toc = "format: jb-book\nroot: one\nchapters:\n- file: two\n"
    (tmp_path / "_toc.yml").write_text(toc)
    return tmp_path


def write(book, **pages):
    for name, code in pages.items():
        cells = [new_markdown_cell("# Page"), new_code_cell(code)]
        notebook = new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
        nbformat.write(notebook, book / f"{name}.ipynb")


def build(book, **settings):
    settings |= {"PYTHONPATH": str(book / "src"), "PYTHONUTF8": "1"}
    return subprocess.run(
        [sys.executable, "-m", "digitbook.site", "build", book, "-W", "--quiet"],
        env={**os.environ, "DIGITBOOK_JOBS": "2", **settings},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )


def append(path, line):
    path.write_text(f"{path.read_text('utf-8')}{line}\n", "utf-8")


def test_an_edit_reruns_the_chapters_unless_it_is_to_the_grader(book):
    write(book, one="import digitbook\nprint(digitbook.MARK)", two="1")
    for mark in ("before-the-edit", "after-the-edit"):
        append(book / "src/digitbook/__init__.py", f"MARK = {mark!r}")
        assert "Running two and one; 0 more" in build(book).stdout
        assert mark in (book / "_build/html/one.html").read_text("utf-8")
    for name in "classroom/marking.py", "hints/calls.py", "cli.py":
        append(book / "src/digitbook" / name, "# edited")
    result = build(book)
    assert result.returncode == 0
    assert " took " not in result.stdout


def test_chapters_run_side_by_side(book):
    meet = """
import pathlib, time
pathlib.Path("{}.here").touch()
for _ in range(600):
    if len(list(pathlib.Path().glob("*.here"))) == 2:
        break
    time.sleep(0.1)
else:
    raise TimeoutError
"""
    write(book, one=meet.format(1), two=meet.format(2))
    assert build(book).returncode == 0


def test_a_failed_build_ends_with_the_error_and_keeps_the_rest(book):
    write(book, one="import json\njson.loads('{')", two="1")
    result = build(book)
    lines = result.stdout.strip().splitlines()
    assert result.returncode == 1
    assert "one.ipynb failed in cell 2" in result.stdout
    assert lines[-1].startswith("JSONDecodeError")
    assert len(lines) < 40
    write(book, one="2")
    assert "Running one; 0 more" in build(book).stdout


def test_a_passing_warning_is_not_kept(book):
    write(book, one="import os, sys\nsys.stderr.write(os.environ['SAY'])", two="1")
    assert build(book, SAY="careful").returncode
    assert build(book, SAY="").returncode == 0


def test_fonts_are_listed_before_any_chapter_can_warn_about_it(book):
    listed = "import glob\nassert glob.glob('settings/fontlist*')"
    write(book, one=listed, two=listed)
    assert build(book, MPLCONFIGDIR=str(book / "settings")).returncode == 0
