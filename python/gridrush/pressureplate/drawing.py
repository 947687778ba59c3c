from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

import pygame

from gridrush.base.drawing import canvas
from gridrush.base.drawing.canvas import GOLD, NIGHT, PAPER, SAND, SLATE, WOOD, Colour, Frame
from gridrush.base.drawing.painter import GridPainter, Painter

if TYPE_CHECKING:
    from gridrush.base.game import State
    from gridrush.pressureplate.layouts import Layout
    from gridrush.pressureplate.options import PressurePlateConfig


class PressurePlatePainter(Painter):
    """Every map of a pool is centred in a frame that fits the largest."""

    def __init__(self, config: PressurePlateConfig) -> None:
        # Numbers cannot be read in a cell of less than 14 pixels.
        cell = min(max(840 // max(config.width, config.height), 14), 40)
        size = (config.width * cell + 17) // 2 * 2, (config.height * cell + 17) // 2 * 2
        self._painter = lru_cache(32)(lambda index: LevelPainter(config.levels[index], cell, size))

    def frame(self, state: State) -> Frame:
        return self._painter(state.layout_index).frame(state)


class LevelPainter(GridPainter):
    """An agent, its plate and its door share a colour and carry the agent's number."""

    def __init__(self, level: Layout, cell: int, size: tuple[int, int]) -> None:
        super().__init__(level.width, level.height, cell, size)
        self._level = level
        floor, wall = canvas.tile(cell, SAND).done(), canvas.wall(cell)
        for y, row in enumerate(level.rows):
            for x, letter in enumerate(row):
                self.stamp(self.backdrop, wall if letter == "#" else floor, x, y)
        self.stamp(self.backdrop, _chest(cell), *level.goal)
        for agent, (plate, door) in enumerate(zip(level.plates, level.doors, strict=True)):
            self.stamp(self.backdrop, _plate(cell, agent), *plate)
            closed = _closed_door(cell, agent)
            for x, y in door:
                self.stamp(self.backdrop, closed, x, y)
        self._open_doors = [_open_door(cell, agent) for agent in range(len(level.doors))]
        self._agents = [_agent(cell, agent) for agent in range(level.agents)]

    def draw(self, surface: pygame.Surface, state: State) -> None:
        cells, opened = state.cells, state.open
        for door, sprite, is_open in zip(self._level.doors, self._open_doors, opened, strict=True):
            for x, y in door if is_open else ():
                self.stamp(surface, sprite, x, y)
        for sprite, (x, y) in zip(self._agents, cells, strict=True):
            self.stamp(surface, sprite, x, y)


def _colour(agent: int) -> Colour:
    """Hues a golden angle apart, so that agents with close numbers look most unlike."""
    colour = pygame.Color(0)
    colour.hsva = ((5 + agent * 137.5) % 360, 58, 92, 100)
    return colour.r, colour.g, colour.b


def _numbered(sketch: canvas.Sketch, agent: int) -> pygame.Surface:
    return sketch.text(str(agent), NIGHT, (0.5, 0.5), 0.78 if agent < 10 else 0.7).done()


def _agent(size: int, agent: int) -> pygame.Surface:
    sketch = canvas.Sketch(size).circle(NIGHT, (0.5, 0.5), 0.46)
    return _numbered(sketch.circle(_colour(agent), (0.5, 0.5), 0.4), agent)


def _plate(size: int, agent: int) -> pygame.Surface:
    sketch = canvas.tile(size, _colour(agent))
    return _numbered(sketch.rect(PAPER, (0.15, 0.15, 0.85, 0.85), 0.06), agent)


def _closed_door(size: int, agent: int) -> pygame.Surface:
    sketch = canvas.tile(size, _colour(agent))
    for x in (0.14, 0.38, 0.62, 0.86):
        sketch.rect(NIGHT, (x - 0.04, 0, x + 0.04, 1))
    return _numbered(sketch.rect(_colour(agent), (0.19, 0.22, 0.81, 0.78), 0.06), agent)


def _open_door(size: int, agent: int) -> pygame.Surface:
    """Bare floor between four posts. It covers the closed door of the background."""
    sketch = canvas.tile(size, SAND)
    for x in (0.03, 0.77):
        for y in (0.03, 0.77):
            sketch.rect(_colour(agent), (x, y, x + 0.2, y + 0.2), 0.05)
    return sketch.text(str(agent), SLATE, (0.5, 0.5), 0.6).done()


def _chest(size: int) -> pygame.Surface:
    sketch = canvas.tile(size, GOLD).rect(NIGHT, (0.1, 0.18, 0.9, 0.84), 0.14)
    sketch.rect(WOOD, (0.14, 0.22, 0.86, 0.8), 0.11)
    for left in (0.24, 0.68):
        sketch.rect(GOLD, (left, 0.22, left + 0.08, 0.8))
    sketch.rect(NIGHT, (0.14, 0.44, 0.86, 0.49)).rect(PAPER, (0.42, 0.38, 0.58, 0.6), 0.04)
    return sketch.circle(NIGHT, (0.5, 0.49), 0.035).done()
