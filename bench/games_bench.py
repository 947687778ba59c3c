"""`pybench run bench/`: each game beside its pure-Python reference, 4,096 steps a call."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

from cases import HEADLINE, Case, draw, loop, stepping
from pybench import Bench, BenchContext
from timing import Workload

import gridrush

STEPS = 4096
ROWS = 256


def add(suite: Bench, name: str, build: Callable[[], Workload], baseline: bool = False) -> None:
    built = cache(build)

    def timed(b: BenchContext) -> None:
        run = built().run
        b.start()
        run()
        b.end()

    suite.bench(name=f"{suite.suite_name}: {name}", baseline=baseline, n=3, repeat=5)(timed)


def add_game(case: Case) -> None:
    def batch() -> Workload:
        envs = case.envs(ROWS)
        return stepping(envs, draw(envs.single_action_space, STEPS // ROWS, ROWS))

    def alone(make: Callable[..., object]) -> Callable[[], Workload]:
        return lambda: loop(make(case.env_id, **case.options), STEPS)

    suite = Bench(case.name)
    add(suite, "reference", alone(gridrush.reference.make), baseline=True)
    add(suite, "single", alone(gridrush.make))
    add(suite, f"batch of {ROWS}", batch)
    add(Bench("One rgb_array frame"), case.name, case.frames)


for game in HEADLINE:
    add_game(game)
