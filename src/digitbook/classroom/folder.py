"""The results folder, which keeps every file and mark that it has ever been given."""

# mypy: allow-untyped-calls

import hashlib
import json
import shutil
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from secrets import token_hex
from typing import Any, NamedTuple

import nbformat

from ..files import replacing
from .assignment import Assignment
from .inbox import is_notebook
from .roster import Person, Roster

FORMAT = 2
STATE = ".digitbook"


class File(NamedTuple):
    """A file that was handed in."""

    name: str  # its path within its inbox
    digest: str
    saved: str  # the file's own time, which only breaks ties
    arrival: int  # the run of `digitbook grade` that first saw it
    notebook: str = ""  # the master that it answers, if any
    problem: str = ""  # why it cannot be used

    @property
    def is_notebook(self) -> bool:
        is_broken_zip = self.name.lower().endswith(".zip") and bool(self.problem)
        return is_notebook(self.name) or is_broken_zip


class Entry(NamedTuple):
    """Something that a person has put in one cell of the gradebook."""

    value: str
    by: str
    basis: str  # a digest of the work that they were looking at
    time: float


@dataclass
class Student:
    name: str
    id: str = ""
    listed: str = ""  # their name on the roster
    files: list[File] = field(default_factory=list)
    entries: dict[str, list[Entry]] = field(default_factory=dict)  # by column
    earlier: dict[str, str] = field(default_factory=dict)  # their row in format 1


@dataclass
class Folder:
    path: Path
    assignment: str
    token: str = field(default_factory=lambda: token_hex(4))  # tells classes apart
    arrivals: int = 0
    due: str = ""
    late_penalty: float = 0
    roster_rows: list[list[str]] = field(default_factory=list)
    students: list[Student] = field(default_factory=list)

    @property
    def state(self) -> Path:
        return self.path / STATE

    @property
    def roster(self) -> Roster | None:
        return Roster(self.roster_rows) if self.roster_rows else None

    def save(self) -> None:
        fields = asdict(self) | {"format": FORMAT}
        del fields["path"]
        write(self.state / "class.json", json.dumps(fields, ensure_ascii=False))

    def keep(self, content: bytes) -> None:
        if not (path := self.state / "files" / digest([content])).exists():
            write(path, content)

    def read(self, file: File) -> bytes:
        return (self.state / "files" / file.digest).read_bytes()

    def keep_masters(self, assignment: Assignment) -> None:
        write(self.state / "masters.json", json.dumps(assignment.masters))

    def read_masters(self) -> Assignment:
        saved = json.loads((self.state / "masters.json").read_bytes())
        masters = {name: nbformat.from_dict(master) for name, master in saved.items()}
        return Assignment(self.assignment, masters, {}, [])

    def student(self, person: Person) -> Student:
        """This person's row, which is made if need be."""
        for student in self.students:
            is_namesake = student.name == person.name and student.id in ("", person.id)
            has_id = bool(person.id) and student.id == person.id
            if student.listed == person.name or has_id or is_namesake:
                student.id = student.id or person.id
                return student
        if not person.id:  # as who.csv names someone
            for student in self.students:
                if student.name == person.name:
                    return student
        self.students.append(Student(*person))
        return self.students[-1]

    def enrol(self, roster: Roster) -> None:
        """Give everyone on the roster a row, and find those who have one already."""
        self.roster_rows = roster.rows
        people = {entry.person.name: entry.person for entry in roster.entries}
        for student in self.students:
            student.listed = student.listed if student.listed in people else ""
        for student in self.students:
            found = [p for p in people.values() if p.id and p.id == student.id]
            if not (student.listed or (student.id and roster.platform)):
                found = roster.called([student.name])
            if len(found) == 1 and all(
                s.listed != found[0].name for s in self.students
            ):
                student.listed = found[0].name
        for person in people.values():
            self.student(person).listed = person.name


def open_folder(path: Path) -> Folder:
    if not (record := path / STATE / "class.json").is_file():
        raise ValueError(
            f"{path} has no results in the present format; run `digitbook grade` with "
            f"--out {path} first, which keeps any marks that are there"
        )
    fields: dict[str, Any] = json.loads(record.read_bytes())
    if fields.pop("format") > FORMAT:
        raise ValueError(f"{path} was written by a later digitbook; upgrade this one")
    students, folder = fields.pop("students"), Folder(path, **fields)
    for saved in students:
        student = Student(**saved)
        student.files = [File(*file) for file in saved["files"]]
        student.entries = {
            c: [Entry(*e) for e in es] for c, es in saved["entries"].items()
        }
        folder.students.append(student)
    return folder


def claim(path: Path, names: list[str]) -> Folder:
    """The folder for an assignment that goes by these names, unless it is another's."""
    label = path / STATE / "assignment"
    if label.is_file():
        if (other := label.read_text("utf-8")) not in names:
            raise ValueError(
                f"{path} holds the results of {other}; choose another --out"
            )
    elif any((path / n).exists() for n in ("feedback", "summary.html", "grades.csv")):
        raise ValueError(
            f"{path} holds another program's results; choose another --out"
        )
    else:
        write(label, names[0])
    is_present = (path / STATE / "class.json").is_file()
    return open_folder(path) if is_present else Folder(path, label.read_text("utf-8"))


def archive(path: Path, into: Path) -> None:
    into.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(path, into / f"{digest([path.read_bytes()])[:8]}-{path.name}")


def digest(pieces: Iterable[bytes]) -> str:
    hashes = b"".join(hashlib.sha256(piece).digest() for piece in pieces)
    return hashlib.sha256(hashes).hexdigest()[:32]


def write(path: Path, content: str | bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as file:
        is_text = isinstance(content, str)
        file.write(content.encode(errors="replace") if is_text else content)  # type: ignore[union-attr, arg-type]
