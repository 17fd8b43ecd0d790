"""Give neighbouring patches that are identical the same outputs, as loops would.

A matrix product may add up two equal columns in different orders, and so round them
differently. Left alone, rounding would decide which of them wins a tie in pooling.
"""

import numpy as np

from ..arrays import Array
from .layout import count_positions, every, pad_sides

NEIGHBOURS = (0, 1), (1, -1), (1, 0), (1, 1)  # steps down and across


def restore_ties(
    y: Array, x: Array, k: int, stride: int, padding: int, clear_blanks: bool
) -> None:
    """Mend y `(H', c_out, W', N)` in place, given its input x `(H, c_in, W, N)`."""
    flags = whole_patches(compare_pixels(pad_sides(x, padding), stride), k, stride)
    blank, same = flags[0], flags[1:]  # each (H', W', N)
    y = y.transpose(0, 2, 3, 1)
    if clear_blanks:  # a sum of zeros is exact, but a sum of waves is not
        y[np.unravel_index(np.flatnonzero(blank), blank.shape)] = 0
    direction, ones = np.divmod(np.flatnonzero(same & ~blank), blank.size)
    if not ones.size:
        return
    _, width, N = blank.shape
    others = ones + np.dot(NEIGHBOURS, (width * N, N))[direction]
    first = first_in_group(blank.size, ones, others)
    tied = np.flatnonzero(first != np.arange(blank.size))
    copies, originals = (np.unravel_index(i, blank.shape) for i in (tied, first[tied]))
    y[copies] = y[originals]


def compare_pixels(x: Array, stride: int) -> Array:
    """`(5, H, W, N)` flags: a pixel is blank, or it equals each of its NEIGHBOURS."""
    flags = np.zeros((1 + len(NEIGHBOURS), *x.shape), bool)
    np.equal(x, 0, out=flags[0])
    spans = {0: np.s_[:], 1: np.s_[:-stride], -1: np.s_[stride:]}
    for same, (i, j) in zip(flags[1:], NEIGHBOURS):
        here, there = np.s_[spans[i], :, spans[j]], np.s_[spans[-i], :, spans[-j]]
        np.equal(x[here], x[there], out=same[here])
    return np.asarray(flags.all(axis=2))


def whole_patches(flags: Array, k: int, stride: int) -> Array:
    """For each k×k patch of `(5, H, W, N)` flags, whether all of them are set."""
    height, width = (count_positions(side, k, stride) for side in flags.shape[1:3])
    columns = flags[:, every(stride, 0, height)].copy()
    for r in range(1, k):
        columns &= flags[:, every(stride, r, height)]
    patches = columns[:, :, every(stride, 0, width)].copy()
    for s in range(1, k):
        patches &= columns[:, :, every(stride, s, width)]
    return patches


def first_in_group(size: int, ones: Array, others: Array) -> Array:
    """For each of `size` items, the first that a chain of these pairs links it to."""
    first = np.arange(size)
    while (first[ones] != first[others]).any():
        lowest = first[np.minimum(first[ones], first[others])]
        for linked in ones, others:
            np.minimum.at(first, linked, lowest)
    return first
