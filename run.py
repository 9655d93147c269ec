"""Set up what is needed, then run the course.

python run.py                  open the course in JupyterLab
python run.py --language zh    the same in Chinese
python run.py fetch            download the real text now, for use offline
python run.py site             build the web edition into site/; with --serve, serve it too
python run.py test             run the tests, on every core
python run.py lint             run ruff and mypy
python run.py refresh          re-execute the notebooks, and regenerate exercises and twins
python run.py translate        bring the catalogues in step with the English

Further arguments go to JupyterLab, pytest or the task.
"""

import io
import os
import platform
import signal
import subprocess
import sys
import venv
from hashlib import sha256
from pathlib import Path

ROOT = Path(__file__).resolve().parent
WINDOWS = os.name == "nt"
# Windows allows a path 259 characters by default, and JupyterLab's longest takes 155 of them.
LONGEST_ENVIRONMENT = 90
TASKS = {
    "fetch": ("course", ["-m", "w2v_lesson", "fetch"]),
    "site": ("site", ["-m", "web"]),
    "test": ("test", ["-m", "pytest", "--numprocesses=auto"]),
    "refresh": ("test", ["tools/refresh.py"]),
    "translate": ("test", ["tools/translate.py"]),
}
# What each environment needs beside the course's own packages: groups in pyproject.toml.
EXTRAS = {"course": [], "site": ["site"], "test": ["instructor", "test"]}


def requirements(name: str) -> list[str]:
    """What an environment needs. The helper itself runs from the clone."""
    import tomllib  # here, so that an older Python gets as far as being told that it is too old

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    packages = list(project["dependencies"])
    for extra in EXTRAS[name]:
        packages += project["optional-dependencies"][extra]
    return [package for package in packages if not package.startswith(project["name"])]


def environment_folder(name: str) -> Path:
    """Inside the clone, unless that lies too deep for Windows."""
    folder = ROOT / ".venvs" / name
    if WINDOWS and len(str(folder)) > LONGEST_ENVIRONMENT:
        clone = sha256(os.fsencode(ROOT)).hexdigest()[:8]
        return Path.home() / ".w2v-lesson" / f"{name}-{clone}"
    return folder


def environment(name: str) -> str:
    """The Python of a private environment, which is installed first if need be."""
    folder = environment_folder(name)
    python = str(folder / ("Scripts/python.exe" if WINDOWS else "bin/python"))
    packages = requirements(name)
    stamp = folder / "installed"
    wanted = ascii([ROOT, sys.version, packages])
    if stamp.exists() and stamp.read_text() == wanted and os.path.exists(python):
        return python

    print(f"Installing into {folder}. This takes a few minutes, once.", flush=True)
    # The stamp is written last, so an interrupted install starts afresh.
    stamp.unlink(missing_ok=True)
    venv.create(folder, clear=True, with_pip=True, symlinks=not WINDOWS)
    if subprocess.call([python, "-m", "pip", "install", "--prefer-binary", *packages]):
        sys.exit("The install failed: see pip's message above, then run this again.")
    stamp.write_text(wanted)
    return python


def lint() -> int:
    python = environment("test")
    checks = ["ruff check", "ruff format --check", "mypy"]
    return max(subprocess.call([python, "-m", *check.split()]) for check in checks)


def hand_over(name: str, arguments: list[str]) -> int:
    """Run an environment's Python in this process's place."""
    python = environment(name)
    # Kernels inherit this. An editable install's .pth file would do the same, but Windows reads it
    # in the locale's encoding, and macOS can hide it.
    os.environ["PYTHONPATH"] = str(ROOT)
    if not WINDOWS:
        os.execv(python, [python, *arguments])
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C is for the child to handle
    return subprocess.call([python, *arguments])


def main(command: str = "", *rest: str) -> int:
    os.chdir(ROOT)
    if command in ("-h", "--help"):
        print(__doc__)
        return 0
    if command == "lint":
        return lint()
    if command in TASKS:
        name, arguments = TASKS[command]
        return hand_over(name, [*arguments, *rest])
    if not command or command.startswith("-"):
        return hand_over("course", ["-m", "w2v_lesson", "start", ".", *sys.argv[1:]])
    print(__doc__)
    return 2


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"The course needs Python 3.11 or newer; this is {platform.python_version()}")
    if sys.version_info >= (3, 14) and (sys.platform, platform.machine()) == ("darwin", "x86_64"):
        sys.exit("On an Intel Mac use Python 3.11 to 3.13: numba has no build for newer ones.")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a path may not fit the locale
    sys.exit(main(*sys.argv[1:]))
