"""Large and oddly cut files of records."""

import gzip
import io
import json
import tracemalloc
from unittest import mock

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.sparc.boards import corner_to_corner
from gridrush import sparc
from gridrush.sparc import library
from gridrush.sparc.puzzles import files, json_text

SMALL, LARGE = corner_to_corner(1, name="small"), corner_to_corner(4, name="large")
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=6,
)
RECORDS = st.lists(st.dictionaries(st.text(), VALUES, max_size=3), max_size=4)


def read_array(text, block):
    with mock.patch.object(json_text, "_BLOCK", block):
        return [record for _, record in json_text.read_array(io.StringIO(text))]


@settings(max_examples=150)
@given(RECORDS, st.none() | st.just(2), st.booleans(), st.integers(1, 40), st.integers(0))
def test_an_array_reads_alike_wherever_it_is_cut(records, indent, in_ascii, block, length):
    text = json.dumps(records, indent=indent, ensure_ascii=in_ascii)
    assert read_array(text, block) == records
    for damaged in (text[: length % len(text)], text + "]"):
        with pytest.raises(ValueError, match="holds one array"):
            read_array(damaged, block)


def test_a_fault_in_an_array_has_its_line():
    with pytest.raises(ValueError, match="line 4: Expecting value"):
        read_array('[\n{"a": 1},\n{"a":\n?}' + " " * 99, 4)


@pytest.mark.parametrize("name", ["a.jsonl", "a.json.gz", "a.parquet"])
def test_many_solutions_are_saved_and_load_again(tmp_path, name):
    puzzles = [SMALL, LARGE, SMALL]
    sparc.save(puzzles, tmp_path / name)
    assert sparc.load(tmp_path / name) == [puzzle.solved() for puzzle in puzzles]


def test_solutions_are_written_a_few_at_a_time(tmp_path, monkeypatch):
    monkeypatch.setattr(json_text, "_ITEMS_AT_ONCE", 10)
    puzzle = sparc.Puzzle(
        "a", LARGE.board, type(LARGE.solved().solutions)(["R" * 8 + "D" * 8] * 3000)
    )
    tracemalloc.start()
    sparc.save(puzzle, tmp_path / "a.jsonl")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < (tmp_path / "a.jsonl").stat().st_size / 2
    assert json.loads((tmp_path / "a.jsonl").read_text()) == puzzle.to_record()


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.parquet"])
def test_a_record_too_long_to_load_is_not_saved(tmp_path, monkeypatch, name):
    monkeypatch.setattr(library, "MAX_SAVED_POSITIONS", 1000)
    with pytest.raises(ValueError, match=r"puzzle large: its 8,512 solutions .* at most 1,000"):
        sparc.save([SMALL, LARGE], tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_the_longest_record_that_is_saved_is_short_enough_to_load():
    # On a board with this many paths they are long, so 20 positions overstate each one's overhead.
    solution = {"index": 10**6, "path": [{"x": 10, "y": 9}] * 20, "pathLength": 99}
    characters = len("".join(json_text.pieces(solution))) / 20
    assert characters * library.MAX_SAVED_POSITIONS < json_text.MAX_CHARACTERS


@pytest.mark.parametrize(
    ("name", "head", "filler", "message"),
    [
        ("a.json.gz", "[", "[],", "record 0: a record must have named fields"),
        ("a.json.gz", "[[", "[],", "record 0 holds more than 10,000 values"),
        ("a.json.gz", '[{"note": [', "0,", "record 0 holds more than 10,000 values"),
        ("a.jsonl.gz", "[", "{},", "line 1 holds more than 10,000 values"),
        ("a.jsonl.gz", "", "\n", "more than 10,000 blank lines"),
    ],
)
def test_a_small_file_that_unpacks_to_very_much_is_refused(
    tmp_path, monkeypatch, name, head, filler, message
):
    monkeypatch.setattr(json_text, "MAX_VALUES", 10_000)
    (tmp_path / name).write_bytes(gzip.compress(f"{head}{filler * 300_000}".encode(), 1))
    with pytest.raises(ValueError, match=message):
        sparc.load(tmp_path / name)


def test_so_is_a_parquet_file(tmp_path):
    zeros = pa.ListArray.from_arrays([0, 2_000_000], pa.repeat(0, 2_000_000))
    pq.write_table(pa.table({"note": zeros}), tmp_path / "a.parquet")
    with pytest.raises(ValueError, match=r"note.* holds more than 1,048,576 values a record"):
        sparc.load(tmp_path / "a.parquet")


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.parquet"])
def test_the_limits_on_records_and_characters(tmp_path, monkeypatch, name):
    sparc.save([SMALL] * 3, tmp_path / name)
    monkeypatch.setattr(files, "MAX_RECORDS", 2)
    for call in (sparc.load, lambda path: sparc.save([SMALL] * 3, path)):
        with pytest.raises(ValueError, match="at most 2 records"):
            call(tmp_path / name)
    monkeypatch.setattr(json_text, "MAX_VALUES", 100)
    monkeypatch.setattr(json_text, "MAX_CHARACTERS", 200)
    if "json" in name:
        with pytest.raises(ValueError, match="is longer than 200 characters"):
            sparc.load(tmp_path / name)
