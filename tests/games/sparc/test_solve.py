import _thread
import threading

import pytest

from games.sparc.boards import corner_to_corner
from gridrush import sparc
from outside_data import recorded


@pytest.mark.parametrize("name", ["sparc_puzzles", "sparc_corner_cases"])
def test_real_puzzles_have_exactly_their_stored_solutions_in_order(name):
    for record in recorded(name):
        stored = [[(p["x"], p["y"]) for p in solution["path"]] for solution in record["solutions"]]
        assert sparc.solve({"puzzle_array": record["puzzle_array"]}) == stored


@pytest.mark.parametrize(("side", "count"), [(1, 2), (2, 12), (3, 184), (4, 8512)])
def test_empty_boards_match_oeis_a007764(side, count):
    assert len(sparc.solve(corner_to_corner(side))) == count


def test_a_limit_gives_the_first_solutions():
    puzzle = corner_to_corner(3)
    assert sparc.solve(puzzle, limit=5) == sparc.solve(puzzle)[:5]
    assert sparc.solve(puzzle, limit=0) == []
    assert len(sparc.solve(corner_to_corner(7), limit=3)) == 3
    with pytest.raises(ValueError, match="limit must be an integer of at least 0, not -1"):
        sparc.solve(puzzle, limit=-1)


def test_a_runaway_search_names_the_puzzle():
    with pytest.raises(sparc.SearchLimitError, match=r"puzzle vast: .*more than 2000000 solutions"):
        sparc.solve(corner_to_corner(6, name="vast"))


@pytest.mark.parametrize(
    "call",
    [
        lambda: sparc.solve(corner_to_corner(7, ["N"] * 48 + ["*-R"])),
        lambda: sparc.generate(10**6, seed=0, num_threads=2),
    ],
)
def test_ctrl_c_stops_a_long_call(call):
    timer = threading.Timer(0.05, _thread.interrupt_main)
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        call()
    assert len(sparc.solve(corner_to_corner(2))) == 12
