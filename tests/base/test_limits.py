"""Long calls stop on Ctrl-C, and calls too large for memory fail cleanly."""

import os
import pickle
import signal
import sys
import weakref

import numpy as np
import pytest

import gridrush
from harness import assert_same, run_python

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's signals and limits")

SLOW_SHUFFLES = {"w": 4, "shuffle_mode": "serial", "shuffle_steps": 100_000}
SOLVED = {"state": [*range(1, 16), -1]}


def interrupt(call, after=0.2):
    """Each call here would run many times longer if it could not be stopped."""
    # An alarm with Ctrl-C's handler, as no thread could signal a call that holds the GIL.
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, after)
    try:
        with pytest.raises(KeyboardInterrupt):
            call()
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("call", ["reset", "step", "rollout"])
def test_ctrl_c_stops_a_batch_and_leaves_it_as_it_was(call, threads):
    rows = 100 if call == "rollout" else 100_000
    options = {"num_threads": threads, "max_episode_steps": 1, "autoreset_mode": "SameStep"}
    envs = gridrush.make_vec("SlidingPuzzles-v0", rows, **options, **SLOW_SHUFFLES)
    envs.reset(seed=0, options=SOLVED)
    before = envs.get_state()
    calls = {
        "reset": envs.reset,
        "step": lambda: envs.step(np.zeros(rows, int)),
        "rollout": lambda: envs.rollout(np.zeros((2000, rows), int)),
    }
    interrupt(calls[call])
    assert_same(envs.get_state(), before)
    assert envs.reset(options=SOLVED)[1]["is_success"].all()


@pytest.mark.parametrize(
    ("env_id", "options", "rows", "steps"),
    [
        ("TornadoCliffWalking-v0", {"shape": (256, 256), "tornado_step_size": 8}, 1, 10**8),
        ("SlidingPuzzles-v0", {"w": 3, "variation": "image"}, 2048, 128),
    ],
)
def test_ctrl_c_stops_rollouts_that_are_slower_than_they_look(env_id, options, rows, steps):
    envs = gridrush.make_vec(env_id, rows, num_threads=1, **options)
    envs.reset(seed=0)
    before, actions = envs.get_state(), np.zeros((steps, rows), np.uint8)
    interrupt(lambda: envs.rollout(actions), after=0.05)
    assert_same(envs.get_state(), before)


def test_ctrl_c_undoes_a_reset_whose_observations_take_long():
    envs = gridrush.make_vec("SlidingPuzzles-v0", 200_000, w=3, variation="image", num_threads=1)
    one = gridrush.make("SlidingPuzzles-v0", w=3, variation="image")
    one.reset(seed=0)
    envs.set_state(one.get_state())
    before = envs.get_state()
    interrupt(envs.reset, after=0.05)
    assert_same(envs.get_state(), before)


def test_ctrl_c_undoes_a_long_set_state():
    envs = gridrush.make_vec("SlidingPuzzles-v0", 1_000_000, w=16, num_threads=1)
    one = gridrush.make("SlidingPuzzles-v0", w=16)
    one.reset(seed=0)
    envs.set_state(before := one.get_state())
    one.reset(seed=1)
    interrupt(lambda: envs.set_state(one.get_state()), after=0.05)
    assert_same(envs.get_state([0]), before)
    assert_same(envs.get_state([999_999]), before)


def test_ctrl_c_stops_the_tornado_experts_planning():
    env = gridrush.make("TornadoCliffWalking-v0", shape=(4, 256), tornado_step_size=8)
    env.reset(seed=0)
    interrupt(env.expert_action)
    interrupt(env.expert_action)  # It would return at once had the first call finished.
    assert env.step(1)[1] == -1


