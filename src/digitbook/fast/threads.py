"""How many threads share each matrix product.

A product waits for its slowest thread, so a second thread that gains a little on an
idle machine loses a lot when another program wants its core. We start with one.
"""

import os

from threadpoolctl import ThreadpoolController, threadpool_limits

from ..arrays import check_counts

MOST_THREADS = 64  # that NumPy's OpenBLAS starts


def use_threads(count: int) -> None:
    """From now on, share each of NumPy's matrix products among `count` threads."""
    check_counts(count=count)
    threadpool_limits(int(count), user_api="blas")


def default_to_one_thread() -> None:
    """Go down to one thread, unless the user has already chosen a number."""
    for library in ThreadpoolController().select(user_api="blas").lib_controllers:
        names = f"{library.internal_api.upper()}_NUM_THREADS", "OMP_NUM_THREADS"
        wanted = next(filter(None, map(os.environ.get, names)), "1")
        untouched = library.num_threads == min(count_cores(), MOST_THREADS)
        if untouched and wanted.isdecimal() and 0 < int(wanted) < library.num_threads:
            library.set_num_threads(int(wanted))


def count_cores() -> int:
    """The cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
