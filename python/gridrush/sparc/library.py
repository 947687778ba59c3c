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
from gridrush.sparc.puzzles import Puzzle, Source, Verdict, Violation, load
from gridrush.sparc.puzzles.files import FilePath, write_records
from gridrush.sparc.puzzles.moves import Position

FARTHEST = 10**9
SearchLimitError = core.SearchLimitError


def check(puzzle: Puzzle | Mapping[str, Any], path: Iterable[Any]) -> Verdict:
    """Judge a sequence of `(x, y)`, or of a record's `{"x": ..., "y": ...}`, by the rules."""
    positions = [_position(point, index) for index, point in enumerate(path)]
    found = core.check(one_puzzle(puzzle), positions)
    return Verdict(tuple(Violation(rule, (x, y)) for rule, x, y in found))


def solve(puzzle: Puzzle | Mapping[str, Any], limit: int | None = None) -> list[list[Position]]:
    """Search for all solutions, or the first `limit`, in the dataset's order.

    Raises `SearchLimitError` rather than give an incomplete list.
    """
    if limit is not None:
        limit = min(integer("limit", limit, 0), sys.maxsize)
    return core.solve_paths(one_puzzle(puzzle), limit)


def save(puzzles: Source, path: FilePath) -> None:
    """Write the dataset's records, in the format that the name ends in, whole or not at all."""
    write_records(_records(puzzles), path)


def one_puzzle(puzzle: Any) -> Puzzle:
    if isinstance(puzzle, Puzzle):
        return puzzle
    if not hasattr(puzzle, "keys"):
        raise TypeError(f"puzzle must be a Puzzle or one record, not {reprlib.repr(puzzle)}")
    return load([puzzle])[0]


def _records(source: Source) -> Iterator[dict[str, Any]]:
    puzzles = load(source)
    with progress(len(puzzles), "saving", "puzzle") as bar:
        for puzzle in puzzles:
            yield puzzle.to_record()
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
