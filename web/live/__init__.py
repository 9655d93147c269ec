"""Widgets that come alive in the book's pages."""

from pathlib import Path

from ..course import Page


def build(site: Path) -> None:
    """Write `site/live/`."""


def cells(page: Page) -> set[str]:
    """The ids of the page's cells that can come alive."""
    return set()


def head(page: Page) -> str:
    """The HTML that the page's head needs for that."""
    return ""
