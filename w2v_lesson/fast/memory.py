"""Refuse weights that will not fit, since the system would end the whole notebook instead."""

from pathlib import Path

import psutil

from ..language import tr

# Linux's limit for a container or a JupyterHub server, which psutil does not see.
CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


def free_memory() -> int:
    """The bytes that this process may still take."""
    free = int(psutil.virtual_memory().available)
    try:
        limit = int(CONTAINER_LIMIT.read_text())
    except (OSError, ValueError):  # There is no such file, or it says "max".
        return free
    return min(free, limit - int(psutil.Process().memory_info().rss))


def require_memory(needed: int, vectors: int, dim: int) -> None:
    """Raise unless `needed` bytes are free."""
    free = free_memory()
    if needed > free:
        message = tr(
            "training {vectors:,} vectors with dim={dim} needs {needed:,.0f} MB of memory, and "
            "{free:,.0f} MB are free; lower dim, or raise min_count"
        )
        raise ValueError(
            message.format(vectors=vectors, dim=dim, needed=needed / 1e6, free=free / 1e6)
        )
