"""`train`: from a text and some settings to trained vectors."""

import os
import threading
import time
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ..corpora import Corpus, load_corpus
from ..corpora.meter import Meter
from ..language import tr
from ..vectors import Subwords, Vectors
from .run import DivergenceError, Run
from .settings import USUAL_RATE, Settings, default_epochs, default_rate, default_subsample
from .threads import cores
from .trainer import Trainer


class TrainedVectors(Vectors):
    """The words' input vectors as `matrix`, with what else the run produced.

    `V_in` has each word's own row. That is its row of `matrix`, unless there are `subwords`: then
    `matrix` has the mean of that row and its pieces' rows. `U_out` is d × |V|; under hierarchical
    softmax its columns belong to the tree's inner nodes and the last is unused. `losses[i]` is the
    mean loss of an example, measured before its update, in the stretch of training that ended
    after `loss_epochs[i]` epochs.
    """

    def __init__(self, run: Run, seconds: float) -> None:
        trainer = run.trainer
        dim, size = trainer.settings.dim, len(trainer.words)
        if trainer.settings.subwords:
            pieces = Subwords(trainer.pieces, trainer.V_in[size:, :dim], *trainer.settings.subwords)
            super().__init__(trainer.words, trainer.word_vectors(), pieces)
            self.V_in = trainer.V_in[:size, :dim]
        else:
            super().__init__(trainer.words, trainer.word_vectors())
            self.V_in = self.matrix
        self.U_out = trainer.U_out[:, :dim].T
        self.counts = trainer.counts
        self.settings = trainer.settings
        self.seconds = seconds
        loss, examples, dot_products, batches = run.totals.T
        self.examples = int(examples.sum())
        self.dot_products = int(dot_products.sum())
        seen = examples > 0
        self.losses = loss[seen] / examples[seen]
        self.loss_epochs = trainer.settings.epochs * batches.cumsum()[seen] / batches.sum()


def train(
    corpus: Corpus | str | os.PathLike[str] | Iterable[Iterable[str]],
    architecture: str = "cbow",
    objective: str = "negative",
    *,
    dim: int = 100,
    window: int = 5,
    negatives: int = 5,
    min_count: int = 5,
    subsample: float | None = None,
    epochs: int | None = None,
    learning_rate: float | None = None,
    subwords: bool | tuple[int, int] = False,
    threads: int | None = None,
    seed: int = 1,
    progress: bool = True,
) -> TrainedVectors:
    """Train word2vec on a corpus, on lists of tokens, or on anything that `load_corpus` accepts.

    architecture   "cbow" or "skipgram"
    objective      "negative" (sampling) or "hierarchical" (softmax)
    dim            the length of each vector
    window         the most context words on each side; each window's reach is drawn from 1 to this
    negatives      noise words for each example; hierarchical softmax uses none
    min_count      rarer words are dropped and get no vector
    subsample      words more frequent than about this are thinned out; 0 keeps them all
    epochs         passes over the corpus
    learning_rate  the first step size, which falls in a straight line to zero
    subwords       True also trains each word's pieces of 3 to 6 characters, as fastText does, so
                   that unseen words get vectors; a pair, such as (1, 2), sets other lengths
    threads        all cores by default; with 1, a seed gives the same vectors on any computer
    progress       whether to show a bar while it runs

    Left out, `subsample`, `epochs` and `learning_rate` are fitted to the text and the model: on the
    English corpus, with CBOW, they are 1e-4, 15 and 0.05. The result's `settings` holds them.
    """
    # The bars of runs in several threads would overwrite each other.
    progress = progress and threading.current_thread() is threading.main_thread()
    if isinstance(corpus, Iterable) and not isinstance(corpus, str):
        corpus = Corpus.from_tokens(corpus)
    elif not isinstance(corpus, Corpus):
        corpus = load_corpus(corpus, progress=progress)
    if subwords is True:
        subwords = (3, 6)
    if threads is None:
        threads = min(cores(), 256)
    if subsample is None:
        subsample = default_subsample(len(corpus.words))
    if epochs is None:
        epochs = default_epochs(len(corpus))
    settings = Settings(
        architecture=architecture,
        objective=objective,
        dim=dim,
        window=window,
        negatives=negatives,
        min_count=min_count,
        subsample=subsample,
        epochs=epochs,
        learning_rate=USUAL_RATE if learning_rate is None else learning_rate,
        threads=threads,
        seed=seed,
        subwords=subwords or None,
    )
    with Meter(progress) as meter:
        if learning_rate is None:
            return _train_at_a_safe_rate(corpus, settings, meter)
        return _train(corpus, settings, meter)


def _train_at_a_safe_rate(corpus: Corpus, settings: Settings, meter: Meter) -> TrainedVectors:
    """No one rate suits every text: where a few words keep repeating, their steps pile up."""
    rate = default_rate(settings, longest_line=int(np.diff(corpus.offsets).max()))
    while True:
        try:
            return _train(corpus, replace(settings, learning_rate=rate), meter)
        except DivergenceError:
            rate /= 4


def _train(corpus: Corpus, settings: Settings, meter: Meter) -> TrainedVectors:
    began = time.perf_counter()
    trainer = Trainer(corpus, settings)
    first_entries = trainer.V_in[: len(trainer.words), 0].copy()
    run = Run(trainer)
    run.finish(meter)
    untrained = int((trainer.V_in[: len(trainer.words), 0] == first_entries).sum())
    if untrained > len(first_entries) / 2:
        message = tr(
            "{name!r} gave nothing to learn from: {untrained:,} of its {size:,} words kept their "
            "random vectors. Words learn from their neighbours on one line, so use text with whole "
            "sentences on each line; if it has them, lower min_count, set subsample=0 or raise "
            "learning_rate"
        )
        raise ValueError(
            message.format(name=corpus.name, untrained=untrained, size=len(first_entries))
        )
    return TrainedVectors(run, time.perf_counter() - began)
