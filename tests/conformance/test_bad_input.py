"""Bad input raises a clear error and changes nothing."""

import threading

import gymnasium
import numpy as np
import pytest

import gridrush
from harness import CASES, assert_same, every_game, over


def assert_refused(env, call, pattern, errors=(ValueError, TypeError)):
    state = env.get_state()
    with pytest.raises(errors, match=pattern):
        call()
    assert_same(env.get_state(), state)


@over([case for case in CASES if case.bad_options])
def test_bad_options(case):
    for options, pattern in case.bad_options:
        for make in (case.single, case.reference, lambda **given: case.batch(2, **given)):
            with pytest.raises(ValueError, match=pattern):
                make(**options)


@every_game
@pytest.mark.parametrize(
    ("options", "pattern"),
    [
        ({"num_envs": 0}, "num_envs.*not 0"),
        ({"num_envs": 2**40}, "num_envs"),
        ({"num_envs": 2.0}, "num_envs"),
        ({"num_threads": 0}, "num_threads"),
        ({"autoreset_mode": "next"}, "NextStep, SameStep, Disabled"),
        ({"copy": None}, "copy"),
        ({"max_episode_steps": 0}, "max_episode_steps"),
        ({"max_episode_steps": 2**40}, "None or -1"),
        ({"render_mode": "movie"}, "render_mode"),
        ({"num_thread": 1}, "unknown option 'num_thread'.*num_threads"),
    ],
)
def test_bad_batch_options(case, options, pattern):
    with pytest.raises(ValueError, match=pattern):
        gymnasium.make_vec(case.env_id, **(case.options | options))


def test_an_unknown_id_lists_the_known_ones():
    with pytest.raises(ValueError, match=r"IslandNavigation-v0.*not 'Island'"):
        gridrush.make("Island")


@every_game
def test_nothing_runs_before_reset(case):
    env, batch = case.single(render_mode="ansi"), case.batch(2)
    for call in (
        lambda: env.step(case.draw()),
        env.get_state,
        env.render,
        env.expert_action,
        lambda: case.reference().step(case.draw()),
        lambda: batch.step(case.draw(2)),
        lambda: batch.rollout(case.draw(1, 2)),
        lambda: batch.reset(options={"reset_mask": [True, False]}),
        batch.observe,
    ):
        with pytest.raises(gymnasium.error.ResetNeeded):
            call()


@every_game
def test_bad_actions_in_a_batch(case):
    batch = case.batch(300)
    batch.reset(seed=0)
    good = case.draw(300)
    for actions, pattern in (
        (good + 0.5, "integers.*float64"),
        (good > 0, "integers.*bool"),
        (None, "integers"),
        ("up", "integers"),
        ([[0], [0, 1]], "integers"),
        (good[:-1], r"shape \(300,.*not \(299,"),
        (good[None], "shape"),
        (np.array(0), "shape"),
    ):
        assert_refused(batch, lambda actions=actions: batch.step(actions), pattern)
    assert_refused(batch, lambda: batch.rollout(good), "shape")
    assert_refused(batch, batch.step, "one argument")
    assert_refused(batch, lambda: batch.step(act=good), "one argument")


@over([case for case in CASES if case.other_options and not case.takes_any_action])
@pytest.mark.parametrize(
    ("dtype", "value"),
    [("i8", 9), ("i8", -1), ("i8", 256), ("i8", 2**32), ("i4", 257), ("u1", 255), ("i1", -128)],
)
def test_an_action_out_of_range_is_named_with_its_row(case, dtype, value):
    batch, env = case.batch(300), case.single()
    batch.reset(seed=0)
    env.reset(seed=0)
    actions = case.draw(3, 300).astype(dtype)
    actions[2, 299] = value
    allowed = f"0 to {case.actions - 1}"
    assert_refused(batch, lambda: batch.step(actions[2]), f"action {value} .*row 299.*{allowed}")
    assert_refused(batch, lambda: batch.rollout(actions), "row 299 at step 2")
    assert_refused(env, lambda: env.step(actions[2, 299]), f"action {value} .*{allowed}")


@every_game
@pytest.mark.parametrize("action", [1.5, None, "0", True, [], [0] * 17, np.zeros((2, 2), int)])
def test_bad_single_actions(case, action):
    env = case.single()
    env.reset(seed=0)
    assert_refused(env, lambda: env.step(action), "action")


@every_game
def test_bad_resets(case):
    env, batch = case.single(), case.batch(3)
    for target in (env, batch):
        target.reset(seed=0)
        for seed in (-1, 1.5, "1", [1, 2], [1, 2, -3], True):
            assert_refused(target, lambda t=target, s=seed: t.reset(seed=s), "seed")
        assert_refused(target, lambda t=target: t.reset(options=[1]), "options")
        if case.bad_placement:
            named = "|".join(case.bad_placement)
            assert_refused(
                target, lambda t=target: t.reset(seed=5, options=case.bad_placement), named
            )
        with pytest.warns(UserWarning, match="colour"):
            target.reset(options={"colour": 1})
    for mask in ([0, 1, 1], [True], None):
        assert_refused(batch, lambda m=mask: batch.reset(options={"reset_mask": m}), "reset_mask")


@every_game
def test_bad_snapshots(case):
    batch, other = case.batch(3), case.batch(3, **case.other_options)
    other.reset(seed=0)
    batch.reset(seed=1)
    good = batch.get_state()
    batch.reset(seed=2)
    for word in range(good.shape[1]):
        flipped = good.copy()
        flipped[2, word] ^= 1
        assert_refused(batch, lambda s=flipped: batch.set_state(s), "row 2 .*corrupt")
    for state, pattern in (
        (other.get_state(), "other options"),
        (good[:2], "has 2 rows"),
        (good[:, :-1], "corrupt"),
        (good[:, :0], "corrupt"),
        (good.astype(np.int64) + 2**32, "corrupt"),
        (good.astype(float), "snapshot"),
        (None, "snapshot"),
    ):
        assert_refused(batch, lambda s=state: batch.set_state(s), pattern)
    for indices in ([3], [-1], [0.5], [[0]], [True, False, True]):
        assert_refused(batch, lambda i=indices: batch.set_state(good[0], indices=i), "indices")
        assert_refused(batch, lambda i=indices: batch.get_state(indices=i), "indices")


@every_game
def test_an_oversized_rollout_is_refused(case):
    batch = case.batch(1000)
    batch.reset(seed=0)
    actions = np.zeros((2_000_000, 1000, case.agents or 1), np.uint8)  # Never touched.
    assert_refused(batch, lambda: batch.rollout(actions), "limit is 8192 MiB")


@every_game
def test_two_threads_take_turns_or_get_an_error(case):
    shared, alone = case.batch(4000), case.batch(4000)
    shared.reset(seed=0)
    alone.reset(seed=0)
    actions = case.draw(20, 4000)
    outcomes = []

    def work():
        for _ in range(10):
            try:
                shared.rollout(actions, observations=False)
                outcomes.append("done")
            except RuntimeError as error:
                outcomes.append(str(error))

    threads = [threading.Thread(target=work) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert all(outcome == "done" or "another thread" in outcome for outcome in outcomes)
    for _ in range(outcomes.count("done")):
        alone.rollout(actions, observations=False)
    assert_same(shared.get_state(), alone.get_state())
