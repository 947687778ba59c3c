"""The game joined to the core, and its environments."""

from __future__ import annotations

from functools import cached_property
from typing import Any

from typing_extensions import Unpack

from gridrush import _core
from gridrush.base.game import Game, State, Viewer
from gridrush.base.mdp import Tabular
from gridrush.base.signatures import takes
from gridrush.env import Env
from gridrush.tornado.options import TornadoBatchOptions, TornadoConfig, TornadoOptions
from gridrush.vector import VectorEnv


class TornadoGame(Game[TornadoConfig]):
    """A state has the squares `elf` and `tornado`."""

    config_type = TornadoConfig

    def build(self) -> Any:
        form = getattr(_core.tornado.Form, self.config.observation)
        return _core.tornado.Tornado(*self.config.shape, self.config.tornado_step_size, form)

    @cached_property
    def cliff(self) -> frozenset[int]:
        return frozenset(filter(self.native.is_cliff, range(self.config.squares)))

    def ansi(self, state: State) -> str:
        elf, tornado = state.elf, state.tornado
        marks = ["C" if square in self.cliff else "." for square in range(self.config.squares)]
        marks[0], marks[-1], marks[tornado] = "S", "G", "T"
        marks[elf] = "X" if elf == tornado else "E"
        columns = self.config.shape[1]
        return "".join(
            "".join(marks[first : first + columns]) + "\n"
            for first in range(0, len(marks), columns)
        )

    def viewer(self) -> Viewer:
        from gridrush.tornado.drawing import TornadoPainter

        return TornadoPainter(self.config.shape, self.cliff)


class TornadoEnv(Tabular, Env, game=TornadoGame):
    """One game of Tornado Cliff Walking. The model numbers a state `elf * squares + tornado`."""

    @takes(TornadoOptions)
    def __init__(self, **options: Unpack[TornadoOptions]) -> None:
        super().__init__(**options)


class TornadoVectorEnv(Tabular, VectorEnv, game=TornadoGame):
    """A batch of Tornado Cliff Walking."""

    @takes(TornadoBatchOptions)
    def __init__(self, num_envs: int = 1, **options: Unpack[TornadoBatchOptions]) -> None:
        super().__init__(num_envs, **options)
