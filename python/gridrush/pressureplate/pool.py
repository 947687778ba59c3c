"""Pools of maps, and the text file that holds one: its maps with a blank line between two."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, islice
from pathlib import Path
from typing import Any

from gridrush.base.checks import listed, refuse
from gridrush.pressureplate.layouts import Layout

MAX_LAYOUTS = 100_000
MAX_FILE_BYTES = 1 << 28


def read_pool(layouts: Any, read_layout: Callable[[Any], Layout]) -> list[Layout]:
    """The maps of a list or a file, which must all be for one size of team."""
    is_file = isinstance(layouts, os.PathLike) or (isinstance(layouts, str) and "\n" not in layouts)
    entries = list(islice(_in_file(layouts) if is_file else _in_list(layouts), MAX_LAYOUTS + 1))
    if not 1 <= len(entries) <= MAX_LAYOUTS:
        refuse("layouts", layouts, f"1 to {MAX_LAYOUTS:,} maps")
    levels: list[Layout] = []
    for place, layout in entries:
        try:
            levels.append(level := read_layout(layout))
        except ValueError as error:
            raise ValueError(f"{place}: {error}") from None
        if level.agents != levels[0].agents:
            raise ValueError(
                f"{place}: the map is for {level.agents} agents, "
                f"but the first of the layouts is for {levels[0].agents}"
            )
    return levels


def file_text(maps: Iterable[str]) -> str:
    return "\n\n".join(maps) + "\n"


def _in_list(layouts: Any) -> Iterator[tuple[str, Any]]:
    """Each map, after its place for messages."""
    if (items := listed(layouts)) is None:
        refuse("layouts", layouts, "a list of maps or the name of a file")
    return ((f"layouts[{index}]", layout) for index, layout in enumerate(items))


def _in_file(path: str | os.PathLike[str]) -> Iterator[tuple[str, Any]]:
    with Path(path).expanduser().open("rb") as file:
        data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise ValueError(f"{path} is larger than the limit of {MAX_FILE_BYTES >> 20} MiB")
    try:
        lines = data.decode("utf-8-sig").splitlines()
    except UnicodeDecodeError:
        raise ValueError(f"{path} is not UTF-8 text: save it as UTF-8") from None
    number = 1
    for is_map, group in groupby(lines, lambda line: bool(line.strip())):
        rows = list(group)
        if is_map:
            yield f"{path}, line {number}", "\n".join(rows)
        number += len(rows)
