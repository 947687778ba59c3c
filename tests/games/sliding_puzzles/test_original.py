"""What programs written for the original package rely on."""

import copy
import math
import pickle

import gymnasium
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gridrush
from gridrush import sliding_puzzles
from harness import assert_same

ID = "SlidingPuzzles-v0"
ONE_AWAY = {"state": [[1, 2, 3], [4, 5, 6], [7, -1, 8]]}
both = pytest.mark.parametrize(
    "make", [gridrush.make, gridrush.reference.make], ids=["core", "ref"]
)


@both
def test_the_published_variant_pays_the_papers_rewards(make):
    def rewards(env):
        env.reset(options=ONE_AWAY)
        return [env.step(action)[1] for action in (0, 1, 0, 2)]

    paper = [-1, -4 / 30, -2 / 30, 1]
    assert rewards(make(ID, variant="published")) == paper
    assert rewards(make("SlidingPuzzles-published-v0")) == paper
    assert rewards(make("SlidingPuzzles-published-v0", win_reward=5)) == [*paper[:3], 5]
    assert rewards(make(ID)) == [-1, -2 / 26, -1 / 26, 10]


def length(env):
    """Of an episode of no-ops, up to 2,000 steps."""
    env.reset(seed=0)
    idle = np.full(env.action_space.shape, 4)
    return next((step for step in range(1, 2001) if np.any(env.step(idle)[3])), None)


@pytest.mark.parametrize("limit", [7, 1500, None])
def test_max_steps_is_the_time_limit(limit):
    env = gridrush.make(ID, max_steps=limit)
    batches = [make(ID, 2, max_steps=limit) for make in (gridrush.make_vec, gymnasium.make_vec)]
    twins = pickle.loads(pickle.dumps(env)), gridrush.reference.make(ID, max_steps=limit)
    for each in (env, *batches, *twins):
        assert each.max_steps == length(each) == limit
    assert env.spec.max_episode_steps == limit
    assert batches[0].get_attr("max_steps") == (limit, limit)


@pytest.mark.filterwarnings("error")
def test_max_steps_knows_the_limit_that_gymnasium_adds():
    for options, limit in (({}, 1000), ({"max_steps": 7}, 7)):
        env = gymnasium.make(ID, **options)
        assert copy.deepcopy(env).get_wrapper_attr("max_steps") == length(env) == limit
    for limit in (1500, None):
        with pytest.warns(UserWarning, match="cuts episodes at 1,000 .* max_episode_steps instead"):
            gymnasium.make(ID, max_steps=limit)
    assert length(gymnasium.make(gridrush.make(ID, max_steps=1500).spec)) == 1500


def attributes(env):
    return env.state.tolist(), env.blank_pos, env.steps, env.valid_actions(), env.current_image_name


@both
def test_the_attributes_follow_the_board(make):
    env = make(ID, w=3, h=2, variation="image", image_size=(6, 4), blank_value=0)
    assert (env.image_size, env.render_size) == ((6, 4), (32, 32))
    assert attributes(env) == ([[1, 2, 3], [4, 5, 0]], (1, 2), 0, [1, 3], None)
    env.reset(options={"state": [[1, 2, 3], [4, 0, 5]]})
    assert attributes(env) == ([[1, 2, 3], [4, 0, 5]], (1, 1), 0, [1, 2, 3], "single")
    for action in (1, 3, 3):
        env.step(action)
    assert attributes(env) == ([[0, 1, 3], [4, 2, 5]], (0, 0), 3, [0, 2], "single")


def test_a_batch_gives_each_rows_attributes():
    envs = gridrush.make_vec(ID, 3)
    singles = gymnasium.make_vec(ID, 3, "sync")
    for each in (envs, singles):
        each.reset(seed=[5, 6, 7])
        each.step(np.arange(3))
    for name in ("state", "blank_pos", "steps", "valid_actions", "image_size", "max_steps"):
        assert_same(envs.call(name), singles.call(name), name)


