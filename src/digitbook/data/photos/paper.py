"""Tell ink from paper, whatever their colours and however the light falls."""

import numpy as np
from scipy import ndimage

from ...arrays import Array


def darkness(grey: Array) -> Array:
    """The share of the paper's light that each pixel lacks, from 0 to 1."""
    grey = ndimage.gaussian_filter(grey, max(grey.shape) / 1000)  # calms the grain
    if has_light_ink(grey):
        grey = 1 - grey
    paper = bare_paper(grey)
    lost, usual = paper - grey, grain(grey)
    lit = paper >= 0.3 * paper.max()  # anything darker is the table
    return np.where(lit & (lost > 2.5 * usual), (lost - usual) / (paper + 1e-6), 0)


def grain(grey: Array) -> Array:
    """How far a typical pixel lies below the brightest specks nearby, at each place."""
    H, W = grey.shape
    step = max(4, max(H, W) // 50)  # a sample of the pixels is enough
    lost = (close(grey, window_sizes(grey)[0]) - grey)[::step, ::step]
    typical = ndimage.maximum_filter(ndimage.median_filter(lost, 11), 5)
    floored: Array = np.maximum(typical, np.median(lost))
    return floored.repeat(step, axis=0).repeat(step, axis=1)[:H, :W]


def close(grey: Array, size: int) -> Array:
    """Paint over every dark mark that a square of this odd size cannot fit inside."""
    margin = size // 2  # what is dark at the frame is taken to go on beyond it
    closed = ndimage.grey_closing(np.pad(grey, margin, mode="edge"), (size, size))
    return closed[margin:-margin, margin:-margin]


def window_sizes(grey: Array) -> list[int]:
    """Odd sizes to suit anything from a pencil on a page to a brush that fills it."""
    return [max(3, max(grey.shape) // part) | 1 for part in (24, 10, 5, 2)]


def edges(grey: Array) -> Array:
    """The squared slope at each pixel: large at a stroke's edge, tiny in a shadow."""
    down, across = np.diff(grey, axis=0)[:, 1:], np.diff(grey, axis=1)[1:]
    squared: Array = down**2 + across**2
    return squared


def has_light_ink(grey: Array) -> bool:
    """Does painting over the light marks remove more edges than over the dark ones?"""
    sizes = window_sizes(grey)[:3]
    total = edges(grey).sum()
    dark, light = (
        sum((total - edges(close(picture, size)).sum()) / size for size in sizes)
        for picture in (grey, 1 - grey)
    )
    doubt = 2 if np.median(grey) > 0.5 else 1  # light ink on a light page is rare
    return bool(light > doubt * dark)


def bare_paper(grey: Array) -> Array:
    """The page without its ink, by the smallest window that leaves no sharp marks.

    A larger one would paint over shadows too, and they would then count as ink.
    """
    *sizes, largest = window_sizes(grey)
    blank = close(grey, largest)
    ink_slope, blur = steepest(blank - grey), max(5, max(grey.shape) / 18)
    for size in sizes:
        paper = close(grey, size)
        left = blank - paper  # the marks that this window was too small for
        only_shadow = steepest(left) <= max(ink_slope / 3, left.max() / blur)
        only_grain = left.max() <= 3 * np.median(paper - grey)
        if only_shadow or only_grain:
            return paper
    return blank


def steepest(grey: Array) -> float:
    """The greatest slope, measured over a few pixels so that grain does not count."""
    smooth = ndimage.uniform_filter(grey, max(1, max(grey.shape) // 80))
    return float(np.sqrt(edges(smooth).max(initial=0)))
