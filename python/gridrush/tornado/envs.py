"""The game joined to the core, and its environments."""

from __future__ import annotations

from functools import cached_property
from typing import ClassVar

from gridrush import _core
from gridrush.base.game import Game, State, Viewer
from gridrush.base.mdp import Tabular
from gridrush.env import Env
from gridrush.tornado.options import TornadoConfig
from gridrush.vector import VectorEnv


class TornadoGame(Game[TornadoConfig]):
    """A state is the elf's square and the tornado's."""

    native: _core.tornado.Tornado
    config_type = TornadoConfig
    arrow_actions: ClassVar = {"up": 0, "right": 1, "down": 2, "left": 3}

    def build(self) -> _core.Game:
        return _core.tornado.Tornado(*self.config.shape, self.config.tornado_step_size)

    @cached_property
    def cliff(self) -> frozenset[int]:
        return frozenset(filter(self.native.is_cliff, range(self.config.squares)))

    def ansi(self, state: State) -> str:
        elf, tornado = state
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


class TornadoVectorEnv(Tabular, VectorEnv, game=TornadoGame):
    """A batch of Tornado Cliff Walking."""
