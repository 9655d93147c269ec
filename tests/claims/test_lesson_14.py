"""Lesson 14's findings on another seed, and the gensim code that it shows but does not run."""

import inspect
import math
import re
from collections import Counter
from pathlib import Path

import nbformat
import numpy as np
import pytest

import w2v_lesson as w2v

pytestmark = pytest.mark.slow

NOTEBOOK = Path(__file__).parents[2] / "notebooks" / "14_vectors_at_work.ipynb"


@pytest.fixture(scope="module")
def run(lesson):
    return lesson("14", until="def in_context", seed=2)


@pytest.fixture(scope="module")
def gensim_section():
    (cell,) = [c for c in nbformat.read(NOTEBOOK, 4).cells if "### gensim" in c.source]
    return cell.source.partition("### gensim")[2].partition("### PyTorch")[0]


def test_the_sparse_products_are_the_formula(run):
    tokens = {title: w2v.tokenize(lead, segment=False) for title, lead in run.leads.items()}
    containing = Counter(word for lead in tokens.values() for word in set(lead))
    expected = np.zeros(100)
    for word in tokens["Tiger"]:
        if word in run.vectors:
            expected += math.log(len(tokens) / containing[word]) * run.vectors[word]
    found = run.documents["Vectors"][run.titles.index("Tiger")]
    assert found == pytest.approx(expected / np.linalg.norm(expected), abs=1e-6)


@pytest.mark.parametrize("method", ["Keywords", "Vectors"])
def test_the_shares_add_up_to_the_cosine(run, method):
    hits = run.explain("big cat with stripes", method)
    assert [sum(shares.values()) for _, _, shares in hits] == pytest.approx([c for _, c, _ in hits])
    assert len(hits) == 5
    assert run.explain("", method) == run.explain("zzzz", method) == []


def test_the_two_searches_are_level_and_their_sum_beats_both(run):
    keywords, vectors, both = (passed.mean() for passed in run.passed.values())
    assert abs(keywords - vectors) < 0.04
    assert both > max(keywords, vectors) + 0.03


def test_vectors_win_with_few_labels_and_keywords_with_many(run):
    keywords, vectors = run.curves.values()
    assert (vectors[:3].min(axis=1) > keywords[:3].max(axis=1)).all()
    assert keywords[-1].min() > vectors[-1].max() + 0.02


def test_no_test_definition_is_a_line_of_the_training_text_or_a_training_example(run):
    texts = np.array(run.texts)
    assert not {*texts[run.test]} & {*texts[~run.test]}
    lines = set(map(tuple, run.corpus.lines()))
    assert not lines & {tuple(w2v.tokenize(text)) for text in texts[run.test]}
    assert len(run.corpus) + len(w2v.load_corpus("english", parts=["wordnet"])) == len(
        w2v.load_corpus("english")
    )


def test_attention_tells_the_senses_apart_better_than_the_average(run):
    music = run.vectors[["jazz", "singer", "guitar"]].sum(axis=0)
    stone = run.vectors[["granite", "limestone", "mineral"]].sum(axis=0)
    leans = {}
    for sentence, clue in zip(run.sentences, ["band", "lava"], strict=True):
        v, context, rows = run.look_up("rock", sentence)
        weights, h = run.attend(v, rows)
        assert context[weights.argmax()] == clue
        for name, vector in [("attention", v + h), ("average", v + rows.mean(axis=0))]:
            leans[clue, name] = w2v.cosine(vector, music) - w2v.cosine(vector, stone)
    assert leans["band", "attention"] > 0 > leans["lava", "attention"]
    assert leans["band", "attention"] > leans["band", "average"] + 0.1


def test_the_gensim_code_runs(run, gensim_section, tmp_path, monkeypatch):
    pytest.importorskip("gensim")
    monkeypatch.chdir(tmp_path)
    (code,) = re.findall(r"(?s)```python\n(.*?)```", gensim_section)
    names = {"w2v": w2v, "vectors": run.vectors, "corpus": run.corpus.head(10_000)}
    exec(code, names)
    ours = dict(run.vectors.most_similar("violin", 3))
    assert dict(names["wv"].most_similar("violin", topn=3)) == pytest.approx(ours, abs=1e-5)
    assert np.array_equal(names["theirs"]["the"], names["model"].wv["the"])
    model, settings = names["model"], run.vectors.settings
    assert (model.sg, model.hs, model.negative) == (1, 0, settings.negatives)
    assert (model.window, model.epochs) == (settings.window, settings.epochs)
    assert (model.alpha, model.sample) == (settings.learning_rate, settings.subsample)


def test_the_table_gives_gensims_own_names_and_defaults(gensim_section):
    parameters = inspect.signature(pytest.importorskip("gensim").models.Word2Vec).parameters
    rows = [line.split("|") for line in gensim_section.splitlines() if line.startswith("|")]
    stated = re.findall(r"(\w+)=([\d.]+)", " ".join(row[3] for row in rows))
    assert len(stated) == 10
    assert {name: float(value) for name, value in stated} == {
        name: parameters[name].default for name, _ in stated
    }
