"""Time digitbook beside its peers, taking turns, and print a Markdown table."""

import argparse
import subprocess
import sys
import time
from contextlib import ExitStack
from statistics import median

from ..machine import hardware, versions
from .work import WORK


def start(name: str, work: str) -> subprocess.Popen[str]:
    command = [sys.executable, "-m", f"{__package__}.contender", name, work]
    pipe = subprocess.PIPE
    process = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True)
    if process.stdout.readline() != "ready\n":
        sys.exit(f"{name} could not set up {work}")
    return process


def ask(process: subprocess.Popen[str], question: str) -> float:
    time.sleep(0.3)  # the last contender's threads spin for a while before they sleep
    print(question, file=process.stdin, flush=True)
    return float(process.stdout.readline())


def summary(seconds: list[float]) -> str:
    scale, unit = (1, "s") if median(seconds) >= 1 else (1000, "ms")
    low, middle, high = (f"{scale * f(seconds):.3g}" for f in (min, median, max))
    return f"{middle} {unit} ({low}–{high})"


def verdict(ratio: float, target: float | None) -> str:
    if target is None:
        return "none"
    return f"{target}×, " + ("met" if ratio >= target else "**missed**")


def compare(work: str) -> None:
    title, targets, repeats = WORK[work]
    with ExitStack() as stack:
        names = ["digitbook", *targets]
        processes = {name: stack.enter_context(start(name, work)) for name in names}
        times: dict[str, list[float]] = {name: [] for name in names}
        for _ in range(repeats):
            for name, process in processes.items():
                times[name].append(ask(process, "seconds"))
        megabytes = ask(processes["digitbook"], "memory")
    ours = times["digitbook"]
    for peer, target in targets.items():
        ratio = median(times[peer]) / median(ours)
        by_turn = [theirs / own for theirs, own in zip(times[peer], ours)]
        cells = [title, summary(ours), f"{megabytes:.0f} MB", peer.replace("_", "-")]
        spread = f"{ratio:.2f}× ({min(by_turn):.2f}–{max(by_turn):.2f})"
        cells += [summary(times[peer]), spread, verdict(ratio, target)]
        print("|", " | ".join(cells), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser("python run.py bench", description=__doc__)
    parser.add_argument("work", nargs="*", help=f"any of {', '.join(WORK)}")
    chosen = parser.parse_args().work or list(WORK)
    if unknown := set(chosen) - set(WORK):
        parser.error(f"no such work: {', '.join(unknown)}; try --help")
    print(hardware())
    print(versions("numpy", "torch", "jax", "scikit-learn", "idx2numpy"), end="\n\n")
    print("| Work | Ours | Our memory | Peer | Theirs | Theirs ÷ ours | Target |")
    print("|---" * 7 + "|")
    for work in chosen:
        compare(work)


if __name__ == "__main__":
    main()
