"""Softmax, and the cross-entropy loss."""

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, check_labels


def log_softmax(logits: Array) -> Array:
    """The log of each class's probability, for `(N, K)` logits."""
    logits = as_rows(logits)
    shifted = logits - logits.max(axis=1, keepdims=True)  # now exp cannot overflow
    log_p: Array = shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))
    return log_p


def softmax(logits: Array) -> Array:
    """Each class's probability, for `(N, K)` logits."""
    p: Array = np.exp(log_softmax(logits))
    return p


def softmax_cross_entropy(logits: Array, labels: ArrayLike) -> tuple[float, Array]:
    """The mean of -log p(label), and its gradient with respect to the logits."""
    logits, labels = as_rows(logits), np.asarray(labels)
    check_scores(logits, labels)
    N = len(labels)
    log_p = log_softmax(logits)
    loss = -log_p[np.arange(N), labels].mean()

    dlogits = np.exp(log_p)
    dlogits[np.arange(N), labels] -= 1
    return float(loss), dlogits / N


def as_rows(logits: ArrayLike) -> Array:
    """Logits as a matrix of floats, with a row for each example."""
    logits = np.asarray(logits)
    if logits.ndim != 2:
        raise ValueError(
            f"logits must have shape (N, classes), not {logits.shape}"
            + ("; for one example, pass [logits]" if logits.ndim == 1 else "")
        )
    return logits if logits.dtype.kind == "f" else logits.astype(np.float64)


def check_scores(scores: Array, labels: Array) -> None:
    """There must be one row of class scores for each label."""
    check_labels(labels, n_classes=scores.shape[1])
    if len(scores) != len(labels):
        raise ValueError(f"got {len(scores)} examples but {len(labels)} labels")
    if len(labels) == 0:
        raise ValueError("there are no examples to average over")
