"""Check a student's backward pass against the slopes of their forward pass."""

from collections.abc import Callable, Sequence

import numpy as np

from ..arrays import Array
from ..nn.gradient_check import as_float64, numerical_gradient, slope
from ..nn.protocol import Layer
from .answers import Suspect, close, compare, numbers, parts
from .calls import watched
from .mistake import Mistake, require

STEP = 2**-7  # long enough for float32 code; inputs must be this far from any kink


def slopes(f: Callable[[Array], float], x: Array) -> Array:
    """The gradient of f at x, by finite differences."""
    return numerical_gradient(f, x, STEP)


def check_layer(
    layer: Layer, x: Array, dy: Array, *suspects: Suspect, without: Sequence[str] = ()
) -> None:
    """Check the protocol and every gradient. `suspects` are wrong values of dx."""
    layer, x = as_float64(layer), np.array(x, np.float64)
    forward = watched(layer, without=without)
    _, backward = parts(forward(x), "y", "backward")
    names = ["dx", *(f"grads[{i}]" for i in range(len(layer.params)))]

    def gradients() -> list[Array]:
        dx, grads = parts(watched(backward)(dy), "dx", "grads")
        found = [dx, *parts(grads, *names[1:])]
        return [numbers(name, g).copy() for name, g in zip(names, found)]

    def loss() -> float:  # a loss whose gradient with respect to y is dy
        return float(np.sum(layer(x.copy())[0] * dy))

    found = gradients()
    for name, gradient, array in zip(names, found, [x, *layer.params]):
        measured = [slope(loss, array, i, STEP) for i in np.ndindex(array.shape)]
        compare(
            name,
            gradient,
            np.reshape(measured, array.shape),
            *(suspects if array is x else ()),
            factors={"the batch size": len(x)},
            otherwise=disagreement(name),
        )
    forward(-2 * x)
    require(
        all(map(close, gradients(), found)),
        "state kept on the layer",
        "Your backward gives another answer once the layer has seen another batch. "
        "Keep what it needs in local variables, not on `self`, and do not alter them.",
    )


def disagreement(name: str) -> Mistake:
    return Mistake(
        "gradient disagrees with finite differences",
        f"Your {name} does not match the measured slopes of your forward pass. "
        "Follow every path from that array to the output.",
    )
