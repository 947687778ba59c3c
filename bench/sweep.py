"""Look for slow spots: python bench/sweep.py [--match TEXT] [--part PART]

`steps` gives each case's cost at each batch size as a multiple of its floor, which is a copy of
everything that the step returns. The other parts give nanoseconds per row.
"""

from __future__ import annotations

import argparse
import subprocess
import sys
from collections.abc import Callable, Iterable

import gymnasium
import numpy as np
from cases import HEADLINE, OTHERS, Case, draw, size_of
from timing import Workload, memory_copy, rates

ROWS = [1, 3, 16, 100, 1000, 10_000, 1_000_000]
MAX_BYTES = 1e9


def quick(*workloads: Workload) -> list[float]:
    return rates(*workloads, repeats=3, window=0.003)


def table(columns: Iterable[object], rows: Iterable[tuple[str, Iterable[str]]]) -> None:
    print(f"\n{'':30}" + "".join(f"{column!s:>13}" for column in columns))
    for name, cells in rows:
        print(f"{name:30}" + "".join(f"{cell:>13}" for cell in cells), flush=True)


def against_floor(case: Case, rows: int) -> str:
    one = case.envs(1)
    returned = size_of(one.step(draw(one.single_action_space, 1)))
    if rows * returned > MAX_BYTES:
        return "-"
    rate, floor = quick(case.batch(rows), memory_copy(rows, returned))
    return f"{1e9 / rate:.1f}ns {floor / rate:.1f}×"


def steps(cases: list[Case]) -> None:
    table(ROWS, ((case.name, (against_floor(case, rows) for rows in ROWS)) for case in cases))


def variants(cases: list[Case]) -> None:
    kinds = {
        "NextStep": {},
        "SameStep": {"autoreset_mode": "SameStep"},
        "Disabled": {"autoreset_mode": "Disabled"},
        "int32": {"dtype": "int32"},
        "uint8": {"dtype": "uint8"},
        "copy=False": {"copy": False},
        "threads": {"num_threads": None},
    }
    for rows in (16, 1000, 10_000):
        print(f"\nN={rows:,}", end="")
        timed = ((case, [case.batch(rows, **kind) for kind in kinds.values()]) for case in cases)
        table(kinds, ((case.name, nanoseconds(workloads)) for case, workloads in timed))


def nanoseconds(workloads: Iterable[Workload]) -> list[str]:
    return [f"{1e9 / rate:,.1f}" for rate in quick(*workloads)]


def policies(cases: list[Case]) -> None:
    def new_calls(case: Case, rows: int) -> dict[str, Workload]:
        steps, envs = max(2, 3000 // rows), case.envs(rows)
        moves, out = draw(envs.single_action_space, rows), envs.observe()
        is_text = isinstance(envs.single_observation_space, gymnasium.spaces.Text)
        return {
            "rollout": case.rollout(rows, steps),
            "random": case.collect(rows, steps),
            "statistics": case.collect(rows, steps, episode_statistics=True),
            "function": case.collect(rows, steps, lambda _: moves),
            "step(out=)": Workload(lambda: envs.step(moves, None if is_text else out), rows),
            "info=False": case.batch(rows, info=False),
            "observe": case.observing(rows),
        }

    for rows in (3, 100, 10_000):
        print(f"\nN={rows:,}", end="")
        timed = ((case.name, nanoseconds(new_calls(case, rows).values())) for case in cases)
        table(new_calls(cases[0], 1), timed)


def other_calls(case: Case, rows: int) -> dict[str, Workload]:
    envs = case.envs(rows)
    state, tenth = envs.get_state(), {"reset_mask": np.arange(rows) % 10 == 0}
    per_row: dict[str, Callable[[], object]] = {
        "reset": envs.reset,
        "seeded reset": lambda: envs.reset(seed=1),
        "reset_mask": lambda: envs.reset(options=tenth),
        "get_state": envs.get_state,
        "set_state": lambda: envs.set_state(state),
    }
    calls = {name: Workload(call, rows) for name, call in per_row.items()}
    too_large = case.options.get("shape") == (256, 256)
    calls["expert"] = Workload(lambda: None if too_large else envs.expert_actions(), rows)
    calls["rollout"] = case.rollout(rows, 8)
    calls["single"] = case.single()
    calls["make (all)"] = Workload(lambda: case.envs(rows))
    return calls


def calls(cases: list[Case]) -> None:
    print("\nN=1,000", end="")
    names = other_calls(cases[0], 1)
    table(names, ((case.name, nanoseconds(other_calls(case, 1000).values())) for case in cases))
    for module in ("gymnasium", "gridrush"):
        command = [sys.executable, "-c", f"import {module}"]
        (rate,) = rates(Workload(lambda c=command: subprocess.run(c, check=True)), repeats=3)
        print(f"python -c 'import {module}': {1e3 / rate:.0f} ms")


def main() -> None:
    parts = {part.__name__: part for part in (steps, variants, policies, calls)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--match", default="", help="only cases whose name holds this")
    parser.add_argument("--part", choices=parts)
    args = parser.parse_args()
    cases = [case for case in HEADLINE + OTHERS if args.match.lower() in case.name.lower()]
    for name, part in parts.items():
        if args.part in (None, name):
            part(cases)


if __name__ == "__main__":
    main()
