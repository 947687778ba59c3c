"""Damaged states and arbitrary actions give an error or a valid step, and never a crash."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from gridrush.adapters.jax import make
from harness import every_game

WORDS = st.integers(0, 300) | st.integers(0, 2**32 - 1)


@every_game
def test_a_damaged_state_is_refused_and_any_action_is_safe(case):
    env, batch = make(case.env_id, **case.options), case.batch(3)
    batch.reset(seed=0)
    batch.collect("random", 3)
    genuine = np.asarray(env.from_snapshot(batch.get_state()))

    @given(
        st.lists(st.tuples(st.integers(0, genuine.size - 1), WORDS), max_size=4),
        st.integers(-2, 6) | st.integers(-(2**63), 2**63 - 1),
    )
    @settings(max_examples=5 * settings.default.max_examples)
    def step(changes, action):
        state = genuine.copy()
        for place, word in changes:
            state.flat[place] = word
        valid = np.array_equal(state, genuine) and (
            case.takes_any_action or 0 <= action < case.actions
        )
        try:
            following = env.step(state, case.draw(3) * 0 + action)[0]
        except ValueError:
            assert not valid
        else:
            assert valid
            batch.set_state(env.to_snapshot(following))

    step()
