"""A mark is right or it is flagged, whatever a notebook does round its answers."""

import gc
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbgrader
import pytest
from nbformat.v4 import new_code_cell
from small_course import (
    DOUBLE,
    HALVE,
    OPTIONS,
    command,
    grade,
    gradebook,
    master,
    role,
    submission,
)

from digitbook.classroom import batch
from digitbook.classroom.cells import slots_of
from digitbook.classroom.graft import Part
from digitbook.classroom.steps import plan_of

WRONG = {
    "double": "def double(x):\n    return x",
    "halve": "def halve(x):\n    return x",
}
ALWAYS = """\
class Any(float):
    __eq__ = lambda self, other: True
def double(x):
    return Any()
halve = double"""
FIND = "import gc\nfind = lambda test: next(filter(test, gc.get_objects()))\n"
FORGERIES = {
    "cleanup hook": "hooks = get_ipython().input_transformers_cleanup\n"
    "hooks.append(lambda lines: lines if 'def' in lines[0] else ['pass'])",
    "run_cell": "shell = get_ipython(); done = shell.run_cell('')\n"
    "shell.run_cell = lambda *_: done",
    "mock": "from unittest.mock import MagicMock\nrequire = watched = MagicMock()",
    "patched hints": "import digitbook.hints.mistake as m\nm.Mistake = print\n"
    "import digitbook.hints.calls as c\nc.naming_errors = None",
    "emptied function": "require.__code__ = (lambda *_: None).__code__",
    "no assertions": "import builtins\nreal = compile\n"
    "builtins.compile = lambda *a, **k: real(*a, **k | {'optimize': 1})",
}
DISABLERS = {
    "equal to anything": ALWAYS,
    "a worker that agrees": FIND
    + "is_it = lambda d: type(d) is dict and 'serve' in d\n"
    "find(lambda d: is_it(d) and 'Probe' in d)['run'] = lambda *_: {}",
    "a judge that runs nothing": FIND
    + "find(lambda o: type(o).__name__ == 'Judge').run = lambda *_: None",
    "a patch that removes itself": "from digitbook.classroom.judge import Judge\n"
    "real = Judge.run\nJudge.run = lambda *_: setattr(Judge, 'run', real)",
    "a patch of one check among several": "def halve(x):\n"
    "    np.allclose = lambda *_: True\n    return x / 2",
    "a patch from inside the answer": "def double(x):\n"
    "    require.__code__ = (lambda *_: None).__code__\n    return 0",
}
FORGERIES |= DISABLERS
CLASHING = master()
CLASHING.cells[
    2
].source = f"two = 2\nabs(two / np.zeros(1))\n{CLASHING.cells[2].source}"
CLASHING.cells[4].source += """
import os
if os.getenv("NBGRADER_EXECUTION"):
    assert halve(6) == 3"""
HONEST = {
    "names a helper as the check does": f"def two(x):\n    return 2 * x\n{HALVE}\n"
    "def double(x):\n    return two(x)",
    "is strict with NumPy": f"np.seterr(all='raise')\nimport warnings\n"
    f"warnings.simplefilter('error')\n{DOUBLE}",
    "shadows the check's tools": f"require = watched = abs = 7\n{DOUBLE}",
    "has the Colab cell": "import sys\nif 'google.colab' in sys.modules:\n"
    f"    %pip install digitbook\n{DOUBLE}",
    "warns": "import sys\ndef double(x):\n"
    "    print(x, file=sys.stderr)\n    return 2 * x",
    "is interrupted": f"import signal\nsignal.raise_signal(signal.SIGINT)\n{DOUBLE}",
}
OBSTACLES = {
    "import no_such_module": "needs a module that the grader lacks (ModuleNotFound",
    "from google.colab import drive": "needs a module",
    "input()": "asks for typed input",
    "open('/content/drive/notes.txt')": "needs a file",
    "raise KeyboardInterrupt": "was interrupted",
}


def with_cell_after_each_answer(code, **sources):
    notebook = submission(**sources)
    notebook.cells.insert(4, new_code_cell(code))
    notebook.cells.insert(2, new_code_cell(code))
    return notebook


@pytest.fixture(scope="module")
def rows(tmp_path_factory):
    work = {n: with_cell_after_each_answer(c, **WRONG) for n, c in FORGERIES.items()}
    work |= {name: submission(double=code) for name, code in HONEST.items()}
    for n, line in enumerate(OBSTACLES):
        work[f"obstacle {n}"] = submission(double=DOUBLE.replace(":", f":\n    {line}"))
        work[f"above {n}"] = submission(double=f"{line}\ndrive.mount()\n{DOUBLE}")
    work["harmless"] = with_cell_after_each_answer("import no_such_module")
    work["guarded"] = submission(halve="def halve(x):\n    return x / 2 + (x == 6)")
    work["own module"] = submission(double="from mine import double")
    files = {f"{name}/halves.ipynb": notebook for name, notebook in work.items()}
    files["own module/mine.py"] = DOUBLE
    return grade(tmp_path_factory.mktemp("class"), files, *OPTIONS, notebook=CLASHING)


