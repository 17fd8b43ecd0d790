"""What the two algorithms for convolution share: the layout, ties and the bias."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..arrays import Array
from .fourier import convolve_by_fourier
from .layout import batch_first, batch_last, laid_out_like
from .patches import convolve_by_patches
from .ties import restore_ties


def convolve(
    x: Array, W: Array, b: Array,
    stride: int, padding: int, fourier: bool, keep_ties: bool,
) -> tuple[Array, Callable[..., tuple[Any, list[Array]]]]:  # fmt: skip
    """`Conv2D`'s output and backward pass, for `(N, H, W, c_in)` images."""
    algorithm = convolve_by_fourier if fourier else convolve_by_patches
    x = np.ascontiguousarray(batch_last(x))
    y, algorithm_backward = algorithm(x, W, stride, padding)  # (H', c_out, W', N)
    if keep_ties:
        restore_ties(y, x, len(W), stride, padding, clear_blanks=fourier)
    y += laid_out_like(y[0], b[:, np.newaxis, np.newaxis])  # a whole row at a time

    def backward(dy: Array, needs_dx: bool = True) -> tuple[Array | None, list[Array]]:
        dy = batch_last(dy)
        dx, dW = algorithm_backward(dy, needs_dx)
        db = dy.sum(axis=0).sum(axis=(1, 2))
        return None if dx is None else batch_first(dx), [dW, db]

    return batch_first(y), backward
