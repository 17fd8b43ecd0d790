"""The one training loop, with its progress bar and its history."""

import math
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.random import Generator

from ..arrays import Array, check_counts
from ..nn.gradients import check_same_model
from .batches import count_examples, epoch_after_epoch
from .optimizers import Optimizer
from .schedules import count_steps

# (a batch, rng) -> (a number to watch, one gradient per parameter)
Objective = Callable[[Sequence[Array], Generator], tuple[float, list[Array]]]
MAKERS = "classification", "contrastive_divergence"  # which make objectives


@dataclass(repr=False)
class History:
    """`metric` lists each step's; `monitored` maps a step to what `monitor()` gave."""

    steps_per_epoch: int
    metric: list[float] = field(default_factory=list)
    monitored: dict[int, Any] = field(default_factory=dict)

    @property
    def epoch_means(self) -> list[float]:
        """The metric averaged over the steps of each epoch."""
        n = self.steps_per_epoch
        starts = range(0, len(self.metric), n)
        return [float(np.mean(self.metric[start : start + n])) for start in starts]

    def __repr__(self) -> str:
        return f"History({len(self.metric)} steps, {self.steps_per_epoch} per epoch)"


def train(
    objective: Objective,
    optimizer: Optimizer,
    data: Sequence[Array],
    *,
    epochs: int | None = None,
    steps: int | None = None,
    batch_size: int,
    rng: Generator,
    monitor: Callable[[], Any] | None = None,
    every: int | None = None,
    progress: bool = True,
) -> History:
    """Follow the objective's gradients for a number of `epochs`, or of `steps`.

    `monitor()` is recorded at the start, after `every` steps (by default, each epoch)
    and at the end. If training is interrupted, the model keeps what it has learnt.
    """
    check_roles(objective, optimizer)
    per_epoch = count_steps(count_examples(data), epochs=1, batch_size=batch_size)
    steps, every = plan(per_epoch, epochs, steps, every)
    history = History(per_epoch, monitored={0: monitor()} if monitor else {})
    batches = epoch_after_epoch(data, batch_size, rng)
    for step in counting_to(steps, progress):
        batch = next(batches)
        metric, grads = objective(batch, rng)
        check_finite(metric, step, batch)
        check_owner(optimizer, grads)
        optimizer.step(grads)
        history.metric.append(metric)
        if monitor and (step % every == 0 or step == steps):
            history.monitored[step] = monitor()
    return history


def plan(
    per_epoch: int, epochs: int | None, steps: int | None, every: int | None
) -> tuple[int, int]:
    """The number of steps to take, and the gap between calls to the monitor."""
    if epochs is not None and steps is None:
        check_counts(epochs=epochs)
        steps = epochs * per_epoch
    elif epochs is not None or steps is None:
        raise ValueError("give either epochs or steps, and not both")
    every = per_epoch if every is None else every
    check_counts(steps=steps, every=every)
    return steps, every


def check_roles(objective: Objective, optimizer: Optimizer) -> None:
    is_maker = getattr(objective, "__name__", "") in MAKERS
    if is_maker or hasattr(objective, "params") or not callable(objective):
        raise TypeError(
            "train's first argument is an objective, such as classification(net) or "
            f"contrastive_divergence(rbm), not {objective!r}"
        )
    if isinstance(optimizer, type) or not hasattr(optimizer, "step"):
        raise TypeError(
            "train's second argument is an optimiser, such as SGD(net.params, lr=0.1), "
            f"not {optimizer!r}"
        )


def check_owner(optimizer: Optimizer, grads: Sequence[Array]) -> None:
    """The package's optimisers check this themselves, but a reader's own may not."""
    if isinstance(params := getattr(optimizer, "params", None), list | tuple):
        check_same_model(params, grads)


def check_finite(metric: float, step: int, batch: Sequence[Array]) -> None:
    """Stop before the step, so that the weights survive."""
    if math.isfinite(metric):
        return
    if all(np.isfinite(array).all() for array in batch):
        cause = "the learning rate may be too high, or a layer may have given NaN"
    else:
        cause = "the data contains NaN or infinity"
    raise FloatingPointError(f"non-finite loss ({metric}) at step {step}: {cause}")


def counting_to(steps: int, progress: bool) -> Iterable[int]:
    """1, 2, ..., steps, with a progress bar if it takes long enough to need one."""
    if not progress or os.environ.get("TQDM_DISABLE"):  # its notebook bar ignores this
        return range(1, steps + 1)
    from tqdm.auto import tqdm  # late, because in a notebook it loads the widgets

    return tqdm(range(1, steps + 1), "training", unit="step", leave=False, delay=0.5)
