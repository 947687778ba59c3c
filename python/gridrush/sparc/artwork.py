"""One board as a picture, at any scale."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import pygame
from PIL import Image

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
from gridrush.sparc import symbols
from gridrush.sparc.library import one_puzzle, positions_of
from gridrush.sparc.puzzles import Kind, Puzzle
from gridrush.sparc.puzzles.moves import Position

PATH: Colour = (132, 216, 116)
_WIDEST_LANE = 32
_CACHED_CELLS = 256
_PICTURE_SIDE = 576
_PICTURE_STEP = 96
_PICTURE_MARGIN = 64


def picture(puzzle: Puzzle | Mapping[str, Any], path: Iterable[Any] = ()) -> Image.Image:
    """The board with its coordinates, for a vision model. `path` is drawn on it as a line."""
    puzzle, line = one_puzzle(puzzle), positions_of(path)
    for x, y in line:
        if not (0 <= x <= 2 * puzzle.width and 0 <= y <= 2 * puzzle.height):
            raise ValueError(f"the path cannot be drawn, because {(x, y)} is off the board")
    step = min(_PICTURE_SIDE // (2 * max(puzzle.width, puzzle.height)), _PICTURE_STEP)
    size = (2 * (side * step + _PICTURE_MARGIN) for side in (puzzle.width, puzzle.height))
    art = BoardArt(puzzle, step, *size)
    frame = art.frame(line, [])
    surface = canvas.surface_of(frame)
    near = _PICTURE_MARGIN // 3
    labels = {(near, near): "y\\x"}
    labels |= {(art.pixel((x, 0))[0], near): str(x) for x in range(2 * puzzle.width + 1)}
    labels |= {(near, art.pixel((0, y))[1]): str(y) for y in range(2 * puzzle.height + 1)}
    for centre, text in labels.items():
        glyphs = canvas.lettering(text, PAPER, 30)
        surface.blit(glyphs, glyphs.get_rect(center=centre))
    return Image.fromarray(frame)


class BoardArt:
    """A puzzle in the middle of a frame, with `step` pixels from one position to the next."""

    def __init__(self, puzzle: Puzzle, step: int, width: int, height: int) -> None:
        self._step = step
        self._sprites = sprites = _sprites(step)
        self._origin = width // 2 - puzzle.width * step, height // 2 - puzzle.height * step
        self._background = canvas.blank_frame(width, height)
        surface = canvas.surface_of(self._background)
        surface.fill(PAPER, self._lane((0, 0), (2 * puzzle.width, 2 * puzzle.height)))
        tokens = {(x, y): t for y, row in enumerate(puzzle.tokens) for x, t in enumerate(row)}
        for at, token in sorted(tokens.items(), key=lambda item: item[1].kind in sprites.marks):
            if token.kind is not Kind.PLAIN:
                self._stamp(surface, sprites.marks.get(token.kind) or sprites.cell(token), at)
        self._above_line = {
            at: sprites.marks[token.kind]
            for at, token in tokens.items()
            if token.kind in (Kind.DOT, Kind.START, Kind.END)
        }

    def frame(self, path: Sequence[Position], faults: Iterable[Position]) -> Frame:
        """The board with a line on it, and a mark on each place that breaks a rule."""
        frame = self._background.copy()
        surface = canvas.surface_of(frame)
        for ends in itertools.pairwise(path):
            surface.fill(PATH, self._lane(*ends))
        for at in path:
            if at in self._above_line:
                self._stamp(surface, self._above_line[at], at)
        if path:
            self._stamp(surface, self._sprites.agent, path[-1])
        for x, y in faults:
            ring = self._sprites.cell_fault if x % 2 and y % 2 else self._sprites.lane_fault
            self._stamp(surface, ring, (x, y))
        return frame

    def pixel(self, at: Position) -> Position:
        return self._origin[0] + at[0] * self._step, self._origin[1] + at[1] * self._step

    def _lane(self, first: Position, second: Position) -> pygame.Rect:
        """The area that covers two positions."""
        (left, top), (right, bottom) = (
            self.pixel(min(first, second)),
            self.pixel(max(first, second)),
        )
        width = self._sprites.lane
        return pygame.Rect(left, top, right - left, bottom - top).inflate(width, width)

    def _stamp(self, surface: pygame.Surface, sprite: pygame.Surface, at: Position) -> None:
        surface.blit(sprite, sprite.get_rect(center=self.pixel(at)))


class _Sprites:
    def __init__(self, step: int) -> None:
        self.lane = lane = min(step // 4 * 2, _WIDEST_LANE)
        side = 2 * step - lane
        self.cell = lru_cache(_CACHED_CELLS)(lambda token: symbols.cell(token, side))
        self.marks = {
            Kind.DOT: Sketch(lane).circle(NIGHT, (0.5, 0.5), 0.34).done(),
            Kind.GAP: Sketch(lane).rect(PINE, (0, 0, 1, 1)).done(),
            Kind.START: _lettered(lane + 14, PATH, "S", NIGHT),
            Kind.END: _lettered(lane + 14, CORAL, "E", PAPER),
        }
        agent = Sketch(lane + 4).circle(NIGHT, (0.5, 0.5), 0.5).circle(WATER, (0.5, 0.5), 0.42)
        self.agent = agent.done()
        self.cell_fault, self.lane_fault = _ring(side, 4), _ring(lane + 16, 4)


_sprites = lru_cache(16)(_Sprites)


def _lettered(size: int, colour: Colour, letter: str, ink: Colour) -> pygame.Surface:
    """A disc, which no symbol in a cell looks like."""
    sketch = Sketch(size).circle(NIGHT, (0.5, 0.5), 0.5).circle(colour, (0.5, 0.5), 0.45)
    return sketch.text(letter, ink, (0.5, 0.5), 1.0).done()


def _ring(size: int, width: int) -> pygame.Surface:
    """The mark of a broken rule: a frame with an exclamation mark on its corner."""
    badge = min(9 / size, 0.22)
    sketch = Sketch(size).rect(GOLD, (0, 0, 1, 1), 0.12, outline=width / size)
    sketch.circle(GOLD, (1 - badge, badge), badge)
    return sketch.text("!", NIGHT, (1 - badge, badge), 2.6 * badge).done()
