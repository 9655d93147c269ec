"""Lesson 13, answered rightly and wrongly with none of the helper's code."""

from math import log, log2, log10, sqrt
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.linalg import orthogonal_procrustes, svd

from tests.tutor.verdicts import deal
from w2v_lesson.tutor import kinds


def svd_layers(g, slip):
    kept = [1, 2] if slip == "weakest_layers_kept" else [0, 1]
    vector = [sqrt(g.strengths[i]) * g.left[i] for i in kept]
    if slip == "singular_values_not_rooted":
        vector = [g.strengths[i] * g.left[i] for i in kept]

    if slip == "svd_not_truncated":
        kept = [0, 1, 2]
    power = {"singular_values_left_out": 0, "singular_values_rooted_once": 0.5}.get(slip, 1)
    cell = sum(g.strengths[i] ** power * g.left[i] * g.right[i] for i in kept)
    return {"vector": vector, "cell": cell}


def smoothed_pmi(g, slip):
    totals = {"joint_for_conditional": sum(g.totals), "conditional_reversed": g.totals[g.j]}
    given = round(g.row[g.j] / totals.get(slip, sum(g.row)), 4)

    power = 1 if slip in ("pmi_not_smoothed", "power_of_the_share") else 0.75
    noise = g.totals[g.j] ** power / sum(total**power for total in g.totals)
    if slip == "power_of_the_share":
        noise **= 0.75
    noise = round(noise, 4)

    last_step = {"log_base": log10, "no_logarithm": float}.get(slip, log)
    return {"p_given_word": given, "p_noise": noise, "pmi": last_step(given / noise)}


def pair_by_hand(v, u, biases, count, cap, slip):
    """One pair's miss, weight and term."""
    score = sum(a * b for a, b in zip(v, u, strict=True))
    if slip != "glove_biases_left_out":
        score += sum(biases)
    targets = {
        "glove_count_not_logged": count,
        "log_base": log2(count),
        "glove_log_of_one_more": log(count + 1),
    }
    miss = score - targets.get(slip, log(count))
    if slip == "glove_miss_reversed":
        miss = -miss

    weight = (count / cap) ** (1 if slip == "glove_weight_without_power" else 0.75)
    if count > cap and slip != "glove_weight_not_capped":
        weight = 1

    terms = {
        "glove_miss_not_squared": weight * miss,
        "glove_weight_squared": (weight * miss) ** 2,
        "glove_not_weighted": miss * miss,
    }
    return {"miss": miss, "weight": weight, "term": terms.get(slip, weight * miss * miss)}


def glove_term(g, slip):
    return pair_by_hand(g.v, g.u, g.biases, g.count, 100, slip)


def rebuild(slip):
    def answer(table, d):
        left, strengths, right = svd(table)
        chosen = {
            "svd_not_truncated": range(len(strengths)),
            "weakest_layers_kept": range(len(strengths))[-d:],
            "one_layer_alone": [d - 1],
        }
        if slip == "singular_values_left_out":
            strengths = np.ones(d)
        if slip == "singular_values_rooted_once":
            strengths = np.sqrt(strengths)
        if slip == "svd_right_transposed":
            # This slip's result depends on the signs, so it needs the same routine as a student's.
            left, strengths, right = np.linalg.svd(table)
            right = right.T
        layers = chosen.get(slip, range(d))
        return sum(strengths[i] * np.outer(left[:, i], right[i]) for i in layers)

    return answer


def glove_loss(slip):
    def in_loops(counts, V_in, U_out, b_word, b_context, cap):
        loss = 0
        for (w, c), count in np.ndenumerate(counts):
            if count:
                biases = [b_word[w], b_context[c]]
                loss += pair_by_hand(V_in[w], U_out[:, c], biases, count, cap, slip)["term"]
        return loss

    def in_arrays(counts, V_in, U_out, b_word, b_context, cap):
        if slip == "glove_log_of_zero":
            miss = V_in @ U_out + b_word[:, None] + b_context - np.log(counts)
        else:
            miss = V_in @ U_out + b_word + b_context - np.log(np.maximum(counts, 1))
        return (np.clip(counts / cap, 0, 1) ** 0.75 * miss**2).sum()

    return in_arrays if slip in ("glove_log_of_zero", "glove_bias_by_column") else in_loops


def line_up(slip):
    def answer(moving, fixed):
        rotation, _ = orthogonal_procrustes(moving, fixed)
        left, strengths, right = svd(moving.T @ fixed)
        wrong = {
            "rotation_reversed": moving @ rotation.T,
            "wrong_run_rotated": fixed @ rotation.T,
            "rotation_stretches": moving @ left @ np.diag(strengths) @ right,
            "rotation_not_applied": rotation,
        }
        return wrong.get(slip, moving @ rotation)

    return answer


def every_slip(*solvers):
    cases = []
    for solver in solvers:
        slips = dict.fromkeys(mistake.id for mistake in kinds()[solver.__name__].all_mistakes())
        cases += [(solver, slip) for slip in [None, *slips]]
    return pytest.mark.parametrize(("solver", "slip"), cases)


def verdict(question, answer):
    return question.judge(question.collect(answer))


@every_slip(svd_layers, smoothed_pmi, glove_term)
def test_a_calculation_is_accepted_or_its_slip_is_named(solver, slip):
    showed = 0
    for seed in range(12):
        question = deal(solver.__name__, seed)
        g = SimpleNamespace(**question.given)
        answer = solver(g, slip)
        result = verdict(question, answer)
        # Some slips change nothing on one side of GloVe's cap.
        if answer == solver(g, None):
            assert result.correct, result
        else:
            assert result.mistake == slip, result
            showed += 1
    assert showed or slip is None


@every_slip(rebuild, glove_loss, line_up)
def test_a_function_is_accepted_or_its_slip_is_named(solver, slip):
    question = deal(solver.__name__)
    result = verdict(question, solver(slip))
    if slip is None:
        assert result.correct, result
    elif slip == question.kind.bug:
        assert result.status == "unanswered"
    else:
        assert result.mistake == slip, result
