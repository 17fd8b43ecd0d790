"""Run a network without the work that nobody will use. Chapter 9 times the savings."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from ..arrays import Array
from ..nn.convolution import Conv2D
from ..nn.layers import Dense
from ..nn.networks import count_parameters
from ..nn.protocol import Layer, Output, checked
from ..nn.sequential import Sequential, unnested


def without_dx(net: Layer) -> Sequential:
    """The same layer objects, but backpropagation stops at the first weights."""
    layers = unnested(net) or [net]
    end = 1 + next((i for i, layer in enumerate(layers) if layer.params), 0)
    return Sequential(FirstLayers(*layers[:end]), *layers[end:])


class FirstLayers:
    """The layers up to the first one with weights, as one layer whose dx is zero."""

    def __init__(self, *layers: Layer) -> None:
        *self.before, self.layer = layers
        self.params = self.layer.params

    def __call__(self, x: Array, rng: Generator | None = None) -> Output:
        dx = np.broadcast_to(0, x.shape)
        for layer in self.before:
            x, _ = checked(layer)(x, rng)
        y, backward = parameters_only(self.layer, x, rng)
        return y, lambda dy: (dx, backward(dy)[1])


def parameters_only(
    layer: Layer, x: Array, rng: Generator | None
) -> tuple[Array, Callable[[Array], tuple[Any, list[Array]]]]:
    """`layer(x, rng)`, but Dense and Conv2D skip dx. A subclass runs its own code."""
    if type(layer) is Dense:
        return layer(x, rng)[0], lambda dy: (None, [np.dot(x.T, dy), dy.sum(axis=0)])
    if type(layer) is Conv2D and not layer.fourier:
        # Whichever of two identical patches wins a tie, dW and db are the same.
        y, backward = layer.convolve(x, keep_ties=False)
        return y, partial(backward, needs_dx=False)
    return checked(layer, needs_dx=False)(x, rng)


def forward(net: Layer, x: Array) -> Array:
    """The output alone. Dropping each `backward` at once frees its arrays for reuse."""
    for layer in unnested(net):
        if type(layer) is Conv2D:  # ties matter only on the way back
            x = layer.convolve(x, keep_ties=False)[0]
        else:
            x = checked(layer)(x)[0]
    return x


def fastest_batch_size(net: Layer) -> int:
    """Small batches keep feature maps in the cache; large ones read weights seldom."""
    if all(param.ndim < 4 for param in net.params):
        return 256
    return 64 if count_parameters(net) < 1_000_000 else 128
