"""The sprites of SPaRC's cells."""

from __future__ import annotations

import math

import pygame

from gridrush.base.drawing.canvas import CORAL, NIGHT, PAPER, SLATE, WATER, Colour, Point, Sketch
from gridrush.sparc.puzzles import Kind, Token

# In the order of `COLOUR_NAMES`.
COLOURS: tuple[Colour, ...] = (
    CORAL,
    WATER,
    (250, 222, 70),
    (76, 184, 92),
    (12, 12, 16),
    (172, 104, 222),
    (244, 144, 44),
    (255, 255, 255),
)
_BLACK = 5


def cell(token: Token, size: int) -> pygame.Surface:
    """A cell with its symbol. Black is outlined in white, and every other colour in black."""
    sketch = Sketch(size).rect(SLATE, (0, 0, 1, 1), 0.1)
    if token.is_symbol:
        colour, ink = COLOURS[token.colour - 1], PAPER if token.colour == _BLACK else NIGHT
        _DRAWINGS[token.kind](sketch, token, colour, ink)
    return sketch.done()


def _outlined(sketch: Sketch, colour: Colour, ink: Colour, points: list[Point]) -> None:
    sketch.line(ink, [*points, points[0]], 0.05).polygon(colour, points)


def _square(sketch: Sketch, token: Token, colour: Colour, ink: Colour) -> None:
    sketch.rect(ink, (0.2, 0.2, 0.8, 0.8), 0.17).rect(colour, (0.23, 0.23, 0.77, 0.77), 0.14)


def _star(sketch: Sketch, token: Token, colour: Colour, ink: Colour) -> None:
    spokes = [(0.22 if i % 2 else 0.38, i * math.pi / 8) for i in range(16)]
    points = [(0.5 + r * math.sin(angle), 0.5 - r * math.cos(angle)) for r, angle in spokes]
    _outlined(sketch, colour, ink, points)


def _triangle(sketch: Sketch, token: Token, colour: Colour, ink: Colour) -> None:
    _outlined(sketch, colour, ink, [(0.5, 0.12), (0.9, 0.84), (0.1, 0.84)])
    sketch.text(str(token.value), ink, (0.5, 0.61), 0.58)


def _shape(sketch: Sketch, token: Token, colour: Colour, ink: Colour) -> None:
    """A poly's blocks are solid. A ylop's are hollow, with a minus sign in the corner."""
    columns, rows = zip(*token.blocks, strict=True)
    centre_x, centre_y = (min(columns) + max(columns)) / 2, (min(rows) + max(rows)) / 2
    pitch = 0.19 if max(max(columns) - min(columns), max(rows) - min(rows)) == 3 else 0.23
    layers = [(ink, 0.54), (colour, 0.43), *([(SLATE, 0.22)] if token.kind is Kind.YLOP else [])]
    for shade, share in layers:
        for column, row in token.blocks:
            x, y = 0.5 + (column - centre_x) * pitch, 0.5 + (row - centre_y) * pitch
            half = share * pitch
            sketch.rect(shade, (x - half, y - half, x + half, y + half))
    if token.kind is Kind.YLOP:
        sketch.circle(PAPER, (0.12, 0.12), 0.11).rect(NIGHT, (0.05, 0.1, 0.19, 0.14))


_DRAWINGS = {
    Kind.SQUARE: _square,
    Kind.STAR: _star,
    Kind.TRIANGLE: _triangle,
    Kind.POLY: _shape,
    Kind.YLOP: _shape,
}
