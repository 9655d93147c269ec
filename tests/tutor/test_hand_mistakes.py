"""Lessons 1 to 5 on paper: right and wrong solutions written in plain Python, without the tutor."""

from math import exp, log, log2, log10, sqrt, tanh
from types import SimpleNamespace

import pytest

from tests.tutor.verdicts import deal


def total(values, r):
    return r(sum(r(value) for value in values))


def dot(a, b, r=float):
    return total((x * y for x, y in zip(a, b, strict=True)), r)


def mean(rows, divisor=None):
    return [sum(column) / (divisor or len(rows)) for column in zip(*rows, strict=True)]


def shares(logits, r=float, grow=exp):
    return [r(r(grow(z)) / total(map(grow, logits), r)) for z in logits]


def context(g, left=None, right=None):
    left, right = g.window if left is None else left, g.window if right is None else right
    return [w for i, w in enumerate(g.sentence) if -left <= i - g.t <= right and i != g.t]


def rows(g, words):
    return [g.V_in[g.words.index(w)] for w in words]


def scores(g, hidden, r=float):
    return [dot(hidden, column, r) for column in g.U_out.T]


def losses(g, inputs, targets, r=float):
    probs = shares(scores(g, [r(x) for x in mean(rows(g, inputs))], r), r)
    return [r(-log(probs[g.words.index(w)])) for w in targets]


def centre(g):
    return g.sentence[g.t]


def cbow(g, r=float):
    return losses(g, context(g), [centre(g)], r)[0]


def pmi(g, r=float, ln=log):
    chance = r(r(sum(g.counts[g.i]) / 20) * r(sum(g.counts[:, g.j]) / 20))
    return r(ln(r(r(g.counts[g.i, g.j] / 20) / chance)))


def bigram(g):
    return sum(f"{g.history} {g.next}" in " ".join(line) for line in g.lines)


def layer(g, x, r=float, bend=tanh):
    return {"x": x, "h": [r(bend(dot(x, w, r) + b)) for w, b in zip(g.W.T, g.b, strict=True)]}


def joined(g):
    return [*g.V_in[g.history[0]], *g.V_in[g.history[1]]]


def prediction(g, r=float, choose=max):
    hidden = mean(rows(g, context(g)))
    logits = scores(g, hidden, r)
    return {"hidden": hidden, "logits": logits, "predicted": g.words[logits.index(choose(logits))]}


# `r` is applied after every single operation: `float` for an exact answer, or rounding.
RIGHT = {
    "one_hot_product": lambda g, r: [dot([i == g.i for i in range(4)], c) for c in g.V_in.T],
    "cosine_by_hand": lambda g, r: r(dot(g.a, g.b) / sqrt(dot(g.a, g.a) * dot(g.b, g.b))),
    "tf_idf": lambda g, r: g.count * r(log(g.documents / g.containing)),
    "pmi_by_hand": pmi,
    "bigram_probability": lambda g, r: r(bigram(g) / sum(g.history in s for s in g.lines)),
    "hidden_layer": lambda g, r: layer(g, joined(g), r),
    "softmax_probs": lambda g, r: shares(g.logits, r),
    "cross_entropy": lambda g, r: r(-log(shares(g.logits, r)[g.targets[0]])),
    "perplexity_by_hand": lambda g, r: r(exp(r(total((-log(p) for p in g.probs), r) / 3))),
    "context_words": lambda g, r: context(g),
    "logit": lambda g, r: dot(g.V_in[g.i], g.U_out[:, g.j], r),
    "cbow_hidden": lambda g, r: [r(x) for x in mean(rows(g, context(g)))],
    "cbow_loss": cbow,
    "example_counts": lambda g, r: (1, len(context(g))),
    "window_pairs": lambda g, r: [(centre(g), w) for w in context(g)],
    "pair_count": lambda g, r: 2 * g.window * len(g.sentence) - g.window * (g.window + 1),
    "skipgram_loss": lambda g, r: r(sum(losses(g, [centre(g)], context(g), r)) / 2),
    "cbow_prediction": prediction,
    "softmax_cost": lambda g, r: {"weights": 2 * g.dim * g.size, "multiplications": g.dim * g.size},
}


def dealt(name, count):
    for seed in range(count):
        q = deal(name, seed)
        yield q, SimpleNamespace(**q.given)


@pytest.mark.parametrize("name", RIGHT)
def test_right_answers_pass_exact_or_rounded_after_every_operation(name):
    for q, g in dealt(name, 150):
        for r in float, lambda x: round(float(x), 4):
            assert q.check(RIGHT[name](g, r)).correct, q.seed


def wrapped(g):
    return [g.sentence[(g.t + j) % len(g.sentence)] for j in range(-g.window, g.window + 1) if j]


def length(v):
    return sqrt(dot(v, v))


