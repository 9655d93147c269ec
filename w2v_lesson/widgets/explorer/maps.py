"""Words as labelled dots, and the ranked list that goes beside them."""

from collections.abc import Collection, Sequence
from functools import partial
from html import escape

import numpy as np

from ... import palette
from ...functions import Floats
from ...language import listed, tr
from ...vectors import Vectors
from ..drawing import WIDTH, arrow, circle, line, number, rect, text
from ..labels import Box, Labels, settled
from ..sheet import Piece, flow, panel, pile, prose, wide_or_narrow

HEIGHT, AXES_HEIGHT = 352, 412
LINE, STACKED = 17, 5  # the height of a word that labels an axis, and how many fit at each end
RANKING = 296  # its width

Steps = Sequence[tuple[str, str]]  # arrows, each from one word to another


def ranking(title: str, found: list[tuple[str, float]]) -> Piece:
    """Words with their cosines, as bars. A negative cosine's bar is grey."""
    parts = [
        text(8, 18, title, 14, "start", bold=True, fit=RANKING - 16),
        text(118, 42, tr("cosine"), 12, "start", faint=True),
    ]
    for rank, (word, exact) in enumerate(found):
        # The bar shows the printed number, as a float32 product's last digits vary by processor.
        cosine = round(exact, 2)
        y = 62.5 + 25 * rank
        length = 130 * abs(cosine)
        colour = palette.ACCENT if cosine >= 0 else palette.NEUTRAL
        parts += [
            rect(118, y - 9.5, max(1, length), 19, colour, fill=0.85, radius=2),
            text(124 + length, y, number(cosine, 2), 12.5, "start"),
            text(112, y, word, 12.5, "end", fit=108),
        ]
    return panel(parts, RANKING, 52 + 25 * len(found))


def flattened(
    vectors: Vectors,
    words: Sequence[str],
    beside: Piece | None = None,
    asked: Sequence[str] = (),
    steps: Steps = (),
) -> Piece:
    """The `asked` and other `words` on their principal plane, to one scale both ways."""
    words = list(dict.fromkeys([*asked, *words]))
    # Three query words span a plane of their own, in which an analogy's step keeps its true shape.
    fit = 3 if len(set(asked)) == 3 else None
    places, kept = vectors.project(words, fit=fit)
    low, high = places.min(axis=0), places.max(axis=0)

    def draw(width: float) -> list[str]:
        frame = Box(left=1, top=6, right=width - 1, bottom=HEIGHT - 2)
        scale = min(_room(frame) / np.maximum(high - low, 1e-3))
        dots = (places - (low + high) / 2) * [scale, -scale] + frame.middle
        return [_scatter(words, dots, frame, asked, steps)]

    if beside:
        drawn = flow(beside, *wide_or_narrow(draw, WIDTH - beside.width, HEIGHT))
    else:
        drawn = flow(*wide_or_narrow(draw, WIDTH, HEIGHT))
    return _noted(drawn, tr("This flat map keeps {kept:.0%} of these words' variance.", kept=kept))


def on_axes(
    words: Sequence[str], cosines: Floats, across: Sequence[str], up: Sequence[str]
) -> Piece:
    """Each word at its two `cosines`. `across` and `up` hold the axes' pairs, laid end to end."""
    draw = partial(_between_axes, words, cosines, across, up)
    drawn = flow(*wide_or_narrow(draw, WIDTH, AXES_HEIGHT))
    return _noted(drawn, tr("A word's place on each axis is its cosine with that arrow."))


def _between_axes(
    words: Sequence[str], cosines: Floats, across: Sequence[str], up: Sequence[str], width: float
) -> list[str]:
    margin = min(88, width / 6)  # for the upright axis's words
    frame = Box(left=margin + 32, top=6, right=width - 1, bottom=AXES_HEIGHT - 44)
    x0, y0 = frame.middle
    reach = np.ceil(np.maximum(abs(cosines).max(axis=0), 0.01) * 10 - 1e-6) / 10
    half_width, half_height = _room(frame) / 2
    dots = cosines / reach * [half_width, -half_height] + frame.middle
    parts = [
        line([(x0, frame.top), (x0, frame.bottom)], opacity=0.5),
        line([(frame.left, y0), (frame.right, y0)], opacity=0.5),
    ]
    for side in (-1, 0, 1):
        x, y = x0 + side * half_width, y0 - side * half_height
        parts += [
            line([(x, frame.bottom), (x, frame.bottom + 4)]),
            text(x, frame.bottom + 13, number(side * reach[0], 1), 11, faint=True),
            line([(frame.left - 4, y), (frame.left, y)]),
            text(frame.left - 7, y, number(side * reach[1], 1), 11, "end", faint=True),
        ]

    y = frame.bottom + 31
    arm = frame.width / 12
    room = min(280, frame.width / 2 - arm - 10)
    ends = min(len(up) // 2, STACKED)
    return [
        *parts,
        text(x0 - arm - 10, y, listed(across[::2]), 14, "end", bold=True, fit=room),
        arrow((x0 - arm, y), (x0 + arm, y)),
        text(x0 + arm + 10, y, listed(across[1::2]), 14, "start", bold=True, fit=room),
        _stack(up[::2], y0 + 74, margin),
        arrow((margin / 2, y0 + 60), (margin / 2, y0 - 60)),
        _stack(up[1::2], y0 - 74 - LINE * (ends - 1), margin),
        _scatter(words, dots, frame),
    ]


def _stack(words: Sequence[str], top: float, width: float) -> str:
    """The words at one end of the upright axis, one to a line."""
    if len(words) > STACKED:
        words = [*words[: STACKED - 1], "…"]
    lines = [
        text(width / 2, top + LINE * i, word, 14, bold=True, fit=width)
        for i, word in enumerate(words)
    ]
    return "".join(lines)


def _room(frame: Box) -> Floats:
    """The width and height that dots may take up, leaving a margin for their labels."""
    return np.array([frame.width - min(130, frame.width / 4), frame.height - 44])


def _noted(drawn: Piece, note: str) -> Piece:
    return pile(drawn, prose(escape(note), 12, "text-align:right;opacity:0.68"), gap=2)


def _scatter(
    words: Sequence[str], dots: Floats, frame: Box, asked: Collection[str] = (), steps: Steps = ()
) -> str:
    """A frame with a labelled dot for each word."""
    dots = settled(dots)
    at = dict(zip(words, dots, strict=True))
    parts = [rect(frame.left, frame.top, frame.width, frame.height, fill=0.04, stroke=0.5)]
    obstacles = list(dots)
    for start, end in steps:
        step = at[end] - at[start]
        length = np.hypot(*step)
        if length > 16:
            gap = 7 * step / length
            parts.append(arrow(tuple(at[start] + gap), tuple(at[end] - gap)))
            obstacles += list(np.linspace(at[start], at[end], int(length / 6)))

    labels = Labels(frame._replace(bottom=frame.bottom - 14), obstacles)  # clear of the note
    crowded = 0
    for word, (x, y) in at.items():
        if word in asked:
            parts.append(circle(x, y, 5.5, palette.CENTRE, fill=0.8))
        else:
            parts.append(circle(x, y, 4, palette.V_IN, fill=0.8))
        label = labels.add(word, x, y, bold=word in asked, width=130)
        parts.append(label)
        if not label:
            crowded += 1
    if crowded:
        note = tr("Crowded dots with no label: {count}", count=crowded)
        parts.append(text(frame.left + 6, frame.bottom - 9, note, 12, "start", faint=True))
    return "".join(parts)
