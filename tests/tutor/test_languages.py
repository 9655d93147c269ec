"""Every question is the same in every language, and says all that it says in that language."""

import re
from html import unescape

import pytest

import w2v_lesson as w2v
from w2v_lesson.language import available, clauses, either, listed, sentences, speaking
from w2v_lesson.tutor import deal, kinds, mistake_titles, names
from w2v_lesson.tutor.data import leaves, to_data

# Code, and words that are quoted as data, are the same in every language.
QUOTED = re.compile(r"(?s)<(code|pre|i)\b.*?</\1>|“[^”]*”|\bfor [\w, ]+ in\b")
GRAMMAR = "the|of|is|are|and|or|then|with|to|for|from|by|it|its|not|each|that|this|which|what|your"
ENGLISH = re.compile(rf"(?ai)\b({GRAMMAR})\b|(\b[a-z]{{3,}},? ){{3}}[a-z]{{3,}}\b")
NUMBER = re.compile(r"\d+(?:\.\d+)?")


def crashing(*args, **kwargs):
    return 1 / 0


def answers(question):
    """The right answer, every known mistake, and answers that are blank, odd or just wrong."""
    found = [question.model_data()]
    found += [question.model_data(mistake.id) for mistake in question.kind.all_mistakes()]
    odd = [..., None, "?", 987.6, [987.6, 1], float("nan"), {"x": 1}]
    if question.category == "calculation":
        right = {part.name: question.values[part.name] for part in question.parts}
        for name, value in right.items():
            odd += [right | {name: value * 2}, right | {name: "?"}, {name: value}]
    if question.category == "function":
        odd += [crashing, lambda *args, **kwargs: 0, lambda *args, **kwargs: args[0]]
    return found + [question.collect(answer) for answer in odd]


def verdict(result):
    return result.status, result.mistake, result.credit, result.steps, result.unreadable


def prose(html, question):
    """What is left of it without code, quotations and the words that were dealt."""
    text = unescape(re.sub(r"<[^>]+>", " ", QUOTED.sub(" ", html)))
    for dealt in leaves(to_data(getattr(question, "values", []))):
        if isinstance(dealt, str):
            text = re.sub(rf"(?a)\b{re.escape(dealt)}\b", "", text)
    return text


def numbers(html):
    return set(NUMBER.findall(re.sub(r"<[^>]+>", " ", html)))


@pytest.mark.parametrize("name", names())
def test_a_seed_deals_one_question_in_every_language_and_chinese_has_no_english_left(name):
    for seed in [None] if deal(name).category == "function" else [None, 7, 8]:
        english = deal(name, seed)
        given = answers(english)
        dealt = english.fingerprint, numbers(english.statement), numbers(english.worked)
        verdicts = [verdict(english.judge(data)) for data in given]
        with speaking("zh"):
            question = deal(name, seed)
            results = [question.judge(data) for data in given]
            shown = [question._repr_html_(), *(question.hint().html for _ in range(3))]
            shown += [result._repr_html_() for result in results]
            assert dealt == (
                question.fingerprint,
                numbers(question.statement),
                numbers(question.worked),
            )
            # A question that was dealt before the language changed speaks the new one.
            assert english._repr_html_() == shown[0]
        assert list(map(verdict, results)) == verdicts
        left = {text for html in shown if ENGLISH.search(text := prose(html, question))}
        assert not left


def test_the_mistakes_titles_follow_the_language():
    english = mistake_titles()
    with speaking("zh"):
        chinese = mistake_titles()
    assert chinese.keys() == english.keys()
    assert not [title for title in chinese.values() if title.isascii()]


def test_a_model_answer_has_no_prose_to_translate():
    sources = [kind.source for kind in kinds().values() if kind.category == "function"]
    assert not re.findall(r'#.*[a-z]{3}.*|"""', "\n".join(sources))


def test_lists_and_sentences_are_joined_in_the_way_of_the_language():
    def joined():
        return [sentences("A", "", "B"), listed("abc"), either("ab"), clauses("ab"), listed([])]

    assert joined() == ["A B", "a, b, c", "a or b", "a; b", ""]
    with speaking("zh"):
        assert joined() == ["AB", "a、b、c", "a 或 b", "a；b", ""]


@pytest.mark.parametrize("language", available())
def test_a_students_braces_are_not_taken_for_fields(language):
    with speaking(language):
        assert "{before}" in w2v.check("cbow_loss", {"hidden": "{before}"}, remember=False).message
