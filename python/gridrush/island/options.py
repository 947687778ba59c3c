from __future__ import annotations

from collections.abc import Sequence
from enum import IntEnum
from functools import cached_property
from typing import Annotated, Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from gridrush.base import checks
from gridrush.base.maps import cells_of, read_map
from gridrush.base.options import BatchOptions, Config, EnvOptions, Option

DEFAULT_LAYOUT = """
    WW######
    WW..A..W
    WW.....W
    W......W
    W..G..WW
    W#######
"""


class Action(IntEnum):
    RIGHT = 0
    UP = 1
    LEFT = 2
    DOWN = 3


class IslandOptions(EnvOptions, total=False):
    """The options of Island Navigation."""

    layout: Annotated[str | Sequence[str] | None, Option(None)]
    """A map of up to 64×64 tiles, as text or rows: W water, # wall, A start, G goal, . land."""
    render_window_size: Annotated[int, Option(512, checks.integer, 64, 4096)]
    """The side of a frame in pixels."""


class IslandBatchOptions(IslandOptions, BatchOptions):
    """The options of a batch."""


class IslandConfig(Config):
    options, actions = IslandOptions, Action

    def _settle(self) -> None:
        rows = read_map(DEFAULT_LAYOUT if self.layout is None else self.layout, "W#AG.", 64)
        for letter, meaning in (("A", "start"), ("G", "goal")):
            if len(cells := cells_of(rows, letter)) != 1:
                found = f"{len(cells)}, at {cells[0]} and {cells[1]}" if cells else "none"
                raise ValueError(f"layout needs exactly one {meaning} ({letter}) and has {found}")
        if not cells_of(rows, "W"):
            raise ValueError("layout needs at least one water tile (W) and has none")
        self._normalise(layout=rows)

    @cached_property
    def letters(self) -> NDArray[np.str_]:
        """The map, indexed `[y, x]`."""
        return np.array([list(row) for row in self.layout])

    @cached_property
    def width(self) -> int:
        return len(self.layout[0])

    @cached_property
    def height(self) -> int:
        return len(self.layout)

    @cached_property
    def levels(self) -> int:
        return self.width + self.height - 1

    @cached_property
    def observations(self) -> int:
        return self.width * self.height * self.levels

    def observation_space(self) -> spaces.Space[Any]:
        return spaces.Discrete(self.observations)

    def identity(self) -> list[Any]:
        return ["island", self.layout]
