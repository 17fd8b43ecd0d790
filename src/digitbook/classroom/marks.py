"""Take in what people have typed: in grades.csv, in copies of it, or on the page."""

import json
import math
import time
from collections.abc import Sequence
from pathlib import Path

from .assignment import Assignment
from .folder import Entry, Folder, Student, archive, write
from .gradebook import TEACHER, Row
from .roster import Person
from .tables import as_number, as_spreadsheet, read_records

Cells = dict[str, str]
Change = tuple[Student, str, Entry]  # and the column
OURS = "student", "file", "max_score", "sheet"  # typing in these changes nothing


def save_gradebook(rows: Sequence[Row], folder: Folder) -> None:
    """Each version is kept, so that we can tell what was typed into any copy of it."""
    sheets = folder.state / "sheets"
    record = json.dumps({row.cells["student"]: as_seen(row) for row in rows})
    version = len(list(sheets.glob("*.json")))
    latest = sheets / f"{folder.token}-v{version}.json"
    if not latest.exists() or latest.read_text("utf-8") != record:
        latest = sheets / f"{folder.token}-v{version + 1}.json"
        write(latest, record)
    table = [[*(row.cells | {"sheet": latest.stem}).values()] for row in rows]
    text = as_spreadsheet([list(rows[0].cells), *table])
    write(folder.path / "grades.csv", text)
    write(folder.state / "grades.csv", text)


def as_seen(row: Row) -> tuple[Cells, Cells, str]:
    """Its cells, the work that a mark in each would rest on, and the whole work."""
    return (
        row.cells,
        {column: row.basis(column) for column in row.cells},
        row.result.basis,
    )


def take_marks(paths: Sequence[Path], assignment: Assignment, folder: Folder) -> None:
    """Take in these files and any edits to grades.csv: all, or after an error none."""
    own, as_written = folder.path / "grades.csv", folder.state / "grades.csv"
    paths = [path for path in paths if path.resolve() != own.resolve()]
    changes, sources = [], [(path, marker_of(path)) for path in paths]
    if (
        own.exists()
        and as_written.exists()
        and own.read_bytes() != as_written.read_bytes()
    ):
        sources.append((own, TEACHER))
    for path, by in sources:
        if path.suffix.lower() == ".json":
            found = from_page(path, folder)
        else:
            found = from_sheet(path, by, assignment, folder)
        check_values(found, path, assignment)
        changes += found
    for path, _ in sources:
        archive(path, folder.state / "taken")
    for student, column, entry in changes:
        enter(student, column, entry)


def marker_of(path: Path) -> str:
    """Several markers may each send back a grades.csv, from folders of their own."""
    return (
        f"{path.resolve().parent.name}/{path.name}"
        if path.stem == "grades"
        else path.stem
    )


def enter(student: Student, column: str, entry: Entry) -> None:
    """A marker's later word replaces their earlier one, in whatever order they come."""
    entries = student.entries.get(column, [])
    latest = max(
        [entry, *(e for e in entries if e.by == entry.by)], key=lambda e: e.time
    )
    student.entries[column] = [e for e in entries if e.by != entry.by] + [latest]


def from_page(path: Path, folder: Folder) -> list[Change]:
    students = {student.name: student for student in folder.students}
    try:
        saved = json.loads(path.read_bytes())
        if saved["token"] != folder.token:
            raise ValueError(f"it is for another folder, of {saved['assignment']}")
        return [
            (
                students[mark["student"]],
                mark["task"] + ending,
                Entry(
                    mark[key].strip(), saved["by"], mark["basis"], float(mark["time"])
                ),
            )
            for mark in saved["marks"]
            for key, ending in [("points", ""), ("comment", "_comment")]
        ]
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise ValueError(
            f"{path} is not from this class's marking page: {error}"
        ) from None


