"""The rules of the environment, its expert and its snapshots."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gridrush
from games.sparc.boards import corner_to_corner, puzzle_of, small_puzzles
from gridrush import sparc
from gridrush.sparc.options import BASE_PLANES, CHANNELS
from harness import assert_same, play
from outside_data import digest, recorded

ID = "env-SPaRC-v0"
both = pytest.mark.parametrize(
    "make", [gridrush.make, gridrush.reference.make], ids=["core", "reference"]
)

# Its one solution is LDDRRDDRR.
PUZZLE = puzzle_of("""
    + S   + +   +
    + C-R + *-R +
    + +   + G   +
    + o-K + o-W +
    + +   . +   E
""")


def started(make, puzzle=PUZZLE, **options):
    env = make(ID, puzzles=[puzzle], **options)
    env.reset()
    return env


def walk(env, moves):
    return [env.step("RULD".index(move)) for move in moves]


def rewards(env, moves):
    return [result[1] for result in walk(env, moves)]


@both
def test_the_recorded_episodes_of_the_original(make):
    puzzles = [puzzle.solved() for puzzle in sparc.load(recorded("sparc_puzzles"))]
    envs = {back: make(ID, puzzles=puzzles, traceback=back) for back in (False, True)}

    def assert_matches(observation, info, expected):
        planes = [observation["base"][name] for name in BASE_PLANES]
        stack = np.array([*planes, observation["color"], observation["additional_info"]], np.int32)
        lattice = stack[:, : info["grid_y_size"], : info["grid_x_size"]]
        assert digest(lattice) == expected["obs_sha1"]
        assert info["legal_actions"] == expected["legal_actions"]

    episodes = recorded("sparc_episodes")
    assert len(episodes) == 122
    for episode in episodes:
        env = envs[episode["traceback"]]
        assert_matches(*env.reset(options={"puzzle_id": episode["id"]}), episode)
        for step in episode["steps"]:
            observation, _, terminated, truncated, info = env.step(step["action"])
            assert_matches(observation, info, step)
            assert info["agent_location"].tolist() == step["agent_location"]
            assert info["Rewards"]["outcome_reward"] == step["outcome_reward"]
            assert (terminated or truncated) == step["ended"]


@both
def test_progress_is_paid_once(make):
    assert rewards(started(make), "LDDRRDDRR") == [0.01] * 8 + [1]
    assert rewards(started(make), "LUUR") == [0.01, 0, 0, 0]
    back_and_forth = rewards(started(make, traceback=True), "RLLDUDDDUR")
    assert back_and_forth == [0, 0, 0.01, 0.01, 0, 0, 0.01, 0, 0, 0.01]


@both
def test_the_ways_to_fail(make):
    def ending(moves, puzzle=PUZZLE, **options):
        _, *outcome, info = walk(started(make, puzzle, **options), moves)[-1]
        return *outcome, info["reached_target"]

    assert ending("RRRDDDD") == (-1, True, False, True)
    assert ending("RDDLLUU") == (-1, True, False, False)
    assert ending("RDDLLUU", traceback=True) == (0, False, False, False)
    assert ending("LUU", max_steps=3) == (-1, False, True, False)
    assert ending("LDDRRDDRR", max_steps=9) == (1, True, False, True)
    assert ending("LUU", max_episode_steps=3) == (0, False, True, False)
    assert ending("R", puzzle_of("S G +\nG N +\n+ + E")) == (-1, True, False, False)


@both
def test_text_shows_the_path_and_undoing_restores_the_tokens(make):
    env = started(make, puzzle_of("S . +\n+ P-R-16 +\n+ + E"), observation="text", traceback=True)
    tops = ["".join(json.loads(result[0])[0]) for result in walk(env, "URRLL")]
    assert tops == ["S.+", "VL+", "VVL", "VL+", "S.+"]
    assert env.reset()[0] == '[["S",".","+"],["+","P-R-16","+"],["+","+","E"]]'


@both
def test_tensor_channels(make):
    puzzle = puzzle_of("S + + + +\n+ Y-B-69920 + C-K +\n+ + + + E")
    tensor = make(ID, puzzles=[puzzle, corner_to_corner(2)], observation="tensor").reset()[0]

    def channels(x, y):
        return {CHANNELS[channel] for channel in np.flatnonzero(tensor[:, y, x])}

    assert channels(0, 0) == {"visited", "agent_location"}
    assert channels(1, 1) == {"gaps", "ylop", "blue", "block_0_1", "block_1_0", "block_2_0"}
    assert channels(3, 1) == {"gaps", "triangle", "black", "count_3"}
    assert channels(0, 4) == {"gaps"}


def test_a_single_environment_judges_its_path():
    env = started(gridrush.make)
    walk(env, "RR")
    assert (env.puzzle, env.path) == (PUZZLE, [(1, 0), (2, 0), (3, 0)])
    assert str(env.check()) == "not solved: end at (3, 0)"


def test_a_path_over_the_largest_board_survives_a_snapshot():
    rows = corner_to_corner(7).puzzle_array
    rows[0][0], rows[-1][-1] = "+", "+"
    rows[0][1], rows[14][1] = "S", "E"
    for y in range(1, 14, 2):
        rows[y][2:13:2] = ["G"] * 6
    puzzle = sparc.Puzzle.from_record({"puzzle_array": rows})
    env, twin = started(gridrush.make, puzzle), started(gridrush.make, puzzle)
    last = walk(env, "R" * 13 + ("DD" + "L" * 14 + "DD" + "R" * 14) * 3 + "DD" + "L" * 13)[-1]
    twin.set_state(env.get_state())
    assert last[1] == 1
    assert_same(twin.observe(), last[0])


@pytest.mark.parametrize("name", ["sparc_puzzles", "sparc_corner_cases", None])
@pytest.mark.parametrize("traceback", [False, True])
def test_the_expert_solves_every_puzzle(name, traceback):
    puzzles = sparc.load(name and recorded(name))
    rows = len(puzzles)
    batch = gridrush.make_vec(
        ID, rows, puzzles=puzzles, traceback=traceback, autoreset_mode="Disabled"
    )
    batch.reset()
    astray = np.random.default_rng(0).integers(4, size=(12 if traceback else 0, rows))
    lost = batch.rollout(astray).terminations.any(axis=0)
    for _ in range(140):
        info = batch.step(batch.expert_actions())[4]
    assert (info["is_success"] | lost).all()
    assert lost.mean() < 0.2
    assert info["solution_count"].tolist() == [len(puzzle.solutions) for puzzle in puzzles]


def test_off_every_solution_the_expert_moves_legally():
    env = started(gridrush.make)
    *_, info = walk(env, "RD")[-1]
    assert [env.expert_action()] == info["legal_actions"]


@given(small_puzzles(), st.integers(0, 2**32), st.booleans())
def test_the_core_equals_the_reference_near_solutions(puzzle, seed, traceback):
    options = {"puzzle": puzzle, "traceback": traceback, "max_steps": 40}
    core, twin = started(gridrush.make, **options), started(gridrush.make, **options)
    reference = started(gridrush.reference.make, **options)
    chance = np.random.default_rng(seed)
    for _ in range(60):
        twin.set_state(core.get_state())
        action = twin.expert_action() if chance.random() < 0.7 else chance.integers(4)
        expected = play(reference, [action])
        assert_same(play(core, [action]), expected)
        assert_same(play(twin, [action]), expected)


def forged(env, **changes):
    """The environment's snapshot with other game words, and a checksum that matches them."""
    words = env.get_state()[0].tolist()[:-1]
    for name, value in changes.items():
        index = ["puzzle", "steps", "best", "event", "length", "moves"].index(name)
        words[gridrush._core.STREAM_OFFSET + 4 + index] = value
    checksum = 0x9E3779B9
    for word in words:
        checksum ^= word
        checksum = (checksum << 13 | checksum >> 19) * 0x85EBCA6B % 2**32
    return [*words, checksum]


