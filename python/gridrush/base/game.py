"""What a game's Python module gives to the generic environments."""

from __future__ import annotations

import hashlib
import json
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar, Generic, Protocol

import numpy as np
from numpy.typing import NDArray

from gridrush import _core
from gridrush.base.options import Config, ConfigT

State = list[int]
"""One row's game state: the words that the C++ game's `save` writes."""


class Viewer(Protocol):
    def frame(self, state: State) -> NDArray[np.uint8]: ...

    def large_frame(self, state: State) -> NDArray[np.uint8]: ...

    def show(self, states: Sequence[State], fps: float) -> None: ...

    def close(self) -> None: ...


class Game(ABC, Generic[ConfigT]):
    """A config joined to its C++ game and its drawings. Immutable, so clones share it."""

    config_type: ClassVar[type[Config]]
    render_modes: ClassVar[tuple[str, ...]] = ("human", "rgb_array", "ansi")
    default_render_mode: ClassVar[str | None] = None
    render_fps: ClassVar[int] = 4
    arrow_actions: ClassVar[Mapping[str, int]]
    """The action of each of "up", "down", "left" and "right"."""
    idle_action: ClassVar[int | None] = None
    """In a game of several agents, what those that the player does not steer do."""

    def __init__(self, config: ConfigT) -> None:
        self.config = config
        self.native = self.build()

    @abstractmethod
    def build(self) -> _core.Game: ...

    @abstractmethod
    def ansi(self, state: State) -> str: ...

    @abstractmethod
    def viewer(self) -> Viewer:
        """A new viewer. This is where pygame is first imported."""

    def render(self, mode: str, state: State) -> Any:
        """A frame in a mode that needs no viewer."""
        return self.ansi(state)

    @classmethod
    def demo_options(cls, options: Mapping[str, Any]) -> Mapping[str, Any]:
        """The command line's options, with values for any that have no default."""
        return options

    def succeeded(
        self, rewards: NDArray[np.float32], terminations: NDArray[np.bool_]
    ) -> NDArray[np.bool_]:
        """Which of these steps won an episode."""
        return terminations

    def remarks(self, state: State) -> list[str]:
        """What a player should be told about a state, a short line each."""
        return []

    @cached_property
    def fingerprint(self) -> int:
        digest = hashlib.sha256(json.dumps(self.config.identity()).encode()).digest()
        return int.from_bytes(digest[:8], "little")
