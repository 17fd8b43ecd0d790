"""Use a network as a classifier: its objective, its predictions and its accuracy."""

from collections.abc import Callable, Sequence
from copy import copy

import numpy as np
from numpy.random import Generator

from ..arrays import Array, Layer, Objective, check_counts
from ..fast.allocator import reuse_freed_memory
from ..nn.layers import Sequential
from ..nn.losses import check_scores, softmax, softmax_cross_entropy
from ..nn.networks import count_parameters


def classification(
    net: Layer, augment: Callable[[Array, Generator], Array] | None = None
) -> Objective:
    """The objective that maps `(images, labels)` to the loss and its gradients."""
    net = without_dx(net)

    def objective(batch: Sequence[Array], rng: Generator) -> tuple[float, list[Array]]:
        if len(batch) != 2:
            raise ValueError("classification needs data of the form (images, labels)")
        images, labels = batch
        logits, backward = net(augment(images, rng) if augment else images, rng)
        loss, dlogits = softmax_cross_entropy(logits, labels)
        _, grads = backward(dlogits)
        return loss, grads

    return objective


def without_dx(net: Layer) -> Layer:
    """The same network, sharing its weights, but with no gradient for the pixels."""
    if type(net) is Sequential and net.params:
        layers = list(net.layers)
        first = next(i for i, layer in enumerate(layers) if layer.params)
        layers[first] = without_dx(layers[first])
        return Sequential(*layers)
    if hasattr(net, "needs_dx"):
        net = copy(net)
        net.needs_dx = False
    return net


def predict(net: Layer, images: Array, batch_size: int | None = None) -> Array:
    """Class probabilities `(N, classes)`, computed in batches to bound the memory."""
    batch_size = fastest_batch_size(net) if batch_size is None else batch_size
    check_counts(batch_size=batch_size)
    if len(images) == 0:
        raise ValueError(
            "there are no images; a validation split is empty unless you ask for one, "
            "as in load_mnist(validation=5000)"
        )
    reuse_freed_memory()
    starts = range(0, len(images), batch_size)
    logits = np.concatenate([forward(net, images[i : i + batch_size]) for i in starts])
    if not np.isfinite(logits).all():
        raise FloatingPointError(
            "the logits are not finite: the images contain NaN, or training diverged"
        )
    return softmax(logits)


def forward(net: Layer, x: Array) -> Array:
    """The output alone. Dropping each `backward` at once frees its arrays for reuse."""
    if type(net) is not Sequential:
        return net(x)[0]
    for layer in net.layers:
        x = forward(layer, x)
    return x


def fastest_batch_size(net: Layer) -> int:
    """Small batches keep feature maps in the cache; large ones read weights seldom."""
    if all(param.ndim < 4 for param in net.params):
        return 256
    return 64 if count_parameters(net) < 1_000_000 else 128


def accuracy(net: Layer, split: Sequence[Array]) -> float:
    """The share of `(images, labels)` whose most probable class is the label."""
    images, labels = split
    p, labels = predict(net, images), np.asarray(labels)
    check_scores(p, labels)
    return float(np.mean(p.argmax(axis=1) == labels))
