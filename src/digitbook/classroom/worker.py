"""The process that runs one submission: a line of JSON in, a cell run, a line out.

It is an IPython shell without a Jupyter kernel around it, which starts in a fraction
of the time. It is never told what a cell is worth, and sees a test only when it is due.
"""

import ast
import builtins
import io
import json
import math
import os
import signal
import sys
import time
import traceback
from base64 import b64decode
from collections.abc import Callable
from contextlib import redirect_stderr, suppress
from numbers import Real
from pathlib import Path
from shutil import copytree
from typing import Any

from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from ..hints import Mistake
from .judge import GIVEN, Judge
from .probing import Probe, Reply

LARGEST_FILE = 512 * 10**6
OBSTACLES = ImportError, EOFError, OSError, MemoryError, KeyboardInterrupt, UsageError


class Shell(InteractiveShell):
    def enable_gui(self, gui: object = None) -> None:
        """Let `%matplotlib inline` pass: there is no screen."""

    def showtraceback(self, *args: object, **kwargs: object) -> None:
        """Nobody would see it, and formatting one is slow."""


def limit(memory: int) -> None:
    """Elsewhere, the grader's watch on this process is the only limit."""
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
        resource.setrlimit(resource.RLIMIT_FSIZE, (LARGEST_FILE, LARGEST_FILE))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


class Complaints(io.StringIO):
    """Stands in for stderr, and notices only what the master's own code writes."""

    heard = False

    def write(self, text: str) -> int:
        self.heard |= sys._getframe(1).f_code.co_filename == GIVEN
        return len(text)


def run(shell: Any, judge: Judge, step: dict[str, Any]) -> Reply:
    if not step["is_given"]:
        return run_own(shell, step["source"])

    def cell() -> Reply:
        return reply_to(
            lambda: judge.run(step["source"], step["shared"], step["is_test"])
        )

    probes = {
        spoiler: Probe(cell, judge.notebook, step["answers"], spoiler)
        for spoiler in step["probes"]
    }
    start = time.monotonic()
    reply = cell()
    seconds = 0 if "error" in reply else round(3 + 3 * (time.monotonic() - start))
    replies = {name: probe.finish(seconds) for name, probe in probes.items()}
    return {**reply, "probes": replies, "patched": judge.saw_patching}


def run_own(shell: Any, source: str) -> Reply:
    """A line that cannot work here, such as an import, spares the lines below."""
    result = shell.run_cell(source)
    error = result.error_before_exec or result.error_in_exec
    reply = describe(error) if error else {}
    while "obstacle" in reply and result.error_in_exec:
        source = after_failure(shell.transform_cell(source), result.error_in_exec)
        result = shell.run_cell(source)
    return reply


def after_failure(source: str, error: BaseException) -> str:
    """The statements that the error kept from running."""
    frames = traceback.walk_tb(error.__traceback__)
    lines = (line for frame, line in frames if frame.f_code.co_filename == "<student>")
    failed = next(lines, math.inf)
    return "\n".join(
        ast.unparse(s) for s in ast.parse(source).body if s.lineno > failed
    )


def reply_to(cell: Callable[[], object]) -> Reply:
    """As in nbgrader, a test fails by raising or on stderr, and may end with a mark."""
    try:
        with redirect_stderr(Complaints()) as stderr:
            value = cell()
    except BaseException as error:
        return describe(error)
    if stderr.heard:
        return {"error": "AssertionError"}
    if isinstance(value, Real) and not isinstance(value, bool):
        return {"value": float(value)}
    return {}


def describe(error: BaseException) -> dict[str, str]:
    """Only "message" may repeat what the student's code said."""
    causes = (type(cause) for cause in (error, error.__cause__))
    kinds = [kind for cause in causes for kind in OBSTACLES if issubclass(cause, kind)]
    reply = {"obstacle": kinds[0].__name__} if kinds else {}
    if not isinstance(error, Mistake) or student_lines(error):
        return reply | {"error": plain_name(error), "message": message(error)}
    reply |= {"error": "AssertionError", "kind": error.kind, "advice": error.advice}
    if cause := error.__cause__:
        reply["advice"] = error.advice.replace(type(cause).__name__, plain_name(cause))
        reply["message"] = message(cause)
    return reply


def plain_name(error: BaseException) -> str:
    """A student's own exception class could carry a hidden input in its name."""
    return next(c for c in type(error).__mro__ if c in vars(builtins).values()).__name__


def message(error: BaseException) -> str:
    text = "".join(traceback.format_exception_only(error)).strip()[:2000]
    return "\n".join([text, *student_lines(error)[-1:]])


def student_lines(error: BaseException) -> list[str]:
    return [
        f"(line {line} of your cell, in {frame.f_code.co_name.strip('<>')})"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_code.co_filename in ("<student>", "<string>")
    ]


def serve(files: str, memory: int) -> None:
    requests = os.fdopen(os.dup(0), encoding="utf-8")
    replies = os.fdopen(os.dup(1), "w", encoding="utf-8", buffering=1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the grader decides when we stop
    ticket, own_files = json.loads(requests.readline())
    for name, content in own_files.items():
        with suppress(OSError):  # a name that this system does not allow
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(b64decode(content))
    copytree(files, Path.cwd(), dirs_exist_ok=True)  # the teacher's take precedence
    shell: Any = Shell.instance(config=Config(HistoryManager={"enabled": False}))
    shell.compile.get_code_name = lambda *_: "<student>"
    judge = Judge(shell.user_ns)
    sys.path.append("")  # last, so that no file handed in stands in for a library
    limit(memory)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):  # so endless output costs time, but no memory or disk
        os.dup2(nowhere, stream)
    replies.write(json.dumps([ticket, {}]) + "\n")
    for line in requests:
        ticket, step = json.loads(line)
        replies.write(json.dumps([ticket, run(shell, judge, step)]) + "\n")


if __name__ == "__main__":
    serve(sys.argv[1], int(sys.argv[2]))
