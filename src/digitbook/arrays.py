"""The array type that the package shares, and checks that several folders make."""

from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Array = NDArray[Any]


def check_counts(at_least: int = 1, **counts: int) -> None:
    """Refuse a size or count that is too small or is not a whole number."""
    for name, count in counts.items():
        if not isinstance(count, int | np.integer) or count < at_least:
            raise ValueError(
                f"{name} must be a whole number, {at_least} or more; got {count!r}"
            )


def check_rng(rng: Generator) -> None:
    """Refuse a seed, or NumPy's older generators, in place of a Generator."""
    if not isinstance(rng, Generator):
        raise TypeError(
            f"rng must be a generator, such as np.random.default_rng(0), not {rng!r}"
        )


def check_scaled_once(darkest: float, brightest: float) -> None:
    """Refuse pixels that were from 0 to 1 already, and have been divided by 255."""
    if darkest == 0 and 0.9 < 255 * brightest < 1.001:
        raise ValueError(
            "the brightest of these pixels is 1/255, so they seem to have been scaled "
            "twice: load_mnist and load_dataset give them from 0 to 1 already"
        )


def check_labels(labels: Array, n_classes: int) -> None:
    """Labels are whole numbers from 0 to n_classes - 1, one per example."""
    if labels.ndim != 1:
        one_hot = labels.ndim == 2 and labels.shape[1] > 1
        raise ValueError(
            f"labels must have shape (N,), not {labels.shape}"
            + ("; if they are one-hot, pass labels.argmax(axis=1)" if one_hot else "")
        )
    if labels.dtype.kind not in "iu":
        raise ValueError(f"labels must be integers, not {labels.dtype}")
    if labels.size and labels.min() < 0:
        raise ValueError(f"labels cannot be negative; found {labels.min()}")
    if labels.size and labels.max() >= n_classes:
        raise ValueError(
            f"label {labels.max()} is out of range: with {n_classes} classes, "
            f"labels run from 0 to {n_classes - 1}"
        )
