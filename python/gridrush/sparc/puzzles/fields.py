"""The fields of a dataset record, other than the board itself."""

from __future__ import annotations

import json
import numbers
import reprlib
from collections.abc import Iterable, Iterator, Mapping
from operator import itemgetter
from typing import Any

from gridrush.sparc.puzzles.board import as_list
from gridrush.sparc.puzzles.moves import Position, to_moves
from gridrush.sparc.puzzles.tokens import COLOUR_NAMES, SHAPES, Kind, Token

_POSITION = itemgetter("x", "y")


def is_missing(value: Any) -> bool:
    """Whether this is None, or what pandas puts in an empty field."""
    is_nan = isinstance(value, numbers.Real) and value != value
    return value is None or is_nan or type(value).__name__ == "NAType"


def read_id(value: Any) -> str | None:
    """An id as text. Readers turn ids made of digits into numbers, so 12 and 12.0 are "12"."""
    if isinstance(value, str):
        value.encode()  # A lone surrogate could be neither printed nor saved.
        return str(value).strip() or None
    if is_missing(value):
        return None
    if not isinstance(value, numbers.Real) or isinstance(value, bool):
        raise ValueError(f"an id must be text or a number, not {reprlib.repr(value)}")
    number: Any = value
    is_whole = isinstance(value, numbers.Integral) or float(number).is_integer()
    return str(int(number) if is_whole else number)


def read_solutions(record: Mapping[str, Any], start: Position) -> tuple[str, ...]:
    """The stored solutions as moves, or none if the list is plainly partial or wrong."""
    stored = record.get("solutions")
    if is_missing(stored):
        return ()
    found = []
    for index, solution in enumerate(as_list(stored, "solutions")):
        try:
            found.append(to_moves(start, list(map(_POSITION, solution["path"]))))
        except (LookupError, TypeError, ValueError, OverflowError):
            raise ValueError(
                f'solution {index} must look like {{"path": [{{"x": 0, "y": 0}}, ...]}}'
            ) from None
    count = record.get("solution_count")
    is_partial = isinstance(count, numbers.Real) and not is_missing(count) and count != len(found)
    return tuple(filter(None, found)) if all(found) and not is_partial else ()


def write_solutions(paths: Iterable[list[Position]]) -> Iterator[dict[str, Any]]:
    return (
        {"index": index, "path": [{"x": x, "y": y} for x, y in path], "pathLength": len(path)}
        for index, path in enumerate(paths)
    )


def write_polyshapes(tokens: list[list[Token]]) -> str:
    shapes = {str(t.value): t.blocks for row in tokens for t in row if t.kind in SHAPES}
    frames = {
        name: [[int((column, row) in blocks) for column in range(4)] for row in range(4)]
        for name, blocks in shapes.items()
    }
    return json.dumps(frames, separators=(",", ":"), sort_keys=True)


def write_text_visualization(tokens: list[list[Token]], start: Position, end: Position) -> str:
    """The dataset's YAML, from which the original environments read the board."""
    cells = [
        f"    - position:\n        x: {x}\n        y: {y}\n      properties:\n"
        + "".join(f"        {line}\n" for line in _properties(token))
        for x, column in enumerate(zip(*tokens, strict=True))
        for y, token in enumerate(column)
        if token.kind in (Kind.DOT, Kind.GAP) or token.is_symbol
    ]
    return (
        "puzzle:\n  dimensions:\n"
        f"    width: {len(tokens[0]) // 2}\n    height: {len(tokens) // 2}\n"
        f"  start:\n    x: {start[0]}\n    y: {start[1]}\n"
        f"  end:\n    x: {end[0]}\n    y: {end[1]}\n"
    ) + ("  cells:\n" + "".join(cells) if cells else "  cells: []\n")


def _properties(token: Token) -> list[str]:
    name = token.kind.name.lower()
    if not token.is_symbol:
        return [f"{name}: 1"]
    value = f"{'polyshape' if token.kind in SHAPES else 'count'}: {token.value}"
    colour = f'color: "{COLOUR_NAMES[token.colour - 1]}"'
    return [f'type: "{name}"', value, colour] if token.value else [f'type: "{name}"', colour]
