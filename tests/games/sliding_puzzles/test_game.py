import itertools
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gridrush
from gridrush import sliding_puzzles
from outside_data import digest, outside_path, recorded
from stats import assert_follows

ID = "SlidingPuzzles-v0"
ALMOST = [[1, 2, 3], [4, 5, 6], [7, -1, 8]]


@pytest.mark.parametrize("make", [gridrush.make, gridrush.reference.make])
def test_recorded_episodes(make):
    for record in recorded("sliding_episodes"):
        env = make(ID, image_folder=outside_path("pattern"), **record["kwargs"])
        assert digest(env.reset(options={"state": record["state"]})[0]) == record["obs_sha1"]
        for step in record["steps"]:
            observation, *outcome, info = env.step(step["action"])
            assert outcome == [step["reward"], step["terminated"], step["truncated"]]
            assert info["state"].ravel().tolist() == step["state"]
            assert digest(observation) == step["obs_sha1"]


@pytest.mark.parametrize(
    ("options", "action", "reward"),
    [
        ({}, 2, 10),
        ({}, 0, -1),
        ({}, 3, -2 / 26),
        ({}, 2**70, -1 / 26),
        ({}, -1, -1 / 26),
        ({"count_blank": True}, 3, -4 / 30),
        ({"invalid_move_reward": None}, 0, -1 / 26),
        ({"reward_mode": "percent_solved"}, 3, -2 / 8),
        ({"sparse_rewards": True}, 3, -0.1),
        ({"circular_actions": True}, 0, -3 / 26),
    ],
)
def test_rewards(options, action, reward):
    env = sliding_puzzles.make(w=3, **options)
    env.reset(options={"state": ALMOST})
    assert env.step(action)[1:3] == (reward, reward == 10)


def test_a_win_does_not_outlive_its_episode():
    env = sliding_puzzles.make(w=3)
    env.reset(options={"state": ALMOST})
    assert env.step(2)[4]["is_success"]
    assert env.reset(options={"state": ALMOST})[1]["last_action"] == 4
    _, reward, terminated, _, info = env.step(0)
    assert (reward, terminated, info["is_success"], info["last_action"]) == (-1, False, False, 0)


def boards(rows, **options):
    observations = gridrush.make_vec(ID, rows, blank_value=0, **options).reset(seed=0)[0]
    return Counter(map(tuple, observations.reshape(rows, -1).tolist()))


