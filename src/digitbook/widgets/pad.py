"""The drawing pad."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..arrays import Array
from ..nn.convolution import Conv2D
from ..nn.layers import Dense, Dropout, Flatten, ReLU, Sigmoid
from ..nn.pooling import MaxPool2D
from ..nn.protocol import Layer
from ..nn.sequential import Sequential
from .interactive import Interactive, pack

IN_THE_BROWSER = Conv2D, Dense, Dropout, Flatten, MaxPool2D, ReLU, Sigmoid


def drawing_pad(net: Layer, split: Sequence[Array]) -> Interactive:
    """Draw a digit for `net` to read. `(images, labels)` gives a sample of each."""
    images, labels = split
    if images.shape[1:] != (28, 28, 1):
        raise ValueError(f"expected images of shape (N, 28, 28, 1), not {images.shape}")
    layers = describe(net)
    net(images[:1])  # if the network does not fit the images, its layers say why
    classes, firsts = np.unique(labels, return_index=True)
    samples = [[int(k), pack(images[n], "i1")] for k, n in zip(classes, firsts)]
    return Interactive("pad", layers=layers, samples=samples)


def describe(layer: Layer) -> list[dict[str, Any]]:
    """A network as a flat list of layers, for `activations` in arithmetic.js."""
    if type(layer) is Sequential:
        return [part for inner in layer.layers for part in describe(inner)]
    kind = type(layer).__name__
    if type(layer) not in IN_THE_BROWSER:
        known = ", ".join(known.__name__ for known in IN_THE_BROWSER)
        raise TypeError(f"the browser cannot run a {kind} layer; it knows {known}")
    settings = vars(layer).keys() & {"size", "stride", "padding"}
    sizes = {name: int(getattr(layer, name)) for name in sorted(settings)}
    return [{"kind": kind, "params": [pack(p) for p in layer.params], **sizes}]
