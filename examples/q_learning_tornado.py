"""Batched Q-learning on Tornado Cliff Walking, judged by the exact model."""

from __future__ import annotations

import time

import numpy as np
from _curve import arguments, plot

import gridrush

ROWS, HORIZON = 4096, 10


def main() -> None:
    args = arguments(__doc__, __file__, steps=6000)
    envs = gridrush.make_vec(
        "TornadoCliffWalking-v0",
        ROWS,
        observation="discrete",
        autoreset_mode="SameStep",
        episode_statistics=True,
    )
    model = envs.transition_model()
    q = np.zeros((model.n_states, model.n_actions))
    visits = np.zeros(q.size)
    envs.reset(seed=args.seed)
    rounds = max(args.steps // HORIZON, 1)
    counts, returns = [], []

    start = time.perf_counter()
    for done in range(1, rounds + 1):
        run = envs.collect(q.argmax(axis=1), HORIZON, epsilon=0.3)
        pairs = (run.observations[:-1] * model.n_actions + run.actions).ravel()
        targets = run.rewards + ~run.terminations * q.max(axis=1)[run.observations[1:]]
        errors = targets.ravel() - q.take(pairs)

        # Steps that took the same action in the same state share one update. Old samples fade, so
        # the step size shrinks with experience but forgets the targets of early estimates.
        seen = np.bincount(pairs, minlength=q.size)
        visits = visits * np.where(seen > 0, done / (done + 20), 1) + seen
        q += (np.bincount(pairs, errors, q.size) / np.maximum(visits, 1)).reshape(q.shape)
        if (rounds - done) % max(rounds // 20, 1) == 0:
            counts.append(done * HORIZON * ROWS)
            returns.append(model.evaluate(q.argmax(axis=1)))

    seconds, optimum = time.perf_counter() - start, model.optimal_return()
    print(f"greedy return {returns[-1]:.3f}, optimum {optimum:.3f}")
    print(f"gap {returns[-1] / optimum - 1:.2%} after {counts[-1]:,} steps in {seconds:.1f} s")
    assert run.info is not None
    if (recent := run.info["episode"]["r"][run.info["_episode"]]).size:
        print(f"return while exploring {recent.mean():.1f}, in the last {recent.size:,} episodes")
    curves = {"greedy policy": np.maximum(returns, 3 * optimum).tolist()}
    plot(args.plot, ("steps", counts), {"expected return": (curves, "optimum", optimum)})


if __name__ == "__main__":
    main()
