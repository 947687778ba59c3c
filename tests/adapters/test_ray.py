import runpy
from pathlib import Path

import pytest
import ray
from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.connectors.env_to_module import FlattenObservations

from gridrush.vector import VectorEnv

EXAMPLES = Path(__file__).parents[2] / "examples"

pytestmark = pytest.mark.usefixtures("cluster")


def test_the_cluster_is_on_the_loopback_address():
    assert [node["NodeManagerAddress"] for node in ray.nodes()] == ["127.0.0.1"]


def test_a_sharded_rollout_equals_one_batch(capsys):
    runpy.run_path(str(EXAMPLES / "ray_shards.py"))["main"]()
    assert "identical to one batch: True" in capsys.readouterr().out


def ppo(env_id, options, runners):
    return (
        PPOConfig()
        .environment(f"gridrush:{env_id}", env_config=options)
        .env_runners(
            num_env_runners=runners,
            num_envs_per_env_runner=32,
            gym_env_vectorize_mode="vector_entry_point",
            env_to_module_connector=lambda *_: FlattenObservations(),
        )
        .training(train_batch_size_per_learner=1024, minibatch_size=256, num_epochs=4, lr=3e-3)
        .rl_module(model_config={"fcnet_hiddens": [32]})
        .debugging(seed=0)
        .build_algo()
    )


def test_rllib_learns_on_the_native_batch_in_a_remote_runner():
    algorithm = ppo("IslandNavigation-v0", {}, runners=1)
    kinds = algorithm.env_runner_group.foreach_env_runner(
        lambda runner: type(runner.env.unwrapped), local_env_runner=False
    )
    assert issubclass(kinds[0], VectorEnv)
    returns = [algorithm.train()["env_runners"]["episode_return_mean"] for _ in range(12)]
    algorithm.stop()
    assert returns[-1] > max(returns[0], 0)


@pytest.mark.parametrize(
    ("env_id", "options"),
    [
        ("TornadoCliffWalking-v0", {}),
        ("SlidingPuzzles-v0", {"w": 3, "variation": "onehot"}),
        ("env-SPaRC-v0", {"observation": "tensor"}),
    ],
)
def test_rllib_takes_the_other_games(env_id, options):
    algorithm = ppo(env_id, {"max_episode_steps": 10, **options}, runners=0)
    result = algorithm.train()["env_runners"]
    algorithm.stop()
    assert result["episode_len_max"] == 10
