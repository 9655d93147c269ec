"""How a student stands, in one exercise or in the whole course."""

from collections.abc import Iterator, Sequence
from urllib.parse import quote

from .. import palette
from ..language import later, sentences, tr
from . import notebook, record, session
from .base import Question
from .markup import Note, box, paragraphs, table, text
from .notebook import Exercise
from .registry import deal, mistake_titles
from .result import LOOK, Result

STATES = {
    "correct": later("correct"),
    "wrong": later("not right yet"),
    "unanswered": later("unanswered"),
}
RUN_FIRST = later("I cannot tell yet which questions are yours. Run the cells above first.")
FROM_RECORD = later(
    "* As it stood before this kernel started. To check it afresh, run its answer's cell and "
    "then this one."
)
LOST = later(
    "These results will not be here next time, because I cannot write to the notebook's folder."
)


def progress(*names: str, course: bool = False) -> Note:
    """How this exercise's questions stand, or the named ones, or every exercise of the `course`.

    Answers are checked again, so a changed one shows at once.
    """
    if course:
        return _course()
    if names:
        return _summary(_named(names), [])
    saved = notebook.this_exercise() if record.is_kept() else None
    exercise = _questions_of(saved) if saved else _likeliest_exercise()
    others = [question for question in session.MET.values() if question not in exercise]
    if exercise:
        # A handout question that is not among them was dealt for an id that has been corrected.
        return _summary(exercise, [question for question in others if not question.handout])
    if others:
        return _summary(others, [])
    if not saved and any(map(_is_begun, notebook.exercises())):
        return _course()
    return Note(box(paragraphs(tr(RUN_FIRST)), palette.NEUTRAL))


def _named(names: Sequence[str]) -> list[Question]:
    asked = []
    for name in dict.fromkeys(names):
        met = [question for question in session.MET.values() if question.name == name]
        asked += met or [deal(name)]
    return asked


def _handout_seed() -> int | None:
    """The seed of the handout that this kernel has last met, if any."""
    seeds = [question.seed for question in session.MET.values() if question.handout]
    return seeds[-1] if seeds else None


def _questions_of(exercise: Exercise) -> list[Question]:
    if not exercise.is_handout:
        return [session.meet(name, None) for name in exercise.questions]
    if exercise.seed is None:
        return []
    return [session.meet(name, exercise.seed, handout=True) for name in exercise.questions]


def _likeliest_exercise() -> list[Question]:
    """The questions of the exercise that holds most of those met so far."""
    seed = _handout_seed()
    met = {name for name, its_seed in session.MET if its_seed == seed}

    def shared(exercise: Exercise) -> int:
        return len(met.intersection(exercise.questions))

    likeliest = max(notebook.exercises(), key=shared, default=None)
    if likeliest is None or not shared(likeliest) or notebook.is_lesson():
        return []
    if seed is None:
        return _questions_of(likeliest)
    if shared(likeliest) < len(met):  # The instructor has mixed questions of several exercises.
        return []
    for_marks = [name for name in likeliest.questions if not deal(name).worked_example]
    return [session.meet(name, seed, handout=True) for name in for_marks]


def _check_again(question: Question) -> None:
    """Judge the answer as it is now: the question's variable, if that has changed."""
    last = session.ATTEMPTS.get((question.name, question.seed))
    is_usual_deal = question.seed is None or question.handout
    if not is_usual_deal or notebook.is_lesson() or question not in session.MET.values():
        return  # A variable of this name may mean something else here.
    answer = notebook.variables().get(question.name, ...)
    if last and answer is last.variable:
        answer = last.answer
    if isinstance(answer, Iterator):  # It can be read only once, and that is for its check.
        return
    result = question.check(answer)
    # An answer whose cell has not been run since a restart is not gone.
    if last or result.status != "unanswered":
        session.note_attempt(question, answer, result)


