"""What every game's options have in common."""

from __future__ import annotations

import dataclasses
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, TypeVar

from gymnasium import Space

from gridrush.base.checks import refuse, refuse_unknown

ConfigT = TypeVar("ConfigT", bound="Config")


@dataclasses.dataclass(frozen=True)
class Config(ABC):
    """A game's validated options: one field each, checked in `__post_init__`."""

    reset_options: ClassVar[tuple[str, ...]] = ()

    @classmethod
    def from_options(cls: type[ConfigT], options: Mapping[str, Any], *others: str) -> ConfigT:
        """`others` names the options that the caller has already taken, for the error message."""
        refuse_unknown(options, [*(field.name for field in dataclasses.fields(cls)), *others])
        return cls(**options)

    @classmethod
    def seeded(cls, options: Mapping[str, Any], seed: int | None) -> dict[str, Any]:
        """The options, with `seed` for any random choice that the game makes at construction."""
        takes_seed = any(field.name == "seed" for field in dataclasses.fields(cls))
        return {"seed": seed, **options} if takes_seed else dict(options)

    def _normalise(self, **values: Any) -> None:
        vars(self).update(values)

    def _check(self, name: str, check: Callable[..., object], *rule: object) -> None:
        self._normalise(**{name: check(name, getattr(self, name), *rule)})

    def _check_unless_none(self, name: str, check: Callable[..., object], *rule: object) -> None:
        if getattr(self, name) is not None:
            self._check(name, check, *rule)

    @abstractmethod
    def observation_space(self) -> Space[Any]: ...

    @abstractmethod
    def action_space(self) -> Space[Any]: ...

    @abstractmethod
    def identity(self) -> list[Any]:
        """The game's name and what decides its rules, as JSON.

        Snapshots carry its hash, so for given options it must never change.
        """

    def stored(self) -> dict[str, Any]:
        """Plain data from which `restore` rebuilds this config without reading any file."""
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}

    @classmethod
    def restore(cls: type[ConfigT], stored: Mapping[str, Any]) -> ConfigT:
        return cls(**stored)

    @property
    def seed_cycle(self) -> int:
        """A game that picks its first episode by `seed % n` gives `n`."""
        return 1

    @property
    def first_seed(self) -> int | None:
        """The seed of a first `reset` that has none."""
        return None

    def placement(self, options: Mapping[str, Any] | None) -> list[int]:
        """The options of `reset` as the integers that the game takes; empty for a plain reset."""
        if options is None:
            return []
        if not isinstance(options, Mapping):
            refuse("options", options, "a dictionary")
        if unknown := [key for key in options if key not in self.reset_options]:
            known = ", ".join(self.reset_options) or "none"
            warnings.warn(f"reset ignores the options {unknown}; it knows {known}", stacklevel=3)
        given = {key: options[key] for key in self.reset_options if options.get(key) is not None}
        return self._place(given) if given else []

    def _place(self, options: Mapping[str, Any]) -> list[int]:
        raise NotImplementedError("a game with reset_options turns them into a placement")
