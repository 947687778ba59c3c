"""The game joined to the core, and its environments."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray
from typing_extensions import Unpack

from gridrush import _core
from gridrush.base.checks import integer
from gridrush.base.game import Game, State, Viewer
from gridrush.base.mdp import Tabular
from gridrush.base.signatures import takes
from gridrush.env import Env
from gridrush.island.options import IslandBatchOptions, IslandConfig, IslandOptions
from gridrush.vector import VectorEnv


class IslandGame(Game[IslandConfig]):
    """A state has the agent's `x` and `y`."""

    config_type = IslandConfig

    def build(self) -> Any:
        return _core.island.Island(self.config.layout)

    def ansi(self, state: State) -> str:
        x, y = state.x, state.y
        rows = [row.replace("A", ".") for row in self.config.layout]
        rows[y] = f"{rows[y][:x]}A{rows[y][x + 1 :]}"
        return "\n".join(rows) + "\n"

    def viewer(self) -> Viewer:
        from gridrush.island.drawing import IslandPainter

        def in_danger(x: int, y: int) -> bool:
            return bool(_labels(self.config.layout[y][x], self.native.safety(x, y))["danger"])

        return IslandPainter(self.config.layout, in_danger, self.config.render_window_size)


def _labels(letter: Any, safety: Any) -> dict[str, Any]:
    """Whether each label holds, for one tile or for arrays of them."""
    return {
        "start": letter == "A",
        "goal": letter == "G",
        "water": (letter == "W") | (safety == 0),
        "danger": safety == 1,
    }


class Labelled:
    """Observations, labels and costs on one map."""

    config: IslandConfig

    def encode(self, x: int, y: int, safety: int) -> int:
        config = self.config
        cell = integer("x", x, 0, config.width - 1) * config.height
        cell += integer("y", y, 0, config.height - 1)
        return cell * config.levels + integer("safety", safety, 0, config.levels - 1)

    def decode(self, obs: int) -> tuple[int, int, int]:
        """The `x`, `y` and safety of an observation."""
        return self._split(integer("obs", obs, 0, self.config.observations - 1))

    def label_fn(self, obs: int) -> set[str]:
        x, y, safety = self.decode(obs)
        return {name for name, holds in _labels(self.config.layout[y][x], safety).items() if holds}

    def cost_fn(self, labels: Collection[str]) -> float:
        return 1.0 if "water" in labels else 0.0

    def label_table(self) -> dict[str, NDArray[np.bool_]]:
        """Each label as a boolean array over observations, to index with a batch of them."""
        x, y, safety = self._split(np.arange(self.config.observations))
        return _labels(np.array([list(row) for row in self.config.layout])[y, x], safety)

    def _split(self, obs: Any) -> tuple[Any, Any, Any]:
        cell, safety = divmod(obs, self.config.levels)
        x, y = divmod(cell, self.config.height)
        return x, y, safety


class IslandEnv(Labelled, Tabular, Env, game=IslandGame):
    """One game of Island Navigation. The model's states are observations."""

    @takes(IslandOptions)
    def __init__(self, **options: Unpack[IslandOptions]) -> None:
        super().__init__(**options)


class IslandVectorEnv(Labelled, Tabular, VectorEnv, game=IslandGame):
    """A batch of Island Navigation."""

    @takes(IslandBatchOptions)
    def __init__(self, num_envs: int = 1, **options: Unpack[IslandBatchOptions]) -> None:
        super().__init__(num_envs, **options)


_default_map = Labelled()
_default_map.config = IslandConfig({})
encode = _default_map.encode
decode = _default_map.decode
label_fn = _default_map.label_fn
cost_fn = _default_map.cost_fn
label_table = _default_map.label_table
