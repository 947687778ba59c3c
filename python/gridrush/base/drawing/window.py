"""A window of its own for each environment that shows itself."""

from __future__ import annotations

import os
import weakref

import pygame
from pygame._sdl2 import video

from gridrush.base.drawing.canvas import Frame, surface_of

MAX_SIDE = 1000


class Window:
    """`pygame.display` has one window per process, so this uses SDL's own windows."""

    def __init__(self, title: str) -> None:
        self._title = title
        self._parts: tuple[video.Window, video.Renderer] | None = None
        self._clock = pygame.time.Clock()

    def _open(self, size: tuple[int, int]) -> tuple[video.Window, video.Renderer]:
        # Left alone, SDL would turn SIGTERM into an event that nobody reads.
        os.environ.setdefault("SDL_NO_SIGNAL_HANDLERS", "1")
        pygame.display.init()
        shrink = min(1, MAX_SIDE / max(size))
        window = video.Window(self._title, (round(size[0] * shrink), round(size[1] * shrink)))
        # Gymnasium's own environments quit pygame when they close. The next frame opens it again.
        close = weakref.WeakMethod(self.close)
        pygame.register_quit(lambda: (method := close()) and method())
        return window, video.Renderer(window, accelerated=0)

    def show(self, frame: Frame, fps: float = 0) -> None:
        """Opens the window if need be, and waits so as to keep to `fps` frames a second."""
        surface = surface_of(frame)
        if not pygame.display.get_init():
            self.close()
        window, renderer = self._parts = self._parts or self._open(surface.get_size())
        if surface.get_size() != window.size:
            surface = pygame.transform.smoothscale(surface, window.size)
        pygame.event.pump()
        video.Texture.from_surface(renderer, surface).draw()
        renderer.present()
        self._clock.tick(fps)

    def close(self) -> None:
        if self._parts is not None:
            window = self._parts[0]
            self._parts = None  # The renderer must go before its window.
            window.destroy()
