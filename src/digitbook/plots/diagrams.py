"""Box-and-arrow diagrams."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.patches import FancyBboxPatch

from ..nn.networks import count_parameters
from ..nn.sequential import Sequential
from .style import BLUE, GREY, RED, axes_or_new


def draw_flow(
    boxes: Sequence[str],
    forward: Sequence[str] = (),
    backward: Sequence[str] = (),
    *,
    ax: Axes | None = None,
) -> None:
    """Up to six boxes in a row, with captioned arrows forward and, if given, back."""
    ax = axes_or_new(ax, height=1.4)
    for i, text in enumerate(boxes):
        draw_box(ax, text, (i, 0), (0.6, 1.1), BLUE)
    y = 0.18 if backward else 0
    for i in range(len(boxes) - 1):
        draw_arrow(ax, (i + 0.32, y), (i + 0.68, y), GREY)
        if forward:
            ax.text(i + 0.5, y + 0.1, forward[i], ha="center", va="bottom", size=10)
        if backward:
            draw_arrow(ax, (i + 0.68, -y), (i + 0.32, -y), RED)
            ax.text(i + 0.5, -y - 0.1, backward[i], ha="center", va="top", size=10)
    ax.set(xlim=(-0.35, len(boxes) - 0.65), ylim=(-0.75, 0.75))
    ax.set_axis_off()


def draw_network(net: Sequential, image_shape: Sequence[int] = (28, 28, 1)) -> None:
    """The layers from top to bottom, each with its output shape and parameter count."""
    x = np.zeros((1, *image_shape), np.float32)
    ax = axes_or_new(None, 6.0, 0.38 * (len(net.layers) + 2))
    ax.text(1, -1, "output for one image", ha="center", va="center", weight="bold")
    ax.text(2.2, -1, "parameters", ha="right", va="center", weight="bold")
    for row, layer in enumerate([None, *net.layers]):
        name, count = "image", 0
        if layer is not None:
            x, name, count = layer(x)[0], type(layer).__name__, count_parameters(layer)
            draw_arrow(ax, (0, row - 0.68), (0, row - 0.3), GREY)
        draw_box(ax, name, (0, row), (0.8, 0.64), BLUE if count else GREY)
        ax.text(1, row, " × ".join(map(str, x.shape[1:])), ha="center", va="center")
        ax.text(2.2, row, f"{count:,}" if count else "", ha="right", va="center")
    ax.set(xlim=(-0.45, 2.25), ylim=(len(net.layers) + 0.5, -1.4))
    ax.set_axis_off()


Point = tuple[float, float]


def draw_box(ax: Axes, text: str, centre: Point, size: Point, colour: str) -> None:
    (x, y), (width, height) = centre, size
    corner = x - width / 2, y - height / 2
    fill = to_rgba(colour, 0.12)
    ax.add_patch(FancyBboxPatch(corner, *size, "round,pad=0.01", fc=fill, ec=colour))
    ax.text(x, y, text, ha="center", va="center", size=10)


def draw_arrow(ax: Axes, start: Point, end: Point, colour: str) -> None:
    style = {"arrowstyle": "-|>", "color": colour, "shrinkA": 0, "shrinkB": 0}
    ax.annotate("", end, start, arrowprops=style)
