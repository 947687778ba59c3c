"""Types, ownership, time limits and the rest of what Gymnasium's users rely on."""

import copy
import gc
import warnings
import weakref

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode

import gridrush
from harness import (
    CASES,
    assert_same,
    every_case,
    every_game,
    every_mode,
    leaves,
    over,
    play,
    run_python,
)
from judge import Judge

single_agent = over([case for case in CASES if not case.agents])


@single_agent
@pytest.mark.filterwarnings("error")
def test_check_env_passes_without_warnings(case):
    check_env(case.single())
    check_env(gymnasium.make(f"gridrush:{case.env_id}", **case.options).unwrapped)


@every_case
@pytest.mark.filterwarnings("error")
def test_gymnasium_makes_the_same_environments(case):
    name = f"gridrush:{case.env_id}"
    wrapped, plain = (
        gymnasium.make(name, max_episode_steps=5, **case.options),
        case.single(max_episode_steps=5),
    )
    assert wrapped.unwrapped.max_episode_steps is None
    assert_same(wrapped.reset(seed=4), plain.reset(seed=4))
    assert_same(play(wrapped, case.draw(20)), play(plain, case.draw(20)))
    batch = gymnasium.make_vec(name, 3, disable_env_checker=True, **case.options)
    assert type(batch) is type(case.batch(3))
    assert batch.max_episode_steps == gridrush.REGISTRY[case.env_id].max_episode_steps
    assert_same(batch.reset(seed=4), gymnasium.make_vec(case.batch(3).spec).reset(seed=4))


@every_game
@pytest.mark.parametrize("limit", [None, -1])
def test_none_and_minus_one_mean_no_limit(case, limit):
    vector = gymnasium.make_vec(case.env_id, 2, max_episode_steps=limit, **case.options)
    assert vector.max_episode_steps is None
    assert case.single(max_episode_steps=limit).max_episode_steps is None


@every_game
def test_make_ignores_who_holds_the_id_in_gymnasium(case, monkeypatch):
    monkeypatch.setitem(gymnasium.registry, case.env_id, gymnasium.spec("CartPole-v1"))
    assert type(case.single()).__module__.startswith("gridrush.")


@every_game
@every_mode
def test_a_batch_describes_itself(case, mode):
    batch = case.batch(2, autoreset_mode=AutoresetMode(mode))
    assert batch.autoreset_mode is batch.metadata["autoreset_mode"] is AutoresetMode(mode)
    assert "autoreset_mode" not in type(batch).metadata
    assert batch.get_attr("render_mode") == (batch.render_mode,) * 2
    assert batch.get_attr("action_space") == (batch.single_action_space,) * 2
    assert batch.reset(seed=5)[0] in batch.observation_space
    assert batch.get_attr("np_random_seed") == tuple(batch.row_seeds(5))
    batch.reset(seed=[None, 9])
    batch.reset(seed=2, options={"reset_mask": [True, False]})
    assert batch.get_attr("np_random_seed") == (2, 9)
    assert type(gymnasium.make(batch.get_attr("spec")[0]).unwrapped) is type(case.single())


@every_case
def test_a_single_environment_speaks_python(case):
    env = case.single()
    env.reset(seed=0)
    first, second = env.step(case.draw()), env.step(case.draw())
    assert {type(reward) for reward in leaves(first[1])} == {float}
    assert type(first[2]) is type(first[3]) is bool
    assert first[4] is not second[4]


@every_game
def test_actions_come_in_many_forms(case):
    actions = case.draw(6)
    forms = [actions.astype(dtype) for dtype in ("u1", "i1", "i2", "u2", "i4", "u4", "u8", ">i4")]
    forms += [actions.tolist(), tuple(actions), np.repeat(actions, 2, axis=0)[::2]]
    forms += [actions[::-1].copy()[::-1], np.asfortranarray(actions), memoryview(actions)]
    forms += [] if case.agents else [actions[:, None]]
    batch = case.batch(6)
    batch.reset(seed=0)
    expected = batch.step(actions=actions)
    for form in forms:
        batch.reset(seed=0)
        assert_same(batch.step(form), expected)

    env, one = case.single(), actions[0]
    env.reset(seed=0)
    expected = env.step(action=one)
    for form in (one.tolist(), np.array(one), one.astype("u1"), np.array(one)[..., None]):
        env.reset(seed=0)
        assert_same(env.step(form), expected)


@every_case
@every_mode
def test_kept_outputs_never_change(case, mode):
    batch = case.batch(4, autoreset_mode=mode, max_episode_steps=3)
    env = case.single(max_episode_steps=3)
    kept, copies = [], []

    def keep(result):
        # Views and slices must protect their memory too.
        kept.append([leaf[...] for leaf in leaves(result) if isinstance(leaf, np.ndarray)])
        copies.append(copy.deepcopy(kept[-1]))

    keep(batch.reset(seed=0))
    keep(env.reset(seed=0))
    for time, actions in enumerate(case.draw(12, 4)):
        keep(batch.step(actions))
        keep(play(env, actions[:1]))
        keep(batch.rollout(case.draw(2, 4, seed=time)))
        keep(batch.reset(options={"reset_mask": np.arange(4) == time % 4}))
    del batch, env
    gc.collect()
    assert_same(kept, copies)


