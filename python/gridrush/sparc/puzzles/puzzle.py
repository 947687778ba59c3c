"""One puzzle, and its record in the dataset's format."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from gridrush.sparc.puzzles import board as packed
from gridrush.sparc.puzzles import fields
from gridrush.sparc.puzzles.difficulty import difficulty_level, difficulty_score
from gridrush.sparc.puzzles.moves import Position, to_path
from gridrush.sparc.puzzles.tokens import Kind, Token, decode_token

_PICKLE_VERSION = 1


class AllSolutions(tuple[str, ...]):
    """A list that is known to be complete, because the solver made it."""


@dataclass(frozen=True, slots=True)
class Puzzle:
    """An immutable puzzle, as made by `load`, `generate` and `Puzzle.from_record`.

    `solutions` holds the record's solutions as move strings. They are a claim, which no verdict
    relies on, and empty when unknown.
    """

    id: str
    board: bytes = field(repr=False)
    solutions: tuple[str, ...] = field(default=(), repr=False)

    @classmethod
    def from_board(cls, board: bytes, solutions: tuple[str, ...] = ()) -> Puzzle:
        """A puzzle whose id is a hash of its packed board."""
        return cls(hashlib.sha256(board).hexdigest()[:16], board, solutions)

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Puzzle:
        if fields.is_missing(record.get("puzzle_array")):
            raise ValueError("it has no puzzle_array")
        board = packed.pack(record["puzzle_array"])
        solutions = fields.read_solutions(record, packed.find(board, Kind.START))
        name = fields.read_id(record.get("id"))
        return cls.from_board(board, solutions) if name is None else cls(name, board, solutions)

    def solved(self) -> Puzzle:
        """This puzzle with the solver's complete list of solutions, whatever was stored."""
        if isinstance(self.solutions, AllSolutions):
            return self
        # Imported late, because the reference shares this module and runs without the core.
        from gridrush._core import sparc

        return Puzzle(self.id, self.board, AllSolutions(sparc.solve_moves([self], None, 1)[0]))

    def to_record(self) -> dict[str, Any]:
        """Every field of the dataset. The solutions are the solver's, whatever was stored."""
        record = self.lazy_record()
        return record | {"solutions": list(record["solutions"])}

    def lazy_record(self) -> dict[str, Any]:
        """The record, with an iterator in place of its list of solutions, which can be vast."""
        solutions, start, tokens = self.solved().solutions, self.start, self.tokens
        return {
            "id": self.id,
            "difficulty_level": self.difficulty_level,
            "difficulty_score": self.difficulty_score,
            "grid_size": {"height": self.height, "width": self.width},
            "polyshapes": fields.write_polyshapes(tokens),
            "puzzle_array": self.puzzle_array,
            "solution_count": len(solutions),
            "solutions": fields.write_solutions(to_path(start, moves) for moves in solutions),
            "text_visualization": fields.write_text_visualization(tokens, start, self.end),
        }

    @property
    def shown_id(self) -> str:
        """The id for a terminal or a message, with escapes in place of what does not print."""
        if self.id.isprintable():
            return self.id
        return "".join(c if c.isprintable() else repr(c)[1:-1] for c in self.id)

    @property
    def width(self) -> int:
        """In cells, like `height`."""
        return packed.size(self.board)[0]

    @property
    def height(self) -> int:
        return packed.size(self.board)[1]

    @property
    def start(self) -> Position:
        return packed.find(self.board, Kind.START)

    @property
    def end(self) -> Position:
        return packed.find(self.board, Kind.END)

    @property
    def tokens(self) -> list[list[Token]]:
        """A fresh copy of the parsed tokens, indexed `[y][x]`."""
        return packed.tokens(self.board)

    @property
    def puzzle_array(self) -> list[list[str]]:
        """A fresh copy of the tokens as text, indexed `[y][x]`."""
        return [list(map(str, row)) for row in self.tokens]

    @property
    def difficulty_score(self) -> float:
        codes = packed.codes(self.board)
        kinds = [decode_token(code).kind for code in codes if code > Kind.END]
        return difficulty_score(self.width * self.height, len(kinds), len(set(kinds)))

    @property
    def difficulty_level(self) -> int:
        return difficulty_level(self.difficulty_score)

    def as_text(self, marks: Mapping[Position, str]) -> str:
        """The tokens in columns, with `marks` in place of some."""
        rows = self.puzzle_array
        for (x, y), mark in marks.items():
            rows[y][x] = mark
        return in_columns(rows)

    def __str__(self) -> str:
        return self.as_text({})

    def __deepcopy__(self, memo: dict[int, Any]) -> Puzzle:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (_PICKLE_VERSION, self.id, self.board, tuple(self.solutions))


def in_columns(rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(" ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def _unpickle(version: int, *state: Any) -> Puzzle:
    if version != _PICKLE_VERSION:
        raise ValueError(f"this puzzle was pickled in format {version}, by a newer gridrush")
    return Puzzle(*state)


_unpickle.__module__ = "gridrush.config.sparc.puzzle"  # The name that its one format has.
