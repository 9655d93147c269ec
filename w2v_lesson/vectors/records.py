"""The words and numbers in the body of a vector file, a batch of rows at a time.

Errors here say what is wrong with "it", the file: EOFError if it was cut short, else ValueError.
"""

import re
from collections.abc import Iterator
from itertools import chain, islice, takewhile
from statistics import mode
from typing import IO

import numpy as np
from numpy.typing import NDArray

from ..language import tr

Singles = NDArray[np.float32]
Batch = tuple[list[str], Singles]
Line = tuple[int, str]  # with its number

ROWS = 256  # handled at a time
BLOCK = 1 << 17  # bytes read at a time
LONGEST_LINE = 1 << 22


def binary_batches(
    file: IO[bytes], dim: int, limit: int | None, encoding: str, errors: str
) -> Iterator[Batch]:
    # The C tool ends a record with a line break and gensim does not. The last group catches the
    # record that the end of a block cuts in two.
    record = re.compile(rb"\n?+([^ ]*+) (.{%d})(?=(\n?))|(.+)" % (4 * dim), re.DOTALL)
    rest, done = b"", 0
    while block := file.read(BLOCK + 4 * dim):
        found = record.findall(rest + block)
        rest = found.pop()[3] if found[-1][3] else b""
        if limit is not None:
            found = found[: limit - done]
        if found:
            names, numbers, _, _ = zip(*found, strict=True)
            rows = np.frombuffer(b"".join(numbers), "<f4").reshape(-1, dim)
            for row in _wild_rows(rows):
                _check_alignment(*found[row][:3])
            yield b" ".join(names).decode(encoding, errors).split(" "), rows
            done += len(found)
        if done == limit:
            return
        if len(rest) > 4 * dim + 4096:
            raise ValueError(
                tr("it is damaged after word {done:,}; fetch or save it again", done=done)
            )
    if rest.strip():
        raise EOFError(tr("it ends in the middle of word {number:,}", number=done + 1))


def _wild_rows(rows: Singles) -> list[int]:
    """Those with a number far larger or smaller than training gives, as other bytes would be."""
    sizes = np.abs(rows)
    tame = (sizes < 1e8) & ((sizes > 1e-15) | (sizes == 0))
    return list(np.flatnonzero(~tame.all(axis=1)).tolist())


