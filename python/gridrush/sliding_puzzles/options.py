from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium import spaces

from gridrush.base.checks import boolean, integer, integers, is_integer, one_of, refuse, reward
from gridrush.base.options import Config

if TYPE_CHECKING:
    from gridrush.sliding_puzzles.pictures import Pool

MAX_SIDE = 16
MAX_SHUFFLE_STEPS = 100_000
MAX_PIXELS_A_SIDE = 4096


def _size(name: str, value: Any) -> tuple[int, ...]:
    pair = (value, value) if is_integer(value) else value
    return integers(name, pair, (1, MAX_PIXELS_A_SIDE), (1, MAX_PIXELS_A_SIDE))


@dataclass(frozen=True)
class SlidingConfig(Config):
    w: Any = None
    h: Any = None
    variation: str = "raw"
    render_size: tuple[int, int] = (32, 32)
    sparse_rewards: bool = False
    win_reward: float = 10
    move_reward: float = -0.1
    invalid_move_reward: float | None = -1
    reward_mode: str = "distances"
    count_blank: bool = False
    circular_actions: bool = False
    blank_value: int = -1
    shuffle_mode: str = "fast"
    shuffle_steps: int = 100
    shuffle_target_reward: float | None = None
    shuffle_render: bool = False
    seed: int | None = None
    image_folder: str = "single"
    images: tuple[str, ...] | None = None
    image_pool_size: int | None = None
    image_pool_seed: int | None = None
    image_size: tuple[int, int] = (84, 84)
    background_color_rgb: tuple[int, int, int] = (0, 0, 0)

    reset_options = ("state",)

    def __post_init__(self) -> None:
        if self.w is None and self.h is None:
            raise ValueError("give the board's size: w, h or both, as in w=3")
        self._check_unless_none("w", integer, 1, MAX_SIDE)
        self._check_unless_none("h", integer, 1, MAX_SIDE)
        self._normalise(w=self.w or self.h, h=self.h or self.w)
        if self.cells == 1:
            raise ValueError("w or h must exceed 1: a 1×1 board has no tiles")
        self._check("variation", one_of, ["raw", "onehot", "normalized", "image"])
        self._check("reward_mode", one_of, ["distances", "percent_solved"])
        self._check("shuffle_mode", one_of, ["fast", "serial"])
        for name in ("sparse_rewards", "count_blank", "circular_actions", "shuffle_render"):
            self._check(name, boolean)
        self._check("win_reward", reward, "not negative")
        self._check("move_reward", reward, "not positive")
        self._check_unless_none("invalid_move_reward", reward, "negative")
        self._check_unless_none("shuffle_target_reward", reward, "negative")
        self._check("blank_value", integer, -(2**31), 0)
        self._check("shuffle_steps", integer, 0, MAX_SHUFFLE_STEPS)
        self._check_unless_none("seed", integer, 0)
        self._check("render_size", _size)
        self._check_picture_options()

    def _check_picture_options(self) -> None:
        self._check("image_size", _size)
        self._check("background_color_rgb", integers, *[(0, 255)] * 3)
        self._check_unless_none("image_pool_size", integer, 1)
        self._check_unless_none("image_pool_seed", integer, 0)
        if not isinstance(self.image_folder, str | os.PathLike):
            refuse("image_folder", self.image_folder, "a path or the name of a picture set")
        if not isinstance(self.image_folder, str):  # A path is never a set's name.
            self._normalise(image_folder=str(Path(self.image_folder).expanduser().absolute()))
        if self.images is not None:
            names = list(self.images) if isinstance(self.images, list | tuple | np.ndarray) else []
            if not names or not all(isinstance(name, str | os.PathLike) for name in names):
                refuse("images", self.images, "a list of one or more file names")
            self._normalise(images=tuple(str(name) for name in names))
        sides = zip(self.image_size, self.tile_size, (self.w, self.h), strict=True)
        if self.variation == "image" and any(tile * (n - 1) >= side for side, tile, n in sides):
            raise ValueError(
                f"image_size {self.image_size} leaves the last tiles of a {self.w}×{self.h} board "
                f"with no pixels; use multiples of w and h"
            )

    @cached_property
    def cells(self) -> int:
        return int(self.w * self.h)

    @property
    def tile_size(self) -> tuple[int, int]:
        return -(-self.image_size[0] // self.w), -(-self.image_size[1] // self.h)

    @cached_property
    def pool(self) -> Pool | None:
        """The pictures of the image variation, decoded on first use."""
        if self.variation != "image":
            return None
        from gridrush.sliding_puzzles.pictures import load_pool

        return load_pool(self)

    @property
    def first_seed(self) -> int | None:
        return self.seed

    def observation_space(self) -> spaces.Box:
        if self.variation == "image":
            return spaces.Box(0, 255, (*self.image_size[::-1], 3), np.uint8)
        if self.variation == "onehot":
            return spaces.Box(0, 1, (self.cells**2,), np.float32)
        if self.variation == "normalized":
            return spaces.Box(self.blank_value, 1, (self.h, self.w), np.float32)
        return spaces.Box(self.blank_value, self.cells, (self.h, self.w), np.int32)

    def action_space(self) -> spaces.Space[Any]:
        return spaces.Discrete(4)

    def identity(self) -> list[Any]:
        rewards = [self.sparse_rewards, self.win_reward, self.move_reward, self.invalid_move_reward]
        return [
            *("sliding", self.w, self.h, self.variation, self.circular_actions, self.blank_value),
            [*rewards, self.reward_mode, self.count_blank],
            [self.shuffle_mode, self.shuffle_steps, self.shuffle_target_reward],
            self.pool and [self.pool.names, self.image_size, self.background_color_rgb],
        ]

    def stored(self) -> dict[str, Any]:
        return super().stored() | {"pool": self.pool and self.pool._asdict()}

    @classmethod
    def restore(cls, stored: Mapping[str, Any]) -> SlidingConfig:
        config = cls(**{name: value for name, value in stored.items() if name != "pool"})
        if stored["pool"]:
            from gridrush.sliding_puzzles.pictures import Pool

            config._normalise(pool=Pool(**stored["pool"]))
        return config

    def _place(self, options: Mapping[str, Any]) -> list[int]:
        given = options["state"]
        board = np.array(given, dtype=object)
        values = board.ravel().tolist()
        if board.shape not in ((self.h, self.w), (self.cells,)) or not all(map(is_integer, values)):
            refuse("state", given, f"{self.h} rows of {self.w} integers")
        if sorted(values) != [self.blank_value, *range(1, self.cells)]:
            pieces = f"each of 1 to {self.cells - 1} and the blank ({self.blank_value}) once"
            refuse("state", values, f"a board that holds {pieces}")
        tiles = [max(int(value), 0) for value in values]
        if not self.circular_actions and not self._is_solvable(tiles):
            refuse("state", values, "a solvable board")
        return tiles

    def _is_solvable(self, board: list[int]) -> bool:
        tiles = np.array([tile for tile in board if tile])
        inversions = int(np.triu(tiles[:, None] > tiles).sum())
        if self.w == 1 or self.h == 1:
            return inversions == 0
        # A vertical move carries a tile past w - 1 others.
        rows_from_home = self.h - 1 - board.index(0) // self.w
        return bool((inversions + rows_from_home * (self.w - 1)) % 2 == 0)
