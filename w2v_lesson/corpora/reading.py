"""The text in a user's file, archive or folder."""

import codecs
import io
import re
import warnings
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any, cast

from ..disk import encoding_of
from ..language import later, tr
from .archives import check_size, streams, unpacking
from .numbering import CHUNK

SAMPLE_BYTES = 2**15
LEAD = 2000  # bytes of ASCII that the sample may start with
DAMAGE = "\uffff"  # stands for bytes that do not fit the encoding; Unicode keeps it out of texts
codecs.register_error(__name__, lambda error: (DAMAGE, cast(UnicodeDecodeError, error).end))
# How each format starts, and what to tell its owner. Read as text, its markup would become words.
FORMATS = {
    r'[\s\[]*\{\s*"[^"\n]*"\s*:|\s*\[[\s\[]*"[^"\n]*"\s*[,\]]': (
        later(
            "{name!r} is JSON, not plain text; read it with Python's json module, and give the "
            "strings that you want to w2v.Corpus.from_text, or lists of tokens to w2v.train"
        )
    ),
    r"(.*\n){0,20}[\d:]+[,.]\d{3} --> \d": (
        later(
            "{name!r} holds SRT or WebVTT subtitles, whose time stamps would become words; export "
            "them from a subtitle editor as plain text, and load that"
        )
    ),
    r"(?i)\s*<(!doctype html|html|\?xml)": (
        later(
            "{name!r} is HTML or XML, whose tags would become words; save it as plain text, or "
            "give what Beautiful Soup's get_text() finds in it to w2v.Corpus.from_text"
        )
    ),
    r"\{\\rtf|%PDF-": later(
        "{name!r} is RTF or PDF, not plain text; save it as plain text in UTF-8"
    ),
}


class NotTextError(ValueError):
    """A file that is a picture, a word processor's document or the like."""


def read_texts(path: Path, encoding: str | None = None) -> Iterator[Iterator[str]]:
    """Each file's text in chunks. Warnings name the files that are not text, or not UTF-8."""
    read: dict[str, list[str]] = {}  # the files' names, by their encoding
    skipped: list[NotTextError] = []
    for name, stream in streams(path):
        try:
            chosen = encoding or _detect(name, stream)
            chunks = _decoded(name, stream, chosen)
            first = next(chunks, "").removeprefix("\ufeff")
            _refuse_markup(name, first)
        except NotTextError as error:
            skipped.append(error)
        else:
            read.setdefault(chosen, []).append(name)
            yield chain([first], chunks)
    if skipped and not read:
        raise skipped[0]
    if skipped:
        listed = "\n".join(map(str, skipped[:5]))
        warnings.warn(
            tr("left out {count} of the files:\n{listed}", count=len(skipped), listed=listed),
            stacklevel=3,
        )
    for chosen, names in read.items():
        if encoding is None and not chosen.startswith("utf-8"):
            message = tr(
                "assumed the encoding {chosen} for {files:.200}, which is not UTF-8 throughout; if "
                "the words look wrong, save as UTF-8 or name it with encoding="
            )
            warnings.warn(
                message.format(chosen=chosen, files=repr(names)[1:-1]),
                stacklevel=3,
            )


def _detect(name: str, stream: Any) -> str:
    """The encoding that a sample shows, taken where the file first goes beyond ASCII."""
    with unpacking(name):
        sample = stream.read(SAMPLE_BYTES)
        while sample.isascii() and b"\0" not in sample and (more := stream.read(SAMPLE_BYTES)):
            check_size(name, stream.tell())
            sample = sample[-LEAD:] + more
        if b"\0" not in sample:  # it is neither binary nor UTF-16, so any byte will do as a start
            plain = len(sample) - len(sample.lstrip(bytes(range(128))))
            sample = sample[max(0, plain - LEAD) :] + stream.read(SAMPLE_BYTES)
        stream.seek(0)
    encoding = encoding_of(sample)
    if encoding is None:
        message = tr(
            "{name!r} is not plain text: it is binary, a formatted document, or in an encoding "
            "that was not recognised; save it as UTF-8 text, or pass encoding="
        )
        raise NotTextError(message.format(name=name))
    return encoding


def _decoded(name: str, stream: Any, encoding: str) -> Iterator[str]:
    """The text in chunks. A few bytes that do not fit the encoding cost only their own letters."""
    try:
        text = io.TextIOWrapper(stream, encoding, errors=__name__)
    except LookupError:
        raise ValueError(
            tr("there is no encoding {encoding!r}; try 'utf-8' or 'cp1252'", encoding=encoding)
        ) from None
    characters = damaged = 0
    with unpacking(name), text:
        while chunk := text.read(CHUNK):
            check_size(name, stream.tell())
            characters += len(chunk)
            damaged += chunk.count(DAMAGE, 0, -1)  # not the last: a file may end in mid-letter
            if damaged > max(3, characters // 200):
                message = tr(
                    "cannot read {name!r} as {encoding}: too many of its bytes do not fit; save it "
                    "as UTF-8 text, or pass the right encoding, such as encoding='cp1252'"
                )
                raise ValueError(message.format(name=name, encoding=encoding))
            yield chunk.replace(DAMAGE, " ")
    if damaged:
        message = tr(
            "left out {damaged:,} of the characters in {name!r}, as they are not {encoding}",
            damaged=damaged,
            name=name,
            encoding=encoding,
        )
        warnings.warn(message, stacklevel=1)


def _refuse_markup(name: str, text: str) -> None:
    for pattern, message in FORMATS.items():
        if re.match(pattern, text[:2000]):
            raise NotTextError(tr(message, name=name))
