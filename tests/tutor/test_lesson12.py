"""The questions of lesson 12, against right and wrong answers worked out afresh."""

import math
from fractions import Fraction

import numpy as np
import pytest

from tests.tutor.verdicts import deal, verdict
from w2v_lesson.vectors import Subwords, Vectors


@pytest.mark.parametrize("seed", [None, *range(20)])
def test_two_words_from_their_pieces(seed):
    q = deal("word_from_pieces", seed)
    table = dict(zip(q.given["pieces"], q.given["table"], strict=True))
    known, unseen, own = (q.given[key] for key in ("known_word", "unseen_word", "own"))
    of_known = [row for piece, row in table.items() if piece in f"<{known}>"]
    of_unseen = [row for piece, row in table.items() if piece in f"<{unseen}>"]
    inner = [row for piece, row in table.items() if piece in known]
    right = {"known": (own + sum(of_known)) / 5, "unseen": sum(of_unseen) / len(of_unseen)}
    assert verdict(q, right) is True
    for step, value, mistake in [
        ("known", own + sum(of_known), "pieces_summed"),
        ("known", sum(of_known) / 4, "own_row_left_out"),
        ("known", (own + sum(of_known)) / 4, "own_row_not_counted"),
        ("known", (own + sum(inner)) / 3, "marked_pieces_left_out"),
        ("unseen", sum(of_unseen), "pieces_summed"),
        ("unseen", sum(of_unseen) / len(unseen), "unknown_pieces_counted"),
        ("unseen", (own + sum(of_unseen)) / (len(of_unseen) + 1), "own_row_borrowed"),
    ]:
        assert verdict(q, right | {step: value}) == mistake
    helper = Vectors([known], [right["known"]], Subwords(table, q.given["table"], 3, 3))
    assert np.allclose(helper[unseen], right["unseen"])


@pytest.mark.parametrize("seed", [None, *range(20)])
def test_a_phrase_score(seed):
    q = deal("phrase_score", seed)
    N, a, b, both, delta = map(q.given.get, ["tokens", "first", "second", "together", "discount"])
    chance = Fraction(a, N) * Fraction(b, N)
    right = {"by_chance": float(N * chance), "score": round((both - delta) / a / b * N, 2)}
    assert verdict(q, right) is True
    for step, value, mistake in [
        ("by_chance", a / N + b / N, "word_counts_added"),
        ("by_chance", float(chance), "chance_for_count"),
        ("score", both / a / b * N, "discount_left_out"),
        ("score", both / a / b * N - delta, "discount_after_dividing"),
        ("score", math.log(both - delta) - math.log(N * chance), "phrase_score_logged"),
    ]:
        assert verdict(q, right | {step: value}) == mistake


def from_table(marks="<>", extra=1, collect=list, divide=lambda rows, pieces: len(rows)):
    def unseen_vector(word, table, shortest, longest):
        text = marks[:1] + word + marks[1:]
        ends = range(len(text) + 1)
        pieces = collect(
            text[i:j] for i in ends for j in ends if shortest <= j - i < longest + extra
        )
        rows = [table[piece] for piece in pieces if piece in table]
        return sum(rows) / divide(rows, pieces)

    return unseen_vector


def join_by_popping(tokens, phrases):
    waiting, done = list(tokens), []
    while waiting:
        token = waiting.pop(0)
        if waiting and (token, waiting[0]) in phrases:
            token += "_" + waiting.pop(0)
        done.append(token)
    return done


def join_without_skipping(tokens, phrases):
    following = [*tokens[1:], None]
    return [f"{a}_{b}" if (a, b) in phrases else a for a, b in zip(tokens, following, strict=True)]


def join_over_pairs_only(tokens, phrases):
    done, skip = [], False
    for pair in zip(tokens, tokens[1:], strict=False):
        if not skip:
            done.append("_".join(pair) if pair in phrases else pair[0])
        skip = not skip and pair in phrases
    return done


def join_every_pair(tokens, phrases):
    done = []
    for before, token, after in zip([None, *tokens], tokens, [*tokens[1:], None], strict=False):
        if (token, after) in phrases:
            done.append(f"{token}_{after}")
        elif (before, token) not in phrases:
            done.append(token)
    return done


def join_by_replacing(tokens, phrases):
    text = " ".join(tokens)
    for a, b in phrases:
        text = text.replace(f"{a} {b}", f"{a}_{b}")
    return text.split()


def join_either_way(tokens, phrases):
    return join_by_popping(tokens, phrases + [pair[::-1] for pair in phrases])


@pytest.mark.parametrize(
    ("name", "function", "expected"),
    [
        ("unseen_vector", from_table(), True),
        ("unseen_vector", from_table(marks=""), "marked_pieces_left_out"),
        ("unseen_vector", from_table(extra=0), "longest_pieces_dropped"),
        ("unseen_vector", from_table(collect=set), "repeated_piece_once"),
        ("unseen_vector", from_table(divide=lambda rows, pieces: 1), "pieces_summed"),
        ("unseen_vector", from_table(divide=lambda _, cut: len(cut)), "unknown_pieces_counted"),
        ("unseen_vector", from_table(extra=9), None),
        ("unseen_vector", lambda *given: from_table()(*given).mean(), "pieces_mean_without_axis"),
        ("join_phrases", join_by_popping, True),
        ("join_phrases", lambda tokens, phrases: tokens[:], "no_phrase_joined"),
        ("join_phrases", join_without_skipping, "second_word_kept"),
        ("join_phrases", join_over_pairs_only, "last_token_lost"),
        ("join_phrases", join_every_pair, "overlapping_phrases"),
        ("join_phrases", join_by_replacing, "phrases_chained"),
        ("join_phrases", join_either_way, "phrase_order_ignored"),
    ],
)
def test_functions(name, function, expected):
    for seed in None, *range(5):
        assert verdict(deal(name, seed), function) == expected, seed
