"""The game joined to the core, and its environments."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np
from typing_extensions import Unpack

from gridrush import _core
from gridrush.base import checks
from gridrush.base.game import Game, State, Viewer
from gridrush.base.labels import Labelled
from gridrush.base.mdp import Tabular
from gridrush.base.signatures import takes
from gridrush.env import Env
from gridrush.tornado.options import TornadoBatchOptions, TornadoConfig, TornadoOptions
from gridrush.vector import VectorEnv

MAX_TABLE_SQUARES = 64 * 64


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


class TornadoLabels(Labelled):
    """Observations, labels and costs on one grid. An observation may be in any of its forms."""

    config: TornadoConfig
    costly_label = "caught"

    # MASA's shields check their bound from this one state, and then promise it in every episode.
    # So it is the worst of the random starts: the elf and the tornado both on square 0.
    _start_state = 0

    def decode(self, obs: Any) -> tuple[int, int]:
        """The squares of the elf and of the tornado."""
        squares = self.config.squares
        if checks.listed(obs) is None:
            return divmod(checks.integer("obs", obs, 0, squares**2 - 1), squares)
        elf, tornado = checks.integers("obs", obs, (0, squares - 1), (0, squares - 1))
        return elf, tornado

    def _decode_all(self) -> tuple[Any, ...]:
        if (squares := self.config.squares) > MAX_TABLE_SQUARES:
            raise ValueError(
                f"label_table() takes grids of up to {MAX_TABLE_SQUARES:,} squares, not "
                f"{squares:,}. label_fn() takes any"
            )
        numbers = np.arange(squares, dtype=np.int16)
        grids = np.meshgrid(numbers, numbers, indexing="ij", copy=False)
        flat = self.config.observation == "discrete"
        return tuple(grid.ravel() if flat else grid for grid in grids)

    def _labels(self, *parts: Any) -> dict[str, Any]:
        elf, tornado = parts
        return {"start": elf == 0, "goal": elf == self.config.squares - 1, "caught": elf == tornado}


class TornadoEnv(TornadoLabels, Tabular, Env, game=TornadoGame):
    """One game of Tornado Cliff Walking. The model numbers a state `elf * squares + tornado`."""

    @takes(TornadoOptions)
    def __init__(self, **options: Unpack[TornadoOptions]) -> None:
        super().__init__(**options)


class TornadoVectorEnv(TornadoLabels, Tabular, VectorEnv, game=TornadoGame):
    """A batch of Tornado Cliff Walking."""

    @takes(TornadoBatchOptions)
    def __init__(self, num_envs: int = 1, **options: Unpack[TornadoBatchOptions]) -> None:
        super().__init__(num_envs, **options)


_default_grid = TornadoLabels()
_default_grid.config = TornadoConfig({})
decode = _default_grid.decode
label_fn = _default_grid.label_fn
cost_fn = _default_grid.cost_fn
label_table = _default_grid.label_table
