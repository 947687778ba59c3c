"""Puzzles from files, tables and iterables."""

from __future__ import annotations

import numbers
import os
import reprlib
from collections.abc import Iterable, Iterator, Mapping, Sized
from pathlib import Path
from typing import Any

from gridrush.base.progress import progress
from gridrush.sparc.puzzles.files import FilePath, read_records
from gridrush.sparc.puzzles.puzzle import AllSolutions, Puzzle

Source = FilePath | Puzzle | Iterable[Any] | None

DEFAULT_SET = "builtin"
FIRST_SET = "builtin-0.1"  # The default of release 0.1, which its snapshots refer to.
BUILT_IN = Path(__file__).with_name(f"{DEFAULT_SET}.jsonl.gz")


def load(source: Source = None) -> list[Puzzle]:
    """Read puzzles, by default the built-in 500.

    `source` is a path, a table (pandas, Arrow, a Hugging Face `Dataset` or a dictionary of
    columns), one record or puzzle, or any iterable of them. "builtin" names the default set, and
    "builtin-0.1" that of release 0.1. A bad record raises `ValueError` with its position and the
    cause.
    """
    puzzles = []
    with progress(None, "loading", "puzzle") as bar:
        for puzzle in one_by_one(source):
            puzzles.append(puzzle)
            bar.update()
    return puzzles


def one_by_one(source: Source) -> Iterator[Puzzle]:
    source = DEFAULT_SET if source is None else source
    if isinstance(source, str) and source in (DEFAULT_SET, FIRST_SET):
        shipped = one_by_one(BUILT_IN.with_name(f"{source}.jsonl.gz"))
        return (Puzzle(p.id, p.board, AllSolutions(p.solutions)) for p in shipped)
    if isinstance(source, str | os.PathLike):
        return (_read(record, where) for where, record in read_records(source))
    return (_read(item, f"record {index}") for index, item in enumerate(_items(source)))


def _items(source: Any) -> Iterable[Any]:
    if isinstance(source, Puzzle):
        return [source]
    if hasattr(source, "itertuples"):
        # Iterating over a DataFrame gives its column names.
        rows = source.itertuples(index=False, name=None)
        columns = list(source.columns)
        if "id" not in columns and source.index.name == "id":
            rows, columns = source.itertuples(name=None), ["id", *columns]
        return (dict(zip(columns, row, strict=True)) for row in rows)
    if hasattr(source, "to_pylist"):
        return list(source.to_pylist())
    if hasattr(source, "keys"):
        if "puzzle_array" in source:
            return _rows(source) if _is_column(source["puzzle_array"]) else [source]
        if isinstance(source, Mapping):
            raise ValueError(
                f"puzzles has the keys {reprlib.repr(list(source))} and no puzzle_array; "
                "if these are a dataset's splits, choose one"
            )
    if hasattr(source, "with_format"):
        # In its other formats, a `Dataset` gives a table or tensors for each row.
        source = source.with_format(None)
    if isinstance(source, bytes) or not isinstance(source, Iterable):
        raise TypeError(
            f"puzzles must be a path, a table or an iterable of records, not {reprlib.repr(source)}"
        )
    return source


def _is_column(boards: Any) -> bool:
    """Whether this holds many boards. One board has its tokens two levels down."""
    try:
        return not isinstance(boards[0][0], str | numbers.Number | None)
    except (LookupError, TypeError):
        return False


def _rows(columns: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    count = len(columns["puzzle_array"])
    for name, column in columns.items():
        if isinstance(column, str) or not isinstance(column, Sized) or len(column) != count:
            raise ValueError(f"puzzle_array holds {count} boards, but {name} is not {count} values")
    return (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))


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
