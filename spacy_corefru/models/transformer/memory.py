"""Refusing work that the machine has no room for, before the system kills the process."""

from pathlib import Path

import psutil

from ..weights import WeightsError

ADVICE = "Free some memory, use fewer --jobs, split a very long text, or leave out --accurate."
_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


def free_memory() -> int:
    """In bytes. In a container, it is at most the limit less what this process has."""
    free = psutil.virtual_memory().available
    if _CONTAINER_LIMIT.exists() and (limit := _CONTAINER_LIMIT.read_text().strip()).isdigit():
        return min(free, int(limit) - psutil.Process().memory_info().rss)
    return free


def require_memory(size: int, user: str, error: type[Exception] = WeightsError) -> None:
    """Raise an error that says so, if `user` needs more bytes than are free."""
    if size > (free := free_memory()):
        raise error(f"{user} needs about {size / 1e9:.1f} GB of memory, and {free / 1e9:.1f} GB is free. {ADVICE}")
