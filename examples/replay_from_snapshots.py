"""A replay buffer of image transitions that holds snapshots, and draws frames when sampled."""

from __future__ import annotations

import argparse
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import gridrush
from gridrush.vector import VectorEnv

ROWS, BATCH = 1000, 256


class Transitions(NamedTuple):
    before: NDArray[Any]
    actions: NDArray[np.int64]
    rewards: NDArray[np.float32]
    after: NDArray[Any]
    terminations: NDArray[np.bool_]


def make_envs(rows: int) -> VectorEnv:
    # An automatic reset would replace an episode's last state before its snapshot is taken.
    return gridrush.make_vec(
        "SlidingPuzzles-v0",
        rows,
        w=3,
        variation="image",
        max_episode_steps=100,
        autoreset_mode="Disabled",
    )


def fill(envs: VectorEnv, steps: int) -> Transitions:
    """The transitions of a noisy expert, with a snapshot in the place of each frame."""
    parts = []
    for _ in range(steps):
        before = envs.get_state()
        run = envs.collect("expert", 1, epsilon=0.5, observations=False)
        parts.append(
            (before, run.actions[0], run.rewards[0], envs.get_state(), run.terminations[0])
        )
        if (ended := run.terminations[0] | run.truncations[0]).any():
            envs.reset(options={"reset_mask": ended})
    return Transitions(*map(np.concatenate, zip(*parts, strict=True)))


def sample(envs: VectorEnv, buffer: Transitions, indices: NDArray[np.int64]) -> Transitions:
    """These transitions with their frames. The games in `envs` are not disturbed."""
    batch = Transitions(*(field[indices] for field in buffer))
    return batch._replace(before=envs.observe(batch.before), after=envs.observe(batch.after))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--steps", type=int, default=300, help=f"in each of {ROWS:,} rows")
    args = parser.parse_args()
    envs = make_envs(ROWS)
    envs.reset(seed=args.seed)
    buffer = fill(envs, args.steps)
    size = len(buffer.actions)
    batch = sample(envs, buffer, np.random.default_rng(args.seed).integers(size, size=BATCH))
    snapshots = buffer.before.nbytes + buffer.after.nbytes
    frames = (batch.before.nbytes + batch.after.nbytes) / BATCH * size
    print(f"{size:,} transitions: {snapshots / 1e6:.1f} MB as snapshots")
    print(f"the same transitions: {frames / 1e9:.1f} GB as frames")
    print(f"a sample's frames: {batch.before.shape} {batch.before.dtype}")


if __name__ == "__main__":
    main()
