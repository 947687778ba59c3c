import copy
import json
import pickle
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gridrush
from games.sparc.boards import corner_to_corner, plays_to_success, rows_of, small_puzzles
from gridrush import sparc
from gridrush.sparc.puzzles.moves import to_moves
from outside_data import recorded

SAMPLES = Path(__file__).parent / "samples"
PUZZLES = sparc.load(SAMPLES / "puzzles.jsonl")
RECORDS = [puzzle.to_record() for puzzle in PUZZLES]
ROWS = rows_of("S + +\n+ N +\n+ + E")


def test_real_records_are_written_back_field_for_field():
    for record in recorded("sparc_puzzles"):
        score = pytest.approx(record["difficulty_score"], abs=1e-12)
        assert sparc.Puzzle.from_record(record).to_record() == {**record, "difficulty_score": score}


def test_stored_samples_stay_readable():
    assert pickle.loads((SAMPLES / "puzzles.pickle").read_bytes()) == PUZZLES
    assert all(len(sparc.solve(puzzle)) == len(puzzle.solutions) > 0 for puzzle in PUZZLES)


def test_puzzles_are_immutable_and_free_to_copy():
    assert copy.deepcopy(PUZZLES)[0] is PUZZLES[0]
    assert pickle.loads(pickle.dumps(PUZZLES)) == PUZZLES
    with pytest.raises(AttributeError):
        PUZZLES[0].id = "other"


def test_loading_and_the_reference_need_no_core():
    code = (
        "import sys; sys.modules['gridrush._core'] = None\n"
        "from gridrush.sparc.puzzles import load\n"
        "from gridrush.sparc.reference_rules import check\n"
        "print(len(load()), check(load()[0], []).solved)"
    )
    assert subprocess.check_output([sys.executable, "-c", code]).split() == [b"500", b"False"]


@pytest.mark.parametrize("name", ["a.jsonl", "a.JSON", "a.jsonl.gz", "a.json.GZ", "a.Parquet"])
@pytest.mark.parametrize("puzzles", [PUZZLES, []])
def test_each_format_round_trips(tmp_path, name, puzzles):
    sparc.save(puzzles, tmp_path / name)
    assert sparc.load(tmp_path / name) == puzzles


def test_a_file_as_windows_saves_it(tmp_path):
    lines = [json.dumps({**record, "note": "é\u2028"}, ensure_ascii=False) for record in RECORDS]
    (tmp_path / "a.jsonl").write_bytes(("\r\n \r\n".join(lines) + "\r\n\r\n").encode("utf-8-sig"))
    assert sparc.load(tmp_path / "a.jsonl") == PUZZLES


def test_joined_files_that_each_have_a_byte_order_mark(tmp_path):
    parts = [f"{json.dumps(record)}\n".encode("utf-8-sig") for record in RECORDS]
    (tmp_path / "a.jsonl").write_bytes(b"".join([*parts, "".encode("utf-8-sig")]))
    assert sparc.load(tmp_path / "a.jsonl") == PUZZLES


def test_a_parquet_file_damaged_inside_is_named(tmp_path):
    sparc.save(PUZZLES, tmp_path / "a.parquet")
    content = (tmp_path / "a.parquet").read_bytes()
    (tmp_path / "a.parquet").write_bytes(content[:4] + bytes(200) + content[204:])
    with pytest.raises(ValueError, match=r"a\.parquet: it is not a readable Parquet file"):
        sparc.load(tmp_path / "a.parquet")


def test_columns():
    table = pa.Table.from_pylist(RECORDS)
    assert sparc.load(table) == sparc.load(table.to_pydict()) == PUZZLES
    assert sparc.load(pd.Series(PUZZLES)) == sparc.load(pd.Series(RECORDS)) == PUZZLES
    with pytest.raises(ValueError, match="holds 3 boards, but id is not 3 values"):
        sparc.load(table.to_pydict() | {"id": "abc"})


def test_tables(tmp_path):
    sparc.save(PUZZLES, tmp_path / "a.parquet")
    frame = pd.read_parquet(tmp_path / "a.parquet")
    assert sparc.load(frame) == sparc.load(frame.set_index("id")) == PUZZLES
    assert sparc.load(frame[frame.index != 1]) == [PUZZLES[0], *PUZZLES[2:]]
    assert sparc.load(frame.iloc[1]) == [PUZZLES[1]]
    sparse = sparc.load(pd.DataFrame([{"id": 12, "puzzle_array": ROWS}, {"puzzle_array": ROWS}]))
    assert [puzzle.id for puzzle in sparse] == ["12", sparc.load({"puzzle_array": ROWS})[0].id]


