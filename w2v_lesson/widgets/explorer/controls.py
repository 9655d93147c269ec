"""The explorer's controls, and the question that each view puts to the vectors."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from html import escape
from typing import Any, NamedTuple

import ipywidgets as ui
import numpy as np

from ...functions import Floats, cosine
from ...language import later, listed, tr
from ...learning import directions
from ...text import normalise
from ...vectors import Vectors
from ..base import Widget, labelled, row, text_box
from ..drawing import shorten
from ..sheet import Piece, pile, prose, sheet
from . import maps, strips

LISTED, LINKS = 12, 4
MOST_ON_MAP, MOST_STRIPS = 60, 12


@dataclass(frozen=True)
class Opening:
    """The first view, and what is in each box."""

    view: str
    word: str
    analogy: Sequence[str]
    mapped: Sequence[str]
    placed: Sequence[str]
    across: Sequence[str]
    up: Sequence[str]
    strips: Sequence[str]


class Answer(NamedTuple):
    drawn: Piece
    alt: str
    asked: Sequence[str]  # every word that was typed for it


def _in_pairs(words: Sequence[str]) -> str:
    return ", ".join(" ".join(words[i : i + 2]) for i in range(0, len(words), 2))


class Explorer(Widget):
    """Five views of the same vectors. Each keeps what was typed into it."""

    def __init__(self, vectors: Vectors, opening: Opening) -> None:
        super().__init__("explorer")
        self.vectors = vectors
        self.word = text_box(tr("Word"), opening.word, 155)
        terms = zip((tr("Analogy"), tr("is to"), tr("as")), opening.analogy, strict=True)
        self.terms = [text_box(label, term, 125) for label, term in terms]
        self.allow = ui.Checkbox(False, indent=False, **labelled(tr("Allow these as answers"), 24))
        self.words = text_box(tr("Words"), " ".join(opening.mapped), 685)
        self.placed = text_box(tr("Words"), " ".join(opening.placed), 685)
        self.across = text_box(tr("Left to right"), _in_pairs(opening.across), 270)
        self.up = text_box(tr("Bottom to top"), _in_pairs(opening.up), 270)
        self.strips = text_box(tr("Words"), " ".join(opening.strips), 685)
        self.nearest: list[str] = []
        self.links = [self.button("", partial(self._follow, rank)) for rank in range(LINKS)]
        self.onward = row(ui.Label(tr("or go on to"), layout={"margin": "0 0.5em"}), *self.links)

        show = self.button(tr("Show"), self._show, button_style="primary")
        self.views = {
            later("Neighbours"): (self._neighbours, [self.word, show, self.onward]),
            later("Analogy"): (self._analogy, [*self.terms, self.allow, show]),
            later("Map"): (self._map, [self.words, show]),
            later("Axes"): (self._axes, [self.across, self.up, self.placed, show]),
            later("Strips"): (self._strips, [self.strips, show]),
        }
        names = [(tr(view), view) for view in self.views]
        self.view = ui.ToggleButtons(options=names, value=opening.view)
        self.inputs = row()
        self.box.children = [self.view, self.inputs, self.message, self.picture]
        boxes = self.word, *self.terms, self.words, self.placed, self.across, self.up, self.strips
        self.watch(self._show, self.view, self.allow, *boxes)
        self._show()

    def refuse(self, reason: str) -> None:
        super().refuse(reason)
        self.onward.layout.display = "none"

    def _follow(self, rank: int) -> None:
        self.word.value = self.nearest[rank]

    def _show(self) -> None:
        ask, controls = self.views[self.view.value]
        self.inputs.children = controls
        answer = ask()
        pieces = [answer.drawn]
        unseen = [word for word in dict.fromkeys(answer.asked) if word not in self.vectors]
        if unseen:
            note = tr("Not in the vocabulary, so built from pieces: {words}.", words=listed(unseen))
            pieces.append(prose(escape(note), 12, "text-align:right"))
        self.draw(sheet(pile(*pieces, gap=2), answer.alt), answer.alt)

    def _spelling(self, typed: str) -> str:
        """The vocabulary's spelling of what was typed, which may have capitals or stray spaces."""
        word = typed.strip()
        if not word:
            raise ValueError(tr("Type a word into each box, then press Enter."))
        if word in self.vectors:
            return word
        if len(word.split()) > 1:
            raise ValueError(
                tr("“{text}” is several words; this box takes one.", text=shorten(word, 200))
            )
        return normalise(word)

    def _list(self, box: Any) -> list[str]:
        """The words in a box. A comma separates them, unless it belongs to a known word."""
        words = []
        for chunk in box.value.split():
            if chunk in self.vectors:
                words.append(chunk)
            else:
                words += map(self._spelling, re.findall("[^,;，；、]+", chunk))
        return words

    def _different(self, box: Any, least: int, most: int) -> list[str]:
        words = list(dict.fromkeys(self._list(box)))
        if not least <= len(words) <= most:
            raise ValueError(
                tr(
                    "Type {least} to {most} different words, with spaces between them.",
                    least=least,
                    most=most,
                )
            )
        return words

    def _neighbours(self) -> Answer:
        word = self._spelling(self.word.value)
        found = self.vectors.most_similar(word, LISTED)
        self.nearest = [neighbour for neighbour, _ in found]
        for link, neighbour in zip(self.links, self.nearest, strict=False):
            link.description = shorten(neighbour, 100)
        self.onward.children = [self.onward.children[0], *self.links[: len(found)]]
        self.onward.layout.display = None
        ranking = maps.ranking(tr("Nearest to “{word}”", word=word), found)
        drawn = maps.flattened(self.vectors, self.nearest, ranking, asked=[word])
        alt = tr("Nearest to “{word}”: {words}.", word=word, words=listed(self.nearest))
        return Answer(drawn, alt, [word])

    def _analogy(self) -> Answer:
        asked = [self._spelling(term.value) for term in self.terms]
        a, b, c = asked
        if self.allow.value:
            found = self.vectors.most_similar(self.vectors.offset(a, b, c), LISTED)
        else:
            found = self.vectors.analogy(a, b, c, LISTED)
        if not found:
            raise ValueError(tr("No other word is left in the vocabulary to be the answer."))
        best = found[0][0]
        ranking = maps.ranking(tr("Nearest to {b} − {a} + {c}", a=a, b=b, c=c), found)
        steps = [(a, b), (c, best)]
        drawn = maps.flattened(self.vectors, [best], ranking, asked, steps)
        return Answer(drawn, tr("{a} is to {b} as {c} is to {d}.", a=a, b=b, c=c, d=best), asked)

    def _map(self) -> Answer:
        words = self._different(self.words, 2, MOST_ON_MAP)
        drawn = maps.flattened(self.vectors, words)
        return Answer(drawn, tr("A map of {words}.", words=listed(words)), words)

    def _axes(self) -> Answer:
        words = self._different(self.placed, 1, MOST_ON_MAP)
        across, up = self._list(self.across), self._list(self.up)
        x, y = self._direction(across), self._direction(up)
        places = [(cosine(self.vectors[word], x), cosine(self.vectors[word], y)) for word in words]
        alt = tr(
            "A map of {words}, from {left} on the left to {right} on the right, and from {bottom} "
            "at the bottom to {top} at the top.",
            words=listed(words),
            left=across[0],
            right=across[1],
            bottom=up[0],
            top=up[1],
        )
        drawn = maps.on_axes(words, np.array(places), across, up)
        return Answer(drawn, alt, [*across, *up, *words])

    def _direction(self, ends: list[str]) -> Floats:
        """The mean step from the first word of each pair to the second, in unit vectors."""
        if not ends or len(ends) % 2:
            raise ValueError(
                tr(
                    "An axis takes a pair of words, such as “man woman”, or several pairs, such as "
                    "“man woman, he she”."
                )
            )
        unit = directions(np.array([self.vectors[word] for word in ends], dtype=float))
        step: Floats = (unit[1::2] - unit[::2]).mean(axis=0)
        if np.linalg.norm(step) < 1e-6:
            raise ValueError(
                tr("“{text}” points nowhere; choose words that differ.", text=" ".join(ends))
            )
        return step

    def _strips(self) -> Answer:
        words = self._different(self.strips, 1, MOST_STRIPS)
        drawn = strips.picture(words, np.array([self.vectors[w] for w in words], float))
        alt = tr("The vectors of {words} as strips of colour.", words=listed(words))
        return Answer(drawn, alt, words)
