"""One class of awkward submissions, graded once; in the sandbox where there is one."""

from copy import deepcopy

import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output
from small_course import (
    DOUBLE,
    HALVE,
    OPTIONS,
    SECRETS,
    as_text,
    feedback,
    grade,
    master,
    role,
    save,
    submission,
    zipped,
)

from digitbook.classroom import batch
from digitbook.classroom.masters import student_copy

MARKUP = "<script>alert(1)</script>"
TELLTALE = """\
seen = []
def double(x):
    seen.append(x)
    print(x)
    if x < 0:
        raise Mistake(f"saw {x}", f"saw {x}")
    return 2 * x"""
NAMED_ERROR = """\
def halve(x):
    if x > 4:
        raise type(f"Saw{x}", (KeyError,), {})(x)
    return x / 2
raise ValueError(seen)"""
PLOTS = """\
%matplotlib inline
import matplotlib.pyplot as plt
plt.plot(np.log([0.0, 1.0]))
plt.show()
"""


def untidy():
    """Duplicated, deleted and added cells, another kernel, and saved output."""
    notebook = submission(halve="def halve(x):\n    return x * HALF")
    notebook.metadata.kernelspec.name = "conda-env-mine"
    notebook.cells[1].outputs = [new_output("stream", text=MARKUP)]
    blank_again = student_copy(master()).cells[1]
    notebook.cells[2:3] = [blank_again, new_code_cell("HALF = 0.5")]
    notebook.cells.append(deepcopy(notebook.cells[-3]))
    return notebook


def bare(keep_ids):
    notebook = submission(written="Without metadata.")
    for number, cell in enumerate(notebook.cells):
        cell.metadata = {}
        cell.id = cell.id if keep_ids else f"new-{number}"
    return notebook


def class_files():
    wrong = "def double(x):\n    return x"
    other = new_notebook(cells=[new_code_cell("x = 1", **role("other", solution=True))])
    return {
        "Zoë Example.ipynb": submission(written=MARKUP),
        "=A1+B1.ipynb": submission(double=wrong, double_check="pass"),
        "blank.ipynb": student_copy(master()),
        "untidy.ipynb": untidy(),
        "no metadata.ipynb": bare(keep_ids=True),
        "no ids.ipynb": bare(keep_ids=False),
        "warns.ipynb": "\ufeff" + as_text(submission(double=PLOTS + DOUBLE)),
        "syntax.ipynb": submission(double="def double(x)\n    return 2 * x"),
        "typo.ipynb": submission(halve="def halve(x):\n    return y / 2"),
        "hidden.ipynb": submission(
            double="def double(x):\n    return 2 * abs(x)",
            halve="def halve(x):\n    return x // 2",
        ),
        "telltale.ipynb": submission(double=TELLTALE, halve=NAMED_ERROR),
        "borrows.ipynb": submission(
            halve="from digitbook import sigmoid\n"
            "def halve(x):\n    return x * sigmoid(np.zeros(1))[0]"
        ),
        "dies.ipynb": submission(double="import os\ndef double(x):\n    os._exit(0)"),
        "greedy.ipynb": submission(double="def double(x):\n    np.ones(2 * 10**9)"),
        "again_1_assignsubmission_file/a.ipynb": submission(double=wrong),
        "again_1_assignsubmission_file/a (1).ipynb": submission(),
        "again_1_assignsubmission_file/a (2).ipynb": student_copy(master()),
        "cut.ipynb": as_text(submission())[:300],
        "other.ipynb": other,
        "paper.pdf": "%PDF",
    }


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("class")


@pytest.fixture(scope="module")
def rows(folder):
    (folder / "inbox").mkdir()
    zipped(folder / "inbox/packed.zip", {"work/halves.ipynb": submission()})
    return grade(folder, class_files(), "--memory", 2, *OPTIONS)


@pytest.mark.parametrize(
    ("student", "score", "status", "note"),
    [
        ("Zoë Example", "3", "graded", ""),
        ("'=A1+B1", "2", "graded", "double_check was restored"),
        ("blank", "0", "check", "no answer was filled in"),
        ("untidy", "3", "graded", "2 copies"),
        ("no metadata", "3", "graded", ""),
        ("no ids", "3", "graded", ""),
        ("warns", "3", "graded", ""),
        ("packed", "3", "graded", ""),
        ("syntax", "2", "graded", ""),
        ("hidden", "0", "graded", ""),
        ("borrows", "1", "graded", ""),
        ("dies", "2", "check", "double_check crashed Python"),
        ("greedy", "2", "check", "too much memory"),
        (
            "again_1",
            "3",
            "check",
            "/a (2).ipynb, again_1_assignsubmission_file/a.ipynb",
        ),
        ("cut", "", "not graded", "cut short"),
        ("other", "", "not graded", "not this assignment"),
        ("paper", "", "not graded", "no notebook"),
    ],
)
def test_each_submission_gets_its_due(rows, student, score, status, note):
    row = rows[student]
    assert (row["score"], row["status"]) == (score, status)
    assert note in row["notes"] if note else not row["notes"]


def test_the_gradebook_has_a_column_per_task(rows):
    assert list(rows["syntax"].items())[:-1] == [
        *[("student", "syntax"), ("file", "syntax.ipynb"), ("score", "2")],
        *[("max_score", "3"), ("status", "graded"), ("notes", "")],
        *[("double", "0"), ("halve", "2"), ("written", ""), ("total", "")],
        *[("days_late", ""), ("penalty", ""), ("comment", ""), ("written_comment", "")],
    ]
    assert rows["cut"]["double"] == ""


