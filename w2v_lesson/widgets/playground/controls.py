"""The playground's controls, and the training run behind them."""

from typing import Any

import ipywidgets as ui

from ...language import later, tr
from ...learning import Learner
from ..base import Widget, labelled, menu, row
from ..names import ARCHITECTURES, OBJECTIVES
from ..sheet import em
from .losses import divergence
from .picture import picture, summary
from .presets import STARTER, TOY_TEXTS
from .steady_map import SteadyMap

MAX_CHARACTERS = 10_000
MAPPED = 40  # more labels than this would hide the map
FRAME = 20  # steps between two pictures while playing
RUN = 10_000  # steps after which Play pauses, in case nobody is watching any more
DIMENSIONS = range(2, 9)
WINDOWS = range(1, 4)
RATES = (0.01, 0.03, 0.1, 0.3, 1, 3, 10)
TEXTS = {"english": "English", "chinese": "中文", "own": later("Your own")}


class Playground(Widget):
    """See `playground`. `learner` is the training run on show."""

    def __init__(
        self, text: str, architecture: str, objective: str, dim: int, window: int, rate: float
    ) -> None:
        super().__init__("playground")
        self.texts = {**TOY_TEXTS, "own": STARTER}
        source = str(text).lower()
        if source not in TOY_TEXTS:
            source = "own"
            self.texts[source] = text
        self._start(self.texts[source], architecture, objective, dim, window, rate)

        self.source = menu(tr("Text"), TEXTS, source, 98)
        self.editor = ui.Textarea(
            self.texts[source],
            rows=3,
            continuous_update=False,
            disabled=source != "own",
            placeholder=tr("Type a few sentences, then press Step or Play."),
            layout={"width": "99%"},
        )
        self.settings = [
            menu(tr("Model"), ARCHITECTURES, architecture, 108),
            menu(tr("Objective"), OBJECTIVES, objective, 165),
            ui.Dropdown(options=DIMENSIONS, value=dim, **labelled(tr("Dimensions"), 46)),
            ui.Dropdown(options=WINDOWS, value=window, **labelled(tr("Window"), 46)),
        ]
        rates = sorted({*RATES, rate})
        self.rate = ui.SelectionSlider(
            options=rates, value=rate, **labelled(tr("Learning rate"), 220)
        )
        # The browser keeps time, and sends no tick until the last one is done. So no queue builds
        # up in front of Pause, and the kernel is free for other cells between frames.
        self.clock = ui.Play(interval=60, repeat=True, layout={"display": "none"})
        self.clock._view_count = 0  # asks the browser to report how many copies are on the page
        self.play = self.button(tr("Play"), self._toggle, button_style="primary")
        self.play.layout.width = em(70)
        self.buttons = [
            self.button(tr("Step"), lambda: self._jump(1)),
            self.button("+100", lambda: self._jump(100), tooltip=tr("Take 100 steps")),
            self.button("+1,000", lambda: self._jump(1000), tooltip=tr("Take 1,000 steps")),
            self.play,
            self.button(tr("Reset"), self._reset),
        ]
        settings = [row(self.source, *self.settings), self.editor]
        self.arrange(settings, row(*self.buttons, self.rate, self.clock))
        self.watch(self._choose_text, self.source)
        self.watch(self._edit_text, self.editor)
        self.watch(self._reset, *self.settings)
        self.clock.observe(self._tick, "value")
        self.clock.observe(self._pause_if_unseen, "_view_count")
        self._show()

    def _start(
        self, text: str, architecture: str, objective: str, dim: int, window: int, rate: float
    ) -> None:
        self._ready = False
        if len(text) > MAX_CHARACTERS:
            raise ValueError(
                tr(
                    "the playground takes up to {most:,} characters and this text has "
                    "{length:,}; shorten it, or use w2v.train as in lesson 9",
                    most=MAX_CHARACTERS,
                    length=len(text),
                )
            )
        for name, value, allowed in [("dim", dim, DIMENSIONS), ("window", window, WINDOWS)]:
            if value not in allowed:
                raise ValueError(
                    tr(
                        "the playground has room for a {name} of {least} to {most}, "
                        "not {value!r}; w2v.Learner takes any",
                        name=name,
                        least=allowed[0],
                        most=allowed[-1],
                        value=value,
                    )
                )
        self.learner = Learner(text, architecture, objective, dim, window, rate)
        self._mapped = [word for word, _ in self.learner.counts.most_common(MAPPED)]
        self._rows = [self.learner.model.index[word] for word in self._mapped]
        self.view = SteadyMap(self.learner.model.V_in[self._rows])
        self._rate_since = 0
        self._ready = True

    def refuse(self, reason: str) -> None:
        super().refuse(reason)
        self._set_playing(False)

    def _reset(self) -> None:
        self._set_playing(False)
        architecture, objective, dim, window = (control.value for control in self.settings)
        self._start(self.editor.value, architecture, objective, dim, window, self.rate.value)
        self._show()

    def _choose_text(self) -> None:
        self.editor.disabled = self.source.value != "own"
        self.editor.value = self.texts[self.source.value]

    def _edit_text(self) -> None:
        self.texts[self.source.value] = self.editor.value
        self._reset()

    def _set_playing(self, playing: bool) -> None:
        self.clock.playing = playing
        self.play.description = tr("Pause") if playing else tr("Play")

    def _toggle(self) -> None:
        self._set_playing(not self.clock.playing)
        self._pause_at = self.learner.steps + RUN
        self._advance(FRAME if self.clock.playing else 0)

    def _tick(self, _: object) -> None:
        # A tick that was already on its way must neither train nor clear a message.
        if self.clock.playing:
            self.guarded(lambda: self._advance(FRAME))()

    def _pause_if_unseen(self, change: Any) -> None:
        """The clock would go on ticking after its cell was run again, cleared or deleted."""
        if change.new == 0:
            self._set_playing(False)

    def _jump(self, steps: int) -> None:
        self._set_playing(False)
        self._advance(steps)

    def _advance(self, steps: int) -> None:
        if not self._ready:
            self._reset()  # explains again why the text was refused
        learner = self.learner
        if learner.rate != self.rate.value and not learner.diverged:
            learner.rate = self.rate.value
            self._rate_since = learner.steps
        for done in range(0, steps, FRAME):
            before = learner.steps
            learner.train(min(FRAME, steps - done))
            self.view.follow(learner.model.V_in[self._rows], learner.steps - before)
        if self.clock.playing and (learner.diverged or learner.steps >= self._pause_at):
            self._set_playing(False)
        if learner.diverged:
            self.say(divergence(learner, self._rate_since))
        self._show()

    def _show(self) -> None:
        # Marks that changed with every frame would only flicker.
        step = None if self.clock.playing else self.learner.last
        self.draw(picture(self.learner, self.view, self._mapped, step), summary(self.learner))
