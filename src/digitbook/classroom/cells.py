"""The little that grading needs to know about a cell."""

# mypy: allow-untyped-calls

import json
from dataclasses import dataclass

from nbformat import NotebookNode, from_dict
from nbformat.v4.rwbase import rejoin_lines

from .masters import student_copy


@dataclass(frozen=True, eq=False)
class Cell:
    """A cell of a submission."""

    source: str
    is_code: bool
    id: str = ""
    grade_id: str = ""
    printed: str = ""  # outputs as the student saved them
    pictures: tuple[str, ...] = ()  # PNG, in base64


@dataclass(frozen=True, eq=False)
class Slot:
    """A cell of the master."""

    source: str
    released: str  # as students got it
    is_code: bool
    id: str
    grade_id: str
    points: float
    is_answer: bool
    is_test: bool
    is_by_hand: bool  # marked by a person
    is_locked: bool

    @property
    def is_marked(self) -> bool:
        return self.is_test or self.is_by_hand


def slots_of(master: NotebookNode) -> list[Slot]:
    return list(map(as_slot, master.cells, student_copy(master).cells))


def as_slot(cell: NotebookNode, released: NotebookNode) -> Slot:
    role = cell.metadata.get("nbgrader", {})
    is_code, is_answer = cell.cell_type == "code", role.get("solution", False)
    is_marked = role.get("grade", False) or role.get("task", False)
    is_test = is_marked and is_code and not is_answer
    return Slot(
        source=cell.source,
        released=released.source,
        is_code=is_code,
        id=cell.get("id", ""),
        grade_id=role.get("grade_id", ""),
        points=float(role.get("points", 0)),
        is_answer=is_answer,
        is_test=is_test,
        is_by_hand=is_marked and not is_test,
        is_locked=role.get("locked", False) and not is_answer,
    )


def read_cells(data: bytes) -> list[Cell]:
    """Not validated, since editors write notebooks that are invalid but readable."""
    try:
        return list(map(as_cell, rejoin_lines(from_dict(json.loads(data))).cells))
    except (ValueError, AttributeError, TypeError, RecursionError):
        raise ValueError("it is cut short, damaged or not a notebook") from None


def as_cell(cell: NotebookNode) -> Cell:
    role = cell.get("metadata", {}).get("nbgrader") or {}
    outputs = cell.get("outputs", [])
    bundles = [o.get("data", {"text/plain": o.get("text", "")}) for o in outputs]
    bundles += cell.get("attachments", {}).values()
    printed = (b.get("text/plain", "") for b in bundles if "image/png" not in b)
    return Cell(
        source=cell.source.replace("\r\n", "\n"),
        is_code=cell.cell_type == "code",
        id=str(cell.get("id", "")),
        grade_id=str(role.get("grade_id", "")),
        printed="\n".join(text.rstrip() for text in printed).strip("\n"),
        pictures=tuple("".join(b["image/png"]) for b in bundles if "image/png" in b),
    )
