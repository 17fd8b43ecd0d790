"""Compare an answer with the right one, and explain the difference."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array
from .mistake import Mistake, require

TOLERANCE = 2e-3  # loose enough for finite differences of float32 code


class Suspect(NamedTuple):
    """The answer that a well-known mistake would give."""

    answer: ArrayLike
    kind: str
    advice: str


def compare(
    name: str,
    answer: Any,
    expected: ArrayLike,
    *suspects: Suspect,
    factors: Mapping[str, float] | None = None,
    margin: float | None = None,
    otherwise: Mistake | None = None,
) -> None:
    """Raise the likeliest Mistake unless `answer` is close to `expected`.

    `factors` names numbers that it may be out by, as in `{"the batch size": 32}`.
    `margin` is the largest difference allowed, for exact or for random answers.
    `otherwise` is what to say when the values are wrong in no recognised way.
    """
    got, right = numbers(name, answer), np.asarray(expected, np.float64)
    if close(got, right, margin):
        return
    fitting = [s for s in suspects if close(got, s.answer, margin)]
    fitting.sort(key=lambda s: np.abs(got - np.asarray(s.answer)).sum())
    mistake = (
        next((Mistake(s.kind, s.advice) for s in fitting), None)
        or next(general_mistakes(name, got, right, factors or {}, margin), None)
        or otherwise
        or Mistake("wrong values", f"Your {name} has the right shape but wrong values.")
    )
    # A note appears in the notebook's traceback, and is no part of the advice.
    mistake.add_note(f"Yours:    {preview(got)}\nExpected: {preview(right)}")
    raise mistake


def numbers(name: str, answer: Any) -> Array:
    """The answer as a float64 array."""
    require(answer is not None, "returned None", f"Your {name} is None.")
    try:
        return np.asarray(answer, np.float64)
    except (TypeError, ValueError):
        advice = f"Your {name} should be a number or one array of numbers."
        raise Mistake("wrong type", advice) from None


def parts(answer: Any, *names: str) -> list[Any]:
    """The items of an answer that should hold one for each name."""
    is_array = isinstance(answer, np.ndarray) and answer.ndim > 0
    require(
        (is_array or isinstance(answer, tuple | list)) and len(answer) == len(names),
        "wrong number of results",
        f"Return exactly these, in this order: [{', '.join(names)}].",
    )
    return list(answer)


def close(got: Array, expected: ArrayLike, margin: float | None = None) -> bool:
    right = np.asarray(expected, np.float64)
    if got.shape != right.shape:
        return False
    if margin is not None:
        return np.allclose(got, right, rtol=0, atol=margin)
    size = min(np.abs(right).max(initial=0), 1) or 1e-3
    return np.allclose(got, right, rtol=TOLERANCE, atol=TOLERANCE * size)


def general_mistakes(
    name: str,
    got: Array,
    right: Array,
    factors: Mapping[str, float],
    margin: float | None,
) -> Iterator[Mistake]:
    """The explanations that fit, best first. Only the first is meant to be read."""
    if close(got.T, right, margin):
        yield Mistake("transposed", f"Your {name} is the transpose of the right one.")
    if got.shape != right.shape:
        yield wrong_shape(name, got, right)
    if not np.isfinite(got).all():
        yield Mistake(
            "overflow or NaN",
            f"Your {name} contains infinity or NaN. Look for exp of a large number, "
            "the log of zero, or a division by zero.",
        )
    if close(-got, right, margin):
        yield Mistake("wrong sign", f"Your {name} is right except for its sign.")
    for meaning, factor in factors.items():
        for ratio in (factor, 1 / factor):
            if close(got / ratio, right, margin):
                advice = f"Your {name} is {times(ratio)}, which is {meaning}."
                yield Mistake(f"out by {meaning}", advice)
    # With fewer values a ratio could fit by chance, and would give the answer away.
    if len(np.unique(np.abs(right[right != 0]).round(6))) >= 3:
        ratio = float(np.vdot(got, right) / np.vdot(right, right))
        if ratio > 0 and close(got / ratio, right):
            advice = f"Every value of your {name} is {times(ratio)}."
            yield Mistake("out by a constant factor", advice)


def wrong_shape(name: str, got: Array, right: Array) -> Mistake:
    if got.ndim != right.ndim:
        fault = "too many" if got.ndim > right.ndim else "too few"
        advice = f"Your {name} has {fault} axes. Check each `axis` and `keepdims`."
    else:
        axis = int(np.argmax(np.not_equal(got.shape, right.shape)))
        fault = "long" if got.shape[axis] > right.shape[axis] else "short"
        advice = f"Axis {axis} of your {name} is too {fault}."
    return Mistake("wrong shape", advice)


def times(ratio: float) -> str:
    if ratio > 1:
        return f"{ratio:.4g} times too large"
    return f"{1 / ratio:.4g} times too small"


def preview(array: Array) -> str:
    values = np.array2string(array.ravel(), 200, 4, suppress_small=True, threshold=12)
    return f"shape {array.shape}, values {values}"
