"""The network's lead over counting is no accident of one seed, or of a badly mixed rival."""

from functools import partial

import numpy as np
import pytest

import w2v_lesson as w2v

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def names(lesson):
    return lesson("02", until="def perplexity")


@pytest.mark.parametrize("seed", range(3))
def test_other_seeds_prefer_the_sensible_sentence_and_beat_every_mixture(names, seed):
    untrained = w2v.LanguageModel(names.words, history=2, dim=2, hidden=8, seed=seed, scale=0.3)
    model, _ = untrained.trained(names.examples(names.train, n=3), epochs=10, rate=0.03)

    def neural(history, word):
        return model.forward(history, word).probs[names.words.index(word)]

    p_sensible = names.sentence_probability(neural, names.sensible)
    assert p_sensible > 3 * names.sentence_probability(neural, names.silly)

    rivals = [partial(names.interpolated, trust=trust) for trust in np.linspace(0, 0.95, 20)]
    best_rival = min(map(names.perplexity, rivals))
    floor = names.scores["knowing the language"]
    assert floor < names.perplexity(neural) < (floor + best_rival) / 2


def test_the_interpolated_trigram_is_a_distribution(names):
    for history in [("old", "dog"), ("dog", "sleeps"), ("<s>", "<s>")]:
        total = sum(names.interpolated(history, word) for word in names.words)
        assert total == pytest.approx(1)


def test_the_silly_sentence_wins_by_the_counts_of_its_verb_alone(names):
    p_sensible = names.sentence_probability(names.interpolated, names.sensible)
    p_silly = names.sentence_probability(names.interpolated, names.silly)
    verbs = [sentence[3] for sentence in names.train]
    assert p_silly / p_sensible == pytest.approx(verbs.count("writes") / verbs.count("sleeps"))
