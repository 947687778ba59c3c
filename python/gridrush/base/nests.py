"""Observations and infos as nests: arrays within tuples and dictionaries."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any


def mapped(function: Callable[[Any], Any], nest: Any) -> Any:
    if isinstance(nest, dict):
        return {key: mapped(function, part) for key, part in nest.items()}
    if isinstance(nest, tuple):
        return tuple(mapped(function, part) for part in nest)
    return function(nest)


def flattened(nest: Any, name: str = "") -> Iterator[tuple[str, Any]]:
    """Each array, under a name such as `observations/base/visited` or `observations/0`."""
    if isinstance(nest, dict | tuple):
        for key, part in nest.items() if isinstance(nest, dict) else enumerate(nest):
            yield from flattened(part, f"{name}/{key}".lstrip("/"))
    else:
        yield name, nest


def nested(named: Iterable[tuple[str, Any]]) -> Any:
    """The reverse of `flattened`."""
    groups: dict[str, list[tuple[str, Any]]] = {}
    for name, array in named:
        if not name:
            return array
        key, _, rest = name.partition("/")
        groups.setdefault(key, []).append((rest, array))
    parts = {key: nested(group) for key, group in groups.items()}
    return tuple(parts.values()) if "0" in parts else parts