WRONG = [
    ("context_words", "centre_included", lambda g: [*context(g), centre(g)]),
    ("context_words", "rightmost_dropped", lambda g: context(g, right=g.window - 1)),
    ("context_words", "window_wraps", wrapped),
    ("context_words", "window_as_width", lambda g: context(g, 1, 1)),
    ("example_counts", "cbow_as_pairs", lambda g: [len(context(g)), len(context(g))]),
    ("example_counts", "models_swapped", lambda g: [len(context(g)), 1]),
    ("window_pairs", "pairs_reversed", lambda g: [(w, centre(g)) for w in context(g)]),
    ("pair_count", "edges_ignored", lambda g: len(g.sentence) * g.window * 2),
    ("pair_count", "pairs_unordered", lambda g: RIGHT["pair_count"](g, float) / 2),
    ("logit", "both_from_v_in", lambda g: dot(g.V_in[g.i], g.V_in[g.j])),
    ("logit", "roles_swapped", lambda g: dot(g.V_in[g.j], g.U_out[:, g.i])),
    ("logit", "index_off_by_one", lambda g: dot(g.V_in[g.i], g.U_out[:, abs(g.j - 1)])),
    ("logit", "products_not_summed", lambda g: list(g.V_in[g.i] * g.U_out[:, g.j])),
    ("logit", "lost_sign", lambda g: dot(abs(g.V_in[g.i]), abs(g.U_out[:, g.j]))),
    ("logit", "probability_for_logit", lambda g: shares(scores(g, g.V_in[g.i]))[g.j]),
    ("logit", "hidden_activation", lambda g: scores(g, [tanh(x) for x in g.V_in[g.i]])[g.j]),
    (
        "logit",
        "cosine_for_logit",
        lambda g: scores(g, g.V_in[g.i])[g.j] / length(g.V_in[g.i]) / length(g.U_out[:, g.j]),
    ),
    ("cbow_hidden", "context_summed", lambda g: mean(rows(g, context(g)), 1)),
    ("cbow_hidden", "divided_by_full_window", lambda g: mean(rows(g, context(g)), 2 * g.window)),
    ("cbow_loss", "minus_sign_lost", lambda g: -cbow(g)),
    ("cbow_loss", "loss_of_predicted_word", lambda g: min(losses(g, context(g), g.words))),
    ("cbow_loss", "centre_included", lambda g: losses(g, [centre(g), *context(g)], [centre(g)])[0]),
    ("cbow_prediction", "lowest_logit", lambda g: prediction(g, choose=min)),
    (
        "cbow_prediction",
        "true_word_for_predicted",
        lambda g: prediction(g) | {"predicted": centre(g)},
    ),
    ("skipgram_loss", "sum_for_mean", lambda g: sum(losses(g, [centre(g)], context(g)))),
    ("skipgram_loss", "context_as_input", lambda g: sum(losses(g, context(g), context(g))) / 2),
    ("softmax_probs", "no_exponential", lambda g: shares(g.logits, grow=float)),
    ("softmax_probs", "sigmoid_per_word", lambda g: [1 / (1 + exp(-z)) for z in g.logits]),
    ("softmax_probs", "softmax_not_normalised", lambda g: [exp(z) for z in g.logits]),
    ("cross_entropy", "log_base", lambda g: -log2(shares(g.logits)[g.targets[0]])),
    ("pmi_by_hand", "log_base", lambda g: pmi(g, ln=log10)),
    ("pmi_by_hand", "no_logarithm", lambda g: pmi(g, ln=float)),
    ("pmi_by_hand", "positive_pmi", lambda g: max(0, pmi(g))),
    ("tf_idf", "idf_upside_down", lambda g: g.count * log(g.containing / g.documents)),
    ("tf_idf", "idf_alone", lambda g: log(g.documents / g.containing)),
    ("cosine_by_hand", "dot_for_cosine", lambda g: dot(g.a, g.b)),
    ("cosine_by_hand", "no_square_root", lambda g: dot(g.a, g.b) / dot(g.a, g.a) / dot(g.b, g.b)),
    ("cosine_by_hand", "lengths_added", lambda g: dot(g.a, g.b) / (length(g.a) + length(g.b))),
    ("perplexity_by_hand", "two_raised_to_nats", lambda g: 2 ** (-sum(map(log, g.probs)) / 3)),
    ("perplexity_by_hand", "perplexities_averaged", lambda g: sum(1 / p for p in g.probs) / 3),
    ("bigram_probability", "divided_by_corpus", lambda g: bigram(g) / 14),
    (
        "bigram_probability",
        "condition_reversed",
        lambda g: bigram(g) / sum(g.next in s for s in g.lines),
    ),
    ("hidden_layer", "tanh_left_out", lambda g: layer(g, joined(g), bend=float)),
    ("hidden_layer", "history_reversed", lambda g: layer(g, joined(g)[2:] + joined(g)[:2])),
    ("softmax_cost", "one_matrix_counted", lambda g: {"weights": g.size * g.dim}),
]


@pytest.mark.parametrize(("name", "mistake", "solve"), WRONG, ids=[f"{n}-{m}" for n, m, _ in WRONG])
def test_a_wrong_solution_is_named(name, mistake, solve):
    named = 0
    for q, g in dealt(name, 25):
        answer = solve(g)
        # Some mistakes change nothing on some numbers, such as wrapping far from an edge.
        if q.collect(answer) != q.collect(RIGHT[name](g, float)):
            result = q.check(answer)
            assert (result.correct, result.mistake) == (False, mistake), q.seed
            named += 1
    assert named >= 5
