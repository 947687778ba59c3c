"""Every speed target beside its measured ratio: python bench/targets.py [--puzzles FILE]"""

from __future__ import annotations

import argparse
import dataclasses
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

import peers
from sparc_library import search_seconds
from timing import Workload, memory_copy, one_core, rates, short

import gridrush
from cases import IMAGE, ISLAND, ONEHOT, PLATE, SLIDING, SLIDING_4, SPARC, TORNADO, Case
from gridrush import sparc
from gridrush.sparc.puzzles import BUILT_IN

HEADER = "| Case | A second | Compared with | Target | Measured | Met |\n|---|--:|---|--:|--:|---|"


class Result(NamedTuple):
    name: str
    rate: float
    peer: str
    bound: float
    ratio: float
    at_most: bool = False

    def __str__(self) -> str:
        met = self.ratio <= self.bound if self.at_most else self.ratio >= self.bound
        target = f"{'≤' if self.at_most else '≥'} {self.bound:g}×"
        cells = self.name, short(self.rate), self.peer, target, f"{self.ratio:.3g}×"
        return f"| {' | '.join(cells)} | {'yes' if met else '**no**'} |"


def faster(name: str, ours: Workload, peer_name: str, peer: Workload, times: float) -> Result:
    rate, peer_rate = rates(ours, peer)
    return Result(name, rate, f"{peer_name}, {short(peer_rate)}", times, rate / peer_rate)


def near_copy(case: Case, rows: int, times: float) -> Result:
    ours = case.batch(rows)
    rate, floor = rates(ours, memory_copy(rows, ours.observation_bytes))
    return Result(f"{case.name}, N={rows:,}", rate, "time of a copy", times, floor / rate, True)


def batches(real: Case) -> Iterator[Result]:
    for case, at_4096 in ((ISLAND, 7), (TORNADO, 4)):
        for rows, times, copy in ((4096, at_4096, True), (256, 20, True), (16, 65, False)):
            name = f"{case.name}, N={rows:,}" + ("" if copy else ", `copy=False`")
            ours = case.batch(rows, copy=copy)
            yield faster(name, ours, "JAX cliff walk", peers.jax_cliff_walk(rows), times)
        for rows, steps in ((1, 50_000), (4096, 64)):
            name, peer = (
                f"{case.name} `rollout`, N={rows:,}",
                peers.jax_cliff_walk_scan(rows, steps),
            )
            yield faster(name, case.rollout(rows, steps), "JAX scan", peer, 2)
    for case in (SLIDING, SLIDING_4):
        peer = peers.jumanji_sliding(4096, case.options["w"])
        yield faster(f"{case.name}, N=4,096", case.batch(4096), "Jumanji", peer, 10)
    yield near_copy(ONEHOT, 4096, 1.7)
    yield near_copy(IMAGE, 256, 1.3)
    yield near_copy(IMAGE, 4096, 1.3)
    yield near_copy(PLATE, 4096, 1.3)
    yield near_copy(real, 1024, 1.6)


def singles(real: Case) -> Iterator[Result]:
    for case, times in ((ISLAND, 20), (TORNADO, 20), (SLIDING, 8), (PLATE, 5), (real, 1.5)):
        peer = peers.gymnasium_cliff_walk()
        yield faster(f"{case.name}, single", case.single(), "`CliffWalking-v1`", peer, times)


def puzzles(real: Case) -> Iterator[Result]:
    loaded = real.options["puzzles"]
    records = [puzzle.to_record() for puzzle in loaded]
    ours = Workload(lambda: gridrush.make(real.env_id, puzzles=records), len(records))
    rate, peer = rates(
        ours, Workload(lambda: peers.original_sparc(records), len(records)), repeats=3
    )
    name = f"SPaRC, {len(records)} puzzles"
    yield Result(f"{name}: load and build", rate, f"the original, {short(peer)}", 20, rate / peer)
    taken, plain = search_seconds(loaded)
    peer_name = f"plain search, {short(len(records) / plain)}"
    yield Result(f"{name}: solve", len(records) / taken, peer_name, 2, plain / taken)


def stable_baselines(real: Case) -> Iterator[Result]:
    tensor = Case("SPaRC tensor", real.env_id, real.options | {"observation": "tensor"})
    for case in (ISLAND, TORNADO, SLIDING, ONEHOT, IMAGE, tensor):
        peer = peers.sb3_dummy_over_reference(case.env_id, 256, **case.options)
        yield faster(f"{case.name}, SB3, N=256", case.sb3(256), "`DummyVecEnv`", peer, 20)


@contextmanager
def another_core_busy() -> Iterator[None]:
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as process:
        try:
            yield
        finally:
            process.kill()


def threads() -> Iterator[Result]:
    with one_core():
        peer = peers.jax_cliff_walk(65_536)
    ours = ISLAND.batch(65_536, num_threads=None)
    yield faster("Island, N=65,536, automatic threads", ours, "JAX cliff walk", peer, 2)
    calls: dict[str, Callable[..., Workload]] = {
        "Tornado, N=65,536": partial(TORNADO.batch, 65_536),
        "Sliding 3×3, N=65,536": partial(SLIDING.batch, 65_536),
        "Tornado `rollout`, N=4,096": partial(TORNADO.rollout, 4096, 256),
    }
    for name, build in calls.items():
        yield faster(f"{name}, two free cores", build(num_threads=None), "one thread", build(), 1.6)
    with another_core_busy():
        for name, build in calls.items():
            # Long windows, so that the calls which lose to the busy core are counted too.
            rate, alone = rates(build(num_threads=None), build(), repeats=3, window=0.7)
            yield Result(
                f"{name}, one core busy", rate, f"one thread, {short(alone)}", 0.9, rate / alone
            )


def measure(puzzle_file: str, groups: list[str] | None = None) -> Iterator[Result]:
    loaded = sparc.load(puzzle_file)
    real = dataclasses.replace(SPARC, options={"puzzles": loaded})
    for group in (batches, singles, puzzles, stable_baselines):
        if not groups or group.__name__ in groups:
            with one_core():
                yield from group(real)
    if not groups or "threads" in groups:
        yield from threads()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--puzzles", default=BUILT_IN, help="SPaRC; default: the built-in set")
    groups = ["batches", "singles", "puzzles", "stable_baselines", "threads"]
    parser.add_argument("--only", nargs="+", choices=groups)
    args = parser.parse_args()
    print(HEADER)
    for result in measure(args.puzzles, args.only):
        print(result, flush=True)


if __name__ == "__main__":
    main()
