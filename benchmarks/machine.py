"""Describe the hardware and software that a measurement was made on."""

import os
import platform
from importlib.metadata import version

import numpy  # noqa: F401 (loads the BLAS library that threadpoolctl reports on)
from cpuinfo import get_cpu_info
from threadpoolctl import threadpool_info


def hardware() -> str:
    """The processor, and the matrix-product kernels that NumPy is running on it."""
    blas = ", ".join(
        f"{pool['internal_api']} {pool['version']} with {pool.get('architecture')} "
        f"kernels on {pool['num_threads']} thread(s)"
        for pool in threadpool_info()
        if pool["user_api"] == "blas"
    )
    processor = f"{get_cpu_info()['brand_raw']}, {os.cpu_count()} cores"
    return f"{processor}, {platform.system()}; {blas or 'the system BLAS'}"


def versions(*packages: str) -> str:
    found = [f"{package} {version(package)}" for package in packages]
    return ", ".join([f"Python {platform.python_version()}", *found])


if __name__ == "__main__":
    print(hardware())
