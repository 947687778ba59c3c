"""Stable-Baselines3's PPO on the one-hot 2×3 sliding puzzle."""

from __future__ import annotations

import time
from typing import Any

import torch
from _curve import arguments, plot
from stable_baselines3 import PPO

import gridrush
from gridrush.adapters.sb3 import make_vec_env
from gridrush.rollouts import Policy

ENV_ID = "SlidingPuzzles-v0"
OPTIONS: dict[str, Any] = {"w": 3, "h": 2, "variation": "onehot", "max_episode_steps": 100}
ROWS, HORIZON = 256, 32
EVALUATION_SEED = 10**6


def success_rate(policy: Policy) -> float:
    """On 1,000 boards, each played once."""
    return gridrush.evaluate(ENV_ID, policy, 1000, EVALUATION_SEED, **OPTIONS).success_rate


def main() -> None:
    args = arguments(__doc__, __file__, steps=500_000)
    torch.set_num_threads(1)
    learner = PPO(
        "MlpPolicy",
        make_vec_env(ENV_ID, ROWS, **OPTIONS),
        n_steps=HORIZON,
        batch_size=1024,
        n_epochs=4,
        learning_rate=1e-3,
        ent_coef=0.02,
        gamma=0.95,
        policy_kwargs={"net_arch": [128, 128], "activation_fn": torch.nn.ReLU},
        seed=args.seed,
    )
    counts, rates = [], []
    start = time.perf_counter()
    while learner.num_timesteps < args.steps:
        learner.learn(min(8 * ROWS * HORIZON, args.steps), reset_num_timesteps=False)
        counts.append(learner.num_timesteps)
        rates.append(success_rate(lambda seen: learner.predict(seen, deterministic=True)[0]))
        print(
            f"{counts[-1]:>9,} steps  {time.perf_counter() - start:5.1f} s  {rates[-1]:.1%} solved"
        )
    expert = success_rate("expert")
    plot(args.plot, ("steps", counts), {"success rate": ({"PPO": rates}, "expert", expert)})


if __name__ == "__main__":
    main()
