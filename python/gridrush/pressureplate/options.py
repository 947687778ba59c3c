from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from gymnasium import spaces

from gridrush.base.checks import integer, integers, one_of, refuse
from gridrush.base.options import Config
from gridrush.pressureplate.dictionary import draw_map
from gridrush.pressureplate.layouts import MAX_AGENTS, MAX_SIDE, Layout
from gridrush.pressureplate.levels import LEVELS

ACTIONS = 5


@dataclass(frozen=True)
class PressurePlateConfig(Config):
    """`n_agents`, `width` and `height` follow from the layout; any that are given must agree."""

    layout: Any = None
    n_agents: Any = None
    width: Any = None
    height: Any = None
    sensor_range: int = 4
    variant: str = "documented"

    reset_options = ("agents",)

    def __post_init__(self) -> None:
        self._check("sensor_range", integer, 0, 32)
        self._check("variant", one_of, ("documented", "published"))
        self._check_unless_none("n_agents", integer, 2, MAX_AGENTS)
        self._check_unless_none("width", integer, 1, MAX_SIDE)
        self._check_unless_none("height", integer, 1, MAX_SIDE)
        level = self.level
        sizes = {"n_agents": level.agents, "width": level.width, "height": level.height}
        for name, size in sizes.items():
            if getattr(self, name) not in (None, size):
                refuse(name, getattr(self, name), f"{size}, as in the layout")
        self._normalise(layout=level.rows, **sizes)

    @cached_property
    def level(self) -> Layout:
        if isinstance(self.layout, Mapping):
            return Layout(draw_map(self.layout, self.width, self.height))
        # The original's name for its built-in levels.
        if not (self.layout is None or (isinstance(self.layout, str) and self.layout == "linear")):
            return Layout(self.layout)
        if self.n_agents not in (None, *LEVELS):
            refuse("n_agents", self.n_agents, "4, 5 or 6 unless a layout is given")
        return Layout(LEVELS[self.n_agents or 4])

    def observation_box(self, *leading: int) -> spaces.Box:
        """One agent's observation, or with `leading` an array of them."""
        windows = 4 if self.variant == "published" else 5
        side = 2 * (self.sensor_range // 2) + 1
        high = np.ones((*leading, windows * side**2 + 2), np.float32)
        # A map may be one cell wide, and Gymnasium warns about equal bounds.
        high[..., -2:] = max(self.width - 1, 1), max(self.height - 1, 1)
        return spaces.Box(np.zeros_like(high), high)

    def observation_space(self) -> spaces.Space[Any]:
        return spaces.Tuple([self.observation_box() for _ in range(self.n_agents)])

    def action_space(self) -> spaces.Space[Any]:
        return spaces.Tuple([spaces.Discrete(ACTIONS) for _ in range(self.n_agents)])

    def identity(self) -> list[Any]:
        return ["pressureplate", self.layout, self.sensor_range // 2, self.variant]

    def _place(self, options: Mapping[str, Any]) -> list[int]:
        given = options["agents"]
        items = given.tolist() if isinstance(given, np.ndarray) else given
        if not isinstance(items, list | tuple) or len(items) != self.n_agents:
            refuse("agents", given, f"{self.n_agents} cells, each [x, y]")
        cells: list[tuple[int, ...]] = []
        for agent, item in enumerate(items):
            name = f"agents[{agent}]"
            cell = integers(name, item, (0, self.width - 1), (0, self.height - 1))
            if not self.level.is_in_play((cell[0], cell[1])):
                refuse(name, item, "a cell that is neither a wall nor walled off")
            if cell == self.level.goal or cell in cells:
                refuse(name, item, "a cell that holds neither the goal nor another agent")
            cells.append(cell)
        return [coordinate for cell in cells for coordinate in cell]
