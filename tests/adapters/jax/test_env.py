import copy
import gc
import weakref

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from gymnasium import spaces

import gridrush
from gridrush.adapters.jax import make, primitive
from gridrush.base import nests
from harness import CASES, assert_same, every_game, over, run_python

ERRORS = (ValueError, jax.errors.JaxRuntimeError)


def made(case, **options):
    return make(case.env_id, **case.options | options)


def narrowed(array):
    return array.astype(f"{array.dtype.kind}{min(array.dtype.itemsize, 4)}")


def assert_equals_the_batch(case, outer, inner):
    rows = outer * inner
    env = made(case, max_episode_steps=5)
    batch = case.batch(rows, max_episode_steps=5, autoreset_mode="SameStep")
    actions = case.draw(12, outer, inner)

    def play(key, moves):
        state, first = env.reset(key)
        state, results = jax.lax.scan(lambda s, a: ((r := env.step(s, a))[0], r[1:]), state, moves)
        return state, first, results

    keys = jax.vmap(jax.random.key)(jnp.arange(rows)).reshape(outer, inner)
    nested = jax.jit(jax.vmap(jax.vmap(play, (0, 1), (0, 0, 1)), (0, 1), (0, 0, 1)))
    state, first, results = nested(keys, actions)

    def flat(nest, *time):
        return nests.mapped(
            lambda x: np.asarray(x)[time].reshape(rows, *x.shape[2 + len(time) :]), nest
        )

    assert_same(flat(first), nests.mapped(narrowed, batch.reset(seed=list(range(rows)))[0]))
    for time, moves in enumerate(actions):
        *ours, info = flat(results, time)
        *expected, wanted = batch.step(moves.reshape(rows, *moves.shape[2:]))
        assert_same(tuple(ours), nests.mapped(narrowed, tuple(expected)))
        ended, wanted_arrays = expected[2] | expected[3], dict(nests.flattened(wanted))
        final = info.pop("final_obs")
        for name, values in nests.flattened(info):
            among = ended if name.startswith("final_info") else slice(None)
            if np.any(ended) or not name.startswith("final_info"):
                assert_same(values[among], narrowed(wanted_arrays[name][among]), name)
        for row in range(rows):
            last = (
                wanted["final_obs"][row]
                if ended[row]
                else nests.mapped(lambda x, r=row: x[r], ours[0])
            )
            for name, values in nests.flattened(final):
                assert np.array_equal(values[row], dict(nests.flattened(last))[name])
    assert_same(env.to_snapshot(flat(state)), batch.get_state())


@over([
    case for case in CASES
    if not isinstance((env := case.single()).observation_space, spaces.Text)
    and not isinstance(env.action_space, spaces.Box)
])  # fmt: skip
def test_under_jit_scan_and_nested_vmap_it_equals_the_same_step_batch(case):
    assert_equals_the_batch(case, 2, 3)


@every_game
def test_so_do_more_rows_than_a_block_holds(case):
    assert_equals_the_batch(case, 3, 50)


@every_game
def test_so_does_the_way_through_python(case, monkeypatch):
    monkeypatch.setattr(primitive, "has_handler", lambda: False)
    assert_equals_the_batch(case, 2, 2)


def test_a_step_is_one_native_call_however_deep_the_vmap():
    env = make("SlidingPuzzles-v0")
    state, actions = (
        env.reset(jax.random.split(jax.random.key(0), (2, 3)))[0],
        jnp.zeros((2, 3), int),
    )
    lean = jax.jit(jax.vmap(jax.vmap(lambda *given: env.step(*given)[:5])))
    text = lean.lower(state, actions).compile().as_text()
    assert text.count('custom_call_target="gridrush"') == 1
    shared = jax.vmap(env.step, (None, 0))(state[0, 0], jnp.arange(4))[1]
    assert_same(np.asarray(shared), np.array([env.step(state[0, 0], a)[1] for a in range(4)]))


@every_game
def test_a_state_holds_nothing_of_the_game_that_ran_before(case):
    env, other = made(case), make("TornadoCliffWalking-v0")
    states = []
    for seed in (1, 2):
        other.reset(jax.random.split(jax.random.key(seed), 128))[0].block_until_ready()
        states.append(np.asarray(env.reset(jax.random.split(jax.random.key(0), 8))[0]))
    assert np.array_equal(*states)


