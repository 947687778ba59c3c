"""The single environment."""

from __future__ import annotations

from typing import Any

import gymnasium

from gridrush import _core
from gridrush.base.native import NativeEnv
from gridrush.base.seeding import single_key


class Env(NativeEnv, gymnasium.Env[Any, Any]):
    """A `gymnasium.Env` over one row of the core. Subclasses name their game: `game=...`."""

    _driver: _core.Single
    _can_restart = False

    def __init__(self, **options: Any) -> None:
        self._configure(options)
        self.observation_space = self.config.observation_space()
        self.action_space = self.config.action_space()

    def _make_driver(self) -> _core.Single:
        return _core.Single(self.game.native, self.max_episode_steps or 0, self.game.fingerprint)

    def _has_plain_step(self) -> bool:
        return type(self).step is Env.step

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        if self._can_restart and seed is None and options is None:
            return self._driver.restart()  # A third of the time, which counts in short episodes.
        key = single_key(seed, self.config, self._driver.started)
        result = self._reset_core(key, self.config.placement(options))
        if seed is not None:
            super().reset(seed=int(seed))
        if self.render_mode == "human":
            self.render()
        else:
            self._can_restart = type(self)._reset_core is Env._reset_core
        return result

    def _reset_core(self, key: int | None, placement: list[int]) -> tuple[Any, dict[str, Any]]:
        return self._driver.reset(key, placement)

    def step(self, action: Any) -> tuple[Any, Any, bool, bool, dict[str, Any]]:
        result: tuple[Any, Any, bool, bool, dict[str, Any]] = self._native_step(action)
        if self.render_mode == "human":
            self.render()
        return result

    def expert_action(self) -> Any:
        """The built-in expert's move: an int, or a tuple with one per agent."""
        action = self._driver.expert_actions().tolist()[0]
        return tuple(action) if isinstance(action, list) else action

    def render(self) -> Any:
        return self._frames(1)[0]

    def close(self) -> None:
        self._close_viewer()
