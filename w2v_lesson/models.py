"""CBOW and Skip-gram: one network, read in two directions."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from .functions import Floats
from .language import tr
from .objectives import Objective, Softmax
from .step import Gradients, Step
from .text import Index, word_list

ARCHITECTURES = ("cbow", "skipgram")
SOFTMAX = Softmax()


class Model:
    """A vocabulary with `V_in` (|V| × d, a row per word) and `U_out` (d × |V|, a column per word).

    >>> model = toy_model()
    >>> step = model.cbow(["quick", "fox"], "brown")
    >>> round(step.loss, 4)
    2.5743
    >>> better = model.updated(model.gradients(step), rate=0.1)
    >>> round(better.cbow(["quick", "fox"], "brown").loss, 4)
    2.3313
    """

    def __init__(self, words: Iterable[str], V_in: ArrayLike, U_out: ArrayLike) -> None:
        self.index = Index(words)
        self.words = tuple(self.index)
        size = len(self.words)
        self.V_in: Floats = np.array(V_in, dtype=float)
        self.U_out: Floats = np.array(U_out, dtype=float)
        if self.V_in.ndim != 2 or len(self.V_in) != size:
            message = tr("V_in has shape {shape}, but it needs a row for each of the {size} words")
            raise ValueError(message.format(shape=self.V_in.shape, size=size))
        if self.U_out.shape != self.V_in.T.shape:
            message = tr(
                "U_out has shape {shape}, but it needs d × |V| = {wanted}: a column for each word"
            )
            raise ValueError(message.format(shape=self.U_out.shape, wanted=self.V_in.T.shape))
        for name, matrix in [("V_in", self.V_in), ("U_out", self.U_out)]:
            if not np.isfinite(matrix).all():
                message = tr("{name} holds NaN or infinity; if training led here, lower the rate")
                raise ValueError(message.format(name=name))

    @classmethod
    def random(
        cls, words: Sequence[str], dim: int = 3, seed: int = 42, scale: float = 1
    ) -> "Model":
        """An untrained model, with weights rounded so that the numbers shown are the real ones."""
        draw = np.random.RandomState(seed).randn
        V_in, U_out = scale * draw(len(words), dim), scale * draw(dim, len(words))
        return cls(words, V_in.round(4), U_out.round(4))

    def __repr__(self) -> str:
        return tr("<Model: {size} words, d = {dim}>", size=len(self.words), dim=self.V_in.shape[1])

    def logit(self, input_word: str, output_word: str) -> float:
        """The input word's row of `V_in` times the output word's column of `U_out`."""
        return float(self.V_in[self.index[input_word]] @ self.U_out[:, self.index[output_word]])

    def logit_terms(self, step: Step) -> Floats:
        """The products that add up to each logit of `step`: one column for each, shape (d, n)."""
        return step.hidden[:, None] * self.U_out[:, step.columns]

    def cbow(self, context: Sequence[str], centre: str, objective: Objective = SOFTMAX) -> Step:
        """Predict the centre word from the average of the context words' vectors."""
        return self._forward("cbow", word_list(context), [centre], objective)

    def skipgram(self, centre: str, context: Sequence[str], objective: Objective = SOFTMAX) -> Step:
        """Predict each context word from the centre word's vector."""
        return self._forward("skipgram", [centre], word_list(context), objective)

    def _forward(
        self, architecture: str, inputs: list[str], targets: list[str], objective: Objective
    ) -> Step:
        if not inputs or not targets:
            raise ValueError(tr("the context is empty; give at least one context word"))
        rows = np.array([self.index[word] for word in inputs])
        vectors = self.V_in[rows]
        hidden = vectors.mean(axis=0)
        scores = objective.score(hidden, self.U_out, [self.index[w] for w in targets], self.index)
        return Step(
            architecture=architecture,
            objective=objective,
            words=self.words,
            inputs=tuple(inputs),
            targets=tuple(targets),
            rows=rows,
            vectors=vectors,
            combined=hidden,
            hidden=hidden,
            **scores._asdict(),
        )

    def gradients(self, step: Step) -> Gradients:
        """The gradient of `step.loss`: the forward pass, run backwards."""
        V_in, U_out = np.zeros_like(self.V_in), np.zeros_like(self.U_out)
        hidden = self.U_out[:, step.columns] @ step.error
        # add.at counts a repeated word each time; an indexed += would count it once.
        np.add.at(U_out.T, step.columns, np.outer(step.error, step.hidden))
        np.add.at(V_in, step.rows, hidden / len(step.rows))
        return Gradients(hidden, V_in, U_out)

    def updated(self, grads: Gradients, rate: float) -> "Model":
        """A new model, one step of gradient descent on from this one."""
        return Model(self.words, self.V_in - rate * grads.V_in, self.U_out - rate * grads.U_out)


def toy_model() -> Model:
    """The model of the worked examples: the, quick, brown, fox, with d = 3."""
    return Model.random(["the", "quick", "brown", "fox"])
