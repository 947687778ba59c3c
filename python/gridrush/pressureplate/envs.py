"""The game joined to the core, and its environments."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from typing_extensions import Unpack

from gridrush import _core
from gridrush.base.extras import import_extra
from gridrush.base.game import Game, State, Viewer
from gridrush.base.signatures import takes
from gridrush.env import Env
from gridrush.pressureplate.options import (
    PressurePlateBatchOptions,
    PressurePlateConfig,
    PressurePlateOptions,
)
from gridrush.vector import VectorEnv

if TYPE_CHECKING:
    from gridrush.pressureplate.pettingzoo import ParallelPressurePlate


class PressurePlateGame(Game[PressurePlateConfig]):
    """A state has each agent's `[x, y]` in `cells`, and for each door whether it is `open`."""

    config_type = PressurePlateConfig

    def build(self) -> Any:
        core, config = _core.pressureplate, self.config
        variant, as_bytes = (
            getattr(core.Variant, config.variant),
            config.observation_dtype == "uint8",
        )
        return core.PressurePlate(
            config.layout, core.Options(config.sensor_range, variant, as_bytes, False)
        )

    def global_state(self, named: dict[str, Any], xp: Any = np) -> Any:
        doors = named["open"]
        cells = named["cells"].reshape(*doors.shape[:-1], -1)
        return xp.concatenate([cells, doors], axis=-1, dtype=xp.float32)

    def ansi(self, state: State) -> str:
        cells, opened = state.cells, state.open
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

        return PressurePlatePainter(self.config.level)


class Team:
    """The options that trainers read as attributes."""

    config: PressurePlateConfig

    @property
    def n_agents(self) -> int:
        return self.config.level.agents

    @property
    def sensor_range(self) -> int:
        return int(self.config.sensor_range)


class PressurePlateEnv(Team, Env, game=PressurePlateGame):
    """One game, with a tuple of observations and a list of rewards."""

    @takes(PressurePlateOptions)
    def __init__(self, **options: Unpack[PressurePlateOptions]) -> None:
        super().__init__(**options)

    def state(self) -> NDArray[np.float32]:
        """Each agent's x and y, then 1 for each open door and 0 for each closed one."""
        return np.asarray(self.game.global_state(self._driver.read(_core.Part.named, None))[0])


class PressurePlateVectorEnv(Team, VectorEnv, game=PressurePlateGame):
    """A batch whose actions, observations and rewards have the agent as their second axis."""

    @takes(PressurePlateBatchOptions)
    def __init__(self, num_envs: int = 1, **options: Unpack[PressurePlateBatchOptions]) -> None:
        super().__init__(num_envs, **options)

    def state(self) -> NDArray[np.float32]:
        """Each row's global state, `[N, 3 * agents - 1]`, as a single environment gives it."""
        return np.asarray(self.game.global_state(self._driver.read(_core.Part.named, None)))


@takes(PressurePlateOptions)
def parallel_env(n_agents: int | None = None, **options: Any) -> ParallelPressurePlate:
    """The game under PettingZoo's parallel API, with the options of `pressureplate-v0`."""
    import_extra("pettingzoo", "pettingzoo")
    from gridrush.pressureplate.pettingzoo import ParallelPressurePlate

    return ParallelPressurePlate(PressurePlateEnv(n_agents=n_agents, **options))


@takes(PressurePlateOptions)
def env(n_agents: int | None = None, **options: Any) -> Any:
    """The game under PettingZoo's AEC API. The world moves once every agent has chosen."""
    parallel = parallel_env(n_agents, **options)
    from pettingzoo.utils import OrderEnforcingWrapper

    from gridrush.pressureplate.pettingzoo import TurnsPressurePlate

    return OrderEnforcingWrapper(TurnsPressurePlate(parallel))
