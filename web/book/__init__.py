"""The book: a page of HTML for each saved notebook."""

from collections.abc import Sequence
from html import escape
from pathlib import Path

from .. import live
from ..course import Page


def build(site: Path, pages: Sequence[Page]) -> None:
    """Write `pages` into `site`."""
    for page in pages:
        alive = live.cells(page)
        html = f'<!doctype html><html lang="{page.language}" data-theme="light"'
        html += f' data-root="{page.root}" data-page="{page.name}"><meta charset="utf-8">'
        html += f"{live.head(page)}<body><main>"
        for cell in page.notebook.cells:
            mark = " data-live" if cell.id in alive else ""
            html += f'<div class="cell" id="cell-{cell.id}" data-cell="{cell.id}"{mark}>'
            html += f'<div class="source"><pre>{escape(cell.source)}</pre></div>'
            html += '<div class="outputs">'
            for output in cell.get("outputs", []):
                shown = output.get("data", {}).get("text/html", "")
                kind = "output still" if "w2v-still" in shown else "output"
                html += f'<div class="{kind}">{shown}</div>'
            html += "</div></div>"
        (site / page.folder).mkdir(exist_ok=True)
        (site / page.address).write_text(html, encoding="utf-8")
