"""The folder that a site is built in. Nothing is deleted from a folder that is not a site."""

import shutil
from collections.abc import Iterable
from pathlib import Path

MARK = ".w2v-site"


def claim(site: Path) -> None:
    """Make sure that `site` is new, empty or a site built earlier, and mark it as a site."""
    if (site / MARK).is_file():
        return
    if site.exists() and (not site.is_dir() or any(site.iterdir())):
        raise FileExistsError(
            f"{site} exists and is not a site that this command built, so it was left alone. "
            "Choose a new or empty folder with --output."
        )
    site.mkdir(parents=True, exist_ok=True)
    (site / MARK).write_text("A rebuild replaces the course's files in this folder.\n")


def remove(paths: Iterable[Path]) -> None:
    """Delete those of the files and folders that exist. A link is not followed."""
    for path in paths:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
