"""Gather a question that is marked by hand, and everything that may answer it."""

from collections.abc import Sequence
from typing import NamedTuple

from .assignment import Task
from .cells import Cell, Slot
from .folder import digest
from .results import Result


class Answer(NamedTuple):
    own: list[Cell]  # what the student wrote
    shown: list[Cell]  # that, and the provided cells' outputs, in the notebook's order

    @property
    def basis(self) -> str:
        return digest(cell.source.strip().encode(errors="replace") for cell in self.own)


def span(slots: Sequence[Slot], question: Slot) -> range:
    """The cells since the last marked one, and up to the next if it has no box."""
    at = slots.index(question)
    marked = [n for n, s in enumerate(slots) if s.is_marked]
    start = max((n + 1 for n in marked if n < at), default=0)
    after = min((n for n in marked if n > at), default=len(slots))
    is_open = after == len(slots) or not question.is_answer
    return range(start, after if is_open else at + 1)


def question_text(slots: Sequence[Slot], question: Slot) -> str:
    """The prose before it, which is where a rubric stands."""
    before = slots[span(slots, question).start : slots.index(question)]
    return "\n\n".join(s.source for s in before if not (s.is_code or s.is_answer))


def answer_to(task: Task, result: Result) -> Answer:
    answer = Answer([], [])
    if not (paper := result.papers.get(task.notebook)):
        return answer
    parts = paper.parts
    nearby = span([part.slot for part in parts], task.slot)
    if nearby.start and parts[nearby.start - 1].slot.is_test:
        answer.own.extend(parts[nearby.start - 1].extras)
        answer.shown.extend(answer.own)
    for part in parts[nearby.start : nearby.stop]:
        ran = [cell for cell in part.versions if cell.printed or cell.pictures]
        answer.own.extend(part.changes + part.extras)
        answer.shown.extend((part.changes or ran) + part.extras)
    return answer
