"""Pinned files from npm and the Python Package Index, kept in the user's cache."""

import hashlib
import os
import tarfile
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from urllib.request import urlopen

from w2v_lesson.corpora import cache
from w2v_lesson.corpora.cache import DownloadError

NPM = "https://registry.npmjs.org"
MIRROR_VARIABLE = "NPM_CONFIG_REGISTRY"  # npm's own


@dataclass(frozen=True)
class Npm:
    """One package on npm. It is read as an archive, so Node is not needed."""

    name: str
    version: str
    sha256: str

    def fetch(self) -> Path:
        """The archive, downloaded unless the cache has it."""
        file_name = f"{self.name.rpartition('/')[2]}-{self.version}.tgz"
        path = cache.cache_folder() / "npm" / file_name
        if path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == self.sha256:
            return path
        registry = os.environ.get(MIRROR_VARIABLE, NPM).rstrip("/")
        try:
            with urlopen(f"{registry}/{self.name}/-/{file_name}", timeout=60) as response:
                data = response.read()
        except OSError as error:
            raise DownloadError(
                f"could not download {file_name} from {registry} ({error}); connect to the "
                f"internet and try again, or set {MIRROR_VARIABLE} to a mirror of npm"
            ) from error
        if hashlib.sha256(data).hexdigest() != self.sha256:
            raise DownloadError(
                f"the download of {file_name} does not have the expected SHA-256, so it was "
                f"discarded; try again, or set {MIRROR_VARIABLE} to another mirror of npm"
            )
        with cache.creating(path) as file:
            file.write(data)
        return path

    def read(self, *patterns: str) -> dict[str, bytes]:
        """The files that match any of `patterns`, by their paths inside the package."""
        files = {}
        with tarfile.open(self.fetch()) as archive:
            for member in archive:
                name = member.name.removeprefix("package/")
                if any(fnmatchcase(name, pattern) for pattern in patterns):
                    content = archive.extractfile(member)
                    if content is not None:
                        files[name] = content.read()
        return files

    def unpack(self, folder: Path, *patterns: str) -> None:
        """Write the files that match into `folder`, under their paths inside the package."""
        for name, content in self.read(*patterns).items():
            path = folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)


@dataclass(frozen=True)
class Wheel:
    """One wheel on the Python Package Index, for any platform. It is never installed."""

    file_name: str
    sha256: str

    def fetch(self) -> Path:
        """The archive, downloaded unless the cache has it. Its name there is not `file_name`."""
        name, version, *_, python, _, platform = self.file_name.removesuffix(".whl").split("-")
        options = [f"--platform={platform}"]
        if python.startswith("cp"):
            options.append(f"--python-version={python.removeprefix('cp')}")
        package = cache.Package(name, version, self.sha256, megabytes=1, options=tuple(options))
        try:
            cache.fetch([package], progress=False)
        except DownloadError as error:
            _, _, said = str(error).partition("pip said:")
            if not said:
                raise
            raise DownloadError(
                f"could not download {self.file_name}, which the site needs; connect to the "
                f"internet and try again.\npip said:{said}"
            ) from error
        return package.path
