"""Copy the course's notebooks out for a student, and open them where the student left off."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from .. import language
from ..disk import course_folder, replacing

PARTS = ("notebooks", "exercises")
START_PAGE = "notebooks/00_start_here.ipynb"
FIRST_LESSON = "notebooks/01_words_as_vectors.ipynb"
WORKSPACE = ".workspace"  # where JupyterLab keeps this folder's open tabs
LANGUAGE = f"{WORKSPACE}/language"


def copy_course(folder: Path) -> list[Path]:
    """Copy the current language's lessons and exercises that `folder` lacks, and return them."""
    copied = []
    for part in PARTS:
        edition = language.edition(Path(part), language.current())
        (folder / edition).mkdir(parents=True, exist_ok=True)
        for source in sorted((course_folder() / edition).glob("*.ipynb")):
            target = folder / edition / source.name
            if not os.path.lexists(target):
                # A half-written copy would later pass for the student's own work.
                with replacing(target) as file:
                    file.write(source.read_bytes())
                copied.append(target)
    return copied


def last_notebook(folder: Path) -> str:
    """Lesson 1 on a first visit. Later, the notebook last in front, or else the start page."""
    saved = list((folder / WORKSPACE).glob("*.jupyterlab-workspace"))
    if not saved:
        return FIRST_LESSON
    # A second browser tab gets a workspace of its own.
    latest = max(saved, key=os.path.getmtime)
    try:
        layout = json.loads(latest.read_bytes())["data"]["layout-restorer:data"]
        tab: str = layout["main"]["current"]
    except (ValueError, KeyError):
        return START_PAGE
    return tab.removeprefix("notebook:")


def last_language(folder: Path) -> str:
    """The language that the student chose here last. A clone holds them all."""
    chosen = folder / LANGUAGE
    return chosen.read_text(encoding="utf-8") if chosen.exists() else language.ENGLISH


def landing_page(folder: Path) -> str:
    """The last notebook, in the current language if it is one of the course's."""
    last = last_notebook(folder)
    for notebook in (_twin(last), last):
        if (folder / notebook).is_file():
            return notebook
    return _twin(START_PAGE)


def _twin(notebook: str) -> str:
    path = Path(notebook)
    for part in PARTS:
        if path.parent in [language.edition(Path(part), code) for code in language.available()]:
            return (language.edition(Path(part), language.current()) / path.name).as_posix()
    return notebook


def open_lab(folder: Path, options: Sequence[str] = ()) -> None:
    """Serve `folder` in JupyterLab, to this machine only and with a token, until it is stopped."""
    # On a new machine this lists the fonts, which would otherwise warn in the first lesson.
    import matplotlib.font_manager  # noqa: F401
    from jupyterlab.labapp import LabApp

    os.chdir(folder)
    fixed = [
        "--ip=127.0.0.1",
        "--ServerApp.root_dir=.",
        f"--LabApp.workspaces_dir={Path.cwd() / WORKSPACE}",
        f"--LabApp.default_url=/lab/tree/{quote(landing_page(Path.cwd()))}",
    ]
    if hasattr(os, "geteuid") and os.geteuid() == 0 and "--allow-root" not in options:
        fixed.append("--allow-root")
    Path(WORKSPACE).mkdir(exist_ok=True)
    with replacing(Path(LANGUAGE)) as file:
        file.write(language.current().encode())
    with TemporaryDirectory() as settings:
        if language.current() != language.ENGLISH:
            _translate_menus(Path(settings))
        LabApp.launch_instance([*fixed, *options])


def _translate_menus(settings: Path) -> None:
    """Change JupyterLab's default language for this run, leaving the user's own settings alone."""
    defaults = {"@jupyterlab/translation-extension:plugin": {"locale": language.locale_name()}}
    (settings / "labconfig").mkdir()
    (settings / "labconfig/default_setting_overrides.json").write_text(json.dumps(defaults))
    paths = [str(settings), os.environ.get("JUPYTER_CONFIG_PATH")]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, paths))
