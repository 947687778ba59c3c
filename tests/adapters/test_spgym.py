"""The calls that the Sliding Puzzles paper's scripts, CleanRL's PPO and Minari make."""

from functools import partial

import gymnasium
import minari
import numpy as np
import pytest
from gymnasium.vector import AsyncVectorEnv, SyncVectorEnv
from gymnasium.wrappers import FlattenObservation, RecordEpisodeStatistics
from PIL import Image

from gridrush import sliding_puzzles

ID = "SlidingPuzzles-v0"


@pytest.fixture
def folder(tmp_path):
    for grey in range(100):
        Image.new("L", (8, 8), grey).save(tmp_path / f"{grey}.JPEG")
    return str(tmp_path)


def papers_env(**options):
    env = gymnasium.make(ID, variant="published", w=3, variation="image", image_size=84, **options)
    return sliding_puzzles.wrappers.ChannelFirstImageWrapper(RecordEpisodeStatistics(env))


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("vector", [SyncVectorEnv, AsyncVectorEnv])
def test_the_papers_checks_and_evaluation(folder, vector):
    pool = {"image_folder": folder, "image_pool_size": 2, "image_pool_seed": 1}
    envs = vector([partial(papers_env, seed=1 + row, **pool) for row in range(2)])
    assert envs.reset()[0].shape == (2, 3, 84, 84)
    first, second = envs.get_attr("images")
    assert first == second
    assert len(first) == 2
    assert not np.array_equal(*envs.get_attr("state"))
    assert envs.get_attr("max_steps") == (1000, 1000)
    paid = np.zeros(2)
    while "episode" not in (step := envs.step(envs.call("expert_action")))[4]:
        paid += step[1]
    envs.close()
    row = step[4]["_episode"].argmax()
    assert step[4]["is_success"][row]
    assert step[4]["episode"]["r"][row] == pytest.approx(paid[row] + 1)


def test_the_papers_held_out_environments_have_a_picture_each(folder):
    pool = {"image_folder": folder, "image_pool_size": 1}
    envs = SyncVectorEnv([partial(papers_env, image_pool_seed=seed, **pool) for seed in range(100)])
    observations, _ = envs.reset(seed=0)
    greys = [int(name.removesuffix(".JPEG")) for (name,) in envs.get_attr("images")]
    assert observations.max(axis=(1, 2, 3)).tolist() == greys
    assert len(set(greys)) > 50


def test_the_papers_continuous_sac_gets_a_box():
    envs = SyncVectorEnv([partial(papers_env, continuous_actions=True)] * 2)
    assert envs.single_action_space.high.tolist() == [1, 1]
    envs.reset(seed=0)
    assert envs.step(np.float32([[0.9, 0.1], [0.1, -0.9]]))[4]["last_action"].tolist() == [0, 2]


@pytest.mark.filterwarnings("error::UserWarning")
def test_cleanrl_gives_only_an_id():
    def make():
        return FlattenObservation(RecordEpisodeStatistics(gymnasium.make(f"gridrush:{ID}")))

    envs = SyncVectorEnv([make] * 2)
    assert envs.single_action_space == gymnasium.spaces.Discrete(4)
    assert envs.reset(seed=1)[0].shape == envs.step(np.array([0, 3]))[0].shape == (2, 9)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("pictures", [None, "sampled", "arrays"])
def test_minari_records_infos_and_rebuilds_the_environment(folder, monkeypatch, pictures):
    monkeypatch.setenv("MINARI_DATASETS_PATH", f"{folder}/.minari")
    options = {
        "sampled": {"image_folder": folder, "image_pool_size": 3},
        "arrays": {"images": np.arange(128, dtype=np.uint8).reshape(2, 8, 8)},
    }
    chosen = pictures and {"variation": "image", "image_size": 9, **options[pictures]}
    env = minari.DataCollector(gymnasium.make(ID, **chosen or {}), record_infos=True)
    env.reset(seed=3)
    while not env.step(env.unwrapped.expert_action())[2]:
        pass
    env.create_dataset("sliding/expert-v0")
    dataset = minari.load_dataset("sliding/expert-v0")
    episode, twin = dataset[0], dataset.recover_environment()
    assert episode.infos["last_action"].tolist() == [4, *episode.actions]
    seen = [twin.reset(seed=3)[0], *(twin.step(action)[0] for action in episode.actions)]
    assert np.array_equal(seen, episode.observations)
