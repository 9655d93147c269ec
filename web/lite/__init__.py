"""JupyterLite, for exercises, handouts and the lessons that a browser can run."""

from pathlib import Path

from ..course import ORIGINAL

DISTRIBUTION = "https://cdn.jsdelivr.net/pyodide/v314.0.8/full"


def build(site: Path, matplotlib: str | None = None) -> None:
    """Write `site/lite/`."""


def address(notebook: str, language: str) -> str:
    """The address within the site that opens a notebook, such as `exercises/03_cbow.ipynb`."""
    app = "lab" if language == ORIGINAL else f"lab-{language}"
    if not notebook:
        return f"lite/{app}/index.html"
    return f"lite/{app}/index.html?path={notebook}"
