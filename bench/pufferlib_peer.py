"""PufferLib 3.0's C environments, in steps a second: python bench/pufferlib_peer.py

It pins NumPy 1, so run this in an environment of its own, which does not need gridrush.
`report.py --pufferlib PYTHON` does so, and reads the JSON that it prints.
"""

from __future__ import annotations

import json
from functools import partial
from typing import Any

import numpy as np
from pufferlib.ocean.rware.rware import Rware
from pufferlib.ocean.squared.squared import Squared
from timing import Workload, one_core, rates


def rate(envs: Any, rows: int) -> float:
    envs.reset(seed=0)
    turns = np.random.default_rng(0).integers(5, size=(32, envs.num_agents), dtype=np.int32)
    return rates(Workload(lambda: [envs.step(turn) for turn in turns], 32 * rows))[0]


def main() -> None:
    builders = {"squared": Squared, "rware, 4 agents": partial(Rware, num_agents=4)}
    with one_core():
        curves = {
            f"PufferLib {name}": [[n, rate(build(num_envs=n), n)] for n in (1, 16, 256, 4096)]
            for name, build in builders.items()
        }
    print(json.dumps(curves))


if __name__ == "__main__":
    main()