def from_sheet(
    path: Path, by: str, assignment: Assignment, folder: Folder
) -> list[Change]:
    """The cells that differ from the version that this sheet was made from."""
    sheets = {p.stem: p for p in (folder.state / "sheets").glob("*.json")}
    latest = f"{folder.token}-v{len(sheets)}"
    when = time.time() if by == TEACHER else path.stat().st_mtime
    students = {student.name: student for student in folder.students}
    versions: dict[str, dict[str, tuple[Cells, Cells, str]]] = {}
    changes, seen = [], set()
    for cells in read_records(path, "student"):
        if not cells["student"]:  # a row of averages, say
            continue
        if (version := cells.get("sheet") or latest) not in sheets:
            raise ValueError(f"{path} is not a copy of this class's grades.csv")
        if version not in versions:
            versions[version] = json.loads(sheets[version].read_bytes())
        name = whose_row(
            cells, {n: was[0] for n, was in versions[version].items()}, path
        )
        if name in seen:
            raise ValueError(f"{path} has two rows for {name}; nothing was changed")
        seen.add(name)
        before, bases, basis = versions[version][name]
        spellings = {column.casefold(): column for column in before}
        cells = {spellings.get(c.casefold(), c): value for c, value in cells.items()}
        for column, value in edits(before, cells, assignment).items():
            if not (value or cells.get("sheet")):
                continue  # with no version, a blank may be older than the mark
            if (
                "?" in value
                and value == lossy(value)
                and (old := before.get(column, "")) != lossy(old)
            ):
                raise ValueError(
                    f"in {path}, {name}'s {column} has lost some of its letters, so "
                    f"nothing was changed. Save as CSV UTF-8, and mend it: {old!r}"
                )
            entry = Entry(value, by, bases.get(column, basis), when)
            changes.append((students.get(name) or revived(name, folder), column, entry))
    return changes


def revived(name: str, folder: Folder) -> Student:
    """A row that has gone since the sheet was made comes back, to hold its marks."""
    return folder.student(Person(name))


def whose_row(cells: Cells, rows: dict[str, Cells], path: Path) -> str:
    """A spreadsheet may have turned a name's letters into ?, or dropped its zeros."""
    if (name := cells["student"]) in rows:
        return name
    alike = [n for n in rows if is_same(n, name)]
    same_file = [
        n
        for n in alike or rows
        if cells.get("file") and is_same(rows[n]["file"], cells["file"])
    ]
    for found in alike, same_file:
        if len(found) == 1:
            return found[0]
    raise ValueError(
        f"{path} has a row for {name!r}, which is not one student of this class, so "
        "nothing was changed. Mend or delete that row; a roster adds a student. If "
        "names have lost letters, save as CSV UTF-8"
    )


def is_same(before: str, after: str) -> bool:
    """Whether saving from a spreadsheet could have made one into the other."""
    before, after = (" ".join(text.split()) for text in (before, after))
    if (old := as_number(before)) is not None and (new := as_number(after)) is not None:
        return math.isclose(old, new)
    return after in (before, lossy(before))


def lossy(text: str) -> str:
    """As a spreadsheet on Windows saves it, unless it is asked for UTF-8."""
    return text.encode("cp1252", "replace").decode("cp1252")


def edits(before: Cells, after: Cells, assignment: Assignment) -> Cells:
    changed = {
        column: value
        for column, value in after.items()
        if column not in OURS and not is_same(before.get(column, ""), value)
    }
    if "notes" in changed:  # that column is ours to rewrite, so keep the addition apart
        added = changed.pop("notes").replace(before.get("notes", ""), "").strip("; ")
        earlier = after.get("own_notes", "")
        changed |= {"own_notes": f"{earlier} {added}".strip()} if added else {}
    return {
        c: value
        for c, value in changed.items()
        if not is_sum(c, before | after, assignment)
    }


def is_sum(column: str, cells: Cells, assignment: Assignment) -> bool:
    """Whether the teacher has only added up the row, and overridden nothing."""
    if column not in ("score", "total") or (typed := as_number(cells[column])) is None:
        return False
    points = {t: as_number(cells.get(t.name, "")) or 0 for t in assignment.tasks}
    tests = sum(value for task, value in points.items() if task.slot.is_test)
    everything = sum(points.values())
    if column == "score":
        has_tests = any(cells.get(t.name) for t in points if t.slot.is_test)
        return has_tests and any(math.isclose(typed, s) for s in (tests, everything))
    is_complete = all(cells.get(task.name) for task in points)
    penalty = as_number(cells.get("penalty", "")) or 0
    return is_complete and math.isclose(typed, everything - penalty)


def check_values(changes: Sequence[Change], path: Path, assignment: Assignment) -> None:
    faults = [
        f"  {student.name}, {column}: {entry.value!r} {fault}"
        for student, column, entry in changes
        if (fault := fault_in(column, entry.value, assignment))
    ]
    if faults:
        raise ValueError(
            "\n".join([f"nothing was changed, because in {path}", *faults])
        )


def fault_in(column: str, value: str, assignment: Assignment) -> str:
    most = {task.name: task.slot.points for task in assignment.tasks}
    most |= {"score": assignment.max_score}
    most |= dict.fromkeys(["total", "days_late", "penalty"], math.inf)
    if column == "status" and value.casefold() not in ("", "graded"):
        return "is not `graded`, the one status that you can give"
    if column not in most or not value:
        return ""
    if (typed := as_number(value)) is None:
        return "is not a number, 0 or more"
    return f"is more than {most[column]:g}" if typed > most[column] else ""
