"""Checking, solving and saving."""

from __future__ import annotations

import numbers
import operator
import reprlib
import sys
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from gridrush._core import sparc as core
from gridrush.base.checks import integer
from gridrush.base.progress import progress
from gridrush.sparc.puzzles import Puzzle, Source, Verdict, Violation
from gridrush.sparc.puzzles.files import FilePath, write_records
from gridrush.sparc.puzzles.loading import one_by_one
from gridrush.sparc.puzzles.moves import Position

FARTHEST = 10**9
# With more, a record's text could be longer than `load` takes.
MAX_SAVED_POSITIONS = 15_000_000
_LISTED_POSITIONS = 2000
_SMALLEST = {"puzzle_array": [[*"S++"], [*"+N+"], [*"++E"]]}
SearchLimitError = core.SearchLimitError


def check(puzzle: Puzzle | Mapping[str, Any], path: Iterable[Any]) -> Verdict:
    """Judge a sequence of `(x, y)`, or of a record's `{"x": ..., "y": ...}`, by the rules."""
    puzzle = one_puzzle(puzzle)
    found = core.check(puzzle, positions_of(path))
    return Verdict(tuple(Violation(rule, (x, y)) for rule, x, y in found), puzzle.board)


def solve(puzzle: Puzzle | Mapping[str, Any], limit: int | None = None) -> list[list[Position]]:
    """Search for all solutions, or the first `limit`, in the dataset's order.

    Raises `SearchLimitError` rather than give an incomplete list.
    """
    if limit is not None:
        limit = min(integer("limit", limit, 0), sys.maxsize)
    return core.solve_paths(one_puzzle(puzzle), limit)


def save(puzzles: Source, path: FilePath) -> None:
    """Write the dataset's records, in the format that the name ends in, whole or not at all."""
    write_records(_records(puzzles), path, like=one_puzzle(_SMALLEST).to_record())


def one_puzzle(puzzle: Any) -> Puzzle:
    if isinstance(puzzle, Puzzle):
        return puzzle
    if not hasattr(puzzle, "keys"):
        raise TypeError(f"puzzle must be a Puzzle or one record, not {reprlib.repr(puzzle)}")
    return next(one_by_one([puzzle]))


def positions_of(path: Iterable[Any]) -> list[Position]:
    return [_position(point, index) for index, point in enumerate(path)]


def _records(source: Source) -> Iterator[dict[str, Any]]:
    with progress(len(source) if isinstance(source, list) else None, "saving", "puzzle") as bar:
        for puzzle in map(Puzzle.solved, one_by_one(source)):
            positions = sum(map(len, puzzle.solutions)) + len(puzzle.solutions)
            if positions > MAX_SAVED_POSITIONS:
                raise ValueError(
                    f"puzzle {puzzle.shown_id}: its {len(puzzle.solutions):,} solutions have "
                    f"{positions:,} positions, and a record holds at most {MAX_SAVED_POSITIONS:,}"
                )
            yield puzzle.to_record() if positions <= _LISTED_POSITIONS else puzzle.lazy_record()
            bar.update()


def _position(point: Any, index: int) -> Position:
    try:
        x, y = (point["x"], point["y"]) if isinstance(point, Mapping) else point
        return _coordinate(x), _coordinate(y)
    except (KeyError, TypeError, ValueError):
        raise TypeError(
            f"path[{index}] must be a pair of whole numbers, not {reprlib.repr(point)}"
        ) from None


def _coordinate(value: Any) -> int:
    is_float = not isinstance(value, int) and isinstance(value, numbers.Real)
    whole = int(value) if is_float and float(value).is_integer() else operator.index(value)
    return max(-FARTHEST, min(whole, FARTHEST))
