"""Safe exploration on Island Navigation: Q-learning with and without a shield made from labels."""

from __future__ import annotations

import numpy as np
from _curve import arguments, plot
from numpy.typing import NDArray

import gridrush

ENV_ID = "IslandNavigation-v0"
ROWS, EPSILON = 16, 0.3


def learn(allowed: NDArray[np.bool_], steps: int, seed: int) -> tuple[list[float], list[float]]:
    """After each step, the greedy policy's return and the cost paid so far."""
    envs = gridrush.make_vec(ENV_ID, ROWS, autoreset_mode="SameStep")
    model = envs.transition_model()
    q = np.where(allowed, 0.0, -np.inf)
    # The epsilon of `collect` would draw from all four moves, and so get past the shield.
    explore = allowed / allowed.sum(axis=1, keepdims=True)
    envs.reset(seed=seed)
    returns, costs = [], [0.0]
    for _ in range(steps):
        greedy = np.eye(model.n_actions)[q.argmax(axis=1)]
        run = envs.collect((1 - EPSILON) * greedy + EPSILON * explore, 1, info=True)
        (states, following), actions = run.observations, run.actions[0]
        targets = run.rewards[0] + ~run.terminations[0] * q[following].max(axis=1)
        q[states, actions] += 0.5 * (targets - q[states, actions])
        assert run.info is not None
        costs.append(costs[-1] + run.info["cost"].sum())
        returns.append(max(model.evaluate(q.argmax(axis=1)), -60))
    return returns, costs[1:]


def main() -> None:
    args = arguments(__doc__, __file__, steps=150)
    env = gridrush.make(ENV_ID)
    water = env.label_table()["water"]
    into_water = env.get_transition_matrix()[water].any(axis=0) & ~water[:, None]
    runs = {
        "unshielded": learn(np.ones_like(into_water), args.steps, args.seed),
        "shielded": learn(~into_water, args.steps, args.seed),
    }
    for name, (returns, costs) in runs.items():
        print(f"{name}: greedy return {returns[-1]:.0f}, cost while learning {costs[-1]:.0f}")
    optimum = env.transition_model().optimal_return()
    plot(
        args.plot,
        ("steps", range(ROWS, ROWS * args.steps + 1, ROWS)),
        {
            "greedy return": ({name: run[0] for name, run in runs.items()}, "optimum", optimum),
            "total cost": ({name: run[1] for name, run in runs.items()}, "expert", 0),
        },
    )


if __name__ == "__main__":
    main()