@pytest.mark.parametrize(
    ("student", "phrase"),
    [
        ("_A1_B1", "Try <code>2 * x</code>."),
        ("hidden", "Think of negative numbers."),
        ("hidden", "raised AssertionError"),
        ("syntax", "SyntaxError: expected"),
        ("syntax", "answer did not run"),
        ("typo", "is not defined\n(line 2 of your cell, in halve)"),
        ("telltale", "Your halve raised KeyError"),
        ("borrows", "borrowed the answer"),
        ("blank", "not attempted"),
        ("cut", "could not be graded"),
    ],
)
def test_feedback_says_what_went_wrong(rows, folder, student, phrase):
    assert phrase in feedback(folder, student)


def test_feedback_shows_no_secret_and_no_markup(rows, folder):
    pages = [path.read_text("utf-8") for path in folder.glob("out/feedback/*")]
    assert len(pages) == len(rows)
    assert not [s for s in [*SECRETS, MARKUP] if any(s in page for page in pages)]
    assert "&lt;script&gt;" in feedback(folder, "untidy")


def test_the_summary_counts_mistakes_and_gathers_answers(rows, folder):
    page = (folder / "out/summary.html").read_text("utf-8")
    assert "1</td><td>double</td><td><strong>sign lost" in page
    page = (folder / "out/marking.html").read_text("utf-8")
    assert page.count("Without metadata.") == 2
    assert "Rounding, mostly." in page
    assert "&lt;script&gt;" in page and MARKUP not in page


def test_submissions_are_left_as_they_were(rows, folder):
    assert (folder / "inbox/typo.ipynb").read_text("utf-8") == as_text(
        class_files()["typo.ipynb"]
    )
    assert len(list(folder.glob("inbox/**/*.*"))) == len(class_files()) + 1


def test_a_loop_costs_only_its_own_task(tmp_path):
    stubborn = (
        "while True:\n        try:\n            while True: pass\n        except: pass"
    )
    files = {
        "stubborn.ipynb": submission(double=f"def double(x):\n    {stubborn}"),
        "chatty.ipynb": submission(halve=f"{HALVE}\nwhile True: print('x' * 999)"),
        "hopeless.ipynb": submission(),
    }
    files["hopeless.ipynb"].cells += [new_code_cell("import os; os._exit(1)")] * 7
    rows = grade(tmp_path, files, "--timeout", 3, *OPTIONS)
    scores = {student: row["score"] for student, row in rows.items()}
    assert scores == {"stubborn": "2", "chatty": "1", "hopeless": ""}
    assert "double_check ran for more than 3 seconds" in rows["stubborn"]["notes"]
    assert "crashed" in rows["hopeless"]["notes"]


def test_an_interrupted_run_resumes(tmp_path, monkeypatch):
    mark, calls = batch.mark, []

    def interrupted_once(parts, *others):
        calls.append(parts)
        if len(calls) == 2:
            raise KeyboardInterrupt
        return mark(parts, *others)

    monkeypatch.setattr(batch, "mark", interrupted_once)
    monkeypatch.setattr(batch, "PACKAGE", tmp_path / "an unchanging package")
    files = {"s1.ipynb": submission(), "s2.ipynb": submission()}
    with pytest.raises(SystemExit, match="resume"):
        grade(tmp_path, files, "--jobs", 1, *OPTIONS)
    assert grade(tmp_path, {}, *OPTIONS)["s2"]["score"] == "3"
    assert len(calls) == 3

    rows = grade(tmp_path, {"s1.ipynb": submission(halve="")}, *OPTIONS)
    assert (rows["s1"]["score"], len(calls)) == ("1", 4)

    stricter = master()
    stricter.cells[4].source += "\nassert halve(1) == 1 / 2\n0.5"
    assert grade(tmp_path, {}, *OPTIONS, notebook=stricter)["s2"]["score"] == "1.5"


def test_a_zip_writes_nothing_outside_the_results(tmp_path):
    folder = tmp_path / "deep/course"
    folder.mkdir(parents=True)
    absolute = f"{tmp_path.as_posix()}/zoe_7_assignsubmission_file/s2.ipynb"
    names = ["../../s1.ipynb", absolute, "..\\s3.ipynb"]
    zipped(folder / "in.zip", dict.fromkeys(names, "{}"))
    assert len(grade(folder, {}, *OPTIONS, inbox="in.zip")) == 3
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    outside = {path.name for path in files if folder / "out" not in path.parents}
    assert outside == {"in.zip", "halves.ipynb"}


def test_a_master_must_pass_and_can_be_given_files(tmp_path):
    notebook, files = master(), {"s1.ipynb": submission()}
    notebook.cells[0].source = "import helpers\n" + notebook.cells[0].source
    with pytest.raises(SystemExit, match=r"(?s)master itself fails.*helpers.*--with"):
        grade(tmp_path, files, *OPTIONS, notebook=notebook)
    with pytest.raises(SystemExit, match="would show students"):
        grade(tmp_path, {}, "--with", tmp_path / "masters", *OPTIONS)
    helpers = save(tmp_path / "helpers.py", "")
    rows = grade(tmp_path, {}, "--with", helpers, "--no-sandbox", notebook=notebook)
    assert rows["s1"]["score"] == "3"


def test_another_assignments_results_are_not_overwritten(tmp_path):
    save(tmp_path / "out/.digitbook/assignment", "thirds")
    with pytest.raises(SystemExit, match="results of thirds"):
        grade(tmp_path, {"s1.ipynb": submission()}, *OPTIONS)
