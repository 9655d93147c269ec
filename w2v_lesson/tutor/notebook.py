"""What the tutor can see of the notebook that it runs in, and of the course's exercises."""

import json
import os
import re
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from .. import language
from ..disk import course_folder
from .registry import names

PARTS = ("notebooks", "exercises", "solutions")


@dataclass(frozen=True, kw_only=True)
class Exercise:
    """An exercise notebook, or a handout made from one."""

    file_name: str
    title: str
    questions: list[str]
    is_handout: bool
    seed: int | None  # a handout's, if it is known yet


def variables() -> dict[str, Any]:
    """The notebook's variables."""
    return vars(sys.modules["__main__"])


@cache
def folder() -> Path:
    """The notebook's folder, in which its kernel starts."""
    return Path.cwd()


def part() -> Path:
    """The same, but exercises/ for a translation of the exercises, and so on."""
    if folder().parent.name in PARTS and folder().name in language.available():
        return folder().parent
    return folder()


def is_lesson() -> bool:
    return part().name == "notebooks" and (part().parent / "exercises").is_dir()


def this_exercise() -> Exercise | None:
    """The running notebook as it was last saved, if Jupyter or VS Code says which it is."""
    path = variables().get("__vsc_ipynb_file__") or os.environ.get("JPY_SESSION_NAME")
    return _read(Path(path)) if path else None


def exercises() -> list[Exercise]:
    """The course's exercises, in order. A grader's copy of the helper has none.

    solutions/ is their source, and is ahead of exercises/ during a refresh. The web edition has
    only exercises/.
    """
    spoken = language.current()
    own = _exercises_in(course_folder() / "solutions", spoken)
    return own or _exercises_in(course_folder() / "exercises", spoken)


@cache
def _exercises_in(place: Path, spoken: str) -> list[Exercise]:
    paths = sorted(place.glob("[0-9][0-9]_*.ipynb"))
    found = [_read(language.edition(place, spoken) / path.name) or _read(path) for path in paths]
    return [exercise for exercise in found if exercise]


def way_to(exercise: Exercise) -> str:
    """The relative path of the student's own copy of it, or "" if there is none nearby."""
    english = Path("../exercises" if part() == folder() else "../../exercises")
    for place in language.edition(english, language.current()), english:
        if (folder() / place / exercise.file_name).exists():
            return (place / exercise.file_name).as_posix()
    return ""


def _read(path: Path) -> Exercise | None:
    """The exercise in the file, or None if it holds none."""
    try:
        cells = json.loads(path.read_bytes())["cells"]
        heading = re.match("# (.+)", "".join(cells[0]["source"]))
        calls = _calls(cells)
    except (OSError, ValueError, LookupError, TypeError):
        return None
    if not calls:
        return None
    code = "\n".join(calls.values())
    is_handout = "handout=True" in code
    return Exercise(
        file_name=path.name,
        title=heading[1] if heading else path.stem,
        questions=list(calls),
        is_handout=is_handout,
        seed=_seed(code) if is_handout else None,
    )


def _seed(code: str) -> int | None:
    """The seed that `code` passes, as digits or in a variable."""
    written = re.search(r"seed=(\w+)", code)
    if written is None:
        return None
    if written[1].isdecimal():
        return int(written[1])
    value = variables().get(written[1])
    return value if isinstance(value, int) else None


def _calls(cells: list[Any]) -> dict[str, str]:
    """The code that shows or checks each question, by the question's name."""
    calls: dict[str, str] = {}
    for cell in cells:
        grade_id = cell["metadata"].get("nbgrader", {}).get("grade_id", "")
        name, _, role = grade_id.rpartition("_")
        if role in ("question", "check") and name in names():
            calls.setdefault(name, "".join(cell["source"]))
    return calls
