"""Pools of maps, and the text file that holds one: its maps with a blank line between two."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

MAX_LAYOUTS = 100_000
MAX_FILE_BYTES = 1 << 28


def file_text(maps: Iterable[str]) -> str:
    return "\n\n".join(maps) + "\n"


def read_file(path: str | os.PathLike[str]) -> Iterator[tuple[str, str]]:
    """Each map of the file, after its place for messages."""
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
