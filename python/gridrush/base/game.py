"""What a game's Python package gives to the generic environments."""

from __future__ import annotations

import hashlib
import json
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from types import SimpleNamespace
from typing import Any, ClassVar, Generic, Protocol, TypeVar

import numpy as np
from gymnasium import Space, spaces
from numpy.typing import NDArray

from gridrush import _core
from gridrush.base.options import Config

ConfigT = TypeVar("ConfigT", bound=Config)

State = SimpleNamespace
"""One row's state by name, in Python numbers and lists: what the C++ game's `describe` writes."""


class Viewer(Protocol):
    def frame(self, state: State) -> NDArray[np.uint8]: ...

    def large_frame(self, state: State) -> NDArray[np.uint8]: ...

    def show(self, states: Sequence[State], fps: float) -> None: ...

    def close(self) -> None: ...


class Game(ABC, Generic[ConfigT]):
    """A config joined to its C++ game and its drawings. Immutable, so clones share it."""

    config_type: ClassVar[type[Config]]
    env_type: ClassVar[Any]
    """The single environment's class, which sets this when it names its game."""
    render_modes: ClassVar[tuple[str, ...]] = ("human", "rgb_array", "ansi")
    default_render_mode: ClassVar[str | None] = None
    render_fps: ClassVar[int] = 4

    def __init__(self, config: ConfigT) -> None:
        self.config = config
        self.native = self.build()
        fields = self.native.fields(_core.Part.observation)
        written = {name: (dtype, shape if dtype else None) for name, dtype, shape in fields}
        declared = dict(_leaves(config.row_spaces()[0]))
        if declared != written or len(config.actions) != self.native.traits.actions:
            raise RuntimeError(
                f"the game writes {written}, but its space has {declared}, or their actions differ"
            )

    @abstractmethod
    def build(self) -> Any:
        """The C++ game, a `_core.Kernel`."""

    @abstractmethod
    def ansi(self, state: State) -> str: ...

    @abstractmethod
    def viewer(self) -> Viewer:
        """A new viewer. This is where pygame is first imported."""

    def render(self, mode: str, state: State) -> Any:
        """A frame in a mode that needs no viewer."""
        return self.ansi(state)

    def prepare_batches(self, threads: int) -> None:
        """Do now whatever could make a reset stall or fail in the middle of a batch's step."""

    def global_state(self, named: dict[str, Any], xp: Any = np) -> Any:
        """What a team's critic sees, from the named state's arrays. `xp` may be JAX's NumPy."""
        raise AttributeError("only a game of several agents has a global state()")

    @property
    def global_state_size(self) -> int:
        fields = self.native.fields(_core.Part.named)
        return len(self.global_state({name: np.zeros(shape, kind) for name, kind, shape in fields}))

    def remarks(self, state: State) -> list[str]:
        """What a player should be told about a state, a short line each."""
        return []

    @cached_property
    def fingerprint(self) -> int:
        digest = hashlib.sha256(json.dumps(self.config.identity()).encode()).digest()
        return int.from_bytes(digest[:8], "little")


def _leaves(space: Space[Any], name: str = "") -> Iterator[tuple[str, tuple[Any, Any]]]:
    """Each array of a space, under the name that the core gives its field."""
    if isinstance(space, spaces.Dict | spaces.Tuple):
        parts = space.items() if isinstance(space, spaces.Dict) else enumerate(space)
        for key, part in parts:
            yield from _leaves(part, f"{name}/{key}".lstrip("/"))
    else:
        yield name, (None, None) if isinstance(space, spaces.Text) else (space.dtype, space.shape)
