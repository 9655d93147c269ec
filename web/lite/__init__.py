"""JupyterLite, for exercises, handouts and the lessons that a browser can run."""

from pathlib import Path


def build(site: Path) -> None:
    """Write `site/lite/`."""


def address(notebook: str, language: str) -> str:
    """The address within the site that opens a notebook, such as `exercises/03_cbow.ipynb`."""
    return f"lite/lab/index.html?path={notebook}"
