"""The latest verdict on each question, kept on disk for another day.

Each question has a file of its own, so that several kernels can write at once. The files are in a
hidden folder beside `exercises/`, or beside a notebook that lies anywhere else. So all
languages share them.
"""

import json
import os
from pathlib import Path

from ..disk import replacing
from . import notebook
from .result import Result

FOLDER = ".w2v-progress"
SWITCH = "W2V_LESSON_PROGRESS"  # "off" for tests, refresh and grading


def is_kept() -> bool:
    """Whether this is a student's notebook, not a script, a test or a model solution."""
    in_notebook = "get_ipython" in notebook.variables()
    return in_notebook and os.environ.get(SWITCH) != "off" and notebook.part().name != "solutions"


def _path(name: str, seed: int | None) -> Path:
    home = notebook.part()
    if home.name == "exercises" or notebook.is_lesson():
        home = home.parent
    stem = name if seed is None else f"{name}-{seed}"
    return home / FOLDER / f"{stem}.json"


def read(name: str, seed: int | None) -> Result:
    """The recorded status and mistake. A question with no readable record is unanswered."""
    if is_kept():
        try:
            stored = json.loads(_path(name, seed).read_bytes())
            if stored["status"] in ("correct", "wrong"):
                return Result(stored["status"], "", stored["mistake"] and str(stored["mistake"]))
        except (OSError, ValueError, LookupError, TypeError):
            pass
    return Result("unanswered", "")


def last_change(name: str) -> float:
    """When the verdict on a question's usual numbers last changed, or 0 if there is none."""
    path = _path(name, None)
    return path.stat().st_mtime if path.is_file() else 0


def write(name: str, seed: int | None, result: Result) -> bool:
    """Record `result`, and return False if the folder cannot be written. Lessons record nothing."""
    if not is_kept() or notebook.is_lesson():
        return True
    stored = read(name, seed)
    if (stored.status, stored.mistake) == (result.status, result.mistake):
        return True
    path = _path(name, seed)
    try:
        path.parent.mkdir(exist_ok=True)
        with replacing(path) as file:
            file.write(json.dumps({"status": result.status, "mistake": result.mistake}).encode())
    except OSError:
        return False
    return True
