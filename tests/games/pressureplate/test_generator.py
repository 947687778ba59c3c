import hashlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.pressureplate.test_layouts import expert_steps
from gridrush.cli import main
from gridrush.pressureplate import generate
from gridrush.pressureplate.layouts import Layout, around


@settings(max_examples=60)
@given(st.integers(2, 16), st.integers(0, 2**70))
def test_the_expert_solves_what_is_generated(agents, seed):
    (layout,) = generate(1, agents, seed)
    assert expert_steps(8, layout=layout, n_agents=agents).max() < 40 * agents


def doors_by_room(layout):
    level = Layout(layout)
    fronts = [{side for cell in door for side in around(cell)} for door in level.doors]
    return [[door for door, front in enumerate(fronts) if front & room] for room in level.rooms()]


@pytest.mark.parametrize("agents", [3, 5, 16])
def test_shapes(agents):
    line = [[door for door in (room - 1, room) if 0 <= door < agents - 1] for room in range(agents)]
    for layout in generate(10, agents, 0, shape="line"):
        assert doors_by_room(layout) == line[::-1]
    for layout in generate(10, agents, 0, shape="branching"):
        rooms, (first, *_) = Layout(layout).rooms(), Layout(layout).starts
        later = [
            d for d, room in zip(doors_by_room(layout), rooms, strict=True) if first not in room
        ]
        assert len(later) == agents - 1
        assert sum(len(doors) == 1 for doors in later) >= 2  # Dead ends.


def test_half_of_the_mixed_maps_are_lines():
    line = doors_by_room(generate(1, 8, 0, shape="line")[0])
    lines = sum(doors_by_room(layout) == line for layout in generate(100, 8, 0))
    assert lines == pytest.approx(50, abs=20)  # Four standard deviations.


def test_maps_are_distinct_even_where_there_are_fewest():
    assert len(set(generate(10_000, 2, 0, shape="branching"))) == 10_000


def test_a_seed_gives_the_same_maps_for_good():
    maps = generate(50, 5, seed=7)
    assert hashlib.sha1("".join(maps).encode()).hexdigest()[:12] == "ffb14b2e4334"
    assert generate(20, 5, seed=7) == maps[:20]
    assert not set(maps) & set(generate(50, 5, seed=8))
    assert generate(3) != generate(3)


@pytest.mark.parametrize(
    ("arguments", "pattern"),
    [
        ({"count": 0}, "count.*1 to 100,000"),
        ({"count": 10**9}, "count.*1 to 100,000"),
        ({"n_agents": 17}, "n_agents.*2 to 16"),
        ({"seed": -1}, "seed"),
        ({"shape": "ring"}, "mixed, line, branching"),
    ],
)
def test_bad_arguments(arguments, pattern):
    with pytest.raises(ValueError, match=pattern):
        generate(**{"count": 1} | arguments)


def run(*arguments):
    with pytest.raises(SystemExit) as stop:
        main([str(argument) for argument in arguments])
    return stop.value.code or 0


def test_the_command_writes_the_same_maps(tmp_path, capsys):
    path = tmp_path / "maps.txt"
    command = ["pressureplate", "generate", 5, "--agents", 3, "--seed", 1, "--shape", "line"]
    assert run(*command) == 0
    printed = capsys.readouterr().out
    assert printed.strip().split("\n\n") == generate(5, 3, 1, shape="line")
    assert run(*command, "-o", path) == 0
    assert run(*command, "--agents", 1, "-o", path) == 1
    assert path.read_text() == printed
