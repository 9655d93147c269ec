"""Lesson 12's findings with another seed and, to be quick, under half of the text."""

import pytest

import w2v_lesson as w2v
from w2v_lesson.vectors import pieces

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def run(lesson):
    corpus = w2v.load_corpus("english").head(1_200_000)
    return lesson("12", until="def join", seed=2, corpus=corpus)


@pytest.mark.parametrize("word", ["a", "cats", "banana", "unhelpfully", "词向量"])
def test_the_lesson_cuts_the_pieces_that_the_helper_and_gensim_do(run, word):
    fasttext = pytest.importorskip("gensim.models.fasttext")
    theirs = fasttext.compute_ngrams(word, 3, 6)
    assert sorted(run.pieces(word)) == sorted(pieces(word)) == sorted(theirs)


def test_subwords_gain_on_grammar_and_lose_on_meaning(run):
    grammar, meaning, _ = run.scores["Whole words"]
    assert run.scores["Subwords"][0] > grammar + 0.3
    assert run.scores["Subwords"][1] < meaning


def test_spelling_alone_beats_whole_words_on_grammar_and_on_nothing_else(run):
    grammar, meaning, wordsim = run.scores["Spelling alone"]
    assert run.scores["Whole words"][0] + 0.1 < grammar < run.scores["Subwords"][0]
    assert meaning < 0.02
    assert abs(wordsim) < 0.2


def test_a_slip_at_the_end_is_forgiven_more_often_than_one_in_the_middle(run):
    end, middle = run.found.values()
    assert end > 0.7 > 0.4 > middle


def test_an_unseen_chinese_word_lands_among_those_with_its_character(run):
    assert "轮船" not in run.by_character
    assert all("船" in word for word, _ in run.by_character.most_similar("轮船", 4))


def test_gensim_scores_and_joins_the_same_phrases(run):
    phrases = pytest.importorskip("gensim.models.phrases")
    counts = run.word_count
    for a, b in [("new", "york"), ("of", "the"), ("hot", "dog")]:
        # gensim scales by its vocabulary's size, where the original program takes the tokens.
        theirs = phrases.original_scorer(
            counts[a], counts[b], run.pair_count[a, b], len(run.corpus), 5, None
        )
        assert run.score(a, b) == pytest.approx(theirs)
    joiner = phrases.Phrases([["x"]], threshold=0.5).freeze()
    joiner.phrasegrams = {f"{a}_{b}": 1 for a, b in run.phrases}
    assert [run.join(line) for line in run.lines[:500]] == [joiner[x] for x in run.lines[:500]]
