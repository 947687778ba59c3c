"""Records in Parquet files."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import count, groupby
from pathlib import Path
from typing import Any

from gridrush.base.extras import import_extra
from gridrush.sparc.puzzles.json_text import MAX_VALUES, in_parts

MAX_SOLUTION_VALUES = 2**25
_ROWS = 1024

Record = Mapping[str, Any]


def read(path: Path) -> Iterator[tuple[str, Any]]:
    """The records, each after its place."""
    parquet = import_extra("pyarrow.parquet", "data")
    places = (f"record {index}" for index in count())
    with path.open("rb") as file:
        try:
            table = parquet.ParquetFile(file)
            for index in range(table.num_row_groups):
                rows = _rows_at_once(table.metadata.row_group(index))
                for batch in table.iter_batches(rows, [index]):
                    yield from ((next(places), record) for record in batch.to_pylist())
        except (OSError, NotImplementedError) as error:
            raise ValueError(f"it is not a readable Parquet file: {error}") from None


def write(records: Iterable[Record], path: Path, like: Record | None) -> None:
    """With `like`, a record that shows the type of every field, no more than a part is held."""
    arrow, parquet = import_extra("pyarrow", "data"), import_extra("pyarrow.parquet", "data")
    if like is None:
        parts = [
            arrow.Table.from_struct_array(arrow.array(part)) for part in in_parts(iter(records))
        ]
        whole = arrow.concat_tables(parts or [arrow.table({})], promote_options="permissive")
        parquet.write_table(whole, path)
        return
    schema = arrow.Table.from_pylist([like]).schema
    with parquet.ParquetWriter(path, schema) as writer:
        for is_long, run in groupby(records, _has_iterator):
            if is_long:
                for record in run:
                    columns = [_cell(arrow, record[field.name], field.type) for field in schema]
                    writer.write_table(arrow.table(columns, schema=schema))
            else:
                for part in in_parts(run):
                    writer.write_table(arrow.Table.from_pylist(part, schema))


def _rows_at_once(group: Any) -> int:
    """Repeats take no room in a file, so a group's values are counted before any is read."""
    most = 1
    for column in map(group.column, range(group.num_columns)):
        each = column.num_values // max(group.num_rows, 1)
        limit = (
            MAX_SOLUTION_VALUES if column.path_in_schema.startswith("solutions.") else MAX_VALUES
        )
        if each > limit:
            raise ValueError(f"{column.path_in_schema!r} holds more than {limit:,} values a record")
        most = max(most, each)
    return max(1, min(_ROWS, MAX_VALUES // most))


def _has_iterator(record: Record) -> bool:
    return any(isinstance(value, Iterator) for value in record.values())


def _cell(arrow: Any, value: Any, kind: Any) -> Any:
    """A column of one row."""
    if not isinstance(value, Iterator):
        return arrow.array([value], kind)
    items = arrow.concat_arrays([arrow.array(part, kind.value_type) for part in in_parts(value)])
    return arrow.ListArray.from_arrays([0, len(items)], items)
