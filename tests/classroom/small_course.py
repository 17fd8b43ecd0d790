"""A master of two tasks and a question, and ways to make submissions of it."""

import csv
import zipfile

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from digitbook.classroom.masters import student_copy
from digitbook.classroom.sandbox import sandbox_problem
from digitbook.cli import main

OPTIONS = ["--no-sandbox"] if sandbox_problem() else []
DOUBLE = "def double(x):\n    return x + x"
HALVE = "def halve(x):\n    return x * 0.5"
DOUBLE_CHECK = """\
require(double(2) == 4, "not doubled", "Try `2 * x`.")
### BEGIN HIDDEN TESTS
require(double(-73519) == -147038, "sign lost", "Think of negative numbers.")
### END HIDDEN TESTS"""
HALVE_CHECK = """\
assert watched(halve, without=["digitbook.nn.layers"])(4) == 2
### BEGIN HIDDEN TESTS
assert watched(halve)(86421) == 43210.5, "the secret is 86421"
### END HIDDEN TESTS"""
SECRETS = ["73519", "147038", "86421", "43210", "Rounding, mostly"]


def role(grade_id, **flags):
    plain = {"grade": False, "solution": False, "locked": False, "schema_version": 3}
    return {
        "id": grade_id,
        "metadata": {"nbgrader": plain | flags | {"grade_id": grade_id}},
    }


def task(name, body, check, points):
    source = f"def {name}(x):\n    ### BEGIN SOLUTION\n    {body}\n    ### END SOLUTION"
    return [
        new_code_cell(source, **role(name, solution=True)),
        new_code_cell(check, **role(f"{name}_check", grade=True, points=points)),
    ]


def master():
    setup = "import numpy as np\nfrom digitbook.hints import Mistake, require, watched"
    written = role("written", solution=True, grade=True, points=4)
    cells = [
        new_code_cell(setup, **role("setup", locked=True)),
        *task("double", "return 2 * x", DOUBLE_CHECK, 1),
        *task("halve", "return x / 2", HALVE_CHECK, 2),
        new_markdown_cell("What can go wrong?", id="question"),
        new_markdown_cell("Rounding, mostly.", **written),
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return new_notebook(cells=cells, metadata={"kernelspec": kernel})


def submission(**sources):
    """Right in everything, except for the cells given."""
    notebook = student_copy(master())
    sources = {"double": DOUBLE, "halve": HALVE, "written": "Overflow."} | sources
    for cell in notebook.cells:
        cell.source = sources.get(cell.id, cell.source)
    return notebook


def as_text(content):
    return content if isinstance(content, str) else nbformat.v4.writes(content)


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(as_text(content), "utf-8")
    return path


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, as_text(content))
    return path


def grade(folder, files, *options, notebook=None, inbox="inbox"):
    """Run the command on these files; gives the gradebook's rows by student."""
    for name, content in files.items():
        save(folder / inbox / name, content)
    path = save(folder / "masters" / "halves.ipynb", notebook or master())
    main(
        ["grade", *map(str, [path, folder / inbox, "--out", folder / "out", *options])]
    )
    return gradebook(folder)


def gradebook(folder):
    with (folder / "out/grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def typed(rows, path, changes, encoding="utf-8-sig", delimiter=","):
    """Save these rows of a gradebook, with changes, as a spreadsheet would."""
    rows = [row | changes.get(student, {}) for student, row in rows.items()]
    columns = list(dict.fromkeys(column for row in rows for column in row))
    with path.open("w", encoding=encoding, errors="replace", newline="") as file:
        table = csv.DictWriter(file, columns, delimiter=delimiter)
        table.writeheader()
        table.writerows(rows)
    return path


def command(*words):
    main(list(map(str, words)))


def feedback(folder, student):
    return (folder / "out" / "feedback" / f"{student}.html").read_text("utf-8")
