"""The game joined to the core, and its environments."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray
from typing_extensions import Unpack

from gridrush import _core, registry
from gridrush.base.game import Game, State, Viewer
from gridrush.base.signatures import takes
from gridrush.env import Env
from gridrush.sliding_puzzles.options import SlidingBatchOptions, SlidingConfig, SlidingOptions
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
        if mode != "state":
            return super().render(mode, state)
        board = np.array(state.tiles, np.int32)
        board[board == 0] = self.config.blank_value
        return board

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


class _Pictured:
    config: SlidingConfig

    @property
    def images(self) -> list[str]:
        """The names of the pool's pictures; empty outside the image variation."""
        return list(self.config.pool.names) if self.config.pool else []


class SlidingEnv(_Pictured, Env, game=SlidingGame):
    """One sliding puzzle."""

    @takes(SlidingOptions)
    def __init__(self, **options: Unpack[SlidingOptions]) -> None:
        super().__init__(**options)

    def _reset_core(self, key: int | None, placement: list[int]) -> tuple[Any, dict[str, Any]]:
        if self.render_mode == "human" and self.config.shuffle_render and not placement:
            at = _core.STREAM_OFFSET
            stream = self.get_state()[0, at : at + 2].tolist() if key is None else [0, 0]
            for picture, tiles in self.game.native.shuffle_trace(key, stream):
                self._show([State(tiles=tiles.tolist(), picture=picture)])
        return super()._reset_core(key, placement)


class SlidingVectorEnv(_Pictured, VectorEnv, game=SlidingGame):
    """A batch of sliding puzzles that share one picture pool."""

    @takes(SlidingBatchOptions)
    def __init__(self, num_envs: int = 1, **options: Unpack[SlidingBatchOptions]) -> None:
        super().__init__(num_envs, **options)