@both
def test_coordinates_are_each_tiles_quotient_and_remainder(make):
    env = make(ID, w=3, h=2, variation="coordinates")
    observation, _ = env.reset(options={"state": [[1, 2, 3], [4, -1, 5]]})
    assert_same(observation, np.float32([0, 1, 0, 2, 1, 0, 1, 1, 0, 0, 1, 2]) / 2)


JOYSTICK = {
    (0, 0): 4,
    (0.5, -0.4): 0,
    (-1, 0): 1,
    (0.1, -0.2): 2,
    (0, 1e-9): 3,
    (0.5, 0.5): 3,
    (-0.5, -0.5): 2,
    (7, 1): 0,
}


@both
def test_a_continuous_action_is_a_joystick(make):
    env = make(ID, continuous_actions=True)
    assert env.action_space == gymnasium.spaces.Box(-1, 1, (2,))
    env.reset(seed=0)
    assert {pair: env.step(pair)[4]["last_action"] for pair in JOYSTICK} == JOYSTICK
    with pytest.raises(ValueError, match="pair of numbers"):
        env.step([math.nan, 1])
    assert env.steps == len(JOYSTICK)


def test_the_expert_moves_the_joystick():
    env, plain = gridrush.make(ID, continuous_actions=True), gridrush.make(ID)
    envs = gridrush.make_vec(ID, continuous_actions=True)
    for each in (env, plain, envs):
        each.reset(seed=0)
    for _ in range(12):
        assert_same(env.expert_action(), envs.expert_actions()[0])
        envs.step(envs.expert_actions())
        assert_same(env.step(env.expert_action()), plain.step(plain.expert_action()))


@given(
    st.lists(st.tuples(*[st.floats(-1, 1, width=32) | st.sampled_from([0, 1, -1])] * 2), min_size=1)
)
def test_a_batch_reads_the_joystick_as_the_reference_does(pairs):
    envs = gridrush.make_vec(ID, len(pairs), continuous_actions=True)
    envs.reset(seed=0)
    read = gridrush.reference.make(ID, continuous_actions=True).read_action
    assert envs.step(np.float32(pairs))[4]["last_action"].tolist() == [read(p) for p in pairs]


def test_every_way_to_play_a_batch_takes_continuous_actions():
    pairs, slides = np.float32(list(JOYSTICK)), list(JOYSTICK.values())
    envs = gridrush.make_vec(ID, len(pairs), continuous_actions=True)
    envs.reset(seed=0)
    twins = [pickle.loads(pickle.dumps(envs)) for _ in range(2)]
    run = envs.collect(lambda _: pairs, 3)
    assert run.actions.tolist() == [slides] * 3
    for twin, actions in zip(twins, ([pairs] * 3, run.actions), strict=True):
        assert_same(twin.rollout(actions).observations, run.observations[1:])
    for bad in (pairs[:, 0], pairs.T, pairs[:3], pairs.astype(str)):
        with pytest.raises(ValueError, match="action"):
            envs.step(bad)
    assert_same(envs.get_state(), twins[0].get_state())

    def left(boards):
        return np.tile([0.0, -1.0], (len(boards), 1))

    assert gridrush.evaluate(ID, left, 9, w=4, h=1, continuous_actions=True).success_rate == 1


def test_the_wrappers_give_what_the_options_do():
    wrappers = sliding_puzzles.wrappers
    options = {"variation": "image", "image_size": (9, 30)}
    env = wrappers.ChannelFirstImageWrapper(gymnasium.make(ID, **options))
    env = wrappers.NormalizedImageWrapper(wrappers.ChannelFirstImageWrapper(env))
    env = gymnasium.make(wrappers.ExponentialRewardWrapper(env).spec)
    plain = gridrush.make(ID, **options, channels_first=True, observation_dtype="float32")
    assert env.observation_space == plain.observation_space
    assert_same(env.reset(seed=0)[0], plain.reset(seed=0)[0])
    assert env.step(1)[1] == math.exp(plain.step(1)[1])
    with pytest.raises(ValueError, match="takes uint8 images"):
        wrappers.NormalizedImageWrapper(plain)
