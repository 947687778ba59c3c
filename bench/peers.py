"""Other libraries' environments, each in the fastest form that its users have.

Build these inside `timing.one_core()`. `requirements-peers.txt` lists what they need.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import cycle, islice
from typing import Any

import gymnasium
import numpy as np
from cases import STEPS_IN_TURN, loop, scanning, stepping
from timing import Workload


def _actions(steps: int, rows: int, dtype: str = "int32") -> Any:
    return np.random.default_rng(0).integers(4, size=(steps, rows), dtype=dtype)


def _cliff_walk(rows: int) -> tuple[Any, Callable[[Any, Any], Any]]:
    """The first states and a batched step with autoreset, for Gymnasium's JAX cliff walk."""
    import jax
    import jax.numpy as jnp
    from gymnasium.envs.tabular.cliffwalking import CliffWalkingFunctional

    game, key = CliffWalkingFunctional(), jax.random.PRNGKey(0)
    shapes = jax.eval_shape(game.transition, game.initial(key), jnp.zeros(1, jnp.int32), key)
    start = jax.tree.map(
        lambda x, like: jnp.full(like.shape, x, like.dtype), game.initial(key), shapes
    )

    def step(state: Any, action: Any) -> Any:
        moved = game.transition(state, action[None], key)
        ended = game.terminal(moved)
        following = jax.tree.map(lambda new, old: jnp.where(ended, new, old), start, moved)
        return following, (game.observation(following), game.reward(state, action, moved), ended)

    return jax.tree.map(lambda x: x[None].repeat(rows, 0), start), jax.vmap(step)


def _jitted_steps(
    start: Callable[[], Any], step: Callable[[Any, Any], Any], rows: int, steps: int
) -> Workload:
    """NumPy in and out, as a training loop outside JAX needs."""
    import jax

    jitted, turns = jax.jit(step), list(_actions(STEPS_IN_TURN, rows))

    def run() -> object:
        state = start()
        for turn in islice(cycle(turns), steps):
            state, outputs = jitted(state, turn)
            result = [np.asarray(output) for output in outputs]
        return result

    return Workload(run, steps * rows)


def jax_cliff_walk(rows: int) -> Workload:
    state, step = _cliff_walk(rows)
    return _jitted_steps(lambda: state, step, rows, STEPS_IN_TURN)


def jax_cliff_walk_scan(rows: int, steps: int) -> Workload:
    import jax

    state, step = _cliff_walk(rows)
    scan = jax.jit(lambda actions: jax.lax.scan(step, state, actions)[1])
    actions = _actions(steps, rows)
    return Workload(lambda: [np.asarray(output) for output in scan(actions)], steps * rows)


def jax_cliff_walk_drawing(rows: int, steps: int) -> Workload:
    """A scan that draws its own random actions, all in one call, and returns them too."""
    import jax

    state, step = _cliff_walk(rows)

    @jax.jit
    def play(key: Any) -> Any:
        actions = jax.random.randint(key, (steps, rows), 0, 4)
        return actions, *jax.lax.scan(step, state, actions)[1]

    key = jax.random.PRNGKey(0)
    return Workload(lambda: [np.asarray(output) for output in play(key)], steps * rows)


def _jumanji(side: int) -> tuple[Callable[[Any], Any], Callable[[Any, Any], Any]]:
    from jumanji.environments import SlidingTilePuzzle
    from jumanji.environments.logic.sliding_tile_puzzle.generator import RandomWalkGenerator

    game = SlidingTilePuzzle(RandomWalkGenerator(side, 100))

    def step(state: Any, action: Any) -> Any:
        state, result = game.step(state, action)
        return state, (result.observation.puzzle, result.reward, result.step_type)

    return lambda key: game.reset(key)[0], step


def jumanji_scan(rows: int) -> Workload:
    """Without any resets."""
    return scanning(*_jumanji(3), gymnasium.spaces.Discrete(4), rows)


def jumanji_sliding(rows: int, side: int = 3) -> Workload:
    """One batched reset in 500 steps: its `AutoResetWrapper` is far slower under `vmap`."""
    import jax

    reset, step = _jumanji(side)
    start, keys = jax.jit(jax.vmap(reset)), jax.random.split(jax.random.PRNGKey(0), rows)
    return _jitted_steps(lambda: start(keys), jax.vmap(step), rows, 500)


def envpool_cliff_walk(rows: int) -> Workload:
    import envpool

    envs = envpool.make_gymnasium("CliffWalking-v0", num_envs=rows, num_threads=1)
    envs.reset()
    return stepping(envs, _actions(4, rows))


def gymnasium_cliff_walk(bare: bool) -> Workload:
    env = gymnasium.make("CliffWalking-v1")
    return loop(env.unwrapped if bare else env)


def original_sliding(**options: Any) -> Workload:
    import sliding_puzzles

    return loop(sliding_puzzles.make(**options), 100)


def original_sparc(records: list[dict[str, Any]]) -> Any:
    import pandas as pd
    from gymnasium_env_for_SPaRC.gym_env_for_SPaRC import GymEnvSPaRC

    # It crashes if the first mark of the first puzzle is a gap.
    records = sorted(records, key=lambda record: "gap:" in record["text_visualization"])
    return GymEnvSPaRC(puzzles=pd.DataFrame(records), traceback=False, max_steps=200)


def sb3_dummy(make: Callable[..., Any], env_id: str, rows: int, **options: Any) -> Workload:
    from stable_baselines3.common.vec_env import DummyVecEnv

    envs = DummyVecEnv([lambda: make(env_id, **options)] * rows)
    envs.reset()
    return stepping(envs, _actions(8, rows))
