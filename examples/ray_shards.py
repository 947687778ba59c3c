"""One rollout split over Ray actors. Row `i` has seed `s + i` wherever it runs."""

from __future__ import annotations

import os
from typing import Any

import numpy as np
from numpy.typing import NDArray

import gridrush
from gridrush.vector import Rollout

ENV_ID, OPTIONS = "SlidingPuzzles-v0", {"w": 3, "max_episode_steps": 50}


class Shard:
    def __init__(self, rows: int, first_seed: int) -> None:
        self.envs = gridrush.make_vec(ENV_ID, rows, num_threads=1, **OPTIONS)
        self.envs.reset(seed=first_seed)

    def rollout(self, actions: NDArray[Any]) -> Rollout:
        return self.envs.rollout(actions)


def sharded_rollout(actions: NDArray[Any], seed: int, shards: int) -> Rollout:
    import ray

    parts = np.array_split(np.arange(actions.shape[1]), shards)
    actors = [ray.remote(Shard).remote(len(rows), seed + int(rows[0])) for rows in parts]
    calls = [
        actor.rollout.remote(actions[:, rows]) for actor, rows in zip(actors, parts, strict=True)
    ]
    return Rollout(*(np.concatenate(field, axis=1) for field in zip(*ray.get(calls), strict=True)))


def main() -> None:
    actions = np.random.default_rng(0).integers(4, size=(200, 1001))
    sharded = sharded_rollout(actions, seed=7, shards=2)
    whole = gridrush.make_vec(ENV_ID, actions.shape[1], **OPTIONS)
    whole.reset(seed=7)
    print("identical to one batch:", all(map(np.array_equal, sharded, whole.rollout(actions))))


if __name__ == "__main__":
    if "RAY_ADDRESS" in os.environ:
        main()  # Ray joins that cluster by itself.
    else:
        from local_ray import local_cluster

        with local_cluster():
            main()
