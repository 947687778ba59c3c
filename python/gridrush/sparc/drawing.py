from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import pygame

from gridrush.base.drawing import canvas
from gridrush.base.drawing.canvas import (
    CORAL,
    GOLD,
    NIGHT,
    PAPER,
    PINE,
    WATER,
    Colour,
    Frame,
    Sketch,
)
from gridrush.base.drawing.painter import Painter
from gridrush.sparc import symbols
from gridrush.sparc.puzzles import Kind, Puzzle
from gridrush.sparc.puzzles.moves import Position

if TYPE_CHECKING:
    from gridrush.base.game import State

SIDE = 448
MARGIN = 24
MAX_STEP = 56
CACHED_BOARDS = 32
CACHED_CELLS = 1024
PATH: Colour = (132, 216, 116)


class Scene(NamedTuple):
    puzzle: Puzzle
    path: Sequence[Position]
    faults: Sequence[Position]


class _Board(NamedTuple):
    background: Frame
    origin: Position
    dots: frozenset[Position]


class SparcPainter(Painter):
    """Draws each puzzle at one scale, in the middle of a frame that fits the largest."""

    def __init__(self, shape: tuple[int, int], scene: Callable[[State], Scene]) -> None:
        rows, columns = shape
        self._scene = scene
        self._step = step = min(SIDE // (max(shape) - 1), MAX_STEP)
        self._size = (columns - 1) * step + 2 * MARGIN, (rows - 1) * step + 2 * MARGIN
        self._half_lane = step // 4
        lane = 2 * self._half_lane
        side = 2 * step - lane
        self._board = lru_cache(CACHED_BOARDS)(self._draw_board)
        self._cell = lru_cache(CACHED_CELLS)(lambda token: symbols.cell(token, side))
        self._dot = Sketch(lane).circle(NIGHT, (0.5, 0.5), 0.34).done()
        self._gap = Sketch(lane).rect(PINE, (0, 0, 1, 1)).done()
        self._start = Sketch(lane + 10).circle(PATH, (0.5, 0.5), 0.5).done()
        self._target, self._agent = _marker(CORAL, lane + 12), _marker(WATER, lane + 4)
        self._cell_fault, self._lane_fault = _ring(side, 4), _ring(lane + 18, 4)

    def frame(self, state: State) -> Frame:
        puzzle, path, faults = self._scene(state)
        background, origin, dots = self._board(puzzle)
        frame = background.copy()
        surface = canvas.surface_of(frame)
        for ends in itertools.pairwise(path):
            surface.fill(PATH, self._lane(origin, *ends))
        for dot in dots.intersection(path):
            self._stamp(surface, self._dot, origin, dot)
        self._stamp(surface, self._agent, origin, path[-1])
        for x, y in faults:
            ring = self._cell_fault if x % 2 and y % 2 else self._lane_fault
            self._stamp(surface, ring, origin, (x, y))
        return frame

    def _draw_board(self, puzzle: Puzzle) -> _Board:
        background = canvas.blank_frame(*self._size)
        surface = canvas.surface_of(background)
        origin = (
            self._size[0] // 2 - puzzle.width * self._step,
            self._size[1] // 2 - puzzle.height * self._step,
        )
        surface.fill(PAPER, self._lane(origin, (0, 0), (2 * puzzle.width, 2 * puzzle.height)))
        tokens = {(x, y): t for y, row in enumerate(puzzle.tokens) for x, t in enumerate(row)}
        sprites = {
            Kind.DOT: self._dot,
            Kind.GAP: self._gap,
            Kind.START: self._start,
            Kind.END: self._target,
        }
        for at, token in sorted(tokens.items(), key=lambda item: item[1].kind in sprites):
            if token.kind is not Kind.PLAIN:
                self._stamp(surface, sprites.get(token.kind) or self._cell(token), origin, at)
        dots = frozenset(at for at, token in tokens.items() if token.kind is Kind.DOT)
        return _Board(background, origin, dots)

    def _pixel(self, origin: Position, at: Position) -> Position:
        return origin[0] + at[0] * self._step, origin[1] + at[1] * self._step

    def _lane(self, origin: Position, first: Position, second: Position) -> pygame.Rect:
        """The area that covers two positions."""
        left, top = self._pixel(origin, min(first, second))
        right, bottom = self._pixel(origin, max(first, second))
        width = 2 * self._half_lane
        return pygame.Rect(left, top, right - left, bottom - top).inflate(width, width)

    def _stamp(
        self, surface: pygame.Surface, sprite: pygame.Surface, origin: Position, at: Position
    ) -> None:
        surface.blit(sprite, sprite.get_rect(center=self._pixel(origin, at)))


def _marker(colour: Colour, size: int) -> pygame.Surface:
    sketch = Sketch(size).rect(NIGHT, (0, 0, 1, 1), 0.2)
    return sketch.rect(colour, (0.08, 0.08, 0.92, 0.92), 0.14).done()


def _ring(size: int, width: int) -> pygame.Surface:
    """The mark of a broken rule: a frame with an exclamation mark on its corner."""
    badge = min(9 / size, 0.22)
    sketch = Sketch(size).rect(GOLD, (0, 0, 1, 1), 0.12, outline=width / size)
    sketch.circle(GOLD, (1 - badge, badge), badge)
    return sketch.text("!", NIGHT, (1 - badge, badge), 2.6 * badge).done()