def _standing(question: Question) -> tuple[Result, bool]:
    """The question's latest result, and whether it is from an earlier kernel."""
    last = session.ATTEMPTS.get((question.name, question.seed))
    if last:
        return last.result, False
    stored = record.read(question.name, question.seed)
    return stored, stored.status != "unanswered"


def _summary(counted: list[Question], others: list[Question]) -> Note:
    for question in counted:
        _check_again(question)
    done = sum(_standing(question)[0].correct for question in counted)
    total = len(counted)
    if done == total:
        heading = tr("<b>{done} of {total} correct.</b> Well done.", done=done, total=total)
        colour = LOOK["correct"][1]
    else:
        heading = tr(
            "<b>{done} of {total} correct,</b> and {left} to go.",
            done=done,
            total=total,
            left=total - done,
        )
        colour = palette.NEUTRAL
    body = paragraphs(heading) + table(map(_row, counted))
    if others:
        body += paragraphs(tr("Besides those:")) + table(map(_row, others))
    if any(_standing(question)[1] for question in counted + others):
        body += paragraphs(tr(FROM_RECORD))
    if any(attempt.lost for attempt in session.ATTEMPTS.values()):
        body += paragraphs(tr(LOST))
    return Note(box(body, colour))


def _row(question: Question) -> list[str]:
    result, is_old = _standing(question)
    name = question.name
    if question.seed is not None and not question.handout:
        name = f"{name}, seed={question.seed}"
    state = f"{_sign(result)} {tr(STATES[result.status])}"
    mistake = mistake_titles().get(result.mistake) if result.mistake else None
    if mistake:
        state = tr("{state} (likely cause: {mistake})", state=state, mistake=text(mistake))
    if is_old:
        state = f"{state} *"
    return [text(question.title), f"<code>{name}</code>", state]


def _sign(result: Result) -> str:
    sign, colour = LOOK[result.status]
    return f'<b style="color:{colour}">{sign}</b>'


def _recorded(exercise: Exercise) -> list[Result]:
    return [record.read(name, None) for name in exercise.questions]


def _is_begun(exercise: Exercise) -> bool:
    return any(result.status != "unanswered" for result in _recorded(exercise))


def _last_change(exercise: Exercise) -> float:
    return max(map(record.last_change, exercise.questions))


def _link(exercise: Exercise) -> str:
    """The exercise's title, which leads to it from inside the course's folders."""
    way = notebook.way_to(exercise)
    if not way:
        return text(exercise.title)
    return f'<a href="{quote(way)}">{text(exercise.title)}</a>'


def _course() -> Note:
    exercises = notebook.exercises()
    if not any(map(_is_begun, exercises)):
        nothing = tr(
            "No answers are on record yet. As you check those of an exercise, they show here."
        )
        return Note(box(paragraphs(nothing), palette.NEUTRAL))
    rows, done, total = [], 0, 0
    for exercise in exercises:
        results = _recorded(exercise)
        right = sum(result.correct for result in results)
        score = tr("{right} of {total}", right=right, total=len(results))
        rows.append([_link(exercise), score, " ".join(map(_sign, results))])
        done += right
        total += len(results)

    # Go on from the exercise last worked on, and come back to any gaps at the end.
    latest = exercises.index(max(reversed(exercises), key=_last_change))
    in_turn = exercises[latest:] + exercises[:latest]
    unfinished = [exercise for exercise in in_turn if not all(_recorded(exercise))]
    if not unfinished:
        advice = tr("You have finished the course.")
    elif _is_begun(unfinished[0]):
        advice = tr("Go on with {exercise}", exercise=_link(unfinished[0]))
    else:
        advice = tr("Next, after its lesson: {exercise}", exercise=_link(unfinished[0]))
    heading = sentences(tr("<b>{done} of {total} correct.</b>", done=done, total=total), advice)
    return Note(box(paragraphs(heading) + table(rows), palette.ACCENT))
