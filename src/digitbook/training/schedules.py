"""Learning-rate schedules: functions from the number of steps taken to a rate."""

import math
from collections.abc import Callable

from ..arrays import check_counts

Schedule = Callable[[int], float]


def count_steps(n_examples: int, *, epochs: int, batch_size: int) -> int:
    """How many steps `train` takes. A short last batch is a step too."""
    check_counts(n_examples=n_examples, epochs=epochs, batch_size=batch_size)
    return epochs * math.ceil(n_examples / batch_size)


def cosine_decay(peak: float, steps: int) -> Schedule:
    """Fall from `peak` to 0 along half a cosine wave."""
    check_counts(steps=steps)
    return lambda step: peak * (1 + math.cos(math.pi * share_done(step, steps))) / 2


def warmup_linear_decay(peak: float, steps: int, warmup: float = 0.1) -> Schedule:
    """Climb to `peak` over the first `warmup` share of the steps, then fall to 0."""
    check_counts(steps=steps)
    if not 0 < warmup < 1:
        raise ValueError(f"warmup is a share of the steps, in (0, 1); got {warmup}")

    def rate(step: int) -> float:
        done = share_done(step, steps)
        return peak * min((done + 1 / steps) / warmup, 1, (1 - done) / (1 - warmup))

    return rate


def share_done(step: int, steps: int) -> float:
    if step > steps:  # carrying on at rate 0 would look like training and do nothing
        raise ValueError(
            f"the schedule ended after {steps} steps; to train for longer, make a new "
            "optimiser with a schedule of count_steps(...) steps"
        )
    return step / steps