def packed(moves):
    actions = sum("RULD".index(move) << 2 * i for i, move in enumerate(moves))
    return {"length": len(moves), "moves": actions, "steps": 50}


@pytest.mark.parametrize("traceback", [False, True])
@pytest.mark.parametrize(
    "changes",
    [
        *({"puzzle": 1}, {"puzzle": 2**32 - 1}, {"steps": 1}, {"steps": 201}, {"steps": 200}),
        *({"best": 1}, {"best": 3}, {"best": 258}, {"best": 10, "steps": 99}),
        *({"event": 2}, {"event": 3}, {"event": 4}, {"event": 257}),
        *({"length": 1, "best": 1}, {"length": 129}, {"length": 258}),
        *(packed(moves) | {"event": 0, "best": 0} for moves in ("U", "D", "RDDR", "RL")),
        *(packed("RRRDDDD") | {"best": 0, "event": event} for event in (0, 2)),
        packed("RRRDDDDL") | {"best": 0, "event": 0},
    ],
    ids=str,
)
def test_an_impossible_snapshot_is_refused(changes, traceback):
    env = started(gridrush.make, traceback=traceback)
    walk(env, "LD")
    env.set_state(forged(env, steps=5))
    with pytest.raises(ValueError, match="impossible state"):
        env.set_state(forged(env, **({"steps": 2} | changes)))
