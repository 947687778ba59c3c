"""Paths as strings of `L`, `R`, `U` and `D`, one letter a step."""

from __future__ import annotations

import re
import reprlib
from collections.abc import Sequence
from itertools import pairwise

Position = tuple[int, int]

STEPS = {"L": (-1, 0), "R": (1, 0), "U": (0, -1), "D": (0, 1)}
_LETTERS = {step: letter for letter, step in STEPS.items()}


def to_path(start: Position, moves: str) -> list[Position]:
    path = [start]
    x, y = start
    for move in moves:
        dx, dy = STEPS[move]
        x, y = x + dx, y + dy
        path.append((x, y))
    return path


def to_moves(start: Position, path: Sequence[Position]) -> str | None:
    """None if the path does not leave `start` in single steps."""
    if not path or path[0] != start:
        return None
    try:
        return "".join([_LETTERS[x - a, y - b] for (a, b), (x, y) in pairwise(path)])
    except KeyError:
        return None


def read_path(start: Position, text: str) -> list[Position]:
    """A path as a person types it: moves from `start`, or pairs of numbers in any brackets."""
    words = re.sub(r"->|[][(),;]", " ", text).split()
    moves = "".join(words).upper()
    if moves and STEPS.keys() >= set(moves):
        return to_path(start, moves)
    if not words or len(words) % 2 or not all(re.fullmatch(r"-?\d{1,18}", word) for word in words):
        forms = 'positions, as in "(0,0) (1,0)", or moves, as in RRDD'
        raise ValueError(f"a path is {forms}, not {reprlib.repr(text)}")
    return [(int(x), int(y)) for x, y in zip(words[::2], words[1::2], strict=True)]
