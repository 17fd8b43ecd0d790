"""Fourier transforms of small images, as products of real matrices."""

from functools import lru_cache

import numpy as np

from ..arrays import Array
from .layout import count_positions

Transform = tuple[Array, Array]  # a matrix to apply down the image, and one across

# A complex number z is stored as Re(factor × z), for each of several factors.
IMAGE_FACTORS = 1, -1j  # its real part and its imaginary part
KERNEL_FACTORS = 1, 1j, 1j, -1  # a 2×2 matrix, row by row


def waves(length: int, k: int, stride: int, padding: int, half: bool) -> list[Array]:
    """Along one axis, the complex (frequency, position) matrices for x, W and y."""
    period = length + padding  # what wraps round past either end meets only zeros
    f = np.arange(period // 2 + 1 if half else period)[:, np.newaxis]
    turn = 2j * np.pi * f / period
    # A real image's spectrum mirrors itself: keep half, and count each pair twice.
    weight = np.where(half & (2 * f % period != 0), 2, 1) / period
    outputs = stride * np.arange(count_positions(length, k, stride, padding))
    return [
        np.exp(-turn * np.arange(length)),
        np.exp(turn * (np.arange(k) - padding)),
        weight * np.exp(turn * outputs),
    ]


def real_rows(A: Array, factors: tuple[complex, ...]) -> Array:
    """Re(factor × A) for each factor, with axes (frequency, factor, position)."""
    return np.stack([(factor * A).real for factor in factors], axis=1)


@lru_cache
def transforms(
    height: int, width: int, k: int, stride: int, padding: int, dtype: np.dtype
) -> list[Transform]:
    """The transforms for x, for W and for y."""
    result = []
    for down, across, factors in zip(
        waves(height, k, stride, padding, half=True),
        waves(width, k, stride, padding, half=False),
        [IMAGE_FACTORS, KERNEL_FACTORS, IMAGE_FACTORS],
    ):
        down = real_rows(down, IMAGE_FACTORS)
        # `down` delivers real parts, then imaginary ones, which need their i back.
        across = real_rows(np.hstack([across, 1j * across]), factors)
        result.append((down.astype(dtype), across.astype(dtype)))
    return result


def to_spectrum(z: Array, transform: Transform) -> Array:
    """From `(height, width, a, b)` pixels to `(frequencies, factors, a, b)`."""
    (down, across), (height, width, a, b) = transform, z.shape
    half_way = down_columns(down.reshape(-1, height), z.reshape(height, width, a * b))
    rows = half_way.reshape(-1, 2 * width, a * b)
    z_hat: Array = across.reshape(-1, 2 * width) @ rows
    return z_hat.reshape(-1, across.shape[1], a, b)


def from_spectrum(z_hat: Array, transform: Transform) -> Array:
    """The transpose of `to_spectrum`."""
    (down, across), (a, b) = transform, z_hat.shape[-2:]
    height, width = down.shape[2], across.shape[2] // 2
    half_way = across.reshape(-1, 2 * width).T @ z_hat.reshape(len(down), -1, a * b)
    z = down_columns(down.reshape(-1, height).T, half_way.reshape(-1, width, a * b))
    return z.reshape(height, width, a, b)


def down_columns(matrix: Array, z: Array) -> Array:
    """`matrix @ z[:, j]` for each column j. Small products stay in the cache."""
    result = np.empty((len(matrix), *z.shape[1:]), matrix.dtype)
    np.matmul(matrix, z.swapaxes(0, 1), out=result.swapaxes(0, 1))
    return result
