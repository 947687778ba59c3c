"""The options of the SPaRC environment."""

from __future__ import annotations

import hashlib
import json
import os
import string
from collections.abc import Mapping
from enum import IntEnum
from functools import cache, cached_property
from typing import Annotated, Any, ClassVar, Literal

import numpy as np
from gymnasium import spaces
from numpy.typing import DTypeLike, NDArray

from gridrush.base import checks
from gridrush.base.checks import MAX_EPISODE_STEPS, integer, refuse
from gridrush.base.options import BatchOptions, Config, EnvOptions, Option
from gridrush.sparc.puzzles.fields import read_id
from gridrush.sparc.puzzles.loading import DEFAULT_SET, FIRST_SET, Source, load
from gridrush.sparc.puzzles.puzzle import Puzzle
from gridrush.sparc.puzzles.tokens import COLOUR_NAMES, SHAPE_ID_LIMIT


class Action(IntEnum):
    RIGHT = 0
    UP = 1
    LEFT = 2
    DOWN = 3


ACTION_MOVES = "".join(action.name[0] for action in Action)
BASE_PLANES = (
    *("visited", "gaps", "agent_location", "target_location"),
    *("dot", "square", "star", "triangle", "poly", "ylop"),
)
CHANNELS = (
    *BASE_PLANES,
    *COLOUR_NAMES,
    *(f"count_{count}" for count in range(1, 5)),
    *(f"block_{column}_{row}" for column in range(4) for row in range(4)),
)
_CHARACTERS = '[],"+.*-oABCDEGKLNOPRSVWY' + string.digits


class PuzzleSet(tuple[Puzzle, ...]):
    """An environment's puzzles, with what is worked out from all of them. Copies share it."""

    @cached_property
    def shape(self) -> tuple[int, int]:
        """The rows and columns of a lattice that fits each puzzle."""
        return 2 * max(p.height for p in self) + 1, 2 * max(p.width for p in self) + 1

    @cached_property
    def texts(self) -> list[str]:
        return [json.dumps(puzzle.puzzle_array, separators=(",", ":")) for puzzle in self]

    @cached_property
    def digest(self) -> str:
        digest = hashlib.sha256()
        for puzzle in self:
            digest.update(puzzle.board)
        return digest.hexdigest()

    @cached_property
    def indices(self) -> dict[str, int]:
        """The first puzzle with each id."""
        return {self[index].id: index for index in reversed(range(len(self)))}

    def __deepcopy__(self, memo: dict[int, Any]) -> PuzzleSet:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, (list(self),)


@cache
def built_in(name: str) -> PuzzleSet:
    return PuzzleSet(load(name))


def _puzzle_set(name: str, source: Any) -> PuzzleSet:
    try:
        puzzles = source if isinstance(source, PuzzleSet) else PuzzleSet(load(source))
    except TypeError as error:
        raise ValueError(str(error)) from error
    if not puzzles:
        refuse(name, source, "one or more puzzles (an iterator gives its items only once)")
    return puzzles


class SparcOptions(EnvOptions, total=False):
    """The options of SPaRC."""

    puzzles: Annotated[Source, Option(None, _puzzle_set)]
    """Anything that `sparc.load` takes. By default, the built-in set."""
    traceback: Annotated[bool, Option(False)]
    """Allow a step back onto the previous position, which undoes the last move."""
    max_steps: Annotated[int, Option(200, integer, 1, MAX_EPISODE_STEPS)]
    """The step at which an episode is truncated as a failure."""
    observation: Annotated[Literal["dict", "tensor", "text"], Option("dict")]
    """The kind of observation: planes by name, one array for a network, or text."""
    observation_dtype: Annotated[DTypeLike | None, Option(None, checks.dtype_name)]
    """The tensor's type: "uint8" by default, or "float32"."""
    shuffle: Annotated[bool, Option(False)]
    """Draw each episode's puzzle at random, instead of taking them in order."""


class SparcBatchOptions(SparcOptions, BatchOptions):
    """The options of a batch."""


class SparcConfig(Config):
    options, actions = SparcOptions, Action
    reset_options = ("puzzle_id", "puzzle_index")
    for_networks: ClassVar = {"observation": "tensor"}
    puzzles: PuzzleSet

    def _settle(self) -> None:
        self._normalise(puzzles=self.puzzles or built_in(DEFAULT_SET))
        if self.observation_dtype is not None and self.observation != "tensor":
            raise ValueError('observation_dtype needs observation="tensor"')

    @property
    def seed_cycle(self) -> int:
        return len(self.puzzles)

    def observation_space(self) -> spaces.Space[Any]:
        shape = self.puzzles.shape
        if self.observation == "text":
            return spaces.Text(max(map(len, self.puzzles.texts)), charset=_CHARACTERS)
        if self.observation == "tensor":
            return spaces.Box(0, 1, (len(CHANNELS), *shape), self.observation_dtype or np.uint8)
        base = spaces.Dict({name: spaces.Box(0, 1, shape, np.uint8) for name in BASE_PLANES})
        colour = spaces.Box(0, len(COLOUR_NAMES), shape, np.uint8)
        value = spaces.Box(0, SHAPE_ID_LIMIT - 1, shape, np.int32)
        return spaces.Dict({"base": base, "color": colour, "additional_info": value})

    def identity(self) -> list[Any]:
        options = [self.traceback, self.max_steps, self.observation, self.shuffle]
        return ["sparc", self.puzzles.digest, *options]

    def stored(self) -> dict[str, Any]:
        puzzles = [(p.id, p.board, tuple(p.solutions)) for p in self.puzzles]
        return super().stored() | {"puzzles": puzzles}

    @classmethod
    def restore(cls, stored: Mapping[str, Any]) -> SparcConfig:
        puzzles = PuzzleSet(Puzzle(*fields) for fields in stored["puzzles"])
        return super().restore({**stored, "puzzles": puzzles})

    def for_spec(self, given: Mapping[str, Any]) -> dict[str, Any]:
        # A pickle from release 0.1 has the default set of its day, and a spec that names none.
        if given.get("puzzles") is None and self.puzzles.digest != built_in(DEFAULT_SET).digest:
            is_first = self.puzzles.digest == built_in(FIRST_SET).digest
            given = {**given, "puzzles": FIRST_SET if is_first else self.puzzles}
        # Gymnasium deep-copies a spec's keywords and builds new environments from them. Records
        # are slow to copy and an iterator is used up, so the loaded puzzles take their place.
        if isinstance(given.get("puzzles"), str | os.PathLike | None):
            return super().for_spec(given)
        return super().for_spec({**given, "puzzles": None}) | {"puzzles": self.puzzles}

    def _place(self, options: Mapping[str, Any], rows: int | None) -> list[NDArray[Any]]:
        if len(options) > 1:
            raise ValueError("give puzzle_id or puzzle_index, not both")
        if "puzzle_index" in options:
            index = options["puzzle_index"]
            return [checks.index_per_row("puzzle_index", index, rows, len(self.puzzles))]
        ids = checks.listed(options["puzzle_id"])
        if ids is not None and len(ids) != rows:
            refuse("puzzle_id", options["puzzle_id"], "one id, or in a batch one for each row")
        return [np.array([self._index(name) for name in ids or [options["puzzle_id"]]])]

    def _index(self, name: Any) -> int:
        index = self.puzzles.indices.get(read_id(name) or "")
        if index is None:
            refuse("puzzle_id", name, "the id of one of the environment's puzzles")
        return index
