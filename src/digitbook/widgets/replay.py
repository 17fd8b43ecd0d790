"""The training replay, and the recorder that takes its snapshots."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from ..arrays import Array, check_counts
from ..training.optimizers import Optimizer
from .interactive import Interactive, pack


def spread_out(steps: int, count: int) -> list[int]:
    """Steps from 1 to `steps`, closer at the start, where training changes most."""
    return sorted({round(step) for step in np.geomspace(1, steps, count).tolist()})


class Recorder:
    """Passes each step on to `optimizer`, and keeps some 20 copies of `watched`."""

    def __init__(self, optimizer: Optimizer, watched: Array, steps: int) -> None:
        check_counts(steps=steps)
        self.optimizer, self.watched = optimizer, watched
        self.taken, self.due = 0, spread_out(steps, 22)
        self.snapshots = {0: watched.copy()}

    def step(self, grads: Sequence[Array]) -> None:
        self.optimizer.step(grads)
        self.taken += 1
        if self.taken in self.due:
            self.snapshots[self.taken] = self.watched.copy()


def training_replay(
    snapshots: Mapping[int, Array],
    metric: Sequence[float],
    name: str = "training loss",
    units: Sequence[int] | Array | slice = slice(18),
) -> Interactive:
    """Scrub through `{step: W}`, W of shape `(784, n)`, beside a history's `metric`.

    The chosen `units`, which are columns of W, are drawn as 28×28 filters.
    """
    steps = sorted(snapshots)
    if len(steps) < 2 or len(metric) < max(2, steps[-1]):
        raise ValueError("a replay needs two or more snapshots, and each step's metric")
    shape = snapshots[steps[0]].shape
    if len(shape) != 2 or shape[0] != 784:
        raise ValueError(f"snapshots must have shape (784, n), not {shape}")
    frames = [snapshots[step].T[units].reshape(-1, 28, 28) for step in steps]
    spans = pairwise([0, *spread_out(len(metric), 60)])
    return Interactive(
        "replay",
        name=name,
        steps=[int(step) for step in steps],
        curve=[[end, float(np.mean(metric[start:end]))] for start, end in spans],
        start=pack(frames[0]),
        # One byte is enough for a colour, if each change has a scale of its own.
        changes=[pack(frame - frames[0], "i1") for frame in frames],
    )
