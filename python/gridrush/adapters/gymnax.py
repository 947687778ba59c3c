"""The single-agent games under gymnax's API, for trainers such as rejax."""

from __future__ import annotations

import dataclasses
from typing import Any

from gymnasium import spaces

from gridrush import registry
from gridrush.adapters.jax import JaxEnv
from gridrush.base.checks import MAX_EPISODE_STEPS
from gridrush.base.extras import import_extra

jax = import_extra("jax", "gymnax")
theirs = import_extra("gymnax.environments.spaces", "gymnax")
Environment: Any = import_extra("gymnax.environments.environment", "gymnax").Environment

__all__ = ["GymnaxEnv", "make"]


@jax.tree_util.register_static
@dataclasses.dataclass(frozen=True)
class EnvParams:
    """To be read only, since a game's options are fixed when it is made."""

    max_steps_in_episode: int


def make(env_id: str, /, five_values: bool = False, **options: Any) -> tuple[GymnaxEnv, EnvParams]:
    """Like `gymnax.make`, with the options of `gridrush.make`. Observations default to arrays.

    With `five_values`, `step` gives one `done` in the place of two flags, as before gymnax 1.0.
    """
    single = registry.make(env_id, **registry.find(env_id).for_networks(options))
    env = GymnaxEnv(JaxEnv(single), env_id, five_values)
    return env, env.default_params


class GymnaxEnv(Environment):  # type: ignore[misc]
    """The state holds its own random stream, so `step` ignores its key."""

    def __init__(self, env: JaxEnv, name: str, five_values: bool) -> None:
        if not isinstance(env.action_space, spaces.Discrete):
            raise ValueError("gymnax has one agent; use gridrush.adapters.jaxmarl for several")
        self.env, self._name, self._five_values = env, name, five_values

    @property
    def name(self) -> str:
        return self._name

    @property
    def default_params(self) -> EnvParams:
        return EnvParams(self.env.max_episode_steps or MAX_EPISODE_STEPS)

    @property
    def num_actions(self) -> int:
        return len(self.env.game.config.actions)

    def reset(self, key: Any, params: EnvParams | None = None) -> tuple[Any, Any]:
        self._check(params)
        state, observation = self.env.reset(key)
        return observation, state

    def step(
        self, key: Any, state: Any, action: Any, params: EnvParams | None = None
    ) -> tuple[Any, ...]:
        """As in gymnax, the info is that of the step's end, before any reset."""
        self._check(params)
        state, observation, reward, terminated, truncated, info = self.env.step(state, action)
        flags = {"terminated": terminated, "truncated": truncated, "discount": 1.0 - terminated}
        info = info["final_info"] | flags | {"final_observation": info["final_obs"]}
        ending = (terminated | truncated,) if self._five_values else (terminated, truncated)
        return observation, state, reward, *ending, info

    def observe(self, key: Any, state: Any, *ignored: Any) -> Any:
        return self.env.observe(state)

    def action_space(self, params: EnvParams | None = None) -> Any:
        return theirs.Discrete(self.num_actions)

    def observation_space(self, params: EnvParams | None = None) -> Any:
        return _converted(self.env.observation_space)

    def _check(self, params: EnvParams | None) -> None:
        if params not in (None, self.default_params):
            raise ValueError("params cannot change the game: pass max_episode_steps to make()")


def _converted(space: Any) -> Any:
    if isinstance(space, spaces.Discrete):
        return theirs.Discrete(int(space.n))
    if isinstance(space, spaces.MultiDiscrete):
        return theirs.Box(0, space.nvec - 1, space.shape, "int32")
    if isinstance(space, spaces.Tuple):
        return theirs.Tuple(list(map(_converted, space)))
    if isinstance(space, spaces.Dict):
        return theirs.Dict({key: _converted(part) for key, part in space.items()})
    return theirs.Box(space.low, space.high, space.shape, space.dtype)
