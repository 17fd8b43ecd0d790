"""Make new training images by turning, stretching and shifting old ones."""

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
    angle, zoom_i, zoom_j, shift_i, shift_j = rng.uniform(-1, 1, (5, N, 1, 1)).astype(
        np.float32
    )
    angle *= np.radians(degrees)
    cos, sin = np.cos(angle), np.sin(angle)
    # Measure each output pixel from the centre, then find where it comes from.
    i, j = np.indices((H, W), np.float32, sparse=True)
    i = (i - (H - 1) / 2) * (1 + stretch * zoom_i)
    j = (j - (W - 1) / 2) * (1 + stretch * zoom_j)
    rows = (cos * i + shift * shift_i + (H - 1) / 2) - sin * j
    columns = (sin * i + shift * shift_j + (W - 1) / 2) + cos * j
    return interpolate(images, rows, columns)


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
