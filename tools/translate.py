"""Bring the catalogues in step with the English, and list what a translator has yet to do.

Usage: python tools/translate.py [LANGUAGE ...]   (default: all; a new code starts a language)
"""

import sys
from difflib import get_close_matches

import polib

from tools import catalogues
from tools.losses import losses
from w2v_lesson import language


def updated(catalogue: polib.POFile, messages: list[str], code: str) -> polib.POFile:
    """A catalogue of exactly `messages`. One that has changed keeps its translation, as fuzzy."""
    known = {entry.msgid: entry for entry in catalogue}
    gone = [entry.msgid for entry in catalogue if entry.msgstr and entry.msgid not in messages]
    result = polib.POFile(wrapwidth=0)
    result.metadata = {"Language": code, "Content-Type": "text/plain; charset=UTF-8"}
    for message in messages:
        entry = known.get(message)
        if entry is None:
            entry = polib.POEntry(msgid=message)
            for earlier in get_close_matches(message, gone, n=1, cutoff=0.5):
                entry.msgstr = known[earlier].msgstr
                entry.previous_msgid = earlier
                entry.flags.append("fuzzy")
        if not entry.fuzzy:
            entry.previous_msgid = None
        result.append(entry)
    return result


def update(name: str, code: str) -> None:
    path = catalogues.path_of(name, code)
    path.parent.mkdir(parents=True, exist_ok=True)
    catalogue = updated(catalogues.read(name, code), catalogues.english()[name], code)
    catalogue.save(str(path), newline="\n")


def faults(catalogue: polib.POFile, messages: list[str]) -> list[str]:
    """A line for each translation that is missing, stale or broken."""
    known = {entry.msgid: entry for entry in catalogue}
    found = [f"no longer in the English: {old[:70]!r}" for old in known if old not in messages]
    for message in messages:
        entry = known.get(message)
        if entry is None or not entry.msgstr:
            wrong = ["missing"]
        elif entry.fuzzy:
            wrong = ["stale (fuzzy)"]
        else:
            wrong = losses(message, entry.msgstr)
        found += [f"{fault}: {message[:70]!r}" for fault in wrong]
    return found


def main() -> None:
    left = 0
    for code in sys.argv[1:] or language.available()[1:]:
        for name in catalogues.stored(code):
            if name not in catalogues.english():
                print(f"{catalogues.path_of(name, code)} has no English source any more.")
        for name, messages in catalogues.english().items():
            update(name, code)
            path = catalogues.path_of(name, code).relative_to(catalogues.ROOT)
            for fault in faults(catalogues.read(name, code), messages):
                print(f"{path.as_posix()}: {fault}")
                left += 1
    print(f"{left} translations need work.")


if __name__ == "__main__":
    main()
