"""The base of each game's drawing."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import pygame

from gridrush.base.drawing.canvas import Frame, blank_frame, surface_of
from gridrush.base.drawing.window import Window

if TYPE_CHECKING:
    from gridrush.base.game import State


class Painter(ABC):
    """Turns states into frames, and shows them in a window that opens on first use."""

    @cached_property
    def _window(self) -> Window:
        return Window("gridrush")

    @abstractmethod
    def frame(self, state: State) -> Frame:
        """A new RGB array, of the same size for every state."""

    def large_frame(self, state: State) -> Frame:
        """The frame for people to look at, where `frame` is sized for a network."""
        return self.frame(state)

    def show(self, states: Sequence[State], fps: float) -> None:
        self._window.show(_side_by_side([self.large_frame(state) for state in states]), fps)

    def close(self) -> None:
        self._window.close()


class GridPainter(Painter):
    """A grid of square cells: a background that is drawn once, and sprites on a copy of it."""

    def __init__(
        self, columns: int, rows: int, cell: int, size: tuple[int, int] | None = None
    ) -> None:
        """The grid is centred in `size`, which by default leaves a thin margin."""
        self.cell = cell
        # Video codecs want even sides.
        width, height = size or ((columns * cell + 17) // 2 * 2, (rows * cell + 17) // 2 * 2)
        self._left, self._top = (width - columns * cell) // 2, (height - rows * cell) // 2
        self.background = blank_frame(width, height)
        self.backdrop = surface_of(self.background)

    def stamp(self, surface: pygame.Surface, sprite: pygame.Surface, x: int, y: int) -> None:
        """Centre a sprite on the cell in column `x` and row `y`."""
        left = self._left + x * self.cell + (self.cell - sprite.get_width()) // 2
        top = self._top + y * self.cell + (self.cell - sprite.get_height()) // 2
        surface.blit(sprite, (left, top))

    @abstractmethod
    def draw(self, surface: pygame.Surface, state: State) -> None:
        """Add what moves."""

    def frame(self, state: State) -> Frame:
        frame = self.background.copy()
        self.draw(surface_of(frame), state)
        return frame


def _side_by_side(frames: Sequence[Frame]) -> Frame:
    height, width, _ = frames[0].shape
    columns = math.ceil(math.sqrt(len(frames)))
    sheet = blank_frame(columns * width, math.ceil(len(frames) / columns) * height)
    for index, frame in enumerate(frames):
        top, left = index // columns * height, index % columns * width
        sheet[top : top + height, left : left + width] = frame
    return sheet
