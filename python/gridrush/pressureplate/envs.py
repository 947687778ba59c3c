"""The game joined to the core, and its environments."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar

from gymnasium import spaces

from gridrush import _core
from gridrush.base.extras import import_extra
from gridrush.base.game import Game, State, Viewer
from gridrush.env import Env
from gridrush.pressureplate.layouts import Cell
from gridrush.pressureplate.options import ACTIONS, PressurePlateConfig
from gridrush.vector import VectorEnv

if TYPE_CHECKING:
    from gridrush.pressureplate.pettingzoo import ParallelPressurePlate


class PressurePlateGame(Game[PressurePlateConfig]):
    """A state is each agent's x and y, then a word with a bit for each open door."""

    config_type = PressurePlateConfig
    arrow_actions: ClassVar = {"up": 0, "down": 1, "left": 2, "right": 3}
    idle_action = 4

    def build(self) -> _core.Game:
        variant = getattr(_core.pressureplate.Variant, self.config.variant)
        return _core.pressureplate.PressurePlate(
            self.config.layout, self.config.sensor_range, variant
        )

    @staticmethod
    def unpack(state: State) -> tuple[list[Cell], list[bool]]:
        """Each agent's cell, and whether each door is open."""
        cells = list(zip(state[:-1:2], state[1::2], strict=True))
        return cells, [bool(state[-1] >> door & 1) for door in range(len(cells) - 1)]

    def ansi(self, state: State) -> str:
        cells, opened = self.unpack(state)
        grid = [list(row.replace("@", ".")) for row in self.config.layout]
        for door, is_open in zip(self.config.level.doors, opened, strict=True):
            for x, y in door if is_open else ():
                grid[y][x] = "_"
        for agent, (x, y) in enumerate(cells):
            grid[y][x] = str(agent)
        width = len(str(len(cells) - 1))
        return "".join(" ".join(mark.rjust(width) for mark in row) + "\n" for row in grid)

    def viewer(self) -> Viewer:
        from gridrush.pressureplate.drawing import PressurePlatePainter

        return PressurePlatePainter(self.config.level, self.unpack)


class Team:
    """The options that trainers read as attributes."""

    config: PressurePlateConfig

    @property
    def n_agents(self) -> int:
        return self.config.level.agents

    @property
    def sensor_range(self) -> int:
        return self.config.sensor_range


class PressurePlateEnv(Team, Env, game=PressurePlateGame):
    """One game, with a tuple of observations and a list of rewards."""

    game: PressurePlateGame


class PressurePlateVectorEnv(Team, VectorEnv, game=PressurePlateGame):
    """A batch whose actions, observations and rewards have the agent as their second axis."""

    def _single_spaces(self) -> tuple[spaces.Box, spaces.MultiDiscrete]:
        agents = self.n_agents
        return self.config.observation_box(agents), spaces.MultiDiscrete([ACTIONS] * agents)


def parallel_env(n_agents: int | None = None, **options: Any) -> ParallelPressurePlate:
    """The game under PettingZoo's parallel API, with the options of `pressureplate-v0`."""
    import_extra("pettingzoo", "pettingzoo")
    from gridrush.pressureplate.pettingzoo import ParallelPressurePlate

    return ParallelPressurePlate(PressurePlateEnv(n_agents=n_agents, **options))


def env(n_agents: int | None = None, **options: Any) -> Any:
    """The game under PettingZoo's AEC API. The world moves once every agent has chosen."""
    parallel = parallel_env(n_agents, **options)
    from pettingzoo.utils import OrderEnforcingWrapper

    from gridrush.pressureplate.pettingzoo import TurnsPressurePlate

    return OrderEnforcingWrapper(TurnsPressurePlate(parallel))
