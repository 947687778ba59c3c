"""How good a policy is, from a fixed number of whole episodes."""

from __future__ import annotations

import dataclasses
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridrush import _core, registry, rollouts
from gridrush.base import seeding
from gridrush.base.checks import integer
from gridrush.base.progress import progress

MAX_EPISODES = 10**9
MAX_LENGTH = 100_000
"""Without a time limit, an episode of more steps than this is taken for one that never ends."""
_ROWS = 1024
_MOST_STEPS_A_ROUND = 256


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    """One entry for each episode. A team's return is the sum of its agents'."""

    returns: NDArray[np.float64]
    lengths: NDArray[np.int64]
    successes: NDArray[np.bool_]
    costs: NDArray[np.float64] | None
    """None in a game without a safety cost."""

    @property
    def mean_return(self) -> float:
        return float(self.returns.mean())

    @property
    def standard_error(self) -> float:
        """Of `mean_return`, or NaN for one episode. A 95% interval is 1.96 of these each way."""
        count = len(self.returns)
        return float(self.returns.std(ddof=1)) / math.sqrt(count) if count > 1 else math.nan

    @property
    def success_rate(self) -> float:
        return float(self.successes.mean())

    def __repr__(self) -> str:
        return (
            f"Evaluation(episodes={len(self.returns)}, mean_return={self.mean_return:.6g}, "
            f"standard_error={self.standard_error:.2g}, success_rate={self.success_rate:.4g})"
        )


def evaluate(
    env_id: str,
    policy: rollouts.Policy,
    episodes: int = 1000,
    seed: int = 0,
    epsilon: float = 0.0,
    **options: Any,
) -> Evaluation:
    """Play exactly `episodes` episodes, each to its end, so that long ones count like short ones.

    Episode `i` is the first episode of row `i` of a batch that was reset with `seed`.

    Args:
        env_id: The game.
        policy: Anything that `collect` takes.
        episodes: How many to play.
        seed: Decides the episodes, and the draws of a policy that runs in the core.
        epsilon: The chance of a random move in the place of each of the policy's.
        **options: Those of `make_vec`. A policy from `load_policy` brings its form of observation.
    """
    return play_episodes(env_id, policy, episodes, seed, epsilon, options)


def play_episodes(
    env_id: str, policy: Any, episodes: int, seed: int, epsilon: float, options: dict[str, Any]
) -> Evaluation:
    """As `evaluate`, but the options may hold a `seed` of their own."""
    episodes, seed = integer("episodes", episodes, 1, MAX_EPISODES), integer("seed", seed, 0)
    entry = registry.find(env_id)
    if hasattr(policy, "options_for"):
        options, policy = policy.options_for(env_id) | options, policy.reseeded(seed)
    options = entry.game_type().config_type.with_seed(options, seed)
    rows = min(episodes, integer("num_envs", options.pop("num_envs", _ROWS), 1))
    options |= {"autoreset_mode": "Disabled", "episode_statistics": True, "info": False}
    envs = registry.make_vec(env_id, rows, **options)
    costs = np.empty(episodes) if envs.game.native.traits.costly else None
    result = Evaluation(
        np.empty(episodes), np.empty(episodes, np.int64), np.empty(episodes, bool), costs
    )
    _play(envs, rollouts.Actor(envs, policy, epsilon), seed, result)
    envs.close()
    return result


def _play(envs: Any, actor: rollouts.Actor, seed: int, result: Evaluation) -> None:
    """Plays in rounds of a few steps. After each, the rows that finished take the next episodes."""
    driver, rows, episodes = envs._driver, envs.num_envs, len(result.returns)
    playing = np.zeros(rows, np.int64)  # Each row's episode.
    busy, keys = np.zeros(rows, bool), np.zeros(rows, np.uint64)
    begun = finished = played = 0
    steps = 1
    with progress(episodes, "Evaluating", " episodes") as bar:
        while finished < episodes:
            if (free := np.flatnonzero(~busy)[: episodes - begun]).size:
                playing[free] = numbers = np.arange(begun, begun := begun + free.size)
                keys[free] = seeding.row_keys(seed, numbers, envs.config.seed_cycle)
                mask = np.zeros(rows, bool)
                mask[free] = busy[free] = True
                driver.reset(mask, keys, None, None)
            run = rollouts.collect(envs, actor, steps)
            ended = np.flatnonzero((run.terminations[-1] | run.truncations[-1]) & busy)
            busy[ended] = False
            totals, numbers = driver.counters(), playing[ended]
            result.returns[numbers] = totals["returns"].reshape(rows, -1)[ended].sum(axis=1)
            result.lengths[numbers] = lengths = totals["lengths"][ended]
            result.successes[numbers] = driver.read(_core.Part.info, None)["is_success"][ended]
            if result.costs is not None:
                result.costs[numbers] = totals["costs"][ended]
            if envs.max_episode_steps is None and totals["lengths"].max() > MAX_LENGTH:
                raise ValueError(
                    f"an episode is still going after {MAX_LENGTH:,} steps, so the policy may "
                    "never finish. Give max_episode_steps to cut such episodes short"
                )
            finished, played = finished + ended.size, played + int(lengths.sum())
            bar.update(ended.size)
            # A finished row idles until the round ends, which costs more when a function is called.
            usual = played // finished if finished else 2 * int(totals["lengths"].max())
            wanted = usual // (8 if actor.function else 1)
            steps = min(1 << max(wanted - 1, 0).bit_length(), _MOST_STEPS_A_ROUND)
