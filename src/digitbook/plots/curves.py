"""Learning curves."""

import numpy as np
from matplotlib.axes import Axes

from ..training.loop import History
from .style import axes_or_new


def plot_history(
    history: History,
    ylabel: str = "training loss",
    *,
    label: str | None = None,
    log: bool = False,
    ax: Axes | None = None,
) -> None:
    """The metric at each step, faintly, under its mean over short runs of steps."""
    ax = axes_or_new(ax)
    metric = np.array(history.metric)
    steps = np.arange(1, len(metric) + 1)
    runs = np.array_split(steps, min(len(steps), 60))
    means = [metric[run - 1].mean() for run in runs]
    (line,) = ax.plot([run.mean() for run in runs], means, label=label, zorder=3)
    ax.plot(steps, metric, color=line.get_color(), alpha=0.2, linewidth=0.5)
    ax.set(xlabel="step", ylabel=ylabel, yscale="log" if log else "linear")
    if label:
        ax.legend()
