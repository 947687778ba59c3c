import numpy as np
import pytest
from gymnasium import spaces
from gymnasium.wrappers import TransformObservation
from sb3_contrib import MaskablePPO
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env import DummyVecEnv, VecEnv, VecFrameStack, VecNormalize

from gridrush.adapters.sb3 import make_vec_env
from harness import CASES, assert_same, over

SUPPORTED = [
    case
    for case in CASES
    if not case.agents
    and not isinstance(case.single().observation_space, spaces.Dict | spaces.Text)
]


@over(SUPPORTED)
def test_it_equals_dummy_vec_env_over_the_reference(case):
    ours = make_vec_env(case.env_id, 6, seed=3, max_episode_steps=7, **case.options)
    assert isinstance(ours, VecEnv)

    def reference():
        env = case.reference(max_episode_steps=7)
        if isinstance(env.observation_space, spaces.Tuple):
            env = TransformObservation(env, np.array, ours.observation_space)
        return Monitor(env)

    theirs = DummyVecEnv([reference] * 6)
    assert (ours.observation_space, ours.action_space) == (
        theirs.observation_space,
        theirs.action_space,
    )
    theirs.seed(3)
    for options in (None, case.placement):
        ours.set_options(options)
        theirs.set_options(options)
        assert_same(ours.reset(), theirs.reset())
        for actions in case.draw(30, 6):
            (*result, infos), (*expected, expected_infos) = ours.step(actions), theirs.step(actions)
            assert_same(result, expected)
            assert len({id(info) for info in infos}) == 6
            for done, info, wanted in zip(result[2], infos, expected_infos, strict=True):
                assert bool(info) == done
                if done:
                    for key in {"terminal_observation", "TimeLimit.truncated", "is_success"} & set(
                        wanted
                    ):
                        assert_same(info[key], wanted[key])
                    assert info["episode"]["l"] == wanted["episode"]["l"]
                    assert info["episode"]["r"] == pytest.approx(wanted["episode"]["r"], abs=1e-4)


@pytest.mark.filterwarnings("error::UserWarning")
def test_ppo_learns_island_and_logs_its_episodes():
    envs = make_vec_env("IslandNavigation-v0", 64)
    learner = PPO("MlpPolicy", envs, n_steps=16, batch_size=256, learning_rate=3e-3, seed=0)
    learner.learn(16_000)
    assert np.mean(learner.ep_success_buffer) > 0.9
    assert np.mean([episode["r"] for episode in learner.ep_info_buffer]) > 35
    assert evaluate_policy(learner, envs, 64)[0] > 40


@pytest.mark.parametrize(
    ("policy", "env_id", "options"),
    [
        ("MlpPolicy", "TornadoCliffWalking-v0", {}),
        ("CnnPolicy", "SlidingPuzzles-v0", {"w": 2, "variation": "image", "image_size": 36}),
        ("MlpPolicy", "env-SPaRC-v0", {}),
    ],
)
def test_dqn_trains_on_each_kind_of_space(policy, env_id, options):
    envs = make_vec_env(env_id, 4, max_episode_steps=5, **options)
    learner = DQN(policy, envs, buffer_size=200, learning_starts=20, seed=0).learn(100)
    assert len(learner.ep_info_buffer) >= 20


def test_sb3s_own_wrappers_and_rendering():
    options = {"w": 2, "variation": "onehot", "max_episode_steps": 1, "render_mode": "rgb_array"}
    envs = VecNormalize(VecFrameStack(make_vec_env("SlidingPuzzles-v0", 4, **options), 2))
    envs.reset()
    assert envs.step(np.zeros(4, int))[3][0]["terminal_observation"].shape == (32,)
    assert envs.render().shape == (64, 64, 3)


def test_maskable_ppo_makes_only_legal_moves():
    envs = make_vec_env("env-SPaRC-v0", 8, shuffle=True)
    learner = MaskablePPO("MlpPolicy", envs, n_steps=16, batch_size=64, seed=0).learn(256)
    observations = envs.reset()
    for _ in range(40):
        actions, _ = learner.predict(observations, action_masks=envs.action_masks())
        before = envs.info["agent_location"]
        observations, _, dones, _ = envs.step(actions)
        assert (np.abs(envs.info["agent_location"] - before).sum(axis=1)[~dones] == 1).all()
    assert not learner.rollout_buffer.action_masks.all()


def test_what_sb3_cannot_take_is_refused():
    with pytest.raises(ValueError, match="tensor"):
        make_vec_env("env-SPaRC-v0", 2, observation="text")
    with pytest.raises(ValueError, match="PettingZoo"):
        make_vec_env("pressureplate-linear-4p-v0", 2)
    with pytest.raises(ValueError, match="SameStep"):
        make_vec_env("IslandNavigation-v0", 2, autoreset_mode="NextStep")
