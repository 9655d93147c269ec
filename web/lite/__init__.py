"""JupyterLite, for exercises, handouts and the lessons that a browser can run."""

from pathlib import Path

from . import app, drawing, kernel
from .drawing import DISTRIBUTION

__all__ = ["DISTRIBUTION", "address", "build"]

NO_MATPLOTLIB = (
    "Built without matplotlib: in JupyterLite the exercises run, but the lessons can only be "
    "read, and say so. To run them too, add --matplotlib, which downloads it from {source}."
)


def build(site: Path, matplotlib: str | None = None) -> None:
    """Write `site/lite/`. `matplotlib` is the URL of Pyodide's distribution, or of a mirror."""
    extras = {}
    if matplotlib:
        extras = drawing.add_packages(site, matplotlib)
    app.build(site, kernel.install(site, extras), can_draw=bool(matplotlib))
    if not matplotlib:
        print(NO_MATPLOTLIB.format(source=DISTRIBUTION), flush=True)


def address(notebook: str, language: str) -> str:
    """The address within the site that opens a notebook, such as `exercises/03_cbow.ipynb`."""
    page = f"{app.FOLDER}/{app.lab_folder(language)}/index.html"
    if not notebook:
        return page
    return f"{page}?path={notebook}"
