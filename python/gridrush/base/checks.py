"""Checks for single options. Each returns the value in plain form or raises `ValueError`.

A wrong type is a `ValueError` too, because `gymnasium.make` appends every keyword to the message
of a `TypeError`, data sets included.
"""

from __future__ import annotations

import difflib
import math
import numbers
import reprlib
from collections.abc import Iterable, Sequence
from typing import Any, NoReturn

import numpy as np

MAX_EPISODE_STEPS = 10**9


def refuse(name: str, value: object, allowed: str) -> NoReturn:
    raise ValueError(f"{name} must be {allowed}, not {reprlib.repr(value)}")


def is_integer(value: object) -> bool:
    return isinstance(value, int | np.integer) and not isinstance(value, bool)


def integer(name: str, value: Any, low: int, high: int | None = None) -> int:
    if not is_integer(value) or value < low or (high is not None and value > high):
        bounds = f"of at least {low}" if high is None else f"from {low:,} to {high:,}"
        refuse(name, value, f"an integer {bounds}")
    return int(value)


def integers(name: str, value: Any, *bounds: tuple[int, int]) -> tuple[int, ...]:
    """A fixed number of integers, each within its own bounds."""
    items = value.tolist() if isinstance(value, np.ndarray) else value
    if not isinstance(items, tuple | list) or len(items) != len(bounds):
        refuse(name, value, f"{len(bounds)} integers")
    return tuple(integer(f"{name}[{i}]", item, *bounds[i]) for i, item in enumerate(items))


def reward(name: str, value: Any, sign: str) -> float:
    """A number that float32 can hold; `sign` is "not negative", "not positive" or "negative"."""
    is_number = isinstance(value, numbers.Real) and not isinstance(value, bool)
    number = float(value) if is_number and abs(value) < 1e38 else math.nan
    if not {"not negative": number >= 0, "not positive": number <= 0, "negative": number < 0}[sign]:
        refuse(name, value, f"a finite number that is {sign}")
    return number


def boolean(name: str, value: object) -> bool:
    if not isinstance(value, bool | np.bool_):
        refuse(name, value, "True or False")
    return bool(value)


def one_of(name: str, value: object, allowed: Sequence[str]) -> str:
    if not isinstance(value, str) or value not in allowed:
        refuse(name, value, f"one of {', '.join(allowed)}")
    return allowed[allowed.index(value)]


def time_limit(value: Any) -> int | None:
    if value is None or (is_integer(value) and value == -1):
        return None
    if not is_integer(value) or not 1 <= value <= MAX_EPISODE_STEPS:
        allowed = f"an integer from 1 to {MAX_EPISODE_STEPS:,}, or None or -1 for no limit"
        refuse("max_episode_steps", value, allowed)
    return int(value)


def refuse_unknown(given: Iterable[str], known: Sequence[str]) -> None:
    for name in given:
        if name not in known:
            close = difflib.get_close_matches(name, known, n=1)
            hint = f" (did you mean {close[0]!r}?)" if close and close[0] != name else ""
            raise ValueError(f"unknown option {name!r}{hint}; the options are {', '.join(known)}")