@every_case
def test_what_a_caller_does_to_an_output_does_not_come_back(case):
    tampered, untouched = (case.batch(4, max_episode_steps=3) for _ in range(2))
    tampered.reset(seed=0)
    untouched.reset(seed=0)
    tricks = [
        lambda array: array.fill(1),
        lambda array: array.setflags(write=False),
        lambda array: array.resize((1, *array.shape), refcheck=False),
    ]
    for time, actions in enumerate(case.draw(9, 4)):
        result = tampered.step(actions)
        assert_same(result, untouched.step(actions))
        assert result[1].flags.writeable
        for leaf in leaves(result):
            if isinstance(leaf, np.ndarray):
                tricks[time % 3](leaf)
        result[4].clear()
        del result, leaf
    watched = weakref.ref(tampered.step(actions)[1])
    assert tampered.step(actions)[1] is not watched()


@every_case
def test_copy_false_reuses_the_arrays(case):
    reusing, fresh = case.batch(4, copy=False), case.batch(4)
    reusing.reset(seed=0)
    fresh.reset(seed=0)
    rewards = []
    for actions in case.draw(5, 4):
        result = reusing.step(actions)
        assert_same(result, fresh.step(actions))
        rewards.append(result[1])
    assert rewards[0] is rewards[-1]


def unpaid(info):
    paid = ("cost", "normal_reward", "outcome_reward")
    return {
        key: unpaid(value) if isinstance(value, dict) else abs(value) * 0 if key in paid else value
        for key, value in info.items()
    }


@every_case
def test_a_finished_episode_stays_finished(case):
    env = case.single(max_episode_steps=2)
    env.reset(seed=0)
    while not any((last := env.step(case.draw()))[2:4]):
        pass
    state = env.get_state()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for action in case.draw(3):
            result = env.step(action)
            assert_same((result[0], *result[2:]), (last[0], *last[2:4], unpaid(last[4])))
            assert not np.any(result[1])
    assert len(caught) == 1
    assert_same(env.get_state(), state)

    batch = case.batch(40, autoreset_mode="Disabled", max_episode_steps=2)
    batch.reset(seed=0)
    last = [batch.step(actions) for actions in case.draw(2, 40)][-1]
    state = batch.get_state()
    assert_same(
        batch.step(case.draw(40)), (last[0], np.zeros_like(last[1]), *last[2:4], unpaid(last[4]))
    )
    assert_same(batch.get_state(), state)


@every_case
def test_the_limit_fires_on_time_also_after_a_reset_in_mid_episode(case):
    batch = case.batch(30, autoreset_mode="SameStep", max_episode_steps=4)
    batch.reset(seed=0)
    ages = np.zeros(30, int)
    for time, actions in enumerate(case.draw(40, 30)):
        _, _, terminations, truncations, _ = batch.step(actions)
        ages += 1
        assert np.array_equal(truncations, ages == 4)
        mask = np.arange(30) % 7 == time % 7
        batch.reset(options={"reset_mask": mask})
        ages[terminations | truncations | mask] = 0


@every_case
def test_reset_mask(case):
    batch, judge = case.batch(4), Judge(case, 4)
    batch.reset(seed=0, options={"reset_mask": np.ones(4, bool)})
    judge.reset(seed=0)
    batch.step(case.draw(4))
    judge.step(case.draw(4))
    options = {"reset_mask": np.array([True, False, True, False]), **(case.placement or {})}
    assert_same(batch.reset(seed=9, options=options), judge.reset(seed=9, options=options))
    assert "reset_mask" in options
    state = batch.get_state()
    assert_same(batch.reset(seed=1, options={"reset_mask": [False] * 4}), (batch.observe(), {}))
    assert_same(batch.get_state(), state)


@single_agent
def test_staggered_episodes_log_their_true_lengths(case):
    batch = case.batch(6, max_episode_steps=5)
    logged = gymnasium.wrappers.vector.RecordEpisodeStatistics(batch)
    logged.reset(seed=0)
    for time, actions in enumerate(case.draw(30, 6)):
        *_, info = logged.step(actions)
        if "episode" in info:
            ended = info["_episode"]
            assert np.array_equal(info["episode"]["l"][ended], batch.get_state()[ended, 5])
        if time % 4 == 0:
            logged.reset(options={"reset_mask": np.arange(6) == time % 6})
    assert logged.episode_count > 6


@every_game
def test_a_subclass_keeps_its_own_step(case):
    class Counting(type(case.single())):
        steps = 0

        def step(self, action):
            self.steps += 1
            return super().step(action)

    env = Counting(**{**gridrush.REGISTRY[case.env_id].options, **case.options})
    env.reset(seed=0)
    env.step(case.draw())
    assert env.steps == 1


def test_stepping_imports_neither_pygame_nor_an_extra():
    code = """
import gridrush
for env_id in gridrush.REGISTRY:
    envs = gridrush.make_vec(env_id, 2, **({"w": 3} if "Sliding" in env_id else {}))
    envs.reset()
    envs.step(envs.action_space.sample())
print(sorted({"pygame", "pettingzoo", "pyarrow", "pandas", "scipy", "torch"} & set(sys.modules)))
"""
    assert run_python(code).strip() == "[]"
