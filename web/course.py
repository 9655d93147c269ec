"""The course's pages in every language, read from the saved notebooks."""

import re
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path, PurePosixPath

import nbformat

from w2v_lesson.language import ENGLISH

ROOT = Path(__file__).resolve().parent.parent
ORIGINAL = ENGLISH  # the language of the notebooks that lie in notebooks/ itself
START = "00_start_here"
TRAINER = re.compile(r"\bw2v\.(train|side_by_side)\b")


@dataclass(frozen=True)
class Page:
    """A notebook of `notebooks/`, such as `Page("03_cbow", "zh")`."""

    name: str
    language: str = ORIGINAL

    @property
    def is_translated(self) -> bool:
        return self.language != ORIGINAL

    @property
    def folder(self) -> PurePosixPath:
        """The language's folder within the site, `notebooks/` and `exercises/` alike."""
        if self.is_translated:
            return PurePosixPath(self.language)
        return PurePosixPath()

    @property
    def source(self) -> str:
        """The notebook's path in the course. The site offers it for download at the same path."""
        return str("notebooks" / self.folder / f"{self.name}.ipynb")

    @property
    def address(self) -> str:
        """The page's path in the site."""
        stem = "index" if self.name == START else self.name
        return str(self.folder / f"{stem}.html")

    @property
    def root(self) -> str:
        """What a link on this page puts before a path in the site."""
        return "../" * len(self.folder.parts)

    @cached_property
    def notebook(self) -> nbformat.NotebookNode:
        """The saved notebook. It is shared, so do not change it."""
        notebook: nbformat.NotebookNode = nbformat.read(ROOT / self.source, as_version=4)
        return notebook

    @property
    def exercise(self) -> str | None:
        """The path in the course of the lesson's exercise. Other pages have none."""
        path = str("exercises" / self.folder / f"{self.name}.ipynb")
        return path if (ROOT / path).exists() else None

    @property
    def needs_trainer(self) -> bool:
        """Whether it calls the compiled trainer, which no browser can run."""
        code = [cell.source for cell in self.notebook.cells if cell.cell_type == "code"]
        return any(TRAINER.search(source) for source in code)


def languages() -> list[str]:
    """The original language, then each that has notebooks in a folder of its own."""
    folders = {path.parent.name for path in ROOT.glob("notebooks/[!.]*/*.ipynb")}
    return [ORIGINAL, *sorted(folders)]


@cache
def pages() -> tuple[Page, ...]:
    """Every page, language by language and in the order of reading."""
    names = sorted(path.stem for path in ROOT.glob("notebooks/*.ipynb"))
    possible = [Page(name, language) for language in languages() for name in names]
    return tuple(page for page in possible if (ROOT / page.source).exists())
