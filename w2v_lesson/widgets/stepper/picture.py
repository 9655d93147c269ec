"""The order of the stages, and the whole picture of one of them."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from ...language import sentences, tr
from .. import sentence
from ..drawing import number
from ..sheet import pile, sheet
from . import backward, forward, scoring
from .layout import Axis
from .network import network
from .notation import plain
from .scene import Scene
from .stage import Stage
from .writing import equations, paragraph


class Stop(NamedTuple):
    build: Callable[[Scene], Stage]
    live: tuple[int, ...]  # the parts of the network to light up
    back_to: int | None = None  # the part that the error has reached


FORWARD = {
    "one-hot": Stop(forward.one_hot, live=(0,)),
    "lookup": Stop(forward.lookup, live=(1,)),
    "combine": Stop(forward.combine, live=(2,)),
    "logits": Stop(forward.logits, live=(3,)),
    "softmax": Stop(scoring.probabilities, live=(4,)),
    "loss": Stop(scoring.loss, live=(5,)),
}
STAGES = FORWARD | {
    "error": Stop(backward.error, live=(4,), back_to=4),
    "U_out": Stop(backward.output_gradient, live=(3,), back_to=3),
    "V_in": Stop(backward.input_gradient, live=(1, 2), back_to=1),
    "update": Stop(backward.update, live=(1, 3), back_to=1),
    "new loss": Stop(backward.new_loss, live=(5,)),
}


def picture(scene: Scene, name: str, unedited_loss: float | None = None) -> tuple[str, str]:
    """The SVG of the stage called `name`, and a description of it."""
    stop = STAGES[name]
    stage = stop.build(scene)
    place = list(STAGES).index(name) + 1

    overview, was = scene, unedited_loss
    if name == "new loss":
        overview, was = replace(scene, model=scene.updated), scene.step.loss
    if was is not None:
        verdict = [number(overview.step.loss), tr("was {loss}", loss=number(was))]
    elif place >= len(FORWARD):
        verdict = [number(scene.step.loss)]
    else:
        verdict = ["?"]

    if scene.architecture == "language":
        roles = tr("next"), tr("history")
    else:
        roles = tr("centre"), tr("context")
    heading = paragraph(f"{place}. {stage.title}", 16, "font-weight:bold")
    pieces = [
        sentence.strip(scene.tokens, scene.centre, scene.context, roles),
        network(overview, stop.live, verdict, stop.back_to),
        pile(heading, paragraph(stage.sentence), gap=1),
        stage.figure,
        equations(stage.formulas),
    ]
    remarks = small_print(scene, stage)
    if remarks:
        pieces.append(paragraph(remarks, 12.5, "opacity:0.75"))
    opening = tr("Stage {place}: {title}.", place=place, title=stage.title)
    alt = plain(sentences(opening, stage.sentence, " ".join(stage.formulas)))
    return sheet(pile(*pieces), alt), alt


def small_print(scene: Scene, stage: Stage) -> str:
    remarks = [*stage.remarks, stage.rounding, scene.note]
    axes = scene.rows, scene.columns, scene.questions, Axis.dimensions(len(scene.step.hidden))
    if not all(axis.whole for axis in axes):
        remarks.append(tr("Long rows and columns are drawn in part; every sum uses the whole."))
    return sentences(*remarks)
