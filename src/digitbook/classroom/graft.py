"""Put a student's work into the master's frame, whatever their editor did to it."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from .cells import Cell, Slot

START = Slot("", "", False, "", "", 0, False, False, False, False)  # before any cell
OTHER_WORK = "it is not this assignment"


class Part(NamedTuple):
    """A cell of the master, with what the student wrote in its place and after it."""

    slot: Slot
    versions: list[Cell]
    extras: list[Cell]

    @property
    def changes(self) -> list[Cell]:
        """The versions that differ from the student copy, without repeats."""
        distinct = {cell.source.strip(): cell for cell in self.versions}
        same = ("", self.slot.released.strip())
        return [cell for source, cell in distinct.items() if source not in same]


def graft(slots: Sequence[Slot], cells: Sequence[Cell]) -> list[Part]:
    """One part per slot, after a first one for cells that come before them all."""
    parts = {slot: Part(slot, [], []) for slot in [START, *slots]}
    homes = find_homes(slots, cells)
    check_assignment(slots, cells, homes)
    current = START
    for cell in cells:
        if cell in homes:
            current = homes[cell]
            parts[current].versions.append(cell)
        elif cell.source.strip():
            parts[current].extras.append(cell)
    ordered = list(parts.values())
    for before, part in pairwise(ordered):
        if part.slot.is_answer and not part.versions:  # typed into a new cell instead
            strays = [c for c in before.extras if c.is_code == part.slot.is_code]
            part.versions.extend(strays)
            before.extras[:] = [c for c in before.extras if c not in strays]
    return ordered


def find_homes(slots: Sequence[Slot], cells: Sequence[Cell]) -> dict[Cell, Slot]:
    """Match by grade id, then cell id, then unchanged text, then the names defined."""
    by_grade_id = {slot.grade_id: slot for slot in slots if slot.grade_id}
    by_id = {slot.id: slot for slot in slots if slot.id}
    by_text = {s.released.strip(): s for s in slots if not s.is_answer and s.released}
    by_name = {n: s for s in slots if s.is_answer for n in defined_names(s.released)}
    homes = {}
    for cell in cells:
        home = by_grade_id.get(cell.grade_id) or by_id.get(cell.id)
        if home := home or by_text.get(cell.source.strip()):
            homes[cell] = home
    answered = {s for c, s in homes.items() if c.source.strip() != s.released.strip()}
    for cell in cells:
        named = [by_name[n] for n in defined_names(cell.source) if n in by_name]
        named = [slot for slot in named if slot not in answered]
        if cell.is_code and cell not in homes and named:
            homes[cell] = named[0]
    return homes


def defined_names(source: str) -> list[str]:
    return re.findall(r"(?m)^(?:def|class) +(\w+)", source)


def check_assignment(
    slots: Sequence[Slot], cells: Sequence[Cell], homes: dict[Cell, Slot]
) -> None:
    """Two assignments may share a few ids, such as "setup", but not most of them."""
    ours = {slot.grade_id for slot in slots if slot.grade_id}
    theirs = {cell.grade_id for cell in cells if cell.grade_id}
    recognised = any(slot.is_answer or slot.is_test for slot in homes.values())
    if not recognised or len(theirs - ours) > len(theirs & ours):
        raise ValueError(OTHER_WORK)


def repairs(parts: Sequence[Part]) -> list[str]:
    """What an instructor might want to know about the graft."""
    notes = []
    for part in parts:
        slot, name = part.slot, part.slot.grade_id
        if slot.is_answer and len(part.versions) > 1:
            notes.append(f"cell {name} comes in {len(part.versions)} copies or pieces")
        elif slot.is_test and (part.changes or not part.versions):
            notes.append(f"test cell {name} was restored")
    return notes
