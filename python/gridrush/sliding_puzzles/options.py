from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from enum import IntEnum
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, DTypeLike, NDArray

from gridrush.base import checks
from gridrush.base.checks import integer, integers, is_integer, refuse, reward
from gridrush.base.options import BatchOptions, Config, EnvOptions, Option
from gridrush.base.seeding import entropy
from gridrush.sliding_puzzles import arrays

if TYPE_CHECKING:
    from gridrush.sliding_puzzles.pictures import Pool

MAX_SIDE = 16
MAX_SHUFFLE_STEPS = 100_000
MAX_PIXELS_A_SIDE = 4096
PUBLISHED = {"win_reward": 1, "count_blank": True}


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

    variant: Annotated[Literal["documented", "published"], Option("documented")]
    """With "published", the defaults are the paper's: `win_reward=1` and `count_blank=True`."""
    max_steps: Annotated[int | None, Option(None, checks.time_limit)]
    """The original's name for `max_episode_steps`. If it is given, it takes that one's place."""
    w: Annotated[int | None, Option(None, integer, 1, MAX_SIDE)]
    """The board's columns, up to 16. By default as many as its rows, or 3."""
    h: Annotated[int | None, Option(None, integer, 1, MAX_SIDE)]
    """The board's rows, up to 16. By default as many as its columns, or 3."""
    variation: Annotated[
        Literal["raw", "onehot", "normalized", "coordinates", "image"], Option("raw")
    ]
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
    continuous_actions: Annotated[bool, Option(False)]
    """Take a pair of numbers from -1 to 1 as each action, like a joystick's position."""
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
    images: Annotated[Sequence[str] | Sequence[ArrayLike] | NDArray[Any] | None, Option(None)]
    """File names within the folder, or pictures as arrays, in place of a sampled pool."""
    image_split: Annotated[Literal["train", "test"] | None, Option(None)]
    """Use only a fixed tenth of the folder's pictures ("test"), or only the rest ("train")."""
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


def with_time_limit(given: Mapping[str, Any]) -> dict[str, Any]:
    """The options, with any `max_steps` under the name that every game knows."""
    alias = {"max_episode_steps": given["max_steps"]} if "max_steps" in given else {}
    return {**given, **alias}


class SlidingConfig(Config):
    options, actions = SlidingOptions, Action
    reset_options = ("state", "picture")

    def __init__(self, given: Mapping[str, Any]) -> None:
        variant = self.table()["variant"].checked("variant", given.get("variant", "documented"))
        super().__init__({**PUBLISHED, **given} if variant == "published" else given)

    def _settle(self) -> None:
        self._normalise(w=self.w or self.h or 3, h=self.h or self.w or 3)
        if self.cells == 1:
            raise ValueError("w or h must exceed 1: a 1×1 board has no tiles")
        usual = {"raw": "int32", "image": "uint8"}.get(self.variation, "float32")
        self._normalise(dtype=np.dtype(self.observation_dtype or usual))
        if self.dtype != usual and self.variation not in ("onehot", "image"):
            raise ValueError('observation_dtype needs variation="onehot" or variation="image"')
        self._settle_pictures()

    def ignored(self) -> dict[str, str]:
        needs: dict[str, str] = {}
        if self.images is not None:
            names = "image_pool_size image_pool_seed image_split"
            needs |= dict.fromkeys(names.split(), "images=None")
            if self.arrays:
                needs["image_folder"] = "file names as images"
        elif self.image_pool_size is None:
            needs["image_pool_seed"] = "image_pool_size"
        if self.variation != "image":
            names = "image_folder images image_pool_size image_pool_seed image_size"
            names += " image_split background_color_rgb channels_first"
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
        self._normalise(arrays={})
        if self.images is not None:
            self._settle_images()
        sides = zip(self.image_size, self.tile_size, (self.w, self.h), strict=True)
        if self.variation == "image" and any(tile * (n - 1) >= side for side, tile, n in sides):
            raise ValueError(
                f"image_size {self.image_size} leaves the last tiles of a {self.w}×{self.h} board "
                f"with no pixels; use multiples of w and h"
            )

    def _settle_images(self) -> None:
        """Leaves names in `images`, and in `arrays` the pixels of those that are no files."""
        is_array = getattr(self.images, "ndim", 0) > 1  # As lists it would be 10 times the size.
        items = list(self.images) if is_array else checks.listed(self.images)
        if not items:
            refuse("images", self.images, "a list of one or more file names or arrays")
        if is_array and self.images.ndim == 3 and self.images.shape[2] in (3, 4):
            raise ValueError("images must hold several pictures: put a single one in a list")
        if all(isinstance(name, str | os.PathLike) for name in items):
            self._normalise(images=tuple(map(str, items)))
            return
        pixels = [arrays.checked(f"images[{index}]", item) for index, item in enumerate(items)]
        names = tuple(map(arrays.name_of, pixels))
        self._normalise(images=names, arrays=dict(zip(names, pixels, strict=True)))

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
        if self.variation == "coordinates":
            return spaces.Box(0, 1, (2 * self.cells,), np.float32)
        if self.variation == "normalized":
            return spaces.Box(self.blank_value, 1, (self.h, self.w), np.float32)
        return spaces.Box(self.blank_value, self.cells, (self.h, self.w), np.int32)

    def action_space(self) -> spaces.Space[Any]:
        joystick = spaces.Box(-1, 1, (2,), np.float32)
        return joystick if self.continuous_actions else super().action_space()

    def raw_board(self, tiles: ArrayLike) -> NDArray[np.int32]:
        """From tiles with 0 for the blank."""
        board = np.array(tiles, np.int32).reshape(self.h, self.w)
        board[board == 0] = self.blank_value
        return board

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
        keywords = super().for_spec({key: given[key] for key in given if key != "images"})
        if self.arrays:
            keywords["images"] = [arrays.for_json(self.arrays[name]) for name in self.images]
        elif self.images:  # Once restored, a pool of arrays has their pixels only in `given`.
            items = zip(given.get("images", self.images), self.images, strict=True)
            keywords["images"] = [item if isinstance(item, dict) else name for item, name in items]
        if self._samples_pool and self.seed is None:
            keywords["image_pool_seed"] = self.image_pool_seed
        return keywords

    @classmethod
    def with_seed(cls, given: Mapping[str, Any], seed: int | None) -> dict[str, Any]:
        return {"seed": seed, **given}

    def _place(self, options: Mapping[str, Any], rows: int | None) -> list[NDArray[Any]]:
        """The picture, or -1 for a drawn one. Then the tiles, if they are given."""
        picture = np.array([-1])
        if "picture" in options:
            if self.pool is None:
                raise ValueError('the reset option picture needs variation="image"')
            picture = checks.index_per_row(
                "picture", options["picture"], rows, len(self.pool.names)
            )
        return [picture, self._tiles(options["state"], rows)] if "state" in options else [picture]

    def _tiles(self, given: Any, rows: int | None) -> NDArray[np.int64]:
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
        return tiles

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