@every_game
def test_snapshots_go_both_ways_and_the_other_readings_agree(case):
    env, batch = made(case), case.batch(5)
    batch.reset(seed=2)
    batch.collect("random", 3)
    state = env.from_snapshot(batch.get_state())
    assert_same(env.to_snapshot(state), batch.get_state())
    assert np.array_equal(env.from_snapshot(batch.get_state()[1]), state[1])
    assert np.array_equal(jax.jit(jax.vmap(env.expert_action))(state), batch.expert_actions())
    assert np.array_equal(jax.jit(copy.deepcopy(env).action_mask)(state), batch.action_masks())
    if case.agents:
        assert_same(np.asarray(jax.jit(env.global_state)(state)), batch.state())
    with pytest.raises(ValueError, match="corrupt"):
        env.from_snapshot(batch.get_state() ^ 1)


@every_game
def test_a_made_up_state_or_a_bad_action_is_an_error(case):
    env, action = made(case), case.draw()
    state, step = env.reset(jax.random.key(0))[0], jax.jit(env.step)
    words = np.asarray(state)
    flips = np.diag(np.uint32(1) << np.arange(len(words), dtype=np.uint32) % 32)
    others = made(case, **case.other_options).reset(jax.random.key(0))[0]
    for wrong in (0 * words, words + 1, words[::-1], others, *(words ^ flips)):
        with pytest.raises(ERRORS, match="state"):
            jax.block_until_ready(step(wrong, action))
    for wrong in (words[1:], words.astype(np.float32), None):
        with pytest.raises(ValueError, match="state must be"):
            env.step(wrong, action)
    with pytest.raises(TypeError, match="integers"):
        step(state, action + 0.5)
    with pytest.raises(ValueError, match="shape"):
        step(state, case.draw(2))
    for call, value in ((step, -1), (step, 256), (step, case.actions), (env.step, 2**32)):
        if not case.takes_any_action:
            with pytest.raises(ERRORS, match="out of range"):
                jax.block_until_ready(call(state, action * 0 + value))


def test_a_compiled_function_keeps_its_game_alive_and_no_longer():
    env = make("SlidingPuzzles-v0", variation="image")
    state, expected = env.reset(jax.random.key(0))
    pixels = weakref.ref(env.game.config.pool.tiles)
    compiled = jax.jit(env.observe).lower(state).compile()
    del env
    jax.clear_caches()
    gc.collect()
    assert np.array_equal(compiled(state), expected)
    del compiled
    jax.clear_caches()
    gc.collect()
    assert pixels() is None


def test_text_is_refused_and_gridrush_itself_needs_no_jax():
    with pytest.raises(ValueError, match="text"):
        make("env-SPaRC-v0", observation="text")
    assert gridrush.adapters.jax.make is make
    code = 'import gridrush; gridrush.evaluate("IslandNavigation-v0", "expert")\n'
    code += 'print("jax" in sys.modules)'
    assert run_python(code) == "False\n"


SHARDED = """
import jax, numpy as np, gridrush
jax.config.update("jax_num_cpu_devices", 2)
env, rows = gridrush.adapters.jax.make("SlidingPuzzles-v0"), jax.sharding.PartitionSpec("i")
mesh = jax.sharding.Mesh(np.array(jax.devices()), ["i"])
states, actions = env.reset(jax.random.split(jax.random.key(0), 2))[0], np.arange(2)

def gradient(state, action):
    state = jax.lax.scan(lambda s, _: (env.step(s, action)[0], None), state, length=3)[0]
    reward = env.step(state, action)[2].sum()
    return jax.grad(lambda weight: jax.lax.pmean(weight * reward, "i"))(1.0)[None], state

sharded = jax.shard_map(gradient, mesh=mesh, in_specs=rows, out_specs=rows)
found, last = jax.jit(sharded)(states, actions)
print(np.allclose(found, env.step(last, actions)[2].mean()))
"""


def test_shard_map_knows_that_each_device_has_rows_of_its_own():
    assert run_python(SHARDED) == "True\n"


def test_every_kind_of_key_plays_its_seed():
    env, expected = make("SlidingPuzzles-v0"), gridrush.make("SlidingPuzzles-v0").reset(seed=5)[0]
    for key in (jax.random.key(5), jax.random.PRNGKey(5), jax.random.key(5, impl="rbg")):
        assert np.array_equal(env.reset(key)[1], expected)
