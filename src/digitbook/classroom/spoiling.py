"""Turn a student's answer into a wrong one, which a working check must then refuse."""

from collections.abc import Callable, Iterator
from functools import wraps
from inspect import isfunction, isroutine
from numbers import Number
from typing import Any

import numpy as np


def spoilt(value: Any) -> Any:
    """Other values in the same types, so an object that equals anything still does."""
    kind: Any = type(value)
    if value is None or isinstance(value, bool | np.bool_):
        return not value
    if isinstance(value, Number):
        return kind(value + 1 + abs(value))  # type: ignore[operator, arg-type]
    if isinstance(value, str | bytes):
        return kind(value + ("?" if isinstance(value, str) else b"?"))  # type: ignore[operator]
    if isinstance(value, list | tuple | set):
        return getattr(kind, "_make", kind)([spoilt(item) for item in value] or [None])
    if isinstance(value, dict):
        return kind({key: spoilt(item) for key, item in value.items()})
    if isinstance(value, range | Iterator) and not callable(value):
        return map(spoilt, value)
    if isinstance(value, type):
        methods = {n: spoilt(f) for n, f in vars(value).items() if is_method(n, f)}
        return kind(value.__name__, (value,), methods)
    if isroutine(value) or (callable(value) and not hasattr(value, "params")):
        return altering(value, spoilt)
    if hasattr(kind, "__array__"):
        return ~value if np.asarray(value).dtype == bool else value + 1 + abs(value)
    return value


def is_method(name: str, value: object) -> bool:
    return isfunction(value) and (name == "__call__" or not name.startswith("_"))


def altering(function: Callable[..., Any], alter: Callable[[Any], Any]) -> Any:
    @wraps(function, updated=())
    def call(*args: Any, **options: Any) -> Any:
        return alter(function(*args, **options))

    return call


def emptied(value: Any) -> Any:
    """None in place of a result, for tests that ask only whether it is true, say.

    A result that decides for itself what it equals is only spoilt, or that would hide.
    """
    if isroutine(value):
        return altering(value, emptied)
    return spoilt(value) if is_own_judge(value) else None


def is_own_judge(value: Any) -> bool:
    if isinstance(value, list | tuple) and any(map(is_own_judge, value)):
        return True
    kind = value if isinstance(value, type) else type(value)
    compares = {"__eq__", "__sub__", "__rsub__", "__lt__", "__le__"} & vars(kind).keys()
    return kind.__module__ == "unittest.mock" or (
        kind.__module__ == "__main__" and bool(compares)
    )


def idle(value: Any) -> Any:
    """For answers that return nothing to alter: a function that does nothing."""
    return (lambda *args, **options: None) if callable(value) else None


SPOILERS = {"spoilt": spoilt, "emptied": emptied, "idle": idle}
