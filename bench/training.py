"""Whole processes that train the one-hot 3×3 puzzle: python bench/training.py [--seeds 5]

`gridrush train` runs beside Stable-Baselines3's PPO with tuned settings on gridrush's adapter. That
one stops as soon as it solves 99% of 2,000 boards within 100 moves, and its checks are not timed.
"""

from __future__ import annotations

import argparse
import subprocess
import sys
import tempfile
import time

ENV_ID, OPTIONS = "SlidingPuzzles-v0", {"variation": "onehot", "max_episode_steps": 100}


def stable_baselines(seed: int) -> None:
    import torch
    from stable_baselines3 import PPO

    import gridrush
    from gridrush.adapters.sb3 import make_vec_env

    learner = PPO(
        "MlpPolicy",
        make_vec_env(ENV_ID, 1024, **OPTIONS),
        n_steps=16,
        batch_size=2048,
        n_epochs=1,
        learning_rate=3e-3,
        ent_coef=0.01,
        gamma=0.95,
        gae_lambda=0.8,
        policy_kwargs={"net_arch": [128, 128], "activation_fn": torch.nn.ReLU},
        seed=seed,
    )
    rate = checking = 0.0
    while rate < 0.99 and learner.num_timesteps < 4_000_000:
        learner.learn(8 * 16 * 1024, reset_num_timesteps=False)
        start = time.perf_counter()
        if learner.num_timesteps > 1_000_000:
            result = gridrush.evaluate(
                ENV_ID, lambda seen: learner.predict(seen)[0], 2000, 99, **OPTIONS
            )
            rate = result.success_rate
        checking += time.perf_counter() - start
    print(f"{checking} {rate:.2%} after {learner.num_timesteps:,} steps")


def timed(*words: str) -> tuple[float, str]:
    start = time.perf_counter()
    done = subprocess.run([sys.executable, *words], capture_output=True, text=True, check=True)
    return time.perf_counter() - start, done.stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--sb3", type=int, metavar="SEED", help="only train that one, untimed")
    args = parser.parse_args()
    if args.sb3 is not None:
        return stable_baselines(args.sb3)
    for seed in map(str, range(args.seeds)):
        with tempfile.TemporaryDirectory() as folder:
            ours, report = timed("-m", "gridrush", "train", ENV_ID, "--seed", seed, "--out", folder)
        theirs, line = timed(__file__, "--sb3", seed)
        checking, outcome = line.strip().split(" ", 1)
        theirs -= float(checking)
        solved = report.split("success rate")[1].split()[0]
        print(
            f"seed {seed}: {ours:.1f} s, {solved}; SB3 {theirs:.1f} s, {outcome}",
            flush=True,
        )
    return None


if __name__ == "__main__":
    main()
