"""The single environment."""

from __future__ import annotations

from typing import Any

import gymnasium

from gridrush import _core
from gridrush.base.game import Game
from gridrush.base.native import NativeEnv
from gridrush.base.options import EnvOptions


class Env(NativeEnv, gymnasium.Env[Any, Any]):
    """A `gymnasium.Env` over one row of the core. Subclasses name their game: `game=...`."""

    settings = EnvOptions
    _driver: _core.Single
    _can_restart = False

    def __init_subclass__(cls, game: type[Game[Any]] | None = None, **kwargs: Any) -> None:
        super().__init_subclass__(game, **kwargs)
        if game is not None:
            game.env_type = cls

    def __init__(self, **options: Any) -> None:
        self._configure(options)

    def _make_driver(self) -> _core.Single:
        return _core.Single(self.game.native, self.max_episode_steps or 0, self.game.fingerprint)

    def _make_spaces(self) -> dict[str, Any]:
        config = self.config
        return {
            "observation_space": config.observation_space(),
            "action_space": config.action_space(),
        }

    def _bind_step(self) -> None:
        self._can_restart = False
        self._bind(Env.step, "action")

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Start an episode, and give its first observation and info.

        Args:
            seed: Starts the random stream afresh. Without it, the stream goes on.
            options: Where to place the pieces; each game's page lists its own.
        """
        if self._can_restart and seed is None and options is None:
            return self._driver.restart()  # A third of the time, which counts in short episodes.
        key = self._key(seed, self._driver.started)
        placements = self.config.placements(options)
        result = self._reset_core(key, [] if placements is None else placements[0].tolist())
        if seed is not None:
            super().reset(seed=int(seed))
        if self.render_mode == "human":
            self.render()
        else:
            vars(self)["_can_restart"] = type(self)._reset_core is Env._reset_core
        return result

    def _reset_core(self, key: int | None, placement: list[int]) -> tuple[Any, dict[str, Any]]:
        return self._driver.reset(key, placement)

    def step(self, action: Any) -> tuple[Any, Any, bool, bool, dict[str, Any]]:
        """Take an action: an integer, or in a game of several agents one for each.

        Returns the observation, the reward, whether the game ended the episode (terminated),
        whether the time limit did (truncated), and the info.
        """
        result: tuple[Any, Any, bool, bool, dict[str, Any]] = self._native_step(action)
        if self.render_mode == "human":
            self.render()
        return result

    def expert_action(self) -> Any:
        """The built-in expert's move: an int, or a tuple with one per agent."""
        action = self._driver.read(_core.Part.expert, None).tolist()[0]
        return tuple(action) if isinstance(action, list) else action

    def render(self) -> Any:
        """The current state, in the form that `render_mode` names."""
        return self._frames(1)[0]

    def close(self) -> None:
        self._release()
