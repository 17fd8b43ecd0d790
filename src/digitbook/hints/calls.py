"""Call a student's function, and notice what it does besides answering."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from types import FrameType
from typing import Any

import numpy as np

from .mistake import Mistake, require


def watched(
    function: Callable[..., Any], *, without: Sequence[str] = (), in_place: bool = False
) -> Callable[..., Any]:
    """The same function, but it may not run code from the modules in `without`.

    Unless it works `in_place`, it must return something and leave its arrays alone.
    """
    check_modules(without)
    name = getattr(function, "__name__", type(function).__name__)

    def call(*args: Any, **options: Any) -> Any:
        given = args if in_place else copied(args)
        with banning(without), naming_errors(name):
            result = function(*given, **options)
        if not in_place:
            require(
                result is not None,
                "returned None",
                f"Your {name} returned None. Is a `return` missing?",
            )
            require(
                unchanged(args, given),
                "changed its input",
                f"Your {name} changed its input. `x -= y` and `x[i] = y` write into "
                "the caller's array, whereas `x = x - y` makes a new one.",
            )
        return result

    return call


def check_modules(modules: Sequence[str]) -> None:
    """A ban on a module that has moved, or is misspelt, would ban nothing."""
    if isinstance(modules, str):
        raise TypeError(f"`without` takes a list of modules, as in [{modules!r}]")
    for module in modules:
        if module.startswith("digitbook.") and not exists(module):
            raise ValueError(
                f"this check bans {module}, but there is no such module. The fault is "
                "in the check, not in the answer: CHANGELOG.md lists the modules that "
                "have moved"
            )


def exists(module: str) -> bool:
    with suppress(ModuleNotFoundError):
        spec = find_spec(module)
        return bool(spec and spec.origin)  # a leftover empty folder has no origin
    return False


def refuses(function: Callable[..., Any], *args: Any) -> bool:
    """Whether the call raises ValueError."""
    try:
        function(*args)
    except Exception as error:
        return isinstance(error, ValueError)
    return False


@contextmanager
def naming_errors(name: str) -> Iterator[None]:
    """Pass on only an error's type, since its message could quote hidden data."""
    try:
        yield
    except (Mistake, MemoryError):
        raise
    except NotImplementedError:
        advice = "Replace `raise NotImplementedError()` with your code."
        raise Mistake("not attempted", advice) from None
    except Exception as error:
        advice = f"Your {name} raised {type(error).__name__} on valid input."
        raise Mistake("raised an error", advice) from error


@contextmanager
def banning(modules: Sequence[str]) -> Iterator[None]:
    """Watch which code really runs, so that another name for it makes no difference."""
    running: set[str] = set()

    def note(frame: FrameType, event: str, _: object) -> None:
        running.add(f"{frame.f_globals.get('__name__')}.")

    previous = sys.getprofile()
    if modules:
        sys.setprofile(note)
    try:
        yield
    finally:
        sys.setprofile(previous)
        for module in modules:
            require(
                not any(name.startswith(f"{module}.") for name in running),
                "borrowed the answer",
                f"Your code calls {module}, which does what this task asks of you. "
                "Write it yourself, with NumPy.",
            )


def copied(value: Any) -> Any:
    """Fresh copies of the arrays, so that one task cannot spoil another's data."""
    if type(value) in (list, tuple):
        return type(value)(copied(item) for item in value)
    return value.copy() if isinstance(value, np.ndarray) else value


def unchanged(before: Any, after: Any) -> bool:
    if type(before) in (list, tuple):
        return len(before) == len(after) and all(map(unchanged, before, after))
    if isinstance(before, np.ndarray):
        return np.array_equal(before, after, equal_nan=True)
    return True
