"""The max-pooling layer."""

import numpy as np
from numpy.random import Generator

from ..arrays import Array, Backward, check_counts, check_gradient_shape
from ..fast.layout import count_positions, every, laid_out_like


class MaxPool2D:
    """The largest value in each square window of `(N, H, W, C)` images.

    `stride` defaults to `size`. Rows and columns that fill no window are left out.
    In a tie, the first of the largest values in reading order gets the gradient.
    """

    def __init__(self, size: int = 2, stride: int | None = None) -> None:
        self.size, self.stride = size, size if stride is None else stride
        check_counts(size=self.size, stride=self.stride)
        self.params: list[Array] = []

    def __call__(
        self, x: Array, rng: Generator | None = None
    ) -> tuple[Array, Backward]:
        places = self.places_in_window(x.shape)
        y = x[places[0]].copy(order="K")  # "K" keeps the layout in memory
        records: list[Array | bool] = [True]
        for place in places[1:]:
            candidate = x[place].copy(order="K")
            records.append(candidate > y)  # where it beats all that came before
            np.maximum(y, candidate, out=y)

        def backward(dy: Array) -> tuple[Array, list[Array]]:
            check_gradient_shape(dy, y)
            dx, unclaimed = np.zeros_like(x, dy.dtype), laid_out_like(y, dy)
            for place, record in zip(places[::-1], records[::-1]):
                claimed = unclaimed * record  # the last to set a record holds it
                unclaimed -= claimed
                overlapping = self.stride < self.size
                dx[place] = dx[place] + claimed if overlapping else claimed
            return dx, []

        return y, backward

    def places_in_window(self, shape: tuple[int, ...]) -> list[tuple[slice, ...]]:
        """For each place in a window, the index that picks it from every window."""
        if len(shape) != 4:
            raise ValueError(f"MaxPool2D expects shape (N, H, W, C), but got {shape}")
        size, stride = self.size, self.stride
        height, width = (count_positions(side, size, stride) for side in shape[1:3])
        return [
            np.s_[:, every(stride, r, height), every(stride, s, width)]
            for r in range(size)
            for s in range(size)
        ]
