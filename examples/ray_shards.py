"""One batch split over Ray actors. A row plays the same episodes wherever it runs."""

from __future__ import annotations

import os
from typing import Any

import numpy as np
from numpy.typing import NDArray

import gridrush

ENV_ID = "SlidingPuzzles-v0"
OPTIONS: dict[str, Any] = {"w": 3, "max_episode_steps": 50}
FIELDS = ("observations", "actions", "rewards", "terminations", "truncations")

Arrays = list[NDArray[Any]]


class Shard:
    """These rows of a batch that was reset with `seed`."""

    def __init__(self, rows: range, seed: int) -> None:
        self.envs = gridrush.make_vec(ENV_ID, len(rows), num_threads=1, **OPTIONS)
        self.envs.reset(seed=self.envs.row_seeds(seed, first=rows.start))

    def collect(self, steps: int) -> Arrays:
        run = self.envs.collect("expert", steps, epsilon=0.3)
        return [getattr(run, name) for name in FIELDS]


def split(rows: int, shards: int) -> list[range]:
    return [range(rows * i // shards, rows * (i + 1) // shards) for i in range(shards)]


def joined(parts: list[Arrays]) -> Arrays:
    return [np.concatenate(field, axis=1) for field in zip(*parts, strict=True)]


def equals_one_batch(sharded: Arrays, seed: int) -> bool:
    steps, rows = sharded[FIELDS.index("rewards")].shape
    envs = gridrush.make_vec(ENV_ID, rows, **OPTIONS)
    envs.reset(seed=seed)
    run = envs.collect("expert", steps, epsilon=0.3)
    return all(map(np.array_equal, sharded, (getattr(run, name) for name in FIELDS)))


def main() -> None:
    import ray

    actors = [ray.remote(Shard).remote(rows, 7) for rows in split(1001, shards=2)]
    sharded = joined(ray.get([actor.collect.remote(200) for actor in actors]))
    print("identical to one batch:", equals_one_batch(sharded, 7))


if __name__ == "__main__":
    if "RAY_ADDRESS" in os.environ:
        main()  # Ray joins that cluster by itself.
    else:
        from local_ray import local_cluster

        with local_cluster():
            main()
