"""One row for each student: the automatic marks, with the teacher's laid over them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from .assignment import FIRST, LAST, Assignment
from .folder import Entry, Folder, digest
from .lateness import days_late
from .results import Result
from .tables import as_number, number
from .written import answer_to

TEACHER = "grades.csv"  # whoever types there has the last word
# The bases of marks from format 1: on work not yet seen, or from a set-aside gradebook.
UNSEEN, SPARE = "format 1", "grades-edited-"


@dataclass
class Row:
    result: Result
    cells: dict[str, str] = field(default_factory=dict)
    bases: dict[str, str] = field(
        default_factory=dict
    )  # what a mark there would rest on
    doubts: list[str] = field(default_factory=list)
    disagreements: list[str] = field(default_factory=list)
    by_hand: set[str] = field(default_factory=set)  # the columns that a person has set

    def entries(self, column: str) -> list[Entry]:
        """Those that still stand: not overruled, nor redone on newer work."""
        entries = self.result.student.entries.get(column, [])
        ruling = max((e.time for e in entries if e.by == TEACHER), default=0)
        entries = [entry for entry in entries if entry.time >= ruling and entry.value]
        return [e for e in entries if e.basis == self.basis(column)] or entries

    def basis(self, column: str) -> str:
        return self.bases.get(column.removesuffix("_comment"), self.result.basis)

    def put_number(self, column: str, computed: float | None) -> float | None:
        """Fill a cell with what a person gave, or else with what we computed."""
        entries, value = self.entries(column), computed
        values = {as_number(entry.value) for entry in entries}
        if len(values) > 1:
            opinions = ", ".join(f"{entry.by} gave {entry.value}" for entry in entries)
            self.disagreements.append(f"markers disagree on {column}: {opinions}")
            value = None
        elif values:
            value = values.pop()
            self.by_hand.add(column)
            if (basis := entries[0].basis).startswith(SPARE):
                self.doubts.append(f"{column} is as in {basis}, not {number(computed)}")
            elif basis not in (self.basis(column), UNSEEN):
                self.doubts.append(f"the work has changed since {column} was marked")
        self.cells[column] = number(value)
        return value

    def text(self, column: str) -> str:
        return "\n".join(dict.fromkeys(entry.value for entry in self.entries(column)))


def columns_of(assignment: Assignment, folder: Folder) -> list[str]:
    """Ours, then any that the teacher has added."""
    tasks = assignment.tasks
    comments = [f"{task.name}_comment" for task in tasks if task.slot.is_by_hand]
    ours = [*FIRST, *(task.name for task in tasks), *LAST, *comments]
    theirs = [column for student in folder.students for column in student.entries]
    return list(dict.fromkeys([*ours, *theirs, "sheet"]))


def rows_of(
    results: Sequence[Result], assignment: Assignment, folder: Folder
) -> list[Row]:
    roster, columns, rows = folder.roster, columns_of(assignment, folder), []
    is_moodle = roster and roster.platform == "moodle"
    listings = {e.person.name: e.row for e in roster.entries} if roster else {}
    for result in sorted(results, key=lambda result: result.student.name.casefold()):
        row = Row(result, doubts=list(result.doubts))
        listing = listings.get(result.student.listed, []) if is_moodle else []
        late = days_late(result, folder, " ".join(listing[2:6]))
        add_up(row, assignment, late, folder.late_penalty)
        describe(row, assignment)
        row.cells = {
            c: row.cells[c] if c in row.cells else row.text(c) for c in columns
        }
        rows.append(row)
    return rows


def add_up(row: Row, assignment: Assignment, late: int, rate: float) -> None:
    result, tests, written = row.result, [], []
    earlier = {} if result.student.files else result.student.earlier
    for task in assignment.tasks:
        if task.slot.is_by_hand:
            row.bases[task.name] = answer_to(task, result).basis
            written.append(row.put_number(task.name, None))
        elif result.is_graded:
            finding = result.finding(task)
            tests.append(row.put_number(task.name, finding.points if finding else 0))
        else:
            tests.append(
                row.put_number(task.name, as_number(earlier.get(task.name, "")))
            )
    has_work = result.is_graded or earlier or row.by_hand
    earned = sum_of(
        [row.put_number("score", sum_of(tests) if has_work else None), *written]
    )
    days = row.put_number("days_late", late or None) or 0
    charge = (
        round(earned * min(1, days * rate / 100), 2) if earned and days * rate else None
    )
    penalty = row.put_number("penalty", charge) or 0
    row.put_number("total", None if earned is None else max(0, earned - penalty))


def sum_of(points: Sequence[float | None]) -> float | None:
    return None if None in points else sum(filter(None, points))


def describe(row: Row, assignment: Assignment) -> None:
    """Name the row, and give it its status and notes."""
    result, student = row.result, row.result.student
    files = [paper.file for paper in result.papers.values()] or student.files[-1:]
    name = "; ".join(file.name for file in files) or student.earlier.get("file", "")
    if not student.files and student.earlier.get("status", "graded") != "graded":
        row.doubts.append(student.earlier.get("notes") or "it needed a look")
    row.bases["status"] = digest(t.encode() for t in [result.basis, *row.doubts])
    is_settled = any(e.basis == row.bases["status"] for e in row.entries("status"))
    if row.disagreements:
        status = "check"
    elif not (row.cells["score"] or row.cells["total"]):
        status = "not graded" if student.files or student.earlier else "missing"
    else:
        status = "check" if row.doubts and not is_settled else "graded"
    automatic = [task.name for task in assignment.tasks if task.slot.is_test]
    overridden = [
        c for c in [*automatic, "score", "penalty", "total"] if c in row.by_hand
    ]
    notes = [*row.disagreements, *row.doubts, *result.repairs]
    notes += [f"{column} was set by hand" for column in overridden]
    row.cells |= {
        "student": student.name,
        "file": name,
        "max_score": number(assignment.max_score),
        "status": status,
        "notes": "; ".join(notes),
    }