def _check_alignment(name: bytes, numbers: bytes, line_break: bytes) -> None:
    """Raise if what was taken for the numbers is the rest of the word, and then tame numbers."""
    if line_break:
        return
    letters = re.split(rb"[\0-\x1f]", numbers[:100])[0]
    for space in re.finditer(b" ", letters):
        rest = numbers[space.end() :]
        realigned = np.frombuffer(rest, "<f4", len(rest) // 4)
        if len(realigned) >= min(len(numbers) // 8, 8) and not _wild_rows(realigned[None]):
            word = (name + b" " + letters[: space.start()]).decode(errors="replace")
            message = tr(
                "the word {word!r} holds a space, which in the binary format ends a word; save the "
                "vectors again as text, or with '_' in place of spaces"
            )
            raise ValueError(message.format(word=word))


def numbered_lines(text: IO[str]) -> Iterator[Line]:
    """The lines that are not blank."""
    try:
        for number, line in enumerate(iter(lambda: text.readline(LONGEST_LINE), ""), 1):
            if not line.isspace():
                yield number, line
    except UnicodeDecodeError as error:
        if error.reason == "unexpected end of data":
            raise EOFError(tr("it ends in the middle of a letter")) from None
        raise


def headless_batches(lines: Iterator[Line]) -> Iterator[Batch]:
    """The rows of a text file that does not say how many numbers each has."""
    start = list(islice(lines, 20))
    rows = [line.split() for _, line in start]
    if 2 * sum(_is_fraction(row[0]) for row in rows) > len(rows):
        message = tr(
            "its lines hold numbers but no words, like the Embedding Projector's vectors.tsv; with "
            "the words in a list, use w2v.Vectors(words, np.loadtxt(path))"
        )
        raise ValueError(message)
    dim = mode(_numbers_at_end(line) for _, line in start)
    if dim == 0 or _numbers_the_columns(rows):
        message = tr(
            "line {number} ({text!r}) should be one word and then its numbers such as -0.25, with "
            "spaces between them; if it is a heading, delete it"
        )
        raise ValueError(message.format(number=start[0][0], text=start[0][1].strip()[:40]))
    return text_batches(chain(start, lines), dim)


def _numbers_at_end(line: str) -> int:
    """A word may hold spaces, so the fields after its first part need not all be numbers."""
    _, rest = _split(line)
    return len(list(takewhile(_is_number, reversed(rest.split()))))


def _numbers_the_columns(rows: list[list[str]]) -> bool:
    """Whether the first row is a table's heading "0 1 2 ..." or "1 2 3 ...", above fractions."""
    if len(rows) < 2 or not any(map(_is_fraction, rows[1])):
        return False
    dim = len(rows[1]) - 1
    counted = [str(i) for i in range(dim + 1)]
    has_label = len(rows[0]) > dim and rows[0][0].lower() not in ("word", "words", "token")
    return rows[0][-dim:] in (counted[:-1], counted[1:]) and (dim > 2 or not has_label)


def text_batches(lines: Iterator[Line], dim: int) -> Iterator[Batch]:
    while batch := list(islice(lines, ROWS)):
        rows = [_split(line) for _, line in batch]
        matrix = _parse([numbers for _, numbers in rows], dim)
        if matrix is None:
            rows = [_split_odd(number, line, dim) for number, line in batch]
            matrix = np.array([numbers.split() for _, numbers in rows], dtype=np.float32)
        _check_last_number(*batch[-1], dim)
        yield [word for word, _ in rows], matrix


def _split(line: str) -> tuple[str, str]:
    """The word, and the rest. str.split() would also cut at the no-break spaces in some words."""
    word, _, numbers = line.replace("\t", " ").lstrip(" ").partition(" ")
    return word, numbers


def _parse(rows: list[str], dim: int) -> Singles | None:
    """The numbers as a matrix, or None unless every row has `dim` of them."""
    if not rows[0].strip():
        return None
    try:
        matrix = np.loadtxt(rows, dtype=np.float32, comments=None, ndmin=2)
    except ValueError:
        return None
    return matrix if matrix.shape == (len(rows), dim) else None


def _split_odd(number: int, line: str, dim: int) -> tuple[str, str]:
    """Split a line whose word may be empty or hold spaces: all that precedes `dim` numbers."""
    fields = list(re.finditer(r"[^ \t\r\n]+", line))
    in_word = [field[0] for field in fields[:-dim]]
    numbers = [field[0] for field in fields[-dim:]]
    before = line[: fields[-len(numbers)].start()]
    word = before[:-1].strip(" ")
    complete = len(numbers) == dim and all(map(_is_number, numbers))
    extra_column = "\t" in word and "\t" in line[len(before) - 1 :]
    if before and complete and not extra_column and not _ends_in_surplus(in_word, numbers):
        return word, " ".join(numbers)
    if number > 1 and len(fields) <= dim + 1 and not line.endswith("\n"):
        raise EOFError(tr("it ends in the middle of line {number:,}", number=number))
    message = tr(
        "line {number:,} ({text!r}) should be one word and then {dim} numbers such as -0.25, with "
        "spaces between them"
    )
    raise ValueError(message.format(number=number, text=line.strip()[:40], dim=dim))


def _ends_in_surplus(in_word: list[str], numbers: list[str]) -> bool:
    """Whether a number is one too many. Before fractions, a whole one is a word's: route 66."""
    if len(in_word) < 2 or not _is_number(in_word[-1]):
        return False
    return _is_fraction(in_word[-1]) or not all(map(_is_fraction, numbers))


def _check_last_number(number: int, line: str, dim: int) -> None:
    """Editors may drop the last line break, but only a cut shortens a program's last number."""
    if line[-1].isspace():
        return
    *others, final = (len(value.lstrip("-")) for value in line.split()[-dim:])
    written_by_program = max(others, default=0) >= 7
    if written_by_program and final < min(others):
        message = tr("line {number:,} seems to end inside a number (if not, add a line break)")
        raise EOFError(message.format(number=number))


def _is_number(field: str) -> bool:
    try:
        float(field)
    except ValueError:
        return False
    return True


def _is_fraction(field: str) -> bool:
    return "." in field and _is_number(field)
