"""Add an inbox to what the results folder already holds."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from .assignment import Assignment
from .cells import read_cells
from .folder import File, Folder, digest
from .graft import OTHER_WORK, graft
from .identities import identify
from .inbox import Upload, is_notebook
from .roster import Person


def take_in(uploads: Sequence[Upload], assignment: Assignment, folder: Folder) -> None:
    """File each upload under its student. Nobody who is absent loses anything."""
    folder.arrivals += 1
    files = {examine(upload, assignment, folder.arrivals): upload for upload in uploads}
    known = [Person(student.name, student.id) for student in folder.students]
    who = folder.path / "who.csv"
    owners = identify(list(files), assignment, folder.roster, known, who)
    for file, people in owners.items():
        students = [folder.student(person) for person in people]
        for student in folder.students:
            same = [f for f in student.files if f[:2] == file[:2]]
            if student in students:  # a file that we have seen keeps its place in time
                student.files += [] if same else [file]
            elif same:  # the teacher has said that it is someone else's
                student.files.remove(same[0])
        if students and not file.problem:
            folder.keep(files[file].read())
    folder.students = [
        s for s in folder.students if s.files or s.listed or s.entries or s.earlier
    ]
    strays = [
        file.name for file in files if file not in owners and "/" not in file.name
    ]
    if strays:
        print("Left out, as nobody's work:", ", ".join(strays[:20]))


def examine(upload: Upload, assignment: Assignment, arrival: int) -> File:
    file = File(
        upload.name, "", "{:04}{:02}{:02}{:02}{:02}{:02}".format(*upload.saved), arrival
    )
    try:
        content = upload.read()
        file = file._replace(digest=digest([content]))
        if is_notebook(upload.name):
            file = file._replace(notebook=master_of(upload.name, content, assignment))
    except Exception as error:  # a damaged zip member fails in many ways
        return file._replace(problem=str(error))
    return file


def master_of(name: str, content: bytes, assignment: Assignment) -> str:
    """The master that a notebook fits best. Between equals, its name decides."""
    cells, fits = read_cells(content), {}
    stem = re.split(r"(?i)\.ipynb", PurePosixPath(name).name)[0]
    for notebook, slots in assignment.slots.items():
        try:
            parts = graft(slots, cells)
        except ValueError:
            continue
        released = {slot.released.strip() for slot in slots}
        unchanged = sum(cell.source.strip() in released for cell in cells)
        matched = sum(bool(part.versions) for part in parts)
        fits[notebook] = matched + unchanged, PurePosixPath(notebook).stem in stem
    if fits:
        return max(fits, key=fits.__getitem__)
    if any(
        stem.endswith(PurePosixPath(other).stem)
        for other in assignment.masters.keys() - assignment.slots.keys()
    ):
        return ""  # one of the assignment's notebooks that has nothing to mark
    raise ValueError(OTHER_WORK)
