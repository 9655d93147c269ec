"""The explorer: a set of vectors seen as neighbours, analogies, maps and strips of colour."""

from collections.abc import Sequence

from ...language import tr
from ...text import word_list
from ...vectors import Vectors
from .controls import Explorer, Opening

SAMPLE = "cat dog horse cow france germany italy china red green blue yellow piano violin guitar"
PEOPLE = "king queen boy girl father mother son daughter brother sister husband wife"


def explorer(
    vectors: Vectors,
    word: str | None = None,
    analogy: Sequence[str] | None = None,
    words: Sequence[str] | None = None,
    *,
    axes: Sequence[Sequence[str]] | None = None,
    strips: Sequence[str] | None = None,
) -> Explorer:
    """Explore `vectors`, starting from the view whose argument is given.

    `word` shows its neighbours. `analogy` is three words, as in ("man", "king", "woman").
    `words` go on a map, whose `axes` may be two pairs, as in [("man", "woman"), ("young", "old")].
    `strips` are words whose vectors are drawn as strips of colour.
    """
    if not isinstance(vectors, Vectors):
        raise TypeError(
            tr(
                "explorer needs the result of train() or load_vectors(), "
                "or Vectors(words, matrix) for a matrix of your own"
            )
        )
    if analogy is not None and len(word_list(analogy)) != 3:
        raise ValueError(tr("an analogy is three words, as in ('man', 'king', 'woman')"))
    if axes is not None and (len(axes) != 2 or any(isinstance(axis, str) for axis in axes)):
        raise ValueError(
            tr("axes are two pairs of words, as in [('man', 'woman'), ('young', 'old')]")
        )

    asked = {"Neighbours": word, "Analogy": analogy, "Axes": axes, "Map": words, "Strips": strips}
    given = [view for view, argument in asked.items() if argument]
    if not axes:
        ends = _sample(vectors, "man woman young old")
        axes = [ends[:2], ends[2:]]
    opening = Opening(
        view=given[0] if given else "Neighbours",
        word=word or _sample(vectors, "king")[0],
        analogy=analogy or _sample(vectors, "man king woman"),
        mapped=word_list(words or _sample(vectors, SAMPLE)),
        placed=word_list(words or _sample(vectors, PEOPLE)),
        across=axes[0],
        up=axes[1],
        strips=word_list(strips or _sample(vectors, "king queen man woman water")),
    )
    return Explorer(vectors, opening)


def _sample(vectors: Vectors, wanted: str) -> list[str]:
    """The `wanted` words, or as many of the vocabulary's own if it lacks any."""
    words = wanted.split()
    if all(word in vectors for word in words):
        return words
    skipped = len(vectors) // 100  # the very commonest words are mostly grammar
    return [vectors.words[(skipped + i) % len(vectors)] for i in range(len(words))]
