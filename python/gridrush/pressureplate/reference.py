from __future__ import annotations

import math
import operator
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridrush.base.reference import ReferenceEnv
from gridrush.pressureplate.layouts import Cell, Layout, around
from gridrush.pressureplate.options import Action, PressurePlateConfig

MOVES: dict[int, Cell] = {
    Action.UP: (0, -1),
    Action.DOWN: (0, 1),
    Action.LEFT: (-1, 0),
    Action.RIGHT: (1, 0),
    Action.STAY: (0, 0),
}
AGENTS, PLATES, DOORS, GOAL, WALLS = range(5)


class Stage:
    """What follows from one map."""

    def __init__(self, level: Layout, config: PressurePlateConfig) -> None:
        self.level = level
        self.published = config.variant == "published"
        self.reach = config.sensor_range // 2
        self.targets = [*level.plates, level.goal]
        self.door_at = {cell: door for door, cells in enumerate(level.doors) for cell in cells}
        rooms = level.rooms()
        self.span = max(1, *map(longest_distance, rooms))
        self.areas = rooms + level.doorways()
        self.area_of = {cell: number for number, area in enumerate(self.areas) for cell in area}
        self.neighbours = [
            {self.area_of[side] for cell in area for side in around(cell) if side in self.area_of}
            for area in self.areas
        ]
        self.rooms = len(rooms)
        # A doorway belongs to the room beyond it, seen from the start.
        depths = self.count_doors(level.starts)
        self.room_of = dict(self.area_of)
        for doorway in self.areas[self.rooms :]:
            sides = [side for cell in doorway for side in around(cell) if level.is_floor(side)]
            beyond = min(sides, key=lambda c: (-depths[self.area_of[c]], c[1], c[0]))
            self.room_of.update(dict.fromkeys(doorway, self.area_of[beyond]))
        self.doors_to = [self.count_doors([target]) for target in self.targets]
        self.scenery = self.draw_scenery()

    def count_doors(self, cells: list[Cell]) -> list[float]:
        """For each area, the fewest doorways on a walk from one of these cells."""
        counts = [math.inf] * len(self.areas)
        queue = [(self.area_of[cell], 0) for cell in cells]
        for area, count in queue:
            if count < counts[area]:
                counts[area] = count
                queue += [(other, count + (other >= self.rooms)) for other in self.neighbours[area]]
        return counts

    def draw_scenery(self) -> NDArray[np.float32]:
        """One plane per window, with all doors closed and a margin for the sensor's reach."""
        level, reach = self.level, self.reach
        planes = np.zeros((5, level.height + 2 * reach, level.width + 2 * reach), np.float32)
        planes[WALLS] = 1
        self.draw(planes[WALLS], list(self.area_of), 0)
        self.draw(planes[PLATES], level.plates, 1)
        self.draw(planes[DOORS], list(self.door_at), 1)
        self.draw(planes[GOAL], [level.goal], 1)
        if self.published:
            self.draw(planes[AGENTS], level.starts, 1)
            return planes[:WALLS]
        return planes

    def draw(self, plane: NDArray[np.float32], cells: list[Cell], value: int) -> None:
        for x, y in cells:
            plane[y + self.reach, x + self.reach] = value

    def reward(self, agent: int, cell: Cell) -> float:
        target = self.targets[agent]
        room = self.room_of[cell]
        if room == self.room_of[target]:
            return -(abs(cell[0] - target[0]) + abs(cell[1] - target[1])) / self.span
        return float(-self.doors_to[-1 if self.published else agent][room])


class PressurePlate(ReferenceEnv[PressurePlateConfig]):
    config_type = PressurePlateConfig

    def prepare(self) -> None:
        self.n_agents: int = self.config.n_agents
        self.stages: dict[int, Stage] = {}

    def begin(self, placement: list[int]) -> None:
        levels = self.config.levels
        if not placement:
            placement = [self.stream.below(len(levels)) if len(levels) > 1 else 0]
        self.layout_index, *cells = placement
        self.level = levels[self.layout_index]
        if self.layout_index not in self.stages:
            self.stages[self.layout_index] = Stage(self.level, self.config)
        self.stage = self.stages[self.layout_index]
        self.open: set[int] = set()
        if cells:
            self.agents = list(zip(cells[::2], cells[1::2], strict=True))
        else:
            self.agents = list(self.level.starts)
            self.stream.shuffle(self.agents)

    def read_action(self, action: Any) -> list[int]:
        moves = [self.integer(move) for move in action]
        if len(moves) != self.n_agents or not all(0 <= move < len(MOVES) for move in moves):
            raise ValueError(f"actions must be {self.n_agents} integers from 0 to 4, not {moves}")
        return moves

    def no_reward(self) -> list[float] | float:
        return self.share([0.0] * self.n_agents)

    def share(self, rewards: list[float]) -> list[float] | float:
        # Not `sum`, whose rounding depends on Python's version.
        return reduce(operator.add, rewards) if self.config.team_reward else rewards

    def play(self, action: list[int]) -> tuple[list[float] | float, bool, bool]:
        waiting = list(range(self.n_agents))
        while waiting:
            agent = waiting.pop(self.stream.below(len(waiting)) if len(waiting) > 1 else 0)
            (x, y), (dx, dy) = self.agents[agent], MOVES[action[agent]]
            if self.is_free((x + dx, y + dy)):
                self.agents[agent] = x + dx, y + dy
        self.open = {i for i, plate in enumerate(self.level.plates) if self.agents[i] == plate}
        rewards = [self.stage.reward(agent, cell) for agent, cell in enumerate(self.agents)]
        return self.share(rewards), self.level.goal in self.agents, False

    def is_free(self, cell: Cell) -> bool:
        if cell in self.stage.door_at and self.stage.door_at[cell] not in self.open:
            return False
        return self.level.letter(cell) != "#" and cell not in self.agents

    def observation(self) -> tuple[NDArray[np.float32], ...]:
        planes = self.stage.scenery
        if not self.stage.published:
            planes = planes.copy()
            self.stage.draw(planes[AGENTS], self.agents, 1)
            for door in self.open:
                self.stage.draw(planes[DOORS], self.level.doors[door], 0)
        side = 2 * self.stage.reach + 1
        return tuple(
            np.concatenate(
                (planes[:, y : y + side, x : x + side].ravel(), (x, y)),
                dtype=self.config.observation_dtype,
                casting="unsafe",
            )
            for x, y in self.agents
        )

    def info(self) -> dict[str, Any]:
        pool = {"layout_index": self.layout_index} if self.config.is_pool else {}
        return {**pool, "is_success": self.level.goal in self.agents}


def longest_distance(room: set[Cell]) -> int:
    """The largest Manhattan distance, which is the larger extent along the two diagonals."""
    sums, differences = [x + y for x, y in room], [x - y for x, y in room]
    return max(max(sums) - min(sums), max(differences) - min(differences))
