"""What the lesson says of GloVe holds from other starts. Its race shows two seeds itself."""

import pytest

import w2v_lesson as w2v

pytestmark = pytest.mark.slow

REAL_TEXT = ("w2v.load_corpus(", "w2v.score_pairs(")


@pytest.fixture(scope="module")
def names(lesson):
    return lesson("13", until="def glove", skip=REAL_TEXT)


def cosines_of_cat(names, counts, seed):
    vectors, losses = names.glove(counts, seed=seed)
    assert losses[-1] < 0.005
    cat = vectors[names.menu.index("cat")]
    return [w2v.cosine(cat, vectors[names.menu.index(word)]) for word in ["dog", "king"]]


@pytest.mark.parametrize("seed", range(1, 6))
def test_cat_lands_on_dog_and_points_away_from_king(names, seed):
    dog, king = cosines_of_cat(names, names.X, seed)
    assert dog > 0.99
    assert king < -0.5


def test_glove_learns_nothing_from_pairs_that_never_meet(names):
    usual_meals = [meal for meal in names.meals if names.meals.count(meal) == names.usual]
    words, counts = names.count_pairs(usual_meals)
    assert words == names.menu
    _, king = cosines_of_cat(names, counts, seed=0)
    assert king > 0.9
