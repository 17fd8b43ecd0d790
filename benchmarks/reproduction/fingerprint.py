"""Tell whether a recorded result came from the recipe as it stands."""

import ast
import hashlib
import inspect
from collections.abc import Callable, Iterator
from textwrap import dedent

import digitbook


def fingerprint(recipe: Callable[..., object]) -> str:
    """A hash of its code, its helpers' code, and the package's defaults for it."""
    return hashlib.sha256("\n".join(ingredients(recipe)).encode()).hexdigest()[:12]


def ingredients(function: Callable[..., object]) -> Iterator[str]:
    definition = ast.parse(dedent(inspect.getsource(function))).body[0]
    yield ast.unparse(definition)  # so that comments and layout do not count
    for node in ast.walk(definition):
        if not isinstance(node, ast.Call):
            continue
        name = ast.unparse(node.func)
        helper = function.__globals__.get(name)
        if inspect.isfunction(helper) and helper.__module__ == function.__module__:
            yield from ingredients(helper)
        elif name.removeprefix("db.") in digitbook.__all__:
            called = getattr(digitbook, name.removeprefix("db."))
            for p in inspect.signature(called).parameters.values():
                if p.default is not p.empty:
                    yield f"{p.name}={getattr(p.default, '__name__', p.default)}"
