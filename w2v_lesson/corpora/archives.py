"""The files inside a folder, an archive or a compressed file, as streams of bytes."""

import bz2
import gzip
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import Any

from ..language import tr

COMPRESSED: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
MAX_BYTES = 2**31
_TAR = (".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")
_LITTER = ("__MACOSX", "Thumbs.db", "desktop.ini")
_DAMAGED = (
    EOFError,
    OSError,
    RuntimeError,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
)


def streams(path: Path) -> Iterator[tuple[str, Any]]:
    """The name and an unpacked binary stream of each file at `path`."""
    if not path.is_dir():
        yield from _contents(path)
        return
    for file in sorted(path.rglob("*")):
        if file.is_file() and _shown(file.relative_to(path)):
            yield from _contents(file)


def _shown(path: PurePath) -> bool:
    """False for what systems and editors leave about, such as Jupyter's checkpoint copies."""
    return not any(part.startswith((".", "~$")) or part in _LITTER for part in path.parts)


def _contents(path: Path) -> Iterator[tuple[str, Any]]:
    check_size(path.name, path.stat().st_size)
    with path.open("rb") as file, unpacking(path.name):
        if path.suffix.lower() == ".zip":
            with zipfile.ZipFile(file) as archive:
                for name in sorted(archive.namelist()):
                    if _shown(PurePath(name)) and not name.endswith("/"):
                        yield name, _decompressed(name, archive.open(name))
        elif path.name.lower().endswith(_TAR):
            with tarfile.open(fileobj=file) as tar:
                for member in tar:
                    if member.isfile() and _shown(PurePath(member.name)):
                        yield member.name, _decompressed(member.name, tar.extractfile(member))
        else:
            yield path.name, _decompressed(path.name, file)


def _decompressed(name: str, stream: Any) -> Any:
    opener = COMPRESSED.get(PurePath(name).suffix.lower())
    return opener(stream) if opener else stream


@contextmanager
def unpacking(name: str) -> Iterator[None]:
    """Turn the many errors of a damaged archive into one that names the file."""
    try:
        yield
    except _DAMAGED as error:
        message = tr(
            "{name!r} is damaged or cut short, or cannot be unpacked ({error}); download or "
            "compress it again, or unpack it yourself and load the text"
        )
        raise ValueError(message.format(name=name, error=error)) from error


def check_size(name: str, size: int) -> None:
    if size > MAX_BYTES:
        message = tr(
            "{name!r} holds over {limit:g} GB, the limit for one file; use a part of it, or split "
            "it into smaller files and load their folder"
        )
        raise ValueError(message.format(name=name, limit=MAX_BYTES / 2**30))
