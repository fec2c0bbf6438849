"""Refuse an allocation that would not fit, before it is made."""

from pathlib import Path

import psutil

from genewire.core.errors import TooLargeError

# Limit and usage files of cgroups v2 and v1, which hold containers and batch jobs.
_CGROUP_FILES = (
    ("", "memory.max", "anon"),
    ("memory", "memory.limit_in_bytes", "total_rss"),
)


def free_bytes() -> int:
    """Return the memory that this process can still take."""
    return min([psutil.virtual_memory().available, *_cgroup_headroom()])


def _cgroup_headroom(
    membership: Path = Path("/proc/self/cgroup"), root: Path = Path("/sys/fs/cgroup")
) -> list[int]:
    if not membership.exists():
        return []
    groups = dict(line.split(":", 2)[1:] for line in membership.read_text().splitlines())
    headroom = []
    for controller, limit_file, used_field in _CGROUP_FILES:
        own = Path(groups.get(controller, "/").lstrip("/"))
        for folder in (root / controller / group for group in (own, *own.parents)):
            limit = folder / limit_file
            if limit.exists() and (text := limit.read_text().strip()).isdigit():
                stat = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
                headroom.append(int(text) - int(stat[used_field]))
    return headroom


def require_memory(n_bytes: float, what: str, remedy: str) -> None:
    """Stop unless `n_bytes` are free."""
    if n_bytes > 1e7 and n_bytes > (free := free_bytes()):
        raise TooLargeError(
            f"{what} needs {n_bytes / 1e9:.1f} GB, but {free / 1e9:.1f} GB is free. {remedy}"
        )


def require_square(n: int, bytes_per_pair: float, what: str) -> None:
    """Stop unless `n` x `n` entries fit, and say how many nodes would."""
    need = float(n) ** 2 * bytes_per_pair
    if need > 1e7:
        fitting = int((max(free_bytes(), 0) / bytes_per_pair) ** 0.5)
        remedy = f"About {fitting:,} would fit: choose fewer, for example with mask_var=."
        require_memory(need, f"{what} of {n:,} genes", remedy)
