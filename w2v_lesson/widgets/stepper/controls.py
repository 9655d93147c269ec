"""The stepper's controls, and what each one does."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import ipywidgets as ui

from ...language import later, tr
from .. import sentence
from ..base import Action, Widget, labelled, menu, row, text_box
from ..names import OBJECTIVES
from . import example
from .example import ARCHITECTURES, LARGEST_WEIGHT, Source, history
from .network import part_names
from .notation import short, typed_in
from .picture import FORWARD, STAGES, picture
from .scene import Scene

RATES = (0.01, 0.1, 0.5, 1, 3, 10)
BACKWARD = (later("error"), "U_out", "V_in", later("update"), later("new loss"))
NUDGE = 0.1
SPELLED_OUT = ("logits", "softmax", "error", "U_out", "update")  # stages that follow the logit menu


def offer(control: Any, options: Sequence[tuple[str, object]], value: object) -> None:
    """Set a menu's options and value together, so that the browser never sees a mismatch."""
    with control.hold_sync():
        if control.options != tuple(options):
            control.options = tuple(options)
        control.value = value


class Stepper(Widget):
    """`scene` is the last example that could be shown. A `refusal` stands until the next."""

    def __init__(self, source: Source, scene: Scene, text: str, stage: str, backward: bool) -> None:
        super().__init__("stepper")
        self.source = source
        self.scene = self.unedited = scene
        self.stages = list(STAGES if backward else FORWARD)
        self.edits: example.Edits = {}
        self.busy = False
        self.refusal = ""

        self.text = text_box(tr("Sentence"), text, 262)
        self.accepted = text
        _, self.notice = self.read()
        self.architecture = menu(tr("Model"), ARCHITECTURES, scene.architecture, 134)
        self.centre = ui.Dropdown(**labelled(tr("Centre"), 105))
        self.window = ui.Dropdown(
            options=sentence.WINDOWS, value=scene.window, **labelled(tr("Window"), 46)
        )
        self.objective = menu(tr("Objective"), OBJECTIVES, "softmax", 165)
        self.rate = ui.Dropdown(options=RATES, value=scene.rate, **labelled(tr("Rate η"), 65))
        self.logit = ui.Dropdown(**labelled(tr("Spell out the logit of"), 78))
        self.vector = ui.Dropdown(**labelled(tr("Edit"), 158))
        self.entry = ui.Dropdown(**labelled(tr("at"), 70))
        self.weight = text_box(tr("Value"), "", 66)  # a number box drops an input method's “。”
        lower = self.button("−", lambda: self.nudge(-NUDGE), tooltip=f"−{NUDGE}")
        higher = self.button("+", lambda: self.nudge(NUDGE), tooltip=f"+{NUDGE}")
        self.stage = ui.ToggleButtons(options=self.stages, value=stage)
        undo = self.button(tr("Undo edits"), lambda: self.quietly(self.undo))
        self.details = self.logit, self.vector, self.entry, self.weight, lower, higher, undo
        value = ui.HBox([self.weight, lower, higher])
        self.show_choices(new_model=True)
        self.redraw()

        choices = self.text, self.architecture, self.centre, self.window, self.objective, self.rate
        self.on(self.rebuild, *choices)
        self.on(self.spell_out, self.logit)
        self.on(self.show_weight, self.vector, self.entry)
        self.on(self.edit, self.weight)
        self.on(self.redraw, self.stage)
        back = self.button(tr("← Back"), lambda: self.move(-1))
        forward = self.button(tr("Next →"), lambda: self.move(1), button_style="primary")
        rows = [row(self.text, self.architecture, self.centre, self.window)]
        if backward:
            rows.append(row(self.objective, self.rate))
        rows.append(row(self.logit, self.vector, self.entry, value, undo))
        self.arrange(rows, row(back, forward, self.stage).add_class("w2v-stages"))

    def on(self, action: Callable[[], None], *controls: Any) -> None:
        """Like `watch`, but deaf to the changes that an action itself makes to the controls."""
        callback = self.guarded(lambda: self.quietly(action))

        def changed(_: object) -> None:
            if not self.busy:
                callback()

        for control in controls:
            control.observe(changed, "value")

    def quietly(self, action: Action) -> None:
        self.busy = True
        try:
            action()
        finally:
            self.busy = False

    def refuse(self, reason: str) -> None:
        super().refuse(reason)
        self.refusal = reason
        self.enable_controls()

    def enable_controls(self) -> None:
        """Grey out whatever does not apply, or belongs to an example that is no longer on show."""
        for control in self.details:
            control.disabled = bool(self.refusal)
        self.centre.disabled = self.text.value != self.accepted
        self.window.disabled = self.objective.disabled = self.architecture.value == "language"

    def move(self, by: int) -> None:
        if self.refusal:
            self.say(self.refusal)
            return
        place = min(max(self.stage.index + by, 0), len(self.stages) - 1)
        # The picture goes out first, since that is what the student is waiting for.
        with self.stage.hold_sync():
            self.stage.index = place
        self.say(self.notice)

    def read(self) -> tuple[list[str], str]:
        known = self.source.model.words if self.source.model else ()
        return sentence.read(self.text.value, known)

    def rebuild(self) -> None:
        """Make the scene agree with the controls."""
        tokens, self.notice = self.read()
        centre = self.centre.value if tokens == self.scene.tokens else None
        new = self.source.scene(
            self.architecture.value, tokens, centre, self.window.value, self.objective.value
        )
        old = self.unedited
        new_model = (old.model.words, history(old.model)) != (new.model.words, history(new.model))
        if new_model:
            self.edits = {}  # they are places in the matrices, and mean nothing to another model
        choice = self.scene.choice if new.outputs == old.outputs else None
        model = example.edited(new.model, self.edits)
        self.unedited = new
        self.scene = replace(new, model=model, choice=choice, rate=self.rate.value)
        self.accepted = self.text.value
        self.refusal = ""
        self.show_choices(new_model)
        self.redraw()

    def show_choices(self, new_model: bool) -> None:
        """Make the controls agree with the scene."""
        scene = self.scene
        first = history(scene.model)
        self.objective.value = example.KINDS[type(scene.objective)]
        self.enable_controls()

        self.centre.description = tr("Predict") if first else tr("Centre")
        places = []
        for i, word in enumerate(scene.tokens):
            label = short(word)
            if scene.tokens.count(word) > 1:
                label = tr("{word} (word {place})", word=label, place=i + 1)
            places.append((label, i))
        offer(self.centre, places[first:], scene.centre)
        offer(self.logit, [(scene.outputs[j], j) for j in sorted(scene.used)], scene.pick)
        labels = [*part_names(scene), *map(tr, BACKWARD)][: len(self.stages)]
        offer(self.stage, list(zip(labels, self.stages, strict=True)), self.stage.value)

        vectors = []
        for i, word in enumerate(scene.words):
            vectors.append((tr("V_in row: {word}", word=word), ("V_in", i)))
        if first:
            for j in range(len(scene.model.U_out)):
                vectors.append((tr("W column: {index}", index=j), ("W", j)))
        for j, name in enumerate(scene.outputs):
            vectors.append((tr("U_out column: {name}", name=name), ("U_out", j)))
        chosen = ("V_in", int(scene.step.rows[0])) if new_model else self.vector.value
        offer(self.vector, vectors, chosen)
        self.show_weight()

    def address(self) -> tuple[str, int, int]:
        """The matrix, row and column of the weight that the menus point at."""
        name, line = self.vector.value
        if name == "V_in":
            return name, line, self.entry.value
        return name, self.entry.value, line

    def show_weight(self) -> None:
        name, _ = self.vector.value
        matrix = getattr(self.scene.model, name)
        size = matrix.shape[1] if name == "V_in" else len(matrix)
        dims = [(tr("dim {index}", index=i), i) for i in range(size)]
        offer(self.entry, dims, min(self.entry.value or 0, size - 1))
        _, i, j = self.address()
        self.weight.value = f"{round(matrix[i, j], 4):z.10g}"
        self.say(self.refusal or self.notice)

    def nudge(self, by: float) -> None:
        self.quietly(lambda: self.edit(by))

    def edit(self, nudge: float = 0) -> None:
        weight = typed_in(self.weight.value) + nudge
        if not abs(weight) <= LARGEST_WEIGHT:
            self.show_weight()
            self.say(tr("Choose a weight between −{most} and {most}.", most=LARGEST_WEIGHT))
            return
        before = self.scene.step.loss
        self.edits[self.address()] = round(weight, 4)  # as the box will show it
        self.rebuild()
        if self.scene.step.loss == before:
            self.say(tr("The loss did not change. Does this example use that weight at all?"))

    def undo(self) -> None:
        self.edits = {}
        self.rebuild()

    def spell_out(self) -> None:
        self.scene = replace(self.scene, choice=self.logit.value)
        if self.stage.value not in SPELLED_OUT:
            self.stage.value = "logits"
        self.redraw()

    def redraw(self) -> None:
        if not self.refusal:
            was = self.unedited.step.loss if self.edits else None
            self.draw(*picture(self.scene, self.stage.value, was))
        self.say(self.refusal or self.notice)
