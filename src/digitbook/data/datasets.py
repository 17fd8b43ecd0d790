"""MNIST as arrays that are ready to train on."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, check_counts, check_labels
from .idx import read_idx

MNIST_FOLDER = Path(__file__).parent / "mnist"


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


def load_mnist(validation: int = 0) -> Dataset:
    """MNIST, with its first `validation` training images held out."""
    images, labels = read_mnist_split("train")
    check_validation_size(validation, len(labels))
    return Dataset(
        train=Split(images[validation:], labels[validation:]),
        validation=Split(images[:validation], labels[:validation]),
        test=read_mnist_split("t10k"),
    )


def read_mnist_split(prefix: str) -> Split:
    """One pair of MNIST's files, scaled and given a channel axis."""
    pixels = read_idx(MNIST_FOLDER / f"{prefix}-images-idx3-ubyte.gz")  # (N, 28, 28)
    labels = read_idx(MNIST_FOLDER / f"{prefix}-labels-idx1-ubyte.gz")  # (N,)
    return Split(pixels[..., np.newaxis] / np.float32(255), labels.astype(np.int64))


def check_validation_size(validation: int, n_examples: int) -> None:
    check_counts(at_least=0, validation=validation)
    if validation >= n_examples:
        raise ValueError(
            f"validation={validation} leaves none of the {n_examples} training "
            "examples to train on"
        )


def one_hot(labels: ArrayLike, n_classes: int = 10) -> Array:
    """`(N,)` labels as float32 `(N, n_classes)` rows, with a 1 at each label."""
    labels = np.asarray(labels)
    check_labels(labels, n_classes)
    rows = np.zeros((len(labels), n_classes), np.float32)
    rows[np.arange(len(labels)), labels] = 1
    return rows
