"""Decide what code runs for a submission, and in what order."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from symtable import symtable
from threading import Lock

from IPython.core.inputtransformer2 import TransformerManager

from .cells import Slot
from .graft import Part
from .judge import bound_by, compiled, names_in
from .running import Step

Plan = list[tuple[int, Step]]  # each step, with the index of its part
PARSING = Lock()  # Python 3.11's `ast.parse` can fail if two threads are in it


def plan_of(parts: Sequence[Part], probes: Mapping[Slot, Sequence[str]]) -> Plan:
    """A test's `probes` are further runs of it, on answers that we have spoilt."""
    plan: Plan = []
    for n, part in enumerate(parts):
        slot, before = part.slot, tuple(earlier.slot for earlier in parts[:n])
        with PARSING:
            names = names_after(before)
        given = Step(as_python(slot.source), True, slot.is_test, *names)
        given = given._replace(probes=probes.get(slot, ()))
        steps = own_steps(part, [given] if slot.is_code else [])
        steps += [Step(cell.source) for cell in part.extras if cell.is_code]
        plan += [(n, step) for step in steps]
    return plan


def own_steps(part: Part, given: list[Step]) -> list[Step]:
    """Students may rewrite cells that are not locked."""
    slot = part.slot
    edits = [Step(cell.source) for cell in part.changes if slot.is_code]
    if slot.is_answer:
        # The stub runs if nothing replaces it, so that the test says "not attempted".
        return edits or [Step(slot.released)] * bool(slot.is_code and part.versions)
    if slot.is_test:
        return given
    if slot.is_locked:
        return edits + given  # an added import survives, but a changed value does not
    return edits or given


@cache
def names_after(slots: tuple[Slot, ...]) -> tuple[list[str], list[str]]:
    """The names that a test must take from the student, and those that are answers.

    If a model answer uses some data that it is given, a student's may rebind that too.
    """
    answers, used, data = set[str](), set[str](), set[str]()
    for slot in slots:
        with suppress(SyntaxError):  # in a cell that is meant to fail
            source = as_python(slot.source) if slot.is_code else ""
            body, last = compiled(source)
            table = symtable(source, "", "exec").get_symbols()
            imported = {symbol.get_name() for symbol in table if symbol.is_imported()}
            if slot.is_answer:
                answers |= bound_by(body) - imported
                used |= {*names_in(body), *names_in(last)}
            elif not slot.is_test:
                plain = (s for s in table if s.is_assigned() and not s.is_namespace())
                data |= {symbol.get_name() for symbol in plain}
    return sorted(answers | (used & data)), sorted(answers)


@cache
def as_python(source: str) -> str:
    """A cell with IPython's magics written out as calls."""
    return str(TransformerManager().transform_cell(source))  # type: ignore[no-untyped-call]
