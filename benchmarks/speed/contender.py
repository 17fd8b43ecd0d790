"""One contender's process: python -m benchmarks.speed.contender NAME WORK FOLDER

It warms up, then answers each line of input with one measurement.
"""

import os
import sys
import time
import tracemalloc
from importlib import import_module

import psutil

from .work import Job


def seconds(job: Job) -> float:
    start = time.perf_counter()
    result = job()
    return result if isinstance(result, float) else time.perf_counter() - start


def peak_megabytes(job: Job) -> float:
    """The most that Python and NumPy hold at once, beyond what they held before."""
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def main(name: str, work: str, folder: str) -> None:
    os.chdir(folder)
    one_thread = os.environ.get("OMP_NUM_THREADS") == "1"
    if name == "jax" and one_thread and hasattr(psutil.Process, "cpu_affinity"):
        # JAX has no setting for its threads, but counts the cores that it may use.
        psutil.Process().cpu_affinity(psutil.Process().cpu_affinity()[:1])
    contender = import_module(f".with_{name}", __package__)
    job = getattr(contender, work)()
    # A whole run to the goal would warm up no better than a few steps do.
    warm_up = contender.wide_cnn_steps() if work == "time_to_goal" else job
    warm_up()
    print("ready", flush=True)
    for line in sys.stdin:
        measure = {"seconds": seconds, "memory": peak_megabytes}[line.strip()]
        print(measure(job), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
