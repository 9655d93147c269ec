"""A notebook as a chapter: its cells in HTML, adapted to a reader who has no notebook open."""

import re
from dataclasses import dataclass
from pathlib import Path

from bs4 import BeautifulSoup, Tag
from nbformat import NotebookNode

from .. import live
from ..course import Page
from . import outputs, prose

# These are looked for in the original text. A translation has the same blocks in the same order.
TRY_IT = re.compile(r"^Try it\b")
GUESS = re.compile(r"^(Predict|On paper), then run\b")
IN_NOTEBOOK = re.compile(
    r"Shift\+Enter|Run All|new cell|in a cell|JupyterLab|\brun [^.\n]*\b(cells?|lesson)\b"
)
PROGRESS = "w2v.progress("


@dataclass
class Prose:
    """A Markdown cell."""

    html: BeautifulSoup
    asks_for_guess: bool = False


@dataclass
class Code:
    """A code cell."""

    id: str
    source: str
    outputs: str
    folded_as: str  # the line that stands for the code, if that is folded away
    alive: bool
    after_guess: bool = False

    @property
    def has_still(self) -> bool:
        return 'class="output still"' in self.outputs


@dataclass
class Chapter:
    page: Page
    title: str
    anchor: str
    cells: list[Prose | Code]

    def select(self, selector: str) -> list[Tag]:
        """The elements of its prose that match a CSS selector."""
        texts = [cell.html for cell in self.cells if isinstance(cell, Prose)]
        return [element for html in texts for element in html.select(selector)]


def title(page: Page) -> str:
    """The notebook's first heading."""
    first_line = page.notebook.cells[0].source.splitlines()[0]
    return prose.render(first_line, page).get_text().strip()


def read(page: Page, site: Path) -> Chapter:
    """The chapter of `page`. Its figures are saved in `site`."""
    alive = live.cells(page)
    saved = page.notebook.cells
    originals = Page(page.name).notebook.cells
    if len(saved) != len(originals):
        raise OSError(f"{page.source} is out of date: its original has other cells.")

    cells: list[Prose | Code] = []
    for i, (cell, original) in enumerate(zip(saved, originals, strict=True)):
        if cell.cell_type == "markdown":
            neighbours = {other.id for other in saved[max(i - 1, 0) : i + 2]}
            cells.append(_prose(cell, original, page, beside_widget=bool(neighbours & alive)))
        elif PROGRESS in cell.source:
            # Progress is kept in JupyterLite, so the saved output would be wrong for the reader.
            _drop_last_section(cells[-1])
        else:
            cells.append(_code(cell, page, site, alive=cell.id in alive))
    _hold_back_answers(cells)

    chapter = Chapter(page=page, title=title(page), anchor="", cells=cells)
    heading = chapter.select("h1")[0].extract()
    chapter.anchor = str(heading["id"])
    return chapter


def _prose(cell: NotebookNode, original: NotebookNode, page: Page, beside_widget: bool) -> Prose:
    """A Markdown cell, with a box around each block that asks the reader to do something."""
    result = Prose(prose.render(cell.source, page))
    models = prose.render(original.source, Page(page.name)).find_all(recursive=False)
    blocks = result.html.find_all(recursive=False)
    if len(blocks) != len(models):
        return result  # the translation has added a paragraph, so they cannot be paired
    for block, model in zip(blocks, models, strict=True):
        text = model.get_text()
        classes = []
        if TRY_IT.search(text):
            classes.append("try")
        if GUESS.search(text):
            classes.append("guess")
            result.asks_for_guess = True
        if IN_NOTEBOOK.search(text) or ("try" in classes and not beside_widget):
            classes.append("in-notebook")
        if classes and block.parent is result.html:
            _box(block, classes)
    return result


def _box(block: Tag, classes: list[str]) -> None:
    """Wrap `block` in place, together with the list or code that it introduces."""
    following = block.find_next_sibling()
    box = block.wrap(Tag(name="div", attrs={"class": " ".join(["task", *classes])}))
    if following and following.name in ("ol", "ul", "pre"):
        box.append(following)


def _code(cell: NotebookNode, page: Page, site: Path, alive: bool) -> Code:
    folded_as = ""
    if cell.metadata.get("jupyter", {}).get("source_hidden"):
        folded_as = cell.source.splitlines()[0].removeprefix("# ")
    return Code(
        id=cell.id,
        source=prose.highlighted(cell.source),
        outputs=outputs.render(cell, page, site),
        folded_as=folded_as,
        alive=alive,
    )


def _drop_last_section(cell: Prose | Code) -> None:
    """Take the last subheading, and all that follows it, out of `cell`."""
    if isinstance(cell, Prose):
        for element in cell.html.select("h2:last-of-type, h2:last-of-type ~ *"):
            element.decompose()


def _hold_back_answers(cells: list[Prose | Code]) -> None:
    """Mark, in place, the cells whose outputs answer a request for a guess."""
    asked = False
    for cell in cells:
        if isinstance(cell, Prose):
            asked = cell.asks_for_guess
        else:
            cell.after_guess = asked
