"""The layout readers, and the expert on what they accept."""

import textwrap

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import gridrush
from games.pressureplate.cases import BRANCHING, DICTIONARY, ID, TINY, dictionary, rooms_layout
from gridrush.pressureplate.layouts import DOORS, Layout, around
from harness import assert_same


def test_a_map_reads_the_same_however_it_is_typed():
    rows = tuple(BRANCHING.split())
    for typed in (BRANCHING, BRANCHING.replace("\n", "\r\n"), textwrap.dedent(BRANCHING), rows):
        assert gridrush.make(ID, layout=typed).config.layout == rows


def test_a_dictionary_equals_its_map():
    arrays = {key: np.array(value) for key, value in DICTIONARY.items()}
    for options in (dictionary(), dictionary(**arrays), dictionary(WALLS=[[2, 0], [2, 0]])):
        assert gridrush.make(ID, **options).config == gridrush.make(ID, layout=TINY).config


def assert_refused_or_plays(**options):
    try:
        reference = gridrush.reference.make(ID, **options)
    except ValueError as error:
        assert "layout" in str(error)
        return
    env = gridrush.make(ID, **options)
    assert_same(env.reset(seed=0), reference.reset(seed=0))
    for _ in range(15):
        actions = env.expert_action()
        result = env.step(actions)
        assert_same(result, reference.step(actions))
        if result[2]:
            break


@settings(max_examples=300)
@given(st.lists(st.tuples(st.integers(0, 54), st.sampled_from("..##@$aAABBCdD z\n")), max_size=4))
def test_an_edited_map_is_refused_or_plays(edits):
    cells = list("".join(BRANCHING.split()))
    for index, letter in edits:
        cells[index] = letter
    assert_refused_or_plays(layout=["".join(cells[i : i + 11]) for i in range(0, 55, 11)])


JUNK = st.recursive(
    st.integers(-1, 4) | st.none() | st.floats() | st.text(max_size=2),
    lambda inner: st.lists(inner, max_size=3),
)


@settings(max_examples=150)
@given(st.sampled_from(list(DICTIONARY)), JUNK)
def test_an_edited_dictionary_is_refused_or_plays(key, value):
    assert_refused_or_plays(**dictionary(**{key: value}))


def expert_steps(rows, wander=0, **options):
    """The length of each of these episodes, all of which the expert must finish."""
    envs = gridrush.make_vec(ID, rows, autoreset_mode="Disabled", sensor_range=0, **options)
    envs.reset(seed=0)
    noise = np.random.default_rng(0).integers(5, size=(wander, rows, envs.n_agents))
    envs.rollout(noise, observations=False)
    steps = np.ones(rows, int)
    while not (won := envs.step(envs.expert_actions())[2]).all():
        steps += ~won
        assert steps.max() < 3000, envs.game.ansi(envs.game_states()[won.argmin()])
    return steps


@pytest.mark.parametrize("agents", [4, 5, 6])
@pytest.mark.parametrize("wander", [0, 300])
def test_the_expert_finishes_the_built_in_levels(agents, wander):
    assert expert_steps(500, wander, n_agents=agents).max() <= 10 * agents


@pytest.mark.parametrize(
    "layout",
    [
        BRANCHING,
        "@@.A..B..\n@.a#b.#.$",
        "a.@@@...\n######..\n$B...A..\n##b..###",
        "a..@.@..A$\n######.###",
    ],
    ids=["branching", "side-by-side", "dead-end", "corridor"],
)
def test_the_expert_gives_way(layout):
    assert expert_steps(200, layout=layout).max() < 80


def has_no_plate_in_the_way(level):
    for agent, target in enumerate([*level.plates, level.goal]):
        passable = ".@$" + DOORS[:agent]
        found = [target]
        for cell in found:
            found += [c for c in around(cell) if level.letter(c) in passable and c not in found]
        if not set(found).issuperset(level.starts):
            return False
    return True


@settings(max_examples=150)
@given(st.integers(0, 10**6), st.integers(1, 4), st.integers(2, 4), st.integers(2, 8))
def test_the_expert_finishes_random_layouts(seed, columns, rows, agents):
    layout = rooms_layout(seed, columns, rows, agents, sides=(3, 7))
    assume(layout and has_no_plate_in_the_way(Layout(layout)))
    assert expert_steps(16, layout=layout).max() < 400


def test_the_expert_finishes_the_largest_layout():
    layout = rooms_layout(0, 4, 4, 16, sides=(31, 31))
    layout = [row + "#" for row in layout] + ["#" * 128]
    assert expert_steps(4, layout=layout).max() < 1500


def test_linear_names_the_built_in_levels():
    named = gridrush.make("pressureplate-v0", layout="linear", n_agents=5, width=9, height=19)
    assert named.config == gridrush.make("pressureplate-linear-5p-v0").config


def test_a_file_name_is_not_a_map():
    with pytest.raises(ValueError, match=r"the text of a map.*not 'maps/a\.txt'"):
        gridrush.make("pressureplate-v0", layout="maps/a.txt")