def test_a_hugging_face_dataset():
    datasets = pytest.importorskip("datasets")
    dataset = datasets.Dataset.from_list(RECORDS)
    for form in (None, "numpy", "pandas", "arrow"):
        assert sparc.load(dataset.with_format(form)) == PUZZLES
        assert sparc.load(dataset.with_format(form)[:2]) == PUZZLES[:2]
    with pytest.raises(ValueError, match="choose one"):
        sparc.load(datasets.DatasetDict(test=dataset))


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (None, "no puzzle_array"),
        ("S+E", "must be a list, not str"),
        (rows_of("S + +\n+ N\n+ + E"), "row 1 of puzzle_array has 2 tokens"),
        (rows_of("S + +\n+ N E"), "must be odd"),
        (rows_of("S + +\n+ o-X +\n+ + E"), r"at \(1, 1\), 'o-X' is not a SPaRC token"),
        (rows_of("S + G\n+ N +\n+ + E"), r"at \(2, 0\), 'G' cannot stand on a node"),
        (rows_of("S + +\n+ P-R-65536 +\n+ + E"), "no blocks"),
        (rows_of("S + +\n+ P-R-1048577 +\n+ + E"), "must be below"),
        (rows_of("S + S\n+ N +\n+ + E"), "one S, not 2"),
        (rows_of("S + + + +\n+ N E N +\n+ + + + +"), r"E at \(2, 1\) must be on the border"),
        ([["+"] * 17] * 3, "8x1 cells; the limit is 7x7"),
    ],
)
def test_a_bad_record_is_named_with_its_cause(rows, cause):
    with pytest.raises(ValueError, match=rf"record 1 \(id 'bad'\): .*{cause}"):
        sparc.load([RECORDS[0], {"id": "bad", "puzzle_array": rows}])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", b"\n{", "line 2 is not one JSON record"),
        ("a.jsonl", "{}".encode("utf-16"), "not UTF-8"),
        ("a.json", b"{}", "one array of records"),
        ("a.json", b"[" * 10**6, "recursion|overflow"),
        ("a.jsonl.gz", b"{}", "Not a gzipped file"),
        ("a.parquet", b"{}", "Parquet"),
        ("a.csv", b"", "must end in one of"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ValueError, match=f"{name}: .*({message})"):
        sparc.load(tmp_path / name)


@pytest.mark.parametrize("kept", [[], [0, 1, 2], [0, 0], range(11, -1, -1)], ids=str)
@pytest.mark.parametrize("counted", [False, True])
def test_a_saved_record_lists_every_solution_whatever_was_stored(kept, counted):
    record = corner_to_corner(2).to_record()
    assert record["solution_count"] == 12
    stored = {"solutions": [record["solutions"][index] for index in kept]}
    stored["solution_count"] = len(kept) if counted else None
    assert sparc.load(record | stored)[0].to_record() == record


def test_a_failed_save_keeps_the_old_file(tmp_path):
    sparc.save(PUZZLES, tmp_path / "a.jsonl")
    with pytest.raises(ValueError, match="record 1"):
        sparc.save([PUZZLES[0], {}], tmp_path / "a.jsonl")
    assert [sparc.load(file) for file in tmp_path.iterdir()] == [PUZZLES]


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text("SENG+.o*PYAR-016"),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["path", "x", "y"]), inner),
    max_leaves=8,
)


@settings(max_examples=300)
@given(st.sampled_from([*RECORDS[0], "token"]), JSON, st.integers(0, 2), st.integers(0, 2))
def test_a_damaged_record_is_refused_or_round_trips(field, value, x, y):
    record = {"puzzle_array": copy.deepcopy(ROWS), field: value}
    if field == "token":
        record["puzzle_array"][y][x] = value
    try:
        (puzzle,) = sparc.load([record])
    except ValueError as error:
        assert str(error).startswith("record 0")
    else:
        assert puzzle.puzzle_array == record["puzzle_array"]


@settings(max_examples=200)
@given(small_puzzles(), st.integers(0, 10**6), st.binary(max_size=2))
def test_damaged_packed_boards_never_crash_the_core(puzzle, place, damage):
    place %= len(puzzle.board)
    board = puzzle.board[:place] + damage + puzzle.board[place + 1 :]
    with suppress(ValueError):
        damaged = sparc.Puzzle("damaged", board)
        solutions = sparc.solve(damaged)
        env = gridrush.make("env-SPaRC-v0", puzzles=damaged)
        assert all(plays_to_success(env, to_moves(damaged.start, path)) for path in solutions)


def test_records_from_a_hydra_configuration():
    create = pytest.importorskip("omegaconf").OmegaConf.create
    config = create({"all": RECORDS, "columns": pa.Table.from_pylist(RECORDS).to_pydict()})
    assert sparc.load(config.all) == sparc.load(config.columns) == PUZZLES
    assert sparc.load(config.all[0]) == PUZZLES[:1]
    assert gridrush.make("env-SPaRC-v0", puzzles=config.all).puzzles == tuple(PUZZLES)
    assert sparc.check(config.all[0], config.all[0].solutions[0].path).solved
    assert sparc.generate(2, 0, rules=create(["dots"]), exclude=config.all)
