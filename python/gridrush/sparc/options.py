"""The options of the SPaRC environment."""

from __future__ import annotations

import hashlib
import json
import string
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np
from gymnasium import spaces

from gridrush.base.checks import MAX_EPISODE_STEPS, boolean, integer, one_of, refuse
from gridrush.base.options import Config
from gridrush.sparc.puzzles.fields import read_id
from gridrush.sparc.puzzles.loading import load
from gridrush.sparc.puzzles.puzzle import Puzzle
from gridrush.sparc.puzzles.tokens import COLOUR_NAMES, SHAPE_ID_LIMIT

ACTION_MOVES = "RULD"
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
def _built_in() -> PuzzleSet:
    return PuzzleSet(load())


def _puzzle_set(name: str, source: Any) -> PuzzleSet:
    if source is None:
        return _built_in()
    try:
        puzzles = source if isinstance(source, PuzzleSet) else PuzzleSet(load(source))
    except TypeError as error:
        raise ValueError(str(error)) from error
    if not puzzles:
        refuse(name, source, "one or more puzzles (an iterator gives its items only once)")
    return puzzles


@dataclass(frozen=True)
class SparcConfig(Config):
    puzzles: PuzzleSet = None  # type: ignore[assignment]  # Given as anything that `load` takes.
    traceback: bool = False
    max_steps: int = 200
    observation: str = "dict"
    shuffle: bool = False

    reset_options = ("puzzle_id", "puzzle_index")

    def __post_init__(self) -> None:
        self._check("traceback", boolean)
        self._check("max_steps", integer, 1, MAX_EPISODE_STEPS)
        self._check("observation", one_of, ["dict", "tensor", "text"])
        self._check("shuffle", boolean)
        self._check("puzzles", _puzzle_set)

    @property
    def seed_cycle(self) -> int:
        return len(self.puzzles)

    def observation_space(self) -> spaces.Space[Any]:
        shape = self.puzzles.shape
        if self.observation == "text":
            return spaces.Text(max(map(len, self.puzzles.texts)), charset=_CHARACTERS)
        if self.observation == "tensor":
            return spaces.Box(0, 1, (len(CHANNELS), *shape), np.uint8)
        base = spaces.Dict({name: spaces.Box(0, 1, shape, np.uint8) for name in BASE_PLANES})
        colour = spaces.Box(0, len(COLOUR_NAMES), shape, np.uint8)
        value = spaces.Box(0, SHAPE_ID_LIMIT - 1, shape, np.int32)
        return spaces.Dict({"base": base, "color": colour, "additional_info": value})

    def action_space(self) -> spaces.Space[Any]:
        return spaces.Discrete(len(ACTION_MOVES))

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

    def _place(self, options: Mapping[str, Any]) -> list[int]:
        if len(options) > 1:
            raise ValueError("give puzzle_id or puzzle_index, not both")
        if "puzzle_index" in options:
            return [integer("puzzle_index", options["puzzle_index"], 0, len(self.puzzles) - 1)]
        index = self.puzzles.indices.get(read_id(options["puzzle_id"]) or "")
        if index is None:
            refuse("puzzle_id", options["puzzle_id"], "the id of one of the environment's puzzles")
        return [index]
