"""The environment's frames."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from gridrush.base.drawing.canvas import Frame
from gridrush.base.drawing.painter import Painter
from gridrush.sparc.artwork import BoardArt
from gridrush.sparc.puzzles import Puzzle
from gridrush.sparc.puzzles.moves import Position

if TYPE_CHECKING:
    from gridrush.base.game import State

SIDE = 448
MARGIN = 24
MAX_STEP = 56
CACHED_BOARDS = 32


class Scene(NamedTuple):
    puzzle: Puzzle
    path: Sequence[Position]
    faults: Sequence[Position]


class SparcPainter(Painter):
    """A set's frames have the one size that suits its largest board, and each board fills it."""

    def __init__(self, shape: tuple[int, int], scene: Callable[[State], Scene]) -> None:
        rows, columns = shape
        step = min(SIDE // (max(shape) - 1), MAX_STEP)
        self._scene = scene
        self._room = (columns - 1) * step, (rows - 1) * step
        self._art = lru_cache(CACHED_BOARDS)(self._draw_board)

    def frame(self, state: State) -> Frame:
        puzzle, path, faults = self._scene(state)
        return self._art(puzzle).frame(path, faults)

    def _draw_board(self, puzzle: Puzzle) -> BoardArt:
        width, height = self._room
        step = min(width // (2 * puzzle.width), height // (2 * puzzle.height))
        return BoardArt(puzzle, step, width + 2 * MARGIN, height + 2 * MARGIN)
