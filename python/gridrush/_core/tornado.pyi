from typing import Any

from numpy.typing import NDArray

from . import Game

class Tornado(Game):
    def __init__(self, rows: int, columns: int, pace: int, /) -> None: ...
    def is_cliff(self, square: int, /) -> bool: ...
    def model(self) -> tuple[NDArray[Any], ...]: ...
