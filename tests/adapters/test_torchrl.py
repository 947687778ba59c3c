import numpy as np
import pytest
import torch
from gymnasium.wrappers.vector import NumpyToTorch
from torchrl.envs import GymWrapper
from torchrl.envs.utils import check_env_specs

import gridrush
from gridrush.adapters.torchrl import make_env
from gridrush.adapters.tuples import StackTuple
from harness import assert_same, every_game, leaves

GAMES = [
    ("IslandNavigation-v0", {}),
    ("TornadoCliffWalking-v0", {}),
    ("SlidingPuzzles-v0", {"w": 3, "variation": "onehot"}),
    ("env-SPaRC-v0", {"observation": "tensor"}),
]


@pytest.mark.parametrize(("env_id", "options"), GAMES)
def test_gym_wrapper_gives_each_rows_own_episodes(env_id, options):
    torch.manual_seed(0)
    options = {"max_episode_steps": 6, **options}
    batch = gridrush.make_vec(env_id, 5, autoreset_mode="Disabled", **options)
    env = GymWrapper(
        StackTuple(batch) if "Tornado" in env_id else batch, categorical_action_encoding=True
    )
    check_env_specs(env)
    batch.reset(seed=1)
    first = env.reset()
    singles = [gridrush.make(env_id, **options) for _ in range(5)]
    for single, state in zip(singles, batch.get_state(), strict=True):
        single.set_state(state)
    data = env.rollout(20, break_when_any_done=False, auto_reset=False, tensordict=first)
    assert data["next", "done"].sum() >= 15
    for single, row in zip(singles, data, strict=True):
        for step in row:
            assert np.array_equal(step["observation"], single.observe())
            observation, reward, terminated, truncated, _ = single.step(step["action"])
            following = step["next"]
            assert np.array_equal(following["observation"], observation)
            assert following["reward"].item() == np.float32(reward)
            assert (following["terminated"], following["truncated"]) == (terminated, truncated)
            if terminated or truncated:
                single.reset()


@every_game
def test_cpu_tensors_are_actions(case):
    first, second = case.batch(4), case.batch(4)
    first.reset(seed=0)
    second.reset(seed=0)
    assert_same(first.step(torch.as_tensor(case.draw(4))), second.step(case.draw(4)))
    with pytest.raises(TypeError, match="integers"):
        first.step(torch.as_tensor(case.draw(4), dtype=torch.float32))


@every_game
def test_make_env_plays_each_rows_own_episodes(case):
    env = make_env(case.env_id, 5, max_episode_steps=6, **case.options)
    check_env_specs(env)
    env.set_seed(3)
    data = env.rollout(20, break_when_any_done=False)
    assert data["next", "done"].sum() >= 15
    group = ("agents",) if case.agents else ()
    options = gridrush.REGISTRY[case.env_id].for_networks(case.options)
    for seed, row in zip(env.batch.row_seeds(3), data, strict=True):
        single = gridrush.reference.make(case.env_id, max_episode_steps=6, **options)
        observation, info = single.reset(seed=seed)
        for step in row:
            assert np.array_equal(step[(*group, "observation")], observation)
            if "action_mask" in info:
                assert np.array_equal(step["action_mask"], info["action_mask"])
            observation, reward, *flags, info = single.step(step[(*group, "action")].tolist())
            following = step["next"]
            assert np.array_equal(following[(*group, "observation")], observation)
            assert np.array_equal(following[(*group, "reward")][..., 0], np.float32(reward))
            assert [following["terminated"], following["truncated"]] == flags
            assert following["is_success"] == info["is_success"]
            assert following.get("cost", 0) == info.get("cost", 0)
            if any(flags):
                observation, info = single.reset()


def test_a_team_has_its_state_and_a_dictionary_stays_nested():
    team = make_env("pressureplate-linear-5p-v0", 3)
    assert np.array_equal(team.reset()["state"], team.batch.state())
    assert team.group_map == {"agents": [f"agent_{agent}" for agent in range(5)]}
    check_env_specs(make_env("pressureplate-v0", 3, team_reward=True))
    nested = make_env("env-SPaRC-v0", 3, observation="dict")
    check_env_specs(nested)
    assert nested.reset()["observation", "base", "visited"].sum() == 3


@every_game
def test_torchrls_gym_env_makes_each_game(case):
    from torchrl.envs import GymEnv

    options = {"team_reward": True} if case.agents else {}
    options = gridrush.REGISTRY[case.env_id].for_networks(case.options | options)
    assert len(GymEnv(f"gridrush:{case.env_id}", **options).rollout(1)) == 1


def test_observations_go_into_a_tensor():
    first, second = (gridrush.make_vec("SlidingPuzzles-v0", 4, variation="onehot") for _ in "ab")
    first.reset(seed=0)
    second.reset(seed=0)
    buffer, actions = torch.zeros(2, 4, 81), np.arange(4)
    first.step(actions, out=buffer[1])
    assert_same(buffer[1].numpy(), second.step(actions)[0])
    assert not buffer[0].any()
    for bad in (
        buffer[:, 0].repeat(2, 1).T.contiguous().T,
        buffer[0].double(),
        buffer[0].requires_grad_(),
    ):
        with pytest.raises((ValueError, TypeError, RuntimeError)):
            first.step(actions, out=bad)
    assert_same(first.get_state(), second.get_state())


@pytest.mark.parametrize("env_id", ["IslandNavigation-v0", "TornadoCliffWalking-v0"])
def test_changing_a_tensor_in_place_changes_no_other(env_id):
    envs, twin = NumpyToTorch(gridrush.make_vec(env_id, 4)), gridrush.make_vec(env_id, 4)
    envs.reset(seed=0)
    twin.reset(seed=0)
    for _ in range(6):
        info, expected = envs.step(torch.ones(4, dtype=int))[4], twin.step([1] * 4)[4]
        for tensor, array in zip(leaves(info), leaves(expected), strict=True):
            assert_same(tensor.numpy(), array)
            tensor.logical_not_()


def test_a_seed_waits_for_each_rows_reset_and_a_masked_row_does_not_step():
    env, twin = make_env("SlidingPuzzles-v0", 2), make_env("SlidingPuzzles-v0", 2)
    data = env.reset()
    env.set_seed(4)
    for row in ([True, False], [False, True]):
        data = env.reset(data.set("_reset", torch.tensor(row)[:, None]))
    assert torch.equal(data["observation"], twin.reset(seed=4)["observation"])
    before = env.batch.get_state()
    following = env.step(env.rand_action(data).set("_step", torch.tensor([True, False])))["next"]
    assert (env.batch.get_state() == before).all(axis=1).tolist() == [False, True]
    assert (following["reward"] == 0).flatten().tolist() == [False, True]


def test_a_module_is_given_the_legal_moves():
    class FirstLegal(torch.nn.Module):
        def forward(self, observations, action_mask=None):
            return torch.as_tensor(action_mask).int().argmax(dim=1)

    envs = gridrush.make_vec(
        "env-SPaRC-v0", 30, observation="tensor", observation_dtype=torch.float32
    )
    legal = envs.reset(seed=0)[1]["action_mask"]
    assert_same(envs.collect(FirstLegal(), 1).actions[0], legal.argmax(axis=1))
