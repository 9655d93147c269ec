"""How word counts decide which words serve as noise, and which tokens are skipped."""

import numpy as np
from numpy.typing import ArrayLike

from .functions import Floats
from .language import tr


def noise_distribution(counts: ArrayLike, power: float = 0.75) -> Floats:
    """The probability of drawing each word as a negative, shape (|V|,).

    >>> noise_distribution([81, 16, 1]).round(4).tolist()
    [0.75, 0.2222, 0.0278]
    """
    weights = np.asarray(counts, dtype=float) ** power
    return np.asarray(weights / weights.sum())


def keep_probability(counts: ArrayLike, t: float = 1e-3, formula: str = "paper") -> Floats:
    """The probability that subsampling keeps one occurrence of each word, shape (|V|,).

    For a word that makes up the fraction f of the text, the "paper" keeps sqrt(t/f) and the
    original "tool", like gensim, keeps sqrt(t/f) + t/f.

    >>> keep_probability([400, 9599, 1], t=0.01).round(2).tolist()
    [0.5, 0.1, 1.0]
    """
    if formula not in ("paper", "tool"):
        raise ValueError(tr("formula must be 'paper' or 'tool', not {formula!r}", formula=formula))
    ratio = t / noise_distribution(counts, power=1)
    return np.asarray(np.minimum(1, np.sqrt(ratio) + (ratio if formula == "tool" else 0)))
