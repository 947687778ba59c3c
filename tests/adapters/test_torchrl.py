import numpy as np
import pytest
import torch
from torchrl.envs import GymWrapper
from torchrl.envs.utils import check_env_specs

import gridrush
from gridrush.adapters.tuples import StackTuple
from harness import assert_same, every_game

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
