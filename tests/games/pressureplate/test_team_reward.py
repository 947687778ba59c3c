"""One reward for the team, which is what tools for a single agent need."""

import gymnasium
import numpy as np
import pytest
from gymnasium import wrappers
from gymnasium.vector import SyncVectorEnv

import gridrush

ID = "gridrush:pressureplate-linear-4p-v0"
OPTIONS = {"team_reward": True, "max_episode_steps": 5}


def test_it_is_the_sum_of_the_agents_rewards():
    team, apart = (gridrush.make_vec(ID, 8, team_reward=flag) for flag in (True, False))
    team.reset(seed=0)
    apart.reset(seed=0)
    runs = [envs.collect("expert", 60, seed=0, epsilon=0.2) for envs in (team, apart)]
    assert runs[0].rewards.shape == (60, 8)
    assert runs[0].rewards == pytest.approx(runs[1].rewards.sum(axis=2))


def test_gymnasiums_wrappers_for_one_environment():
    env = wrappers.NormalizeReward(wrappers.RecordEpisodeStatistics(gymnasium.make(ID, **OPTIONS)))
    env.reset(options={"agents": [[4, 13], [5, 13], [5, 12], [4, 12]]})
    for _ in range(5):
        _, reward, _, _, info = env.step([4] * 4)
        assert isinstance(reward, float) and reward < 0
    assert info["episode"]["r"] == pytest.approx(5 * -6.3)


def test_gymnasiums_batch_and_its_wrappers_agree_with_ours():
    theirs = SyncVectorEnv([lambda: gymnasium.make(ID, **OPTIONS)] * 3)
    theirs, ours = (
        wrappers.vector.NormalizeReward(wrappers.vector.RecordEpisodeStatistics(envs))
        for envs in (theirs, gymnasium.make_vec(ID, 3, **OPTIONS))
    )
    theirs.reset(seed=[0, 1, 2])
    ours.reset(seed=[0, 1, 2])
    for actions in np.random.default_rng(0).integers(5, size=(11, 3, 4)):
        expected, got = theirs.step(tuple(actions.T)), ours.step(actions)
        assert np.array_equal(np.stack(expected[0], axis=1), got[0])
        assert got[1] == pytest.approx(expected[1], rel=1e-4)
    assert got[4]["episode"]["r"] == pytest.approx(expected[4]["episode"]["r"])
