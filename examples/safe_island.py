"""Safe exploration on Island Navigation: Q-learning with and without a shield made from labels."""

from __future__ import annotations

import numpy as np
from _curve import arguments, plot
from numpy.typing import NDArray

from gridrush.island import IslandVectorEnv

ROWS = 16


def learn(allowed: NDArray[np.bool_], steps: int, seed: int) -> tuple[list[float], list[float]]:
    """After each step, the greedy policy's return and the cost paid so far."""
    envs = IslandVectorEnv(ROWS, autoreset_mode="SameStep")
    model = envs.transition_model()
    random = np.random.default_rng(seed)
    q = np.where(allowed, 0.0, -np.inf)
    state, _ = envs.reset(seed=seed)
    returns, costs = [], [0.0]
    for _ in range(steps):
        explore = random.random((ROWS, 1)) < 0.3
        preference = np.where(explore & allowed[state], random.random((ROWS, 4)), q[state])
        action = preference.argmax(axis=1)
        following, reward, terminated, _, info = envs.step(action)
        target = reward + np.where(terminated, 0, q[following].max(axis=1))
        q[state, action] += 0.5 * (target - q[state, action])
        state = following
        # A row that drowned has already been reset, so its cost is in the final info.
        costs.append(costs[-1] + info.get("final_info", info)["cost"].sum())
        returns.append(max(model.evaluate(q.argmax(axis=1)), -60))
    return returns, costs[1:]


def main() -> None:
    args = arguments(__doc__, __file__, steps=150)
    envs = IslandVectorEnv()
    into_water = envs.get_transition_matrix()[envs.label_table()["water"]].sum(axis=0) > 0
    runs = {
        "unshielded": learn(np.ones_like(into_water), args.steps, args.seed),
        "shielded": learn(~into_water, args.steps, args.seed),
    }
    for name, (returns, costs) in runs.items():
        print(f"{name}: greedy return {returns[-1]:.0f}, cost while learning {costs[-1]:.0f}")
    optimum = envs.transition_model().optimal_return()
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
