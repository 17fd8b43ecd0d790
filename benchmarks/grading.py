"""Time `digitbook grade` and stock `nbgrader autograde` on one made-up class.

python -m benchmarks.grading [N]
"""

import argparse
import csv
import os
import subprocess
import sys
from copy import deepcopy
from pathlib import Path
from random import Random
from shutil import copytree
from tempfile import TemporaryDirectory
from time import perf_counter

import nbformat
from nbgrader.api import Gradebook

from .machine import hardware, versions

NAME = "a2-losses-and-intervals"
SOURCE = Path(__file__).parents[1] / "instructor" / "source" / NAME

# Edits of the model answers. None warns or hangs, which the two graders treat apart.
SLIPS = {
    "log_softmax": [("axis=axis", "axis=-1"), ("return lowered -", "return lowered +")],
    "smooth_targets": [(" + alpha / n_classes", ""), ("np.newaxis", "np.new_axis")],
    "soft_loss": [("- T) / N", "- T)"), ("return -np.sum", "return np.sum")],
    "bootstrap": [("(1 - level) / 2", "1 - level"), ("np.quantile", "np.percentile")],
    "paired": [(".astype(float)", ""), (".mean(axis=1)", ".sum(axis=1)")],
}


def submission(master, copy, random):
    """A student copy in which each task is right, wrong or left blank."""
    notebook = deepcopy(copy)
    for cell, model in zip(notebook.cells, master.cells, strict=True):
        role, luck = cell.metadata.get("nbgrader", {}), random.random()
        if role.get("solution") and luck > 0.1:
            lines = model.source.splitlines()
            cell.source = "\n".join(line for line in lines if " SOLUTION" not in line)
            if luck < 0.35 and cell.cell_type == "code":
                right, wrong = random.choice(SLIPS[role["grade_id"]])
                if right not in cell.source:
                    sys.exit(f"SLIPS is out of date: the master has no {right!r}")
                cell.source = cell.source.replace(right, wrong)
    return notebook


def run(course, program, *arguments):
    """The seconds that a command takes, start-up included."""
    programs = Path(sys.executable).parent
    command = [str(programs / program), *arguments]
    # nbgrader calls alembic, and its kernel's Python, by name.
    env = os.environ | {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
    start = perf_counter()
    done = subprocess.run(command, cwd=course, env=env, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{program} {arguments[0]} failed:\n{done.stderr}")
    return perf_counter() - start


def make_course(course, size):
    copytree(SOURCE, course / "source" / NAME)
    run(course, "nbgrader", "generate_assignment", NAME)
    master, copy = (
        nbformat.read(course / stage / NAME / f"{NAME}.ipynb", 4)
        for stage in ("source", "release")
    )
    for number in range(size):
        folder = course / "submitted" / f"student{number:03}" / NAME
        folder.mkdir(parents=True)
        notebook = submission(master, copy, Random(number))
        nbformat.write(notebook, folder / f"{NAME}.ipynb")


def our_scores(course):
    with (course / "out" / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return {r["student"]: float(r["score"] or "nan") for r in csv.DictReader(file)}


def stock_scores(course):
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        return {s.student_id: s.score for s in book.assignment_submissions(NAME)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("size", nargs="?", type=int, default=100, metavar="N")
    parser.add_argument("--ours-only", action="store_true", help="leave nbgrader out")
    options = parser.parse_args()
    size = options.size
    with TemporaryDirectory() as folder:
        course, master = Path(folder), f"source/{NAME}/{NAME}.ipynb"
        make_course(course, size)
        ours = run(course, "digitbook", "grade", master, "submitted", "--out", "out")
        again = run(course, "digitbook", "grade", master, "submitted", "--out", "out")
        marks = run(course, "digitbook", "marks", "out")
        print(f"{size}: {ours:.1f} s; again, {again:.1f} s; `marks`, {marks:.1f} s.")
        if options.ours_only:
            return
        stock = run(course, "nbgrader", "autograde", NAME)
        scores, expected = our_scores(course), stock_scores(course)
    if scores != expected or len(scores) != size:
        sys.exit(f"The scores differ.\nOurs:  {scores}\nStock: {expected}")
    print(f"{hardware()}\n{versions('digitbook', 'nbgrader')}")
    print(f"All {size} scores agree ({len(set(scores.values()))} distinct values).\n")
    print("| Submissions | `digitbook grade` | `nbgrader autograde` | Ratio of rates |")
    print("|---|---|---|---|")
    print(f"| {size} | {ours:.1f} s | {stock:.1f} s | {stock / ours:.1f}× |")


if __name__ == "__main__":
    main()
