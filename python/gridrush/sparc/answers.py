"""A language model's one-shot answer, read as the published benchmark reads it."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from gridrush.sparc.library import FARTHEST, check, one_puzzle
from gridrush.sparc.puzzles import Puzzle, Verdict
from gridrush.sparc.puzzles.moves import Position

_POSITION = re.compile(r"\((\d+),\s*(\d+)\)")


def parse_answer(puzzle: Puzzle | Mapping[str, Any], answer: str) -> list[Position]:
    """Each `(x, y)` after the last `####`, up to the first that is the puzzle's end."""
    if not isinstance(answer, str):
        raise TypeError(f"answer must be text, not {type(answer).__name__}")
    end = one_puzzle(puzzle).end
    path = []
    for match in _POSITION.finditer(answer.rpartition("####")[2]):
        # `int` refuses a few thousand digits, which a model stuck in a loop can write.
        x, y = (int(min(float(digits), FARTHEST)) for digits in match.groups())
        path.append((x, y))
        if (x, y) == end:
            break
    return path


def score(puzzle: Puzzle | Mapping[str, Any], answer: str) -> Verdict:
    """The verdict on the path that an answer's text gives."""
    puzzle = one_puzzle(puzzle)
    return check(puzzle, parse_answer(puzzle, answer))
