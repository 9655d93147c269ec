"""The neural language model of Bengio et al. (2003), without its optional direct connections."""

from collections.abc import Sequence
from copy import deepcopy

import numpy as np

from .functions import Floats
from .language import tr
from .models import SOFTMAX
from .step import Step
from .text import Index, word_list


class LanguageModel:
    """Predict the next word from the `history` words before it.

        combined = their rows of V_in, end to end (or averaged)
        hidden = tanh(combined @ W + b)
        logits = hidden @ U_out + c

    >>> model = LanguageModel(["the", "quick", "brown", "fox"], history=2, dim=3, hidden=4)
    >>> model.forward(["the", "quick"], "brown").combined.shape
    (6,)
    """

    def __init__(
        self,
        words: Sequence[str],
        history: int = 2,
        dim: int = 3,
        hidden: int = 3,
        average: bool = False,
        seed: int = 42,
        scale: float = 0.5,
    ) -> None:
        self.index = Index(words)
        self.words, self.history, self.average = tuple(self.index), history, average
        normal = np.random.RandomState(seed).normal
        self.V_in = normal(0, scale, (len(words), dim)).round(4)
        self.W = normal(0, scale, (dim if average else history * dim, hidden)).round(4)
        self.b = np.zeros(hidden)
        self.U_out = normal(0, scale, (hidden, len(words))).round(4)
        self.c = np.zeros(len(words))

    def __repr__(self) -> str:
        message = tr("<LanguageModel: {size} words, history {history}>")
        return message.format(size=len(self.words), history=self.history)

    def forward(self, history: Sequence[str], target: str) -> Step:
        """Every value on the way from the history to the loss of the true next word."""
        inputs = tuple(word_list(history))
        if len(inputs) != self.history:
            message = tr("this model reads {history} words, but got {given}")
            raise ValueError(message.format(history=self.history, given=len(inputs)))
        rows = np.array([self.index[word] for word in inputs])
        vectors = self.V_in[rows]
        combined = vectors.mean(axis=0) if self.average else vectors.flatten()
        hidden = np.tanh(combined @ self.W + self.b)
        # The bias c acts as one more row of U_out, fed by a constant 1.
        with_bias = np.append(hidden, 1), np.vstack([self.U_out, self.c])
        scores = SOFTMAX.score(*with_bias, [self.index[target]], self.index)
        return Step(
            architecture="language",
            objective=SOFTMAX,
            words=self.words,
            inputs=inputs,
            targets=(target,),
            rows=rows,
            vectors=vectors,
            combined=combined,
            hidden=hidden,
            **scores._asdict(),
        )

    def logit_terms(self, step: Step) -> Floats:
        """The products that, with the bias `c`, add up to each logit: shape (hidden, |V|)."""
        return np.asarray(step.hidden[:, None] * self.U_out)

    def gradients(self, step: Step) -> dict[str, Floats]:
        """The gradient of `step.loss` for each array of weights, by name."""
        b = (self.U_out @ step.error) * (1 - step.hidden**2)
        combined = self.W @ b
        V_in = np.zeros_like(self.V_in)
        shares = combined / self.history if self.average else combined.reshape(self.history, -1)
        np.add.at(V_in, step.rows, shares)
        W, U_out = np.outer(step.combined, b), np.outer(step.hidden, step.error)
        return {"V_in": V_in, "W": W, "b": b, "U_out": U_out, "c": step.error}

    def trained(
        self,
        examples: Sequence[tuple[Sequence[str], str]],
        epochs: int = 100,
        rate: float = 0.05,
        seed: int = 0,
    ) -> tuple["LanguageModel", list[float]]:
        """A copy trained on (history, next word) examples, and the mean loss of each epoch."""
        if not examples:
            raise ValueError(tr("there are no examples to train on"))
        model = deepcopy(self)
        rng = np.random.RandomState(seed)
        losses = []
        for _ in range(epochs):
            total = 0.0
            for i in rng.permutation(len(examples)):
                step = model.forward(*examples[i])
                total += step.loss
                for name, gradient in model.gradients(step).items():
                    getattr(model, name)[...] -= rate * gradient
            losses.append(total / len(examples))
        return model, losses
