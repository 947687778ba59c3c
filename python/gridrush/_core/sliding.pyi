from collections.abc import Sequence
from typing import ClassVar, overload, type_check_only

import numpy as np
from numpy.typing import NDArray

from . import Game

class Variation:
    raw: ClassVar[Variation]
    onehot: ClassVar[Variation]
    normalized: ClassVar[Variation]
    image: ClassVar[Variation]

class Frame:
    def __init__(self, width: int, height: int, circular: bool, /) -> None: ...

class Scoring:
    def __init__(
        self,
        sparse: bool,
        win: float,
        move: float,
        invalid: float | None,
        percent_solved: bool,
        count_blank: bool,
        /,
    ) -> None: ...

class Pictures:
    @overload
    def __init__(self) -> None: ...
    @overload
    def __init__(
        self, tiles: NDArray[np.uint8], width: int, height: int, background: Sequence[int], /
    ) -> None: ...

class Options:
    def __init__(
        self,
        frame: Frame,
        scoring: Scoring,
        variation: Variation,
        blank_value: int,
        serial_moves: int | None,
        serial_target: float | None,
        pictures: Pictures,
        /,
    ) -> None: ...

@type_check_only
class Puzzle(Game):
    def __init__(self, options: Options, /) -> None: ...
    def picture(self, state: Sequence[int], /) -> NDArray[np.uint8]: ...
    def shuffle_trace(self, key: int | None, stream: Sequence[int], /) -> list[list[int]]: ...

class Puzzle16(Puzzle): ...
class Puzzle64(Puzzle): ...
class Puzzle256(Puzzle): ...
