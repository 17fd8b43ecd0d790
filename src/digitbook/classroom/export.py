"""The totals and the feedback, each as one file to upload to Canvas or Moodle."""

import re
import zipfile
from collections.abc import Sequence
from html import escape
from io import BytesIO
from pathlib import Path

from .assignment import Assignment
from .folder import Folder, write
from .gradebook import Row
from .platforms import label_of
from .reports import page_names
from .roster import Roster, plain
from .tables import as_csv, as_number, inert, number

Table = list[list[str]]


def export(
    rows: Sequence[Row],
    assignment: Assignment,
    folder: Folder,
    column: str,
    scale: bool,
) -> tuple[list[Path], list[str]]:
    """The two files, and what was left out of them and why."""
    if not (roster := folder.roster) or not roster.platform:
        raise ValueError(
            "give --roster FILE: the gradebook as Canvas exports it, or Moodle's "
            "grading worksheet"
        )
    left_out = [f"{row.cells['student']}: {why}" for row in rows if (why := hold(row))]
    ready = {row.result.student.listed: row for row in rows if not hold(row)}
    is_canvas = roster.platform == "canvas"
    if is_canvas:
        at = canvas_column(roster, column or assignment.name)
    else:
        at = moodle_column(roster, column)
    factor = scaling(maximum(roster, at), assignment.max_total, scale)
    totals = {
        name: number(round(factor * (as_number(row.cells["total"]) or 0), 2))
        for name, row in ready.items()
    }
    if is_canvas:
        table = canvas_table(roster, at, totals)
    else:
        table = moodle_table(roster, at, totals, ready)
    pages, feedback = page_names([s.name for s in folder.students]), BytesIO()
    with zipfile.ZipFile(feedback, "w", zipfile.ZIP_DEFLATED) as archive:
        for row in ready.values():
            page = folder.path / "feedback" / pages[row.cells["student"]]
            if name := canvas_name(row) if is_canvas else moodle_name(row):
                archive.writestr(name, page.read_bytes())
            elif row.result.student.files:
                left_out.append(f"{row.cells['student']}: send {page} yourself")
    paths = [
        folder.path / f"{roster.platform}-{n}" for n in ("grades.csv", "feedback.zip")
    ]
    write(paths[0], as_csv(table))
    write(paths[1], feedback.getvalue())
    return paths, left_out


def hold(row: Row) -> str:
    """Why this row is not ready to go back."""
    if not row.result.student.listed:
        return "not on the roster"
    if row.cells["status"] != "graded":
        return f"the status is `{row.cells['status']}`"
    return "" if row.cells["total"] else "not all marked"


def canvas_column(roster: Roster, name: str) -> int:
    """Canvas heads an assignment's column with its title and, in brackets, its id."""
    header = roster.rows[0]
    titles = {
        n: m[1] for n, h in enumerate(header) if (m := re.fullmatch(r"(.*) \(\d+\)", h))
    }
    found = [
        n
        for n, title in titles.items()
        if plain(name) in (plain(title), plain(header[n]))
    ]
    if len(found) != 1:
        raise ValueError(
            "say which of the gradebook's assignments this is, with --column: "
            + (", ".join(repr(header[n]) for n in titles) or "but it has none")
        )
    return found[0]


def moodle_column(roster: Roster, wanted: str) -> int:
    """In any language, the grade stands just before the maximum, which never varies."""
    header, *rows = roster.rows
    if (wanted or "Grade") in header:
        return header.index(wanted or "Grade")
    cells = list(zip(*rows))
    constant = [n for n, c in enumerate(cells) if len(set(c)) == 1 and as_number(c[0])]
    if wanted or not constant:
        raise ValueError(f"say which column holds the grade, with --column: {header}")
    return constant[-1] - 1


def maximum(roster: Roster, at: int) -> float | None:
    if roster.platform == "moodle":
        return as_number([*roster.rows[1], ""][at + 1])
    possible = [row[at] for row in roster.rows if "Points Possible" in row[0]]
    return as_number(possible[0]) if possible else None


def scaling(theirs: float | None, ours: float, scale: bool) -> float:
    if not theirs or theirs == ours:
        return 1
    if not scale:
        raise ValueError(
            f"the assignment is out of {ours:g}, but the platform has it out of "
            f"{theirs:g}; change it there and export the roster again, or add --scale"
        )
    return theirs / ours


def canvas_table(roster: Roster, at: int, totals: dict[str, str]) -> Table:
    """Only this assignment and these students, so that no other grade is touched."""
    header = roster.rows[0]
    end = header.index("Section") + 1
    listed = [entry for entry in roster.entries if entry.person.name in totals]
    rows = [
        [*map(inert, entry.row[:end]), totals[entry.person.name]] for entry in listed
    ]
    return [[*header[:end], header[at]], *rows]


def moodle_table(
    roster: Roster, at: int, totals: dict[str, str], ready: dict[str, Row]
) -> Table:
    """The worksheet itself, since Moodle looks for its headings in its own language."""
    header, table = roster.rows[0], [roster.rows[0]]
    has_commas = "," in [*roster.rows[1], ""][at + 1]
    for entry in roster.entries:
        if (name := entry.person.name) in totals:
            row = [cell if cell == "-" else inert(cell) for cell in entry.row]
            row[at] = totals[name].replace(".", "," if has_commas else ".")
            if "Feedback comments" in header and (comments := comments_in(ready[name])):
                row[header.index("Feedback comments")] = comments
            table.append(row)
    return table


def comments_in(row: Row) -> str:
    """As HTML, which is what Moodle takes that column to be."""
    texts = [t for c, t in row.cells.items() if t and c.rpartition("_")[2] == "comment"]
    return "".join(f"<p>{escape(text)}</p>".replace("\n", "<br>") for text in texts)


def canvas_name(row: Row) -> str:
    """Canvas reads a name's first two numbers as the user and one of their files."""
    for paper in row.result.papers.values():
        label = label_of(paper.file.name)
        if label and row.result.student.id == f"canvas {label.id}" and label.upload:
            name = re.sub(r"[^a-z]", "", plain(label.name)) or "student"
            return f"{name}_{label.id}_{label.upload}_feedback.html"
    return ""


def moodle_name(row: Row) -> str:
    name, _, id = row.result.student.listed.rpartition("_")
    legal = re.sub(r"[_/\\]", " ", name).lstrip(".~")
    return f"{legal}_{id}_assignsubmission_file/feedback.html"
