"""A stage's sentences and formulas as HTML, for the browser to wrap."""

import re
from collections.abc import Iterable, Sequence
from html import escape
from math import ceil

from ..drawing import WIDTH
from ..sheet import Piece, em, prose
from .layout import rich_width
from .notation import SUBSCRIPT

SIZE = 14.5  # of a formula
BEFORE_A_SIDE, BEFORE_A_TERM = re.compile(" (?== )"), re.compile(" (?=[+−] )")


def html(content: str) -> str:
    """
    >>> html("V\\x02in\\x03 < 1")
    'V<sub style="line-height:0;white-space:nowrap">in</sub> &lt; 1'
    """
    subscript = r'<sub style="line-height:0;white-space:nowrap">\1</sub>'
    return SUBSCRIPT.sub(subscript, escape(content, quote=False))


def paragraph(content: str, size: float = 14, style: str = "") -> Piece:
    return prose(html(content), size, style)


def kept_whole(parts: Iterable[str]) -> str:
    """Parts of HTML, each of which is broken only if it is longer than a line."""
    style = "display:inline-block;vertical-align:top"
    return " ".join(f'<span style="{style}">{part}</span>' for part in parts)


def equations(formulas: Sequence[str]) -> Piece:
    """Formulas in a box, lined up at their first equals sign."""
    sides = [formula.split("= ", 1) for formula in formulas]
    room = WIDTH - 30 - max(rich_width(left, SIZE) for left, _ in sides)
    rows, lines = [], 0
    for left, right in sides:
        later_sides = []
        for side in BEFORE_A_SIDE.split(f"= {right}"):
            later_sides.append(kept_whole(map(html, BEFORE_A_TERM.split(side))))
        rows.append(
            '<div style="display:table-row">'
            '<div style="display:table-cell;text-align:right;white-space:nowrap;'
            f'padding-right:0.3em">{html(left)}</div>'
            f'<div style="display:table-cell">{kept_whole(later_sides)} </div></div>'
        )
        lines += ceil(rich_width(f"= {right}", SIZE) / room)
    box = (
        f"font-size:{em(SIZE)};line-height:1.6;padding:0.5em;border-radius:0.5em;"
        "background-color:rgba(127,127,127,0.09);overflow-x:auto"
    )
    table = f'<div style="display:table;margin:0 auto">{"".join(rows)}</div>'
    return Piece(f'<div style="{box}">{table}</div>', WIDTH, SIZE * (1.6 * lines + 1))
