"""Arbitrary arrays as `out`, as tables and as states give the right result or a clear refusal."""

import copy

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gridrush
from gridrush.base import nests
from harness import assert_same, every_game, leaves, sealed

many = settings(max_examples=5 * settings.default.max_examples)
DTYPES = st.sampled_from(["?", "u1", "i1", "i4", ">i4", "i8", "u8", "f2", "f4", ">f4", "f8", "O"])
WORDS = st.integers(0, 300) | st.integers(0, 2**32 - 1)


def misaligned(array):
    return np.frombuffer(bytearray(b"\0" + array.tobytes()), array.dtype, offset=1)


RESHAPINGS = st.sampled_from(
    [
        np.copy,
        np.asfortranarray,
        np.ravel,
        lambda array: array[1:],
        lambda array: array[::-1],
        lambda array: array[None],
        lambda array: array.repeat(2, 0)[::2],
        lambda array: np.broadcast_to(array[:1], array.shape),
        lambda array: array if array.dtype == object else misaligned(array).reshape(array.shape),
    ]
)


@every_game
def test_any_out_is_filled_or_refused(case):
    batch = case.batch(5)
    like, _ = batch.reset(seed=0)
    state, actions = batch.get_state(), case.draw(5)
    expected = copy.deepcopy(batch).step(actions)[0]

    @given(st.integers(0, len(leaves(like)) - 1), st.none() | DTYPES, RESHAPINGS)
    @many
    def step(which, dtype, reshape):
        def part(array):
            blank = np.zeros_like(array)
            return reshape(blank.astype(dtype or blank.dtype)) if array is chosen else blank

        chosen = leaves(like)[which]
        out = nests.mapped(part, like)
        batch.set_state(state)
        try:
            batch.step(actions, out=out)
        except (ValueError, TypeError) as error:
            assert "out" in str(error)
            assert_same(batch.get_state(), state)
        else:
            assert_same(out, expected)

    step()


@pytest.mark.parametrize("env_id", ["IslandNavigation-v0", "TornadoCliffWalking-v0"])
def test_any_table_plays_legal_actions_or_is_refused(env_id):
    batch = gridrush.make_vec(env_id, 9)
    batch.reset(seed=0)
    states = batch.transition_model().n_states
    values = st.sampled_from([0, 1, 3, 4, -1, 0.25, 1e-40, 256, 2.0**32, np.inf, np.nan])

    @given(st.booleans(), st.lists(st.tuples(WORDS, values), max_size=3), DTYPES, RESHAPINGS)
    @many
    def play(chances, changes, dtype, reshape):
        table = np.eye(4)[np.arange(states) % 4] if chances else np.arange(states) % 4.0
        for place, value in changes:
            table.flat[place % table.size] = value
        with np.errstate(all="ignore"):
            table = reshape(table.astype(dtype))
        state = batch.get_state()
        try:
            actions = batch.collect(table, 20).actions
        except (ValueError, TypeError):
            assert_same(batch.get_state(), state)
        else:
            assert np.isin(actions, range(4)).all()

    play()


@every_game
def test_forged_states_are_observed_within_the_space_or_refused(case):
    batch = case.batch(1)
    batch.reset(seed=0)
    batch.collect("random", 3)
    state = batch.get_state()

    @given(st.lists(st.tuples(st.integers(0, state.size - 2), WORDS), max_size=3))
    @many
    def observe(changes):
        record = state[0].tolist()
        for place, word in changes:
            record[place] = word
        forged = np.array([sealed(record)], np.uint32)
        try:
            observations = batch.observe(forged)
        except ValueError:
            assert changes
        else:
            assert observations in batch.observation_space
        assert_same(batch.get_state(), state)

    observe()
