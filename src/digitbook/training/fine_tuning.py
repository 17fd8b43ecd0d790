"""Go on training a network, at a rate that suits it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext

from numpy.random import Generator

from ..arrays import Array
from ..nn.layers import Dense, Dropout, Flatten, Sigmoid
from ..nn.protocol import Layer, check_layer
from ..nn.sequential import unnested
from .batches import count_examples
from .classification import accuracy, classification
from .loop import History, train
from .optimizers import SGD
from .schedules import cosine_decay, count_steps


def fine_tune(
    net: Layer,
    split: Sequence[Array],
    *,
    rng: Generator,
    epochs: int = 8,
    lr: float | None = None,
    batch_size: int = 100,
    momentum: float = 0.9,
    l2: float = 0,
    progress: bool = True,
) -> History:
    """Train every layer on `(images, labels)` by SGD, with `lr` decaying to 0.

    By default `lr` is 1 for a sigmoid MLP, such as `to_classifier` makes, and 0.01 for
    any other network. Batches smaller than 100 lower it in proportion. If that rate
    does harm, the weights are put back and ValueError is raised.
    """
    check_layer(net)
    rate = default_rate(net, batch_size) if lr is None else lr
    steps = count_steps(count_examples(split), epochs=epochs, batch_size=batch_size)
    optimizer = SGD(net.params, cosine_decay(rate, steps), momentum, l2)
    with check_no_harm(net, split, rate) if lr is None else nullcontext():
        return train(
            classification(net), optimizer, split,
            steps=steps, batch_size=batch_size, rng=rng, progress=progress,
        )  # fmt: skip


def default_rate(net: Layer, batch_size: int) -> float:
    """Sigmoids shrink gradients, and need a rate that would wreck other networks."""
    kinds = {type(layer) for layer in unnested(net)}
    is_sigmoid_mlp = kinds - {Flatten, Dense, Dropout} == {Sigmoid}
    return (1.0 if is_sigmoid_mlp else 0.01) * min(1, batch_size / 100)


@contextmanager
def check_no_harm(net: Layer, split: Sequence[Array], rate: float) -> Iterator[None]:
    """If a rate of our choosing ruins the network, put its weights back and say so."""
    sample = [array[:: 1 + len(array) // 1000] for array in split]
    before, weights = accuracy(net, sample), [p.copy() for p in net.params]
    yield
    if (after := accuracy(net, sample)) < before - 0.2:
        for p, saved in zip(net.params, weights):
            p[...] = saved
        raise ValueError(
            f"the default rate, {rate:g}, is too high for this network: its accuracy "
            f"fell from {before:.0%} to {after:.0%}. Its weights have been put back; "
            f"try lr={rate / 10:g}"
        )
