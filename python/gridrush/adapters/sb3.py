"""A Stable-Baselines3 `VecEnv` over one native batch."""

from __future__ import annotations

import os
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from gridrush import registry
from gridrush.base import nests, seeding
from gridrush.base.extras import import_extra
from gridrush.vector import VectorEnv

if not TYPE_CHECKING:
    import_extra("stable_baselines3", "sb3")

from stable_baselines3.common.monitor import Monitor, ResultsWriter
from stable_baselines3.common.vec_env import VecEnv

__all__ = ["BatchVecEnv", "make_vec_env"]

_NOT_THE_GAMES = ("final_obs", "final_info", "episode")


def make_vec_env(
    env_id: str,
    n_envs: int = 1,
    seed: int | None = None,
    monitor_dir: str | os.PathLike[str] | None = None,
    env_kwargs: Mapping[str, Any] | None = None,
    **options: Any,
) -> BatchVecEnv:
    """Like Stable-Baselines3's own function of this name.

    Args:
        env_id: The game. Its observations are arrays by default.
        n_envs: The rows of the batch.
        seed: Seeds the first reset and the action space.
        monitor_dir: A folder for a `0.monitor.csv` of all episodes, which `load_results` reads.
        env_kwargs: The options of `gridrush.make_vec`.
        **options: More of them.
    """
    entry = registry.find(env_id)
    options = {"render_mode": None, "autoreset_mode": "SameStep", **(env_kwargs or {}), **options}
    options = entry.game_type().config_type.with_seed(entry.for_networks(options), seed)
    batch = registry.make_vec(env_id, n_envs, **{"episode_statistics": True} | options)
    envs = BatchVecEnv(batch, monitor_dir)
    if seed is not None:
        envs.seed(seed)
        envs.action_space.seed(int(seed))
    return envs


