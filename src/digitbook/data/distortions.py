"""Make new training images by turning, stretching and shifting old ones."""

import math

import numpy as np
from numpy.random import Generator

from ..arrays import Array


def distort(
    images: Array,
    rng: Generator,
    degrees: float = 10,
    stretch: float = 0.1,
    shift: float = 2,
) -> Array:
    """Give each `(H, W, C)` image its own random affine map, within these limits."""
    images = np.asarray(images)
    if images.ndim != 4:
        raise ValueError(f"distort expects shape (N, H, W, C), but got {images.shape}")
    N, H, W, _ = images.shape
    draws = rng.uniform(-1, 1, (5, N, 1, 1)).astype(np.float32)
    phi = math.radians(degrees) * draws[0]
    u, d = 1 + stretch * draws[1:3], shift * draws[3:]
    # Measure each output pixel from the centre, then find where it comes from.
    centre_i, centre_j = (H - 1) / 2, (W - 1) / 2
    i = np.arange(H, dtype=np.float32)[:, np.newaxis] - centre_i  # a column
    j = np.arange(W, dtype=np.float32) - centre_j  # a row
    rows = u[0] * i * np.cos(phi) - u[1] * j * np.sin(phi) + d[0]
    columns = u[0] * i * np.sin(phi) + u[1] * j * np.cos(phi) + d[1]
    return interpolate(images, rows + centre_i, columns + centre_j)


def interpolate(images: Array, rows: Array, columns: Array) -> Array:
    """Read images between their pixels, blending the four nearest. Outside is 0."""
    N, H, W, C = images.shape
    pixels = np.pad(images, [(0, 0), (1, 2), (1, 2), (0, 0)]).reshape(-1, C)
    rows, columns = rows.clip(-1, H) + 1, columns.clip(-1, W) + 1
    top, left = np.floor(rows), np.floor(columns)
    down, right = (rows - top)[..., np.newaxis], (columns - left)[..., np.newaxis]
    first_row = np.arange(N).reshape(N, 1, 1) * (H + 3)
    corner = (first_row + top.astype(np.intp)) * (W + 3) + left.astype(np.intp)
    a, b, c, d = (pixels[step:].take(corner, axis=0) for step in (0, 1, W + 3, W + 4))
    upper, lower = a * (1 - right) + b * right, c * (1 - right) + d * right
    blended: Array = upper * (1 - down) + lower * down
    return blended.clip(pixels.min(), pixels.max())  # rounding must not overshoot
