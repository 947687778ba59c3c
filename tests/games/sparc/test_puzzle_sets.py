"""How an environment takes its puzzles, orders them and finds their solutions."""

import copy
import gzip
import json
import pickle
import pickletools
from pathlib import Path

import gymnasium
import numpy as np
import pandas as pd
import psutil
import pytest
from gymnasium.envs.registration import EnvSpec
from hypothesis import given

import gridrush
from games.sparc.boards import corner_to_corner, small_puzzles
from gridrush import sparc
from gridrush.sparc import reference_search
from harness import assert_same, play
from outside_data import recorded

ID = "env-SPaRC-v0"
SAMPLES = Path(__file__).parent / "samples"
FIVE = sparc.generate(5, seed=4, width=2, height=3)
RECORDS = [puzzle.to_record() for puzzle in FIVE]


def test_puzzles_come_in_order():
    env = gridrush.make(ID, puzzles=FIVE)
    resets = [{}, {}, {"seed": 9}, {}, {"options": {"puzzle_id": FIVE[3].id}}, {}, {"seed": 2**70}]
    shown = [env.reset(**given)[1]["puzzle_index"] for given in resets]
    assert shown == [0, 1, 4, 0, 3, 4, 2**70 % 5]
    batch = gridrush.make_vec(ID, 7, puzzles=FIVE)
    assert batch.reset()[1]["puzzle_index"].tolist() == [0, 1, 2, 3, 4, 0, 1]
    assert batch.reset()[1]["puzzle_index"].tolist() == [1, 2, 3, 4, 0, 1, 2]


def test_shuffle_draws_uniformly():
    batch = gridrush.make_vec(ID, 5000, puzzles=FIVE, shuffle=True)
    first, second = batch.reset(seed=0)[1]["puzzle_index"], batch.reset()[1]["puzzle_index"]
    assert np.abs(np.bincount(5 * first + second) - 200).max() < 60


def test_picking_a_puzzle():
    env = gridrush.make(ID, puzzles=[RECORDS[0], RECORDS[1] | {"id": 12}, RECORDS[2] | {"id": 12}])
    assert env.reset(options={"puzzle_id": 12})[1]["puzzle_index"] == 1
    for options, message in [
        ({"puzzle_index": 3}, "puzzle_index must be an integer from 0 to 2, not 3"),
        ({"puzzle_id": "13"}, "puzzle_id must be the id of one"),
        ({"puzzle_id": "12", "puzzle_index": 1}, "not both"),
    ]:
        with pytest.raises(ValueError, match=message):
            env.reset(options=options)


def test_a_data_frame_of_the_real_dataset():
    table = pd.DataFrame(recorded("sparc_puzzles")).query("difficulty_level > 2")
    env = gymnasium.make(f"gridrush:{ID}", puzzles=table, traceback=False, max_steps=200)
    for record in table.itertuples():
        info = env.reset()[1]
        shown = info["puzzle_id"], info["difficulty"], info["solution_count"]
        assert shown == (record.id, record.difficulty_level, record.solution_count)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("form", [list, pd.DataFrame, lambda records: (r for r in records)])
def test_a_spec_holds_the_loaded_puzzles(form):
    env = gymnasium.make(ID, puzzles=form(RECORDS))
    assert copy.deepcopy(env.spec).kwargs["puzzles"] is env.unwrapped.puzzles
    assert_same(gymnasium.make(env.spec).reset(seed=3), env.reset(seed=3))
    assert_same(pickle.loads(pickle.dumps(env)).reset(seed=3), env.reset(seed=3))
    batch = gymnasium.make_vec(ID, 2, puzzles=form(RECORDS))
    assert_same(gymnasium.make_vec(batch.spec).reset(seed=3), batch.reset(seed=3))


@pytest.mark.parametrize("form", [list, pd.DataFrame, iter, sparc.load, lambda rows: rows[0]])
def test_a_spec_goes_through_json(form):
    env = gymnasium.make(ID, puzzles=form(RECORDS), shuffle=True, max_episode_steps=9)
    batch = gymnasium.make_vec(ID, 2, puzzles=form(RECORDS))
    for first, make in ((env, gymnasium.make), (batch, gymnasium.make_vec)):
        for source in (first, pickle.loads(pickle.dumps(first))):
            again = make(EnvSpec.from_json(source.spec.to_json()))
            assert_same(again.reset(seed=3), first.reset(seed=3))
            assert_same(again.unwrapped.get_state(), first.unwrapped.get_state())


def test_the_first_built_in_set_is_kept_whole():
    first = sparc.load("builtin-0.1")
    assert [sparc.Puzzle(puzzle.id, puzzle.board).solved() for puzzle in first] == first
    assert len(first) == 500


