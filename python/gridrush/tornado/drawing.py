from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING

import pygame

from gridrush.base.drawing import canvas
from gridrush.base.drawing.canvas import CORAL, GOLD, GRASS, NIGHT, PAPER, PINE, SKIN, SLATE, STONE
from gridrush.base.drawing.painter import GridPainter

if TYPE_CHECKING:
    from gridrush.base.game import State

SMALLEST_FIGURE = 20


class TornadoPainter(GridPainter):
    def __init__(self, shape: tuple[int, int], cliff: Collection[int]) -> None:
        rows, self._columns = shape
        cell = min(64, 1024 // max(shape))
        super().__init__(self._columns, rows, cell)
        lawns = [canvas.tile(cell, canvas.mix(GRASS, PAPER, share)).done() for share in (0, 0.12)]
        chasm = _chasm(cell)
        for square in range(rows * self._columns):
            y, x = divmod(square, self._columns)
            self.stamp(self.backdrop, chasm if square in cliff else lawns[(x + y) % 2], x, y)
        figure = max(cell, SMALLEST_FIGURE)
        self.stamp(self.backdrop, canvas.start_mark(cell, PINE), 0, 0)
        self.stamp(self.backdrop, canvas.tile(cell, GOLD).done(), self._columns - 1, rows - 1)
        self.stamp(self.backdrop, canvas.flag(figure), self._columns - 1, rows - 1)
        self._elf, self._tornado = _elf(figure), _tornado(figure)
        self._caught_elf = pygame.transform.rotozoom(self._elf, 35, 0.7)

    def draw(self, surface: pygame.Surface, state: State) -> None:
        elf, tornado = state.elf, state.tornado
        figure = self._caught_elf if elf == tornado else self._elf
        for sprite, square in ((self._tornado, tornado), (figure, elf)):
            self.stamp(surface, sprite, square % self._columns, square // self._columns)


def _chasm(size: int) -> pygame.Surface:
    sketch = canvas.tile(size, canvas.mix(NIGHT, SLATE, 0.4))
    for x, top in ((0.26, 0.42), (0.74, 0.5), (0.5, 0.24)):
        sketch.polygon(SLATE, [(x - 0.17, 0.88), (x, top), (x + 0.17, 0.88)])
        sketch.polygon(STONE, [(x - 0.17, 0.88), (x, top), (x - 0.03, 0.88)])
    return sketch.done()


def _elf(size: int) -> pygame.Surface:
    sketch = canvas.Sketch(size).rect(PINE, (0.31, 0.62, 0.69, 0.92), radius=0.12)
    sketch.rect(GOLD, (0.31, 0.78, 0.69, 0.83))
    sketch.polygon(SKIN, [(0.16, 0.4), (0.5, 0.5), (0.84, 0.4), (0.66, 0.6), (0.34, 0.6)])
    sketch.circle(SKIN, (0.5, 0.51), 0.19)
    sketch.circle(NIGHT, (0.43, 0.53), 0.026).circle(NIGHT, (0.57, 0.53), 0.026)
    sketch.polygon(CORAL, [(0.3, 0.42), (0.6, 0.08), (0.7, 0.42)])
    sketch.rect(PAPER, (0.28, 0.38, 0.72, 0.45), radius=0.04)
    return sketch.circle(PAPER, (0.61, 0.1), 0.055).done()


def _tornado(size: int) -> pygame.Surface:
    sketch = canvas.Sketch(size)
    for band, (x, reach) in enumerate(((0.5, 0.4), (0.53, 0.31), (0.48, 0.23), (0.54, 0.15))):
        top = 0.1 + 0.17 * band
        sketch.rect(SLATE, (x - reach - 0.03, top - 0.02, x + reach + 0.03, top + 0.17), 0.1)
        sketch.rect(
            canvas.mix(PAPER, STONE, 0.18 * band), (x - reach, top, x + reach, top + 0.13), 0.07
        )
    return sketch.polygon(SLATE, [(0.42, 0.76), (0.62, 0.76), (0.46, 0.94)]).done()
