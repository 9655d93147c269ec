"""Find what can be translated in a cell, and put translations in its place.

Both jobs are one walk: to list the passages, pass a `translate` that only takes note of them.
"""

import ast
import json
import re
import tokenize
from collections.abc import Callable, Iterator
from io import StringIO
from itertools import accumulate
from typing import NamedTuple

Translate = Callable[[str], str]

# What lies between passages of Markdown: a blank line, a fold's tags, the end of a table's row,
# one of nbgrader's markers, or a block of code.
BETWEEN = re.compile(
    r"(^```.*?^```$|\n\n|</?details>|</?summary>|(?<=\|)\n(?=\|)"
    r"|^(?:===|###) (?:BEGIN|END) [^\n]*)",
    re.MULTILINE | re.DOTALL,
)
FORMULA_OR_CODE = re.compile(r"\$\$.*?\$\$|\$.*?\$|`.*?`", re.DOTALL)
PHRASE_IN_FORMULA = re.compile(r"\\text\{[^}]*[a-z] |quad \\text\{[a-z]+\} \\q")
FOR_TOOLS = re.compile(r"### (BEGIN|END)|# (noqa|fmt:|type:)")
# Strings given to these keywords and functions are options and names, never text for a reader.
OPTIONS = set(
    "architecture aspect cmap color ec encoding family ha histtype invalid kind loc ls objective "
    "over stage style textcoords va weight xscale yscale".split()
)
TAKE_NAMES = set("axis check hint index practice progress question stepper".split())


class Edit(NamedTuple):
    start: int  # counted in bytes, as `ast` does
    end: int
    text: str


def markdown(source: str, translate: Translate) -> str:
    """`source` with each paragraph, list, heading and row of a table translated."""
    pieces = []
    for piece in BETWEEN.split(source):
        passage = piece.strip()
        if piece.startswith("```python\n"):
            body = piece.removeprefix("```python\n").removesuffix("```")
            piece = f"```python\n{code(body, translate)}```"
        elif piece.startswith("```text\n"):
            body = piece.removeprefix("```text\n").removesuffix("\n```")
            piece = f"```text\n{translate(body)}\n```"
        elif not BETWEEN.fullmatch(piece) and _is_prose(passage):
            piece = piece.replace(passage, translate(passage))
        pieces.append(piece)
    return "".join(pieces)


def code(source: str, translate: Translate) -> str:
    """`source` with its comments and strings translated, and nothing else changed."""
    data = source.encode()
    starts = [0, *accumulate(map(len, data.splitlines(keepends=True)))]
    edits = [*_comments(source, starts, translate), *_strings(data, starts, translate)]
    for edit in sorted(edits, reverse=True):
        data = data[: edit.start] + edit.text.encode() + data[edit.end :]
    return data.decode()


def _is_prose(passage: str) -> bool:
    return _has_words(FORMULA_OR_CODE.sub("", passage)) or bool(PHRASE_IN_FORMULA.search(passage))


def _has_words(text: str) -> bool:
    return bool(re.search("[A-Za-z]{2}", text))


def _comments(source: str, starts: list[int], translate: Translate) -> Iterator[Edit]:
    for block in _comment_blocks(source):
        passage = "\n".join(token.string.removeprefix("#").removeprefix(" ") for token in block)
        if not _has_words(passage):
            continue
        first, last = block[0], block[-1]
        before = first.line[: first.start[1]]
        lines = [f"# {line}".rstrip() for line in translate(passage).split("\n")]
        yield Edit(
            start=starts[first.start[0] - 1] + len(before.encode()),
            end=starts[last.start[0] - 1] + len(last.line.rstrip("\n").encode()),
            text=f"\n{' ' * len(before)}".join(lines),
        )


def _comment_blocks(source: str) -> list[list[tokenize.TokenInfo]]:
    """The comments. Those on lines of their own, one below the other, make one block."""
    blocks: list[list[tokenize.TokenInfo]] = []
    continues_at = None
    for token in tokenize.generate_tokens(StringIO(source).readline):
        if token.type != tokenize.COMMENT or FOR_TOOLS.match(token.string):
            continue
        line, column = token.start
        alone = not token.line[:column].strip()
        if alone and token.start == continues_at:
            blocks[-1].append(token)
        else:
            blocks.append([token])
        continues_at = (line + 1, column) if alone else None
    return blocks


def _strings(data: bytes, starts: list[int], translate: Translate) -> Iterator[Edit]:
    for node in _readable(ast.parse(data)):
        if isinstance(node, ast.JoinedStr):
            passage = _template(node, data.decode())
        else:
            passage = str(node.value)
        translated = translate(passage)
        if translated == passage:
            continue
        assert node.end_lineno and node.end_col_offset
        start = starts[node.lineno - 1] + node.col_offset
        text = json.dumps(translated, ensure_ascii=False)
        if isinstance(node, ast.JoinedStr):
            text = f"f{text}"
        elif data.startswith(b'"""', start):
            text = '"""' + text[1:-1].replace("\\n", "\n") + '"""'
        yield Edit(start, starts[node.end_lineno - 1] + node.end_col_offset, text)


def _readable(node: ast.AST) -> Iterator[ast.Constant | ast.JoinedStr]:
    """The strings that may be meant for a reader. The translator keeps those that are data."""
    match node:
        case ast.Constant(value=str(text)) if _has_words(text):
            yield node
        case ast.JoinedStr():
            if any(_readable_parts(node.values)) or _has_punctuation(node):
                yield node
        case ast.keyword(arg=name) if name in OPTIONS:
            pass
        case ast.Call(func=ast.Attribute(attr=name)) if name in TAKE_NAMES:
            pass
        case _:
            yield from _readable_parts(list(ast.iter_child_nodes(node)))


def _has_punctuation(node: ast.JoinedStr) -> bool:
    between = [str(part.value) for part in node.values if isinstance(part, ast.Constant)]
    return bool(re.search(r"[:;] | \(", "".join(between)))


def _readable_parts(
    nodes: list[ast.expr] | list[ast.AST],
) -> Iterator[ast.Constant | ast.JoinedStr]:
    for node in nodes:
        yield from _readable(node)


def _template(node: ast.JoinedStr, source: str) -> str:
    """What stands between an f-string's quotes, with its pieces joined."""
    text = ""
    for part in node.values:
        if isinstance(part, ast.FormattedValue):
            field = str(ast.get_source_segment(source, part.value))
            if part.conversion != -1:
                field += f"!{chr(part.conversion)}"
            if isinstance(part.format_spec, ast.JoinedStr):
                field += f":{_template(part.format_spec, source)}"
            text += f"{{{field}}}"
        elif isinstance(part, ast.Constant):
            text += str(part.value).replace("{", "{{").replace("}", "}}")
    return text
