"""What the single environment and the batch share: options, snapshots, clones and rendering."""

from __future__ import annotations

import copy
import dataclasses
import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, ClassVar

import numpy as np
from gymnasium.envs.registration import EnvSpec
from numpy.typing import ArrayLike, NDArray
from typing_extensions import Self

from gridrush import _core
from gridrush.base import storage
from gridrush.base.checks import one_of, refuse
from gridrush.base.game import Game, State, Viewer
from gridrush.base.options import checked_values, table_of
from gridrush.base.seeding import Seeded

MAX_ROWS_SHOWN = 16


class NativeEnv(Seeded, ABC):
    """The Python object around a C++ driver."""

    game: Any
    game_type: ClassVar[type[Game[Any]]]
    settings: ClassVar[Any]
    """The `TypedDict` of the options that are not the game's. Each becomes an attribute."""
    metadata: dict[str, Any]
    render_mode: str | None
    max_episode_steps: int | None
    _driver: _core.Driver
    _spec: EnvSpec | None = None
    _fixed: frozenset[str] = frozenset()

    def __init_subclass__(cls, game: type[Game[Any]] | None = None, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if game is not None:
            cls.game_type = game
            cls.metadata = {"render_modes": list(game.render_modes), "render_fps": game.render_fps}

    def _configure(self, options: Mapping[str, Any]) -> None:
        given = {"render_mode": self.game_type.default_render_mode, **options}
        self._check_render_mode(given["render_mode"])
        config = self.game_type.config_type.from_options(given, self.settings)
        self._start(self.game_type(config), given)

    def _start(self, game: Game[Any], given: Mapping[str, Any]) -> None:
        settings = checked_values(table_of(self.settings), given)
        vars(self).update(settings)
        self.game, self.config = game, game.config
        self.metadata = dict(self.metadata)
        self._viewer: Viewer | None = None
        self._driver = self._make_driver()
        self._spaces = self._make_spaces()
        vars(self).update(self._spaces)
        self._bind_step()
        fixed = {*settings, *game.config.table(), "num_envs", "game", "config"}
        self._fixed = frozenset(fixed - {"render_mode"})

    @abstractmethod
    def _make_driver(self) -> _core.Driver: ...

    @abstractmethod
    def _make_spaces(self) -> dict[str, Any]:
        """By attribute."""

    def _bind(self, plain_step: Callable[..., Any], signature: str) -> None:
        doc = f"step($self, /, {signature})\n--\n\n{inspect.getdoc(plain_step)}"
        old = vars(self).get("_native_step")
        self._native_step: Callable[..., Any] = self._driver.bind_step(doc)
        if vars(self).get("step", old) is not old:
            return  # The user's own.
        vars(self).pop("step", None)
        # A Python method in between would take longer than the step itself.
        if self.render_mode != "human" and inspect.getattr_static(self, "step") is plain_step:
            vars(self)["step"] = self._native_step

    @abstractmethod
    def _bind_step(self) -> None: ...

    def _check_render_mode(self, mode: Any) -> None:
        if mode is not None:
            one_of("render_mode", mode, self.game_type.render_modes)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in self._fixed:
            raise AttributeError(f"{name} is fixed when the environment is made: make a new one")
        if name == "render_mode":
            self._check_render_mode(value)
        super().__setattr__(name, value)
        if name == "render_mode" and self._fixed:
            self._bind_step()

    @property
    def spec(self) -> EnvSpec | None:
        """How to make this environment again."""
        return self._spec

    @spec.setter
    def spec(self, spec: EnvSpec | None) -> None:
        self._spec = spec and dataclasses.replace(spec, kwargs=self.config.for_spec(spec.kwargs))

    def observe(self, states: ArrayLike | None = None) -> Any:
        """The observation of the current state, or those of any number of snapshot rows.

        Observations of `states` always have a row axis. Nothing in the environment changes.
        """
        if states is None:
            return self._driver.observe()
        return self._driver.read(_core.Part.observation, snapshot_words(states))

    def get_state(self, indices: ArrayLike | None = None) -> NDArray[np.uint32]:
        """A snapshot with one row per environment, or per entry of `indices`."""
        return self._driver.get_state(_row_numbers(indices))

    def set_state(self, state: ArrayLike, indices: ArrayLike | None = None) -> None:
        """Restore all environments, or those of `indices`. A one-row snapshot goes into each."""
        self._driver.set_state(snapshot_words(state), _row_numbers(indices))

    def game_states(self, indices: ArrayLike | None = None) -> list[State]:
        """Each row's state by name, which is what drawings take."""
        named = self._driver.read(
            _core.Part.named, None if indices is None else self.get_state(indices)
        )
        rows = zip(*(array.tolist() for array in named.values()), strict=True)
        return [State(**dict(zip(named, row, strict=True))) for row in rows]

    def _open_viewer(self) -> Viewer:
        if self._viewer is None:
            self._viewer = self.game.viewer()
        return self._viewer

    def _show(self, states: list[State]) -> None:
        self._open_viewer().show(states, self.metadata["render_fps"])

    def _frames(self, rows: int) -> tuple[Any, ...]:
        if self.render_mode == "human":
            self._show(self.game_states(range(min(rows, MAX_ROWS_SHOWN))))
        if self.render_mode in ("human", None):
            return (None,) * rows
        if self.render_mode == "rgb_array":
            return tuple(map(self._open_viewer().frame, self.game_states()))
        return tuple(self.game.render(self.render_mode, state) for state in self.game_states())

    def _release(self) -> None:
        """Close the window, and free the memory that was kept for reuse."""
        if viewer := vars(self).get("_viewer"):
            self._viewer = None
            viewer.close()
        if "_driver" in vars(self):
            self._driver.release()

    def _progress(self) -> dict[str, Any]:
        """Plain data on how far play has come, for `_resume`."""
        return {"snapshot": self.get_state().tobytes() if self._driver.started else None}

    def _resume(self, progress: Mapping[str, Any]) -> None:
        if progress["snapshot"] is not None:
            words = np.frombuffer(progress["snapshot"], np.uint32)
            self.set_state(words.reshape(getattr(self, "num_envs", 1), -1))

    def __reduce__(self) -> tuple[Any, ...]:
        data = storage.capture(self) | {"options": self.config.stored()}
        return storage.restore, (data,), {"attributes": storage.users_attributes(self)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "format" in state:
            storage.restore_format_1(self, state)
        else:
            vars(self).update(state["attributes"])

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        clone = memo[id(self)] = object.__new__(type(self))
        storage.revive(clone, self.game, storage.capture(self))
        vars(clone).update(copy.deepcopy(storage.users_attributes(self), memo))
        return clone


def snapshot_words(state: ArrayLike) -> NDArray[np.uint32]:
    rows = np.asarray(state)
    if rows.dtype.kind not in "iu" or rows.ndim not in (1, 2):
        refuse("the snapshot", state, "one row or a table of integers from get_state()")
    # PyTorch and JAX users keep the words as int32.
    rows = rows.view(np.uint32) if rows.dtype == np.int32 else rows
    words = np.ascontiguousarray(rows, np.uint32)
    if rows.dtype != np.uint32 and not np.array_equal(words, rows):
        raise ValueError("the snapshot is corrupt: it holds values that are not 32-bit words")
    return words if words.ndim == 2 else words[None]


def _row_numbers(indices: ArrayLike | None) -> NDArray[np.int64] | None:
    if indices is None:
        return None
    rows = np.asarray(indices)
    if rows.ndim > 1 or (rows.size and rows.dtype.kind not in "iu"):
        refuse("indices", indices, "row numbers (np.flatnonzero gives those of a mask)")
    return np.ascontiguousarray(rows, np.int64)
