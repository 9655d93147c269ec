"""Lesson 11's claims, on a fourth seed. The lesson itself shows three."""

import numpy as np
import pytest
from scipy import stats

pytestmark = pytest.mark.slow

CBOW, SKIPGRAM, LONGER = "CBOW", "Skip-gram", "CBOW, twice the epochs"


@pytest.fixture(scope="module")
def run(lesson):
    return lesson("11", until="by_rate =", skip=("def peak_memory", "def peak_memory"), seeds=(4,))


def test_skipgram_computes_five_times_the_logits(run):
    assert np.allclose(run.ratios, 5, atol=0.5)


def test_skipgram_leads_on_the_smallest_corpus_and_not_clearly_on_the_largest(run):
    _, _, low, _ = run.leads[0]
    assert low > 0
    _, _, low, high = run.leads[-1]
    assert low < 0 < high


def test_twice_the_epochs_make_up_most_of_that_lead(run):
    smallest = {name: scores[0, 0] for name, scores in run.similarity.items()}
    assert smallest[LONGER] > (smallest[CBOW] + smallest[SKIPGRAM]) / 2


def test_more_text_matters_more_to_analogies_than_the_model(run):
    assert abs(run.analogy[SKIPGRAM] - run.analogy[CBOW]).max() < 0.06
    assert all(scores[-1, 0] > 5 * scores[0, 0] for scores in run.analogy.values())


def test_the_frequent_pairs_cannot_tell_the_models_apart(run):
    assert run.low < 0 < run.high


def test_the_interval_agrees_with_scipys_bootstrap(run):
    pairs = run.results(run.records, "frequent pairs")
    skipgram, cbow = pairs[SKIPGRAM][-1, 0], pairs[CBOW][-1, 0]

    def gap(ratings, first, second):
        return stats.spearmanr(ratings, first)[0] - stats.spearmanr(ratings, second)[0]

    samples = (cbow.ratings, skipgram.cosines, cbow.cosines)
    options = {"paired": True, "method": "percentile", "n_resamples": 1000}
    expected = stats.bootstrap(samples, gap, random_state=1, **options).confidence_interval
    assert (run.low, run.high) == pytest.approx(expected, abs=0.01)


def test_centring_narrows_the_lead_on_rare_words_and_more_epochs_close_it(run):
    plain = {name: shares.mean() for name, shares in run.found["as trained"].items()}
    centred = {name: shares.mean() for name, shares in run.found["centred"].items()}
    assert centred[SKIPGRAM] - centred[CBOW] < plain[SKIPGRAM] - plain[CBOW] < 0.15
    assert plain[SKIPGRAM] > plain[CBOW]
    assert plain[LONGER] > plain[SKIPGRAM] - 0.03


def test_more_occurrences_help_a_rare_word_more_than_the_model_does(run):
    assert all(shares[-1, 0] > shares[0, 0] + 0.4 for shares in run.found["as trained"].values())


def test_a_choice_of_rates_can_make_either_model_win(run):
    cbow, skipgram = run.by_rate[CBOW][:, 0], run.by_rate[SKIPGRAM][:, 0]
    assert cbow.max() > skipgram.min() + 0.2
    assert skipgram.max() > cbow.min() + 0.2
    assert abs(skipgram.max() - cbow.max()) < 0.1
