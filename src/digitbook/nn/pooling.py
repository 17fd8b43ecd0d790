"""The max-pooling layer. Chapter 7 derives it, and chapter 9 opens its arithmetic."""

from numpy.random import Generator

from ..arrays import Array, check_counts
from ..fast.pooling import max_pool
from .protocol import Output, check_inputs


class MaxPool2D:
    """The largest value in each square window of `(N, H, W, C)` images.

    `stride` defaults to `size`. Rows and columns that fill no window are left out.
    In a tie, the first of the largest values in reading order gets the gradient.
    """

    def __init__(self, size: int = 2, stride: int | None = None) -> None:
        self.size, self.stride = size, size if stride is None else stride
        check_counts(size=self.size, stride=self.stride)
        self.params: list[Array] = []

    @check_inputs
    def __call__(self, x: Array, rng: Generator | None = None) -> Output:
        if x.ndim != 4:
            raise ValueError(f"MaxPool2D expects shape (N, H, W, C), but got {x.shape}")
        return max_pool(x, self.size, self.stride)
