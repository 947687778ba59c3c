from __future__ import annotations

from collections.abc import Mapping, Sequence
from enum import IntEnum
from functools import cached_property
from typing import Annotated, Any, Literal

import numpy as np
from gymnasium import spaces
from numpy.typing import DTypeLike, NDArray

from gridrush.base import checks
from gridrush.base.checks import integer, refuse
from gridrush.base.options import BatchOptions, Config, EnvOptions, Option
from gridrush.pressureplate.dictionary import draw_map
from gridrush.pressureplate.layouts import MAX_AGENTS, MAX_SIDE, Layout
from gridrush.pressureplate.levels import LEVELS


class Action(IntEnum):
    UP = 0
    DOWN = 1
    LEFT = 2
    RIGHT = 3
    STAY = 4


class PressurePlateOptions(EnvOptions, total=False):
    """The options of PressurePlate."""

    layout: Annotated[str | Sequence[str] | Mapping[str, Any] | None, Option(None)]
    """A map as text or rows, or the original's dictionary. By default, a built-in level."""
    n_agents: Annotated[int | None, Option(None, integer, 2, MAX_AGENTS)]
    """Picks the built-in level: 4, 5 or 6. With a layout, it must agree with that."""
    width: Annotated[int | None, Option(None, integer, 1, MAX_SIDE)]
    """The grid's columns, for a layout that is given as a dictionary."""
    height: Annotated[int | None, Option(None, integer, 1, MAX_SIDE)]
    """The grid's rows, for a layout that is given as a dictionary."""
    sensor_range: Annotated[int, Option(4, integer, 0, 32)]
    """An agent sees `sensor_range // 2` cells in each direction."""
    variant: Annotated[Literal["documented", "published"], Option("documented")]
    """Follow the original's description, or its code, on which published results rest."""
    observation_dtype: Annotated[DTypeLike, Option("float32", checks.dtype_name)]
    """The type "float32", or "uint8" for the same values in a quarter of the memory."""


class PressurePlateBatchOptions(PressurePlateOptions, BatchOptions):
    """The options of a batch."""


class PressurePlateConfig(Config):
    options, actions = PressurePlateOptions, Action
    reset_options = ("agents",)

    def _settle(self) -> None:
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
        high = np.ones((*leading, windows * side**2 + 2), self.observation_dtype)
        # A map may be one cell wide, and Gymnasium warns about equal bounds.
        high[..., -2:] = max(self.width - 1, 1), max(self.height - 1, 1)
        return spaces.Box(np.zeros_like(high), high, dtype=self.observation_dtype)

    def observation_space(self) -> spaces.Space[Any]:
        return spaces.Tuple([self.observation_box() for _ in range(self.n_agents)])

    def action_space(self) -> spaces.Space[Any]:
        return spaces.Tuple([spaces.Discrete(len(Action)) for _ in range(self.n_agents)])

    def row_spaces(self) -> tuple[spaces.Box, spaces.MultiDiscrete]:
        agents = self.n_agents
        return self.observation_box(agents), spaces.MultiDiscrete([len(Action)] * agents)

    def identity(self) -> list[Any]:
        return ["pressureplate", self.layout, self.sensor_range // 2, self.variant]

    def _place(self, options: Mapping[str, Any], rows: int | None) -> list[NDArray[Any]]:
        allowed = f"{self.n_agents} cells, each [x, y]"
        teams = checks.per_row("agents", options["agents"], rows, (self.n_agents, 2), allowed)
        for row, team in enumerate(teams.tolist()):
            cells = list(map(tuple, team))
            for agent, cell in enumerate(cells):
                name = f"agents[{agent}]" + (f" in row {row}" if len(teams) > 1 else "")
                if not self.level.is_in_play(cell):
                    refuse(
                        name, team[agent], "a cell of the map that is neither a wall nor walled off"
                    )
                if cell == self.level.goal or cell in cells[:agent]:
                    refuse(
                        name, team[agent], "a cell that holds neither the goal nor another agent"
                    )
        return [teams]
