"""The records of a forward and a backward pass."""

from dataclasses import dataclass

import numpy as np

from .functions import Floats, Ints
from .language import tr
from .objectives import Objective, Softmax


@dataclass(frozen=True, eq=False, kw_only=True)
class Step:
    """Every value of one forward pass, in the order of computing. Nothing in it can be changed."""

    architecture: str  # "cbow", "skipgram" or "language"
    objective: Objective
    words: tuple[str, ...]  # the vocabulary
    inputs: tuple[str, ...]  # the m words that go in
    targets: tuple[str, ...]  # the C words that should come out
    rows: Ints  # (m,) the inputs' rows of V_in
    vectors: Floats  # (m, d) those rows
    combined: Floats  # the vectors averaged, (d,), or laid end to end, (m·d,)
    hidden: Floats  # in word2vec, the same as `combined`
    columns: Ints  # (n,) the columns of U_out in use: all |V| of them for softmax
    logits: Floats  # (n,)
    probs: Floats  # (n,)
    labels: Floats  # (n,) what `probs` should have been
    losses: Floats  # (C,) one for each target
    error: Floats  # (n,) the gradient of `loss` with respect to `logits`

    def __post_init__(self) -> None:
        for value in vars(self).values():
            if isinstance(value, np.ndarray):
                value.flags.writeable = False

    @property
    def total_loss(self) -> float:
        """The sum over the target words: the papers' objective."""
        return float(self.losses.sum())

    @property
    def loss(self) -> float:
        """The mean over the target words."""
        return self.total_loss / len(self.targets)

    @property
    def one_hots(self) -> Floats:
        """The inputs as one-hot rows, shape (m, |V|)."""
        return np.equal.outer(self.rows, np.arange(len(self.words))).astype(np.float64)

    @property
    def predicted(self) -> str:
        """The word with the highest logit. Only full softmax scores every word."""
        if not isinstance(self.objective, Softmax):
            raise ValueError(tr("only the full softmax objective scores every word"))
        return self.words[int(self.logits.argmax())]


@dataclass(frozen=True, eq=False)
class Gradients:
    """The gradient of a step's `loss`. Each field has the shape of the value it is named after."""

    hidden: Floats
    V_in: Floats
    U_out: Floats
