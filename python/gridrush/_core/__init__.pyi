"""The C++ core."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import sparc as sparc

STREAM_OFFSET: int

def __getattr__(name: str) -> Any: ...  # Each game's submodule.
def instruction_set() -> str: ...
def strings(text: NDArray[np.uint8], /) -> tuple[str, ...]: ...

class Part:
    observation: ClassVar[Part]
    info: ClassVar[Part]
    named: ClassVar[Part]
    expert: ClassVar[Part]
    legal: ClassVar[Part]

class Traits:
    actions: int
    action_shape: list[int]
    reward_shape: list[int]
    masked: bool
    costly: bool
    states: int
    row_bytes: int

class Kernel:
    traits: Traits
    def fields(self, part: Part, /) -> list[tuple[str, np.dtype[Any] | None, tuple[int, ...]]]: ...

class Autoreset:
    NEXT_STEP: ClassVar[Autoreset]
    SAME_STEP: ClassVar[Autoreset]
    DISABLED: ClassVar[Autoreset]

class Policy:
    def __init__(self, kind_or_table: str | NDArray[np.float64], epsilon: float, /) -> None: ...

class Run:
    groups: list[Any]

class Driver:
    started: bool
    def bind_step(self, doc: str, /) -> Callable[..., Any]: ...
    def observe(self) -> Any: ...
    def read(self, part: Part, records: NDArray[np.uint32] | None, /) -> Any: ...
    def get_state(self, indices: NDArray[np.int64] | None, /) -> NDArray[np.uint32]: ...
    def set_state(self, state: NDArray[np.uint32], rows: NDArray[np.int64] | None, /) -> None: ...
    def release(self) -> None: ...

class Single(Driver):
    def __init__(self, kernel: Kernel, time_limit: int, fingerprint: int, /) -> None: ...
    def reset(self, key: int | None, placement: Sequence[int], /) -> tuple[Any, dict[str, Any]]: ...
    def restart(self) -> tuple[Any, dict[str, Any]]: ...

class Vector(Driver):
    def __init__(
        self,
        kernel: Kernel,
        rows: int,
        time_limit: int,
        autoreset: Autoreset,
        threads: int,
        automatic_threads: bool,
        totals: bool,
        fingerprint: int,
        share: bool,
        informs: bool,
        /,
    ) -> None: ...
    def reset(
        self,
        mask: NDArray[np.bool_] | None,
        keys: NDArray[np.uint64] | None,
        seeded: NDArray[np.bool_] | None,
        placements: NDArray[np.int32] | None,
        /,
    ) -> tuple[Any, dict[str, Any]]: ...
    def begin(
        self,
        steps: int,
        with_policy: bool,
        observations: bool,
        info: bool,
        episodes: bool,
        given: Sequence[Any],
        /,
    ) -> Run: ...
    def play(
        self, run: Run, actions: ArrayLike | None, policy: Policy | None, at: int | None, /
    ) -> None: ...
    def seed_policy(self, keys: NDArray[np.uint64], /) -> None: ...
    def counters(self) -> dict[str, NDArray[Any]]: ...
