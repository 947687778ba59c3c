from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

import pygame

from gridrush.base.drawing import canvas
from gridrush.base.drawing.canvas import GRASS, NIGHT, SAND, WOOD, Frame
from gridrush.base.drawing.painter import Painter

if TYPE_CHECKING:
    from gridrush.base.game import State

WINDOW_SIDE = 480


class NumberPainter(Painter):
    """Numbered tiles that fill the frame. A tile turns green at home."""

    def __init__(self, columns: int, rows: int, size: tuple[int, int]) -> None:
        self._columns, self._rows = columns, rows
        self._background = canvas.blank_frame(*size)
        self._tile_size = max(size[0] // columns, 1), max(size[1] // rows, 1)
        self._corners = [
            (x * size[0] // columns, y * size[1] // rows)
            for y in range(rows)
            for x in range(columns)
        ]
        self._sprites: dict[tuple[int, bool], pygame.Surface] = {}

    def _sprite(self, tile: int, at_home: bool) -> pygame.Surface:
        if (tile, at_home) not in self._sprites:
            face = GRASS if at_home else SAND
            sketch = canvas.Sketch(*self._tile_size)
            sketch.rect(canvas.mix(face, WOOD, 0.45), (0.03, 0.06, 0.97, 0.97), 0.12)
            sketch.rect(face, (0.03, 0.03, 0.97, 0.91), 0.12)
            height = 0.7 if self._columns * self._rows > 100 else 0.85
            self._sprites[tile, at_home] = sketch.text(str(tile), NIGHT, (0.5, 0.47), height).done()
        return self._sprites[tile, at_home]

    def frame(self, state: State) -> Frame:
        frame = self._background.copy()
        surface = canvas.surface_of(frame)
        for cell, tile in enumerate(tile for row in state.tiles for tile in row):
            if tile:
                surface.blit(self._sprite(tile, tile == cell + 1), self._corners[cell])
        return frame

    @cached_property
    def _enlarged(self) -> NumberPainter:
        cell = max(WINDOW_SIDE // max(self._columns, self._rows) // 2 * 2, 44)
        size = self._columns * cell, self._rows * cell
        return NumberPainter(self._columns, self._rows, size)

    def large_frame(self, state: State) -> Frame:
        return self._enlarged.frame(state)


class PicturePainter(Painter):
    """The image observation, which a window enlarges pixel for pixel."""

    def __init__(self, size: tuple[int, int], picture_of: Callable[[State], Frame]) -> None:
        self._picture_of = picture_of
        self._zoom = max(WINDOW_SIDE // max(size), 1)

    def frame(self, state: State) -> Frame:
        return self._picture_of(state)

    def large_frame(self, state: State) -> Frame:
        return self.frame(state).repeat(self._zoom, axis=0).repeat(self._zoom, axis=1)
