"""Checks for single options. Each returns the value in plain form or raises `ValueError`.

A wrong type is a `ValueError` too, because `gymnasium.make` appends every keyword to the message
of a `TypeError`, data sets included.
"""

from __future__ import annotations

import difflib
import math
import numbers
import os
import reprlib
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

MAX_EPISODE_STEPS = 10**9


class UnknownOptionError(ValueError, TypeError):
    """Also a `TypeError` in Python's words, after which TorchRL tries again without the option."""


def refuse(name: str, value: object, allowed: str) -> NoReturn:
    raise ValueError(f"{name} must be {allowed}, not {reprlib.repr(value)}")


def listed(value: Any) -> list[Any] | None:
    """The items of any sequence, array or tensor. None for anything else, such as text."""
    items = value.tolist() if hasattr(value, "tolist") else value
    return (
        list(items) if isinstance(items, Sequence) and not isinstance(items, str | bytes) else None
    )


def plain(value: Any) -> Any:
    """The value in Python's own types, which JSON and every unpickler know."""
    if isinstance(value, type | np.dtype) or type(value).__name__ == "dtype":  # Also PyTorch's.
        return _type_name(value)
    if isinstance(value, os.PathLike):
        return os.path.abspath(os.path.expanduser(value))  # noqa: PTH100, PTH111
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if (items := listed(value)) is not None:
        return (tuple if isinstance(value, tuple) else list)(map(plain, items))
    if isinstance(value, Enum):
        return value.value
    return value.tolist() if hasattr(value, "tolist") else value


def is_integer(value: object) -> bool:
    return isinstance(value, int | np.integer) and not isinstance(value, bool)


def integer(name: str, value: Any, low: int, high: int | None = None) -> int:
    if not is_integer(value) or value < low or (high is not None and value > high):
        bounds = f"of at least {low}" if high is None else f"from {low:,} to {high:,}"
        refuse(name, value, f"an integer {bounds}")
    return int(value)


def integers(name: str, value: Any, *bounds: tuple[int, int]) -> tuple[int, ...]:
    """A fixed number of integers, each within its own bounds."""
    items = listed(value)
    if items is None or len(items) != len(bounds):
        refuse(name, value, f"{len(bounds)} integers")
    return tuple(integer(f"{name}[{i}]", item, *bounds[i]) for i, item in enumerate(items))


def per_row(
    name: str, value: Any, rows: int | None, shape: tuple[int, ...], allowed: str
) -> NDArray[np.int64]:
    """Integers of this shape, or in a batch such a value for each row, with a row axis first."""
    array = value if isinstance(value, np.ndarray) else np.array(plain(value), object)
    whole = array.dtype.kind in "iu" or (array.dtype == object and all(map(is_integer, array.flat)))
    if not whole or array.shape not in (shape, (rows, *shape)) or np.any(abs(array) >= 2**62):
        refuse(
            name,
            value,
            allowed if rows is None else f"{allowed}, once or for each of {rows:,} rows",
        )
    return array.astype(np.int64).reshape(-1, *shape)


def require_rows(name: str, values: NDArray[Any], valid: NDArray[np.bool_], allowed: str) -> None:
    """Refuse the first row of a `per_row` value that is not valid throughout."""
    good = valid.reshape(len(values), -1).all(axis=1)
    if not good.all():
        row = int(good.argmin())
        refuse(name if len(values) == 1 else f"{name} in row {row}", values[row].tolist(), allowed)


def index_per_row(name: str, value: Any, rows: int | None, count: int) -> NDArray[np.int64]:
    allowed = f"an integer from 0 to {count - 1:,}"
    values = per_row(name, value, rows, (), allowed)
    require_rows(name, values, (values >= 0) & (values < count), allowed)
    return values


def chance(name: str, value: Any) -> float:
    if not isinstance(value, numbers.Real) or isinstance(value, bool) or not 0 <= float(value) <= 1:
        refuse(name, value, "a number from 0 to 1")
    return float(value)


def dtype_name(name: str, value: Any) -> str:
    """The name "uint8" or "float32", also from NumPy's or PyTorch's type of that name."""
    return one_of(name, _type_name(value), ["uint8", "float32"])


def _type_name(value: Any) -> str:
    return str(getattr(value, "__name__", value)).removeprefix("torch.")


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


def time_limit(name: str, value: Any) -> int | None:
    if value is None or (is_integer(value) and value == -1):
        return None
    if not is_integer(value) or not 1 <= value <= MAX_EPISODE_STEPS:
        allowed = f"an integer from 1 to {MAX_EPISODE_STEPS:,}, or None or -1 for no limit"
        refuse(name, value, allowed)
    return int(value)


def refuse_unknown(given: Iterable[str], known: Sequence[str]) -> None:
    for name in given:
        if name not in known:
            close = difflib.get_close_matches(name, known, n=1)
            hint = f" (did you mean {close[0]!r}?)" if close and close[0] != name else ""
            raise UnknownOptionError(
                f"unknown option {name!r}{hint}: got an unexpected keyword argument {name!r}; "
                f"the options are {', '.join(known)}"
            )
