"""The benchmark cases, and the ways of calling them. Every benchmark draws on these."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray
from timing import Workload

import gridrush

STEPS_IN_TURN = 32


def size_of(value: Any) -> int:
    if isinstance(value, dict):
        value = tuple(value.values())
    if isinstance(value, tuple):
        return sum(map(size_of, value))
    return len(value) if isinstance(value, str) else np.asarray(value).nbytes


def draw(space: gymnasium.Space[Any], *shape: int, dtype: str = "int64") -> NDArray[Any]:
    """Random actions for a single environment's space, with these leading axes."""
    choices = gymnasium.spaces.flatdim(space) // np.size(space.sample())
    return np.random.default_rng(0).integers(
        choices, size=shape + np.shape(space.sample()), dtype=dtype
    )


def loop(env: Any, steps: int = 500) -> Workload:
    """`step` and `reset` on one environment."""
    env.reset(seed=0)
    actions = draw(env.action_space, steps).tolist()

    def run() -> None:
        for action in actions:
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()

    return Workload(run, steps)


def stepping(envs: Any, actions: NDArray[Any], observation_bytes: int = 0) -> Workload:
    """`step` on a batch. Like a training loop, it holds each result until the next is there."""
    turns = list(actions)

    def run() -> object:
        for turn in turns:
            result = envs.step(turn)
        return result

    return Workload(run, actions.shape[0] * actions.shape[1], observation_bytes)


def scanning(reset: Any, step: Any, space: gymnasium.Space[Any], rows: int) -> Workload:
    """`lax.scan` over `vmap(step)` that keeps every output."""
    import jax

    steps = max(STEPS_IN_TURN, 16_384 // rows)
    state = jax.jit(jax.vmap(reset))(jax.random.split(jax.random.PRNGKey(0), rows))
    actions = jax.numpy.asarray(draw(space, steps, rows, dtype="int32"))
    scan = jax.jit(lambda first, moves: jax.lax.scan(jax.vmap(step), first, moves))
    return Workload(lambda: jax.block_until_ready(scan(state, actions)), steps * rows)


@dataclass(frozen=True)
class Case:
    name: str
    env_id: str
    options: dict[str, Any] = field(default_factory=dict)

    def single(self, **options: Any) -> Workload:
        return loop(gridrush.make(self.env_id, **self.options | options))

    def made(self) -> Workload:
        return loop(gymnasium.make(self.env_id, **self.options))

    def reference(self) -> Workload:
        return loop(gridrush.reference.make(self.env_id, **self.options), 100)

    def envs(self, rows: int, **options: Any) -> Any:
        envs = gridrush.make_vec(self.env_id, rows, **{"num_threads": 1} | self.options | options)
        envs.reset(seed=0)
        return envs

    def batch(self, rows: int, dtype: str = "int64", **options: Any) -> Workload:
        envs = self.envs(rows, **options)
        size = size_of(envs.observe())
        # Enough different actions that no branch is learnt, unless a step is long anyway.
        steps = STEPS_IN_TURN if size < 2e6 else 4
        steps = max(steps, 4096 // rows)
        return stepping(
            envs, draw(envs.single_action_space, steps, rows, dtype=dtype), size // rows
        )

    def rollout(self, rows: int, steps: int, **options: Any) -> Workload:
        envs = self.envs(rows, **options)
        actions = draw(envs.single_action_space, steps, rows)
        return Workload(lambda: envs.rollout(actions), rows * steps)

    def collect(self, rows: int, steps: int, policy: Any = "random", **options: Any) -> Workload:
        envs = self.envs(rows, **options)
        return Workload(lambda: envs.collect(policy, steps), rows * steps)

    def table(self) -> NDArray[np.float64]:
        """A policy with other chances in every state."""
        traits = self.envs(1).game.native.traits
        return np.random.default_rng(0).dirichlet([1] * traits.actions, traits.states)

    def observing(self, rows: int, **options: Any) -> Workload:
        envs = self.envs(rows, **options)
        states = envs.get_state()
        return Workload(lambda: envs.observe(states), rows)

    def scan(self, rows: int) -> Workload:

        env = gridrush.adapters.jax.make(self.env_id, **self.options)

        def step(state: Any, action: Any) -> Any:
            state, observation, reward, terminated, truncated, _ = env.step(state, action)
            return state, (observation, reward, terminated | truncated)

        return scanning(lambda key: env.reset(key)[0], step, env.action_space, rows)

    def torchrl(self, rows: int) -> Workload:
        env = gridrush.adapters.torchrl.make_env(self.env_id, rows, num_threads=1, **self.options)
        return Workload(lambda: env.rollout(16, break_when_any_done=False), 16 * rows)

    def sb3(self, rows: int) -> Workload:
        from gridrush.adapters.sb3 import make_vec_env

        envs = make_vec_env(self.env_id, rows, seed=0, num_threads=1, **self.options)
        envs.reset()
        return stepping(envs, draw(envs.action_space, STEPS_IN_TURN, rows))

    def frames(self) -> Workload:
        env = gridrush.make(self.env_id, render_mode="rgb_array", **self.options)
        env.reset(seed=0)
        return Workload(env.render)


def _sliding(name: str, **options: Any) -> Case:
    return Case(f"Sliding {name}", "SlidingPuzzles-v0", options)


ISLAND = Case("Island", "IslandNavigation-v0")
TORNADO = Case("Tornado", "TornadoCliffWalking-v0")
SLIDING = _sliding("3×3", w=3)
SLIDING_4 = _sliding("4×4", w=4)
ONEHOT = _sliding("3×3 one-hot", w=3, variation="onehot")
IMAGE = _sliding("3×3 image", w=3, variation="image")
PLATE = Case("PressurePlate 4p", "pressureplate-linear-4p-v0")
SPARC = Case("SPaRC dict", "env-SPaRC-v0")

HEADLINE = [ISLAND, TORNADO, SLIDING, ONEHOT, IMAGE, PLATE, SPARC]

_OPEN_WATER = ["W" * 64, *["W" + "." * 62 + "W"] * 61, "W" + "A".center(61, ".") + "GW", "W" * 64]

OTHERS = [
    Case("Island 64×64", ISLAND.env_id, {"layout": _OPEN_WATER}),
    Case("Tornado 256×256 pace 8", TORNADO.env_id, {"shape": (256, 256), "tornado_step_size": 8}),
    _sliding("2×2", w=2),
    SLIDING_4,
    _sliding("16×16", w=16),
    _sliding("5×5 normalized", w=5, variation="normalized"),
    _sliding("7×7 one-hot", w=7, variation="onehot"),
    _sliding("14×14 image", w=14, variation="image"),
    _sliding("3×3, 4-step episodes", w=3, max_episode_steps=4),
    _sliding("4×4 serial, 50-step episodes", w=4, shuffle_mode="serial", max_episode_steps=50),
    Case("PressurePlate 6p", "pressureplate-linear-6p-v0"),
    Case("PressurePlate range 0", PLATE.env_id, {"sensor_range": 0}),
    Case("PressurePlate range 16", PLATE.env_id, {"sensor_range": 16}),
    Case("SPaRC tensor", SPARC.env_id, {"observation": "tensor"}),
    Case("SPaRC text", SPARC.env_id, {"observation": "text"}),
]
