"""Endless hand calculations on fresh numbers, with checks, hints and a tally."""

import secrets
from functools import partial
from itertools import count
from typing import Any

import ipywidgets as ui

from .. import palette
from ..language import listed, tr
from ..tutor import Calculation, kinds
from ..tutor.markup import box, paragraphs
from ..tutor.registry import kind_of
from .base import Widget, menu, row, text_box
from .sheet import em
from .waiting import Queue

MIX = ""  # the topic that takes every kind in turn


class Practice(Widget):
    """Deals one question after another from the `offered` kinds."""

    def __init__(self, offered: list[Calculation], topic: str, seed: int | None) -> None:
        super().__init__("practice")
        self.offered = offered
        self.seed = seed
        self.turns = count()
        self.tried = self.solved = self.streak = 0
        self.queue = Queue()
        self.inputs: dict[str, Any] = {}

        topics = {MIX: tr("A mix of all the topics")}
        for kind in offered:
            topics[kind.name] = tr(
                "Lesson {lesson}: {title}", lesson=kind.lesson, title=tr(kind.title)
            )
        self.topic = menu(tr("Topic"), topics, topic, 350)
        self.tally = ui.HTML().add_class("w2v-tally")
        self.fields = ui.VBox()
        self.feedback = ui.HTML().add_class("w2v-feedback")
        self.hints = ui.HTML().add_class("w2v-hints")

        self.submit = partial(self.queue.after_typing, self.guarded(self.check))
        ask_for_hint = partial(self.queue.in_turn, self.guarded(self.hint))
        move_on = partial(self.queue.in_turn, self.guarded(self.deal))
        self.hint_button = self.button(tr("Hint"), ask_for_hint)
        buttons = row(
            self.button(tr("Check"), self.submit, button_style="primary"),
            self.hint_button,
            self.button(tr("New question"), move_on),
            self.queue.control,
        )
        self.box.children = [
            row(self.topic, self.tally),
            self.picture,
            self.fields,
            buttons,
            self.message,
            self.feedback,
            self.hints,
        ]
        self.watch(move_on, self.topic)
        self.deal()

    def refuse(self, reason: str) -> None:
        self.say(reason)  # the question still stands

    def deal(self) -> None:
        turn = next(self.turns)
        chosen = [kind for kind in self.offered if self.topic.value in (MIX, kind.name)]
        kind = chosen[turn % len(chosen)]
        if self.seed is not None:
            seed = self.seed + turn
        elif turn == 0:
            # The first question is also the saved notebook's still, which must not vary
            # between runs. Notebooks that offer different kinds still open on different ones.
            seed = len(self.offered)
        else:
            seed = secrets.randbelow(1_000_000)
        question = self.question = kind.deal(kind.name, seed)
        self.attempted = self.done = self.helped = False
        self.alt = tr("A practice question: {title}", title=question.title)
        heading = tr(
            "<b>{title}</b> (<code>{name}</code>, seed {seed})",
            title=question.title,
            name=question.name,
            seed=seed,
        )
        self.picture.value = box(paragraphs(heading, question.statement), palette.ACCENT)
        self.inputs = {}
        for part in question.parts:
            field = text_box(part.name, "", 450)
            field.style.description_width = em(110)
            field.layout.width = em(560)
            field.placeholder = part.form.describe(question.values[part.name])
            # Its one message says that Enter was pressed, and not to pick an input method's word.
            field.on_msg(self.guarded(self.submit))
            self.inputs[part.name] = field
        self.fields.children = list(self.inputs.values())
        self.feedback.value = self.hints.value = ""
        self.hint_button.disabled = False
        self._show_tally()

    def check(self) -> None:
        typed = {name: field.value for name, field in self.inputs.items()}
        if not any(text.strip() for text in typed.values()):
            self.feedback.value = ""
            self.say(
                tr("Type an answer first. Separate the entries of a list with spaces or commas.")
            )
            return
        result = self.question.check(typed)
        self.feedback.value = f'<div role="status">{result._repr_html_()}</div>'
        if self.done or result.status == "unanswered" or result.unreadable:
            return
        if not self.attempted:
            self.tried += 1
        if result.correct:
            self.solved += 1
        if result.correct and not self.attempted and not self.helped:
            self.streak += 1
        else:
            self.streak = 0
        self.attempted = True
        self.done = result.correct
        self._show_tally()

    def hint(self) -> None:
        self.hints.value += self.question.hint().html
        self.helped = True
        if not self.done:
            self.streak = 0
            self._show_tally()
        self.hint_button.disabled = self.question.hints_given == 3

    def _show_tally(self) -> None:
        self.tally.value = tr(
            "Solved <b>{solved}</b> of {tried} tried · <b>{streak}</b> in a row unaided",
            solved=self.solved,
            tried=self.tried,
            streak=self.streak,
        )

    def still(self) -> str:
        return str(self.picture.value)


def practice(*names: str, lesson: int | None = None, seed: int | None = None) -> Practice:
    """Practise the named kinds of hand calculation, or one lesson's, or choose among them all.

    With a `seed`, the same questions come in the same order every time.
    """
    by_hand = [kind for kind in kinds().values() if isinstance(kind, Calculation)]
    for name in names:
        if not isinstance(kind_of(name), Calculation):
            choices = listed(kind.name for kind in by_hand)
            raise ValueError(
                tr(
                    "{name!r} is not a hand calculation; choose from {choices}",
                    name=name,
                    choices=choices,
                )
            )
    if lesson is not None and all(kind.lesson != lesson for kind in by_hand):
        choices = listed(map(str, sorted({kind.lesson for kind in by_hand})))
        raise ValueError(
            tr(
                "lesson {lesson!r} has no hand calculations; choose from {choices}",
                lesson=lesson,
                choices=choices,
            )
        )
    named = [kind_of(name).name for name in names]
    offered = [kind for kind in by_hand if kind.name in named or kind.lesson == lesson]
    if not offered:
        return Practice(by_hand, "logit", seed)
    return Practice(offered, MIX if len(offered) > 1 else offered[0].name, seed)
