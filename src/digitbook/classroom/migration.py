"""Open a results folder of format 1, where marks were typed into grades.csv alone.

Each later run set an edited gradebook aside as grades-edited-1.csv, then -2, and wrote
a fresh one, which had only the students in that run's inbox.
"""

import re
from collections.abc import Sequence
from pathlib import Path

from .assignment import Assignment
from .folder import Entry, Folder, Student, archive
from .gradebook import SPARE, TEACHER, UNSEEN, Row, sum_of
from .marks import Cells, edits, enter, fault_in, is_same
from .roster import Person
from .tables import as_number, number, read_records


def is_format_1(folder: Folder) -> bool:
    is_present = (folder.state / "class.json").exists()
    return not is_present and (folder.state / "grades.csv").exists()


def migrate(folder: Folder, assignment: Assignment) -> None:
    spares = sorted(folder.path.glob(f"{SPARE}*.csv"), key=number_in)
    paths = [*spares, *folder.path.glob("grades.csv")]
    fresh = read_records(folder.state / "grades.csv", "student")
    for cells in fresh:
        folder.student(Person(cells["student"])).earlier = cells
    rows = [
        (student_of(cells, folder), cells, path)
        for path in paths
        for cells in read_records(path, "student")
        if cells["student"]
    ]
    for student, cells, path in reversed(rows):
        student.earlier = student.earlier or last_row(cells, path, assignment)
    for order, (student, cells, path) in enumerate(rows, 1):
        take_row(student, cells, path, order, assignment)
    for path in paths:
        archive(path, folder.state / "taken")


def last_row(cells: Cells, path: Path, assignment: Assignment) -> Cells:
    """For a student who vanished, the nearest that we have to the automatic marks."""
    tests = [task.name for task in assignment.tasks if task.slot.is_test]
    score = sum_of([as_number(cells.get(name, "")) for name in tests])
    kept = {name: cells.get(name, "") for name in [*tests, "file", "status", "notes"]}
    return kept | {"score": number(score), "sheet": path.name}


def student_of(cells: Cells, folder: Folder) -> Student:
    alike = [s for s in folder.students if is_same(s.name, cells["student"])]
    return alike[0] if len(alike) == 1 else folder.student(Person(cells["student"]))


def number_in(path: Path) -> list[int]:
    return [int(digits) for digits in re.findall(r"\d+", path.stem)]


def take_row(
    student: Student, cells: Cells, path: Path, order: int, assignment: Assignment
) -> None:
    automatic = ["score", *(t.name for t in assignment.tasks if t.slot.is_test)]
    is_same_file = is_same(student.earlier.get("file", ""), cells.get("file", ""))
    for column, value in edits(student.earlier, cells, assignment).items():
        basis = UNSEEN if is_same_file else "another file"
        if column in automatic and path.name != "grades.csv":
            basis = path.name  # an override, or just an earlier run's score
        if column == "status" or not value:
            continue
        if fault_in(column, value, assignment) or (
            column in automatic and not is_same_file
        ):
            column = f"{column} in {path.name}"  # kept, but not counted
        enter(student, column, Entry(value, TEACHER, basis, order))


def adopt_bases(rows: Sequence[Row], assignment: Assignment) -> None:
    """Tie old marks to the work, now that we have it, or note that it has changed."""
    for row in rows:
        student = row.result.student
        if not (student.earlier and row.result.is_graded):
            continue
        earlier, student.earlier = student.earlier, {}
        is_same_file = is_same(earlier.get("file", ""), row.cells["file"])
        for column, entries in student.entries.items():
            basis = row.basis(column) if is_same_file else "another file"
            entries[:] = [
                e._replace(basis=basis) if e.basis == UNSEEN else e for e in entries
            ]
        # Only now can we see an override in the last row of a student who vanished.
        for task in assignment.tasks if is_same_file and "sheet" in earlier else []:
            value = earlier.get(task.name, "")
            is_new = task.name not in student.entries and not is_same(
                row.cells[task.name], value
            )
            if value and is_new and not fault_in(task.name, value, assignment):
                enter(student, task.name, Entry(value, TEACHER, earlier["sheet"], 0))
