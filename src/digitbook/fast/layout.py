"""How images lie in memory between convolution and pooling layers.

Callers always see shape `(N, H, W, C)`. A convolution works on the axes in the order
`(H, C, W, N)`, and stores its result with the batch last. Later layers keep that order,
because arithmetic is fastest between arrays that lie in memory the same way.
"""

from collections.abc import Callable

import numpy as np

from ..arrays import Array

# y, and a function from (dy, needs_dx) to (dx, dW)
Convolved = tuple[Array, Callable[[Array, bool], tuple[Array | None, Array]]]


def batch_last(images: Array) -> Array:
    """From `(N, H, W, C)` to a view of shape `(H, C, W, N)`."""
    return images.transpose(1, 3, 2, 0)


def batch_first(images: Array) -> Array:
    """From `(H, C, W, N)` to a view of shape `(N, H, W, C)`."""
    return images.transpose(3, 0, 2, 1)


def laid_out_like(x: Array, values: Array) -> Array:
    """A copy of `values` with the shape of x, lying in memory as x does."""
    copy = np.empty_like(x, values.dtype)
    copy[...] = values
    return copy


def pad_sides(x: Array, padding: int) -> Array:
    """`(H, C, W, N)` images with a frame of zeros."""
    if not padding:
        return x
    H, C, W, N = x.shape
    framed = np.zeros((H + 2 * padding, C, W + 2 * padding, N), x.dtype)
    framed[padding:-padding, :, padding:-padding] = x
    return framed


def count_positions(length: int, size: int, stride: int, padding: int = 0) -> int:
    """How many places a window of `size` has along an axis of `length` pixels."""
    if length + 2 * padding < size:
        raise ValueError(
            f"a {size}×{size} window does not fit in an image side of {length} "
            f"pixels with padding {padding}"
        )
    return (length + 2 * padding - size) // stride + 1


def every(stride: int, start: int, count: int) -> slice:
    """`count` indices, `stride` apart, beginning at `start`."""
    return slice(start, start + stride * count, stride)
