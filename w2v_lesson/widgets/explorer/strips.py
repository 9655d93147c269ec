"""Raw vectors as strips of colour, with one band for each number."""

from collections.abc import Sequence
from functools import partial
from html import escape

import numpy as np

from ... import palette
from ...functions import Floats, Ints, cosine
from ...language import tr
from ..drawing import WIDTH, number, rect, text
from ..sheet import Piece, flow, pile, prose, wide_or_narrow

TOP = 32
ROW, THICKNESS = 32, 26
SHADES = 8  # on each side of zero


def picture(words: Sequence[str], values: Floats) -> Piece:
    """A strip for each row of `values`, all to one scale."""
    title = tr("Each strip is a vector, and each band one of its numbers")
    height = TOP + len(words) * ROW + 40
    strips = wide_or_narrow(partial(_strips, words, values), WIDTH, height)
    return pile(prose(escape(title), 14, "font-weight:bold"), flow(*strips), gap=0)


def _strips(words: Sequence[str], values: Floats, width: float) -> list[str]:
    largest = float(abs(values).max()) or 1
    shades = np.rint(SHADES * values / largest).astype(int)
    left, right = min(112, width / 5), width - 104
    length = right - left
    norms, cosines = right + 22, right + 74
    upper, _, lower = tr("cosine with\n{word}", word=words[0]).partition("\n")
    parts = [
        text(left, TOP - 9, tr("dim {index}", index=0), 11, "start", faint=True),
        text(right, TOP - 9, tr("dim {index}", index=values.shape[1] - 1), 11, "end", faint=True),
        text(norms, TOP - 9, tr("length"), 11, faint=True, fit=38),
        text(cosines, TOP - 23, upper, 11, faint=True, fit=58),
        text(cosines, TOP - 9, lower, 11, faint=True, fit=58),
    ]
    for i, (word, vector) in enumerate(zip(words, values, strict=True)):
        y = TOP + i * ROW + THICKNESS / 2
        parts += [
            text(left - 6, y, word, 13, "end", bold=i == 0, fit=left - 8),
            _strip(left, y, length, THICKNESS, shades[i]),
            text(norms, y, number(float(np.linalg.norm(vector)), 2), 12.5, fit=40),
        ]
        if vector.any() and values[0].any():
            parts.append(text(cosines, y, number(cosine(vector, values[0]), 2), 12.5))

    y = TOP + len(words) * ROW + 14
    middle, half = left + length / 2, min(102, length / 2)
    return [
        *parts,
        text(middle - half - 8, y, number(-largest, 2), 12, "end"),
        _strip(middle - half, y, 2 * half, 12, np.arange(-SHADES, SHADES + 1)),
        text(middle, y + 15, "0", 12),
        text(middle + half + 8, y, number(largest, 2), 12, "start"),
    ]


def _strip(x: float, y: float, length: float, thickness: float, shades: Ints) -> str:
    """Bands from `x` on, centred on `y`. One path for each shade keeps a saved still small."""
    top = y - thickness / 2
    paths = []
    for shade in np.unique(shades[shades != 0]):
        bands = "".join(f"M{i} 0h1v1h-1z" for i in np.flatnonzero(shades == shade))
        colour = palette.ACCENT if shade > 0 else palette.OTHER
        paths.append(f'<path d="{bands}" fill="{colour}" opacity="{abs(shade) / SHADES:g}"/>')
    place = f"translate({x:g} {top:g}) scale({length / len(shades):g} {thickness:g})"
    # White in both themes, so that a stronger colour always means a larger number.
    paper = rect(x, top, length, thickness, "#fff", fill=1, radius=0)
    edge = rect(x, top, length, thickness, fill=0, stroke=0.5, radius=0)
    return f'{paper}<g transform="{place}" shape-rendering="crispEdges">{"".join(paths)}</g>{edge}'
