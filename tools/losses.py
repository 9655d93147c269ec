"""What a translation has lost or broken of the things that it must keep."""

import re

# Each of these in the English must come through unchanged.
KEPT = {
    "link": re.compile(r"\]\([^)\s]+\)"),
    "code": re.compile(r"`[^`\n]+`|<code>.*?</code>"),
    "formula": re.compile(r"(?s)\$\$.+?\$\$|\$[^$]+\$"),
    "number": re.compile(r"\d+\.\d{2,}(?!\d| million)"),
}
FIELD = re.compile(r"\{(?:[^{}]|\{[^{}]*\})*\}|%[.\d]*[dfgs]\b")
# Words inside a formula, and strings inside an f-string's field, may be translated.
WORDS_IN_FORMULA = re.compile(r"\\(?:text|mathrm)\{[^{}]*\}")
# A command or a path may name the translation's own language.
OWN_EDITION = re.compile(r"(?:(?<=notebooks/)|(?<=exercises/))[a-z]{2}/| --language \w+")
STRING = re.compile(r"'[^']*'")
WIDTH = re.compile(r"(?<=:)[<>^]?\d+")


def losses(english: str, translation: str) -> list[str]:
    """A few words on each fault of `translation`."""
    english = WORDS_IN_FORMULA.sub("", english)
    translation = WORDS_IN_FORMULA.sub("", translation)
    translation = OWN_EDITION.sub("", translation)
    found = []
    for field in sorted(_fields(english) - _fields(translation)):
        found.append(f"loses the field {field}")
    for field in sorted(_fields(translation) - _fields(english)):
        found.append(f"has an unknown field {field}")
    english = FIELD.sub("{}", english)
    translation = FIELD.sub("{}", translation)
    for kind, pattern in KEPT.items():
        for item in pattern.findall(english):
            if item not in translation:
                found.append(f"loses the {kind} {item}")
    if _level(english) != _level(translation):
        found.append("changes the level of a heading")
    if english.startswith("|") and english.count("|") != translation.count("|"):
        found.append("changes the number of columns")
    return found + _unclosed_bold(translation)


def _fields(text: str) -> set[str]:
    text = re.sub(r"(?s)\$\$.+?\$\$|`[^`{]*\{[^`]*\"[^`]*`|\{\{|\}\}", "", text)
    return {WIDTH.sub("", STRING.sub("''", field)) for field in FIELD.findall(text)}


def _level(text: str) -> int:
    return len(text) - len(text.lstrip("#"))


def _unclosed_bold(text: str) -> list[str]:
    """Markdown shows `**` as it is where it stands between punctuation and a letter."""
    plain = KEPT["code"].sub("``", text).replace("\\*", "x")
    found = []
    for bold in re.finditer(r"\*\*(.+?)\*\*", plain):
        before = bold.string[: bold.start()][-1:]
        after = bold.string[bold.end() :][:1]
        opens = bold[1][0].isalnum() or not before.isalnum()
        closes = bold[1][-1].isalnum() or not after.isalnum()
        if not (opens and closes):
            found.append(f"needs a space or punctuation outside {bold[0]}")
    return found
