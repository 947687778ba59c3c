"""Checks on the arguments of the library's calls."""

from __future__ import annotations

import numbers
import reprlib
from typing import Any

from gridrush.config.sparc import Puzzle, load


def one_puzzle(puzzle: Any) -> Puzzle:
    if isinstance(puzzle, Puzzle):
        return puzzle
    if not hasattr(puzzle, "keys"):
        raise TypeError(f"puzzle must be a Puzzle or one record, not {reprlib.repr(puzzle)}")
    return load([puzzle])[0]


def whole_number(name: str, value: Any, least: int, most: int | None = None) -> int:
    allowed = f"at least {least}" if most is None else f"from {least} to {most}"
    message = f"{name} must be a whole number, {allowed}, not {reprlib.repr(value)}"
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise TypeError(message)
    if int(value) < least or (most is not None and int(value) > most):
        raise ValueError(message)
    return int(value)
