from collections.abc import Sequence
from typing import Any

from numpy.typing import NDArray

from . import Game

class Island(Game):
    def __init__(self, rows: Sequence[str], /) -> None: ...
    def safety(self, x: int, y: int, /) -> int: ...
    def model(self) -> tuple[NDArray[Any], ...]: ...
