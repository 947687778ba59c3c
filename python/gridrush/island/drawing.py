from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import pygame

from gridrush.base.drawing import canvas
from gridrush.base.drawing.canvas import CORAL, FOAM, GOLD, NIGHT, PAPER, SAND, WATER, WOOD
from gridrush.base.drawing.painter import GridPainter

if TYPE_CHECKING:
    from gridrush.base.game import State


class IslandPainter(GridPainter):
    def __init__(
        self, layout: Sequence[str], in_danger: Callable[[int, int], bool], side: int
    ) -> None:
        columns, rows = len(layout[0]), len(layout)
        cell = side // max(columns, rows)
        super().__init__(columns, rows, cell, (side, side))
        tiles = {"W": _water(cell), "#": canvas.wall(cell), "G": canvas.tile(cell, GOLD).done()}
        sand, shore = canvas.tile(cell, SAND).done(), _shore(cell)
        marks = {"A": canvas.start_mark(cell, WOOD), "G": canvas.flag(cell)}
        for y, row in enumerate(layout):
            for x, letter in enumerate(row):
                land = shore if in_danger(x, y) else sand
                self.stamp(self.backdrop, tiles.get(letter, land), x, y)
                if letter in marks:
                    self.stamp(self.backdrop, marks[letter], x, y)
        self._robot = _robot(max(cell, min(16, side // 16)))

    def draw(self, surface: pygame.Surface, state: State) -> None:
        self.stamp(surface, self._robot, state.x, state.y)


def _water(size: int) -> pygame.Surface:
    sketch = canvas.tile(size, WATER)
    for left, y in ((0.16, 0.36), (0.36, 0.68)):
        sketch.line(FOAM, [(left + 0.12 * i, y - 0.07 * (i % 2)) for i in range(5)], 0.045)
    return sketch.done()


def _shore(size: int) -> pygame.Surface:
    """The danger zone, hatched so that it does not rest on colour."""
    sketch = canvas.tile(size, canvas.mix(SAND, CORAL, 0.25))
    stripe = canvas.mix(SAND, CORAL, 0.55)
    for near, far in ((0.16, 0.46), (0.16, 0.84), (0.54, 0.84)):
        sketch.line(stripe, [(near, far), (far, near)], 0.05)
    return sketch.done()


def _robot(size: int) -> pygame.Surface:
    sketch = canvas.Sketch(size).line(NIGHT, [(0.5, 0.16), (0.5, 0.34)], 0.05)
    sketch.circle(CORAL, (0.5, 0.15), 0.07).rect(NIGHT, (0.15, 0.28, 0.85, 0.86), 0.2)
    sketch.rect(PAPER, (0.19, 0.32, 0.81, 0.82), 0.17).rect(NIGHT, (0.27, 0.43, 0.73, 0.67), 0.1)
    return sketch.circle(FOAM, (0.4, 0.55), 0.055).circle(FOAM, (0.6, 0.55), 0.055).done()