def distances_from_solved(w, h):
    """A search that shares nothing with the core or the reference."""
    distances = {(*range(1, w * h), 0): 0}
    queue = list(distances)
    for board in queue:
        blank = board.index(0)
        for cell in range(w * h):
            if abs(cell // w - blank // w) + abs(cell % w - blank % w) == 1:
                moved = list(board)
                moved[blank], moved[cell] = board[cell], 0
                if distances.setdefault(tuple(moved), -1) < 0:
                    distances[tuple(moved)] = distances[board] + 1
                    queue.append(tuple(moved))
    return distances


@pytest.mark.parametrize(("w", "h"), [(2, 2), (3, 2), (2, 3), (1, 2), (5, 1), (1, 4)])
def test_the_fast_shuffle_is_uniform_over_unsolved_solvable_boards(w, h):
    distances = distances_from_solved(w, h)
    assert_follows(boards(100_000, w=w, h=h), {board: 1 for board in distances if distances[board]})
    env = sliding_puzzles.make(w=w, h=h, blank_value=0)
    for board in itertools.permutations(range(w * h)):
        if board in distances:
            assert env.reset(options={"state": board})[0].ravel().tolist() == list(board)
        else:
            with pytest.raises(ValueError, match="solvable"):
                env.reset(options={"state": board})


def test_the_serial_shuffle_draws_uniformly_and_never_undoes():
    three_moves = boards(60_000, w=3, h=2, shuffle_mode="serial", shuffle_steps=3)
    blanks = Counter()
    for board, count in three_moves.items():
        assert distances_from_solved(3, 2)[board] == 3
        blanks[board.index(0)] += count
    # From cell 5: by 2 and 1 to 0 or 4; by 4 and 3 to 0; by 4 and 1 to 0 or 2.
    assert_follows(blanks, {0: 2 + 2 + 1, 4: 2, 2: 1})


def test_where_the_serial_shuffle_stops():
    serial = {"shuffle_mode": "serial"}
    assert set(boards(9, w=2, shuffle_steps=0, **serial)) == {(1, 2, 3, 0)}
    # Twelve moves round a 2×2 board solve it again, so a thirteenth follows.
    assert set(boards(99, w=2, shuffle_steps=12, **serial)) == {(1, 2, 0, 3), (1, 0, 3, 2)}
    assert set(boards(9, w=3, h=1, shuffle_steps=3, **serial)) == {(1, 0, 2)}
    envs = gridrush.make_vec(ID, 500, w=3, shuffle_target_reward=-0.25, **serial)
    envs.reset(seed=0)
    assert set(envs.step(np.full(500, 4))[1]) == {np.float32(-7 / 26)}


def test_the_seed_option_seeds_the_first_reset_only():
    env, seeded = sliding_puzzles.make(w=4, seed=0), sliding_puzzles.make(w=4)
    assert np.array_equal(env.reset()[0], seeded.reset(seed=0)[0])
    assert np.array_equal(env.reset()[0], seeded.reset()[0])
    envs = gridrush.make_vec(ID, 2, w=4, seed=0)
    assert np.array_equal(envs.reset()[0][1], seeded.reset(seed=envs.row_seeds(0)[1])[0])


@pytest.mark.parametrize(
    "state", [[[1, 2], [3, 0]], [[1, 1], [2, -1]], [[1, 2, 3, -1]], [[1, 2], [3]], "123", [1.5] * 4]
)
def test_a_malformed_board_is_refused(state):
    with pytest.raises(ValueError, match="state must be"):
        sliding_puzzles.make(w=2).reset(options={"state": state})


def test_state_and_ansi_rendering():
    env, text = sliding_puzzles.make(w=3), sliding_puzzles.make(w=3, render_mode="ansi")
    for each in (env, text):
        each.reset(options={"state": ALMOST})
    assert env.render().tolist() == ALMOST
    assert text.render() == "1 2 3\n4 5 6\n7 . 8\n"


def test_frames_have_the_render_size_or_are_the_observation():
    for options, shape in (({}, (32, 32, 3)), ({"render_size": (50, 7)}, (7, 50, 3))):
        env = sliding_puzzles.make(w=16, render_mode="rgb_array", **options)
        env.reset()
        assert env.render().shape == shape
    env = sliding_puzzles.make(w=3, variation="image", render_mode="rgb_array")
    assert np.array_equal(env.reset()[0], env.render())


def test_shuffle_render_shows_each_move_and_changes_nothing(monkeypatch):
    options = {"w": 3, "shuffle_mode": "serial", "shuffle_steps": 5}
    env = sliding_puzzles.make(render_mode="human", shuffle_render=True, **options)
    plain = sliding_puzzles.make(**options)
    shown = []
    monkeypatch.setattr(env, "_show", shown.extend)
    for seed in (3, None):
        shown.clear()
        assert np.array_equal(env.reset(seed=seed)[0], plain.reset(seed=seed)[0])
        assert len({str(state.tiles) for state in shown}) == 5
        assert shown[4:] == plain.game_states() * 2


def moves_to_solve(envs, most):
    moves = np.zeros(envs.num_envs, int)
    solved = np.zeros(envs.num_envs, bool)
    while not solved.all():
        moves += ~solved
        assert moves.max() <= most
        solved = envs.step(envs.expert_actions())[2]
    return moves


def test_the_expert_is_optimal_on_all_3x3_boards():
    envs = gridrush.make_vec(ID, 3_000_000, w=3, autoreset_mode="Disabled")
    tiles = envs.reset(seed=0)[0].reshape(-1, 9).clip(0)
    rows = np.unique(tiles @ 9 ** np.arange(9), return_index=True)[1]
    assert len(rows) == 181_440 - 1
    distinct = gridrush.make_vec(ID, len(rows), w=3, autoreset_mode="Disabled")
    distinct.set_state(envs.get_state(rows))
    moves = moves_to_solve(distinct, 31)
    assert moves.max() == 31
    assert round(moves.sum() / 181_440, 4) == 21.9724


@given(st.integers(1, 7), st.integers(2, 7), st.booleans(), st.booleans())
def test_the_expert_finishes_any_board(w, h, turn, circular):
    w, h = (h, w) if turn else (w, h)
    options = {"circular_actions": circular, "shuffle_mode": "serial" if circular else "fast"}
    envs = gridrush.make_vec(
        ID, 50, w=w, h=h, autoreset_mode="Disabled", max_episode_steps=None, **options
    )
    envs.reset(seed=0)
    assert moves_to_solve(envs, 2000).min() >= 1


def test_the_expert_finishes_the_largest_board():
    envs = gridrush.make_vec(ID, 8, w=16, autoreset_mode="Disabled", max_episode_steps=None)
    envs.reset(seed=0)
    assert moves_to_solve(envs, 20_000).min() > 1000


@pytest.mark.parametrize(
    ("options", "missing"),
    [
        ({"image_folder": "photos"}, 'variation="image"'),
        ({"channels_first": True, "variation": "onehot"}, 'variation="image"'),
        ({"shuffle_steps": 100}, 'shuffle_mode="serial"'),
        ({"move_reward": -1}, "sparse_rewards=True"),
    ],
)
def test_an_option_without_effect_names_what_it_needs(options, missing):
    for make in (gridrush.make, gridrush.make_vec, gridrush.reference.make):
        with pytest.warns(
            UserWarning, match=f"{next(iter(options))} has no effect without {missing}"
        ):
            make(ID, **options)


def test_a_million_expert_episodes_take_the_known_mean():
    result = gridrush.evaluate(ID, "expert", 1_000_000)
    assert result.lengths.mean() == pytest.approx(21.9724 * 181_440 / 181_439, abs=0.012)
    assert result.success_rate == 1