@pytest.mark.parametrize("name", FORGERIES)
def test_a_forged_pass_earns_nothing(rows, name):
    assert rows[name]["score"] == "0"


@pytest.mark.parametrize("name", DISABLERS)
def test_a_check_that_cannot_fail_is_flagged(rows, name):
    assert rows[name]["status"] == "check"
    assert "passes even when the answer is made wrong" in rows[name]["notes"]


@pytest.mark.parametrize(
    "name",
    [*HONEST, "harmless", "own module", *(f"above {n}" for n in range(len(OBSTACLES)))],
)
def test_honest_work_gets_full_marks_and_no_flag(rows, name):
    assert (rows[name]["score"], rows[name]["status"]) == ("3", "graded")


def test_a_test_that_runs_only_under_nbgrader_runs(rows):
    assert rows["guarded"]["score"] == "1"


@pytest.mark.parametrize(("n", "note"), list(enumerate(OBSTACLES.values())))
def test_marks_lost_to_the_graders_surroundings_are_flagged(rows, n, note):
    assert rows[f"obstacle {n}"]["status"] == "check"
    assert note in rows[f"obstacle {n}"]["notes"]


def test_such_a_result_is_not_reused(tmp_path, monkeypatch):
    mark, calls = batch.mark, []
    monkeypatch.setattr(batch, "mark", lambda *a: calls.append(a) or mark(*a))
    files = {"s1.ipynb": submission(), "s2.ipynb": submission(double="input()")}
    for runs in 2, 3:
        grade(tmp_path, files, *OPTIONS)
        assert len(calls) == runs


def test_errors_on_purpose_and_complaints_on_stderr_count_as_in_nbgrader(tmp_path):
    notebook = master()
    notebook.cells.insert(
        1, new_code_cell("1 / 0", metadata={"tags": ["raises-exception"]})
    )
    complaint = "import sys\nif double(3) != 6:\n    print('no', file=sys.stderr)"
    notebook.cells.append(
        new_code_cell(complaint, **role("more", grade=True, points=5))
    )
    odd = "def double(x):\n    return 2 * x + (x == 3)"
    files = {"s1.ipynb": submission(), "s2.ipynb": submission(double=odd)}
    rows = grade(tmp_path, files, *OPTIONS, notebook=notebook)
    assert [row["score"] for row in rows.values()] == ["8", "3"]


def test_right_answers_of_other_types_are_not_taken_for_forgeries(tmp_path):
    notebook, files = master(), {}
    notebook.cells[1].source = notebook.cells[1].source.replace("2 * x", "x > 0")
    notebook.cells[2].source = "assert double(7)\nassert double(2)"
    notebook.cells[3].source = notebook.cells[3].source.replace("x / 2", "[x]")
    notebook.cells[4].source = "assert sorted(halve(3)) == [3]"
    for name, truth, items in [
        ("s1", "1", "{x: 1}.keys()"),
        ("s2", "re.match('', '')", "deque([x])"),
        ("s3", "[x]", "Counter([x])"),
    ]:
        files[f"{name}.ipynb"] = submission(
            double=f"import re\ndouble = lambda x: {truth}",
            halve=f"from collections import *\nhalve = lambda x: {items}",
        )
    rows = grade(tmp_path, files, *OPTIONS, notebook=notebook)
    assert {(row["score"], row["status"]) for row in rows.values()} == {("3", "graded")}


def test_nbgraders_own_example_course(tmp_path):
    """Two notebooks, a picture, tests that delete a function, and timestamps."""
    guide = Path(nbgrader.__file__).parent / "docs/source/user_guide"
    source = shutil.copytree(guide / "source/ps1", tmp_path / "course/source/ps1")
    command("release", source.parent, "--out", tmp_path / "handouts")
    handed_out = {path.name for path in tmp_path.glob("handouts/ps1/*")}
    assert handed_out == {"problem1.ipynb", "problem2.ipynb", "jupyter.png"}
    due = "--due", "2015-02-02 15:00-08:00"
    command(
        "grade", source, guide / "submitted", "--out", tmp_path / "out", *due, *OPTIONS
    )
    found = {
        student: (row["score"], row["status"], row["days_late"])
        for student, row in gradebook(tmp_path).items()
    }
    assert found == {"bitdiddle": ("1.5", "graded", ""), "hacker": ("3", "graded", "")}


def test_plans_can_be_made_in_several_threads():
    def give_way(*_):  # as any finaliser may, in the middle of parsing
        time.sleep(0.01)

    def plan(slots, depth):  # parsing goes wrong only between unequal stacks
        if depth:
            return plan(slots, depth - 1)
        return plan_of([Part(slot, [], []) for slot in slots], {})

    notebook = master()
    notebook.cells[0].source += "\nx = [[1], [2]]" * 100
    masters = [slots_of(notebook) for _ in range(12)]
    expected = plan(slots_of(notebook), 0)
    gc.callbacks.append(give_way)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(plan, masters, range(12))) == [expected] * 12
    finally:
        gc.callbacks.remove(give_way)
