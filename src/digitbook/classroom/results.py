"""From one student's files to the findings of the automatic checks."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from .assignment import Assignment, Task
from .cells import read_cells
from .folder import File, Folder, Student, digest
from .graft import OTHER_WORK, Part, graft, repairs
from .inbox import COPY_NUMBER
from .marking import FORGED, Finding
from .platforms import label_of

DISABLED = "was patched, or passes even when the answer is made wrong: read the code"


@dataclass
class Paper:
    """One notebook as it was handed in, with the student's files that lay beside it."""

    file: File
    parts: list[Part]
    beside: dict[str, File]
    findings: list[Finding] | None = None


Marker = Callable[[Student, Paper], list[Finding]]


@dataclass
class Result:
    student: Student
    papers: dict[str, Paper] = field(default_factory=dict)  # by master
    doubts: list[str] = field(default_factory=list)  # for a person to look into
    repairs: list[str] = field(default_factory=list)

    @property
    def is_graded(self) -> bool:
        return {paper.findings is not None for paper in self.papers.values()} == {True}

    @property
    def basis(self) -> str:
        """A digest of the work, to notice when it changes under a teacher's mark."""
        cells = (
            cell
            for paper in self.papers.values()
            for part in paper.parts
            for cell in part.changes + part.extras
        )
        return digest(cell.source.encode(errors="replace") for cell in cells)

    def finding(self, task: Task) -> Finding | None:
        paper = self.papers.get(task.notebook)
        if not paper or not self.is_graded:
            return None
        tests = (finding for finding in paper.findings or [] if finding.is_test)
        return next((f for f in tests if paper.parts[f.part].slot is task.slot), None)


def assess(
    student: Student, assignment: Assignment, folder: Folder, mark: Marker
) -> Result:
    """Grade the latest notebooks that have work in them. Nothing stops the batch."""
    result, files = Result(student), latest_first(student.files)
    for notebook, slots in assignment.slots.items():
        rivals = {}
        for file in (file for file in files if file.notebook == notebook):
            with suppress(ValueError):  # the master has changed beyond recognition
                rivals[file] = graft(slots, read_cells(folder.read(file)))
        if rivals:
            best = max(rivals, key=lambda file: has_work(rivals[file]))
            paper = Paper(best, rivals[best], files_beside(best, files))
            result.papers[notebook] = paper
            note_rivals(result, best, list(rivals))
            run(paper, result, mark)
    if result.papers:
        absent = assignment.slots.keys() - result.papers.keys()
        result.doubts += [f"{name} was not handed in" for name in sorted(absent)]
    since = min((paper.file.arrival for paper in result.papers.values()), default=0)
    result.doubts += [
        f"cannot use {file.name}: {file.problem}"
        for file in files
        if file.problem
        and file.is_notebook
        and file.arrival >= since
        and not (
            file.problem == OTHER_WORK and len(result.papers) == len(assignment.slots)
        )
    ]
    if files and not result.papers and not result.doubts:
        result.doubts.append("no notebook (.ipynb) was handed in")
    return result


def run(paper: Paper, result: Result, mark: Marker) -> None:
    try:
        paper.findings = mark(result.student, paper)
    except (ValueError, OSError) as error:
        result.doubts.insert(0, str(error))
    result.doubts += doubts(paper.parts, paper.findings or [])
    result.repairs += repairs(paper.parts)


def latest_first(files: Sequence[File]) -> list[File]:
    """By the platform's own order, if it gives one for them all; or else by inbox."""
    labels = {file: label_of(file.name) for file in files}
    stated = {file: (it.time, it.upload) if it else () for file, it in labels.items()}
    is_stated = all(any(stated[file]) for file in files if file.notebook)

    def recency(file: File) -> tuple[object, ...]:
        copy = COPY_NUMBER.search(file.name)
        order = stated[file] if is_stated else ()
        return order, file.arrival, int(copy[1]) if copy else 0, file.saved, file.name

    return sorted(files, key=recency, reverse=True)


def note_rivals(result: Result, best: File, rivals: Sequence[File]) -> None:
    others = [file for file in rivals if file.digest != best.digest]
    # Only a platform's number or a roster shows that an earlier file was this person's.
    is_known = bool(result.student.id or result.student.listed)
    replaced = [f for f in others if is_known and f.arrival < best.arrival]
    if replaced:
        result.repairs.append(f"replaces an earlier {replaced[0].name}")
    if passed_over := [
        file.name if file.name != best.name else f"another {file.name}"
        for file in others
        if file not in replaced
    ]:
        result.doubts.append(f"graded in preference to {', '.join(passed_over)}")


def files_beside(notebook: File, files: Sequence[File]) -> dict[str, File]:
    """By their paths from the notebook, as the student named them. The first wins."""
    home, found = own_path(notebook).parent, dict[str, File]()
    for file in files:
        path = own_path(file)
        is_usable = not (file.is_notebook or file.problem)
        if is_usable and path.name and path.is_relative_to(home):
            name = path.relative_to(home).as_posix()
            found.setdefault(name, file)
            if (label := label_of(file.name)) and label.upload:
                # Canvas numbers a file that it has seen before: mine-1.py.
                found.setdefault(re.sub(r"-\d+(?=\.\w+$)", "", name), file)
    return found


def own_path(file: File) -> PurePosixPath:
    label = label_of(file.name)
    return PurePosixPath(label.own_name if label else file.name)


def has_work(parts: Sequence[Part]) -> bool:
    return any(part.changes for part in parts if part.slot.is_answer)


def doubts(parts: Sequence[Part], findings: Sequence[Finding]) -> list[str]:
    found = [f"{f.cell} {DISABLED}" for f in findings if f.kind == FORGED]
    if lost_to_obstacles(findings):
        found += [f"{f.cell} {f.obstacle}{cause(f)}" for f in findings if f.obstacle]
    missing = [p.slot.grade_id for p in parts if p.slot.is_answer and not p.versions]
    found += [f"the answer cell {name} was not found" for name in missing]
    if not has_work(parts) and any(part.slot.is_answer for part in parts):
        found.append("no answer was filled in")
    return found


def lost_to_obstacles(findings: Sequence[Finding]) -> bool:
    lost = any(finding.is_test and finding.kind for finding in findings)
    return lost and any(finding.obstacle for finding in findings)


def cause(finding: Finding) -> str:
    return f" ({finding.detail.splitlines()[0][:120]})" if finding.detail else ""
