"""The gymnax and JaxMARL faces, under those libraries' own code."""

import jax
import numpy as np
import pytest
import rejax
from gymnax.wrappers import LegacyStepAPIWrapper
from jaxmarl.wrappers.baselines import CTRolloutManager, LogWrapper

import gridrush
from gridrush.adapters import gymnax, jaxmarl
from harness import GAMES, over

KEY = jax.random.key(0)


def test_rejax_learns_a_small_puzzle():
    env, params = gymnax.make(
        "SlidingPuzzles-v0", five_values=True, w=2, variation="onehot", max_episode_steps=10
    )
    settings = {"total_timesteps": 32_768, "eval_freq": 16_384, "learning_rate": 3e-3}
    learner = rejax.PPO.create(env=env, env_params=params, num_steps=16, **settings)
    returns = jax.jit(learner.train)(jax.random.PRNGKey(0))[1][1].mean(axis=1)
    assert returns[0] < 0
    assert returns[-1] > 5


@over([game.CASES[0] for game in GAMES if not game.CASES[0].agents])
def test_gymnax_gives_six_values_within_its_spaces(case):
    env, params = gymnax.make(case.env_id, max_episode_steps=1, **case.options)
    first, state = env.reset(KEY, params)
    seen, _, reward, _, truncated, info = jax.jit(env.step)(
        KEY, state, env.action_space(params).sample(KEY), params
    )
    for observation in (first, seen, info["final_observation"]):
        assert env.observation_space(params).contains(observation)
    assert (reward.shape, bool(truncated), params.max_steps_in_episode) == ((), True, 1)
    assert LegacyStepAPIWrapper(env).step(KEY, state, 0, params)[3]
    with pytest.raises(ValueError, match="max_episode_steps"):
        env.reset(KEY, gymnax.EnvParams(7))


def test_jaxmarls_wrappers_log_the_experts_episode():
    face = jaxmarl.make("pressureplate-linear-4p-v0")
    env, single = LogWrapper(face), gridrush.make("pressureplate-linear-4p-v0")
    seen, state = env.reset(KEY)
    expected, totals, ended = single.reset(seed=0)[0], np.zeros(4), False
    while not ended:
        assert np.array_equal([seen[agent] for agent in face.agents], expected)
        assert np.array_equal(face.get_world_state(state.env_state), single.state())
        actions = single.expert_action()
        seen, state, _, dones, info = env.step(
            KEY, state, dict(zip(face.agents, actions, strict=True))
        )
        expected, rewards, ended, _, _ = single.step(actions)
        totals += rewards
        assert dones["__all__"] == dones["agent_2"] == ended
    assert info["is_success"].tolist() == [True] * 4
    assert np.asarray(info["returned_episode_returns"]) == pytest.approx(totals, abs=1e-4)

    batched = CTRolloutManager(face, batch_size=6)
    seen, state = batched.batch_reset(KEY)
    actions = {agent: batched.batch_sample(KEY, agent) for agent in face.agents}
    assert batched.batch_step(KEY, state, actions)[2]["__all__"].shape == (6,)


def test_each_face_names_the_other():
    with pytest.raises(ValueError, match="jaxmarl"):
        gymnax.make("pressureplate-v0")
    with pytest.raises(ValueError, match="gymnax"):
        jaxmarl.make("IslandNavigation-v0")
