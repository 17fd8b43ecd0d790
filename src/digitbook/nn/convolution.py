"""The convolution layer."""

import numpy as np
from numpy.random import Generator

from ..arrays import Array, Backward, check_counts, check_gradient_shape
from ..fast.fourier import convolve_by_fourier
from ..fast.layout import batch_first, batch_last, laid_out_like
from ..fast.patches import convolve_by_patches
from .initializers import Start, glorot_uniform


class Conv2D:
    """Slide `c_out` kernels over `(N, H, W, c_in)` images. Kernels are not flipped.

    `padding` zeros go on every side; `size // 2` keeps the image's size for odd `size`.
    """

    needs_dx = True  # training turns this off in a network's first layer

    def __init__(
        self,
        c_in: int,
        c_out: int,
        size: int,
        stride: int = 1,
        padding: int = 0,
        *,
        rng: Generator,
        start: Start = glorot_uniform,
    ) -> None:
        check_counts(c_in=c_in, c_out=c_out, size=size, stride=stride)
        check_counts(at_least=0, padding=padding)
        self.stride, self.padding = stride, padding
        W = start((size, size, c_in, c_out), rng)
        self.params = [W, np.zeros(c_out, np.float32)]

    def __call__(
        self, x: Array, rng: Generator | None = None
    ) -> tuple[Array, Backward]:
        W, b = self.params
        if x.shape[3:] != W.shape[2:3]:
            raise ValueError(
                f"Conv2D expects shape (N, H, W, {W.shape[2]}), but got {x.shape}"
            )
        fourier = fourier_is_faster(x, W, self.stride)
        convolve = convolve_by_fourier if fourier else convolve_by_patches
        y, convolve_backward = convolve(
            batch_last(x), W, self.stride, self.padding, self.needs_dx
        )
        # y is (H', c_out, W', N). Adding a whole row of biases at a time is faster.
        y += laid_out_like(y[0], b[:, np.newaxis, np.newaxis])

        def backward(dy: Array) -> tuple[Array | None, list[Array]]:
            check_gradient_shape(dy, batch_first(y))
            dy = batch_last(dy)
            dx, [dW] = convolve_backward(dy)
            db = dy.sum(axis=0).sum(axis=(1, 2))
            return None if dx is None else batch_first(dx), [dW, db]

        return batch_first(y), backward


def fourier_is_faster(x: Array, W: Array, stride: int) -> bool:
    """Transforms pay when large kernels, several channels and a batch share them."""
    (N, height, width, _), (k, _, c_in, c_out) = x.shape, W.shape
    shared = k >= 5 and min(c_in, c_out) >= 8 and N >= 16
    return shared and stride == 1 and all(2 * k <= n <= 64 for n in (height, width))
