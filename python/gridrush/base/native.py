"""What the single environment and the batch share: snapshots, clones and rendering."""

from __future__ import annotations

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridrush import _core
from gridrush.base.checks import one_of, refuse, time_limit
from gridrush.base.game import Game, State, Viewer

PICKLE_FORMAT = 1
MAX_ROWS_SHOWN = 16

NativeEnvT = TypeVar("NativeEnvT", bound="NativeEnv")


class NativeEnv(ABC):
    """The Python object around a C++ driver."""

    game_type: ClassVar[type[Game[Any]]]
    metadata: dict[str, Any]
    render_mode: str | None
    _driver: _core.Driver

    def __init_subclass__(cls, game: type[Game[Any]] | None = None, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if game is not None:
            cls.game_type = game
            cls.metadata = {"render_modes": list(game.render_modes), "render_fps": game.render_fps}

    def _configure(self, options: dict[str, Any], *others: str) -> None:
        mode = options.pop("render_mode", self.game_type.default_render_mode)
        modes = self.game_type.render_modes
        self.render_mode = None if mode is None else one_of("render_mode", mode, modes)
        self.max_episode_steps = time_limit(options.pop("max_episode_steps", None))
        self.metadata = dict(self.metadata)
        others = ("render_mode", "max_episode_steps", *others)
        self._start(self.game_type(self.game_type.config_type.from_options(options, *others)))

    def _start(self, game: Game[Any]) -> None:
        self.game = game
        self.config = game.config
        self._viewer: Viewer | None = None
        self._driver = self._make_driver()
        self._native_step: Callable[[Any], Any] = self._driver.step
        # A Python method in between would take longer than the step itself.
        if self.render_mode != "human" and self._has_plain_step():
            vars(self)["step"] = self._native_step

    @abstractmethod
    def _make_driver(self) -> _core.Driver: ...

    @abstractmethod
    def _has_plain_step(self) -> bool:
        """Whether no subclass has its own `step`."""

    def observe(self) -> Any:
        """The observation of the current state, as after `set_state`."""
        return self._driver.observe()

    def get_state(self, indices: ArrayLike | None = None) -> NDArray[np.uint32]:
        """A snapshot with one row per environment, or per entry of `indices`."""
        return self._driver.get_state(_row_numbers(indices))

    def set_state(self, state: ArrayLike, indices: ArrayLike | None = None) -> None:
        """Restore all environments, or those of `indices`. A one-row snapshot goes into each."""
        rows = np.asarray(state)
        if rows.dtype.kind not in "iu" or rows.ndim not in (1, 2):
            refuse("the snapshot", state, "an array of integers from get_state()")
        words = np.ascontiguousarray(rows, np.uint32)
        if words is not rows and not np.array_equal(words, rows):
            raise ValueError("the snapshot is corrupt: it holds values that are not 32-bit words")
        self._driver.set_state(words if words.ndim == 2 else words[None], _row_numbers(indices))

    def game_states(self, indices: ArrayLike | None = None) -> list[State]:
        """The game's own words of each row's snapshot, which is what drawings take."""
        states: list[State] = self.get_state(indices)[:, _core.GAME_STATE_OFFSET : -1].tolist()
        return states

    def _open_viewer(self) -> Viewer:
        if self._viewer is None:
            self._viewer = self.game.viewer()
        return self._viewer

    def _show(self, states: list[State]) -> None:
        self._open_viewer().show(states, self.metadata["render_fps"])

    def _close_viewer(self) -> None:
        if viewer := vars(self).get("_viewer"):
            self._viewer = None
            viewer.close()

    def _frames(self, rows: int) -> tuple[Any, ...]:
        if self.render_mode == "human":
            self._show(self.game_states(range(min(rows, MAX_ROWS_SHOWN))))
        if self.render_mode in ("human", None):
            return (None,) * rows
        if self.render_mode == "rgb_array":
            return tuple(map(self._open_viewer().frame, self.game_states()))
        return tuple(self.game.render(self.render_mode, state) for state in self.game_states())

    def _portable(self) -> dict[str, Any]:
        """Everything but the game, without the parts that `_start` makes again."""
        rebuilt = ("game", "config", "_viewer", "_driver", "_native_step", "step", "_can_restart")
        return {
            "attributes": {key: value for key, value in vars(self).items() if key not in rebuilt},
            "snapshot": self.get_state() if self._driver.started else None,
        }

    def _resume(self, game: Game[Any], portable: dict[str, Any]) -> None:
        vars(self).update(portable["attributes"])
        self._start(game)
        if portable["snapshot"] is not None:
            self.set_state(portable["snapshot"])

    def __getstate__(self) -> dict[str, Any]:
        return {"format": PICKLE_FORMAT, "config": self.config.stored(), **self._portable()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["format"] != PICKLE_FORMAT:
            raise ValueError(f"this pickle has format {state['format']}; upgrade gridrush")
        self._resume(self.game_type(self.game_type.config_type.restore(state["config"])), state)

    def __deepcopy__(self: NativeEnvT, memo: dict[int, Any]) -> NativeEnvT:
        clone = memo[id(self)] = object.__new__(type(self))
        clone._resume(self.game, copy.deepcopy(self._portable(), memo))
        return clone


def _row_numbers(indices: ArrayLike | None) -> NDArray[np.int64] | None:
    if indices is None:
        return None
    rows = np.asarray(indices)
    if rows.ndim > 1 or (rows.size and rows.dtype.kind not in "iu"):
        refuse("indices", indices, "row numbers (np.flatnonzero gives those of a mask)")
    return np.ascontiguousarray(rows, np.int64)
