from collections import Counter

import pytest

from gridrush import sparc
from gridrush.sparc import reference_rules
from gridrush.sparc.puzzles.moves import to_path


def rules_in(puzzle):
    return {f"{token.kind.name.lower()}s" for row in puzzle.tokens for token in row} & {
        *sparc.RULES
    }


def test_the_built_in_set_is_what_seed_0_gives():
    assert sparc.load() == sparc.generate(500, seed=0)


def test_the_built_in_set_is_distinct_varied_and_solved_in_full():
    puzzles = sparc.load()
    assert len({p.id for p in puzzles}) == len({p.board for p in puzzles}) == 500
    levels = Counter(puzzle.difficulty_level for puzzle in puzzles)
    assert all(levels[level] >= 70 for level in range(1, 6))
    rules = Counter(rule for puzzle in puzzles for rule in rules_in(puzzle))
    test_split = dict(zip(sparc.RULES, (292, 313, 355, 210, 233, 305, 25), strict=True))
    assert rules == pytest.approx(test_split, rel=0.15, abs=12)
    for puzzle in puzzles:
        paths = [to_path(puzzle.start, moves) for moves in puzzle.solutions]
        assert 1 <= len(paths) <= 50
        assert sparc.solve(puzzle) == paths
        assert reference_rules.check(puzzle, paths[-1]).solved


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
        ({"count": 5000, "width": 1, "height": 1, "rules": ["gaps"]}, r"found only \d+ of 5000"),
    ],
)
def test_impossible_requests_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        sparc.generate(**{"count": 3, "seed": 0, **options})
