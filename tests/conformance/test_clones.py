"""Snapshots, pickles and deep copies continue identically."""

import copy
import pickle

import gymnasium
import numpy as np
import pytest

from harness import assert_same, every_case, every_game, every_mode, play, run_python

CLONERS = pytest.mark.parametrize(
    "clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))], ids=["copy", "pickle"]
)


@every_case
@every_mode
def test_a_snapshot_holds_everything(case, mode):
    batch, other = (case.batch(6, autoreset_mode=mode, max_episode_steps=4) for _ in range(2))
    batch.reset(seed=0)
    for time, actions in enumerate(case.draw(10, 6)):
        observations = batch.step(actions)[0]
        other.set_state(batch.get_state())
        assert_same(other.observe(), observations)
        following = case.draw(6, seed=time)
        assert_same(other.step(following), batch.step(following))


@every_case
def test_one_row_goes_into_many(case):
    env, batch = case.single(), case.batch(5)
    env.reset(seed=1)
    play(env, case.draw(3))
    batch.reset(seed=50)
    before = batch.get_state()
    batch.set_state(env.get_state(), indices=[4, 1])
    assert_same(batch.get_state(indices=[1, 4]), np.repeat(env.get_state(), 2, axis=0))
    assert_same(batch.get_state(indices=[0, 2, 3]), before[[0, 2, 3]])
    twin = case.single()
    twin.set_state(batch.get_state()[4].tolist())
    assert_same(play(twin, case.draw(20)), play(env, case.draw(20)))


@every_case
@CLONERS
def test_a_clone_continues_identically_also_after_rendering(case, clone):
    env = gymnasium.make(case.env_id, render_mode="rgb_array", max_episode_steps=7, **case.options)
    env.reset(seed=0)
    play(env, case.draw(3))
    frame = env.render()
    twin = clone(env)
    assert_same(twin.render(), frame)
    assert_same(play(twin, case.draw(20)), play(env, case.draw(20)))

    batch = case.batch(4, autoreset_mode="SameStep", max_episode_steps=3, render_mode="rgb_array")
    assert_same(clone(batch).reset(seed=0), batch.reset(seed=0))
    batch.step(case.draw(4))
    batch.render()
    twin = clone(batch)
    for actions in case.draw(8, 4):
        assert_same(twin.step(actions), batch.step(actions))


@every_game
def test_a_pickle_continues_in_a_new_process(case, tmp_path):
    batch = case.batch(3, max_episode_steps=4)
    batch.reset(seed=0)
    actions = case.draw(9, 3)
    (tmp_path / "batch").write_bytes(pickle.dumps((batch, actions)))
    code = f"""
import pickle
batch, actions = pickle.load(open({str(tmp_path / "batch")!r}, "rb"))
batch.rollout(actions)
print(batch.get_state().tolist())
"""
    batch.rollout(actions)
    assert run_python(code).strip() == str(batch.get_state().tolist())


@every_case
def test_the_expert_leaves_the_state_alone_and_always_has_a_move(case):
    batch = case.batch(20, autoreset_mode="Disabled", max_episode_steps=30)
    env = case.single()
    batch.reset(seed=0)
    for _ in range(32):
        state = batch.get_state()
        actions = batch.expert_actions()
        assert actions in batch.action_space
        assert_same(batch.get_state(), state)
        env.set_state(state[7])
        assert env.expert_action() in env.action_space
        assert np.array_equal(env.expert_action(), actions[7])
        batch.step(actions)
