"""The game joined to the core, and its environments."""

from __future__ import annotations

from typing import Any

import numpy as np
from typing_extensions import Unpack

from gridrush import _core
from gridrush.base.checks import integer
from gridrush.base.game import Game, State, Viewer
from gridrush.base.labels import Labelled
from gridrush.base.maps import cells_of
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
            return bool(_tile_labels(self.config.layout[y][x], self.native.safety(x, y))["danger"])

        return IslandPainter(self.config.layout, in_danger, self.config.render_window_size)


def _tile_labels(letter: Any, safety: Any) -> dict[str, Any]:
    return {
        "start": letter == "A",
        "goal": letter == "G",
        "water": (letter == "W") | (safety == 0),
        "danger": (letter != "W") & (safety == 1),
    }


class IslandLabels(Labelled):
    """Observations, labels and costs on one map."""

    config: IslandConfig
    costly_label = "water"

    def encode(self, x: int, y: int, safety: int) -> int:
        """The observation with this `x`, `y` and safety."""
        config = self.config
        cell = integer("x", x, 0, config.width - 1) * config.height
        cell += integer("y", y, 0, config.height - 1)
        return cell * config.levels + integer("safety", safety, 0, config.levels - 1)

    def decode(self, obs: int) -> tuple[int, int, int]:
        """The `x`, `y` and safety of an observation."""
        return self._split(integer("obs", obs, 0, self.config.observations - 1))

    def _decode_all(self) -> tuple[Any, ...]:
        return self._split(np.arange(self.config.observations))

    def _split(self, obs: Any) -> tuple[Any, Any, Any]:
        cell, safety = divmod(obs, self.config.levels)
        x, y = divmod(cell, self.config.height)
        return x, y, safety

    def _labels(self, *parts: Any) -> dict[str, Any]:
        x, y, safety = parts
        return _tile_labels(self.config.letters[y, x], safety)


class IslandTabular(IslandLabels, Tabular):
    @property
    def _start_state(self) -> int:
        """MASA's shields check their bound from this state, and skip the check without it."""
        [(x, y)] = cells_of(self.config.layout, "A")
        return self.encode(x, y, self.game.native.safety(x, y))


class IslandEnv(IslandTabular, Env, game=IslandGame):
    """One game of Island Navigation. The model's states are observations."""

    @takes(IslandOptions)
    def __init__(self, **options: Unpack[IslandOptions]) -> None:
        super().__init__(**options)


class IslandVectorEnv(IslandTabular, VectorEnv, game=IslandGame):
    """A batch of Island Navigation."""

    @takes(IslandBatchOptions)
    def __init__(self, num_envs: int = 1, **options: Unpack[IslandBatchOptions]) -> None:
        super().__init__(num_envs, **options)


_default_map = IslandLabels()
_default_map.config = IslandConfig({})
encode = _default_map.encode
decode = _default_map.decode
label_fn = _default_map.label_fn
cost_fn = _default_map.cost_fn
label_table = _default_map.label_table
