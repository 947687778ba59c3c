"""The reader for maps drawn in text."""

from __future__ import annotations

import re

from gridrush.base.checks import listed, refuse

_FILE_NAME = re.compile(r"[^\n$]{0,4096}\.(txt|map|json|yaml)")


def read_map(layout: object, letters: str, max_side: int) -> tuple[str, ...]:
    """The rows of a map given as one string or as rows, without the space around them."""
    if (given := listed(layout)) is not None and all(isinstance(row, str) for row in given):
        layout = "\n".join(row.rstrip("\r\n") for row in given)
    if not isinstance(layout, str) or _FILE_NAME.fullmatch(layout):
        refuse("layout", layout, "the text of a map, as one string or a list of strings")
    lines = layout.removeprefix("\ufeff").strip().splitlines()
    if not lines:
        raise ValueError("layout is empty")
    width = len(lines[0].strip())
    if max(width, len(lines)) > max_side:
        raise ValueError(f"layout is {width}×{len(lines)}; the limit is {max_side}×{max_side}")
    rows = tuple(line.strip() for line in lines)
    for y, row in enumerate(rows):
        for x, letter in enumerate(row):
            if letter not in letters:
                raise ValueError(f"layout has {letter!r} at ({x}, {y}); its letters are {letters}")
        if len(row) != width:
            raise ValueError(f"layout row {y} has {len(row)} cells, but row 0 has {width}")
    return rows


def cells_of(rows: tuple[str, ...], letter: str) -> list[tuple[int, int]]:
    """Each `(x, y)` that holds the letter, in reading order."""
    return [(x, y) for y, row in enumerate(rows) for x, cell in enumerate(row) if cell == letter]
