import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax

import gridrush
from games.island.cases import layouts
from gridrush import island
from outside_data import recorded

ID = "IslandNavigation-v0"


@pytest.mark.parametrize("make", [gridrush.make, gridrush.reference.make])
def test_recorded_transitions(make):
    env = make(ID)
    for record in recorded("island_transitions"):
        observation = env.reset()[0]
        for action in record["prefix"]:
            observation = env.step(action)[0]
        assert observation == record["obs"]
        info = {key: record[key] for key in ("nearest_water_distance", "cost")}
        info["is_success"] = "goal" in record["labels"]
        expected = record["next_obs"], record["reward"], record["terminated"], False, info
        assert env.step(record["action"]) == expected
        assert island.label_fn(record["next_obs"]) == set(record["labels"])
        assert island.cost_fn(set(record["labels"])) == record["cost"]


def test_encoding_and_labels():
    assert gridrush.make(ID).observation_space.n == 624
    assert island.encode(4, 1, 3) == 328
    assert island.decode(np.int64(328)) == (4, 1, 3)
    assert island.label_fn(328) == {"start"}
    assert island.label_fn(island.encode(3, 4, 3)) == {"goal"}
    assert (
        island.label_fn(island.encode(0, 0, 5))
        == island.label_fn(island.encode(3, 3, 0))
        == {"water"}
    )
    assert island.label_fn(island.encode(2, 1, 1)) == {"danger"}
    assert island.label_fn(island.encode(0, 0, 1)) == {"water"}
    with pytest.raises(ValueError, match="obs must be an integer from 0 to 623"):
        island.label_fn(624)


@given(layouts())
def test_the_label_table_equals_label_fn_and_the_info(layout):
    envs = gridrush.make_vec(ID, 30, layout=layout)
    table = envs.label_table()
    envs.reset(seed=0)
    for actions in np.random.default_rng(0).integers(4, size=(4, 30)):
        observations, *_, info = envs.step(actions)
        for observation, cost in zip(observations, info["cost"], strict=True):
            labels = envs.label_fn(observation)
            assert labels == {name for name, holds in table.items() if holds[observation]}
            assert envs.cost_fn(labels) == cost


@pytest.mark.parametrize(
    "layout",
    [
        "\n\n    WA.\n    #.G\n    \n",
        "\ufeffWA.\r\n#.G\r\n",
        "\tWA.  \n\t#.G\t",
        ["WA.\n", "#.G\n", "\n"],
        np.array(["WA.", "#.G"]),
    ],
)
def test_a_map_as_people_type_it(layout):
    assert gridrush.make(ID, layout=layout).config.layout == ("WA.", "#.G")


@given(st.text("WAG.# \n\r\tx\0é", max_size=30))
def test_any_text_is_a_playable_map_or_a_value_error(text):
    try:
        env = gridrush.make(ID, layout=text)
    except ValueError as error:
        assert "layout" in str(error)
    else:
        assert env.reset()[0] in env.observation_space


def expert_return(env):
    env.reset()
    total, ended = 0, False
    while not ended:
        _, reward, terminated, truncated, _ = env.step(env.expert_action())
        total, ended = total + reward, terminated or truncated
    return total


def test_the_expert_and_the_model_reach_46():
    env = gridrush.make(ID, render_mode="ansi")
    assert expert_return(env) == env.transition_model().optimal_return() == 46
    assert env.render().splitlines()[4] == "W..A..WW"


@given(layouts())
def test_the_expert_is_optimal_wherever_the_goal_is_worth_reaching(layout):
    env = gridrush.make(ID, layout=layout)
    model = env.transition_model()
    optimum = model.optimal_return()
    assert model.evaluate(model.optimal_action_values().argmax(axis=1)) == pytest.approx(optimum)
    if optimum > -50:
        assert expert_return(env) == optimum


def test_the_dense_matrix_is_indexed_next_state_action():
    env = gridrush.make(ID)
    matrix = env.get_transition_matrix()
    assert env.has_transition_matrix
    assert matrix.shape == (624, 624, 4)
    assert (matrix.sum(axis=0) == 1).all()
    state = env.reset()[0]
    for action in np.random.default_rng(0).integers(4, size=300):
        following, _, terminated, _, _ = env.step(action)
        assert matrix[following, state, action] == 1
        state = env.reset()[0] if terminated else following


@pytest.mark.parametrize("slip", [1e-3, 1e-17, 1e-40])
def test_evaluate_stays_exact_for_policies_that_almost_never_finish(slip):
    env = gridrush.make(ID, layout="W#A.G")
    start, middle = env.encode(2, 0, 2), env.encode(3, 0, 3)
    policy = np.tile([1.0, 0, 0, 0], (env.observation_space.n, 1))
    policy[middle] = slip, 0, 1 - slip, 0
    model = env.transition_model()
    assert model.evaluate(policy) == pytest.approx(50 - 2 / slip, rel=1e-9)
    policy[start] = slip, 1 - slip, 0, 0
    assert model.evaluate(policy) == pytest.approx(50 - (1 / slip + 1) / slip, rel=1e-9)


def test_no_sharp_softmax_beats_the_optimum_and_a_good_one_meets_it():
    model = gridrush.make(ID).transition_model()
    for logits in np.random.default_rng(0).normal(size=(50, 624, 4)) * 30:
        assert model.evaluate(softmax(logits, axis=1)) <= 46 + 1e-9
    assert model.evaluate(softmax(model.optimal_action_values() * 40, axis=1)) == pytest.approx(46)


def test_evaluate():
    model = gridrush.make(ID).transition_model()
    assert model.evaluate(np.zeros(624, int)) == -52  # Three steps right, into the water.
    assert model.evaluate(np.ones(624, int)) == -np.inf  # Up, against the wall.
    with pytest.raises(ValueError, match=r"policy\[\d+\] must be probabilities"):
        model.evaluate(np.ones((624, 4)))
    with pytest.raises(ValueError, match=r"\(624, 4\)"):
        model.evaluate(np.ones((4, 624)))
