"""The copy of the helper package in an assignment's key, which deals and judges its questions.

The copy may come from any release, so the protocols here list all that may be asked of it.
"""

import importlib
import importlib.util
import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from secrets import token_hex
from typing import Any, Protocol, cast

from ..language import ENGLISH, speaking


class Judgement(Protocol):
    """From format 2 on it has `credit` too, the share of the points that the answer earns."""

    status: str
    message: str
    mistake: str | None


class Question(Protocol):
    """The worksheet also reads a calculation's `values`, and its `parts` with their `form`."""

    title: str
    lesson: int
    category: str
    statement: str
    formula: str
    worked: str
    fingerprint: str  # from format 2 on

    def collect(self, answer: Any) -> Any: ...

    def judge(self, data: Any) -> Judgement: ...

    def _repr_html_(self) -> str: ...


class Tutor(Protocol):
    __package__: str

    def deal(self, name: str, seed: int | None = None) -> Question: ...

    def mistake_titles(self) -> dict[str, str]: ...


def copy_helper(folder: Path) -> None:
    unwanted = shutil.ignore_patterns("__pycache__", "_course", "instructor")
    package = Path(__file__).parents[1]
    shutil.copytree(package, folder / "w2v_lesson", ignore=unwanted, dirs_exist_ok=True)


def load_tutor(folder: Path) -> Tutor:
    """The tutor of the copy in `folder`, imported beside the installed one."""
    name, path = f"w2v_assigned_{token_hex(4)}", folder / "w2v_lesson" / "__init__.py"
    spec = importlib.util.spec_from_file_location(name, path)
    if not (path.is_file() and spec and spec.loader):
        raise ValueError(f"{folder} is missing or damaged. Restore it from a backup.")
    sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules[name])
    return cast(Tutor, importlib.import_module(f"{name}.tutor"))


@contextmanager
def both_speaking(tutor: Tutor, code: str) -> Iterator[None]:
    """Switch this package and the copy to a language. A copy may know only English."""
    with ExitStack() as switches:
        switches.enter_context(speaking(code))
        if code != ENGLISH:
            its_own = importlib.import_module("..language", tutor.__package__)
            switches.enter_context(its_own.speaking(code))
        yield
