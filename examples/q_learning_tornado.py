"""Batched Q-learning on Tornado Cliff Walking, judged by the exact model."""

from __future__ import annotations

import time

import numpy as np
from _curve import arguments, plot

from gridrush.tornado import TornadoVectorEnv

ROWS = 4096


def main() -> None:
    args = arguments(__doc__, __file__, steps=6000)
    envs = TornadoVectorEnv(ROWS, autoreset_mode="SameStep")
    model = envs.transition_model()
    squares = envs.config.squares
    random = np.random.default_rng(args.seed)
    q = np.zeros((model.n_states, model.n_actions))
    visits = np.zeros(q.size)
    (elf, tornado), _ = envs.reset(seed=args.seed)
    state = elf * squares + tornado
    counts, returns = [], []

    start = time.perf_counter()
    for step in range(1, args.steps + 1):
        explore = random.random(ROWS) < 0.3
        action = np.where(explore, random.integers(4, size=ROWS), q[state].argmax(axis=1))
        (elf, tornado), reward, terminated, _, _ = envs.step(action)
        following = elf * squares + tornado
        error = reward + ~terminated * q.max(axis=1)[following] - q[state, action]

        # Rows that took the same action in the same state share one update. Old samples fade, so
        # the step size shrinks with experience but forgets the targets of early estimates.
        pair = state * 4 + action
        seen = np.bincount(pair, minlength=q.size)
        visits = visits * np.where(seen > 0, 1 - 20 / (step + 20), 1) + seen
        q += (np.bincount(pair, error, q.size) / np.maximum(visits, 1)).reshape(q.shape)
        state = following
        if step % max(args.steps // 20, 1) == 0:
            counts.append(step * ROWS)
            returns.append(model.evaluate(q.argmax(axis=1)))

    seconds, optimum = time.perf_counter() - start, model.optimal_return()
    print(f"greedy return {returns[-1]:.3f}, optimum {optimum:.3f}")
    print(f"gap {returns[-1] / optimum - 1:.2%} after {counts[-1]:,} steps in {seconds:.1f} s")
    curves = {"greedy policy": np.maximum(returns, 3 * optimum).tolist()}
    plot(args.plot, ("steps", counts), {"expected return": (curves, "optimum", optimum)})


if __name__ == "__main__":
    main()
