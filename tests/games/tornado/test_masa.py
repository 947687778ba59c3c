"""The calls that MASA-Safe-RL's shields make."""

import numpy as np
import pytest
from gymnasium import spaces

import gridrush
from gridrush.tornado import TornadoEnv


def island(**options):
    return gridrush.make("IslandNavigation-v0", max_episode_steps=None, **options)


def tornado():
    return gridrush.make("TornadoCliffWalking-v0", observation="discrete", shape=(4, 5))


def least_risks(env):
    """From each state, the least chance of a cost within 100 steps."""
    assert env.has_transition_matrix
    matrix = env.get_transition_matrix()
    unsafe = np.array([env.cost_fn(env.label_fn(s)) for s in range(env.observation_space.n)])
    risks = unsafe
    for _ in range(100):
        risks = np.maximum(unsafe, np.tensordot(risks, matrix, 1).min(axis=1))
    return risks


@pytest.mark.parametrize("make", [island, tornado])
def test_every_step_is_one_that_the_shield_foresaw(make):
    env = make()
    assert isinstance(env.observation_space, spaces.Discrete)
    matrix = env.get_transition_matrix()
    state, costs = env.reset(seed=0)[0], 0
    for _ in range(500):
        action = env.np_random.choice(4)
        following, _, terminated, _, info = env.step(action)
        assert matrix[following, state, action] > 0
        assert env.cost_fn(env.label_fn(following)) == info["cost"]
        costs += info["cost"]
        state = env.reset()[0] if terminated else following
    assert costs > 0


@pytest.mark.parametrize(("layout", "risk"), [(None, 0), (["WWW.", "WAWG", "WWW."], 1)])
def test_islands_start_state_shows_whether_a_bound_can_be_kept(layout, risk):
    env = island(layout=layout)
    assert least_risks(env)[env._start_state] == risk
    assert env._start_state == env.reset()[0]


def test_tornados_start_state_is_the_worst_of_its_starts():
    env = tornado()
    starts, risks = env.transition_model().start > 0, least_risks(env)
    assert starts[env._start_state]
    assert risks[env._start_state] == risks[starts].max() > risks[starts].min()


def test_a_subclass_fixes_tornados_start():
    class FixedStart(TornadoEnv):
        _start_state = 40

        def reset(self, *, seed=None, options=None):
            return super().reset(seed=seed, options={"tornado": 40})

    env = FixedStart(observation="discrete")
    assert {env.reset()[0] for _ in range(20)} == {env._start_state}


def test_island_without_its_limit_outlasts_300_steps():
    env = island()
    env.reset()
    assert not any(env.step(1)[3] for _ in range(1000))
