from __future__ import annotations

from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import Annotated, Any, ClassVar, Literal

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from gridrush.base import checks
from gridrush.base.options import BatchOptions, Config, EnvOptions, Option


class Action(IntEnum):
    UP = 0
    RIGHT = 1
    DOWN = 2
    LEFT = 3


class TornadoOptions(EnvOptions, total=False):
    """The options of Tornado Cliff Walking."""

    shape: Annotated[Sequence[int], Option((6, 8), checks.integers, (3, 256), (4, 256))]
    """The grid's rows and columns, from 3×4 to 256×256."""
    tornado_step_size: Annotated[int, Option(1, checks.integer, 0, 8)]
    """How many rows and columns the tornado may move in a step, from 0 to 8."""
    observation: Annotated[Literal["tuple", "discrete", "multidiscrete"], Option("tuple")]
    """The elf's square and the tornado's as a tuple, as one state number, or as an array."""


class TornadoBatchOptions(TornadoOptions, BatchOptions):
    """The options of a batch."""


class TornadoConfig(Config):
    options, actions = TornadoOptions, Action
    reset_options = ("elf", "tornado")
    for_networks: ClassVar = {"observation": "multidiscrete"}

    @property
    def squares(self) -> int:
        return int(self.shape[0] * self.shape[1])

    def observation_space(self) -> spaces.Space[Any]:
        if self.observation == "discrete":
            return spaces.Discrete(self.squares**2)
        if self.observation == "multidiscrete":
            return spaces.MultiDiscrete([self.squares] * 2)
        return spaces.Tuple([spaces.Discrete(self.squares), spaces.Discrete(self.squares)])

    def identity(self) -> list[Any]:
        return ["tornado", self.shape, self.tornado_step_size]

    def _place(self, options: Mapping[str, Any], rows: int | None) -> list[NDArray[Any]]:
        return [
            checks.index_per_row(name, options[name], rows, self.squares)
            if name in options
            else np.array([-1])
            for name in self.reset_options
        ]
