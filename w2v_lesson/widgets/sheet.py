"""A picture as a sheet of text and small drawings, which the browser fits to any window.

A kernel cannot know the window's width, and a still has no kernel. So sentences are HTML, which the
browser wraps by the rules of their language, and the drawings in a row shrink a little and then
wrap like words. Lengths are in ems, so that one font size enlarges everything. The styles are
inline, since an untrusted notebook keeps no others; `style.py` adds what needs a style sheet.
"""

import re
from base64 import b64encode
from collections.abc import Callable, Iterable
from html import escape
from itertools import chain, repeat
from math import ceil, fsum
from typing import NamedTuple

from .. import palette
from .drawing import INK, WIDTH, px, text_width

EM = 13  # pixels, at the usual size
NARROW = 312  # the widest drawing that fits JupyterLab on a 360-pixel phone
LEAST = 0.78  # of a drawing's size. One that has less room than this scrolls, and stays readable
FONT = (
    "Arial,Helvetica,'Liberation Sans','PingFang SC','Microsoft YaHei','Noto Sans CJK SC',"
    "sans-serif"
)
# Drawings assume Arial's widths. On a machine without it, this shrinks a wider font to match.
AS_WIDE_AS_ARIAL = "font-size-adjust:ch-width 0.556"
DRAWING = re.compile(r'<svg style="(?P<place>[^"]*)"(?P<rest>.*?</svg>)', re.DOTALL)


class Piece(NamedTuple):
    """Some HTML, and about how many pixels it takes in a window of the usual width."""

    html: str
    width: float
    height: float


def em(pixels: float) -> str:
    """
    >>> em(26)
    '2.00em'
    """
    return f"{pixels / EM + 1e-6:.2f}em"


def panel(
    parts: Iterable[str],
    width: float,
    height: float,
    *,
    corner: tuple[float, float] = (0, 0),
    scale: float = 1,
    rigid: bool = False,
    only: str = "",
) -> Piece:
    """A drawing for a `flow`: the SVG `parts`, seen from their top left `corner`.

    It grows to `scale` times its size if there is room, and a `rigid` one does not shrink.
    It may be `only` for "wide" windows, or for "narrow" ones.
    """
    view = " ".join(map(px, [*corner, width, height]))
    svg = (
        f'<svg style="display:block;width:100%;height:auto;min-width:{px(LEAST * width)}px" '
        f'viewBox="{view}" width="{px(width)}" height="{px(height)}" font-family="{FONT}" '
        f'font-size="{EM}" fill="{INK}"><g style="{AS_WIDE_AS_ARIAL}">{"".join(parts)}</g></svg>'
    )
    full = em(scale * width)
    style = f"width:{full};max-width:{full};overflow-x:auto"
    if not rigid:
        style += f";flex-grow:{px(width)};flex-basis:{em(LEAST * width)}"
    if only == "narrow":
        return Piece(
            f'<div class="w2v-panel w2v-narrow" style="{style};display:none">{svg}</div>', 0, 0
        )
    classes = "w2v-panel w2v-wide" if only else "w2v-panel"
    return Piece(
        f'<div class="{classes}" style="{style}">{svg}</div>', scale * width, scale * height
    )


def wide_or_narrow(draw: Callable[[float], list[str]], width: float, height: float) -> list[Piece]:
    """A drawing that cannot be cut into panels, such as a map, at `width` and again for a phone."""
    return [
        panel(draw(width), width, height, only="wide"),
        panel(draw(NARROW), NARROW, height, scale=1.3, only="narrow"),
    ]


def flow(*pieces: Piece, justify: str = "center") -> Piece:
    """Pieces side by side, on as many lines as they need."""
    heights, filled = [0.0], 0.0
    for piece in pieces:
        filled += piece.width
        if LEAST * filled > WIDTH:
            heights.append(0)
            filled = piece.width
        heights[-1] = max(heights[-1], piece.height)
    style = f"display:flex;flex-wrap:wrap;align-items:flex-start;justify-content:{justify}"
    style += f";grid-row-gap:{em(4)}"  # the one spelling that an untrusted notebook keeps
    html = "".join(piece.html for piece in pieces)
    return Piece(f'<div style="{style}">{html}</div>', WIDTH, fsum(heights))


def prose(html: str, size: float = 14, style: str = "") -> Piece:
    """A paragraph. Whatever comes from a user must be escaped already."""
    width = text_width(re.sub("<[^>]*>", "", html), size)
    height = 1.45 * size * ceil(width / WIDTH)
    return Piece(f'<div style="font-size:{em(size)};{style}">{html} </div>', width, height)


def pile(*pieces: Piece, gap: float = 8) -> Piece:
    """Pieces one under another."""
    html = f'<div style="height:{em(gap)}"></div>'.join(piece.html for piece in pieces)
    return Piece(html, WIDTH, fsum(piece.height + gap for piece in pieces) - gap)


def sheet(content: Piece, label: str) -> str:
    """A whole picture. `label` is read to screen readers, and `--height` is for `style.py`."""
    style = (
        f"max-width:{em(WIDTH)};font-family:{FONT};font-size:{EM}px;line-height:1.45;"
        f"overflow-wrap:break-word;--height:{px(content.height / EM)}"
    )
    return (
        f'<div class="w2v-sheet" style="{style}" role="img" aria-label="{escape(label)}">'
        f"{content.html}</div>"
    )


def printed(picture: str, alt: str) -> str:
    """A `sheet` for an untrusted notebook, which drops SVG but keeps images of it.

    An image cannot follow the theme, so the sheet brings its own ink and paper.
    """
    alts = chain([escape(alt)], repeat(" "))  # JupyterLab would call an empty one "Image"

    def image(drawing: re.Match[str]) -> str:
        file = f'<svg xmlns="http://www.w3.org/2000/svg" color="{palette.INK}"{drawing["rest"]}'
        source = "data:image/svg+xml;base64," + b64encode(file.encode()).decode()
        return f'<img style="{drawing["place"]}" src="{source}" alt="{next(alts)}">'

    paper = picture.replace('style="', f'style="background-color:#fff;color:{palette.INK};', 1)
    return DRAWING.sub(image, paper)
