"""Puzzles from files, tables and iterables."""

from __future__ import annotations

import os
import reprlib
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from gridrush._support import progress
from gridrush.config.sparc.files import FilePath, read_records
from gridrush.config.sparc.puzzle import Puzzle

Source = FilePath | Puzzle | Iterable[Any] | None

BUILT_IN = Path(__file__).parents[2] / "sparc" / "puzzles.jsonl.gz"


def load(source: Source = None) -> list[Puzzle]:
    """Read puzzles, by default the built-in 500.

    `source` is a path, a pandas DataFrame, a Hugging Face `Dataset`, one record or puzzle, or any
    iterable of them. A bad record raises `ValueError` with its position and the cause.
    """
    source = BUILT_IN if source is None else source
    if not isinstance(source, str | os.PathLike):
        return [_read(item, f"record {index}") for index, item in enumerate(_items(source))]
    puzzles = []
    with progress(None, "loading", "puzzle") as bar:
        for where, record in read_records(source):
            puzzles.append(_read(record, where))
            bar.update()
    return puzzles


def _items(source: Any) -> Iterator[Any]:
    if isinstance(source, Puzzle):
        return iter([source])
    if hasattr(source, "itertuples"):
        # Iterating over a DataFrame gives its column names.
        rows = source.itertuples(index=False, name=None)
        columns = list(source.columns)
        if "id" not in columns and source.index.name == "id":
            rows, columns = source.itertuples(name=None), ["id", *columns]
        return (dict(zip(columns, row, strict=True)) for row in rows)
    if hasattr(source, "keys"):
        if "puzzle_array" in source:
            return iter([source])
        raise ValueError(
            f"puzzles has the keys {reprlib.repr(list(source.keys()))} and no puzzle_array; "
            "if these are a dataset's splits, choose one"
        )
    if isinstance(source, bytes) or not isinstance(source, Iterable):
        raise TypeError(
            f"puzzles must be a path, a table or an iterable of records, not {reprlib.repr(source)}"
        )
    return iter(source)


def _read(item: Any, where: str) -> Puzzle:
    if isinstance(item, Puzzle):
        return item
    record = dict(item) if hasattr(item, "keys") and not isinstance(item, Mapping) else item
    if not isinstance(record, Mapping):
        raise ValueError(f"{where}: a record must have named fields, but got {reprlib.repr(item)}")
    try:
        return Puzzle.from_record(record)
    except ValueError as error:
        name = f" (id {reprlib.repr(record['id'])})" if "id" in record else ""
        raise ValueError(f"{where}{name}: {error}") from None
