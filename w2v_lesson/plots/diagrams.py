"""Matrices, boxes and arrows."""

from collections.abc import Iterable, Sequence

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.patches import FancyBboxPatch, Rectangle
from numpy.typing import ArrayLike

from .. import palette


def matrix(
    values: ArrayLike,
    rows: Sequence[str] = (),
    columns: Sequence[str] = (),
    title: str = "",
    colour: str = palette.ACCENT,
    places: int = 2,
    mark_rows: Iterable[int] = (),
    mark_columns: Iterable[int] = (),
    ax: Axes | None = None,
) -> None:
    """Draw a matrix with its numbers. Larger magnitudes are darker; marked lines get a frame."""
    ax = ax or plt.gca()
    cells = np.atleast_2d(np.asarray(values, dtype=float))
    height, width = cells.shape
    shades = LinearSegmentedColormap.from_list("shades", ["white", colour])
    # The darkest shades stay unused, so that the numbers are readable on all of them.
    ax.imshow(abs(cells), cmap=shades, vmin=0, vmax=1.7 * abs(cells).max() or 1, aspect="auto")
    for (i, j), value in np.ndenumerate(cells):
        label = f"{value:z.{places}f}".replace("-", "−")
        ink = palette.INK if value else palette.NEUTRAL
        ax.text(j, i, label, ha="center", va="center", color=ink, size=9.5)
    frames = [((-0.5, i - 0.5), width, 1) for i in mark_rows]
    frames += [((j - 0.5, -0.5), 1, height) for j in mark_columns]
    for frame in frames:
        ax.add_patch(
            Rectangle(*frame, fill=False, color=palette.INK, lw=2, clip_on=False, zorder=5)
        )
    ax.set_xticks(range(len(columns)), columns, parse_math=False)
    ax.set_yticks(range(len(rows)), rows, parse_math=False)
    ax.tick_params(length=0, labeltop=True, labelbottom=False)
    ax.spines[:].set(visible=True, color="#BBBBBB")
    ax.set_title(title)


def box(
    x: float,
    y: float,
    text: str,
    colour: str = palette.NEUTRAL,
    width: float = 1,
    height: float = 0.6,
) -> None:
    """Draw a labelled box of a diagram, centred on (x, y)."""
    corner = (x - width / 2, y - height / 2)
    style = "round,pad=0,rounding_size=0.08"
    plt.gca().add_patch(FancyBboxPatch(corner, width, height, style, fc=(colour, 0.3), ec=colour))
    plt.text(x, y, text, ha="center", va="center", color=palette.INK, parse_math=False)


def arrow(start: tuple[float, float], end: tuple[float, float], colour: str = palette.INK) -> None:
    """Draw an arrow of a diagram."""
    plt.annotate("", end, start, arrowprops={"arrowstyle": "-|>", "color": colour, "lw": 1.2})


def canvas(width: float, height: float, title: str = "") -> None:
    """Start a diagram, with coordinates in inches from the lower left corner."""
    headroom = 0.35 if title else 0
    plt.figure(figsize=(width, height + headroom))
    plt.gca().set(xlim=(0, width), ylim=(0, height), title=title)
    plt.axis("off")
