import os
import subprocess
import sys
from types import SimpleNamespace

import pytest
from threadpoolctl import threadpool_info

from digitbook import processes
from digitbook.fast.threads import count_cores

needs_threads = pytest.mark.skipif(
    count_cores() < 2 or not any(p["user_api"] == "blas" for p in threadpool_info()),
    reason="needs two cores, and a BLAS whose threads can be counted",
)


@pytest.fixture(autouse=True)
def no_settings(monkeypatch):
    for name in list(os.environ):
        if name.endswith("_THREADS") or name == "DIGITBOOK_JOBS":
            monkeypatch.delenv(name)


@needs_threads
@pytest.mark.parametrize(
    ("setting", "before", "after", "expected"),
    [
        ({}, "", "", 1),
        ({"OMP_NUM_THREADS": "2"}, "", "", 2),
        ({"OPENBLAS_NUM_THREADS": "2", "OMP_NUM_THREADS": "1"}, "", "", 2),
        ({"OMP_NUM_THREADS": "1"}, "", "db.use_threads(2)", 2),
        ({}, "", "threadpool_limits(2)", 2),
        ({}, "import os; os.environ['OMP_NUM_THREADS'] = '1'", "", 1),
        (
            {},
            f"threadpool_limits({count_cores() % 32 + 1})",
            "",
            count_cores() % 32 + 1,
        ),
    ],
)
def test_one_thread_unless_the_user_chooses(setting, before, after, expected):
    code = f"""
import numpy as np
from threadpoolctl import threadpool_info, threadpool_limits
{before}
import digitbook as db
{after}
rng = np.random.default_rng(0)
db.fine_tune(db.mlp([2, 2], rng=rng), (np.eye(2), np.arange(2)), rng=rng)
print(threadpool_info()[0]["num_threads"])
"""
    environment = {**os.environ, **setting}
    found = subprocess.check_output([sys.executable, "-c", code], env=environment)
    assert int(found) == expected


@pytest.mark.parametrize(
    ("gigabytes", "limit", "setting", "jobs"),
    [
        (64, "max", {}, 8),
        (5, "max", {}, 3),
        (0.5, "max", {}, 1),
        (64, "3000000000", {}, 2),
        (64, "max", {"OMP_NUM_THREADS": "4"}, 2),
        (1, "max", {"DIGITBOOK_JOBS": "5"}, 5),
    ],
)
def test_jobs_fit_cores_and_memory(
    monkeypatch, tmp_path, gigabytes, limit, setting, jobs
):
    (tmp_path / "limit").write_text(limit)
    memory = SimpleNamespace(available=gigabytes * 1e9)
    monkeypatch.setattr(processes, "CONTAINER_LIMIT", tmp_path / "limit")
    monkeypatch.setattr(processes, "count_cores", lambda: 8)
    monkeypatch.setattr(processes.psutil, "virtual_memory", lambda: memory)
    for name, value in setting.items():
        monkeypatch.setenv(name, value)
    assert processes.count_jobs() == jobs
