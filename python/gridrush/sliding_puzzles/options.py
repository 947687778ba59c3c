from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from enum import IntEnum
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import numpy as np
from gymnasium import spaces
from numpy.typing import DTypeLike, NDArray

from gridrush.base import checks
from gridrush.base.checks import integer, integers, is_integer, refuse, reward
from gridrush.base.options import BatchOptions, Config, EnvOptions, Option
from gridrush.base.seeding import entropy

if TYPE_CHECKING:
    from gridrush.sliding_puzzles.pictures import Pool

MAX_SIDE = 16
MAX_SHUFFLE_STEPS = 100_000
MAX_PIXELS_A_SIDE = 4096


def _size(name: str, value: Any) -> tuple[int, ...]:
    pair = (value, value) if is_integer(value) else value
    return integers(name, pair, (1, MAX_PIXELS_A_SIDE), (1, MAX_PIXELS_A_SIDE))


class Action(IntEnum):
    """The way that a tile slides. The blank goes the other way."""

    UP = 0
    DOWN = 1
    LEFT = 2
    RIGHT = 3


NO_ACTION = len(Action)


class SlidingOptions(EnvOptions, total=False):
    """The options of Sliding Puzzles."""

    w: Annotated[int | None, Option(None, integer, 1, MAX_SIDE)]
    """The board's columns, up to 16. By default as many as its rows, or 3."""
    h: Annotated[int | None, Option(None, integer, 1, MAX_SIDE)]
    """The board's rows, up to 16. By default as many as its columns, or 3."""
    variation: Annotated[Literal["raw", "onehot", "normalized", "image"], Option("raw")]
    """The kind of observation."""
    observation_dtype: Annotated[DTypeLike | None, Option(None, checks.dtype_name)]
    """The type "uint8" for one-hot boards, or "float32" for images with values from 0 to 1."""
    channels_first: Annotated[bool, Option(False)]
    """Give images as `(3, height, width)`."""
    render_size: Annotated[int | Sequence[int], Option((32, 32), _size)]
    """The width and height of `rgb_array` frames, outside the image variation."""
    sparse_rewards: Annotated[bool, Option(False)]
    """Pay `move_reward` for a move, in place of the dense reward."""
    win_reward: Annotated[float, Option(10, reward, "not negative")]
    """The reward for solving the board."""
    move_reward: Annotated[float, Option(-0.1, reward, "not positive")]
    """The reward for a move, with `sparse_rewards`."""
    invalid_move_reward: Annotated[float | None, Option(-1, reward, "negative")]
    """The reward for a move off the board. With None, such a move is a no-op."""
    reward_mode: Annotated[Literal["distances", "percent_solved"], Option("distances")]
    """What the dense reward measures."""
    count_blank: Annotated[bool, Option(False)]
    """Count the blank as a tile in `distances`."""
    circular_actions: Annotated[bool, Option(False)]
    """Let a move off the board wrap around to the opposite edge."""
    blank_value: Annotated[int, Option(-1, integer, -(2**31), 0)]
    """The number that stands for the blank; not positive."""
    shuffle_mode: Annotated[Literal["fast", "serial"], Option("fast")]
    """Draw any solvable board, or make random moves from the solved one."""
    shuffle_steps: Annotated[int, Option(100, integer, 0, MAX_SHUFFLE_STEPS)]
    """How many moves a serial shuffle makes."""
    shuffle_target_reward: Annotated[float | None, Option(None, reward, "negative")]
    """Stop a serial shuffle once the dense reward is at or below this."""
    shuffle_render: Annotated[bool, Option(False)]
    """Show each move of a serial shuffle, on a single environment in `human` mode."""
    seed: Annotated[int | None, Option(None, integer, 0)]
    """Seeds a first reset that has no seed, and the choice of pictures."""
    image_folder: Annotated[str | os.PathLike[str], Option("single")]
    """A folder of pictures, an installed set such as "imagenet-1k", or the built-in "single"."""
    images: Annotated[Sequence[str] | None, Option(None)]
    """File names within the folder, in place of a sampled pool."""
    image_pool_size: Annotated[int | None, Option(None, integer, 1)]
    """How many of the folder's pictures to sample; all by default."""
    image_pool_seed: Annotated[int | None, Option(None, integer, 0)]
    """Decides that sample. By default it is `seed`, or else drawn at random."""
    image_size: Annotated[int | Sequence[int], Option((84, 84), _size)]
    """The width and height of image observations."""
    background_color_rgb: Annotated[Sequence[int], Option((0, 0, 0), integers, *[(0, 255)] * 3)]
    """The blank's colour in images."""


