"""The released course, for the tests that prove that what was made with it keeps working."""

import io
import subprocess
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
RELEASE = "4ff7ed8"


def released_tree(folder, commit=RELEASE):
    """Unpack the release from this clone's history into `folder`, and return that."""
    command = ["git", "archive", "--format=zip", commit]
    try:
        archive = subprocess.run(command, cwd=ROOT, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        pytest.skip(f"needs git, and a clone whose history holds commit {commit}")
    zipfile.ZipFile(io.BytesIO(archive)).extractall(folder)
    return Path(folder)
