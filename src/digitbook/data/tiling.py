"""Lay many small images out as one picture."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, check_counts

Pair = tuple[int, int]


def scale_to_unit_interval(
    ndar: ArrayLike, eps: float = 1e-8, axis: int | None = None
) -> Array:
    """A copy stretched to run from 0 to 1, as a whole or along `axis`."""
    values = as_floats(ndar)
    low, high = values.min(axis, keepdims=True), values.max(axis, keepdims=True)
    scaled: Array = values - low
    scaled *= 1 / (high - low + eps)
    return scaled


def tile_raster_images(
    X: ArrayLike | tuple[ArrayLike | None, ...],
    img_shape: Pair,
    tile_shape: Pair,
    tile_spacing: Pair = (0, 0),
    scale_rows_to_unit_interval: bool = True,
    output_pixel_vals: bool = True,
) -> Array:
    """Draw each row of X as an `img_shape` tile, in a grid of `tile_shape`.

    Tiles run row by row. Gutters and missing tiles are 0; extra rows are not drawn.
    Unscaled values are clipped to [0, 1] when they become uint8 pixels. A tuple of
    four such arrays gives RGBA, in which a None channel is 0, or opaque for alpha.
    """
    if isinstance(X, tuple):
        options = tile_spacing, scale_rows_to_unit_interval, output_pixel_vals
        return tile_rgba(X, img_shape, tile_shape, *options)
    rows = rows_to_draw(X, img_shape, tile_shape)
    if scale_rows_to_unit_interval:
        rows = scale_to_unit_interval(rows, axis=1)
    if output_pixel_vals:
        rows = as_bytes(rows)
    return arrange(rows.reshape(-1, *img_shape), tile_shape, tile_spacing)


def arrange(tiles: Array, tile_shape: Pair, tile_spacing: Pair) -> Array:
    """`(N, H, W)` tiles as one picture, with gutters between them."""
    (N, H, W), (down, across), (gap_y, gap_x) = tiles.shape, tile_shape, tile_spacing
    check_counts(at_least=0, vertical_spacing=gap_y, horizontal_spacing=gap_x)
    cell_H, cell_W = H + gap_y, W + gap_x
    cells = np.zeros((down * across, cell_H, cell_W), tiles.dtype)
    cells[:N, :H, :W] = tiles
    grid = cells.reshape(down, across, cell_H, cell_W)  # split
    swapped = grid.swapaxes(1, 2)  # swap
    picture = swapped.reshape(down * cell_H, across * cell_W)  # merge
    return picture[: down * cell_H - gap_y, : across * cell_W - gap_x]


def tile_rgba(X: tuple[ArrayLike | None, ...], *arguments: Any) -> Array:
    """Tile each of four channels, and stack them as `(height, width, 4)`."""
    channels = [
        None if rows is None else tile_raster_images(np.asarray(rows), *arguments)
        for rows in X
    ]
    drawn = [channel for channel in channels if channel is not None]
    if len(channels) != 4 or not drawn:
        raise ValueError(
            "a tuple means (red, green, blue, alpha): it needs four entries, "
            "and at least one that is not None"
        )
    dark = np.zeros_like(drawn[0])
    defaults = dark, dark, dark, dark + (255 if dark.dtype == np.uint8 else 1)
    return np.dstack([d if c is None else c for c, d in zip(channels, defaults)])


def as_bytes(values: Array) -> Array:
    """[0, 1] as uint8 from 0 to 255, clipped so that nothing wraps round."""
    low, high = values.min(initial=0), values.max(initial=0)
    if not np.isfinite([low, high]).all():
        raise ValueError("X contains NaN or infinity, which has no brightness")
    if low < 0 or high > 1:
        values = values.clip(0, 1)
    pixels = np.empty(values.shape, np.uint8)
    return np.multiply(values, 255, out=pixels, casting="unsafe")  # drops fractions


def rows_to_draw(X: ArrayLike, img_shape: Pair, tile_shape: Pair) -> Array:
    """The rows of X that fit in the grid, as floats of shape `(N, H * W)`."""
    if len(img_shape) != 2 or len(tile_shape) != 2:
        raise ValueError("img_shape and tile_shape must each be (rows, columns)")
    (H, W), (down, across) = img_shape, tile_shape
    check_counts(image_height=H, image_width=W, tile_rows=down, tile_columns=across)
    X = np.asarray(X)
    if X.ndim < 2 or np.prod(X.shape[1:]) != H * W:
        raise ValueError(
            f"X has shape {X.shape}, but {H}×{W} tiles need one row of {H * W} values "
            "each; weights stored one filter per column need transposing"
        )
    return as_floats(X[: down * across]).reshape(-1, H * W)


def as_floats(values: ArrayLike) -> Array:
    """Floats keep their precision; integers and booleans become float64."""
    values = np.asarray(values)
    if values.dtype.kind != "f":
        return values.astype(np.float64)
    # In float16, the 1e-8 that guards the division would round to zero.
    return values.astype(np.promote_types(values.dtype, np.float32), copy=False)
