"""The layer protocol, and guards that name whoever breaks it.

    y, backward = layer(x, rng)  # without rng: inference
    dx, grads = backward(dy)     # grads lines up with layer.params

`dy` is the gradient of the loss with respect to `y`. Whatever `backward` needs stays
in its closure, so a layer keeps no activations between calls.
"""

import reprlib
from collections.abc import Callable
from functools import wraps
from typing import Any, Protocol, TypeVar, cast

import numpy as np
from numpy.random import Generator

from ..arrays import Array, check_rng

Backward = Callable[[Array], tuple[Array, list[Array]]]
Output = tuple[Array, Backward]
Call = TypeVar("Call", bound=Callable[..., Output])


class Model(Protocol):
    """Anything with parameters: a layer, a network or an RBM."""

    @property
    def params(self) -> list[Array]: ...


class Layer(Model, Protocol):
    """`y, backward = layer(x, rng)`, then `dx, grads = backward(dy)`."""

    def __call__(self, x: Array, rng: Generator | None = None) -> Output: ...


def is_built_in(thing: object) -> bool:
    """Whether its class is the package's own. A reader's subclass is not."""
    return type(thing).__module__.startswith("digitbook.")


def check_layer(thing: object) -> None:
    if not callable(thing) or not hasattr(thing, "params") or isinstance(thing, type):
        raise TypeError(
            f"{reprlib.repr(thing)} is not a layer or a network: pass objects that "
            "can be called and have a `params` list, as in Sequential(ReLU())"
        )


def check_inputs(call: Call) -> Call:
    """Guard a layer's `__call__` against its caller's slips, and let it take lists."""

    @wraps(call)
    def guarded_call(layer: Layer, x: Array, rng: Generator | None = None) -> Output:
        if rng is not None:
            check_rng(rng)
        y, backward = call(layer, np.asarray(x), rng)
        shape = y.shape

        def guarded_backward(dy: Array) -> tuple[Array, list[Array]]:
            if np.shape(dy) != shape:  # NumPy might broadcast it into a wrong answer
                raise ValueError(
                    f"dy has shape {np.shape(dy)}, but the output of "
                    f"{type(layer).__name__} had shape {shape}"
                )
            return backward(np.asarray(dy))

        return y, guarded_backward

    return cast(Call, guarded_call)


def checked(layer: Layer, needs_dx: bool = True) -> Callable[..., Output]:
    """The layer's call, with an error that names it if it breaks the protocol."""
    if is_built_in(layer):
        return layer
    name = type(layer).__name__

    def checked_call(x: Array, rng: Generator | None = None) -> Output:
        y, backward = pair(layer(x, rng), f"{name} must return `y, backward`")
        if not callable(backward):
            raise TypeError(f"{name} must return `y, backward`, in that order")
        shape = x.shape

        def checked_backward(dy: Array) -> tuple[Array, list[Array]]:
            dx, grads = pair(backward(dy), f"{name}'s backward must return `dx, grads`")
            if needs_dx and shape_of(dx) != shape:
                raise ValueError(
                    f"{name}'s backward gave {describe(dx)} for dx. The layers before "
                    f"it need the gradient of its input, which had shape {shape}"
                )
            check_grads(name, grads, layer.params)
            return dx, grads

        return y, checked_backward

    return checked_call


def check_grads(name: str, grads: Any, params: list[Array]) -> None:
    shapes = [param.shape for param in params]
    if not isinstance(grads, list | tuple) or list(map(shape_of, grads)) != shapes:
        raise ValueError(
            f"{name}'s backward gave {describe(grads)} for grads, but its params call "
            f"for a list of arrays with the shapes {shapes}"
        )


def pair(result: Any, rule: str) -> tuple[Any, Any]:
    if not isinstance(result, list | tuple) or len(result) != 2:
        raise TypeError(f"{rule}, but it returned {describe(result)}")
    return result[0], result[1]


def shape_of(value: object) -> object:
    return getattr(value, "shape", None)


def describe(value: object) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(describe, value))}]"
    if isinstance(value, np.ndarray):
        return f"an array of shape {value.shape}"
    return repr(value)
