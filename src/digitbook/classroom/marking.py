"""Run one submission, and decide its marks and what its author may be told."""

import builtins
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from .cells import Cell, Slot
from .graft import Part
from .running import Outcome, Runner, Step
from .spoiling import SPOILERS
from .steps import Plan, as_python, plan_of

LONGEST_ADVICE = 600
OBSTACLES = {
    "ImportError": "needs a module that the grader lacks",
    "EOFError": "asks for typed input, which the grader cannot give",
    "OSError": "needs a file or a connection that the grader lacks",
    "MemoryError": "used too much memory",
    "KeyboardInterrupt": "was interrupted",
    "UsageError": "uses a magic that the grader lacks",
}
FORGED = "needs a second look"  # this much the student is told


class Finding(NamedTuple):
    """How one cell fared. Of a hidden test, it holds only a hint or a type."""

    part: int  # an index into the parts
    cell: str
    is_test: bool
    points: float = 0
    kind: str = ""  # empty if all went well
    advice: str = ""
    detail: str = ""
    obstacle: str = ""  # how the grader's limits or surroundings may be to blame


class Scheme(NamedTuple):
    """What we learn from running the master itself."""

    probes: dict[Slot, list[str]]  # for each test, the wrong answers that fail it
    failing: set[Slot]  # cells that raise an error in the master too
    patching: set[Slot]  # tests that patch a library themselves
    slowest: float  # seconds


def check_master(slots: Sequence[Slot], runner: Runner) -> Scheme:
    """If a test fails on the model answers here, it would fail for the whole class."""
    parts = [Part(s, [Cell(s.source, s.is_code)] * s.is_answer, []) for s in slots]
    plan = plan_of(parts, {slot: list(SPOILERS) for slot in slots if slot.is_test})
    outcomes = runner.run([step for _, step in plan], len(plan), {})
    probes, failing, problems = dict[Slot, list[str]](), set(), []
    for (n, step), outcome in zip(plan, outcomes):
        slot = slots[n]
        if not outcome.failed:
            caught = [p for p in step.probes if refused(slot, outcome, p)]
            probes[slot] = [p for p in caught if p != "idle"] or caught
        else:
            failing.add(slot)
            cause = outcome.stopped or outcome.message or outcome.advice
            problems.append(f"cell {n + 1} {slot.grade_id}: {cause or 'stderr'}")
            if slot.is_test or outcome.stopped:
                raise ValueError(
                    "the master itself fails in " + "\nand in ".join(problems)
                )
    patching = {slots[n] for (n, _), o in zip(plan, outcomes) if o.patched}
    return Scheme(
        probes, failing, patching, max((o.seconds for o in outcomes), default=0)
    )


def mark(
    parts: Sequence[Part], files: Mapping[str, bytes], scheme: Scheme, runner: Runner
) -> list[Finding]:
    """A finding for each test, and for each other cell that failed."""
    plan = plan_of(parts, scheme.probes)
    allowance = 2 + 2 * sum(part.slot.is_test for part in parts)
    outcomes = runner.run([step for _, step in plan], allowance, files)
    for i, (n, step) in enumerate(plan):
        if step.is_given and parts[n].slot in scheme.failing:
            outcomes[i] = Outcome(stopped=outcomes[i].stopped)
    messages = rehearse(visible_steps(plan, parts), outcomes, files, runner)
    hidden = hidden_lines([part.slot for part in parts])
    findings: list[Finding] = []
    for (n, step), outcome, detail in zip(plan, outcomes, messages):
        slot, cell = parts[n].slot, label(parts[n], step)
        if outcome.failed:
            kind, advice = verdict(outcome, hidden)
            missing = step.is_test and kind == "raised NameError"
            if missing and broken(parts, findings, n - 1):
                kind, advice = "answer did not run", "Mend the cell with your answer."
            obstacle = outcome.stopped or OBSTACLES.get(outcome.obstacle, "")
            findings.append(
                Finding(n, cell, step.is_test, 0, kind, advice, detail, obstacle)
            )
        elif step.is_test:
            finding = credit(n, slot, outcome.value)
            if finding.points and is_forged(slot, outcome, scheme):
                advice = "Your instructor will mark this by hand."
                finding = Finding(n, cell, True, 0, FORGED, advice)
            findings.append(finding)
    return findings


def is_forged(test: Slot, outcome: Outcome, scheme: Scheme) -> bool:
    """Whether a pass came with a patched library, or would come with any answer."""
    probes = scheme.probes.get(test, [])
    is_dead = bool(probes) and not any(refused(test, outcome, p) for p in probes)
    return is_dead or (outcome.patched and test not in scheme.patching)


def refused(test: Slot, outcome: Outcome, probe: str) -> bool:
    """Whether the test withheld points from this spoilt answer."""
    return 0 <= outcome.probes.get(probe, test.points) < test.points


def visible_steps(plan: Plan, parts: Sequence[Part]) -> list[Step]:
    """The same steps as the student ran them: with no hidden test."""
    return [
        step._replace(source=as_python(parts[n].slot.released), probes=())
        if step.is_given
        else step
        for n, step in plan
    ]


def label(part: Part, step: Step) -> str:
    if any(cell.source == step.source for cell in part.extras):
        return "an added cell"
    return part.slot.grade_id or "a provided cell"


def broken(parts: Sequence[Part], findings: Sequence[Finding], part: int) -> bool:
    """Whether that part is an answer whose own cell failed."""
    return parts[part].slot.is_answer and any(f.part == part for f in findings)


def credit(part: int, test: Slot, value: float | None) -> Finding:
    if value is not None and 0 <= value < test.points:
        return Finding(part, test.grade_id, True, value, "partly right")
    return Finding(part, test.grade_id, True, test.points)


def rehearse(
    visible: Sequence[Step],
    outcomes: Sequence[Outcome],
    files: Mapping[str, bytes],
    runner: Runner,
) -> list[str]:
    """Error messages, from a new process that never meets a hidden test."""
    wanted = [bool(o.message) and o.error != "NotImplementedError" for o in outcomes]
    count = max((n + 1 for n, is_wanted in enumerate(wanted) if is_wanted), default=0)
    steps = [Step("") if o.stopped else s for s, o in zip(visible, outcomes)]
    try:
        again = runner.run(steps[:count], 1, files) if count else []
    except ValueError:
        again = []  # the marks stand without the messages
    messages = [o.message if is_wanted else "" for o, is_wanted in zip(again, wanted)]
    return messages + [""] * (len(outcomes) - len(messages))


def hidden_lines(slots: Sequence[Slot]) -> list[str]:
    """Long enough that no advice would contain one by chance."""
    lines = ((s, line.strip()) for s in slots for line in s.source.splitlines())
    return [
        line
        for slot, line in lines
        if slot.is_test and len(line) >= 20 and line not in slot.released
    ]


def verdict(outcome: Outcome, hidden: Sequence[str]) -> tuple[str, str]:
    """The kind of failure, and the advice."""
    if outcome.stopped:
        return outcome.stopped, "Grading went on without this cell."
    if outcome.kind and not any(h in outcome.kind + outcome.advice for h in hidden):
        return outcome.kind[:80], outcome.advice[:LONGEST_ADVICE]
    if outcome.error == "NotImplementedError":
        return "not attempted", "Replace `raise NotImplementedError()` with your code."
    if outcome.error == "MemoryError":
        return "used too much memory", "This asked for more memory than is allowed."
    name = outcome.error if outcome.error in vars(builtins) else "Exception"
    return f"raised {name}", ""
