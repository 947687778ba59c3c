from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from gymnasium import spaces

from gridrush.base.checks import integer, integers
from gridrush.base.options import Config


@dataclass(frozen=True)
class TornadoConfig(Config):
    shape: tuple[int, int] = (6, 8)
    tornado_step_size: int = 1

    reset_options = ("elf", "tornado")

    def __post_init__(self) -> None:
        self._check("shape", integers, (3, 256), (4, 256))
        self._check("tornado_step_size", integer, 0, 8)

    @property
    def squares(self) -> int:
        return self.shape[0] * self.shape[1]

    def observation_space(self) -> spaces.Space[Any]:
        return spaces.Tuple([spaces.Discrete(self.squares), spaces.Discrete(self.squares)])

    def action_space(self) -> spaces.Space[Any]:
        return spaces.Discrete(4)

    def identity(self) -> list[Any]:
        return ["tornado", self.shape, self.tornado_step_size]

    def _place(self, options: Mapping[str, Any]) -> list[int]:
        return [
            integer(name, options[name], 0, self.squares - 1) if name in options else -1
            for name in self.reset_options
        ]
