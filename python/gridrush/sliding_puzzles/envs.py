"""The game joined to the core, and its environments."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from gridrush import _core, registry
from gridrush.base.game import Game, State, Viewer
from gridrush.env import Env
from gridrush.sliding_puzzles.options import SlidingConfig
from gridrush.vector import VectorEnv


def make(**options: Any) -> Env:
    """One environment, as the original package's `make` gives."""
    return registry.make("SlidingPuzzles-v0", **options)


class SlidingGame(Game[SlidingConfig]):
    """A state is the picture's number, the last action (two words), then four tiles a word."""

    native: _core.sliding.Puzzle
    config_type = SlidingConfig
    render_modes = ("state", *Game.render_modes)
    default_render_mode = "state"
    render_fps = 10
    arrow_actions: ClassVar = {"up": 0, "down": 1, "left": 2, "right": 3}

    def build(self) -> _core.Game:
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
        )
        if config.cells <= 16:
            return core.Puzzle16(options)
        return core.Puzzle64(options) if config.cells <= 64 else core.Puzzle256(options)

    @classmethod
    def demo_options(cls, options: Mapping[str, Any]) -> Mapping[str, Any]:
        if "image_folder" in options and "variation" not in options:
            raise ValueError("image_folder has no effect without variation=image")
        return options if "w" in options or "h" in options else {"w": 3, **options}

    def tiles(self, state: State) -> NDArray[np.uint8]:
        """The board with 0 for the blank."""
        tiles = np.array(state[3:], "<u4").view(np.uint8)
        return tiles[: self.config.cells].reshape(self.config.h, self.config.w)

    def render(self, mode: str, state: State) -> Any:
        if mode != "state":
            return super().render(mode, state)
        board = self.tiles(state).astype(np.int32)
        board[board == 0] = self.config.blank_value
        return board

    def ansi(self, state: State) -> str:
        width = len(str(self.config.cells - 1))
        rows = self.tiles(state).tolist()
        return "".join(" ".join(f"{tile or '.':>{width}}" for tile in row) + "\n" for row in rows)

    def viewer(self) -> Viewer:
        from gridrush.sliding_puzzles.drawing import NumberPainter, PicturePainter

        if self.config.pool is None:
            return NumberPainter(self.config.w, self.config.h, self.config.render_size, self.tiles)
        return PicturePainter(self.config.image_size, self._picture)

    def _picture(self, state: State) -> NDArray[np.uint8]:
        return self.native.picture(state).reshape(*self.config.image_size[::-1], 3)


class _Pictured:
    config: SlidingConfig

    @property
    def images(self) -> list[str]:
        """The names of the pool's pictures; empty outside the image variation."""
        return list(self.config.pool.names) if self.config.pool else []


class SlidingEnv(_Pictured, Env, game=SlidingGame):
    """One sliding puzzle."""

    def _reset_core(self, key: int | None, placement: list[int]) -> tuple[Any, dict[str, Any]]:
        if self.render_mode == "human" and self.config.shuffle_render and not placement:
            at = _core.STREAM_OFFSET
            stream = self.get_state()[0, at : at + 2].tolist() if key is None else [0, 0]
            for state in self.game.native.shuffle_trace(key, stream):  # type: ignore[attr-defined]
                self._show([state])
        return super()._reset_core(key, placement)


class SlidingVectorEnv(_Pictured, VectorEnv, game=SlidingGame):
    """A batch of sliding puzzles that share one picture pool."""
