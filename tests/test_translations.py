"""Every language says all that the English does, from the same code and with the same numbers."""

import ast
import re
from base64 import b64decode
from collections import Counter
from html import unescape

import nbformat
import polib
import pytest
from hypothesis import given
from hypothesis import strategies as st

import w2v_lesson as w2v
from tools import catalogues, passages
from tools.catalogues import ROOT
from tools.losses import losses
from tools.translate import faults, updated
from tools.twins import twin
from w2v_lesson import language

LANGUAGES = language.available()[1:]
SOURCES = sorted([*ROOT.glob("notebooks/*.ipynb"), *ROOT.glob("solutions/*.ipynb")])
ENGLISH = SOURCES + sorted(ROOT.glob("exercises/*.ipynb"))
in_every_language = pytest.mark.parametrize("code", LANGUAGES)


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda p: f"{p.parent.name}/{p.name}")


def code_cells(path, code="en"):
    notebook = nbformat.read(language.edition(path.parent, code) / path.name, 4)
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


@in_every_language
@pytest.mark.parametrize("name", catalogues.english())
def test_no_translation_is_missing_stale_or_broken(name, code):
    assert faults(catalogues.read(name, code), catalogues.english()[name]) == []


@in_every_language
def test_no_catalogue_or_twin_outlives_its_source(code):
    assert set(catalogues.stored(code)) <= set(catalogues.english())
    assert {path.parent.parent / path.name for path in ROOT.glob(f"*/{code}/*.ipynb")} <= {*ENGLISH}


@in_every_language
def test_the_helpers_catalogues_agree(code):
    said = {}
    for name in catalogues.stored(code):
        if not catalogues.is_for_notebook(name):
            for entry in catalogues.read(name, code).translated_entries():
                said.setdefault(entry.msgid, set()).add(entry.msgstr)
    assert {english: ways for english, ways in said.items() if len(ways) > 1} == {}


@in_every_language
@each(SOURCES)
def test_a_twin_is_what_its_catalogue_gives(path, code):
    stored = nbformat.read(path.parent / code / path.name, 4).cells
    made = twin(path, code).cells
    assert [(c.source, c.metadata) for c in stored] == [(c.source, c.metadata) for c in made]


class WithoutWords(ast.NodeTransformer):
    def visit_Constant(self, node):
        return ast.Constant("") if isinstance(node.value, str) else node

    def visit_JoinedStr(self, node):
        fields = [part.value for part in node.values if isinstance(part, ast.FormattedValue)]
        return ast.Constant(str(sorted({ast.dump(self.visit(field)) for field in fields})))


def skeleton(source):
    return ast.dump(WithoutWords().visit(ast.parse(source)))


@in_every_language
@each(ENGLISH)
def test_a_twin_runs_the_same_code_and_sets_its_own_language(path, code):
    line = f'w2v.set_language("{code}")'
    cells = code_cells(path, code)
    assert not cells or line in cells[0].source
    translated = [skeleton(cell.source.replace(line, "")) for cell in cells]
    assert translated == [skeleton(cell.source) for cell in code_cells(path)]


def shown(cell):
    """The text of a cell's outputs, with that of any drawings in them."""
    text = ""
    for output in cell.outputs:
        data = output.get("data", {"text/plain": output.get("text")})
        if "text/html" not in data:
            text += data.get("text/plain", "") + "\n"
            continue
        html = data["text/html"]
        for drawing in re.findall(r"data:image/svg\+xml;base64,([^\"]+)", html):
            html += b64decode(drawing).decode()
        text += unescape(re.sub(r"(?s)<style.*?</style>|<[^>]*>", " ", html)) + "\n"
    return text


def numbers(cell):
    return Counter(re.findall(r"(?<![A-Za-z\d_])\d+(?:[.,]\d+)*", shown(cell)))


@in_every_language
@each(ENGLISH)
def test_a_twin_shows_the_same_numbers(path, code):
    differences = []
    for original, translated in zip(code_cells(path), code_cells(path, code), strict=True):
        is_stopwatch = "nbval-ignore-output" in original.metadata.get("tags", [])
        lost = numbers(original) - numbers(translated)
        added = numbers(translated) - numbers(original)
        if (lost or added) and not is_stopwatch:
            differences.append((original.source[:60], dict(lost), dict(added)))
    assert differences == []


def test_a_changed_sentence_is_stale_and_keeps_its_translation_to_start_from():
    catalogue = polib.POFile()
    catalogue.append(polib.POEntry(msgid="Allow 35 minutes.", msgstr="大约需要 35 分钟。"))
    english = ["Allow 40 minutes.", "Summary"]
    assert len(faults(catalogue, english)) == 3
    catalogue = updated(catalogue, english, "zh")
    assert catalogue[0].msgstr == "大约需要 35 分钟。"
    assert faults(catalogue, english) == [
        "stale (fuzzy): 'Allow 40 minutes.'",
        "missing: 'Summary'",
    ]


@pytest.mark.parametrize(
    ("english", "translation", "fault"),
    [
        ("Hint {given} of {most}.", "提示 {given}。", "loses the field {most}"),
        ("loss {loss:.4f}", "损失 {loss:.2f}", "has an unknown field {loss:.2f}"),
        ("See [here](a.ipynb).", "见这里。", "loses the link ](a.ipynb)"),
        ("Keep `V_in`.", "保留 `U_out`。", "loses the code `V_in`"),
        ("It is $d = 3$.", "它是 $d = 4$。", "loses the formula $d = 3$"),
        ("It is 2.5743.", "它是 2.5734。", "loses the number 2.5743"),
        ("## Summary", "# 小结", "changes the level of a heading"),
        ("| a b | c |", "| 甲 |", "changes the number of columns"),
        ("**Try it.** Go", "**试一试。**去", "needs a space or punctuation outside **试一试。**"),
    ],
)
def test_a_loss_is_named(english, translation, fault):
    assert fault in losses(english, translation)


@given(st.text(st.characters(codec="utf-8", exclude_categories=["Cc"], include_characters="\n\t")))
def test_a_translated_string_stays_one_string_whatever_it_holds(text):
    source = 'word = "猫"; title = ("two " "parts")\nlabel = f"for {word}"'
    doubled = text.replace("{", "{{").replace("}", "}}")
    translations = {"two parts": text, "for {word}": doubled + "{word}"}
    names = {}
    exec(passages.code(source, translations.get), names)
    assert (names["title"], names["label"]) == (text, text + "猫")


def test_the_language_can_change_at_any_time_and_changes_back():
    with language.speaking("zh"), pytest.raises(KeyError, match="词表里没有 'Quick'"):
        w2v.one_hot("Quick", ["quick"])
    with pytest.raises(KeyError, match="'Quick' is not in the vocabulary"):
        w2v.one_hot("Quick", ["quick"])
    with pytest.raises(ValueError, match="'chinese' is not among the languages .*'zh'"):
        w2v.set_language("chinese")
