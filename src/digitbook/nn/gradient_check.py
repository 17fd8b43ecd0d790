"""Check a backward pass against finite differences."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from typing import TypeVar

import numpy as np
from numpy.random import Generator

from ..arrays import Array, check_rng
from .protocol import Layer, Model, checked

M = TypeVar("M", bound=Model)


def numerical_gradient(f: Callable[[Array], float], x: Array, h: float = 1e-6) -> Array:
    """(f(x + h) − f(x − h)) / 2h for each element of x in turn, in float64."""
    x = np.array(x, np.float64)
    slopes = [slope(lambda: f(x), x, index, h) for index in np.ndindex(x.shape)]
    return np.reshape(slopes, x.shape)


def slope(f: Callable[[], float], x: Array, index: tuple[int, ...], h: float) -> float:
    """How fast f() changes as the one element x[index] is nudged."""
    below, above = either_side(f, x, index, h)
    return (above - below) / (2 * h)


def either_side(
    f: Callable[[], float], x: Array, index: tuple[int, ...], h: float
) -> tuple[float, float]:
    """f() with x[index] lowered by h, and then raised by h."""
    original = x[index]
    x[index] = original + h
    above = f()
    x[index] = original - h
    below = f()
    x[index] = original
    return below, above


def relative_error(a: Array, b: Array) -> float:
    """‖a − b‖ / max(‖a‖, ‖b‖): 0 for equal arrays, about 1 for unrelated ones."""
    if np.shape(a) != np.shape(b):
        raise ValueError(f"cannot compare shapes {np.shape(a)} and {np.shape(b)}")
    size = max(np.linalg.norm(a), np.linalg.norm(b))
    difference = np.linalg.norm(np.subtract(a, b))
    return float(difference / size) if difference else 0.0


def check_gradients(
    layer: Layer,
    x: Array,
    *,
    rng: Generator,
    tolerance: float = 1e-6,
    h: float = 1e-6,
    samples: int = 50,
) -> dict[str, float]:
    """The relative error of dx and of each parameter's gradient, in a float64 copy.

    Tries up to `samples` elements of each. Raises AssertionError above `tolerance`.
    """
    check_rng(rng)
    layer, x = as_float64(layer), np.array(x, np.float64)
    seed = rng.integers(2**32)  # every call must see the same dropout mask
    y, backward = checked(layer)(x, np.random.default_rng(seed))
    dy = rng.standard_normal(y.shape)

    def loss() -> float:  # a loss whose gradient with respect to y is dy
        return float(np.sum(layer(x, np.random.default_rng(seed))[0] * dy))

    dx, grads = backward(dy.copy())
    arrays, gradients = [x, *layer.params], [dx, *grads]
    names = ["x", *(f"params[{i}]" for i in range(len(grads)))]
    errors, kinked = {}, []
    for name, array, gradient in zip(names, arrays, gradients):
        tried = rng.choice(array.size, min(samples, array.size), replace=False)
        indices = [np.unravel_index(i, array.shape) for i in tried]
        measured = np.array([slope(loss, array, index, h) for index in indices])
        errors[name] = relative_error(gradient.flat[tried], measured)
        if not errors[name] <= tolerance and has_kink(loss, array, indices, h):
            kinked.append(name)
    check_errors(errors, tolerance, kinked)
    return errors


def has_kink(
    f: Callable[[], float], x: Array, indices: Sequence[tuple[int, ...]], h: float
) -> bool:
    """Whether the slope on one side of any of these elements is unlike the other's."""
    centre = f()
    below, above = np.transpose([either_side(f, x, index, h) for index in indices])
    left, right = centre - below, above - centre
    rounding = 1e-13 * (1 + abs(centre))
    return bool(np.abs(right - left).max() > 1e-3 * np.abs(right).max() + rounding)


def check_errors(errors: dict[str, float], tolerance: float, kinked: list[str]) -> None:
    wrong = [f"{name}: {e:.1e}" for name, e in errors.items() if not e <= tolerance]
    if not wrong:
        return
    message = f"relative error over {tolerance:g} in {', '.join(wrong)}"
    if kinked:
        message += (
            f". But the loss has a kink here in {', '.join(kinked)}: its slope differs "
            "on the two sides, as at a ReLU's zero or a tie in pooling, so finite "
            "differences cannot judge. Blank pixels make such kinks; check again on "
            "random inputs, such as rng.random(x.shape)"
        )
    elif max(errors.values()) < 1e-3 and not np.isnan(list(errors.values())).any():
        message += (
            ". So small an error may be only rounding, as when a gradient is tiny. If "
            "it is, a longer step such as h=1e-4 will shrink it"
        )
    raise AssertionError(message)


def as_float64(model: M) -> M:
    """A copy of a layer, network or RBM whose parameters are float64."""
    # deepcopy looks each object up in this table before copying it.
    return deepcopy(model, {id(p): p.astype(np.float64) for p in model.params})
