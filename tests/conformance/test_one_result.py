"""A seed gives one result: in the core and the reference, alone or in any batch."""

import os
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gridrush
from harness import (
    CASES,
    GAMES,
    MODES,
    assert_same,
    every_case,
    every_game,
    every_mode,
    leaves,
    play,
    run_python,
)
from judge import Judge


def test_the_suite_covers_the_registry():
    assert {case.env_id for case in CASES} == set(gridrush.REGISTRY)


def assert_batch_equals_judge(case, batch, judge, seed, steps):
    assert_same(batch.reset(seed=seed), judge.reset(seed=seed))
    for actions in case.draw(steps, batch.num_envs):
        result = batch.step(actions)
        if case.agents and "final_obs" in result[4]:
            finals = result[4]["final_obs"]
            for row in np.flatnonzero(result[4]["_final_obs"]):
                finals[row] = np.stack(finals[row])
        assert_same(result, judge.step(actions))
        ended = result[2] | result[3]
        if batch.autoreset_mode.value == "Disabled" and ended.any():
            options = {"reset_mask": ended}
            assert_same(batch.reset(options=options), judge.reset(options=options))


@every_case
@every_mode
@pytest.mark.parametrize("maker", ["single", "reference"])
def test_a_batch_equals_sync_vector_env(case, mode, maker):
    batch = case.batch(5, autoreset_mode=mode, max_episode_steps=11)
    judge = Judge(case, 5, mode, getattr(case, maker), max_episode_steps=11)
    assert batch.observation_space == judge.sync.observation_space
    assert batch.action_space == judge.sync.action_space
    assert_batch_equals_judge(case, batch, judge, seed=7, steps=60)


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.CASES[0].name)
@given(data=st.data(), seed=st.integers(0, 2**70), limit=st.none() | st.integers(1, 20))
def test_the_core_equals_the_reference_over_the_options(game, data, seed, limit):
    case, mode = data.draw(game.OPTIONS), data.draw(st.sampled_from(MODES))
    core, reference = (make(max_episode_steps=limit) for make in (case.single, case.reference))
    assert_same(core.reset(seed=seed), reference.reset(seed=seed))
    actions = case.draw(50, seed=seed)
    results = play(core, actions)
    assert_same(results, play(reference, actions))
    assert results[-1][0] in core.observation_space
    batch = case.batch(3, autoreset_mode=mode, max_episode_steps=limit)
    assert_batch_equals_judge(case, batch, Judge(case, 3, mode, max_episode_steps=limit), seed, 12)


@every_case
@pytest.mark.parametrize("seeds", [[3, 5, 7], [2**70, 0, 2**64], 2**64 - 2, 2**200, 0])
def test_each_row_has_its_own_seed(case, seeds):
    batch, judge = case.batch(3), Judge(case, 3, make=case.single)
    assert_batch_equals_judge(case, batch, judge, seeds, 10)
    assert_batch_equals_judge(case, batch, judge, [None, 1, None], 10)


