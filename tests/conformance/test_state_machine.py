"""Any order of calls, refused ones among them, against references that are driven by hand."""

import copy
import pickle
import warnings

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from gridrush import _core
from harness import MODES, assert_same, every_case, leaves, sealed

ROWS = 4
SEEDS = st.integers(0, 2**66)
ROW = st.integers(0, ROWS - 1)


def twin(reference):
    shared = (reference.config, reference.observation_space, reference.action_space)
    return copy.deepcopy(reference, {id(item): item for item in shared})


class Machine(RuleBasedStateMachine):
    def __init__(self, case):
        super().__init__()
        self.case, self.saved = case, []

    @initialize(mode=st.sampled_from(MODES), limit=st.integers(1, 9), seed=SEEDS)
    def start(self, mode, limit, seed):
        self.mode = mode
        self.batch = self.case.batch(ROWS, autoreset_mode=mode, max_episode_steps=limit)
        reference = self.case.reference(max_episode_steps=limit)
        self.rows = [twin(reference) for _ in range(ROWS)]
        self.reset(seed, [True] * ROWS, place=False)

    @rule(
        seed=st.none() | SEEDS,
        mask=st.lists(st.booleans(), min_size=ROWS, max_size=ROWS),
        place=st.booleans(),
    )
    def reset(self, seed, mask, place):
        options = place and self.case.placement or {}  # noqa: RUF021
        self.batch.reset(seed=seed, options={"reset_mask": mask, **options})
        seeds = [None] * ROWS if seed is None else self.batch.row_seeds(seed)
        for row in np.flatnonzero(mask).tolist():
            self.rows[row].reset(seed=seeds[row], options=options)

    def step_row(self, env, action):
        if self.mode == "NextStep" and (env.terminated or env.truncated):
            env.reset()
            return env.no_reward(), False, False
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            _, reward, terminated, truncated, _ = env.step(action)
        if self.mode == "SameStep" and (terminated or truncated):
            env.reset()
        return reward, terminated, truncated

    def check_step(self, actions, rewards, terminations, truncations):
        expected = list(zip(*map(self.step_row, self.rows, actions), strict=True))
        assert_same(rewards, np.array(expected[0], np.float32))
        assert (tuple(terminations), tuple(truncations)) == tuple(expected[1:])

    @rule(seed=SEEDS, expert=st.booleans())
    def step(self, seed, expert):
        actions = self.batch.expert_actions() if expert else self.case.draw(ROWS, seed=seed)
        self.check_step(actions, *self.batch.step(actions)[1:4])

    @rule(seed=SEEDS, steps=st.integers(0, 5))
    def rollout(self, seed, steps):
        actions = self.case.draw(steps, ROWS, seed=seed)
        for results in zip(actions, *self.batch.rollout(actions)[1:], strict=True):
            self.check_step(*results)

    @rule(row=ROW)
    def save(self, row):
        self.saved.append((self.batch.get_state([row]), twin(self.rows[row])))

    @precondition(lambda self: self.saved)
    @rule(which=st.integers(0, 99), rows=st.lists(ROW, max_size=3))
    def restore(self, which, rows):
        state, reference = self.saved[which % len(self.saved)]
        self.batch.set_state(state, rows)
        for row in rows:
            self.rows[row] = twin(reference)

    @rule(by_pickle=st.booleans())
    def clone(self, by_pickle):
        self.batch = (
            pickle.loads(pickle.dumps(self.batch)) if by_pickle else copy.deepcopy(self.batch)
        )

    @rule(which=st.integers(0, 3))
    def refused_call(self, which):
        corrupt = self.batch.get_state()[::-1].copy()
        corrupt[-1, -2] ^= 4
        calls = [
            lambda: self.batch.step(self.case.draw(ROWS + 1)),
            lambda: self.batch.rollout(self.case.draw(2, ROWS) / 2),
            lambda: self.batch.reset(seed=[1, 2, 3, -4]),
            lambda: self.batch.set_state(corrupt),
        ]
        with pytest.raises((ValueError, TypeError)):
            calls[which]()

    @invariant()
    def observations_agree(self):
        seen = self.batch.observe()
        fields = [seen] if isinstance(leaves(seen)[0], str) else leaves(seen)
        for row, env in enumerate(self.rows):
            expected = [env.observation()] if self.case.agents else leaves(env.observation())
            for field, value in zip(fields, expected, strict=True):
                assert np.array_equal(field[row], value)


@every_case
def test_any_order_of_calls(case):
    run_state_machine_as_test(
        lambda: Machine(case), settings=settings(max_examples=8, stateful_step_count=40)
    )


@every_case
def test_a_forged_snapshot_is_refused_or_safe(case):
    env = case.single(max_episode_steps=20, render_mode="ansi")
    env.reset(seed=0)
    env.step(env.expert_action())
    genuine = env.get_state()[0].tolist()
    assert sealed(genuine) == genuine
    places = st.integers(_core.STREAM_OFFSET, len(genuine) - 2)
    values = st.integers(0, 70) | st.integers(0, 2**32 - 1) | st.sampled_from([2**31, 2**32 - 1])

    @given(st.lists(st.tuples(places, values, st.booleans()), min_size=1, max_size=3))
    @settings(max_examples=150)
    def forge(changes):
        record = list(genuine)
        for place, value, flip in changes:
            record[place] = record[place] ^ (1 << value % 32) if flip else value
        try:
            env.set_state(sealed(record))
        except ValueError as error:
            assert "impossible state" in str(error)
            return
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            for action in (env.expert_action(), *case.draw(3)):
                assert env.step(action)[0] in env.observation_space
        assert env.render()
        assert env.reset()[0] in env.observation_space

    forge()


def test_a_snapshot_from_a_later_release_asks_for_an_upgrade():
    import gridrush

    env = gridrush.make("IslandNavigation-v0")
    env.reset()
    with pytest.raises(ValueError, match="upgrade gridrush"):
        env.set_state(sealed([2, *env.get_state()[0, 1:].tolist()]))
