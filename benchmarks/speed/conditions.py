"""The conditions that a race is run under: threads, a busy core, instruction sets."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from digitbook.fast.threads import count_cores


class Condition(NamedTuple):
    title: str
    threads: int | None  # None leaves each library to its default
    busy: bool = False


CONDITIONS = {
    "one": Condition("One thread each", 1),
    "all": Condition("All threads, idle machine", count_cores()),
    "busy": Condition("Defaults, one core busy", None, busy=True),
}
THREADS = "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"
NO_AVX512 = {
    "OPENBLAS_CORETYPE": "Haswell",
    "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR",
    "ATEN_CPU_CAPABILITY": "avx2",
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
    "XLA_FLAGS": "--xla_cpu_max_isa=AVX2",
}


def environment(threads: int | None, avx2: bool) -> dict[str, str]:
    """Ours, without any setting that would choose threads or kernels for a library."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.endswith("_THREADS") and not name.startswith("OPENBLAS_")
    }
    chosen = dict.fromkeys(THREADS, str(threads)) if threads else {}
    return kept | chosen | (NO_AVX512 if avx2 else {})


@contextmanager
def one_core_busy() -> Iterator[None]:
    """Another program, which spins until we end it or we are gone."""
    spin = f"import psutil\nwhile psutil.pid_exists({os.getpid()}): sum(range(10**6))"
    with subprocess.Popen([sys.executable, "-c", spin]) as process:
        try:
            yield
        finally:
            process.kill()
