"""Turn text into token ids as it streams past, without ever holding its tokens as strings."""

import re
import struct
import unicodedata
from array import array
from collections.abc import Callable, Iterable, Iterator

from ..language import tr
from ..text import HAN, KANA, THAI_TO_KHMER, needs_segmenting, tokenize

CHUNK = 2**20  # characters read at a time
SAMPLE = 50_000  # characters that show whether a text has spaces between its words
LINE_ENDS = "\n\r\x85\u2028\u2029"
_MAY_LACK_SPACES = re.compile(f"[{HAN}{KANA}{THAI_TO_KHMER}]")
_UP_TO_LAST_GAP = re.compile(r".*[\s，。]", re.DOTALL)


class Numbering:
    """Collects `ids` as 32-bit integers, and in `offsets` the number of them at each line's end."""

    def __init__(self) -> None:
        self.words = _Words()
        self.ids = bytearray()
        self.offsets = array("q", [0])
        self._spaced = _Pieces(self.words, segment=False)
        self._unspaced = _Pieces(self.words, segment=True)

    def add_line(self, tokens: Iterable[str]) -> None:
        self.ids += b"".join(map(self.words.__getitem__, tokens))
        self._end_line()

    def add_as_typed(self, chunks: Iterable[str]) -> None:
        """Add a text whose tokens are whatever stands between white space."""
        for block in _whole_words(chunks, re.compile(r".*\s", re.DOTALL)):
            self._add_block(block, self.words.__getitem__)
        self._end_line()

    def add_text(self, chunks: Iterable[str], segment: bool | None) -> None:
        """Add a text, cut into chunks anywhere, with the tokens that `tokenize` finds."""
        for block in _whole_words(chunks, _UP_TO_LAST_GAP):
            if segment is None:
                segment = _choose_segmenting(block)
            pieces = self._unspaced if segment else self._spaced
            self._add_block(block, pieces.__getitem__)
        self._end_line()

    def _add_block(self, block: str, ids_of: Callable[[str], bytes]) -> None:
        ids, offsets = self.ids, self.offsets
        for line in block.splitlines(keepends=True):
            ids += b"".join(map(ids_of, line.split()))
            if line[-1] in LINE_ENDS:
                offsets.append(len(ids) // 4)

    def _end_line(self) -> None:
        self.offsets.append(len(self.ids) // 4)


class _Words(dict[str, bytes]):
    """Each word's id, packed into four bytes. A new word gets the next one."""

    def __missing__(self, word: str) -> bytes:
        if not isinstance(word, str):
            raise TypeError(
                tr("tokens must be strings, not {word!r:.40}; convert them with str()", word=word)
            )
        packed = struct.pack("i", len(self))
        self[word] = packed
        return packed


class _Pieces(dict[str, bytes]):
    """The packed token ids of each piece of text between spaces.

    Most pieces recur, and looking one up is several times faster than tokenizing it again.
    """

    def __init__(self, words: _Words, segment: bool) -> None:
        self.id_of = words.__getitem__
        self.segment = segment

    def __missing__(self, piece: str) -> bytes:
        if _is_plain_word(piece) and (piece.isascii() or not self.segment):
            packed = self.id_of(piece)  # as most are, it is one token already
        else:
            packed = b"".join(map(self.id_of, tokenize(piece, self.segment)))
        # A long piece is a clause of unspaced text, which will not come again.
        if len(piece) < 20:
            self[piece] = packed
        return packed


def _is_plain_word(piece: str) -> bool:
    return piece.isalnum() and piece == piece.lower() and unicodedata.is_normalized("NFKC", piece)


def _whole_words(chunks: Iterable[str], up_to_last_gap: re.Pattern[str]) -> Iterator[str]:
    """The same text, cut only between words."""
    block = ""
    for chunk in chunks:
        whole = up_to_last_gap.match(block) if len(block) >= CHUNK else None
        if whole:
            yield whole[0]
            block = block[whole.end() :]
        block += chunk
    yield block


def _choose_segmenting(block: str) -> bool | None:
    """Whether to segment the text, or None if this block has no script that could need it."""
    if block.isascii():
        return None
    first = _MAY_LACK_SPACES.search(block)
    if first is None:
        return None
    start = max(0, first.start() - SAMPLE // 2)
    return needs_segmenting(block[start : start + SAMPLE])