class BatchVecEnv(VecEnv):  # type: ignore[misc, unused-ignore]
    """A row's info is filled where its episode ended or it had a cost. `info` holds every row's."""

    def __init__(self, batch: VectorEnv, monitor_dir: str | os.PathLike[str] | None = None) -> None:
        if batch.autoreset_mode.value != "SameStep" or not (
            batch.copy and batch.episode_statistics
        ):
            needs = 'autoreset_mode="SameStep", copy=True and episode_statistics=True'
            raise ValueError(f"Stable-Baselines3 needs {needs}")
        if not isinstance(batch.single_action_space, spaces.Discrete | spaces.Box):
            raise ValueError("Stable-Baselines3 trains one agent; use PettingZoo for several")
        if isinstance(batch.single_observation_space, spaces.Dict | spaces.Text | spaces.Tuple):
            advice = dict(batch.config.for_networks)
            raise ValueError(f"Stable-Baselines3 cannot take this space; use {advice}")
        self.batch = batch
        self.info: dict[str, Any] = {}
        self._created = time.time()
        self._log = None
        if monitor_dir is not None:
            header: Any = {"t_start": self._created, "env_id": batch.spec and batch.spec.id}
            self._log = ResultsWriter(str(Path(monitor_dir, "0")), header)
        super().__init__(batch.num_envs, batch.single_observation_space, batch.single_action_space)
        self.metadata = batch.metadata

    @property
    def render_mode(self) -> str | None:
        return self.batch.render_mode

    @render_mode.setter
    def render_mode(self, mode: str | None) -> None:
        self.batch.render_mode = mode

    def seed(self, seed: int | None = None) -> Sequence[int | None]:
        """For the next reset. The base class would give row `i` the seed `seed + i`."""
        number = seeding.entropy(self.batch.config.seed_cycle) if seed is None else seed
        self._seeds = list(self.batch.row_seeds(number))
        return self._seeds

    # Kept as arrays, because building a dictionary for every new episode would slow each step.
    @property
    def reset_infos(self) -> list[dict[str, Any]]:
        return _by_row(self._starts, np.arange(self.num_envs))

    @reset_infos.setter
    def reset_infos(self, value: object) -> None:
        self._starts: dict[str, Any] = {}

    def reset(self) -> Any:
        seeds = None if set(self._seeds) == {None} else self._seeds
        if any(options.keys() != self._options[0].keys() for options in self._options):
            raise ValueError("every row's reset options must have the same keys")
        per_row = {key: [options[key] for options in self._options] for key in self._options[0]}
        observations, self.info = self.batch.reset(seed=seeds, options=per_row)
        self._starts = nests.mapped(np.copy, _games(self.info))
        self._reset_seeds()
        self._reset_options()
        return observations

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Any, NDArray[np.float32], NDArray[np.bool_], list[dict[str, Any]]]:
        observations, rewards, terminations, truncations, self.info = self.batch.step(self._actions)
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        if "cost" in self.info and (rows := self.info["cost"].nonzero()[0]).size:
            for row, info in zip(rows.tolist(), _by_row(_games(self.info), rows), strict=True):
                infos[row] = info
        if "final_obs" in self.info:
            self._describe_endings(infos, terminations)
        return observations, rewards, terminations | truncations, infos

    def _describe_endings(
        self, infos: list[dict[str, Any]], terminations: NDArray[np.bool_]
    ) -> None:
        rows = self.info["_final_obs"].nonzero()[0]
        elapsed = round(time.time() - self._created, 6)
        extra = {
            "terminal_observation": self.info["final_obs"],
            "TimeLimit.truncated": ~terminations,
        }
        endings = zip(
            rows.tolist(),
            _by_row(_games(self.info["final_info"]) | extra, rows),
            self.info["episode"]["r"][rows].tolist(),
            self.info["episode"]["l"][rows].tolist(),
            strict=True,
        )
        for row, info, total, length in endings:
            info["episode"] = {"r": total, "l": length, "t": elapsed}
            infos[row] = info
            if self._log:
                self._log.write_row(info["episode"])
        _copy_rows(self._starts, self.info, rows)

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal moves of each row, for `MaskablePPO`. All of them, in a game without masks."""
        return self.batch.action_masks()

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        own = attr_name == "action_masks"
        values = [self.action_masks] * self.num_envs if own else self.batch.get_attr(attr_name)
        return [values[row] for row in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        raise AttributeError(f"cannot set {attr_name}: a batch's options are fixed when it is made")

    def env_method(
        self, method_name: str, *args: Any, indices: Any = None, **kwargs: Any
    ) -> list[Any]:
        """Each row's result of anything that the batch's `call` takes."""
        results: Any = (
            self.batch.expert_actions()
            if method_name == "expert_action"
            else self.batch.call(method_name, *args, **kwargs)
        )
        return [results[row] for row in self._get_indices(indices)]

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        # The episode statistics are those that Monitor would add.
        return [wrapper_class is Monitor for _ in self._get_indices(indices)]

    def get_images(self) -> Sequence[Any]:
        return self.batch.render()

    def close(self) -> None:
        self.batch.close()
        if self._log:
            self._log.close()


def _games(info: dict[str, Any]) -> dict[str, Any]:
    """The game's own arrays of a batch's info."""
    return {
        key: _games(value) if isinstance(value, dict) else value
        for key, value in info.items()
        if key[0] != "_" and key not in _NOT_THE_GAMES
    }


def _by_row(arrays: dict[str, Any], rows: NDArray[np.intp]) -> list[dict[str, Any]]:
    """These rows, each as the info of a single environment."""
    infos: list[dict[str, Any]] = [{} for _ in range(len(rows))]
    for key, value in arrays.items():
        if isinstance(value, dict):
            column: Any = _by_row(value, rows)
        else:
            column = value[rows].tolist() if value.ndim == 1 else value[rows]
        for info, item in zip(infos, column, strict=True):
            info[key] = item
    return infos


def _copy_rows(target: dict[str, Any], source: dict[str, Any], rows: NDArray[np.intp]) -> None:
    for key, value in target.items():
        if isinstance(value, dict):
            _copy_rows(value, source[key], rows)
        else:
            value[rows] = source[key][rows]
