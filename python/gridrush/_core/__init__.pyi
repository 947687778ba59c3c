"""The C++ core."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import island as island
from . import pressureplate as pressureplate
from . import sliding as sliding
from . import sparc as sparc
from . import tornado as tornado

STREAM_OFFSET: int
GAME_STATE_OFFSET: int

def instruction_set() -> str: ...

class Game: ...

class Autoreset:
    NEXT_STEP: ClassVar[Autoreset]
    SAME_STEP: ClassVar[Autoreset]
    DISABLED: ClassVar[Autoreset]

class Driver:
    @property
    def started(self) -> bool: ...
    @property
    def row_bytes(self) -> int: ...
    @property
    def step(self) -> Callable[[Any], Any]: ...
    def observe(self) -> Any: ...
    def get_state(self, indices: NDArray[np.int64] | None, /) -> NDArray[np.uint32]: ...
    def set_state(self, state: NDArray[np.uint32], rows: NDArray[np.int64] | None, /) -> None: ...
    def expert_actions(self) -> NDArray[np.int64]: ...

class Single(Driver):
    def __init__(self, game: Game, time_limit: int, fingerprint: int, /) -> None: ...
    def reset(self, key: int | None, placement: Sequence[int], /) -> tuple[Any, dict[str, Any]]: ...
    def restart(self) -> tuple[Any, dict[str, Any]]: ...

class Vector(Driver):
    def __init__(
        self,
        game: Game,
        rows: int,
        time_limit: int,
        autoreset: Autoreset,
        threads: int,
        automatic_threads: bool,
        fingerprint: int,
        share: bool,
        /,
    ) -> None: ...
    def reset(
        self,
        mask: NDArray[np.bool_] | None,
        keys: NDArray[np.uint64] | None,
        seeded: NDArray[np.bool_] | None,
        placement: Sequence[int],
        /,
    ) -> tuple[Any, dict[str, Any]]: ...
    def rollout(self, actions: ArrayLike, observations: bool, /) -> tuple[Any, Any, Any, Any]: ...
