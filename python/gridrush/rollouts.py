"""Many steps of a batch in one call: with given actions, or with a policy in the loop."""

from __future__ import annotations

import dataclasses
import inspect
import operator
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Literal, NamedTuple

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from gridrush import _core
from gridrush.base import nests
from gridrush.base.checks import chance, refuse
from gridrush.base.mdp import checked_table

Policy = Literal["random", "expert"] | ArrayLike | Callable[..., ArrayLike]

_EPISODE_KEYS = ("episode", "_episode")


class Rollout(NamedTuple):
    """The results of `T` steps, each `[T, N, ...]`."""

    observations: Any
    rewards: NDArray[np.float32]
    terminations: NDArray[np.bool_]
    truncations: NDArray[np.bool_]


@dataclasses.dataclass(frozen=True, eq=False)
class Trajectory:
    """What `collect` recorded in `T` steps of `N` rows. Most arrays are `[T, N, ...]`."""

    observations: Any
    """`[T + 1, N, ...]`: entry `t` is what the policy saw before step `t`. None if left out."""
    actions: NDArray[np.int64]
    rewards: NDArray[np.float32]
    terminations: NDArray[np.bool_]
    truncations: NDArray[np.bool_]
    resets: NDArray[np.bool_]
    """True where a step was a next-step reset, which ignored its action."""
    info: dict[str, Any] | None
    """Each step's info from before any same-step reset, and the batch's episode statistics."""


class Actor:
    """A policy, checked against a batch and ready for the core."""

    def __init__(self, envs: Any, policy: Policy, epsilon: float) -> None:
        epsilon = chance("epsilon", epsilon)
        traits = envs.game.native.traits
        self.function = policy if callable(policy) else None
        self.takes_mask = False
        if callable(policy):
            if hasattr(policy, "check_game"):
                policy.check_game(envs)
            with suppress(ValueError):  # A built-in may have no signature.
                function = getattr(policy, "forward", policy)  # Of a PyTorch module.
                self.takes_mask = "action_mask" in inspect.signature(function).parameters
            self.native = _core.Policy("given", epsilon)
        elif isinstance(policy, str) and policy in ("random", "expert"):
            self.native = _core.Policy(policy, epsilon)
        elif traits.states and not isinstance(policy, str):
            shape = traits.states, traits.actions
            table = checked_table(policy, shape, lambda: envs.transition_model().terminal)
            self.native = _core.Policy(np.ascontiguousarray(table), epsilon)
        else:
            tables = "a table by state" if traits.states else "in a game with a model, a table"
            refuse("policy", policy, f'"random", "expert", a function or {tables}')


def rollout(envs: Any, actions: Any, observations: bool) -> Rollout:
    # Sized first, because converting a strided view copies it.
    steps = operator.length_hint(actions)
    run = envs._driver.begin(steps, False, observations, False, False, [None] * 4)
    envs._driver.play(run, actions, None, None)
    seen, results, _, _ = run.groups
    return Rollout(_decoded(envs, seen), **results)


def collect(
    envs: Any,
    actor: Actor,
    steps: int,
    *,
    keys: NDArray[np.uint64] | None = None,
    observations: bool = False,
    info: bool = False,
    episodes: bool = False,
    out: Trajectory | None = None,
) -> Trajectory:
    driver = envs._driver
    given = [None] * 4 if out is None else _groups(envs, out, observations, info, episodes)
    run = driver.begin(steps, True, observations, info, episodes, given)
    seen, results, infos, statistics = run.groups
    # The core undoes only a single call of its own.
    before = envs._progress() if actor.function else None
    try:
        if keys is not None:
            driver.seed_policy(keys)
        if actor.function is None:
            driver.play(run, None, actor.native, None)
        else:
            _play_function(envs, actor, run, steps, None if _has_text(envs) else seen)
    except BaseException:
        if before is not None:
            envs._resume(before)
        raise
    seen = _decoded(envs, seen)
    if out is None:
        return Trajectory(seen, **results, info=(infos or {}) | (statistics or {}) or None)
    if observations and _has_text(envs):
        out.observations[...] = seen
    return out


def _play_function(envs: Any, actor: Any, run: _core.Run, steps: int, seen: Any) -> None:
    driver, function, native = envs._driver, actor.function, actor.native
    for step in range(steps):
        shown = driver.observe() if seen is None else nests.mapped(operator.itemgetter(step), seen)
        mask = {"action_mask": envs.action_masks()} if actor.takes_mask else {}
        driver.play(run, function(shown, **mask), native, step)


def _groups(envs: Any, out: Any, observations: bool, info: bool, episodes: bool) -> list[Any]:
    """The arrays of an earlier result, in the core's groups."""
    if not isinstance(out, Trajectory):
        refuse("out", out, "a Trajectory from an earlier collect()")
    infos = out.info or {}
    has = out.observations is not None, bool(infos.keys() - {*_EPISODE_KEYS}), "episode" in infos
    if has != (observations, info, episodes):
        raise ValueError("out must come from the same observations, info and episode_statistics")
    seen = out.observations
    if observations and _has_text(envs):
        shape = len(out.rewards) + 1, envs.num_envs
        if (seen.dtype, seen.shape, seen.flags.writeable) != (object, shape, True):
            refuse("out.observations", seen, f"a writeable array of objects of shape {shape}")
        seen = None
    return [seen, vars(out), infos, infos]


def _has_text(envs: Any) -> bool:
    return isinstance(envs.single_observation_space, spaces.Text)


def _decoded(envs: Any, seen: Any) -> Any:
    """Text is written as bytes, and becomes an array of strings."""
    if seen is None or not _has_text(envs):
        return seen
    strings = _core.strings(seen.reshape(-1, seen.shape[2]))
    return np.array(strings, object).reshape(seen.shape[:2])