CAPPED = """
import resource
import numpy as np, psutil, gridrush
pictures = {"w": 3, "variation": "image", "num_threads": 1}
envs = gridrush.make_vec("SlidingPuzzles-v0", 100, **pictures)
envs.reset(seed=0)
before = envs.get_state()
tornado = gridrush.make("TornadoCliffWalking-v0", shape=(24, 32))
cap = psutil.Process().memory_info().vms + (200 << 20)
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
for call in (
    lambda: envs.rollout(np.zeros((1000, 100), int)),
    lambda: gridrush.make_vec("SlidingPuzzles-v0", 10_000_000, w=3),
    lambda: gridrush.make_vec("SlidingPuzzles-v0", 100_000, **pictures).reset(),
    tornado.transition_model,
    lambda: envs.rollout(np.broadcast_to(0, (10**7, 100))),
    lambda: gridrush.make_vec("SlidingPuzzles-v0", 1_000_000, **pictures),
    lambda: gridrush.make_vec("IslandNavigation-v0", 2**24 + 1),
    gridrush.make("TornadoCliffWalking-v0", shape=(256, 256)).transition_model,
    tornado.get_transition_matrix,
):
    try:
        call()
    except (MemoryError, ValueError) as error:
        print("MemoryError" if isinstance(error, MemoryError) else "refused")
print(np.array_equal(envs.get_state(), before), len(envs.step(np.zeros(100, int))[0]))
"""


@pytest.mark.skipif("ASAN_OPTIONS" in os.environ, reason="AddressSanitizer needs the address space")
def test_under_a_memory_cap_allocations_fail_cleanly_and_limits_come_first():
    assert run_python(CAPPED).split() == ["MemoryError"] * 4 + ["refused"] * 5 + ["True", "100"]


@pytest.mark.parametrize(
    ("env_id", "options"),
    [
        ("TornadoCliffWalking-v0", {"shape": (256, 256)}),
        ("IslandNavigation-v0", {}),
        ("SlidingPuzzles-v0", {"w": 4, "variation": "image"}),
    ],
)
def test_a_row_holds_at_most_64_bytes(env_id, options):
    assert gridrush.make_vec(env_id, 2, **options).game.native.traits.row_bytes <= 64


def test_a_missing_extra_names_its_install_command():
    code = """
sys.modules["stable_baselines3"] = None
try:
    import gridrush.adapters.sb3
except ImportError as error:
    print(error)
"""
    assert 'pip install ".[sb3]"' in run_python(code)


@pytest.mark.parametrize(
    "call", ["envs.step(actions)", "envs.reset()", "sparc.generate(500, seed=0)"]
)
def test_python_exits_cleanly_while_a_daemon_thread_is_in_the_core(call):
    code = f"""
import threading, time
import numpy as np, gridrush
from gridrush import sparc
envs = gridrush.make_vec("SlidingPuzzles-v0", 100_000, w=3, shuffle_mode="serial")
envs.reset()
actions = np.zeros(100_000, int)
def work():
    while True:
        {call}
threading.Thread(target=work, daemon=True).start()
time.sleep(0.3)
print("leaving")
"""
    assert run_python(code) == "leaving\n"


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("policy", ["random", lambda seen: np.zeros(len(seen), int)])
def test_ctrl_c_undoes_collect_with_its_streams_and_totals(policy, threads):
    options = {"num_threads": threads, "max_episode_steps": 1, "episode_statistics": True}
    envs = gridrush.make_vec("SlidingPuzzles-v0", 100, **options, **SLOW_SHUFFLES)
    envs.reset(seed=0, options=SOLVED)
    before = pickle.dumps(envs)
    interrupt(lambda: envs.collect(policy, 5000, epsilon=0.5))
    assert pickle.dumps(envs) == before


def test_close_lets_go_of_the_arrays_that_were_kept_for_reuse():
    envs = gridrush.make_vec("SlidingPuzzles-v0", 10)
    envs.reset(seed=0)
    arrays = [envs.step([0] * 10)[0], envs.observe(envs.get_state()), *envs.rollout([[0] * 10])]
    watched = list(map(weakref.ref, arrays))
    del arrays
    assert all(reference() is not None for reference in watched)
    envs.close()
    assert all(reference() is None for reference in watched)
