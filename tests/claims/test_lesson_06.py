"""Two dimensions are enough for the toy corpus, and the rates behave alike, from other starts."""

import numpy as np
import pytest

pytestmark = pytest.mark.slow

TWINS = ["cat dog", "king queen", "milk water", "tea wine", "fish meat", "bread cake"]


@pytest.fixture(scope="module")
def names(lesson):
    return lesson("06", until="def train(")


@pytest.mark.parametrize("seed", [1, 2])
def test_each_word_ends_nearest_to_its_twin(names, seed):
    vectors = names.train(rate=0.1, epochs=400, seed=seed)[1][-1]
    for word, twin in map(str.split, TWINS):
        distances = np.linalg.norm(vectors - vectors[names.vocab.index(word)], axis=1)
        _, nearest, second = distances.argsort()[:3]
        assert names.vocab[nearest] == twin
        assert distances[second] > 2 * distances[nearest]


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_low_rate_crawls_and_a_high_one_explodes(names, seed):
    with np.errstate(over="ignore", invalid="ignore"):
        slow, good, wild = (names.train(rate, epochs=40, seed=seed)[0] for rate in [0.01, 0.1, 2])
    assert good[-1] < 2 < slow[-1]
    assert np.nanmax(wild) > 1_000_000
