"""Cut a dataset into shuffled minibatches."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.random import Generator

from ..arrays import Array, check_counts, check_rng


def minibatches(
    data: Sequence[Array], batch_size: int, rng: Generator
) -> Iterator[tuple[Array, ...]]:
    """One epoch: every example once, in random order. The last batch may be short."""
    check_counts(batch_size=batch_size)
    check_rng(rng)
    order = rng.permutation(count_examples(data))
    for start in range(0, len(order), batch_size):
        chosen = order[start : start + batch_size]
        yield tuple(array[chosen] for array in data)


def epoch_after_epoch(
    data: Sequence[Array], batch_size: int, rng: Generator
) -> Iterator[tuple[Array, ...]]:
    """Minibatches without end, shuffled afresh for each epoch."""
    while True:
        yield from minibatches(data, batch_size, rng)


def count_examples(data: Sequence[Array]) -> int:
    """The length that all the arrays in `data` share."""
    if not isinstance(data, tuple | list) or not all(
        isinstance(array, np.ndarray) for array in data
    ):
        raise TypeError(
            "data must be a tuple of arrays, such as mnist.train, (images, labels) or "
            "(images,); np.array makes an array of a list"
        )
    counts = [len(array) for array in data]
    if len(set(counts)) > 1:
        raise ValueError(f"the arrays hold different numbers of examples: {counts}")
    if not any(counts):
        raise ValueError("data holds no examples")
    return counts[0]
