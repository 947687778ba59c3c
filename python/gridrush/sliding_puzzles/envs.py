"""The game joined to the core, and its environments."""

from __future__ import annotations

import dataclasses
import math
import warnings
from typing import Any

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec
from numpy.typing import ArrayLike, NDArray
from typing_extensions import Unpack

from gridrush import _core, registry
from gridrush.base.game import Game, State, Viewer
from gridrush.base.signatures import takes
from gridrush.env import Env
from gridrush.sliding_puzzles import attributes
from gridrush.sliding_puzzles.joystick import Joystick
from gridrush.sliding_puzzles.options import (
    SlidingBatchOptions,
    SlidingConfig,
    SlidingOptions,
    with_time_limit,
)
from gridrush.vector import VectorEnv


@takes(SlidingOptions, max_episode_steps=1000, render_mode="state")
def make(**options: Unpack[SlidingOptions]) -> SlidingEnv:
    """One environment, as the original package's `make` gives."""
    env: SlidingEnv = registry.make("SlidingPuzzles-v0", **options)
    return env


class SlidingGame(Game[SlidingConfig]):
    """A state has the `picture`'s number and the rows of `tiles`, with 0 for the blank."""

    config_type = SlidingConfig
    render_modes = ("state", *Game.render_modes)
    default_render_mode = "state"
    render_fps = 10

    def build(self) -> Any:
        core, config = _core.sliding, self.config
        options = core.Options(
            core.Frame(config.w, config.h, config.circular_actions),
            core.Scoring(
                config.sparse_rewards,
                config.win_reward,
                config.move_reward,
                config.invalid_move_reward,
                config.reward_mode == "percent_solved",
                config.count_blank,
            ),
            getattr(core.Variation, config.variation),
            config.blank_value,
            config.shuffle_steps if config.shuffle_mode == "serial" else None,
            config.shuffle_target_reward,
            core.Pictures(config.pool.tiles, *config.image_size, config.background_color_rgb)
            if config.pool
            else core.Pictures(),
            core.Form(config.dtype == np.float32, config.channels_first),
        )
        if config.cells <= 16:
            return core.Puzzle16(options)
        return core.Puzzle64(options) if config.cells <= 64 else core.Puzzle256(options)

    def render(self, mode: str, state: State) -> Any:
        return (
            self.config.raw_board(state.tiles) if mode == "state" else super().render(mode, state)
        )

    def ansi(self, state: State) -> str:
        width = len(str(self.config.cells - 1))
        return "".join(
            " ".join(f"{tile or '.':>{width}}" for tile in row) + "\n" for row in state.tiles
        )

    def viewer(self) -> Viewer:
        from gridrush.sliding_puzzles.drawing import NumberPainter, PicturePainter

        if self.config.pool is None:
            return NumberPainter(self.config.w, self.config.h, self.config.render_size)
        return PicturePainter(self.config.image_size, self._picture)

    def _picture(self, state: State) -> NDArray[np.uint8]:
        return np.asarray(self.native.paint(state.picture, np.array(state.tiles, np.uint8)))


class SlidingEnv(attributes.Board, Env, game=SlidingGame):
    """One sliding puzzle."""

    # `gymnasium.make` gives no `max_episode_steps`, and keeps the id's limit in a wrapper.
    _may_be_wrapped = False

    @takes(SlidingOptions)
    def __init__(self, **options: Unpack[SlidingOptions]) -> None:
        super().__init__(**with_time_limit(options))
        if "max_episode_steps" not in options:
            self._may_be_wrapped = True

    def _make_driver(self) -> Any:
        driver = super()._make_driver()
        return Joystick(driver, is_batch=False) if self.config.continuous_actions else driver

    def _wrappers_limit(self, spec: EnvSpec | None) -> int | None:
        registered = self._may_be_wrapped and spec and gymnasium.registry.get(spec.id)
        return registered.max_episode_steps if registered else None

    @property
    def max_steps(self) -> int | None:
        """The time limit. A `max_episode_steps` given to `gymnasium.make` cannot be seen here."""
        limits = self.max_episode_steps, self._wrappers_limit(self.spec)
        return min(filter(None, limits), default=None)

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "spec" and value and "max_steps" in value.kwargs:
            value = self._with_real_limit(value)
        super().__setattr__(name, value)

    def _with_real_limit(self, spec: EnvSpec) -> EnvSpec:
        """A spec has the id's limit, which `max_steps` replaces everywhere but in a wrapper."""
        if spec.max_episode_steps:
            kwargs = {name: value for name, value in spec.kwargs.items() if name != "max_steps"}
            return dataclasses.replace(spec, max_episode_steps=self.max_steps, kwargs=kwargs)
        if (self.max_episode_steps or math.inf) > (limit := self._wrappers_limit(spec) or math.inf):
            warnings.warn(
                f"gymnasium.make cuts episodes at {limit:,} steps whatever max_steps says; give "
                "it max_episode_steps instead (-1 for no limit)",
                stacklevel=4,
            )
        return spec

    def expert_action(self) -> Any:
        """The built-in expert's move: an int, or with `continuous_actions` a pair of numbers."""
        action = super().expert_action()
        return np.float32(action) if self.config.continuous_actions else action

    @property
    def steps(self) -> int:
        """How many steps this episode has taken."""
        # The row's clock follows the two words of its stream.
        return int(self.get_state()[0, _core.STREAM_OFFSET + 2]) if self._driver.started else 0

    def _tiles_and_picture(self) -> tuple[ArrayLike, int] | None:
        if not self._driver.started:
            return None
        (state,) = self.game_states()
        return state.tiles, state.picture

    def _reset_core(self, key: int | None, placement: list[int]) -> tuple[Any, dict[str, Any]]:
        if self.render_mode == "human" and self.config.shuffle_render and len(placement) <= 1:
            at = _core.STREAM_OFFSET
            stream = self.get_state()[0, at : at + 2].tolist() if key is None else [0, 0]
            for drawn, tiles in self.game.native.shuffle_trace(key, stream):
                picture = placement[0] if placement else drawn
                self._show([State(tiles=tiles.tolist(), picture=picture)])
        return super()._reset_core(key, placement)


class SlidingVectorEnv(attributes.Settings, VectorEnv, game=SlidingGame):
    """A batch of sliding puzzles that share one picture pool."""

    @takes(SlidingBatchOptions)
    def __init__(self, num_envs: int = 1, **options: Unpack[SlidingBatchOptions]) -> None:
        super().__init__(num_envs, **with_time_limit(options))

    def _make_driver(self) -> Any:
        driver = super()._make_driver()
        return Joystick(driver, is_batch=True) if self.config.continuous_actions else driver
