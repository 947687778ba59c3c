"""How many cores this process may use."""

from __future__ import annotations

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path, PurePosixPath

MAX_THREADS = 256


def available_cores() -> int:
    """The fewest that its affinity, its control groups' quotas and `OMP_NUM_THREADS` allow."""
    affinity = getattr(os, "sched_getaffinity", None)
    limits = [len(affinity(0)) if affinity else os.cpu_count() or 1, cpu_quota(Path("/"))]
    cap = os.environ.get("OMP_NUM_THREADS", "").split(",")[0].strip()
    return min(*limits, int(cap) if cap.isdecimal() and int(cap) > 0 else MAX_THREADS)


@cache
def cpu_quota(root: Path) -> int:
    """The tightest quota of the process's control groups and their parents, rounded up."""
    cores = [MAX_THREADS]
    for files in _quota_files(root):
        with suppress(OSError, ValueError):  # No such file, or "max".
            quota, period = map(int, " ".join(file.read_text() for file in files).split())
            cores += [math.ceil(quota / period)] if quota > 0 else []
    return min(cores)


def _quota_files(root: Path) -> Iterator[list[Path]]:
    groups = root / "proc/self/cgroup"
    for line in groups.read_text().splitlines() if groups.exists() else ():
        _, controllers, name = line.split(":", 2)
        group = PurePosixPath(name.lstrip("/"))
        # In a container the process's own group is mounted as the topmost.
        for level in (group, *group.parents):
            folder = root / "sys/fs/cgroup" / controllers / level
            if not controllers:
                yield [folder / "cpu.max"]
            elif "cpu" in controllers.split(","):
                yield [folder / "cpu.cfs_quota_us", folder / "cpu.cfs_period_us"]
