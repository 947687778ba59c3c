"""Every speed target beside its measured ratio: python bench/targets.py [--puzzles FILE]"""

from __future__ import annotations

import argparse
import dataclasses
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import peers
from cases import (
    IMAGE,
    ISLAND,
    ONEHOT,
    PLATE,
    SLIDING,
    SLIDING_4,
    SPARC,
    TORNADO,
    Case,
    draw,
    stepping,
)
from results import HEADER, Result, faster, near_copy
from sparc_library import search_seconds
from timing import Workload, one_core, rates, short

import gridrush
from gridrush import pressureplate, sparc
from gridrush.sparc.puzzles import BUILT_IN


def batches(real: Case) -> Iterator[Result]:
    for case, at_4096 in ((ISLAND, 7), (TORNADO, 4)):
        for rows, times, copy in ((4096, at_4096, True), (256, 20, True), (16, 65, False)):
            name = f"{case.name} `step`, N={rows:,}" + ("" if copy else ", `copy=False`")
            ours = case.batch(rows, copy=copy)
            yield faster(
                name, ours, "JAX cliff walk, a call a step", peers.jax_cliff_walk(rows), times
            )
            if rows < 4096:  # There the peer's time is mostly that of calling it.
                yield faster(name, ours, "its scan", peers.jax_cliff_walk_scan(rows, 1000), None)
        for rows, steps in ((1, 50_000), (4096, 64)):
            name, peer = (
                f"{case.name} `rollout`, N={rows:,}",
                peers.jax_cliff_walk_scan(rows, steps),
            )
            yield faster(name, case.rollout(rows, steps), "JAX scan", peer, 2)
    for case in (SLIDING, SLIDING_4):
        envs = case.envs(4096, shuffle_mode="serial", max_episode_steps=500)
        ours = stepping(envs, draw(envs.single_action_space, 501, 4096))
        peer = peers.jumanji_sliding(4096, case.options["w"])
        name = f"{case.name}, N=4,096, a 100-move shuffle in 500 steps"
        yield faster(name, ours, "Jumanji, the same", peer, 10)
    for case, rows, times in (
        (ONEHOT, 4096, 1.7),
        (IMAGE, 256, 1.3),
        (IMAGE, 4096, 1.3),
        (PLATE, 4096, 1.3),
        (real, 1024, 1.6),
    ):
        yield near_copy(case.name, case.batch(rows), rows, times)


def policies(real: Case) -> Iterator[Result]:
    rows, steps = 1000, 256
    for case in (ISLAND, TORNADO):
        name, drawn = f'{case.name} `collect("random")`, N=1,000', case.rollout(rows, steps)
        yield faster(name, case.collect(rows, steps), "`rollout`", drawn, 0.6)
        peer = peers.jax_cliff_walk_drawing(rows, steps)
        yield faster(name, case.collect(rows, steps), "JAX scan that draws", peer, 5)
        ours = case.collect(rows, steps, case.table())
        yield faster(f"{case.name} `collect(table)`, N=1,000", ours, "`rollout`", drawn, 0.4)
    for case in (SLIDING, PLATE):
        name, (rate,) = (
            f'{case.name} `collect("expert")`, N=1,000',
            rates(case.collect(rows, 16, "expert")),
        )
        if old := first_release_loop(case, rows):
            yield Result(
                name, rate, f"0.1.0's loop, in a process of its own, {short(old)}", 2, rate / old
            )
    for case in (ISLAND, TORNADO, SLIDING, PLATE, real):
        ours = case.batch(rows, episode_statistics=True)
        yield faster(
            f"{case.name} `step` with statistics, N=1,000", ours, "without", case.batch(rows), 0.5
        )


