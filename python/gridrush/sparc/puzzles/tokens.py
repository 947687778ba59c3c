"""The tokens of a `puzzle_array`, such as `+`, `o-K` and `P-R-816`."""

from __future__ import annotations

import re
import reprlib
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

COLOUR_LETTERS = "RBYGKPOW"
COLOUR_NAMES = ("red", "blue", "yellow", "green", "black", "purple", "orange", "white")
SHAPE_ID_LIMIT = 2**20


class Kind(IntEnum):
    """The same numbers as `Kind` in cpp/games/sparc/board.hpp."""

    PLAIN = 0
    EMPTY = 1
    DOT = 2
    GAP = 3
    START = 4
    END = 5
    SQUARE = 6
    STAR = 7
    TRIANGLE = 8
    POLY = 9
    YLOP = 10


SHAPES = (Kind.POLY, Kind.YLOP)
_BARE = "+N.GSE"  # By kind.
_TRIANGLES = "ABCD"
_LETTERS = {Kind.SQUARE: "o", Kind.STAR: "*", Kind.POLY: "P", Kind.YLOP: "Y"}
_KINDS = {letter: kind for kind, letter in _LETTERS.items()}
_SYMBOL = re.compile(rf"([o*A-D])-([{COLOUR_LETTERS}])|([PY])-([{COLOUR_LETTERS}])-([0-9]{{1,20}})")


class Token(NamedTuple):
    """`colour` runs from 1 in the order of `COLOUR_NAMES`; `value` is a count or a shape's id."""

    kind: Kind
    colour: int = 0
    value: int = 0

    @property
    def is_symbol(self) -> bool:
        return self.kind >= Kind.SQUARE

    @property
    def blocks(self) -> list[tuple[int, int]]:
        """A shape's blocks, as (column, row) within its 4×4 frame."""
        return [divmod(bit, 4) for bit in range(16) if self.value >> bit & 1]

    @property
    def code(self) -> int:
        return self.kind | self.colour << 4 | self.value << 8

    def __str__(self) -> str:
        if not self.is_symbol:
            return _BARE[self.kind]
        colour = COLOUR_LETTERS[self.colour - 1]
        if self.kind is Kind.TRIANGLE:
            return f"{_TRIANGLES[self.value - 1]}-{colour}"
        text = f"{_LETTERS[self.kind]}-{colour}"
        return f"{text}-{self.value}" if self.kind in SHAPES else text


@lru_cache(maxsize=2**14)
def decode_token(code: int) -> Token:
    return Token(Kind(code & 15), code >> 4 & 15, code >> 8)


def parse_token(text: object) -> Token:
    if isinstance(text, str) and len(text) == 1 and text in _BARE:
        return Token(Kind(_BARE.index(text)))
    match = _SYMBOL.fullmatch(text) if isinstance(text, str) else None
    if match is None:
        raise ValueError(f"{reprlib.repr(text)} is not a SPaRC token")
    letter, colour_letter, *shape_id = filter(None, match.groups())
    colour = COLOUR_LETTERS.index(colour_letter) + 1
    if letter in _TRIANGLES:
        return Token(Kind.TRIANGLE, colour, _TRIANGLES.index(letter) + 1)
    token = Token(_KINDS[letter], colour, *map(int, shape_id))
    if token.value >= SHAPE_ID_LIMIT:
        raise ValueError(f"the shape id of {token} must be below {SHAPE_ID_LIMIT}")
    if shape_id and not token.blocks:
        raise ValueError(f"the shape {token} has no blocks")
    return token
