"""The game joined to the core, and its environments."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from typing_extensions import Unpack

from gridrush import _core
from gridrush.base.checks import time_limit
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
    """A state has the agents' `cells`, whether each door is `open`, and the `layout_index`."""

    config_type = PressurePlateConfig

    def build(self) -> Any:
        core, config = _core.pressureplate, self.config
        variant = getattr(core.Variant, config.variant)
        as_bytes = config.observation_dtype == "uint8"
        return core.PressurePlate(
            [level.rows for level in config.levels],
            core.Options(
                config.sensor_range, variant, as_bytes, config.team_reward, config.is_pool
            ),
        )

    def global_state(self, named: dict[str, Any], xp: Any = np) -> Any:
        doors = named["open"]
        cells = named["cells"].reshape(*doors.shape[:-1], -1)
        return xp.concatenate([cells, doors], axis=-1, dtype=xp.float32)

    def ansi(self, state: State) -> str:
        cells, level = state.cells, self.config.levels[state.layout_index]
        grid = [list(row.replace("@", ".")) for row in level.rows]
        for door, is_open in zip(level.doors, state.open, strict=True):
            for x, y in door if is_open else ():
                grid[y][x] = "_"
        for agent, (x, y) in enumerate(cells):
            grid[y][x] = str(agent)
        width = len(str(len(cells) - 1))
        return "".join(" ".join(mark.rjust(width) for mark in row) + "\n" for row in grid)

    def viewer(self) -> Viewer:
        from gridrush.pressureplate.drawing import PressurePlatePainter

        return PressurePlatePainter(self.config)


class Team:
    """The options that trainers read as attributes."""

    config: PressurePlateConfig

    @property
    def n_agents(self) -> int:
        return int(self.config.n_agents)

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
def parallel_env(
    n_agents: int | None = None, *, max_cycles: int | None = None, **options: Any
) -> ParallelPressurePlate:
    """The game under PettingZoo's parallel API, with the options of `pressureplate-v0`.

    `max_cycles` is PettingZoo's name for `max_episode_steps`.
    """
    import_extra("pettingzoo", "pettingzoo")
    from gridrush.pressureplate.pettingzoo import ParallelPressurePlate

    if max_cycles is not None:
        if options.get("max_episode_steps") not in (None, max_cycles):
            raise ValueError("max_cycles and max_episode_steps are one limit: give one of them")
        options["max_episode_steps"] = time_limit("max_cycles", max_cycles)
    return ParallelPressurePlate(PressurePlateEnv(n_agents=n_agents, **options))


@takes(PressurePlateOptions)
def env(n_agents: int | None = None, *, max_cycles: int | None = None, **options: Any) -> Any:
    """The game under PettingZoo's AEC API. The world moves once every agent has chosen."""
    parallel = parallel_env(n_agents, max_cycles=max_cycles, **options)
    from pettingzoo.utils import OrderEnforcingWrapper

    from gridrush.pressureplate.pettingzoo import TurnsPressurePlate

    return OrderEnforcingWrapper(TurnsPressurePlate(parallel))
