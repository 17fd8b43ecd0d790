"""Run the master's cells apart from whatever the student has done to the notebook.

They bypass the shell and its hooks, see the master's own names and libraries, and
leave the student's names alone. This runs in the worker, beside the student's code.
"""

import ast
import builtins
import dis
from collections.abc import Collection, Iterator
from inspect import isfunction
from types import CodeType, FunctionType
from typing import Any

from .libraries import Libraries

Names = dict[str, Any]
GIVEN = "<given>"  # the file name of the master's code


class Judge:
    def __init__(self, notebook: Names) -> None:
        self.notebook = notebook
        self.given: Names = dict(vars(builtins))  # as the master's cells left them
        self.libraries = Libraries([])
        self.saw_patching = False  # during the latest cell

    def run(self, source: str, shared: Collection[str], is_test: bool) -> Any:
        """Run a cell, and give its last value. `shared` names are the student's."""
        self.libraries.restore()
        body, last = compiled(source)
        binds = bound_by(body)
        private = self.disputed([body, last], binds, shared) if is_test else set()
        names = self.view(private) if private else self.notebook
        try:
            exec(body, names)
            return eval(last, names)
        finally:
            self.given.update({name: names[name] for name in binds if name in names})
            self.saw_patching = self.libraries.are_patched()
            self.libraries = Libraries(self.given.values())

    def disputed(
        self, codes: list[CodeType], binds: set[str], shared: Collection[str]
    ) -> set[str]:
        """The names that mean one thing to a test and another to the student."""
        used = {name for code in codes for name in names_in(code)}
        for helper in filter(self.is_helper, self.given.values()):
            used.update(names_in(helper.__code__))
        return {
            name
            for name in (binds | (used & self.given.keys())) - set(shared)
            if name in self.notebook and self.notebook[name] is not self.given.get(name)
        }

    def view(self, private: set[str]) -> Names:
        view = View(self.notebook, set(private))
        for name, value in self.given.items():
            is_ours = name in private or self.notebook.get(name) is value
            if is_ours and self.is_helper(value):
                view.keep(name, looking_up_in(view, value))
            elif name in private:
                view.keep(name, value)
        return view

    def is_helper(self, value: object) -> bool:
        return isfunction(value) and value.__code__.co_filename == GIVEN


class View(dict[str, Any]):
    """The notebook's names, except that the `private` ones are the test's own."""

    def __init__(self, notebook: Names, private: set[str]) -> None:
        super().__init__((k, v) for k, v in notebook.items() if k not in private)
        self.notebook, self.private = notebook, private

    def keep(self, name: str, value: Any) -> None:
        self.private.add(name)
        self[name] = value

    def __getitem__(self, name: str) -> Any:
        is_shared = name in self.notebook and name not in self.private
        return self.notebook[name] if is_shared else super().__getitem__(name)

    def __setitem__(self, name: str, value: Any) -> None:
        super().__setitem__(name, value)
        if name not in self.private:
            self.notebook[name] = value

    def __delitem__(self, name: str) -> None:
        super().__delitem__(name)
        if name not in self.private:
            del self.notebook[name]


def looking_up_in(names: Names, f: FunctionType) -> FunctionType:
    copy = FunctionType(f.__code__, names, f.__name__, f.__defaults__, f.__closure__)
    copy.__kwdefaults__ = f.__kwdefaults__
    return copy


def compiled(source: str) -> tuple[CodeType, CodeType]:
    """A cell's statements, and by itself the last one, if Jupyter would show it."""
    tree, last = ast.parse(source, GIVEN), ast.parse("None", mode="eval")
    is_silenced = source.rstrip().endswith(";")
    if tree.body and isinstance(final := tree.body[-1], ast.Expr) and not is_silenced:
        last.body = final.value
        tree.body.pop()
    return compile(tree, GIVEN, "exec"), compile(last, GIVEN, "eval")


def bound_by(code: CodeType) -> set[str]:
    stores = "STORE_NAME", "STORE_GLOBAL"
    return {i.argval for i in dis.get_instructions(code) if i.opname in stores}


def names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from names_in(constant)
