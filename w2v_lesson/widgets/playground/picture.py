"""One frame of the playground: the latest example, both matrices, the map and the loss."""

from collections.abc import Iterable
from functools import partial
from html import escape
from math import ceil

import numpy as np

from ... import palette
from ...functions import Floats
from ...language import clauses, tr
from ...learning import Learner
from ...objectives import NegativeSampling
from ...step import Step
from ..drawing import BOLD, arrow, chip, circle, line, matrix, number, text, text_width
from ..labels import Box
from ..sheet import Piece, em, flow, panel, pile, prose, sheet, wide_or_narrow
from .losses import mean_loss
from .steady_map import SteadyMap

LISTED = 16  # rows of V_in, and columns of U_out, that there is room for
ROW = 18
TOP = 24  # where V_in and the map start, under their headings
BOTTOM = TOP + LISTED * ROW
HEADER = 40  # the height of the latest example
NEAREST = 82  # the width of the words beside V_in
MAP = 500  # the map's width, except on a phone


def picture(learner: Learner, view: SteadyMap, mapped: list[str], step: Step | None) -> str:
    """The whole frame. The rows and columns that `step` changed are marked."""
    size, dim = learner.model.V_in.shape
    about = []
    if len(mapped) < size:
        about.append(tr("top {count} words", count=len(mapped)))
    if dim == 2:
        about.append(tr("the rows as they are"))
    else:
        about.append(tr("directions in {dim}-D, seen in 2-D", dim=dim))

    def word_map(width: float) -> list[str]:
        box = Box(left=1, top=TOP, right=width - 1, bottom=BOTTOM)
        dots = view.draw(box, mapped, step.inputs if step else ())
        heading = _heading(0, width, tr("Map of V_in"), about)
        return [heading, dots]

    maps = wide_or_narrow(word_map, MAP, BOTTOM + 1)
    heading, columns = _outputs(learner, step)
    content = pile(
        flow(*_example(learner, step), justify="flex-start"),
        flow(_inputs(learner, step), *maps, justify="space-between"),
        heading,
        flow(*columns, _curve(learner, max(136, 46 + ROW * dim)), justify="flex-start"),
        gap=6,
    )
    return sheet(content, summary(learner))


def summary(learner: Learner) -> str:
    """The frame in words."""
    return tr(
        "Training playground: {words} words, step {step:,}, mean loss {loss}",
        words=len(learner.counts),
        step=learner.steps,
        loss=number(mean_loss(learner, learner.steps), 2),
    )


def _heading(left: float, right: float, title: str, notes: list[str]) -> str:
    beside = left + BOLD * text_width(title) + 8
    heading = text(left, 10, title, 13, "start", bold=True)
    return heading + text(beside, 10, clauses(notes), 12, "start", faint=True, fit=right - beside)


def _places(values: Floats) -> int:
    """Diverging weights need the room that decimals would take."""
    return 2 if abs(values).max() < 100 else 0


def _listed(size: int, used: Iterable[int]) -> list[int]:
    """Which of `size` rows or columns to show: those in use, and then the first."""
    return sorted(list(dict.fromkeys([*used, *range(size)]))[:LISTED])


def _example(learner: Learner, step: Step | None) -> list[Piece]:
    epochs = learner.steps / len(learner.examples)
    lines = [
        text(0, 13, tr("Step {step:,}", step=learner.steps), 15, "start", bold=True, fit=106),
        text(0, 31, tr("{epochs:.1f} epochs", epochs=epochs), 12, "start", faint=True),
    ]
    counter = panel(lines, 110, HEADER, rigid=True)
    if step:
        return [counter, *_words(step)]
    if learner.steps:
        return [counter, _remark(tr("Training…"))]
    return [counter, _remark(tr("Random weights. Press Step to learn from one example."))]


def _remark(remark: str) -> Piece:
    return prose(escape(remark), 13, f"padding:{em(10)} {em(6)}")


def _words(step: Step) -> list[Piece]:
    """The example's words in a line, and its loss."""
    noise = step.objective.negatives if isinstance(step.objective, NegativeSampling) else ()
    width = min(66, 540 / (len(step.inputs) + len(step.targets) + len(noise)))

    def chips(words: Iterable[str], colour: str) -> list[Piece]:
        drawn = [chip(width / 2, 20, word, colour, width - 4) for word in words]
        return [panel([one], width, HEADER, rigid=True) for one in drawn]

    given, wanted = palette.CONTEXT, palette.CENTRE
    if step.architecture == "skipgram":
        given, wanted = wanted, given
    predicts = panel([arrow((6, 20), (34, 20))], 42, HEADER, rigid=True)
    pieces = [*chips(step.inputs, given), predicts, *chips(step.targets, wanted)]
    if noise:
        pieces += [_remark(tr("noise")), *chips(noise, palette.NEUTRAL)]
    return [*pieces, _remark(tr("loss {loss}", loss=number(step.loss, 2)))]


