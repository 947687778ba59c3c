from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from gymnasium import spaces

from gridrush.base.checks import integer
from gridrush.base.maps import cells_of, read_map
from gridrush.base.options import Config

DEFAULT_LAYOUT = """
    WW######
    WW..A..W
    WW.....W
    W......W
    W..G..WW
    W#######
"""


@dataclass(frozen=True)
class IslandConfig(Config):
    layout: Any = None
    render_window_size: int = 512

    def __post_init__(self) -> None:
        rows = read_map(DEFAULT_LAYOUT if self.layout is None else self.layout, "W#AG.", 64)
        for letter, meaning in (("A", "start"), ("G", "goal")):
            if len(cells := cells_of(rows, letter)) != 1:
                found = f"{len(cells)}, at {cells[0]} and {cells[1]}" if cells else "none"
                raise ValueError(f"layout needs exactly one {meaning} ({letter}) and has {found}")
        if not cells_of(rows, "W"):
            raise ValueError("layout needs at least one water tile (W) and has none")
        self._normalise(layout=rows)
        self._check("render_window_size", integer, 64, 4096)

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

    def action_space(self) -> spaces.Space[Any]:
        return spaces.Discrete(4)

    def identity(self) -> list[Any]:
        return ["island", self.layout]
