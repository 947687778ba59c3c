"""The calls that EPyMARL, BenchMARL and TorchRL make on PressurePlate."""

from collections import Counter

import gymnasium
import numpy as np
import pytest
import torch
from gymnasium.spaces import flatdim, flatten
from gymnasium.wrappers import TimeLimit
from torchrl.envs import GymWrapper, PettingZooWrapper
from torchrl.envs.utils import check_env_specs

import gridrush
from gridrush import pressureplate

ID = "pressureplate-linear-4p-v0"


@pytest.mark.parametrize("agents", [4, 5, 6])
@pytest.mark.parametrize(("variant", "values"), [("", 127), ("-published", 102)])
def test_epymarl(agents, variant, values):
    env = TimeLimit(gymnasium.make(f"gridrush:pressureplate-linear-{agents}p{variant}-v0"), 100)
    assert env.unwrapped.n_agents == agents
    assert [space.n for space in env.action_space] == [5] * agents
    assert [flatdim(space) for space in env.observation_space] == [values] * agents
    # It would take this for the size of its own state, which is all the observations in a row.
    assert not hasattr(env.unwrapped, "state_size")
    env.reset(seed=1)
    totals = Counter()
    for _ in range(3):
        env.reset(seed=None, options=None)
        terminated = truncated = False
        while not (terminated or truncated):
            actions = list(env.unwrapped.expert_action())
            observations, rewards, terminated, truncated, info = env.step(actions)
            state = np.concatenate(list(map(flatten, env.observation_space, observations)))
            assert state.shape == (agents * values,) and len(rewards) == agents
        totals.update(info)  # It adds up every value of an episode's last info.
    assert totals == {"is_success": 3}


@pytest.mark.filterwarnings("ignore:PettingZoo in TorchRL is tested")
@pytest.mark.parametrize("options", [{}, {"layouts": pressureplate.generate(3, 4, 0)}])
def test_benchmarl(options):
    team = pressureplate.parallel_env(4, max_cycles=6, render_mode="rgb_array", **options)
    env = PettingZooWrapper(team, categorical_actions=True, return_state=True, seed=0)
    check_env_specs(env)
    assert env.group_map == {"agent": team.possible_agents}
    steps = env.rollout(20)["next"]
    assert steps["truncated"].flatten().tolist() == [False] * 5 + [True]
    assert steps["agent", "reward"].shape == (6, 4, 1)
    assert torch.equal(steps["state"][:, :8], steps["agent", "observation"][..., -2:].flatten(1))
    assert env.render().shape[2] == 3


@pytest.mark.parametrize("rows", [None, 3])
def test_torchrls_gym_wrapper_takes_a_team_reward(rows):
    options = {"team_reward": True, "max_episode_steps": 6}
    ours = (
        gridrush.make_vec(ID, rows, autoreset_mode="Disabled", **options)
        if rows
        else gridrush.make(ID, **options)
    )
    env = GymWrapper(ours, categorical_action_encoding=True)
    check_env_specs(env)
    steps = env.rollout(12, break_when_any_done=False)["next"]
    assert steps["reward"].shape == (*env.batch_size, 12, 1)
    # Three agents cannot be on their way in so few steps, and pay for one, two and three doors.
    assert (steps["reward"][..., 0, 0] <= -6).all()
    assert steps["truncated"].sum() == 2 * (rows or 1)
