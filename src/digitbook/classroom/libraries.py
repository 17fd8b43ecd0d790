"""Keep the libraries that a test relies on as the master's own cells left them."""

import sys
import warnings
from collections.abc import Iterable
from inspect import isfunction, ismodule
from typing import Any

import numpy as np

LIBRARIES = "builtins", "math", "numpy", "numpy.linalg", "numpy.random", "numpy.testing"
Place = tuple[Any, str, Any]  # an object, one of its attributes, and the right value


class Libraries:
    def __init__(self, given: Iterable[Any]) -> None:
        """Note the present state of the usual libraries, and of these values."""
        given = list(given)
        ours = {name for name in sys.modules if name.startswith("digitbook")}
        vital = {*LIBRARIES, *(name for name in ours if ".hints" in name)}
        imported = {value.__name__ for value in given if ismodule(value)} - {"sys"}
        names = (vital | ours | imported) & sys.modules.keys()
        self.modules = {name: sys.modules[name] for name in names}
        self.vital = [place for value in given for place in code_of(value)]
        self.others: list[Place] = []
        for name, module in self.modules.items():
            places = self.vital if name in vital else self.others
            for key, value in list(vars(module).items()):
                if ".hints" in name or callable(value) or ismodule(value):
                    places += [(module, key, value), *code_of(value)]
        self.errors, self.filters = np.geterr(), list(warnings.filters)

    def are_patched(self) -> bool:
        return any(getattr(it, key, None) is not value for it, key, value in self.vital)

    def restore(self) -> None:
        sys.settrace(None)
        sys.setprofile(None)
        sys.modules.update(self.modules)
        for owner, key, value in (*self.vital, *self.others):
            if getattr(owner, key, None) is not value:
                setattr(owner, key, value)
        np.seterr(**self.errors)
        warnings.resetwarnings()
        warnings.filters.extend(self.filters)  # type: ignore[attr-defined]


def code_of(value: Any) -> list[Place]:
    return [(value, "__code__", value.__code__)] if isfunction(value) else []
