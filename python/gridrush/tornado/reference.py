from __future__ import annotations

from itertools import product
from typing import Any

import numpy as np

from gridrush.base.reference import ReferenceEnv
from gridrush.tornado.options import Action, TornadoConfig

MOVES: dict[int, tuple[int, int]] = {
    Action.UP: (-1, 0),
    Action.RIGHT: (0, 1),
    Action.DOWN: (1, 0),
    Action.LEFT: (0, -1),
}


class Tornado(ReferenceEnv[TornadoConfig]):
    config_type = TornadoConfig

    def prepare(self) -> None:
        self.rows, self.columns = self.config.shape
        self.squares = self.rows * self.columns
        self.cliff = {
            row * self.columns + column
            for row in (self.rows // 2 - 1, self.rows // 2)
            for column in range(1, self.columns - 2)
        }
        self.ground = [square for square in range(self.squares) if square not in self.cliff]
        self.targets: dict[int, list[int]] = {}

    def check_placement(self, placement: list[int]) -> None:
        for name, square in zip(("elf", "tornado"), placement, strict=False):
            if square in self.cliff:
                raise ValueError(f"{name} must be a square that is not on the cliff, not {square}")

    def begin(self, placement: list[int]) -> None:
        elf, tornado = placement or (-1, -1)
        drawn = self.stream.choice(self.ground)
        self.elf = 0 if elf < 0 else elf
        self.tornado = drawn if tornado < 0 else tornado

    def shifted(self, square: int, down: int, right: int) -> int:
        row, column = divmod(square, self.columns)
        row = min(max(row + down, 0), self.rows - 1)
        column = min(max(column + right, 0), self.columns - 1)
        return int(row * self.columns + column)

    def tornado_targets(self) -> list[int]:
        if self.tornado not in self.targets:
            pace = self.config.tornado_step_size
            offsets = product(range(-pace, pace + 1), repeat=2)
            squares = (self.shifted(self.tornado, *offset) for offset in offsets)
            self.targets[self.tornado] = [square for square in squares if square not in self.cliff]
        return self.targets[self.tornado]

    def play(self, action: int) -> tuple[float, bool, bool]:
        blown_to = self.stream.below(self.squares)  # Drawn on every step, used or not.
        blown = self.elf == self.tornado
        self.elf = blown_to if blown else self.shifted(self.elf, *MOVES[action])
        self.tornado = self.stream.choice(self.tornado_targets())
        if self.elf in self.cliff:
            self.elf = 0
            return -100.0, False, False
        return -1.0, self.elf == self.squares - 1, False

    def observation(self) -> Any:
        if self.config.observation == "discrete":
            return self.elf * self.squares + self.tornado
        squares = self.elf, self.tornado
        return squares if self.config.observation == "tuple" else np.array(squares, np.int64)

    def info(self) -> dict[str, Any]:
        cost = float(self.paid and self.elf == self.tornado)
        return {"p": 1.0, "prob": 1.0, "cost": cost, "is_success": self.elf == self.squares - 1}
