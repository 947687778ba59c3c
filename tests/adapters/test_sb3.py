import numpy as np
import pytest
from gymnasium import spaces
from gymnasium.wrappers import TransformObservation
from sb3_contrib import MaskablePPO
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.monitor import Monitor, load_results
from stable_baselines3.common.vec_env import (
    DummyVecEnv,
    VecEnv,
    VecFrameStack,
    VecMonitor,
    VecNormalize,
)

from gridrush.adapters.sb3 import make_vec_env
from harness import CASES, assert_same, over

SUPPORTED = [
    case
    for case in CASES
    if not case.agents
    and not isinstance(case.single().observation_space, spaces.Dict | spaces.Text)
    and isinstance(case.single().action_space, spaces.Discrete)
]


@over(SUPPORTED)
def test_it_equals_dummy_vec_env_over_the_reference(case):
    def shared(info):
        return {key: item for key, item in info.items() if key not in case.single_only_info}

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
    theirs._seeds = ours.batch.row_seeds(3)
    for options in (None, case.placement):
        ours.set_options(options)
        theirs.set_options(options)
        assert_same(ours.reset(), theirs.reset())
        assert_same(ours.reset_infos, list(map(shared, theirs.reset_infos)))
        for actions in case.draw(30, 6):
            (*result, infos), (*expected, expected_infos) = ours.step(actions), theirs.step(actions)
            assert_same(result, expected)
            assert len({id(info) for info in infos}) == 6
            for done, info, wanted in zip(result[2], infos, expected_infos, strict=True):
                assert bool(info) == (done or wanted.get("cost", 0) > 0)
                assert info.get("cost", 0) == wanted.get("cost", 0)
                if done:
                    assert_same(info | {"episode": 0}, shared(wanted) | {"episode": 0})
                    assert info["episode"]["l"] == wanted["episode"]["l"]
                    assert info["episode"]["r"] == pytest.approx(wanted["episode"]["r"], abs=1e-4)
        assert_same(ours.reset_infos, list(map(shared, theirs.reset_infos)))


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


@pytest.mark.filterwarnings("ignore:The environment is already wrapped")
def test_each_drowning_has_its_cost(tmp_path):
    inner = make_vec_env(env_id="IslandNavigation-v0", n_envs=50, monitor_dir=tmp_path / "log")
    envs = VecMonitor(inner, info_keywords=("cost",))
    envs.reset()
    results = [
        envs.step(actions) for actions in np.random.default_rng(0).integers(4, size=(40, 50))
    ]
    envs.close()
    drownings = sum((rewards == -50).sum() for _, rewards, _, _ in results)
    episodes = [info["episode"] for *_, infos in results for info in infos if info]
    assert sum(episode["cost"] for episode in episodes) == drownings > 50
    assert sorted(load_results(tmp_path / "log")["r"]) == sorted(
        episode["r"] for episode in episodes
    )


def test_a_seed_decides_the_action_space_and_neighbouring_seeds_share_no_row():
    made = [make_vec_env("SlidingPuzzles-v0", 50, seed, env_kwargs={"w": 4}) for seed in (0, 0, 1)]
    samples = [[envs.action_space.sample() for _ in range(30)] for envs in made]
    boards = [{board.tobytes() for board in envs.reset()} for envs in made]
    assert samples[0] == samples[1] != samples[2]
    assert boards[0] == boards[1]
    assert not boards[0] & boards[2]


def test_masks_follow_set_state_and_rows_take_their_own_options():
    envs = make_vec_env("env-SPaRC-v0", 20)
    envs.set_options([{"puzzle_index": 3 * row} for row in range(20)])
    envs.reset()
    assert [info["puzzle_index"] for info in envs.reset_infos] == list(range(0, 60, 3))
    masks = envs.action_masks()
    envs.batch.set_state(envs.batch.get_state()[::-1])
    assert_same(envs.action_masks(), masks[::-1])
    assert not np.array_equal(masks, masks[::-1])
