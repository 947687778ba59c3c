"""PufferLib 3.0's C environments, in steps a second: python bench/pufferlib_peer.py

It pins NumPy 1, so run this in an environment of its own, which does not need gridrush.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from pufferlib.ocean.rware.rware import Rware
from pufferlib.ocean.squared.squared import Squared
from timing import Workload, one_core, rates, short


def rate(envs: Any, rows: int) -> str:
    envs.reset(seed=0)
    turns = np.random.default_rng(0).integers(5, size=(32, envs.num_agents), dtype=np.int32)
    return short(*rates(Workload(lambda: [envs.step(turn) for turn in turns], 32 * rows)))


def main() -> None:
    with one_core():
        for rows in (1, 16, 256, 4096):
            squared, rware = Squared(num_envs=rows), Rware(num_envs=rows, num_agents=4)
            print(f"N={rows:,}: squared {rate(squared, rows)}, rware {rate(rware, rows)}")


if __name__ == "__main__":
    main()
