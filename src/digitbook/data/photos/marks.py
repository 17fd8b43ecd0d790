"""Decide which of the marks on a page make up the digit."""

import numpy as np
from scipy import ndimage

from ...arrays import Array

FAINTEST = 0.05  # a mark must take this share of the paper's light


def pick_digit(ink: Array) -> Array:
    """The digit alone, cropped, and scaled so that its full darkness is 1."""
    rough = number_marks(ink > FAINTEST)
    heaviest = ink[rough == main_mark(rough, ink)]
    full = np.quantile(heaviest[heaviest > heaviest.max() / 2], 0.75)
    # Now that we know how dark the pen is, we can ignore whatever is much paler.
    labels = number_marks(ink > full / 3)
    digit = with_neighbours(labels, main_mark(labels, ink))
    fringe = ndimage.maximum_filter(digit, 3)  # keeps the strokes' soft edges
    return crop(np.where(fringe, np.minimum(ink / full, 1), 0))


def number_marks(mask: Array) -> Array:
    """Label the groups of touching pixels 1, 2, 3... Meeting at a corner counts."""
    labels = np.zeros(mask.shape, np.int32)
    ndimage.label(mask, np.ones((3, 3), bool), output=labels)
    return labels


def main_mark(labels: Array, ink: Array) -> int:
    """The label of the heaviest mark that is neither a speck nor a scrap of border."""
    weights = np.bincount(labels.ravel(), ink.ravel() ** 2)
    side = max(ink.shape)
    smallest = max(side / 50, min(side / 7, 8))  # 8 pixels, except in tiny pictures
    candidates = [
        label
        for label, box in enumerate(ndimage.find_objects(labels), 1)
        if max(ink[box].shape) >= smallest and not hugs_frame(box, ink.shape)
    ]
    if not candidates:
        raise ValueError(
            "found no digit: the page looks blank. Use a darker pen, or crop the "
            "picture so that the digit is larger and near the middle"
        )
    return max(candidates, key=lambda label: weights[label])


def hugs_frame(box: tuple[slice, ...], shape: tuple[int, ...]) -> bool:
    """Does this box touch a side of the picture, and keep close to that side?"""
    return any(
        (span.start == 0 and span.stop < 0.4 * side)
        or (span.stop == side and span.start > 0.6 * side)
        for span, side in zip(box, shape)
    )


def with_neighbours(labels: Array, main: int) -> Array:
    """A mask of the main mark and the strokes near it, such as the top of a 5."""
    areas = np.bincount(labels.ravel())
    stroke = areas >= areas[main] / 25
    stroke[0] = False  # the paper
    digit: Array = labels == main
    while True:
        reach = max(3, max(crop(digit).shape) // 3)
        near = np.unique(labels[ndimage.maximum_filter(digit, 2 * reach + 1)])
        grown = np.isin(labels, near[stroke[near]])
        if np.array_equal(grown, digit):
            return digit
        digit = grown


def crop(image: Array) -> Array:
    """The smallest rectangle that holds everything but zeros."""
    i, j = np.nonzero(image)
    return image[i.min() : i.max() + 1, j.min() : j.max() + 1]
