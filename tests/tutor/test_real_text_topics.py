"""The questions of lessons 9 to 11, against right and wrong answers worked out afresh."""

import math
import statistics

import pytest

from tests.tutor.verdicts import deal
from w2v_lesson.vectors import Vectors


def expect(question, answer, mistake=None):
    result = question.check(answer)
    assert (result.correct, result.mistake) == (mistake is None, mistake), (question.seed, result)


@pytest.mark.parametrize("seed", range(25))
def test_an_analogy_by_hand(seed):
    q = deal("analogy_by_hand", seed)
    words = q.given["words"]
    point = {w: complex(*row) for w, row in zip(words, q.given["V_in"], strict=True)}
    a, b, c = (point[w] for w in words[:3])
    target = b / abs(b) - a / abs(a) + c / abs(c)

    def steps(target=target, among=words[3:], power=1, divide=True):
        score = {w: (point[w] * target.conjugate()).real / abs(point[w]) ** power for w in among}
        best = max(score, key=score.get)
        cosine = (point[best] / target).real * abs(target) / abs(point[best])
        cosine *= 1 if divide else abs(target)
        return {"target": [target.real, target.imag], "answer": best, "cosine": round(cosine, 4)}

    expect(q, steps())
    expect(q, steps(among=words), "query_words_left")
    expect(q, steps(power=0), "dot_for_cosine")
    expect(q, steps(divide=False), "dot_for_cosine")
    for wrong, mistake in [
        (b - a + c, "analogy_not_normalised"),
        (a / abs(a) - b / abs(b) + c / abs(c), "analogy_backwards"),
    ]:
        expect(q, {"target": [wrong.real, wrong.imag]}, mistake)
    assert Vectors(words, q.given["V_in"]).analogy(*words[:3])[0][0] == steps()["answer"]


def solver(rule_out=True, scale_query=True, cosine=True, backwards=False):
    def solve(a, b, c, words, V_in):
        raw = dict(zip(words, V_in, strict=True))
        v = {w: row / math.hypot(*row) if scale_query else row for w, row in raw.items()}
        target = v[c] + (v[a] - v[b] if backwards else v[b] - v[a])
        candidates = set(words) - ({a, b, c} if rule_out else set())
        return max(candidates, key=lambda w: raw[w] @ target / (math.hypot(*raw[w]) ** cosine))

    return solve


def winner(beats):
    return lambda a, b: "first" if beats(a, b) else "second" if beats(b, a) else "unclear"


def pieces(text, n):
    return ["".join(run) for run in zip(*(text[i:] for i in range(n)), strict=False)]


FUNCTIONS = [
    ("solve_analogy", solver(), None),
    ("solve_analogy", solver(rule_out=False), "query_words_left"),
    ("solve_analogy", solver(scale_query=False), "analogy_not_normalised"),
    ("solve_analogy", solver(scale_query=False, cosine=False), "analogy_not_normalised"),
    ("solve_analogy", solver(cosine=False), "dot_for_cosine"),
    ("solve_analogy", solver(backwards=True), "analogy_backwards"),
    ("clear_winner", winner(lambda a, b: all(x > y for x in a for y in b)), None),
    ("clear_winner", winner(lambda a, b: all(x >= y for x in a for y in b)), "tie_counted_as_win"),
    ("clear_winner", winner(lambda a, b: sum(a) > sum(b)), "means_compared"),
    ("clear_winner", winner(lambda a, b: sorted(a)[-1] > sorted(b)[-1]), "best_seeds_compared"),
    ("clear_winner", winner(lambda a, b: all(map(float.__gt__, a, b))), "seeds_paired"),
    ("subwords", lambda word, n: pieces("<" + word + ">", n), None),
    ("subwords", pieces, "no_boundary_marks"),
    ("subwords", lambda word, n: pieces("<" + word, n), "last_subword_dropped"),
]


@pytest.mark.parametrize(("name", "function", "mistake"), FUNCTIONS)
def test_functions(name, function, mistake):
    for seed in None, *range(5):
        expect(deal(name, seed), function, mistake)


@pytest.mark.parametrize("seed", range(25))
def test_rank_correlation(seed):
    q = deal("rank_correlation", seed)
    ratings, cosines = q.given["ratings"].tolist(), q.given["cosines"].tolist()
    x, y = ([sorted(values).index(v) + 1 for v in values] for values in (ratings, cosines))
    right = {"rating_ranks": x, "cosine_ranks": y, "spearman": statistics.correlation(x, y)}
    expect(q, right)
    expect(q, right | {"rating_ranks": [6 - r for r in x]}, "ranked_from_the_top")
    expect(q, right | {"cosine_ranks": [y.index(r) + 1 for r in range(1, 6)]}, "order_for_ranks")
    pearson = statistics.correlation(ratings, cosines)
    expect(q, right | {"spearman": pearson}, "pearson_for_spearman")
    gaps = sum(abs(a - b) for a, b in zip(x, y, strict=True))
    expect(q, right | {"spearman": 1 - gaps / 20}, "gaps_not_squared")


@pytest.mark.parametrize("seed", range(25))
def test_counting_questions(seed):
    q = deal("accuracy_and_coverage", seed)
    right, total = q.given["right"], q.given["total"]
    tried = right + q.given["wrong"]
    expect(q, {"coverage": tried / total, "accuracy": right / tried})
    expect(q, {"coverage": tried / total, "accuracy": right / total}, "skipped_counted_wrong")
    expect(q, {"coverage": (total - tried) / total}, "skipped_for_covered")
    expect(q, {"coverage": tried / total * 100}, "coverage_in_per_cent")

    q = deal("logits_per_epoch", seed)
    tokens, window, k = (q.given[key] for key in ("tokens", "window", "k"))
    once, offsets = tokens + tokens * k, range(-window, window + 1)
    expect(q, {"cbow": once, "skipgram": sum(once for i in offsets if i)})
    expect(q, {"cbow": once, "skipgram": sum(once for i in offsets)}, "centre_counted_as_pair")
    expect(q, {"cbow": once, "skipgram": sum(once for i in offsets if i > 0)}, "one_side_counted")
    expect(q, {"cbow": once - tokens}, "true_word_not_counted")

    q = deal("decayed_rate", seed)
    first, tokens, epoch, read = (q.given[key] for key in ("first", "tokens", "epoch", "read"))
    per_token = first / (tokens * q.given["epochs"])
    fallen = per_token * (tokens * (epoch - 1) + read)
    expect(q, round(first - fallen, 4))
    expect(q, fallen, "rate_rises")
    expect(q, first - fallen - per_token * tokens, "current_epoch_counted")
    expect(q, first * (tokens - read) / tokens, "rate_restarts")