def _inputs(learner: Learner, step: Step | None) -> Piece:
    V_in = learner.model.V_in
    size, dim = V_in.shape
    used = step.rows.tolist() if step else []
    rows = _listed(size, used)
    words = [learner.model.words[i] for i in rows]
    notes = [f"{size} × {dim}"]
    if size > LISTED:
        notes.append(tr("{count} rows shown", count=LISTED))
    cell = max(34, 170 / dim)
    nearest = 54 + dim * cell + 6
    width = nearest + NEAREST
    parts = [
        _heading(0, width - 100, "V_in", notes),
        matrix(
            54,
            TOP,
            V_in[rows],
            rows=words,
            colour=palette.V_IN,
            places=_places(V_in),
            cell=(cell, ROW),
            mark_rows=[at for at, i in enumerate(rows) if i in used],
            label_width=48,
        ),
        _heading(width - 96, width, tr("Nearest"), [tr("cosine")]),
    ]
    for at, word in enumerate(words):
        other, cosine = learner.neighbours(word, 1)[0]
        y = TOP + (at + 0.5) * ROW
        parts.append(text(nearest, y, other, 12.5, "start", fit=48))
        parts.append(text(width - 2, y, number(cosine, 2), 12, "end", faint=True))
    drawn = f'<g class="w2v-inputs">{"".join(parts)}</g>'
    return panel([drawn], width, TOP + len(rows) * ROW + 6)


def _outputs(learner: Learner, step: Step | None) -> tuple[Piece, list[Piece]]:
    """The heading of U_out, and its columns in panels that join up."""
    names = list(learner.model.words)
    used = step.columns.tolist() if step else []
    true = []
    if learner.objective == "hierarchical":
        names = [*map(str, range(len(names) - 2)), tr("root")]
        notes = [tr("a column for each inner node")]
    else:
        notes = [tr("a column for each word")]
        if step:
            # Softmax uses every column, so those of the true words go first.
            true = [learner.model.index[word] for word in step.targets]
    if len(names) > LISTED:
        notes.append(tr("{count} shown", count=LISTED))
    if step:
        notes.append(tr("this step changed {count} of {all}", count=len(set(used)), all=len(names)))
    about = f'<span style="opacity:0.68;margin-left:0.4em">{escape(clauses(notes))}</span>'

    columns = _listed(len(names), true + used)
    errors = None
    if step:
        errors = np.bincount(step.columns, step.error, len(names))[columns].astype(float)
    labels = [names[j] for j in columns]
    marked = {at for at, j in enumerate(columns) if j in used}
    panels = _columns(learner.model.U_out[:, columns], labels, marked, errors)
    return prose(f"<b>U_out</b> {about}", 13), panels


def _columns(
    U_out: Floats, labels: list[str], marked: set[int], errors: Floats | None
) -> list[Piece]:
    """The columns with their errors under them, a few to a panel, so that they can wrap."""
    cell = min(56, 584 / len(labels)), ROW
    below = 28 + ROW * len(U_out)
    panels: list[Piece] = []
    for share in np.array_split(range(len(labels)), ceil(len(labels) * cell[0] / 240)):
        weights = matrix(
            0,
            20,
            U_out[:, share],
            columns=[labels[at] for at in share],
            colour=palette.U_OUT,
            places=_places(U_out),
            cell=cell,
            mark_columns=[place for place, at in enumerate(share) if at in marked],
            fade=bool(marked),
            darkest=abs(U_out).max(),
        )
        parts = [weights]
        if errors is not None:
            draw = partial(matrix, colour=palette.ERROR, places=2, cell=cell)
            parts.append(draw(0, below, errors[share], darkest=abs(errors).max()))
            if not panels:
                parts.append(text(-6, below + ROW / 2, tr("error"), 12.5, "end", fit=30))
        margin = 1 if panels else 36
        width = margin + cell[0] * len(share) + 1
        panels.append(panel(parts, width, below + ROW + 6, corner=(-margin, 0)))
    return panels


def _curve(learner: Learner, tall: float) -> Piece:
    box = Box(left=40, top=TOP, right=208, bottom=tall - 20)
    left, top, right, bottom = box
    span = max(100, learner.steps)
    steps = np.linspace(0, learner.steps, 60).astype(int).tolist()
    losses = [mean_loss(learner, n) for n in steps]
    start = learner.untrained_loss
    highest = max(1.25 * start, *losses)

    def height(loss: float) -> float:
        return bottom - box.height * loss / highest

    if learner.loss > 1.1 * start:
        note = tr("rate too high?")
    elif learner.steps < len(learner.examples):
        note = tr("so far")
    else:
        note = tr("last epoch")
    points = [(left + box.width * n / span, height(y)) for n, y in zip(steps, losses, strict=True)]
    parts = [
        _heading(14, right + 4, tr("Mean loss {loss}", loss=number(losses[-1], 2)), [note]),
        line([(left, top), (left, bottom), (right, bottom)]),
        line([(left, height(start)), (right, height(start))], opacity=0.4),
        text(right, height(start) - 8, tr("untrained"), 11, "end", faint=True),
        text(left - 4, min(height(start), bottom - 12), number(start, 1), 11, "end"),
        text(left - 4, bottom, "0", 11, "end"),
        text(right, bottom + 11, tr("{count:,} steps", count=span), 11, "end"),
        line(points, palette.ERROR, 2),
        circle(*points[-1], 2.5, palette.ERROR),
    ]
    return panel(parts, right + 6, tall)