@pytest.mark.parametrize("make", [gridrush.make, lambda id, **o: gridrush.make_vec(id, 1, **o)])
def test_a_snapshot_of_the_first_built_in_set_names_it(make):
    stored = json.loads((SAMPLES / "default.1.json").read_text())
    env = make(ID)
    for call in (env.set_state, env.observe):
        with pytest.raises(ValueError, match=r'make the environment with puzzles="builtin-0\.1"'):
            call(stored["snapshot"])
    with pytest.raises(ValueError, match="with other options"):
        make(ID, traceback=True).set_state(stored["snapshot"])
    env = make(ID, puzzles="builtin-0.1")
    env.set_state(stored["snapshot"])
    assert env.get_state().tolist() == stored["snapshot"]


def test_a_default_environment_that_release_0_1_pickled_continues():
    stored = json.loads((SAMPLES / "default.1.json").read_text())
    env, batch = pickle.loads(gzip.decompress((SAMPLES / "default.1.pickle.gz").read_bytes()))
    for again in (gymnasium.make(EnvSpec.from_json(env.spec.to_json())), copy.deepcopy(env)):
        again.unwrapped.set_state(stored["snapshot"])
        assert again.spec.kwargs["puzzles"] == "builtin-0.1"
    assert gymnasium.make_vec(batch.spec).puzzles == batch.puzzles == env.unwrapped.puzzles
    steps = [env.step(action) for action in stored["actions"]]
    assert [step[1] for step in steps] == pytest.approx(stored["rewards"])
    assert env.reset()[1]["puzzle_id"] == stored["next_id"]


def test_a_pickle_carries_its_puzzles_as_plain_data(tmp_path):
    sparc.save(FIVE, tmp_path / "five.jsonl")
    env = gridrush.make(ID, puzzles=tmp_path / "five.jsonl")
    (tmp_path / "five.jsonl").unlink()
    stored = pickle.dumps(env)
    assert pickle.loads(stored).puzzles == tuple(FIVE)
    assert not [word for _, word, _ in pickletools.genops(stored) if "config.sparc" in str(word)]


@pytest.mark.parametrize("kept", [slice(0), slice(1), slice(None, None, -1)])
def test_a_partial_list_of_solutions_changes_nothing(kept):
    whole = corner_to_corner(2).to_record()
    solutions = whole["solutions"][kept]
    partial = whole | {"solutions": solutions, "solution_count": len(solutions)}
    actions = np.random.default_rng(0).integers(4, size=300)
    results = []
    for record in (whole, partial):
        env, batch = gridrush.make(ID, puzzles=record), gridrush.make_vec(ID, 300, puzzles=record)
        results.append([env.reset(), play(env, actions), batch.reset(), batch.step(actions)])
    assert_same(*results)
    assert results[1][0][1]["solution_count"] == 12
    reference = gridrush.reference.make(ID, puzzles=partial)
    assert_same([reference.reset(), play(reference, actions)], results[0][:2])


def test_a_runaway_search_names_the_puzzle_and_changes_nothing():
    vast = corner_to_corner(6, name="vast")
    with pytest.raises(sparc.SearchLimitError, match="puzzle vast"):
        gridrush.make(ID, puzzles=[vast])
    puzzles = [FIVE[0], sparc.Puzzle("vast", vast.board, ("R" * 12 + "D" * 12,))]
    with pytest.raises(sparc.SearchLimitError, match="puzzle vast"):
        gridrush.make_vec(ID, 2, puzzles=puzzles)
    env = gridrush.make(ID, puzzles=puzzles)
    env.reset()
    before = env.get_state()
    with pytest.raises(sparc.SearchLimitError, match="puzzle vast"):
        env.reset(seed=1)
    assert_same(env.get_state(), before)


@given(small_puzzles())
def test_the_reference_search_equals_the_solver(puzzle):
    assert reference_search.solve(puzzle) == sparc.solve(puzzle)


def test_the_reference_search_gives_up(monkeypatch):
    monkeypatch.setattr(reference_search, "MAX_STEPS", 100)
    with pytest.raises(ValueError, match="puzzle blank: the reference gave up"):
        gridrush.reference.make(ID, puzzles=corner_to_corner(3).to_record()).reset()
    env = gridrush.reference.make(ID, puzzles=corner_to_corner(3).solved())
    assert env.reset()[1]["solution_count"] == 184


def test_rows_clones_and_further_batches_share_100_000_puzzles():
    batch = gridrush.make_vec(ID, 1, puzzles=FIVE * 20_000)
    before = psutil.Process().memory_info().rss
    wide = gridrush.make_vec(ID, 1000, puzzles=batch.puzzles)
    clones = [copy.deepcopy(wide) for _ in range(4)]
    assert psutil.Process().memory_info().rss - before < 40 << 20
    assert clones[-1].reset(seed=99_001)[1]["puzzle_index"][-2:].tolist() == [99_999, 0]
