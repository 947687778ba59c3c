from __future__ import annotations

import json
import math
from typing import Any

import click

from gridrush.cli import _options as flags
from gridrush.evaluation import Evaluation, play_episodes


@click.command(context_settings={"show_default": True})
@flags.game_arguments
@flags.policy_flag("random")
@click.option("--episodes", type=flags.COUNT, default=1000, help="Each is played to its end.")
@click.option("--seed", type=flags.SEED, default=0, help="For games and actions.")
@flags.epsilon_flag
@flags.threads_flag
@flags.json_flag
def command(
    env_id: str,
    pairs: tuple[str, ...],
    policy_name: str,
    episodes: int,
    seed: int,
    epsilon: float,
    threads: int | None,
    as_json: bool,
) -> None:
    """Measure a policy's mean return, with its standard error."""
    policy, options = flags.policy_and_options(policy_name, env_id, pairs, seed)
    options["num_threads"] = threads
    result = play_episodes(env_id, policy, episodes, seed, epsilon, options)
    about = {"id": env_id, "policy": policy_name, "seed": seed, "epsilon": epsilon}
    click.echo(json.dumps(about | summary(result)) if as_json else report(result))


def summary(result: Evaluation) -> dict[str, Any]:
    return {
        "episodes": len(result.returns),
        "mean_return": result.mean_return,
        "standard_error": None if math.isnan(result.standard_error) else result.standard_error,
        "success_rate": result.success_rate,
        "mean_length": float(result.lengths.mean()),
        "mean_cost": None if result.costs is None else float(result.costs.mean()),
    }


def report(result: Evaluation) -> str:
    formats = dict.fromkeys(summary(result), ".3f") | {"episodes": ",", "success_rate": ".2%"}
    return "\n".join(
        f"{name.replace('_', ' '):16}{value:{formats[name]}}"
        for name, value in summary(result).items()
        if value is not None
    )
