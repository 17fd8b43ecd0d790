"""How many notebooks or test files this machine can run side by side."""

import os
from contextlib import suppress
from pathlib import Path

import psutil

from .fast.threads import count_cores

MEMORY_EACH = 1.5e9  # bytes: the hungriest chapter, and whatever is driving it
CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


def count_jobs() -> int:
    """One for each core that memory allows, unless DIGITBOOK_JOBS says otherwise."""
    if chosen := os.environ.get("DIGITBOOK_JOBS"):
        if not chosen.isdecimal() or int(chosen) < 1:
            raise SystemExit(f"DIGITBOOK_JOBS must be 1 or more, not {chosen!r}")
        return int(chosen)
    by_cores = count_cores() // threads_each()
    return max(1, min(by_cores, int(available_memory() / MEMORY_EACH)))


def threads_each() -> int:
    for name in "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OMP_NUM_THREADS":
        with suppress(KeyError, ValueError):
            return max(1, int(os.environ[name]))
    return 1


def available_memory() -> int:
    """In a container, such as Binder's, psutil sees the whole host's memory."""
    available = psutil.virtual_memory().available
    with suppress(OSError, ValueError):  # no such file, or it says "max"
        return min(available, int(CONTAINER_LIMIT.read_text()))
    return available