def first_release_loop(case: Case, rows: int) -> float | None:
    """`step(expert_actions())` of the gridrush in the folder that GRIDRUSH_0_1 names."""
    if "GRIDRUSH_0_1" not in os.environ:
        return None
    code = f"""
import gridrush, timing
envs = gridrush.make_vec({case.env_id!r}, {rows}, num_threads=1, **{case.options!r})
envs.reset(seed=0)
print(*timing.rates(timing.Workload(lambda: envs.step(envs.expert_actions()), {rows})))
"""
    path = os.pathsep.join([os.environ["GRIDRUSH_0_1"], str(Path(__file__).parent)])
    return float(
        subprocess.check_output([sys.executable, "-c", code], env=os.environ | {"PYTHONPATH": path})
    )


def forms(real: Case) -> Iterator[Result]:
    for case, times in ((PLATE, 2), (ONEHOT, 1.4)):
        for rows in (1000, 16_384):
            ours = case.batch(rows, observation_dtype="uint8")
            yield faster(
                f"{case.name} as uint8, N={rows:,}", ours, "float32", case.batch(rows), times
            )
    for rows in (64, 1000):
        ours = IMAGE.batch(rows, observation_dtype="float32", channels_first=True)
        yield near_copy("Float, channels-first images", ours, rows, 1.3)
    yield faster(
        "`observe(states)`, 256 images", IMAGE.observing(256), "`step`", IMAGE.batch(256), 0.7
    )
    pool = {"layouts": pressureplate.generate(1000, seed=0)}
    sides = (
        Case("", "pressureplate-v0", options).envs(1000, max_episode_steps=200)
        for options in (pool, {})
    )
    many, one = (stepping(envs, draw(envs.single_action_space, 201, 1000)) for envs in sides)
    yield faster("PressurePlate on 1,000 maps, N=1,000", many, "one map", one, 0.7)


def scans(real: Case) -> Iterator[Result]:
    for rows in (1, 16, 256, 4096):
        name, peer = f"Sliding 3×3 in `lax.scan`, N={rows:,}", peers.jumanji_scan(rows)
        yield faster(
            name, SLIDING.scan(rows), "Jumanji's, without resets", peer, 3 if rows > 1 else None
        )


def singles(real: Case) -> Iterator[Result]:
    for case, times in ((ISLAND, 20), (TORNADO, 20), (SLIDING, 8), (PLATE, 5), (real, 1.5)):
        peer = peers.gymnasium_cliff_walk(bare=True)
        yield faster(
            f"{case.name}, single, bare", case.single(), "`CliffWalking-v1`, bare", peer, times
        )
    peer = peers.gymnasium_cliff_walk(bare=False)
    yield faster(
        "Island by `gymnasium.make`", ISLAND.made(), "`CliffWalking-v1`, the same", peer, 10
    )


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
        options = gridrush.REGISTRY[case.env_id].for_networks(case.options)
        peer = peers.sb3_dummy(gridrush.make, case.env_id, 256, **options)
        yield faster(
            f"{case.name}, SB3, N=256", case.sb3(256), "`DummyVecEnv` over our singles", peer, 20
        )


@contextmanager
def another_core_busy() -> Iterator[None]:
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as process:
        try:
            yield
        finally:
            process.kill()


def threads() -> Iterator[Result]:
    with one_core():
        ours, peer = ISLAND.batch(65_536), peers.jax_cliff_walk(65_536)
        yield faster("Island, N=65,536, one core", ours, "JAX cliff walk, one core", peer, 2)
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


GROUPS = (batches, policies, forms, scans, singles, puzzles, stable_baselines)


def measure(puzzle_file: str, groups: list[str] | None = None) -> Iterator[Result]:
    loaded = sparc.load(puzzle_file)
    real = dataclasses.replace(SPARC, options={"puzzles": loaded})
    for group in GROUPS:
        if not groups or group.__name__ in groups:
            with one_core():
                yield from group(real)
    if not groups or "threads" in groups:
        yield from threads()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--puzzles", default=BUILT_IN, help="SPaRC; default: the built-in set")
    groups = [group.__name__ for group in (*GROUPS, threads)]
    parser.add_argument("--only", nargs="+", choices=groups)
    args = parser.parse_args()
    print(HEADER)
    for result in measure(args.puzzles, args.only):
        print(result, flush=True)


if __name__ == "__main__":
    main()
