"""The reader for layouts in the original PressurePlate's dictionary form."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from gridrush.base.checks import integers, listed, refuse
from gridrush.pressureplate.layouts import DOORS, MAX_SIDE, PLATES

KEYS = ("WALLS", "DOORS", "PLATES", "AGENTS", "GOAL")
MAX_CELLS = MAX_SIDE**2


def draw_map(layout: Mapping[Any, Any], width: int | None, height: int | None) -> list[str]:
    """The text map of a dictionary."""
    if set(layout) != set(KEYS):
        refuse("the keys of layout", list(layout), ", ".join(KEYS))
    if width is None or height is None:
        raise ValueError("a layout given as a dictionary needs the options width and height")
    grid = [["."] * width for _ in range(height)]
    for name, letter, cell in _entries(layout):
        x, y = integers(f"{name}: [x, y]", cell, (0, width - 1), (0, height - 1))
        # A wall or a door may list a cell twice, as happens where two lines meet.
        if grid[y][x] != "." and (grid[y][x] != letter or letter not in "#" + DOORS):
            raise ValueError(f"{name} is at ({x}, {y}), which already holds {grid[y][x]!r}")
        grid[y][x] = letter
    return ["".join(row) for row in grid]


def _entries(layout: Mapping[Any, Any]) -> Iterator[tuple[str, str, Any]]:
    """Each cell of the dictionary with its name, for messages, and its letter."""
    for key, letter in (("WALLS", "#"), ("AGENTS", "@"), ("GOAL", "$")):
        for index, cell in enumerate(_items(f"layout[{key!r}]", layout[key], MAX_CELLS)):
            yield f"layout[{key!r}][{index}]", letter, cell
    for index, cell in enumerate(_items("layout['PLATES']", layout["PLATES"], len(PLATES))):
        yield f"layout['PLATES'][{index}]", PLATES[index], cell
    for index, door in enumerate(_items("layout['DOORS']", layout["DOORS"], len(DOORS))):
        name = f"layout['DOORS'][{index}]"
        axes = [_items(f"each part of {name}", axis, MAX_CELLS) for axis in _items(name, door, 2)]
        if len(axes) != 2 or not 0 < len(axes[0]) == len(axes[1]):
            refuse(name, door, "[[x1, x2, ...], [y1, y2, ...]]")
        for cell in zip(*axes, strict=True):
            yield name, DOORS[index], cell


def _items(name: str, value: Any, most: int) -> Sequence[Any]:
    items = listed(value[: most + 1] if isinstance(value, range) else value)
    if items is None or items[most:]:
        refuse(name, value, f"a list of at most {most:,} entries")
    return items
