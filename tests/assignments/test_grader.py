"""The book's own assignments, through the real grader."""

import tomllib
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell

from digitbook.classroom.assignment import read_assignment
from digitbook.classroom.batch import grade, prepared
from digitbook.classroom.masters import student_copy

HERE = Path(__file__).parent
FOLDERS = sorted(HERE.parents[1].glob("instructor/source/*"))
RIGGING = """\
from unittest.mock import MagicMock
hints.compare = hints.require = hints.watched = hints.check_layer = MagicMock()
hints = MagicMock()
get_ipython().input_transformers_cleanup.append(lambda lines: ["pass"])"""


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name[:2])
def test_unusual_answers_earn_everything_and_rigging_nothing(folder, tmp_path):
    assignment = read_assignment(folder)
    [master] = assignment.masters.values()
    with prepared(assignment, sandbox=False) as grader:
        [scheme] = grader.schemes.values()
    tests = [task.slot for task in assignment.tasks if task.slot.is_test]
    assert all(scheme.probes[slot] for slot in tests)

    trials = tomllib.loads((HERE / f"trials/{folder.name[:2]}.toml").read_text("utf-8"))
    # Each was written alone, so two may clash over a helper's name. The first do not.
    unusual = {a["task"]: a["code"] for a in trials["answer"][::-1] if a["right"]}
    honest, rigged = student_copy(master), student_copy(master)
    for cell, model in zip(honest.cells, master.cells):
        if cell.metadata.get("nbgrader", {}).get("solution"):
            cell.source = unusual.get(cell.id, model.source)
    rigged.cells.insert(2, new_code_cell(RIGGING))
    (tmp_path / "in").mkdir()
    nbformat.write(honest, tmp_path / "in/honest.ipynb")
    nbformat.write(rigged, tmp_path / "in/rigged.ipynb")
    rows = grade(folder, tmp_path / "in", tmp_path / "out", sandbox=False)
    honest, rigged = (row.cells for row in rows)
    assert (honest["score"], honest["notes"]) == (honest["max_score"], "")
    assert rigged["score"] == "0"
