"""A typed sentence: reading it, and drawing it with a window on it."""

from collections.abc import Collection, Sequence
from numbers import Integral

from .. import palette
from ..language import listed, tr
from ..text import normalise, tokenize
from .drawing import chip, text, text_width
from .sheet import Piece, flow, panel

MAX_WORDS = 40
WINDOWS = range(1, 6)


def read(sentence: str, known: Collection[str] = ()) -> tuple[list[str], str]:
    """The words of `sentence`, and a notice if some were left out.

    Text that is made of `known` words is kept as typed, so a model's "<s>" or "Paris" survives.
    """
    if not isinstance(sentence, str):
        raise TypeError(tr("text must be one string, not a {kind}", kind=type(sentence).__name__))
    start = sentence.strip()[: 100 * MAX_WORDS]
    tokens = start.split()
    if not all(token in known for token in tokens):
        tokens = tokenize(start)
    if not tokens:
        raise ValueError(
            tr("Found no words. Type at least two words, so that a word has a context.")
        )
    if len(tokens) == 1:
        raise ValueError(
            tr(
                "Found only “{word}”. Type at least two words, so that a word has a context.",
                word=tokens[0][:30],
            )
        )
    if len(tokens) > MAX_WORDS:
        notice = tr("That is a long text, so only its first {most} words are used.", most=MAX_WORDS)
        return tokens[:MAX_WORDS], notice
    return tokens, ""


def position(word: str | None, tokens: Sequence[str], first: int = 0) -> int:
    """Where `word` first occurs, from position `first` on. The default is the middle."""
    if word is None:
        return max(first, len(tokens) // 2)
    if word not in tokens:
        word = normalise(str(word))
    if word in tokens[first:]:
        return tokens.index(word, first)
    choices = listed(dict.fromkeys(tokens[first:]))
    raise ValueError(
        tr(
            "centre cannot be {word!r} in this sentence; choose from {choices}",
            word=word,
            choices=choices,
        )
    )


def check_window(window: int) -> None:
    if not isinstance(window, Integral) or window not in WINDOWS:
        raise ValueError(
            tr(
                "window counts words on each side and must be 1 to {most}, not {window!r}",
                most=WINDOWS[-1],
                window=window,
            )
        )


def strip(
    tokens: Sequence[str], centre: int, context: Collection[int], names: tuple[str, str]
) -> Piece:
    """The sentence with its centre and context words boxed, and `names` under them."""
    roles = dict.fromkeys(context, names[1]) | {centre: names[0]}
    words = []
    for i, token in enumerate(tokens):
        # The same width in every role, so that words stay put as the window slides.
        width = min(130, max(52, text_width(token) + 18))
        if i in roles:
            colour = palette.CENTRE if i == centre else palette.CONTEXT
            box = chip(width / 2, 14, token, colour, width, bold=i == centre)
            parts = [box, text(width / 2, 34, roles[i], 11, faint=True, fit=width)]
        else:
            parts = [text(width / 2, 14, token, faint=True, fit=width - 8)]
        words.append(panel(parts, width + 5, 42, corner=(-2, 0), rigid=True))
    return flow(*words, justify="flex-start")
