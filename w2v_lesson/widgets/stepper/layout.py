"""Blocks of SVG that know their size, so that a figure fits any vocabulary and dimension."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from html import escape
from math import fsum
from typing import NamedTuple

import numpy as np

from ... import palette
from ...functions import Floats
from ...language import tr
from .. import drawing
from ..drawing import BOLD, px, text_width
from ..sheet import Piece, flow, panel
from .notation import SUBSCRIPT

ROW = 22
USUAL, MOST = 8, 12  # how many rows or columns of a larger matrix are drawn


@dataclass(frozen=True)
class Axis:
    """One side of a matrix: a label for every line, and which lines are drawn and framed."""

    labels: Sequence[str]
    shown: Sequence[int]
    marked: Sequence[int] = ()
    named: bool = True

    @classmethod
    def of(
        cls, labels: Sequence[str], needed: Iterable[int] = (), next_best: Iterable[int] = ()
    ) -> "Axis":
        first = dict.fromkeys(needed)
        order = list(first | dict.fromkeys([*next_best, *range(len(labels))]))
        return cls(labels, sorted(order[: min(MOST, max(USUAL, len(first)))]))

    @classmethod
    def dimensions(cls, size: int) -> "Axis":
        return cls.of([tr("dim {index}", index=i) for i in range(size)])

    @classmethod
    def single(cls, label: str = "") -> "Axis":
        return cls([label], [0], named=bool(label))

    def marking(self, lines: Iterable[int]) -> "Axis":
        return replace(self, marked=list(lines))

    @property
    def bare(self) -> "Axis":
        """For a matrix that lines up with a labelled one."""
        return replace(self, named=False)

    @property
    def whole(self) -> bool:
        return len(self.shown) == len(self.labels)

    @property
    def names(self) -> list[str]:
        return [self.labels[i] for i in self.shown] if self.named else []

    @property
    def frames(self) -> list[int]:
        return [place for place, i in enumerate(self.shown) if i in self.marked]


ONE = Axis.single()


class Block(NamedTuple):
    """Neighbours line up on (x, y): for a matrix, the middle of the left edge of its cells."""

    svg: str
    width: float
    height: float
    x: float = 0
    y: float = 0

    def at(self, x: float, y: float) -> str:
        return f'<g transform="translate({px(x)} {px(y)})">{self.svg}</g>'


@lru_cache(maxsize=4096)
def rich_width(content: str, size: float) -> float:
    runs = SUBSCRIPT.split(content)
    return text_width("".join(runs[::2]), size) + text_width("".join(runs[1::2]), 0.78 * size)


def rich(x: float, y: float, content: str, size: float = 13, style: str = "") -> str:
    """A line of text with subscripts. Firefox ignores baseline-shift, so dy lowers them."""
    first, *runs = map(escape, SUBSCRIPT.split(content))
    for low, rest in zip(runs[::2], runs[1::2], strict=True):
        first += f'<tspan dy="3" font-size="78%">{low}</tspan><tspan dy="-3">{rest}</tspan>'
    return f'<text x="{px(x)}" y="{px(y + 0.35 * size)}" font-size="{size}" {style}>{first}</text>'


def titled(title: str, body: str, width: float, height: float, left: float, top: float) -> Block:
    """`body`, drawn from (0, 0) with labels reaching `left` and `top` of that, under a title."""
    spill = max(0, (BOLD * rich_width(title, 13) - width) / 2)
    left = max(left, spill) + 2
    top += 24 if title else 2
    heading = rich(width / 2, 9 - top, title, style='text-anchor="middle" font-weight="bold"')
    svg = Block(heading + body, 0, 0).at(left, top)
    return Block(
        svg, width=left + width + spill + 2, height=top + height + 2, x=left, y=top + height / 2
    )


def label_width(axis: Axis) -> float:
    return min(170, max((BOLD * text_width(name, 12.5) + 8 for name in axis.names), default=0))


def grid(
    title: str,
    values: Floats,
    colour: str,
    rows: Axis,
    columns: Axis,
    places: int = 4,
    width: int = 58,
) -> Block:
    """A matrix with its numbers. The title of a true matrix gets its shape."""
    cells = values.reshape(len(rows.labels), len(columns.labels))
    cells = cells[np.ix_(rows.shown, columns.shown)]
    if title and values.ndim == 2:
        shape = f"{len(values)} × {len(values.T)}"
        if cells.size < values.size:
            title = tr("{title} ({shape}, in part)", title=title, shape=shape)
        else:
            title = tr("{title} ({shape})", title=title, shape=shape)
    left = label_width(rows)
    top = 17 if columns.named else 0
    body = drawing.matrix(
        0,
        0,
        cells,
        rows=rows.names,
        columns=columns.names,
        colour=colour,
        places=places,
        cell=(width, ROW),
        mark_rows=rows.frames,
        mark_columns=columns.frames,
        label_width=left - 6,
    )
    return titled(title, body, width * cells.shape[1], ROW * len(cells), left, top)


def gauge(x: float, y: float, width: float, probability: float, colour: str) -> str:
    """A bar on a track that a probability of 1 would fill."""
    track = drawing.rect(x, y - 7, width, 14, fill=0.16, radius=2)
    return track + drawing.rect(x, y - 7, width * probability, 14, colour, 0.9, radius=2)


def bar_chart(title: str, values: Floats, rows: Axis, colour: str) -> Block:
    """Probabilities as bars; the marked ones are in `colour`."""
    left = label_width(rows)
    parts = []
    for place, i in enumerate(rows.shown):
        y = (place + 0.5) * ROW
        marked = i in rows.marked
        parts += [
            gauge(0, y, 72, values[i], colour if marked else palette.ACCENT),
            drawing.text(-6, y, rows.labels[i], 12.5, "end", bold=marked, fit=left - 6),
            drawing.text(78, y, drawing.number(values[i]), 12.5, "start", bold=marked),
        ]
    return titled(title, "".join(parts), 120, ROW * len(rows.shown), left, 0)


def remarks(lines: Sequence[str], title: str = "") -> Block:
    """A few words beside each row of a matrix."""
    parts = [rich(2, (i + 0.5) * ROW, line, 12.5, 'opacity=".8"') for i, line in enumerate(lines)]
    width, height = max(rich_width(line, 12.5) for line in lines) + 4, ROW * len(lines)
    return titled(title, "".join(parts), width, height, 0, 0)


def sign(symbol: str) -> Block:
    return Block(drawing.text(11, 12, symbol, 20), 22, 24, 0, 12)


def becomes(label: str = "") -> Block:
    """An arrow with the name of what it does."""
    width = max(34, text_width(label, 12) + 14)
    body = drawing.arrow((3, 22), (width - 3, 22)) + drawing.text(width / 2, 8, label, 12)
    return Block(body, width, 30, 0, 22)


def beside(*blocks: Block, gap: float = 8) -> Block:
    middle = max(block.y for block in blocks)
    x, parts = 0.0, []
    for block in blocks:
        parts.append(block.at(x, middle - block.y))
        x += block.width + gap
    height = middle + max(block.height - block.y for block in blocks)
    return Block("".join(parts), x - gap, height, blocks[0].x, middle)


def above(*blocks: Block, main: int = 0, gap: float = 6) -> Block:
    """Blocks in a pile with their cells lined up. Neighbours line up with the `main` one."""
    left = max(block.x for block in blocks)
    y, parts = 0.0, []
    for block in blocks:
        parts.append(block.at(left - block.x, y))
        y += block.height + gap
    middle = fsum(block.height + gap for block in blocks[:main]) + blocks[main].y
    width = left + max(block.width - block.x for block in blocks)
    return Block("".join(parts), width, y - gap, left, middle)


def centred(*blocks: Block) -> Piece:
    """Blocks across the picture, level with each other. Where there is no room, they wrap."""
    middle = max(block.y for block in blocks)
    panels = []
    for block in blocks:
        drop = middle - block.y
        size = block.width + 8, block.height + drop + 2
        panels.append(panel([block.svg], *size, corner=(-4, -drop), scale=1.1))
    return flow(*panels)
