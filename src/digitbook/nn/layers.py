"""Layers: `y, backward = layer(x, rng)`, then `dx, grads = backward(dy)`.

`dy` is the gradient of the loss with respect to `y`, and `grads` lines up with
`layer.params`. Without `rng`, a layer does inference. Whatever `backward` needs
stays in its closure, so a layer remembers nothing between calls.
"""

import math

import numpy as np
from numpy.random import Generator

from ..arrays import Array, Backward, Layer, check_counts, check_gradient_shape
from ..fast.layout import laid_out_like
from .initializers import Start, glorot_uniform


class Dense:
    """y = x W + b, from `(N, n_in)` to `(N, n_out)`."""

    needs_dx = True  # training turns this off in a network's first layer

    def __init__(
        self, n_in: int, n_out: int, *, rng: Generator, start: Start = glorot_uniform
    ) -> None:
        check_counts(n_in=n_in, n_out=n_out)
        self.params = [start((n_in, n_out), rng), np.zeros(n_out, np.float32)]

    def __call__(
        self, x: Array, rng: Generator | None = None
    ) -> tuple[Array, Backward]:
        W, b = self.params
        if x.shape[1:] != W.shape[:1]:
            raise ValueError(f"Dense expects shape (N, {len(W)}), but got {x.shape}")
        y = x @ W + b

        def backward(dy: Array) -> tuple[Array | None, list[Array]]:
            check_gradient_shape(dy, y)
            dx = None
            if self.needs_dx:  # dy @ W.T, laid out in memory as x is, for speed
                dx = np.matmul(dy, W.T, out=np.empty_like(x, np.result_type(dy, W)))
            dW = np.dot(x.T, dy)  # x.T @ dy, but `@` is slow for a batch of one
            return dx, [dW, dy.sum(axis=0)]

        return y, backward


class ReLU:
    """y = max(x, 0), element by element."""

    def __init__(self) -> None:
        self.params: list[Array] = []

    def __call__(
        self, x: Array, rng: Generator | None = None
    ) -> tuple[Array, Backward]:
        y = np.clip(x, 0, np.inf)  # the same as np.maximum(x, 0), but faster

        def backward(dy: Array) -> tuple[Array, list[Array]]:
            check_gradient_shape(dy, y)
            return dy * (x > 0), []

        return y, backward


def sigmoid(x: Array) -> Array:
    """1 / (1 + exp(-x)), written with tanh, which cannot overflow."""
    y: Array = np.tanh(0.5 * x)
    y += 1
    y *= 0.5
    return y


class Sigmoid:
    """y = 1 / (1 + exp(-x)), element by element."""

    def __init__(self) -> None:
        self.params: list[Array] = []

    def __call__(
        self, x: Array, rng: Generator | None = None
    ) -> tuple[Array, Backward]:
        y = sigmoid(x)

        def backward(dy: Array) -> tuple[Array, list[Array]]:
            check_gradient_shape(dy, y)
            return dy * y * (1 - y), []

        return y, backward


class Dropout:
    """In training, zero each value with probability `rate` and scale up the rest."""

    def __init__(self, rate: float) -> None:
        if not 0 <= rate < 1:
            raise ValueError(f"rate is the share to drop, in [0, 1); got {rate}")
        self.rate = float(rate)
        self.params: list[Array] = []

    def __call__(
        self, x: Array, rng: Generator | None = None
    ) -> tuple[Array, Backward]:
        mask: Array | float = 1.0
        if rng is not None:
            kept = rng.random(x.shape, np.float32) >= self.rate
            mask = kept.astype(x.dtype) / (1 - self.rate)
        y = x * mask

        def backward(dy: Array) -> tuple[Array, list[Array]]:
            check_gradient_shape(dy, y)
            return dy * mask, []

        return y, backward


class Flatten:
    """From `(N, H, W, C)` to `(N, H * W * C)`."""

    def __init__(self) -> None:
        self.params: list[Array] = []

    def __call__(
        self, x: Array, rng: Generator | None = None
    ) -> tuple[Array, Backward]:
        y = x.reshape(len(x), math.prod(x.shape[1:]))

        def backward(dy: Array) -> tuple[Array, list[Array]]:
            check_gradient_shape(dy, y)
            return laid_out_like(x, dy.reshape(x.shape)), []

        return y, backward


class Sequential:
    """Layers applied in order. It is itself a layer."""

    def __init__(self, *layers: Layer) -> None:
        for layer in layers:
            if isinstance(layer, type) or not hasattr(layer, "params"):
                raise TypeError(
                    f"{layer!r} is not a layer: pass objects that have a `params` "
                    "list, as in Sequential(Flatten(), ReLU())"
                )
        self.layers = layers

    @property
    def params(self) -> list[Array]:
        return [param for layer in self.layers for param in layer.params]

    def __call__(
        self, x: Array, rng: Generator | None = None
    ) -> tuple[Array, Backward]:
        backwards = []
        for layer in self.layers:
            x, layer_backward = layer(x, rng)
            backwards.append(layer_backward)

        def backward(dy: Array) -> tuple[Array | None, list[Array]]:
            grads: list[Array] = []
            for layer_backward in reversed(backwards):
                dy, layer_grads = layer_backward(dy)
                grads = [*layer_grads, *grads]
                if dy is None:  # a first layer has skipped its dx
                    break
            return dy, grads

        return x, backward
