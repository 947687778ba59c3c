"""The attributes that programs read from the original package's environment."""

from __future__ import annotations

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridrush.sliding_puzzles.options import SlidingConfig


class Settings:
    """Those that all the rows of a batch share."""

    config: SlidingConfig
    max_episode_steps: int | None

    @property
    def images(self) -> list[str]:
        """The names of the pool's pictures; empty outside the image variation."""
        return list(self.config.pool.names) if self.config.pool else []

    @property
    def image_size(self) -> tuple[int, ...]:
        """The width and height of image observations."""
        return tuple(self.config.image_size)

    @property
    def render_size(self) -> tuple[int, ...]:
        """The width and height of `rgb_array` frames, outside the image variation."""
        return tuple(self.config.render_size)

    @property
    def max_steps(self) -> int | None:
        """The time limit."""
        return self.max_episode_steps


class Board(Settings, ABC):
    """Those of one board, which is solved until the first reset."""

    @abstractmethod
    def _tiles_and_picture(self) -> tuple[ArrayLike, int] | None:
        """With 0 for the blank. None before the first reset."""

    @property
    def state(self) -> NDArray[np.int32]:
        """A copy of the raw board."""
        now, cells = self._tiles_and_picture(), self.config.cells
        return self.config.raw_board(now[0] if now else [*range(1, cells), 0])

    @property
    def blank_pos(self) -> tuple[int, int]:
        """The blank's row and column."""
        return divmod(int(self.state.argmin()), int(self.config.w))

    @property
    def current_image_name(self) -> str | None:
        """The name of this episode's picture, if there is one."""
        now, pool = self._tiles_and_picture(), self.config.pool
        return pool.names[now[1]] if pool and now else None

    def valid_actions(self) -> list[int]:
        """The actions that slide a tile without crossing an edge, in ascending order."""
        row, column = self.blank_pos
        has_tile = row < self.config.h - 1, row > 0, column < self.config.w - 1, column > 0
        return [action for action, valid in enumerate(has_tile) if valid]
