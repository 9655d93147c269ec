"""The window explorer: which training examples a sentence gives to CBOW and to Skip-gram."""

from collections.abc import Sequence

import ipywidgets as ui

from .. import palette
from ..language import listed, tr
from ..text import cbow_examples, context_positions, skipgram_pairs
from . import sentence
from .base import Widget, labelled, row, text_box
from .drawing import arrow, chip, rect, text
from .sheet import NARROW, Piece, flow, panel, pile, sheet

ROW = 27
LEFT, RIGHT = 72, NARROW - 72  # the middles of the input words, and of the predicted ones
CHIP = 104


def card(title: str, here: str, in_all: int, examples: list[str], body: float) -> Piece:
    """One architecture's `examples`, which are `body` pixels high and centred on y = 0."""
    top, middle, room = -body / 2 - 56, NARROW / 2, NARROW - 14
    total = tr("The whole sentence gives {count} examples.", count=in_all)
    parts = [
        rect(4, top, NARROW - 8, body + 90, fill=0.07, radius=8),
        text(middle, top + 18, title, 14, bold=True, fit=room),
        text(middle, top + 38, here, fit=room),
        text(middle, body / 2 + 17, total, faint=True, fit=room),
    ]
    return panel(parts + examples, NARROW, body + 96, corner=(0, top), scale=1.2)


def in_words(inputs: int) -> tuple[str, str]:
    """What CBOW and Skip-gram make of a position with this many context words."""
    if inputs == 1:
        return tr("1 example with 1 input"), tr("1 example with 1 input")
    return (
        tr("1 example with {count} inputs", count=inputs),
        tr("{count} examples with 1 input each", count=inputs),
    )


def windows_picture(tokens: Sequence[str], centre: int, window: int) -> tuple[str, str]:
    """The sentence, and the examples of one position side by side; and the same in words."""
    around = context_positions(centre, len(tokens), window)
    context = [tokens[i] for i in around]
    word = tokens[centre]
    start, end = LEFT + CHIP / 2 + 5, RIGHT - CHIP / 2 - 6
    gathered = [chip(RIGHT, 0, word, palette.CENTRE, CHIP, bold=True)]
    paired = []
    for i, neighbour in enumerate(context):
        y = ROW * (i - (len(context) - 1) / 2)
        gathered += [
            chip(LEFT, y, neighbour, palette.CONTEXT, CHIP),
            arrow((start, y), (end, y / 4)),
        ]
        paired += [
            chip(LEFT, y, word, palette.CENTRE, CHIP, bold=True),
            arrow((start, y), (end, y)),
            chip(RIGHT, y, neighbour, palette.CONTEXT, CHIP),
        ]

    # Room for a full window, so that the picture keeps its height at the sentence's ends.
    body = ROW * min(2 * window, len(tokens) - 1)
    cbow, skipgram = in_words(len(context))
    in_cbow = len(cbow_examples(tokens, window))
    in_skipgram = len(skipgram_pairs(tokens, window))
    cards = flow(
        card(tr("CBOW: the context predicts the centre"), cbow, in_cbow, gathered, body),
        card(tr("Skip-gram: the centre predicts the context"), skipgram, in_skipgram, paired, body),
        justify="flex-start",
    )
    words = sentence.strip(tokens, centre, around, (tr("centre"), tr("context")))
    alt = tr(
        "Centre {word}, context {context}. CBOW: {cbow}. Skip-gram: {skipgram}.",
        word=word,
        context=listed(context),
        cbow=cbow,
        skipgram=skipgram,
    )
    return sheet(pile(words, cards), alt), alt


class WindowExplorer(Widget):
    def __init__(self, text: str, window: int, centre: str | None) -> None:
        super().__init__("windows")
        sentence.check_window(window)
        self.tokens, _ = sentence.read(text)
        self.text = text_box(tr("Sentence"), text, 570)
        self.window = ui.Dropdown(
            options=sentence.WINDOWS, value=window, **labelled(tr("Window"), 50)
        )
        self.centre = ui.IntSlider(
            sentence.position(centre, self.tokens),
            max=len(self.tokens) - 1,
            readout=False,
            **labelled(tr("Centre word"), 300),
        )
        self.watch(self.redraw, self.text, self.window, self.centre)
        back = self.button(tr("← Back"), lambda: self.slide(-1))
        forward = self.button(tr("Next →"), lambda: self.slide(1), button_style="primary")
        controls = row(self.text, self.window), row(back, forward, self.centre)
        self.box.children = [*controls, self.message, self.picture]
        self.redraw()

    def slide(self, by: int) -> None:
        self.centre.value += by
        self.redraw()  # at the slider's end nothing moves, and a refusal must still stand

    def redraw(self) -> None:
        tokens, notice = sentence.read(self.text.value)
        if tokens != self.tokens:
            self.tokens = tokens
            self.centre.value = 0
            self.centre.max = len(tokens) - 1
        self.draw(*windows_picture(tokens, self.centre.value, self.window.value))
        self.say(notice)


def window_explorer(
    text: str = "the quick brown fox jumps", window: int = 2, centre: str | None = None
) -> WindowExplorer:
    """Slide a window over `text`, starting at the word `centre` or else in the middle."""
    return WindowExplorer(text, window, centre)
