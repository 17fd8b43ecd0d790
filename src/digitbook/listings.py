"""Show the package's own code in a notebook."""

import inspect
import textwrap
from collections.abc import Callable
from typing import Any


class Listing:
    """Source code, which Jupyter and the book both render with highlighting."""

    def __init__(self, code: str) -> None:
        self.code = code

    def __repr__(self) -> str:
        return self.code

    def _repr_markdown_(self) -> str:
        return f"````python\n{self.code}````"


def show_source(*objects: Callable[..., Any]) -> Listing:
    """The source of functions, classes or methods. End a cell with it to show it."""
    sources = [textwrap.dedent(inspect.getsource(thing)) for thing in objects]
    code = "\n\n".join(sources)
    return Listing(code.replace("  # fmt: skip", ""))  # that is for the formatter
