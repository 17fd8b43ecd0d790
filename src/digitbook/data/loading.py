"""Load MNIST, or any dataset that is stored as it is."""

from os import PathLike
from pathlib import Path

import numpy as np

from ..arrays import Array, check_counts, check_labels
from .datasets import Dataset, Split, make_split
from .folders import read_folder
from .idx import read_idx

MNIST_FOLDER = Path(__file__).parent / "mnist"
NAMES = "mnist", "fashion-mnist", "kmnist"


def load_mnist(validation: int = 0) -> Dataset:
    """MNIST, with its first `validation` training images held out."""
    return load_dataset(MNIST_FOLDER, validation)


def load_dataset(
    name_or_folder: str | PathLike[str],
    validation: int = 0,
    *,
    prefix: str | None = None,
) -> Dataset:
    """A folder of IDX files, or "mnist", "fashion-mnist" or "kmnist".

    The last two are downloaded the first time. `prefix`, such as "emnist-letters",
    picks one dataset from a folder that holds several.
    """
    prefix, arrays = read_folder(locate(name_or_folder), prefix)
    train_pixels, test_pixels = upright(arrays[0], arrays[2], prefix)
    white = full_brightness([train_pixels, test_pixels])
    train = make_split(train_pixels, as_labels(arrays[1], prefix), white)
    test = make_split(test_pixels, as_labels(arrays[3], prefix), white)
    check_validation_size(validation, len(train.labels))
    if validation == 0 or is_mnist(train.labels):
        held, kept = np.s_[:validation], np.s_[validation:]
        return Dataset(part(train, kept), part(train, held), test)
    chosen = spread_over_classes(train.labels, validation)
    return Dataset(part(train, ~chosen), part(train, chosen), test)


def locate(name_or_folder: str | PathLike[str]) -> Path:
    folder = Path(name_or_folder).expanduser()
    if name_or_folder not in NAMES:
        if not folder.is_dir():
            raise FileNotFoundError(
                f"{folder} is not a folder, and not one of the names {NAMES}"
            )
        return folder
    if folder.is_dir():
        raise ValueError(
            f"{name_or_folder!r} names both a public dataset and a folder here. Write "
            f"'./{folder}' for the folder, or rename it to get the public dataset"
        )
    if name_or_folder == "mnist":
        return MNIST_FOLDER
    from .downloads import download  # late, so that importing digitbook stays quick

    return download(str(name_or_folder))


def upright(train: Array, test: Array, prefix: str) -> list[Array]:
    """Both sets of pixels the right way up, once we know that their shapes agree."""
    both = [train, test]
    shape, test_shape = (x.shape[1:] + (1,) * (x.ndim == 3) for x in both)
    if len(shape) != 3 or shape != test_shape or not (train.size and test.size):
        raise ValueError(
            "both splits need images of one shape, (N, H, W) or (N, H, W, C); found "
            f"{train.shape} for training and {test.shape} for testing"
        )
    if shape[0] in (1, 3) and shape[2] > 4:
        raise ValueError(
            f"images of shape {train.shape} seem to have their channels first; save "
            "images.transpose(0, 2, 3, 1) instead"
        )
    if prefix.startswith("emnist"):
        return [x.swapaxes(1, 2).copy() for x in both]  # EMNIST stores columns first
    return both


def full_brightness(both: list[Array]) -> int:
    low, high = np.min([x.min() for x in both]), np.max([x.max() for x in both])
    if low >= 0 and high <= 1:
        return 1
    whole = all(x.dtype.kind != "f" or (x == x.round()).all() for x in both)
    if low >= 0 and high <= 255 and whole:
        return 255
    raise ValueError(
        f"the pixels run from {low:g} to {high:g}; save them as whole numbers from 0 "
        "to 255, or as fractions from 0 to 1"
    )


def as_labels(labels: Array, prefix: str) -> Array:
    """Classes as int64 `(N,)`."""
    if labels.shape[1:] == (1,) or (labels.ndim == 2 and prefix.startswith("qmnist")):
        labels = labels[:, 0]  # QMNIST's other columns describe the writer
    if labels.dtype.kind == "f" and (labels == labels.round()).all():
        labels = labels.astype(np.int64)
    check_labels(labels, n_classes=2**31)
    first = 1 if prefix == "emnist-letters" else 0  # its A is 1
    if labels.min() < first:
        raise ValueError("EMNIST's letters are labelled from 1, but these include 0")
    return labels.astype(np.int64) - first


def check_validation_size(validation: int, n_examples: int) -> None:
    check_counts(at_least=0, validation=validation)
    if validation >= n_examples:
        raise ValueError(
            f"validation={validation} leaves none of the {n_examples} training "
            "examples to train on"
        )


def is_mnist(labels: Array) -> bool:
    """MNIST is well mixed, and by convention its first images are the ones held out."""
    return np.array_equal(labels, read_idx(MNIST_FOLDER / "train-labels-idx1-ubyte.gz"))


def spread_over_classes(labels: Array, count: int) -> Array:
    """A mask that picks `count` examples, each class in proportion to its size."""
    by_class = np.argsort(labels, kind="stable")
    chosen = np.zeros(len(labels), bool)
    chosen[by_class[(2 * np.arange(count) + 1) * len(labels) // (2 * count)]] = True
    return chosen


def part(split: Split, index: slice | Array) -> Split:
    return Split(split.images[index], split.labels[index])