class SlidingBatchOptions(SlidingOptions, BatchOptions):
    """The options of a batch."""


class SlidingConfig(Config):
    options, actions = SlidingOptions, Action
    reset_options = ("state",)

    def _settle(self) -> None:
        self._normalise(w=self.w or self.h or 3, h=self.h or self.w or 3)
        if self.cells == 1:
            raise ValueError("w or h must exceed 1: a 1×1 board has no tiles")
        usual = {"raw": "int32", "image": "uint8"}.get(self.variation, "float32")
        if self.variation not in ("onehot", "image") and self.observation_dtype not in (
            None,
            usual,
        ):
            raise ValueError('observation_dtype needs variation="onehot" or variation="image"')
        self._normalise(dtype=np.dtype(self.observation_dtype or usual))
        self._settle_pictures()

    def ignored(self) -> dict[str, str]:
        needs: dict[str, str] = {}
        if self.images is not None:
            needs |= dict.fromkeys(["image_pool_size", "image_pool_seed"], "images=None")
        elif self.image_pool_size is None:
            needs["image_pool_seed"] = "image_pool_size"
        if self.variation != "image":
            names = "image_folder images image_pool_size image_pool_seed image_size"
            names += " background_color_rgb channels_first"
            needs |= dict.fromkeys(names.split(), 'variation="image"')
        if self.shuffle_mode != "serial":
            names = "shuffle_steps shuffle_target_reward shuffle_render"
            needs |= dict.fromkeys(names.split(), 'shuffle_mode="serial"')
        if not self.sparse_rewards:
            needs["move_reward"] = "sparse_rewards=True"
        elif self.shuffle_target_reward is None:
            needs |= dict.fromkeys(["reward_mode", "count_blank"], "sparse_rewards=False")
        if self.reward_mode != "distances":
            needs["count_blank"] = 'reward_mode="distances"'
        if self.circular_actions:
            needs["invalid_move_reward"] = "circular_actions=False"
        return needs

    def _settle_pictures(self) -> None:
        if self._samples_pool and self.seed is None and self.image_pool_seed is None:
            self._normalise(image_pool_seed=entropy())
        if not isinstance(self.image_folder, str | os.PathLike):
            refuse("image_folder", self.image_folder, "a path or the name of a picture set")
        if not isinstance(self.image_folder, str):  # A path is never a set's name.
            self._normalise(image_folder=str(Path(self.image_folder).expanduser().absolute()))
        if self.images is not None:
            names = checks.listed(self.images)
            if not names or not all(isinstance(name, str | os.PathLike) for name in names):
                refuse("images", self.images, "a list of one or more file names")
            self._normalise(images=tuple(str(name) for name in names))
        sides = zip(self.image_size, self.tile_size, (self.w, self.h), strict=True)
        if self.variation == "image" and any(tile * (n - 1) >= side for side, tile, n in sides):
            raise ValueError(
                f"image_size {self.image_size} leaves the last tiles of a {self.w}×{self.h} board "
                f"with no pixels; use multiples of w and h"
            )

    @property
    def _samples_pool(self) -> bool:
        return self.variation == "image" and self.images is None and bool(self.image_pool_size)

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
        seed: int | None = self.seed
        return seed

    def observation_space(self) -> spaces.Box:
        if self.variation == "image":
            width, height = self.image_size
            shape = (3, height, width) if self.channels_first else (height, width, 3)
            return spaces.Box(0, 255 if self.dtype == np.uint8 else 1, shape, self.dtype)
        if self.variation == "onehot":
            return spaces.Box(0, 1, (self.cells**2,), self.dtype)
        if self.variation == "normalized":
            return spaces.Box(self.blank_value, 1, (self.h, self.w), np.float32)
        return spaces.Box(self.blank_value, self.cells, (self.h, self.w), np.int32)

    def identity(self) -> list[Any]:
        rewards = [self.sparse_rewards, self.win_reward, self.move_reward, self.invalid_move_reward]
        return [
            *("sliding", self.w, self.h, self.variation, self.circular_actions, self.blank_value),
            [*rewards, self.reward_mode, self.count_blank],
            [self.shuffle_mode, self.shuffle_steps, self.shuffle_target_reward],
            self.pool and [self.pool.names, self.image_size, self.background_color_rgb],
        ]

    def stored(self) -> dict[str, Any]:
        pool = self.pool and {"names": self.pool.names, "tiles": self.pool.tiles.tobytes()}
        return super().stored() | {"pool": pool}

    @classmethod
    def restore(cls, stored: Mapping[str, Any]) -> SlidingConfig:
        config = cls(stored)
        if pool := stored["pool"]:
            from gridrush.sliding_puzzles.pictures import Pool

            shape = -1, config.cells - 1, *config.tile_size[::-1], 3
            tiles = np.frombuffer(pool["tiles"], np.uint8).reshape(shape)
            config._normalise(pool=Pool(pool["names"], tiles))
        return config

    def for_spec(self, given: Mapping[str, Any]) -> dict[str, Any]:
        drawn = self._samples_pool and self.seed is None
        names = {"images": list(self.images)} if self.images else {}
        return super().for_spec({**given, **names}) | (
            {"image_pool_seed": self.image_pool_seed} if drawn else {}
        )

    @classmethod
    def with_seed(cls, given: Mapping[str, Any], seed: int | None) -> dict[str, Any]:
        return {"seed": seed, **given}

    def _place(self, options: Mapping[str, Any], rows: int | None) -> list[NDArray[Any]]:
        given = options["state"]
        form = np.shape(
            given if isinstance(given, np.ndarray) else np.array(checks.plain(given), object)
        )
        shape = (self.h, self.w) if form[-2:] == (self.h, self.w) else (self.cells,)
        allowed = f"{self.h} rows of {self.w} integers"
        boards = checks.per_row("state", given, rows, shape, allowed).reshape(-1, self.cells)
        pieces = f"each of 1 to {self.cells - 1} and the blank ({self.blank_value}) once"
        complete = np.sort(boards) == [self.blank_value, *range(1, self.cells)]
        checks.require_rows("state", boards, complete, f"a board that holds {pieces}")
        tiles = boards.clip(0)
        if not self.circular_actions:
            checks.require_rows("state", boards, self._are_solvable(tiles), "a solvable board")
        return [tiles]

    def _are_solvable(self, boards: NDArray[np.int64]) -> NDArray[np.bool_]:
        tiles = boards[boards > 0].reshape(len(boards), -1)
        inversions: Any = np.zeros(len(boards), int)
        for cell in range(1, self.cells - 1):
            inversions += (tiles[:, :cell] > tiles[:, cell, None]).sum(axis=1)
        if self.w > 1 and self.h > 1:
            # A vertical move carries a tile past w - 1 others.
            rows_from_home = self.h - 1 - boards.argmin(axis=1) // self.w
            inversions = (inversions + rows_from_home * (self.w - 1)) % 2
        return np.asarray(inversions == 0)
