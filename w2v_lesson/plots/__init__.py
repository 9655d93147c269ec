"""The look of the lessons' figures and tables."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from html import escape
from io import BytesIO

import matplotlib.pyplot as plt
import numpy as np
from IPython.display import HTML, display

from .. import palette
from . import fonts
from .diagrams import arrow, box, canvas, matrix

__all__ = ["arrow", "box", "canvas", "matrix", "setup", "show", "table"]

DPI = 90  # on the page; pictures are stored at twice that, for sharp screens


def setup() -> None:
    """Give figures the course's style and a Chinese font, and print arrays to four places."""
    fonts.add_chinese_font()
    cycle = [palette.ACCENT, palette.INK, palette.OTHER, palette.NEUTRAL]  # no role's colour
    plt.style.use({
        "font.family": fonts.FAMILY,
        "font.size": 10.5,
        "figure.figsize": (7.5, 3.4),
        "figure.constrained_layout.use": True,
        "axes.titlesize": 11.5,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.prop_cycle": f"cycler(color={cycle})",
        "legend.frameon": False,
    })  # fmt: skip
    np.set_printoptions(precision=4, suppress=True, linewidth=100, legacy="1.25")


def show(alt: str) -> None:
    """Show the current figure. `alt` describes it to a reader who cannot see it."""
    figure, png = plt.gcf(), BytesIO()
    fonts.put_chinese_first(figure)
    figure.savefig(png, format="png", dpi=2 * DPI, facecolor="white", metadata={"Software": None})
    plt.close(figure)
    about = {"image/png": {"width": round(figure.get_figwidth() * DPI), "alt": alt}}
    encoded = b64encode(png.getvalue()).decode()  # JupyterLite's kernel takes no raw bytes
    display({"image/png": encoded, "text/plain": alt}, raw=True, metadata=about)
    # JupyterLab drops a PNG's alt text, so screen readers get it as a line of no height.
    hidden = f'<div style="height:1px;overflow:hidden;color:transparent">{escape(alt)}</div>'
    display({"text/html": hidden}, raw=True)


def table(rows: Iterable[Iterable[object]], header: Sequence[str] = (), places: int = 4) -> HTML:
    """A table to show as a cell's result. Floats are rounded, and text stays text."""

    def line(tag: str, values: Iterable[object]) -> str:
        cells = ""
        for value in values:
            if isinstance(value, float | np.floating):
                value = f"{value:z.{places}f}"
            cells += f"<{tag}>{escape(str(value))}</{tag}>"
        return f"<tr>{cells}</tr>"

    head = line("th", header)
    body = "\n".join(line("td", row) for row in rows)
    return HTML(f'<table class="{palette.NO_MATH}"><thead>{head}</thead>\n{body}</table>')
