from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.sparc.boards import corner_to_corner, disguised, puzzle_of
from gridrush import sparc
from gridrush._core.sparc import canonical_form
from gridrush.sparc import reference_rules
from gridrush.sparc.baselines import BASELINES
from gridrush.sparc.puzzles import Kind
from gridrush.sparc.puzzles.moves import to_path
from outside_data import recorded


def rules_in(puzzle):
    return {f"{token.kind.name.lower()}s" for row in puzzle.tokens for token in row} & {
        *sparc.RULES
    }


def test_the_built_in_set_is_what_seed_0_gives():
    assert sparc.load() == sparc.load("builtin") == sparc.generate(500, seed=0)


@pytest.fixture(scope="module")
def puzzles():
    return sparc.generate(1500, seed=5)


def test_puzzles_are_distinct_varied_and_solved_in_full(puzzles):
    assert len({p.id for p in puzzles}) == len({p.board for p in puzzles}) == 1500
    levels = Counter(puzzle.difficulty_level for puzzle in puzzles)
    assert all(levels[level] >= 250 for level in range(1, 6))
    rules = Counter(rule for puzzle in puzzles for rule in rules_in(puzzle))
    test_split = dict(zip(sparc.RULES, (292, 313, 355, 210, 233, 305, 25), strict=True))
    assert {rule: n / 3 for rule, n in rules.items()} == pytest.approx(test_split, rel=0.1, abs=8)
    for puzzle in puzzles[:300]:
        paths = [to_path(puzzle.start, moves) for moves in puzzle.solutions]
        assert 1 <= len(paths) <= 50
        assert sparc.solve(puzzle) == paths
        assert reference_rules.check(puzzle, paths[-1]).solved


def test_puzzles_are_as_hard_as_the_test_split(puzzles):
    for name, real in {"shortest path": 0.064, "border": 0.084, "random walk": 0.030}.items():
        assert np.mean([*map(BASELINES[name], puzzles)]) == pytest.approx(real, rel=0.35), name
    moves = np.array([min(map(len, puzzle.solutions)) for puzzle in puzzles])
    levels = np.array([puzzle.difficulty_level for puzzle in puzzles])
    by_level = [moves[levels == level].mean() for level in range(1, 6)]
    assert by_level == pytest.approx([15, 19, 22, 29, 39], abs=2)
    assert np.mean(moves <= 4) < 0.025
    counts = np.array([len(puzzle.solutions) for puzzle in puzzles])
    assert [counts.mean(), np.mean(counts == 1)] == pytest.approx([6.4, 0.31], rel=0.15)
    polys = [t for p in puzzles for row in p.tokens for t in row if t.kind is Kind.POLY]
    assert np.mean([len(poly.blocks) == 1 for poly in polys]) == pytest.approx(0.1, abs=0.03)


def test_the_baselines_on_real_puzzles():
    real = sparc.load(recorded("sparc_puzzles"))
    solved = [sum(map(baseline, real)) for baseline in BASELINES.values()]
    assert solved == pytest.approx([27, 34, 11.3], abs=0.1)


def test_the_baselines_on_a_board_that_can_be_worked_out():
    # A walk has three forks: at S, before the dot, and where turning left leads into a dead end.
    puzzle = puzzle_of("S + E\n+ N +\n+ + +\n. N +\n+ + +")
    assert [baseline(puzzle) for baseline in BASELINES.values()] == [False, True, 1 / 8]


@settings(max_examples=40)
@given(
    st.integers(0, 10**6),
    st.integers(0, 3),
    st.booleans(),
    st.booleans(),
    st.permutations(range(1, 9)),
)
def test_exclude_sees_through_a_disguise(seed, turns, mirror, backwards, colours):
    first, second, third = sparc.generate(3, seed)
    copy = disguised(second, turns, mirror, backwards, colours)
    assert len(sparc.solve(copy)) == len(second.solutions)
    assert sparc.generate(2, seed, exclude=[copy]) == [first, third]


def test_the_canonical_form_keeps_what_matters():
    def form(*symbols):
        return canonical_form(corner_to_corner(2, symbols).board)

    assert form("A-R", "P-R-16") == form("A-K", "P-B-1")
    different = [
        form("o-R", "o-R"),
        form("o-R", "o-B"),
        form("*-R", "A-R"),
        form("*-R", "A-B"),
        form("*-R", "B-R"),
        form("N", "P-R-48", "A-R"),
        form("A-R", "P-R-48"),
        form("A-R", "P-R-272"),
        form("A-R", "Y-R-272"),
    ]
    assert len(set(different)) == len(different)


def test_no_puzzle_is_another_in_disguise():
    small = sparc.generate(300, seed=0, width=1, height=2)
    assert len({canonical_form(puzzle.board) for puzzle in small}) == 300
    assert not set(sparc.generate(300, seed=1, width=1, height=2, exclude=small)) & set(small)


def test_shapes_alone_make_puzzles_on_a_large_board():
    puzzles = sparc.generate(10, seed=1, width=6, height=6, rules=["polys", "ylops"])
    assert set().union(*map(rules_in, puzzles)) == {"polys", "ylops"}
    assert np.mean([min(map(len, puzzle.solutions)) for puzzle in puzzles]) > 15


def test_output_depends_on_the_seed_and_on_nothing_else():
    puzzles = sparc.generate(40, seed=7, num_threads=1)
    assert sparc.generate(60, seed=7, num_threads=3)[:40] == puzzles
    assert not set(sparc.generate(40, seed=8)) & set(puzzles)
    assert sparc.generate(3, seed=2**64 + 7) != puzzles[:3]
    assert sparc.generate(3) != sparc.generate(3)


@pytest.mark.parametrize("level", range(1, 6))
def test_level(level):
    assert {p.difficulty_level for p in sparc.generate(10, seed=1, level=level)} == {level}


@pytest.mark.parametrize("size", [(1, 1), (2, 6), (7, 1), (7, 7)])
def test_size(size):
    assert {(p.width, p.height) for p in sparc.generate(5, 1, *size)} == {size}


@pytest.mark.parametrize("rules", [*([rule] for rule in sparc.RULES[:-1]), ["polys", "ylops"]])
def test_rules(rules):
    assert set().union(*map(rules_in, sparc.generate(10, seed=1, rules=rules))) == set(rules)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"width": 8}, "width must be an integer from 1 to 7, not 8"),
        ({"count": 10**9}, "count must be"),
        ({"rules": ["circles"]}, "rules must be one or more of dots"),
        ({"rules": ["ylops"]}, "ylops without polys"),
        ({"width": 6, "height": 6, "level": 1}, "found only 0 of 3"),
        ({"count": 10**6, "width": 1, "height": 1}, r"found only \d{3} of 1000000"),
        ({"count": 5000, "width": 1, "height": 1, "rules": ["gaps"]}, r"found only \d+ of 5000"),
    ],
)
def test_impossible_requests_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        sparc.generate(**{"count": 3, "seed": 0, **options})
