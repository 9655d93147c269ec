"""One run from the first batch to the last: who trains which, and how the loss goes."""

import math
from threading import Lock

import numpy as np

from ..corpora.meter import Meter
from ..functions import Floats
from ..language import tr
from .batches import Turn
from .threads import in_threads, leave_if_stopped
from .trainer import Tally, Trainer

CURVE_POINTS = 100


class DivergenceError(ValueError):
    """The steps were so large that the loss rose."""


class Run:
    """Each row of `totals` is a point of the loss curve: its summed Tally, and its batches."""

    def __init__(self, trainer: Trainer) -> None:
        self.trainer = trainer
        self.settings = trainer.settings
        self.totals: Floats = np.zeros((CURVE_POINTS, 4))
        self._schedule = trainer.batches.schedule()
        self._lock = Lock()

    def finish(self, meter: Meter) -> None:
        """Train on every batch, or raise DivergenceError."""
        threads = self.trainer.threads
        in_threads(self._work, range(threads), threads, lambda _: meter.show(*self._status()))
        self._check_weights(slice(None))

    def _work(self, thread: int) -> None:
        previous = 0
        while turn := self._next_turn():
            if turn.number - previous > 2 * self.trainer.threads:
                self.trainer.merge(thread)  # This thread was held up, so its copies are old.
            previous = turn.number
            batch = self.trainer.batches.sample(turn.start, turn.number)
            tally = self.trainer.learn(batch, self.settings.learning_rate * (1 - turn.done), thread)
            self._record(turn, tally)
        self.trainer.merge(thread)

    def _next_turn(self) -> Turn | None:
        leave_if_stopped()
        with self._lock:
            return next(self._schedule, None)

    def _record(self, turn: Turn, tally: Tally) -> None:
        # Checked by the batch and not by the clock, so that a seed always has the same outcome.
        point = self.totals[int(turn.done * CURVE_POINTS)]
        with self._lock:
            point += (*tally, 1)
            loss, _, dot_products, batches = point.tolist()
        # Tossing a coin for every question costs log 2 each. The 100 allows for short stretches.
        if loss > 2 * math.log(2) * dot_products + 100:
            raise self._divergence()
        if batches == 1:
            self._check_weights(slice(20))  # The most frequent words are the first to show it.

    def _check_weights(self, rows: slice) -> None:
        for weights in (self.trainer.V_in[rows], self.trainer.U_out[rows]):
            if not -1000 < weights.min() <= weights.max() < 1000:
                raise self._divergence()

    def _divergence(self) -> DivergenceError:
        rate = self.settings.learning_rate
        message = tr(
            "training diverged: with learning_rate={rate:g} the steps overshoot and the loss "
            "climbs; try learning_rate={lower:g}"
        )
        return DivergenceError(message.format(rate=rate, lower=min(rate / 4, 0.025)))

    def _status(self) -> tuple[float, str]:
        reached = np.flatnonzero(self.totals[:, 1])
        if not len(reached):
            return 0, tr("Starting; a new dim takes a few seconds to compile")
        loss, examples, _, _ = self.totals[reached[-1]]
        done = reached[-1] / CURVE_POINTS
        epochs = self.settings.epochs
        message = tr("Epoch {epoch} of {epochs}, loss {loss:.3f}")
        return done, message.format(
            epoch=int(done * epochs) + 1, epochs=epochs, loss=loss / examples
        )
