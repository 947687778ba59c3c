"""A game's options: their one definition, and the checked values that a game is built from."""

from __future__ import annotations

import typing
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from enum import IntEnum
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal

import numpy as np
from gymnasium import Space, spaces
from gymnasium.vector import AutoresetMode
from numpy.typing import NDArray
from typing_extensions import Self, TypedDict

from gridrush.base import checks
from gridrush.base.cores import MAX_THREADS


class Option:
    """An option's default and its check, which is called as `check(name, value, *rule)`.

    The option's type does the rest: None passes where it is allowed, and a `bool` or a `Literal`
    needs no check.
    """

    def __init__(self, default: Any, check: Callable[..., Any] | None = None, *rule: Any) -> None:
        self.default, self._check, self._rule = default, check, rule
        self.type: Any = Any

    def checked(self, name: str, value: Any) -> Any:
        kinds = (self.type, *typing.get_args(self.type))
        if value is None and type(None) in kinds:
            return None
        if self._check is not None:
            return self._check(name, value, *self._rule)
        for kind in kinds:
            if typing.get_origin(kind) is Literal:
                return checks.one_of(name, value, typing.get_args(kind))
        return checks.boolean(name, value) if self.type is bool else value


@cache
def table_of(options: Any) -> dict[str, Option]:
    """The options of a `TypedDict` whose fields are `Annotated[type, Option(...)]`."""
    table = {}
    for name, hint in typing.get_type_hints(options, include_extras=True).items():
        table[name] = hint.__metadata__[0]
        table[name].type = hint.__origin__
    return table


def checked_values(table: Mapping[str, Option], given: Mapping[str, Any]) -> dict[str, Any]:
    return {name: item.checked(name, given.get(name, item.default)) for name, item in table.items()}


def _autoreset_mode(name: str, value: Any) -> AutoresetMode:
    names = [mode.value for mode in AutoresetMode]
    return AutoresetMode(checks.one_of(name, getattr(value, "value", value), names))


class EnvOptions(TypedDict, total=False):
    """The options of every environment."""

    max_episode_steps: Annotated[int | None, Option(None, checks.time_limit)]
    """The step at which an episode is truncated; None or -1 for no limit. An id has a default."""
    render_mode: Annotated[str | None, Option(None)]
    """What `render` does: "human", "rgb_array", "ansi", or a mode of the game's own."""


class BatchOptions(EnvOptions, total=False):
    """The options of every batch."""

    autoreset_mode: Annotated[AutoresetMode | str, Option("NextStep", _autoreset_mode)]
    """When a finished row starts again: on the "NextStep", the "SameStep", or "Disabled"."""
    episode_statistics: Annotated[bool, Option(False)]
    """Report each finished episode's return, length and seconds in `info["episode"]`."""
    info: Annotated[bool, Option(True)]
    """False leaves the game's own arrays out of the info."""
    copy: Annotated[bool, Option(True)]
    """False lets each call overwrite the arrays that the last one returned."""
    num_threads: Annotated[int | None, Option(None, checks.integer, 1, MAX_THREADS)]
    """How many threads may step the batch. By default, all cores while that is faster."""


class Config(ABC):
    """A game's checked options, each as an attribute. It is immutable and never uses the core."""

    options: ClassVar[Any]
    """The game's `TypedDict` of options, a subclass of `EnvOptions`."""
    actions: ClassVar[type[IntEnum]]
    reset_options: ClassVar[tuple[str, ...]] = ()
    for_networks: ClassVar[Mapping[str, Any]] = {}
    """The defaults for libraries that want each observation as an array."""

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...

    def __init__(self, given: Mapping[str, Any]) -> None:
        self._normalise(**checked_values(self.table(), given))
        self._settle()

    @classmethod
    def table(cls) -> dict[str, Option]:
        common = table_of(EnvOptions)
        return {name: item for name, item in table_of(cls.options).items() if name not in common}

    @classmethod
    def from_options(cls, given: Mapping[str, Any], settings: Any = EnvOptions) -> Self:
        """From what a user gave, which may also hold the options of `settings`."""
        checks.refuse_unknown(given, [*cls.table(), *table_of(settings)])
        config = cls(given)
        for name, needed in config.ignored().items():
            if given.get(name) is not None:
                warnings.warn(f"{name} has no effect without {needed}", stacklevel=4)
        return config

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError(f"{name} is fixed when the environment is made")

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self.stored() == other.stored()

    def _normalise(self, **values: Any) -> None:
        vars(self).update(values)

    def _settle(self) -> None:  # noqa: B027
        """Check the options against each other, and fill in those that follow from others."""

    def ignored(self) -> dict[str, str]:
        """The options that have no effect beside the others, each with what it needs."""
        return {}

    @abstractmethod
    def observation_space(self) -> Space[Any]: ...

    def action_space(self) -> Space[Any]:
        return spaces.Discrete(len(self.actions))

    def row_spaces(self) -> tuple[Space[Any], Space[Any]]:
        """The observation space and the action space of one row of a batch."""
        return self.observation_space(), self.action_space()

    @abstractmethod
    def identity(self) -> list[Any]:
        """The game's name and what decides its rules, as JSON.

        Snapshots carry its hash, so for given options it must never change.
        """

    def stored(self) -> dict[str, Any]:
        """Plain data from which `restore` rebuilds this config without reading any file."""
        return {name: getattr(self, name) for name in self.table()}

    @classmethod
    def restore(cls, stored: Mapping[str, Any]) -> Self:
        return cls(stored)

    def for_spec(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """The keywords that made this config, such that JSON holds them and they make it again."""
        return {name: checks.plain(value) for name, value in given.items()}

    @classmethod
    def with_seed(cls, given: Mapping[str, Any], seed: int | None) -> dict[str, Any]:
        """The options, with `seed` for any random choice that the game makes at construction."""
        return dict(given)

    @property
    def seed_cycle(self) -> int:
        """A game that picks its first episode by `seed % n` gives `n`."""
        return 1

    @property
    def first_seed(self) -> int | None:
        """The seed of a first `reset` that has none."""
        return None

    def placements(self, options: Any, rows: int | None = None) -> NDArray[np.int32] | None:
        """The options of `reset` as the integers that the game takes; None for a plain reset.

        There is one row of them, or in a batch of `rows` perhaps one for each.
        """
        if options is None:
            return None
        if not isinstance(options, Mapping):
            checks.refuse("options", options, "a dictionary")
        if unknown := [key for key in options if key not in self.reset_options]:
            known = ", ".join(self.reset_options) or "none"
            warnings.warn(f"reset ignores the options {unknown}; it knows {known}", stacklevel=3)
        given = {key: options[key] for key in self.reset_options if options.get(key) is not None}
        if not given:
            return None
        parts = [part.reshape(len(part), -1) for part in self._place(given, rows)]
        count = max(map(len, parts))
        whole = [np.broadcast_to(part, (count, part.shape[1])) for part in parts]
        return np.ascontiguousarray(np.concatenate(whole, axis=1), np.int32)

    def _place(self, options: Mapping[str, Any], rows: int | None) -> list[NDArray[Any]]:
        """The parts of a placement, each as `checks.per_row` gives it."""
        raise NotImplementedError("a game with reset_options turns them into a placement")
