"""Ratios on a noisy machine: the best of many short repeats, taken in turn."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np


class Workload(NamedTuple):
    """A call, how many environment steps it takes, and the bytes of one step's observation."""

    run: Callable[[], object]
    steps: int = 1
    observation_bytes: int = 0


def _seconds(workload: Workload, calls: int) -> float:
    run = workload.run
    start = time.perf_counter()
    for _ in range(calls):
        run()
    return (time.perf_counter() - start) / calls


def rates(*workloads: Workload, repeats: int = 15, window: float = 0.01) -> list[float]:
    """Each workload's steps a second, in its best window of about `window` seconds."""
    warm = [min(_seconds(workload, 1) for _ in range(3)) for workload in workloads]
    calls = [max(1, round(window / seconds)) for seconds in warm]
    rounds = [list(map(_seconds, workloads, calls)) for _ in range(repeats)]
    return [
        w.steps / min(times) for w, times in zip(workloads, zip(*rounds, strict=True), strict=True)
    ]


def memory_copy(rows: int, observation_bytes: int) -> Workload:
    """The floor for a step: `np.copyto` of as many bytes as its observations."""
    source, target = np.ones((2, rows * observation_bytes), np.uint8)
    return Workload(lambda: np.copyto(target, source), rows, observation_bytes)


@contextmanager
def one_core() -> Iterator[None]:
    """Pin this thread, and those that it starts meanwhile. JAX is steadiest and fastest so."""
    if not hasattr(os, "sched_setaffinity"):
        yield
        return
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def short(rate: float) -> str:
    for unit, size in (("G", 1e9), ("M", 1e6), ("k", 1e3)):
        if rate >= size * 0.9995:
            return f"{rate / size:.3g}{unit}"
    return f"{rate:.3g}"
