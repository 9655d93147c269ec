"""The small functions that every model uses, written to stay finite at extreme scores."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .language import tr

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]


def log_softmax(logits: ArrayLike) -> Floats:
    """The natural logarithm of `softmax(logits)`, along the last axis."""
    z = np.asarray(logits, dtype=float)
    # Shifting every logit changes no probability, and keeps exp() from overflowing.
    z = z - z.max(axis=-1, keepdims=True)
    return np.asarray(z - np.log(np.exp(z).sum(axis=-1, keepdims=True)))


def softmax(logits: ArrayLike) -> Floats:
    """Turn logits into probabilities that sum to 1, along the last axis.

    >>> softmax([1000, 1000]).tolist()
    [0.5, 0.5]
    """
    return np.exp(log_softmax(logits))


def log_sigmoid(z: ArrayLike) -> Floats:
    """The natural logarithm of `sigmoid(z)`."""
    surprise: Floats = np.logaddexp(0.0, -np.asarray(z, dtype=float))
    return -surprise


def sigmoid(z: ArrayLike) -> Floats:
    """1 / (1 + exp(-z)): each score on its own as the probability of a yes.

    >>> float(sigmoid(0))
    0.5
    """
    return np.exp(log_sigmoid(z))


def cosine(a: ArrayLike, b: ArrayLike) -> float:
    """The cosine of the angle between two vectors of shape (d,).

    >>> cosine([3, 4], [4, 3])
    0.96
    """
    u, v = np.asarray(a, dtype=float), np.asarray(b, dtype=float)
    lengths = np.linalg.norm(u) * np.linalg.norm(v)
    if lengths == 0:
        raise ValueError(tr("a vector of zeros has no direction, so it has no cosine"))
    return float(u @ v / lengths)
