"""Optimisers: `optimizer.step(grads)` updates the parameters in place.

`lr` is a number or a schedule. `l2` adds l2/2 times the sum of squared weights to
the loss; biases, which have one axis, are not penalised.
"""

import math
from collections.abc import Iterator, Sequence
from typing import Protocol

import numpy as np

from ..arrays import Array
from .schedules import Schedule

BLOCK = 2**16  # elements: a few arrays of this size fit in a core's own cache


class Optimizer(Protocol):
    """Anything that turns gradients into an update."""

    def step(self, grads: Sequence[Array]) -> None: ...


class SGD:
    """Gradient descent with momentum: m ← momentum m + g, then p ← p − lr m."""

    def __init__(
        self,
        params: Sequence[Array],
        lr: float | Schedule,
        momentum: float = 0,
        l2: float = 0,
    ) -> None:
        check_settings(params, lr, l2, momentum=momentum)
        self.params, self.lr, self.steps = list(params), lr, 0
        self.momentum, self.l2 = float(momentum), float(l2)
        self.m = [np.zeros_like(p) for p in params]

    def step(self, grads: Sequence[Array]) -> None:
        lr = rate_at(self.lr, self.steps)
        for p, g, m in blocks(self.params, grads, self.m):
            g = with_l2(g, p, self.l2)
            if self.momentum:
                m *= self.momentum
                m += g
                g = m
            p -= lr * g
        self.steps += 1
        flush_tiny_values(self.steps, self.m)


class Adam:
    """Step along the mean gradient m, divided by the root of its mean square v."""

    def __init__(
        self,
        params: Sequence[Array],
        lr: float | Schedule,
        beta1: float = 0.9,
        beta2: float = 0.999,
        eps: float = 1e-8,
        l2: float = 0,
    ) -> None:
        check_settings(params, lr, l2, beta1=beta1, beta2=beta2)
        self.params, self.lr, self.steps = list(params), lr, 0
        self.beta1, self.beta2, self.eps, self.l2 = map(float, (beta1, beta2, eps, l2))
        self.m = [np.zeros_like(p) for p in params]  # decaying sum of g
        self.v = [np.zeros_like(p) for p in params]  # decaying sum of g²

    def step(self, grads: Sequence[Array]) -> None:
        lr, t = rate_at(self.lr, self.steps), self.steps + 1
        # Dividing a sum by its total weight, 1 + β + β² + ..., turns it into a mean.
        m_weight = (1 - self.beta1**t) / (1 - self.beta1)
        root_v_weight = math.sqrt((1 - self.beta2**t) / (1 - self.beta2))
        for p, g, m, v in blocks(self.params, grads, self.m, self.v):
            g = with_l2(g, p, self.l2)
            m *= self.beta1
            m += g
            v *= self.beta2
            v += np.square(g)
            change = m / (np.sqrt(v) + self.eps * root_v_weight)
            change *= lr * root_v_weight / m_weight
            p -= change
        self.steps += 1
        flush_tiny_values(self.steps, self.m + self.v)


def with_l2(g: Array, p: Array, l2: float) -> Array:
    """The gradient with the L2 penalty's share added, unless p is a bias."""
    return g + l2 * p if l2 and p.ndim > 1 else g


def blocks(
    params: Sequence[Array], grads: Sequence[Array], *state: Sequence[Array]
) -> Iterator[list[Array]]:
    """Matching pieces of each parameter, its gradient and its state, as views.

    An update passes over its arrays many times. Finishing one small piece before
    starting the next keeps those passes in the cache.
    """
    shapes, grad_shapes = [p.shape for p in params], [g.shape for g in grads]
    if shapes != grad_shapes:
        raise ValueError(
            f"the gradients have shapes {grad_shapes}, but the optimiser's "
            f"parameters have shapes {shapes}"
        )
    for arrays in zip(params, grads, *state):
        if arrays[0].size <= BLOCK:
            yield list(arrays)
            continue
        rows = math.ceil(len(arrays[0]) * BLOCK / arrays[0].size)
        for start in range(0, len(arrays[0]), rows):
            yield [array[start : start + rows] for array in arrays]


def flush_tiny_values(steps: int, state: Sequence[Array]) -> None:
    """Now and then, zero the decaying sums of weights that get no gradient.

    Left alone they sink below 1e-38, where many processors are far slower.
    """
    if steps % 100 == 0:
        for array in state:
            array *= np.abs(array) > 1e-30


def rate_at(lr: float | Schedule, step: int) -> float:
    # A NumPy float64 here would silently turn float32 arithmetic into float64.
    return float(lr(step) if callable(lr) else lr)


def check_settings(
    params: Sequence[Array], lr: float | Schedule, l2: float, **decays: float
) -> None:
    if not isinstance(params, list | tuple) or not params:
        raise ValueError("an optimiser needs a list of arrays, such as net.params")
    if not (0 <= rate_at(lr, 0) < math.inf and 0 <= l2 < math.inf):
        raise ValueError(f"lr and l2 must be 0 or more; got {rate_at(lr, 0)} and {l2}")
    for name, decay in decays.items():
        if not 0 <= decay < 1:
            raise ValueError(f"{name} must be in [0, 1); got {decay}")
