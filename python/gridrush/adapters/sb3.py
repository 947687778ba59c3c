"""A Stable-Baselines3 `VecEnv` over one native batch."""

from __future__ import annotations

import dataclasses
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from gridrush import registry
from gridrush.adapters.tuples import stacked, stacked_space
from gridrush.base.extras import import_extra
from gridrush.vector import VectorEnv

if not TYPE_CHECKING:
    import_extra("stable_baselines3", "sb3")

from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env import VecEnv

__all__ = ["BatchVecEnv", "make_vec_env"]


def make_vec_env(
    env_id: str, /, n_envs: int = 1, seed: int | None = None, **options: Any
) -> BatchVecEnv:
    """`options` are those of `gridrush.make_vec`. SPaRC's observation defaults to `tensor`."""
    config = registry.find(env_id).game_type().config_type
    defaults: dict[str, Any] = {"render_mode": None, "autoreset_mode": "SameStep"}
    if any(field.name == "observation" for field in dataclasses.fields(config)):
        defaults["observation"] = "tensor"
    envs = BatchVecEnv(registry.make_vec(env_id, n_envs, **config.seeded(defaults | options, seed)))
    if seed is not None:
        envs.seed(seed)
    return envs


class BatchVecEnv(VecEnv):  # type: ignore[misc, unused-ignore]
    """Only rows whose episode ended get a filled info; `info` holds the whole batch's arrays."""

    def __init__(self, batch: VectorEnv) -> None:
        space = batch.single_observation_space
        if batch.autoreset_mode.value != "SameStep" or not batch.copy:
            raise ValueError('Stable-Baselines3 needs autoreset_mode="SameStep" and copy=True')
        if not isinstance(batch.single_action_space, spaces.Discrete):
            raise ValueError("Stable-Baselines3 trains one agent; use PettingZoo for several")
        if isinstance(space, spaces.Dict | spaces.Text):
            raise ValueError('Stable-Baselines3 cannot take this space; use observation="tensor"')
        self._is_tuple = isinstance(space, spaces.Tuple)
        space = stacked_space(space) if self._is_tuple else space
        self.batch = batch
        self.info: dict[str, Any] = {}
        self._returns = np.zeros(batch.num_envs)
        self._began = np.zeros(batch.num_envs, np.int64)
        self._clock = 0
        self._created = time.time()
        super().__init__(batch.num_envs, space, batch.single_action_space)
        self.metadata = batch.metadata

    def _array(self, observation: Any) -> Any:
        return stacked(observation) if self._is_tuple else observation

    def set_options(self, options: list[dict[str, Any]] | dict[str, Any] | None = None) -> None:
        if isinstance(options, list):
            raise ValueError("a batch takes one dictionary of reset options for all its rows")
        super().set_options(options)

    def reset(self) -> Any:
        observations, self.info = self.batch.reset(seed=self._seeds, options=self._options[0])
        self._reset_seeds()
        self._reset_options()
        self._returns[:] = 0
        self._began[:] = self._clock
        return self._array(observations)

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Any, NDArray[np.float32], NDArray[np.bool_], list[dict[str, Any]]]:
        observations, rewards, terminations, truncations, self.info = self.batch.step(self._actions)
        self._returns += rewards
        self._clock += 1
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        if "final_obs" in self.info:
            self._describe_endings(infos, rewards, terminations)
        return self._array(observations), rewards, terminations | truncations, infos

    def _describe_endings(
        self,
        infos: list[dict[str, Any]],
        rewards: NDArray[np.float32],
        terminations: NDArray[np.bool_],
    ) -> None:
        rows = self.info["_final_obs"].nonzero()[0]
        elapsed = round(time.time() - self._created, 6)
        terminated = terminations[rows]
        endings = zip(
            rows.tolist(),
            self.info["final_obs"][rows].tolist(),
            terminated.tolist(),
            self.batch.game.succeeded(rewards[rows], terminated).tolist(),
            self._returns[rows].tolist(),
            (self._clock - self._began[rows]).tolist(),
            strict=True,
        )
        for row, observation, terminal, won, total, length in endings:
            infos[row] = {
                "terminal_observation": self._array(observation),
                "TimeLimit.truncated": not terminal,
                "is_success": won,
                "episode": {"r": total, "l": length, "t": elapsed},
            }
        self._returns[rows] = 0
        self._began[rows] = self._clock

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal moves of each row, for `MaskablePPO`. All of them, in a game without masks."""
        if "action_mask" in self.info:
            return np.asarray(self.info["action_mask"], np.bool_)
        return np.ones((self.num_envs, spaces.flatdim(self.action_space)), np.bool_)

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        own = attr_name in ("action_masks", "observation_space")
        values = (
            [getattr(self, attr_name)] * self.num_envs if own else self.batch.get_attr(attr_name)
        )
        return [values[row] for row in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        raise AttributeError(f"cannot set {attr_name}: a batch's options are fixed when it is made")

    def env_method(
        self, method_name: str, *args: Any, indices: Any = None, **kwargs: Any
    ) -> list[Any]:
        """Each row's result of `action_masks`, `expert_action` or `render`."""
        per_row: dict[str, Any] = {
            "action_masks": self.action_masks,
            "expert_action": self.batch.expert_actions,
            "render": self.batch.render,
        }
        if method_name not in per_row:
            raise AttributeError(f"env_method knows {', '.join(per_row)}, not {method_name}")
        results = per_row[method_name](*args, **kwargs)
        return [results[row] for row in self._get_indices(indices)]

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        # The episode statistics are those that Monitor would add.
        return [wrapper_class is Monitor for _ in self._get_indices(indices)]

    def get_images(self) -> Sequence[Any]:
        return self.batch.render()

    def close(self) -> None:
        self.batch.close()
