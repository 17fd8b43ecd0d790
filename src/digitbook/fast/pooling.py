"""Max-pooling with one pass for each place in the window."""

from collections.abc import Callable

import numpy as np

from ..arrays import Array
from .layout import count_positions, every, laid_out_like


def max_pool(
    x: Array, size: int, stride: int
) -> tuple[Array, Callable[[Array], tuple[Array, list[Array]]]]:
    """`MaxPool2D`'s output and backward pass, for `(N, H, W, C)` images."""
    height, width = (count_positions(side, size, stride) for side in x.shape[1:3])
    places = [
        np.s_[:, every(stride, r, height), every(stride, s, width)]
        for r, s in np.ndindex(size, size)
    ]
    y = x[places[0]].copy(order="K")  # "K" keeps the layout in memory
    records = [np.ones_like(y, bool)]
    for place in places[1:]:
        candidate = x[place].copy(order="K")
        records.append(candidate > y)  # where it beats all that came before
        np.maximum(y, candidate, out=y)

    def backward(dy: Array) -> tuple[Array, list[Array]]:
        dy, dx = laid_out_like(y, dy), np.zeros_like(x, dy.dtype)
        unclaimed = np.ones_like(y, bool)
        for place, record in zip(places[::-1], records[::-1]):
            wins = unclaimed & record  # the last to set a record holds it
            unclaimed ^= wins
            if stride < size:  # windows overlap, so a pixel may win several
                dx[place] += dy * wins
            else:
                np.multiply(dy, wins, out=dx[place])
        return dx, []

    return y, backward
