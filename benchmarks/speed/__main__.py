"""Time digitbook beside its peers, taking turns, and print a Markdown table."""

import argparse
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from ..machine import versions
from .conditions import CONDITIONS, Condition, environment, one_core_busy
from .work import WORK, write_inputs

ROOT = Path(__file__).parents[2]
Process = subprocess.Popen[str]


def start(name: str, work: str, folder: str, settings: dict[str, str]) -> Process:
    process = subprocess.Popen(
        [sys.executable, "-m", f"{__package__}.contender", name, work, folder],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        cwd=ROOT,
        env=settings,
    )
    if process.stdout.readline() != "ready\n":
        sys.exit(f"{name} could not set up {work}")
    return process


def ask(process: Process, question: str) -> float:
    time.sleep(0.2)  # the last contender's threads spin for a while before they sleep
    print(question, file=process.stdin, flush=True)
    return float(process.stdout.readline())


def race(work: str, condition: Condition, folder: str, avx2: bool) -> dict[str, str]:
    """A cell of the table for us, and one for each peer."""
    settings, names = environment(condition.threads, avx2), WORK[work].peers
    with ExitStack() as stack:
        processes = [
            stack.enter_context(start(name, work, folder, settings))
            for name in ["digitbook", *names]
        ]
        if condition.busy:
            stack.enter_context(one_core_busy())
        turns = [
            [ask(p, "seconds") for p in processes] for _ in range(WORK[work].repeats)
        ]
        ours, *peers = zip(*turns)
        cells = {"digitbook": duration(median(ours))}
        if condition.threads == 1:
            cells["digitbook"] += f", {ask(processes[0], 'memory'):.0f} MB"
    for name, theirs in zip(names, peers):
        ratios = [their / our for their, our in zip(theirs, ours)]
        spread = f"({min(ratios):.2f}–{max(ratios):.2f})"
        cells[name] = f"{median(theirs) / median(ours):.2f}× {spread}"
    return cells


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 1 else f"{1000 * seconds:.3g} ms"


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser("python run.py bench", description=__doc__)
    parser.add_argument("work", nargs="*", help=f"any of {', '.join(WORK)}")
    parser.add_argument("--avx2", action="store_true", help="let nobody use AVX-512")
    options = parser.parse_args()
    if unknown := set(options.work) - set(WORK):
        parser.error(f"no such work: {', '.join(unknown)}; try --help")
    describe = [sys.executable, "-m", "benchmarks.machine"]
    subprocess.run(describe, cwd=ROOT, env=environment(None, options.avx2), check=True)
    print(versions("numpy", "torch", "jax", "scikit-learn", "idx2numpy"))
    print("A peer's figure is its time over ours: below 1, we are the slower.\n")
    print_row("Work", "By", *(condition.title for condition in CONDITIONS.values()))
    print("|---" * (2 + len(CONDITIONS)) + "|")
    with TemporaryDirectory() as folder:
        write_inputs(Path(folder))
        for work in options.work or WORK:
            title, peers, wanted, _ = WORK[work]
            columns = [
                race(work, condition, folder, options.avx2) if name in wanted else {}
                for name, condition in CONDITIONS.items()
            ]
            for name in "digitbook", *peers:
                cells = [column.get(name, "") for column in columns]
                print_row(title * (name == "digitbook"), name.replace("_", "-"), *cells)


if __name__ == "__main__":
    main()