@every_game
@pytest.mark.parametrize("rows", [1, 7, 255, 256, 257, 65_537])
def test_neither_batch_size_nor_threads_change_a_row(case, rows):
    actions = case.draw(8, rows)
    states = []
    for threads in (1, 3, None):
        batch = case.batch(rows, num_threads=threads, max_episode_steps=3)
        batch.reset(seed=10)
        for step in actions:
            result = batch.step(step)
        states.append((result, batch.get_state()))
    assert_same(states[1], states[0])
    assert_same(states[2], states[0])
    for row in {0, rows // 2, rows - 1}:
        alone = case.batch(1, max_episode_steps=3)
        alone.reset(seed=alone.row_seeds(10, first=row))
        alone.rollout(actions[:, row : row + 1])
        assert_same(alone.get_state()[0], states[0][1][row])


DIGEST = """
import hashlib, pickle
from gridrush import _core
from harness import CASES, MODES, leaves
digest = hashlib.sha256()
for case in CASES:
    for mode in MODES:
        batch = case.batch(301, autoreset_mode=mode, max_episode_steps=9)
        results = [batch.reset(seed=1), *map(batch.step, case.draw(25, 301))]
        for leaf in leaves([results, batch.get_state()]):
            digest.update(leaf.tobytes() if hasattr(leaf, "tobytes") else repr(leaf).encode())
print(_core.instruction_set(), digest.hexdigest())
"""


def test_both_instruction_sets_agree():
    baseline = run_python(DIGEST, os.environ | {"GRIDRUSH_ISA": "baseline"}).split()
    best = run_python(DIGEST, os.environ | {"GRIDRUSH_ISA": ""}).split()
    assert baseline[0] == "baseline"
    assert baseline[1] == best[1]


@every_case
def test_a_used_environment_reseeded_equals_a_new_one(case):
    used, new = case.single(max_episode_steps=9), case.single(max_episode_steps=9)
    used.reset(seed=1, options=case.placement)
    play(used, case.draw(31))
    assert_same(used.reset(seed=2), new.reset(seed=2))
    assert_same(used.get_state(), new.get_state())
    assert_same(play(used, case.draw(30)), play(new, case.draw(30)))


@every_game
def test_unseeded_streams_differ_and_leave_global_generators_alone(case):
    before = random.getstate(), np.random.get_state()
    envs = [case.single(), case.single(), case.batch(4), case.batch(4)]
    for env in envs:
        env.reset()
    streams = np.concatenate([env.get_state()[:, 3:5] for env in envs])
    assert len(np.unique(streams, axis=0)) == 10
    assert_same((random.getstate(), np.random.get_state()), before)


FORKS = """
import multiprocessing
from harness import CASES
case = next(case for case in CASES if case.name == {name!r})
rows = 40_000
threaded, unstarted = case.batch(rows, num_threads=2), case.single()
threaded.reset(seed=0)
threaded.step(case.draw(rows))

def work(queue):
    threaded.step(case.draw(rows))
    unstarted.reset()
    queue.put(unstarted.get_state().tobytes())

context = multiprocessing.get_context("fork")
queue = context.Queue()
for _ in range(2):
    context.Process(target=work, args=(queue,), daemon=True).start()
print(queue.get(timeout=60) != queue.get(timeout=60))
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@every_game
def test_forks_differ_and_do_not_hang_after_threaded_steps(case):
    assert run_python(FORKS.format(name=case.name)).strip() == "True"


@every_case
@every_mode
def test_a_rollout_equals_its_steps(case, mode):
    stepped, rolled, blind = (
        case.batch(9, autoreset_mode=mode, max_episode_steps=6, num_threads=2) for _ in range(3)
    )
    for batch in (stepped, rolled, blind):
        batch.reset(seed=3)
    actions = case.draw(20, 9)
    rollout = rolled.rollout(actions)
    for time, step in enumerate(actions):
        expected = leaves(stepped.step(step)[:4])
        fields = [rollout.observations] if isinstance(expected[0], str) else leaves(rollout[:1])
        assert_same(leaves([field[time] for field in (*fields, *rollout[1:])]), expected)
    assert_same(tuple(blind.rollout(actions, observations=False)), (None, *rollout[1:]))
    assert_same(rolled.get_state(), stepped.get_state())
    assert rolled.rollout(actions[:0]).terminations.shape == (0, 9)


def test_the_reference_never_imports_the_core():
    code = """
sys.modules["gridrush._core"] = None
import gridrush
for env_id in gridrush.REGISTRY:
    env = gridrush.reference.make(env_id, **({"w": 3} if "Sliding" in env_id else {}))
    env.reset(seed=0)
    print(len(env.step(env.action_space.sample())))
"""
    assert run_python(code).split() == ["5"] * len(gridrush.REGISTRY)
