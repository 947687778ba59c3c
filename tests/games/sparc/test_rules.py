import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gridrush
from games.sparc.boards import (
    CROWD,
    complete_paths,
    corner_to_corner,
    plays_to_success,
    puzzle_of,
    small_puzzles,
)
from gridrush import sparc
from gridrush.sparc import reference_rules
from gridrush.sparc.puzzles.moves import to_moves, to_path
from outside_data import recorded

BOARD = puzzle_of("""
    S +   + +   +
    + o-R + o-B .
    + +   + G   +
    + *-K + A-R +
    + +   + +   E
""")


def faults(verdict):
    return sorted(verdict.violations)


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ([], [("end", (4, 4)), ("start", (0, 0))]),
        ([(1, 0)], [("end", (1, 0)), ("start", (1, 0))]),
        ([(0, 0), (4, 4)], [("jump", (4, 4))]),
        (to_path((0, 0), "RDDDDRRR"), [("cell", (1, 1)), ("cell", (1, 3))]),
        (to_path((0, 0), "DDRRRRDD"), [("gap", (3, 2))]),
        (to_path((0, 0), "LRRRRRDDDD"), [("off_board", (-1, 0)), ("revisit", (0, 0))]),
        (
            to_path((0, 0), "RRRRDDDD"),
            [("square", (1, 1)), ("square", (3, 1)), ("star", (1, 3))],
        ),
        (to_path((0, 0), "RRDDDDRR"), [("dot", (4, 1)), ("star", (1, 3)), ("triangle", (3, 3))]),
    ],
)
def test_a_verdict_names_each_broken_rule_and_its_place(path, expected):
    assert faults(sparc.check(BOARD, path)) == expected
    assert faults(reference_rules.check(BOARD, path)) == expected


def test_a_point_that_is_no_position_is_named():
    with pytest.raises(TypeError, match=r"path\[1\] must be a pair of whole numbers"):
        sparc.check(BOARD, [(0, 0), (0.5, 0)])
    assert ("off_board", (10**9, 0)) in sparc.check(BOARD, [(10**40, 0)]).violations


@given(small_puzzles(), st.lists(st.tuples(st.integers(-2, 8), st.integers(-2, 8)), max_size=9))
def test_any_sequence_gets_the_verdict_of_the_reference(puzzle, path):
    assert faults(sparc.check(puzzle, path)) == faults(reference_rules.check(puzzle, path))


@settings(max_examples=300)
@given(small_puzzles())
def test_checker_solver_and_environment_agree_with_the_reference_on_every_path(puzzle):
    env = gridrush.make("env-SPaRC-v0", puzzles=puzzle)
    accepted = []
    for path in complete_paths(puzzle):
        expected = reference_rules.check(puzzle, path)
        assert faults(sparc.check(puzzle, path)) == faults(expected)
        assert plays_to_success(env, to_moves(puzzle.start, path)) == expected.solved
        if expected.solved:
            accepted.append(path)
    assert sparc.solve(puzzle) == accepted


@pytest.mark.parametrize("name", ["sparc_puzzles", "sparc_corner_cases"])
def test_real_solutions_pass_and_random_paths_get_the_verdict_of_the_reference(name):
    rng = random.Random(0)
    for record in recorded(name):
        puzzle = sparc.Puzzle.from_record(record)
        for solution in record["solutions"]:
            assert sparc.check(puzzle, solution["path"]).solved
        for _ in range(5):
            path = next(complete_paths(puzzle, rng))
            verdict = sparc.check(puzzle, path)
            assert faults(verdict) == faults(reference_rules.check(puzzle, path))
            assert verdict.solved == (to_moves(puzzle.start, path) in puzzle.solutions)


def test_a_region_crowded_with_shapes_gets_a_refusal_and_no_verdict():
    puzzle = corner_to_corner(7, CROWD, name="crowd")
    with pytest.raises(sparc.SearchLimitError, match=r"puzzle crowd: .*crowded with shapes"):
        sparc.check(puzzle, to_path((0, 0), "R" * 14 + "D" * 14))


def test_many_equal_shapes_are_no_crowd():
    puzzle = corner_to_corner(7, ["P-R-17"] * 24 + ["P-R-1"])
    assert not sparc.check(puzzle, to_path((0, 0), "R" * 14 + "D" * 14)).solved
    assert sparc.check(corner_to_corner(7, ["P-R-1"] * 49), to_path((0, 0), "R" * 14 + "D" * 14))


def test_playing_a_crowded_puzzle_gives_the_verdicts_of_the_checker():
    symbols = ["Y-R-1", "Y-R-17", "Y-R-3"] + [f"P-R-{id}" for id in (1, 17, 3, 19, 35, 49)]
    puzzle = corner_to_corner(3, symbols)
    env = gridrush.make("env-SPaRC-v0", puzzles=puzzle)
    verdicts = {to_moves((0, 0), p): sparc.check(puzzle, p).solved for p in complete_paths(puzzle)}
    assert set(verdicts.values()) == {True, False}
    assert {moves: plays_to_success(env, moves) for moves in verdicts} == verdicts


@pytest.mark.parametrize("stored", ["RR", "DDRR"])
def test_playing_trusts_neither_a_wrong_list_nor_a_partial_one(stored):
    puzzle = sparc.Puzzle("a", corner_to_corner(1).board, (stored,))
    env = gridrush.make("env-SPaRC-v0", puzzles=puzzle)
    assert env.reset()[1]["solution_count"] == 2
    assert [plays_to_success(env, moves) for moves in ("RR", "RRDD")] == [False, True]


@pytest.mark.parametrize("dtype", ["uint8", "float32", "float64"])
def test_a_path_may_be_an_array_of_whole_numbers(dtype):
    assert sparc.check(corner_to_corner(1), np.array(to_path((0, 0), "RRDD"), dtype)).solved
