"""The native batch."""

from __future__ import annotations

import dataclasses
import inspect
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from gridrush import _core, rollouts
from gridrush.base import seeding
from gridrush.base.checks import boolean, integer, is_integer, refuse
from gridrush.base.cores import available_cores
from gridrush.base.game import Game
from gridrush.base.native import NativeEnv
from gridrush.base.options import BatchOptions, table_of
from gridrush.rollouts import Policy, Rollout, Trajectory

__all__ = ["Rollout", "Trajectory", "VectorEnv"]

MAX_ENVS = 1 << 24

Step = tuple[Any, NDArray[np.float32], NDArray[np.bool_], NDArray[np.bool_], dict[str, Any]]


class VectorEnv(NativeEnv, gymnasium.vector.VectorEnv[Any, Any, Any]):
    """A `gymnasium.vector.VectorEnv` over one batch. Subclasses name their game: `game=...`."""

    settings = BatchOptions
    autoreset_mode: AutoresetMode
    copy: bool
    episode_statistics: bool
    num_threads: int | None
    _driver: _core.Vector
    # The last seed that each row was given, or None while they all follow from the batch's.
    _seeds: NDArray[np.object_] | None = None

    def __init__(self, num_envs: int = 1, **options: Any) -> None:
        options.pop("disable_env_checker", None)  # `gymnasium.make_vec` passes it on.
        self.num_envs = integer("num_envs", num_envs, 1, MAX_ENVS)
        self._configure(options)

    def _start(self, game: Game[Any], given: Mapping[str, Any]) -> None:
        vars(self).setdefault("num_envs", given.get("num_envs"))
        super()._start(game, given)
        self.metadata["autoreset_mode"] = self.autoreset_mode

    def _make_driver(self) -> _core.Vector:
        threads = self.num_threads or available_cores()
        driver = _core.Vector(
            self.game.native,
            self.num_envs,
            self.max_episode_steps or 0,
            getattr(_core.Autoreset, self.autoreset_mode.name),
            threads,
            self.num_threads is None,
            self.episode_statistics,
            self.game.fingerprint,
            not self.copy,
            vars(self)["info"],
        )
        self.game.prepare_batches(threads)
        return driver

    def _make_spaces(self) -> dict[str, Any]:
        observations, actions = self.config.row_spaces()
        return {"single_observation_space": observations, "single_action_space": actions}

    # Built on first use: the bounds of a batch of images are four times the size of the images.
    @cached_property
    def observation_space(self) -> gymnasium.Space[Any]:  # type: ignore[override]
        return self._batched("observation_space")

    @cached_property
    def action_space(self) -> gymnasium.Space[Any]:  # type: ignore[override]
        return self._batched("action_space")

    def _batched(self, name: str) -> gymnasium.Space[Any]:
        space = self._spaces[name] = batch_space(getattr(self, f"single_{name}"), self.num_envs)
        return space

    def _bind_step(self) -> None:
        self._bind(VectorEnv.step, "actions, out=None")

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Any, dict[str, Any]]:
        """Start an episode in each row, and give the observations and the info.

        Args:
            seed: One integer, from which `row_seeds` follow, or an integer or None for each row.
            options: `reset_mask` chooses the rows. The game's own options place its pieces, and
                each may have one value for all rows or one for each.
        """
        mask = None
        if isinstance(options, Mapping) and "reset_mask" in options:
            options = dict(options)
            mask = self._checked_mask(options.pop("reset_mask"))
        placements = self.config.placements(options, self.num_envs)
        started = self._driver.started
        if seed is None and started:
            result = self._driver.reset(mask, None, None, placements)
        elif seed is None or is_integer(seed):
            number = self._last_seed() if seed is None else integer("seed", seed, 0)
            result = self._driver.reset(mask, self._keys(number), None, placements)
            self._seeds = None if mask is None else self._merged(self.row_seeds(number), mask)
            if seed is not None:
                super().reset(seed=number)
        else:
            seeds = seeding.seed_list(seed, self.num_envs)
            seeded = np.not_equal(seeds, np.array(None))
            if not started and not seeded.all():
                seeds, seeded = self._merged(seeds, seeded), np.ones_like(seeded)
            cycle = self.config.seed_cycle
            keys = np.array([seeding.fold(item or 0, cycle) for item in seeds.tolist()], np.uint64)
            result = self._driver.reset(mask, keys, seeded, placements)
            self._seeds = self._merged(seeds, seeded if mask is None else seeded & mask)
        if self.render_mode == "human":
            self.render()
        return result

    def _checked_mask(self, given: ArrayLike) -> NDArray[np.bool_]:
        mask = np.asarray(given)
        if mask.dtype != np.bool_ or mask.shape != (self.num_envs,):
            refuse("reset_mask", given, f"a boolean array of shape ({self.num_envs},)")
        return np.ascontiguousarray(mask)

    def _keys(self, seed: int, first: int = 0) -> NDArray[np.uint64]:
        rows = np.arange(first, first + self.num_envs)
        return seeding.row_keys(seed, rows, self.config.seed_cycle)

    def row_seeds(self, seed: int, first: int = 0) -> list[int]:
        """The seed that each row gets from `reset(seed=seed)`.

        With `first`, they are those of rows `first` onwards of a larger batch, for a shard of it.
        """
        seed = integer("seed", seed, 0)
        seeds: list[int] = self._keys(seed, integer("first", first, 0, 2**62)).tolist()
        return seeds if first else [seed, *seeds[1:]]

    def _merged(self, seeds: Any, taken: NDArray[np.bool_]) -> NDArray[np.object_]:
        return np.where(taken, np.array(seeds, object), self._row_seeds())

    def _row_seeds(self) -> NDArray[np.object_]:
        if self._seeds is not None:
            return self._seeds
        return np.array(self.row_seeds(self._last_seed()), object)

    @property
    def np_random_seed(self) -> Any:
        """The seed that plays the batch again: an integer, or a tuple with one for each row."""
        return self._last_seed() if self._seeds is None else tuple(self._seeds)

    def step(self, actions: ArrayLike, out: Any = None) -> Step:
        """Take one step in every row.

        Args:
            actions: Integers, `[N]`, or `[N, agents]` in a game of several agents.
            out: An array or a CPU tensor to write the observations into, or a tuple or a
                dictionary of them. It is returned as the observations.

        Returns:
            The observations, rewards, terminations, truncations and info.
        """
        result: Step = self._native_step(actions, out)
        if self.render_mode == "human":
            self.render()
        return result

    def rollout(self, actions: ArrayLike, observations: bool = True) -> Rollout:
        """Take `[T, N, ...]` actions in one call. Equal to `T` calls of `step`, without infos."""
        return rollouts.rollout(self, actions, boolean("observations", observations))

    def collect(
        self,
        policy: Policy,
        steps: int,
        epsilon: float = 0.0,
        seed: int | None = None,
        observations: bool = True,
        info: bool = False,
        out: Trajectory | None = None,
    ) -> Trajectory:
        """Let a policy take `steps` steps in every row, from the current state.

        Args:
            policy: "random", "expert", a table by state number, or a function from a batch of
                observations to actions. A function with an `action_mask` parameter is also given
                the legal moves.
            steps: How many steps each row takes.
            epsilon: The chance that a row takes a random move instead of the policy's.
            seed: Starts the policy's own random streams afresh, as a seeded reset also does.
            observations: False leaves them out of the result.
            info: True adds the game's info arrays to the result.
            out: An earlier result of the same form, to fill again.
        """
        return rollouts.collect(
            self,
            rollouts.Actor(self, policy, epsilon),
            integer("steps", steps, 0, 2**40),
            keys=None if seed is None else self._keys(integer("seed", seed, 0)),
            observations=boolean("observations", observations),
            info=boolean("info", info),
            episodes=self.episode_statistics,
            out=out,
        )

    def expert_actions(self) -> NDArray[np.int64]:
        """The built-in expert's move in each row."""
        actions: NDArray[np.int64] = self._driver.read(_core.Part.expert, None)
        return actions

    def action_masks(self) -> NDArray[np.bool_]:
        """Each row's legal moves, `[N, actions]`. A row that has none gets them all."""
        masks: NDArray[np.bool_] = self._driver.read(_core.Part.legal, None)
        return masks

    def set_state(self, state: ArrayLike, indices: ArrayLike | None = None) -> None:
        """Restore all rows, or those of `indices`. A one-row snapshot goes into each.

        Episode statistics count from here, since a snapshot does not hold them.
        """
        started = self._driver.started
        super().set_state(state, indices)
        if not started:
            self._driver.seed_policy(self._keys(seeding.entropy()))

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """Call a method, or get an attribute, as each row's single environment would."""
        if name in ("reset", "step", "set_state", "close"):
            raise ValueError(f"call() cannot change rows: use the batch's own {name}()")
        if name == "render":
            return self.render()
        if name == "action_masks":
            return tuple(self.action_masks())
        if name == "get_wrapper_attr":
            return self.get_attr(*args, **kwargs)
        member = inspect.getattr_static(self.game.env_type, name, None)
        if not inspect.isfunction(member):
            if callable((values := self.get_attr(name))[0]):
                raise AttributeError(f"{name} is a method of the batch, not of its rows")
            return values
        if member is inspect.getattr_static(type(self), name, None) and name not in vars(NativeEnv):
            return (member(self, *args, **kwargs),) * self.num_envs  # It depends on no row.
        return tuple(member(single, *args, **kwargs) for single in self._singles())

    def get_attr(self, name: str) -> tuple[Any, ...]:
        """An attribute as each row's single environment would have it."""
        if name == "np_random_seed":
            return tuple(self._row_seeds())
        member = inspect.getattr_static(self.game.env_type, name, None)
        own = name == "unwrapped" or member is inspect.getattr_static(self, name, None)
        if isinstance(member, property) and not own:
            return tuple(getattr(single, name) for single in self._singles())
        value = getattr(self, f"single_{name}" if f"single_{name}" in self._spaces else name)
        if name == "spec" and value is not None:
            left_out = {"num_envs", "vectorization_mode", *table_of(BatchOptions)} - {"render_mode"}
            kwargs = {key: item for key, item in value.kwargs.items() if key not in left_out}
            limit = self.max_episode_steps
            value = dataclasses.replace(value, kwargs=kwargs, max_episode_steps=limit)
        return (value,) * self.num_envs

    def _singles(self) -> Any:
        """One single environment, in the state of each row in turn."""
        single = object.__new__(self.game.env_type)
        single._start(self.game, {"max_episode_steps": self.max_episode_steps})
        for state in self.get_state() if self._driver.started else [None] * self.num_envs:
            if state is not None:
                single.set_state(state)
            yield single

    def _progress(self) -> dict[str, Any]:
        counters = {name: view.tobytes() for name, view in self._driver.counters().items()}
        seeds = None if self._seeds is None else self._seeds.tolist()
        return super()._progress() | {"counters": counters, "seeds": seeds}

    def _resume(self, progress: Mapping[str, Any]) -> None:
        super()._resume(progress)
        self._seeds = None if progress["seeds"] is None else np.array(progress["seeds"], object)
        for name, data in progress.get("counters", {}).items():
            view = self._driver.counters()[name]
            view[:] = np.frombuffer(data, view.dtype)

    def render(self) -> tuple[Any, ...]:
        """A frame for each row, in the form that `render_mode` names."""
        return self._frames(self.num_envs)

    def close_extras(self, **kwargs: Any) -> None:
        self._release()
