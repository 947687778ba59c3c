"""A board's packed form: little-endian 32-bit words for its width, height and tokens."""

from __future__ import annotations

import struct
from collections.abc import Iterable, Mapping, Sized
from functools import lru_cache
from typing import Any

from gridrush.sparc.puzzles.tokens import Kind, Token, decode_token, parse_token

MAX_SIDE = 7
_WORD = struct.Struct("<I")
_SIZE = struct.Struct("<II")


def as_list(value: Any, name: str) -> list[Any]:
    """The items of a list, a tuple or a NumPy array, which is how Parquet gives a list."""
    items = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(items, list):
        return items
    is_list = isinstance(items, Sized) and not isinstance(items, str | bytes | Mapping)
    if not is_list or not isinstance(items, Iterable):
        raise ValueError(f"{name} must be a list, not {type(items).__name__}")
    return list(items)


def pack(puzzle_array: Any) -> bytes:
    """Check rows of tokens and pack them."""
    rows = [as_list(row, "a row of puzzle_array") for row in as_list(puzzle_array, "puzzle_array")]
    width, height = _size_in_cells(rows)
    words = [_SIZE.pack(width, height)]
    for y, row in enumerate(rows):
        try:
            words.append(_pack_row(tuple(row), y % 2))
        except (ValueError, TypeError):
            _name_bad_token(row, y)
            raise
    for tip in "SE":
        places = [(x, y) for y, row in enumerate(rows) if tip in row for x in _columns(row, tip)]
        if len(places) != 1:
            raise ValueError(f"the board must have one {tip}, not {len(places)}")
        x, y = places[0]
        if 0 < x < 2 * width and 0 < y < 2 * height:
            raise ValueError(f"{tip} at {(x, y)} must be on the border")
    return b"".join(words)


def size(board: bytes) -> tuple[int, int]:
    width, height = _SIZE.unpack_from(board)
    return width, height


def codes(board: bytes) -> tuple[int, ...]:
    """Each position's `Token.code`, row by row."""
    return struct.unpack_from(f"<{(len(board) - _SIZE.size) // _WORD.size}I", board, _SIZE.size)


def tokens(board: bytes) -> list[list[Token]]:
    columns = 2 * size(board)[0] + 1
    flat = list(map(decode_token, codes(board)))
    return [flat[first : first + columns] for first in range(0, len(flat), columns)]


def find(board: bytes, kind: Kind) -> tuple[int, int]:
    y, x = divmod(codes(board).index(kind), 2 * size(board)[0] + 1)
    return x, y


def _columns(row: list[Any], token: str) -> list[int]:
    return [x for x, text in enumerate(row) if text == token]


def _size_in_cells(rows: list[list[Any]]) -> tuple[int, int]:
    columns = len(rows[0]) if rows else 0
    for y, row in enumerate(rows):
        if len(row) != columns:
            raise ValueError(
                f"row {y} of puzzle_array has {len(row)} tokens, but row 0 has {columns}"
            )
    if min(columns, len(rows)) < 3 or columns % 2 == 0 or len(rows) % 2 == 0:
        raise ValueError(
            f"puzzle_array has {len(rows)} rows of {columns} tokens; both must be odd, from 3 up"
        )
    width, height = columns // 2, len(rows) // 2
    if max(width, height) > MAX_SIDE:
        raise ValueError(
            f"the board has {width}x{height} cells; the limit is {MAX_SIDE}x{MAX_SIDE}"
        )
    return width, height


# Most rows of a set occur many times over.
@lru_cache(maxsize=2**12)
def _pack_row(row: tuple[Any, ...], odd_y: int) -> bytes:
    return b"".join([_pack_token(text, x % 2 + odd_y) for x, text in enumerate(row)])


@lru_cache(maxsize=2**14)
def _pack_token(text: Any, odd_coordinates: int) -> bytes:
    token = parse_token(text)
    place = ("a node", "an edge", "a cell")[odd_coordinates]
    belongs_in_cell = token.is_symbol or token.kind is Kind.EMPTY
    if belongs_in_cell != (place == "a cell") or (token.kind is Kind.GAP and place == "a node"):
        raise ValueError(f"'{token}' cannot stand on {place}")
    return _WORD.pack(token.code)


def _name_bad_token(row: list[Any], y: int) -> None:
    for x, text in enumerate(row):
        try:
            _pack_token.__wrapped__(text, x % 2 + y % 2)
        except ValueError as error:
            raise ValueError(f"at {(x, y)}, {error}") from None
