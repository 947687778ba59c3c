"""A window of its own for each environment that shows itself."""

from __future__ import annotations

import os

import pygame
from pygame._sdl2 import video

from gridrush.render.canvas import Frame, surface_of

MAX_SIDE = 1000


class Window:
    """`pygame.display` has one window per process, so this uses SDL's own windows."""

    def __init__(self, title: str, size: tuple[int, int]) -> None:
        # Left alone, SDL would turn SIGTERM into an event that nobody reads.
        os.environ.setdefault("SDL_NO_SIGNAL_HANDLERS", "1")
        pygame.display.init()
        self.size = size
        shrink = min(1, MAX_SIDE / max(size))
        self._window = video.Window(title, (round(size[0] * shrink), round(size[1] * shrink)))
        self._renderer = video.Renderer(self._window, accelerated=0)
        self._clock = pygame.time.Clock()

    def show(self, frame: Frame, fps: float = 0) -> None:
        """Waits, if need be, to keep to `fps` frames a second."""
        surface = surface_of(frame)
        if surface.get_size() != self._window.size:
            surface = pygame.transform.smoothscale(surface, self._window.size)
        pygame.event.pump()
        video.Texture.from_surface(self._renderer, surface).draw()
        self._renderer.present()
        self._clock.tick(fps)

    def close(self) -> None:
        del self._renderer
        self._window.destroy()
