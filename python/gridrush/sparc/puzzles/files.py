"""Records in JSON Lines, JSON and Parquet files."""

from __future__ import annotations

import gzip
import io
import os
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from gridrush.base.files import whole_file
from gridrush.sparc.puzzles import json_text, parquet
from gridrush.sparc.puzzles.parquet import Record

FilePath = str | os.PathLike[str]

MAX_RECORDS = 10**7
_FORMATS = (".jsonl", ".jsonl.gz", ".json", ".json.gz", ".parquet")


def format_of(path: FilePath) -> str:
    for suffix in _FORMATS:
        if Path(path).name.lower().endswith(suffix):
            return suffix
    raise ValueError(f"{path}: the name must end in one of {', '.join(_FORMATS)}")


def read_records(path: FilePath) -> Iterator[tuple[str, Any]]:
    """Each record, after the words that tell a reader where it is."""
    suffix = format_of(path)
    try:
        for place, record in _limited(_read(Path(path).expanduser(), suffix)):
            yield f"{path}, {place}", record
    except UnicodeDecodeError:
        raise ValueError(f"{path}: it is not UTF-8 text; save it as UTF-8") from None
    except (ValueError, EOFError, gzip.BadGzipFile, zlib.error, RecursionError) as error:
        raise ValueError(f"{path}: {error}") from None


def write_records(records: Iterable[Record], path: FilePath, like: Record | None = None) -> None:
    """Write the file whole or not at all. Equal records give equal text.

    If all records have the fields and types of `like`, a long list in them may be an iterator.
    """
    suffix = format_of(path)
    with whole_file(path) as scratch, ExitStack() as stack:
        if suffix == ".parquet":
            parquet.write(_limited(records), scratch, like)
            return
        binary: Any = stack.enter_context(scratch.open("wb"))
        if suffix.endswith(".gz"):
            binary = stack.enter_context(gzip.GzipFile("", "wb", 6, binary, mtime=0))
        text = stack.enter_context(io.TextIOWrapper(binary, encoding="utf-8", newline="\n"))
        is_array = not suffix.startswith(".jsonl")
        text.write("[" if is_array else "")
        for index, record in enumerate(_limited(records)):
            text.write(f"{',' if index else ''}\n" if is_array else "")
            text.writelines(json_text.pieces(record))
            text.write("" if is_array else "\n")
        text.write("\n]\n" if is_array else "")


def _read(file: Path, suffix: str) -> Iterator[tuple[str, Any]]:
    if suffix == ".parquet":
        yield from parquet.read(file)
        return
    opener = gzip.open if suffix.endswith(".gz") else open
    read = json_text.read_lines if suffix.startswith(".jsonl") else json_text.read_array
    with opener(file, "rt", encoding="utf-8-sig") as text:
        yield from read(text)


def _limited(records: Iterable[Any]) -> Iterator[Any]:
    for index, record in enumerate(records):
        if index == MAX_RECORDS:
            raise ValueError(f"a file holds at most {MAX_RECORDS:,} records")
        yield record
