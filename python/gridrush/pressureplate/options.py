from __future__ import annotations

import os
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
from gridrush.pressureplate.pool import read_pool

Map = str | Sequence[str] | Mapping[str, Any]


class Action(IntEnum):
    UP = 0
    DOWN = 1
    LEFT = 2
    RIGHT = 3
    STAY = 4


class PressurePlateOptions(EnvOptions, total=False):
    """The options of PressurePlate."""

    layout: Annotated[Map | None, Option(None)]
    """A map as text or rows, or the original's dictionary. By default, a built-in level."""
    layouts: Annotated[Sequence[Map] | str | os.PathLike[str] | None, Option(None)]
    """A pool of maps for one size of team, or a file of them. Each reset draws one."""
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
    team_reward: Annotated[bool, Option(False)]
    """One reward for the team, the sum of its agents', in place of one for each."""
    observation_dtype: Annotated[DTypeLike, Option("float32", checks.dtype_name)]
    """The type "float32", or "uint8" for the same values in a quarter of the memory."""


class PressurePlateBatchOptions(PressurePlateOptions, BatchOptions):
    """The options of a batch."""


class PressurePlateConfig(Config):
    options, actions = PressurePlateOptions, Action
    reset_options = ("layout_index", "agents")

    def _settle(self) -> None:
        levels = self.levels
        sizes = {
            "n_agents": levels[0].agents,
            "width": max(level.width for level in levels),
            "height": max(level.height for level in levels),
        }
        for name, size in sizes.items():
            if getattr(self, name) not in (None, size):
                refuse(name, getattr(self, name), f"{size}, as in the layout")
        self._normalise(**sizes)
        if self.is_pool:
            self._normalise(layouts=tuple("\n".join(level.rows) for level in levels))
        else:
            self._normalise(layout=levels[0].rows)

    @property
    def is_pool(self) -> bool:
        return self.layouts is not None

    @cached_property
    def levels(self) -> list[Layout]:
        """The maps of the pool, or the only one."""
        if self.is_pool:
            if self.layout is not None:
                raise ValueError("give layout for one map or layouts for a pool, but not both")
            return read_pool(self.layouts, self._read_layout)
        # The original's name for its built-in levels.
        if not (self.layout is None or (isinstance(self.layout, str) and self.layout == "linear")):
            return [self._read_layout(self.layout)]
        if self.n_agents not in (None, *LEVELS):
            refuse("n_agents", self.n_agents, "4, 5 or 6 unless a layout is given")
        return [Layout(LEVELS[self.n_agents or 4])]

    def _read_layout(self, layout: Any) -> Layout:
        is_dictionary = isinstance(layout, Mapping)
        return Layout(draw_map(layout, self.width, self.height) if is_dictionary else layout)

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
        maps = {"pool": self.layouts} if self.is_pool else self.layout
        return ["pressureplate", maps, self.sensor_range // 2, self.variant]

    def for_spec(self, given: Mapping[str, Any]) -> dict[str, Any]:
        # The maps themselves, as their file may change or stay behind.
        return super().for_spec({**given, "layouts": self.layouts} if self.is_pool else given)

    def _place(self, options: Mapping[str, Any], rows: int | None) -> list[NDArray[Any]]:
        """Which map of a pool, then the agents' cells if they are given."""
        if self.is_pool and "layout_index" not in options:
            raise ValueError("in a pool of layouts, agents needs layout_index to say which map")
        index = options.get("layout_index", 0)
        indices = checks.index_per_row("layout_index", index, rows, len(self.levels))
        if "agents" not in options:
            return [indices]
        allowed = f"{self.n_agents} cells, each [x, y]"
        teams = checks.per_row("agents", options["agents"], rows, (self.n_agents, 2), allowed)
        count = max(len(indices), len(teams))
        for row in range(count):
            level, team = self.levels[indices[row % len(indices)]], teams[row % len(teams)]
            _check_team(level, team.tolist(), f" in row {row}" if count > 1 else "")
        return [indices, teams]


def _check_team(level: Layout, team: list[list[int]], where: str) -> None:
    for agent, (x, y) in enumerate(team):
        name = f"agents[{agent}]{where}"
        if not level.is_in_play((x, y)):
            refuse(name, [x, y], "a cell of the map that is neither a wall nor walled off")
        if (x, y) == level.goal or [x, y] in team[:agent]:
            refuse(name, [x, y], "a cell that holds neither the goal nor another agent")
