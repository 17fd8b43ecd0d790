"""Run cells in a worker process, and enforce the limits from outside it."""

import json
import math
import os
import subprocess
import sys
from base64 import b64encode
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryDirectory
from threading import Event, Thread
from time import monotonic
from typing import Any, NamedTuple

import psutil

from .sandbox import HOME, PACKAGE, library_folders

MOST_PROCESSES = 32
LONGEST_REPLY = 100_000
STARTING_TIME = 120


class Step(NamedTuple):
    source: str
    is_given: bool = False  # by the master, as opposed to written by the student
    is_test: bool = False
    shared: Sequence[str] = ()  # names that a test takes from the student
    answers: Sequence[str] = ()  # those of them that a probe spoils
    probes: Sequence[str] = ()  # the ways in which to spoil them


class Outcome(NamedTuple):
    error: str = ""  # the exception's type
    message: str = ""  # under the student's control
    kind: str = ""
    advice: str = ""
    value: float | None = None
    obstacle: str = ""  # the type of an error that the grader's world may have caused
    probes: Mapping[str, float] = {}  # the most that each spoilt answer could earn
    patched: bool = False  # whether a library changed while the cell ran
    stopped: str = ""  # why the process had to go
    seconds: float = 0

    @property
    def failed(self) -> bool:
        return bool(self.error or self.stopped)


class Stopped(Exception):
    """A cell took its process down with it."""


@dataclass
class Runner:
    files: Path  # copied into each scratch folder
    sandbox: list[str]  # the start of the command; empty for none
    timeout: float
    memory: int
    cancelled: Event = field(default_factory=Event)

    def run(
        self, steps: Sequence[Step], allowance: int, own_files: Mapping[str, bytes]
    ) -> list[Outcome]:
        """An outcome per step. After a fatal step, start afresh and leave it out.

        Raises ValueError after more than `allowance` fatal steps, or far too long.
        """
        fatal: dict[int, Outcome] = {}
        deadline = monotonic() + 3 * allowance * self.timeout + STARTING_TIME
        while True:
            outcomes: list[Outcome] = []
            try:
                with self.worker(own_files) as run_cell:
                    for number, step in enumerate(steps):
                        if monotonic() > deadline:
                            raise ValueError("the notebook as a whole took too long")
                        outcomes.append(fatal.get(number) or run_cell(step))
                return outcomes
            except Stopped as stop:
                fatal[len(outcomes)] = Outcome(stopped=str(stop))
                if len(fatal) > allowance:
                    raise ValueError(f"cell after cell {stop}") from None

    @contextmanager
    def worker(
        self, own_files: Mapping[str, bytes]
    ) -> Iterator[Callable[[Step], Outcome]]:
        module = f"{__package__}.worker"
        command = [
            sys.executable,
            "-P",
            "-m",
            module,
            str(self.files),
            str(self.memory),
        ]
        with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            process = subprocess.Popen(
                [*self.sandbox, *command],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                cwd=scratch,
                env=environment(HOME if self.sandbox else scratch),
                # Ctrl+C must not look like the student's crash.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
            try:
                self.await_start(process, own_files)
                yield lambda step: self.ask(process, step._asdict(), self.timeout)
            finally:
                end(process)

    def await_start(
        self, process: subprocess.Popen[bytes], own_files: Mapping[str, bytes]
    ) -> None:
        files = {name: b64encode(data).decode() for name, data in own_files.items()}
        try:
            self.ask(process, files, STARTING_TIME)
        except Stopped as stop:
            reason = stop.__cause__ or f"it {stop}"
            raise OSError(f"Python did not start: {reason}") from None

    def ask(
        self, process: subprocess.Popen[bytes], message: object, timeout: float
    ) -> Outcome:
        ticket, start = token_hex(8), monotonic()
        request = json.dumps([ticket, message]).encode() + b"\n"
        replies: list[bytes] = []
        thread = Thread(target=exchange, args=(process, request, replies), daemon=True)
        thread.start()
        while not self.cancelled.is_set():
            thread.join(0.2)
            if not thread.is_alive():
                return parse(replies, ticket)._replace(seconds=monotonic() - start)
            if monotonic() - start > timeout:
                raise Stopped(f"ran for more than {timeout:g} seconds")
            self.check_usage(process)
        raise CancelledError

    def check_usage(self, process: subprocess.Popen[bytes]) -> None:
        members = family(process)
        if len(members) > MOST_PROCESSES:
            raise Stopped("started too many processes")
        with suppress(psutil.Error):
            if sum(member.memory_info().rss for member in members) > self.memory:
                raise Stopped("used too much memory")


def exchange(
    process: subprocess.Popen[bytes], request: bytes, replies: list[bytes]
) -> None:
    assert process.stdin and process.stdout
    with suppress(OSError, ValueError):
        process.stdin.write(request)
        process.stdin.flush()
        while line := process.stdout.readline(LONGEST_REPLY):
            replies[:] = [line]
            if line.startswith(b'["'):  # as opposed to what Python said as it started
                return


def parse(replies: list[bytes], ticket: str) -> Outcome:
    """Student code shares a process with whatever wrote this, so check its shape."""
    with suppress(ValueError, TypeError, AttributeError, IndexError, RecursionError):
        echo, reply = json.loads(replies[0])
        keys = "error", "message", "kind", "advice", "obstacle"
        texts: dict[str, Any] = {key: str(reply.get(key, "")) for key in keys}
        value = reply.get("value")
        if echo == ticket and isinstance(value, float | None):
            probes = {str(n): earned(r) for n, r in reply.get("probes", {}).items()}
            return Outcome(
                value=value, probes=probes, patched=bool(reply.get("patched")), **texts
            )
    last_words = b"".join(replies).decode(errors="replace").strip()
    raise Stopped("crashed Python") from OSError(last_words or "it gave no reason")


def earned(reply: dict[str, Any]) -> float:
    return 0 if reply.get("error") else float(reply.get("value", math.inf))


def environment(home: str) -> dict[str, str]:
    threads = ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"]
    folders = ["HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"]
    needed = ["SYSTEMROOT", "LD_LIBRARY_PATH"]  # without these Python may not start
    libraries = [str(PACKAGE.parent), *library_folders()]
    return {
        **{name: os.environ[name] for name in needed if name in os.environ},
        **dict.fromkeys([*threads, "VECLIB_MAXIMUM_THREADS"], "1"),
        **dict.fromkeys(folders, home),
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.defpath]),
        "PYTHONPATH": os.pathsep.join(libraries),
        "NBGRADER_EXECUTION": "autograde",  # as nbgrader sets it, for tests to read
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
        "MPLBACKEND": "agg",
        "MPLCONFIGDIR": str(Path(home, ".matplotlib")),
        "PIP_NO_INDEX": "1",  # a forgotten `%pip install` fails at once
    }


def family(process: subprocess.Popen[bytes]) -> list[psutil.Process]:
    try:
        parent = psutil.Process(process.pid)
        return [parent, *parent.children(recursive=True)]
    except psutil.Error:
        return []


def end(process: subprocess.Popen[bytes]) -> None:
    for member in family(process):
        with suppress(psutil.Error):
            member.kill()
    if sys.platform != "win32":  # orphans are no longer family, but keep the group
        with suppress(OSError):
            os.killpg(process.pid, 9)
    process.wait()
    # In a thread, because closing waits for any escaped process that holds the pipes.
    Thread(target=close_pipes, args=(process,), daemon=True).start()


def close_pipes(process: subprocess.Popen[bytes]) -> None:
    for pipe in filter(None, (process.stdin, process.stdout)):
        with suppress(OSError):
            pipe.close()
