"""The palette, and smooth shapes and text for sprites."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pygame
from numpy.typing import NDArray

Colour = tuple[int, int, int]
Point = tuple[float, float]
Frame = NDArray[np.uint8]

NIGHT: Colour = (28, 32, 44)
SLATE: Colour = (62, 70, 92)
STONE: Colour = (104, 114, 140)
PAPER: Colour = (244, 240, 230)
SAND: Colour = (232, 214, 166)
GRASS: Colour = (150, 196, 128)
PINE: Colour = (38, 112, 76)
WATER: Colour = (62, 134, 204)
FOAM: Colour = (164, 208, 242)
GOLD: Colour = (246, 192, 62)
CORAL: Colour = (226, 84, 72)
WOOD: Colour = (134, 88, 52)
SKIN: Colour = (250, 212, 174)


def mix(first: Colour, second: Colour, share: float) -> Colour:
    """`first` with `share` of `second` stirred in."""
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(first, second, strict=True))
    return red, green, blue


def lettering(text: str, colour: Colour, height: float) -> pygame.Surface:
    # Fonts are not kept: they would not survive another library's call to `pygame.quit`.
    pygame.font.init()
    return pygame.font.Font(None, max(round(height), 4)).render(text, True, colour)


def surface_of(frame: Frame) -> pygame.Surface:
    """A surface that draws straight into the array."""
    return pygame.image.frombuffer(frame.data, (frame.shape[1], frame.shape[0]), "RGB")


def blank_frame(width: int, height: int, colour: Colour = NIGHT) -> Frame:
    frame = np.empty((height, width, 3), np.uint8)
    surface_of(frame).fill(colour)
    return frame


class Sketch:
    """A transparent sprite in coordinates from 0 to 1. It is drawn large and scaled down."""

    def __init__(self, width: int, height: int | None = None) -> None:
        self._size = (width, height or width)
        scale = 4 if max(self._size) <= 256 else 2
        self._width, self._height = (side * scale for side in self._size)
        self._unit = min(self._width, self._height)
        self._surface = pygame.Surface((self._width, self._height), pygame.SRCALPHA)

    def _point(self, point: Point) -> tuple[int, int]:
        return round(point[0] * self._width), round(point[1] * self._height)

    def _box(self, left: float, top: float, right: float, bottom: float) -> pygame.Rect:
        (x, y), (far_x, far_y) = self._point((left, top)), self._point((right, bottom))
        return pygame.Rect(x, y, far_x - x, far_y - y)

    def _length(self, length: float) -> int:
        return max(round(length * self._unit), 1) if length else 0

    def rect(
        self,
        colour: Colour,
        box: tuple[float, float, float, float],
        radius: float = 0,
        outline: float = 0,
    ) -> Sketch:
        """`box` is left, top, right, bottom."""
        area = self._box(*box)
        pygame.draw.rect(self._surface, colour, area, self._length(outline), self._length(radius))
        return self

    def ellipse(self, colour: Colour, box: tuple[float, float, float, float]) -> Sketch:
        pygame.draw.ellipse(self._surface, colour, self._box(*box))
        return self

    def circle(self, colour: Colour, centre: Point, radius: float, outline: float = 0) -> Sketch:
        lengths = self._length(radius), self._length(outline)
        pygame.draw.circle(self._surface, colour, self._point(centre), *lengths)
        return self

    def polygon(self, colour: Colour, points: Sequence[Point]) -> Sketch:
        pygame.draw.polygon(self._surface, colour, [self._point(point) for point in points])
        return self

    def line(self, colour: Colour, points: Sequence[Point], width: float) -> Sketch:
        corners = [self._point(point) for point in points]
        pygame.draw.lines(self._surface, colour, False, corners, self._length(width))
        for point in points:
            self.circle(colour, point, width / 2)
        return self

    def text(self, text: str, colour: Colour, centre: Point, height: float) -> Sketch:
        glyphs = lettering(text, colour, height * self._unit)
        ink = glyphs.subsurface(glyphs.get_bounding_rect())
        self._surface.blit(ink, ink.get_rect(center=self._point(centre)))
        return self

    def done(self) -> pygame.Surface:
        return pygame.transform.smoothscale(self._surface, self._size)


def tile(size: int, colour: Colour) -> Sketch:
    """The rounded square from which every game's floor is made."""
    if size < 12:
        return Sketch(size).rect(colour, (0, 0, 1, 1))
    return Sketch(size).rect(colour, (0.03, 0.03, 0.97, 0.97), radius=0.12)


def wall(size: int) -> pygame.Surface:
    sketch = tile(size, SLATE)
    for box in ((0.1, 0.12, 0.58, 0.47), (0.63, 0.12, 0.9, 0.47)):
        sketch.rect(STONE, box, 0.05)
        sketch.rect(STONE, (1 - box[2], 0.53, 1 - box[0], 0.88), 0.05)
    return sketch.done()


def flag(size: int) -> pygame.Surface:
    """The mark of a goal."""
    sketch = Sketch(size).ellipse(WOOD, (0.2, 0.76, 0.52, 0.88))
    sketch.polygon(CORAL, [(0.36, 0.14), (0.82, 0.32), (0.36, 0.52)])
    return sketch.line(NIGHT, [(0.36, 0.14), (0.36, 0.8)], 0.06).done()


def start_mark(size: int, colour: Colour) -> pygame.Surface:
    return Sketch(size).circle(colour, (0.5, 0.5), 0.3, outline=0.06).done()
