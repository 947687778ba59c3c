"""Tornado's tuple as one array, for trainers that cannot take a batch of `Tuple` spaces."""

from __future__ import annotations

from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector import VectorEnv, VectorWrapper
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

__all__ = ["StackTuple"]


def stacked_space(space: spaces.Space[Any]) -> spaces.MultiDiscrete:
    if not isinstance(space, spaces.Tuple):
        raise ValueError(f"the observation space must be a Tuple, not {type(space).__name__}")
    return spaces.MultiDiscrete([spaces.flatdim(part) for part in space.spaces])


def stacked(observation: tuple[Any, ...]) -> NDArray[np.int64]:
    """One environment's tuple, or a batch's, with its parts along the last axis."""
    return np.ascontiguousarray(np.array(observation).T)


class StackTuple(VectorWrapper):  # type: ignore[type-arg, unused-ignore]
    """Gives `[N, parts]` arrays in a `MultiDiscrete` space, `final_obs` included."""

    def __init__(self, env: VectorEnv[Any, Any, Any]) -> None:
        super().__init__(env)
        self.autoreset_mode = env.metadata["autoreset_mode"]
        self.single_observation_space = stacked_space(env.single_observation_space)
        self.observation_space = batch_space(self.single_observation_space, env.num_envs)

    def reset(self, **arguments: Any) -> tuple[NDArray[np.int64], dict[str, Any]]:
        observations, info = self.env.reset(**arguments)
        return stacked(observations), info

    def step(self, actions: Any) -> tuple[NDArray[np.int64], Any, Any, Any, dict[str, Any]]:
        observations, rewards, terminations, truncations, info = self.env.step(actions)
        for row in np.flatnonzero(info.get("_final_obs", False)):
            info["final_obs"][row] = stacked(info["final_obs"][row])
        return stacked(observations), rewards, terminations, truncations, info
