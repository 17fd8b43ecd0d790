"""Write the gradebook, the feedback pages, the marking page and the class summary."""

import re
from base64 import b64encode
from collections import Counter
from collections.abc import Sequence
from hashlib import sha256
from itertools import count
from pathlib import Path
from statistics import median

from jinja2 import Environment, PackageLoader, StrictUndefined

from .assignment import Assignment, Task
from .folder import Folder, write
from .gradebook import Row, rows_of
from .marks import save_gradebook
from .migration import adopt_bases
from .prose import prose, without_markers
from .results import Result
from .tables import as_number, number
from .written import answer_to, question_text

SCRIPT = Path(__file__).parent / "templates" / "marking.js"


def write_reports(
    results: Sequence[Result], assignment: Assignment, folder: Folder
) -> list[Row]:
    if any(student.earlier for student in folder.students):
        adopt_bases(rows_of(results, assignment, folder), assignment)
    folder.save()
    rows = rows_of(results, assignment, folder)
    save_gradebook(rows, folder)
    pages = page_names([student.name for student in folder.students])
    templates = environment(assignment, folder)
    for row in rows:
        page = templates.get_template("feedback.html").render(row=row)
        write(folder.path / "feedback" / pages[row.cells["student"]], page)
    scores = [as_number(row.cells["score"]) or 0 for row in rows if row.cells["score"]]
    summary = templates.get_template("summary.html").render(
        rows=rows,
        pages=pages,
        scores=scores,
        median=median(scores) if scores else None,
        mistakes=commonest_mistakes(results, assignment),
    )
    write(folder.path / "summary.html", summary)
    if any(task.slot.is_by_hand for task in assignment.tasks):
        write(folder.path / "marking.html", marking_page(rows, templates, folder))
    return rows


def environment(assignment: Assignment, folder: Folder) -> Environment:
    templates = Environment(
        loader=PackageLoader(__name__.rpartition(".")[0]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(
        number=number, prose=prose, without_markers=without_markers
    )
    templates.globals.update(
        assignment=assignment,
        token=folder.token,
        questions=[task for task in assignment.tasks if task.slot.is_by_hand],
        answer_to=answer_to,
        question_text=question_text,
    )
    return templates


def marking_page(rows: Sequence[Row], templates: Environment, folder: Folder) -> str:
    script = SCRIPT.read_text("utf-8")
    return templates.get_template("marking.html").render(
        rows=[row for row in rows if row.result.papers],
        # In order of enrolment, so that late work does not move anyone between markers.
        seats={student.name: n for n, student in enumerate(folder.students)},
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )


def commonest_mistakes(
    results: Sequence[Result], assignment: Assignment
) -> list[tuple[Task, str, int, str]]:
    """The test, the kind of mistake, how many made it, and a sample of the advice."""
    found = ((t, result.finding(t)) for result in results for t in assignment.tasks)
    failed = [(task, finding) for task, finding in found if finding and finding.kind]
    advice = {(task, finding.kind): finding.advice for task, finding in failed}
    counts = Counter((task, finding.kind) for task, finding in failed)
    return [(*key, number, advice[key]) for key, number in counts.most_common()]


def page_names(students: Sequence[str]) -> dict[str, str]:
    """File names that are legal, and distinct, on every system."""
    names: dict[str, str] = {}
    taken = {"con", "prn", "aux", "nul"}
    for student in students:
        legal = re.sub(r"[^\w \-\xa0-\U0010ffff]", "_", student)
        name = stem = legal[:60].strip() or "_"
        for copy in count(2):
            if name.casefold() not in taken:
                break
            name = f"{stem} ({copy})"
        taken.add(name.casefold())
        names[student] = f"{name}.html"
    return names
