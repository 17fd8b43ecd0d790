"""Images and labels, in the form that the book trains on."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, check_labels


class Split(NamedTuple):
    """Images, float32 `(N, H, W, C)` in [0, 1], and their labels, int64 `(N,)`."""

    images: Array
    labels: Array


class Dataset(NamedTuple):
    """Learn from `train`, make choices on `validation`, report on `test`."""

    train: Split
    validation: Split
    test: Split

    @property
    def image_shape(self) -> tuple[int, int, int]:
        """`(H, W, C)`."""
        _, H, W, C = self.train.images.shape
        return H, W, C

    @property
    def n_classes(self) -> int:
        """One more than the largest label."""
        return 1 + max(int(split.labels.max(initial=0)) for split in self)


def make_split(pixels: Array, labels: Array, white: int = 255) -> Split:
    """A pair of arrays from files, with the pixels scaled and given a channel axis."""
    if pixels.ndim == 3:
        pixels = pixels[..., np.newaxis]  # (N, H, W) becomes (N, H, W, 1)
    images = np.divide(pixels, white, dtype=np.float32)
    return Split(images, labels.astype(np.int64))


def one_hot(labels: ArrayLike, n_classes: int = 10) -> Array:
    """`(N,)` labels as float32 `(N, n_classes)` rows, with a 1 at each label."""
    labels = np.asarray(labels)
    check_labels(labels, n_classes)
    rows = np.zeros((len(labels), n_classes), np.float32)
    rows[np.arange(len(labels)), labels] = 1
    return rows
