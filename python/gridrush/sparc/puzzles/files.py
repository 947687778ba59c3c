"""Records in JSON Lines, JSON and Parquet files."""

from __future__ import annotations

import gzip
import io
import json
import os
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

from gridrush.base.extras import import_extra
from gridrush.base.files import whole_file

FilePath = str | os.PathLike[str]

_FORMATS = (".jsonl", ".jsonl.gz", ".json", ".json.gz", ".parquet")
_PARQUET_ROWS = 1024
MAX_LINE = 2**28


def format_of(path: FilePath) -> str:
    for suffix in _FORMATS:
        if Path(path).name.lower().endswith(suffix):
            return suffix
    raise ValueError(f"{path}: the name must end in one of {', '.join(_FORMATS)}")


def read_records(path: FilePath) -> Iterator[tuple[str, Any]]:
    """Each record, after the words that tell a reader where it is."""
    suffix = format_of(path)
    file = Path(path).expanduser()
    try:
        if suffix == ".parquet":
            yield from _numbered(_read_parquet(file), path)
            return
        opener = gzip.open if suffix.endswith(".gz") else open
        with opener(file, "rt", encoding="utf-8-sig") as text:
            if suffix.startswith(".jsonl"):
                yield from _read_lines(text, path)
            else:
                yield from _numbered(_read_array(text), path)
    except UnicodeDecodeError:
        raise ValueError(f"{path}: it is not UTF-8 text; save it as UTF-8") from None
    except (ValueError, EOFError, gzip.BadGzipFile, zlib.error, RecursionError) as error:
        raise ValueError(f"{path}: {error}") from None


def write_records(records: Iterable[dict[str, Any]], path: FilePath) -> None:
    """Write the file whole or not at all. Equal records give equal text."""
    suffix = format_of(path)
    with whole_file(path) as scratch, ExitStack() as stack:
        if suffix == ".parquet":
            _write_parquet(iter(records), scratch)
            return
        binary: Any = stack.enter_context(scratch.open("wb"))
        if suffix.endswith(".gz"):
            binary = stack.enter_context(gzip.GzipFile("", "wb", 6, binary, mtime=0))
        text = stack.enter_context(io.TextIOWrapper(binary, encoding="utf-8", newline="\n"))
        lines = (json.dumps(record, separators=(",", ":")) for record in records)
        if suffix.startswith(".jsonl"):
            text.writelines(f"{line}\n" for line in lines)
        else:
            text.write("[")
            text.writelines(f"{',' if i else ''}\n{line}" for i, line in enumerate(lines))
            text.write("\n]\n")


def _numbered(records: Iterable[Any], path: FilePath) -> Iterator[tuple[str, Any]]:
    return ((f"{path}, record {index}", record) for index, record in enumerate(records))


def _read_lines(text: TextIO, path: FilePath) -> Iterator[tuple[str, Any]]:
    for number, line in enumerate(iter(lambda: text.readline(MAX_LINE + 1), ""), start=1):
        if len(line) > MAX_LINE:
            raise ValueError(f"line {number} is longer than {MAX_LINE} characters")
        line = line.removeprefix("\ufeff")  # Joined files keep each one's byte-order mark.
        if not line or line.isspace():
            continue
        try:
            record = json.loads(line)
        except json.JSONDecodeError as error:
            raise ValueError(
                f"line {number} is not one JSON record: {error.msg} at column {error.pos + 1}"
            ) from None
        yield f"{path}, line {number}", record


def _read_array(text: TextIO) -> list[Any]:
    advice = "a .json file holds one array of records, and a .jsonl file one record a line"
    try:
        records = json.load(text)
    except json.JSONDecodeError as error:
        raise ValueError(f"{error}; {advice}") from None
    if not isinstance(records, list):
        raise ValueError(advice)
    return records


def _read_parquet(path: Path) -> Iterator[Any]:
    parquet = import_extra("pyarrow.parquet", "data")
    with path.open("rb") as file:
        try:
            for batch in parquet.ParquetFile(file).iter_batches(_PARQUET_ROWS):
                yield from batch.to_pylist()
        except (OSError, NotImplementedError) as error:
            raise ValueError(f"it is not a readable Parquet file: {error}") from None


def _write_parquet(records: Iterator[dict[str, Any]], path: Path) -> None:
    arrow = import_extra("pyarrow", "data")
    chunks = iter(lambda: list(islice(records, _PARQUET_ROWS)), [])
    tables = [arrow.Table.from_pylist(chunk) for chunk in chunks] or [arrow.table({})]
    table = arrow.concat_tables(tables, promote_options="permissive")
    import_extra("pyarrow.parquet", "data").write_table(table, path)
