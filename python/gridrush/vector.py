"""The native batch."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from gridrush import _core
from gridrush.base.checks import boolean, integer, is_integer, one_of, refuse
from gridrush.base.cores import MAX_THREADS, available_cores
from gridrush.base.native import NativeEnv
from gridrush.base.seeding import row_keys

MAX_ENVS = 1 << 24
_SPACES = ("observation_space", "action_space")
_BATCH_ONLY = (
    "num_envs",
    "autoreset_mode",
    "copy",
    "num_threads",
    "vectorization_mode",
    "max_episode_steps",
)

Step = tuple[Any, NDArray[np.float32], NDArray[np.bool_], NDArray[np.bool_], dict[str, Any]]


class Rollout(NamedTuple):
    """The results of `T` steps, each `[T, N, ...]`."""

    observations: Any
    rewards: NDArray[np.float32]
    terminations: NDArray[np.bool_]
    truncations: NDArray[np.bool_]


class VectorEnv(NativeEnv, gymnasium.vector.VectorEnv[Any, Any, Any]):
    """A `gymnasium.vector.VectorEnv` over one batch. Subclasses name their game: `game=...`."""

    _driver: _core.Vector
    _seeds: Any = None

    def __init__(
        self,
        num_envs: int = 1,
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        copy: bool = True,
        num_threads: int | None = None,
        disable_env_checker: bool | None = None,  # `gymnasium.make_vec` passes it on.
        **options: Any,
    ) -> None:
        self.num_envs = integer("num_envs", num_envs, 1, MAX_ENVS)
        name = autoreset_mode.value if isinstance(autoreset_mode, AutoresetMode) else autoreset_mode
        names = [mode.value for mode in AutoresetMode]
        self.autoreset_mode = AutoresetMode(one_of("autoreset_mode", name, names))
        self.copy = boolean("copy", copy)
        self.num_threads = (
            None if num_threads is None else integer("num_threads", num_threads, 1, MAX_THREADS)
        )
        self._configure(options, "autoreset_mode", "copy", "num_threads")
        self.metadata["autoreset_mode"] = self.autoreset_mode
        self.single_observation_space, self.single_action_space = self._single_spaces()

    def _single_spaces(self) -> tuple[gymnasium.Space[Any], gymnasium.Space[Any]]:
        return self.config.observation_space(), self.config.action_space()

    # Built on first use: the bounds of a batch of images are four times the size of the images.
    @cached_property
    def observation_space(self) -> gymnasium.Space[Any]:  # type: ignore[override]
        return batch_space(self.single_observation_space, self.num_envs)

    @cached_property
    def action_space(self) -> gymnasium.Space[Any]:  # type: ignore[override]
        return batch_space(self.single_action_space, self.num_envs)

    def _make_driver(self) -> _core.Vector:
        return _core.Vector(
            self.game.native,
            self.num_envs,
            self.max_episode_steps or 0,
            getattr(_core.Autoreset, self.autoreset_mode.name),
            self.num_threads or min(available_cores(), MAX_THREADS),
            self.num_threads is None,
            self.game.fingerprint,
            not self.copy,
        )

    def _has_plain_step(self) -> bool:
        return type(self).step is VectorEnv.step

    def _portable(self) -> dict[str, Any]:
        portable = super()._portable()
        portable["attributes"].pop("observation_space", None)
        return portable

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Any, dict[str, Any]]:
        mask = None
        if isinstance(options, Mapping) and "reset_mask" in options:
            options = dict(options)
            mask = self._checked_mask(options.pop("reset_mask"))
        keys, seeded = row_keys(seed, self.num_envs, self.config, self._driver.started)
        result = self._driver.reset(mask, keys, seeded, self.config.placement(options))
        if is_integer(seed) and mask is None:
            self._seeds = seed
        elif seed is not None:
            given = _seeds_by_row(seed, self.num_envs)
            taken = np.not_equal(given, np.array(None)) & (True if mask is None else mask)
            self._seeds = np.where(taken, given, self._row_seeds())
        if is_integer(seed):
            super().reset(seed=int(seed))  # type: ignore[arg-type]
        if self.render_mode == "human":
            self.render()
        return result

    def _checked_mask(self, given: ArrayLike) -> NDArray[np.bool_]:
        mask = np.asarray(given)
        if mask.dtype != np.bool_ or mask.shape != (self.num_envs,):
            refuse("reset_mask", given, f"a boolean array of shape ({self.num_envs},)")
        return np.ascontiguousarray(mask)

    def step(self, actions: ArrayLike) -> Step:
        result: Step = self._native_step(actions)
        if self.render_mode == "human":
            self.render()
        return result

    def rollout(self, actions: ArrayLike, observations: bool = True) -> Rollout:
        """Take `[T, N, ...]` actions in one call. Equal to `T` calls of `step`, without infos."""
        return Rollout(*self._driver.rollout(actions, boolean("observations", observations)))

    def expert_actions(self) -> NDArray[np.int64]:
        """The built-in expert's move in each row."""
        return self._driver.expert_actions()

    def get_attr(self, name: str) -> tuple[Any, ...]:
        """An attribute as each row's single environment would have it."""
        if name == "np_random_seed":
            return tuple(self._row_seeds())
        value = getattr(self, f"single_{name}" if name in _SPACES else name)
        if name == "spec" and value is not None:
            kwargs = {key: item for key, item in value.kwargs.items() if key not in _BATCH_ONLY}
            limit = self.max_episode_steps
            value = dataclasses.replace(value, kwargs=kwargs, max_episode_steps=limit)
        return (value,) * self.num_envs

    def _row_seeds(self) -> NDArray[np.object_]:
        """The last seed that each row was given, or None."""
        return _seeds_by_row(self._seeds, self.num_envs)

    def render(self) -> tuple[Any, ...]:
        return self._frames(self.num_envs)

    def close_extras(self, **kwargs: Any) -> None:
        self._close_viewer()


def _seeds_by_row(seed: Any, rows: int) -> NDArray[np.object_]:
    if is_integer(seed):
        return np.array(range(int(seed), int(seed) + rows), object)
    return np.full(rows, None) if seed is None else np.array(seed, object)
