"""Join layers up into a network."""

from numpy.random import Generator

from ..arrays import Array
from .gradients import Gradients, once_each
from .protocol import Layer, Output, check_inputs, check_layer, checked


class Sequential:
    """Layers applied in order. It is itself a layer."""

    def __init__(self, *layers: Layer) -> None:
        for layer in layers:
            check_layer(layer)
        self.layers = layers

    @property
    def params(self) -> list[Array]:
        return once_each(p for layer in self.layers for p in layer.params)

    @check_inputs
    def __call__(self, x: Array, rng: Generator | None = None) -> Output:
        params, backwards = [], []
        for layer in self.layers:
            x, layer_backward = checked(layer)(x, rng)
            params.extend(layer.params)
            backwards.append(layer_backward)

        def backward(dy: Array) -> tuple[Array, list[Array]]:
            grads: list[Array] = []
            for layer_backward in reversed(backwards):
                dy, layer_grads = layer_backward(dy)
                grads = [*layer_grads, *grads]
            return dy, Gradients(params, grads)

        return x, backward


def unnested(net: Layer) -> list[Layer]:
    """The layers in order. A subclass of Sequential may do more, so it stays whole."""
    if type(net) is not Sequential:
        return [net]
    return [layer for part in net.layers for layer in unnested(part)]
