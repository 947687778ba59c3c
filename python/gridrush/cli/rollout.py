from __future__ import annotations

import json
import time
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click
import numpy as np

from gridrush import _core, registry, rollouts
from gridrush.base import nests
from gridrush.base.drawing.film import Film
from gridrush.base.files import whole_file
from gridrush.base.progress import progress
from gridrush.cli import _options as flags
from gridrush.cli._saving import Recording
from gridrush.cli._tally import Tally

CHUNK_BYTES = 8 << 20


@click.command(context_settings={"show_default": True})
@flags.game_arguments
@click.option("--envs", "rows", type=flags.COUNT, default=1024, help="Environments in the batch.")
@click.option("--steps", type=flags.COUNT, default=2000, help="Steps of each environment.")
@click.option("--seed", type=flags.SEED, default=0, help="For games and actions.")
@flags.threads_flag
@flags.policy_flag("random")
@flags.epsilon_flag
@flags.json_flag
@click.option("--save", type=flags.FILE, help="Write the trajectories to this .npz file.")
@click.option(
    "--gif", type=flags.FILE, help="Record the first environment's episodes to this file."
)
@click.option("--gif-steps", type=click.IntRange(1, 2000), default=200, help="Most to record.")
def command(
    env_id: str,
    pairs: tuple[str, ...],
    rows: int,
    steps: int,
    seed: int,
    threads: int | None,
    policy_name: str,
    epsilon: float,
    as_json: bool,
    save: Path | None,
    gif: Path | None,
    gif_steps: int,
) -> None:
    """Let a policy play a batch, and report the speed and the episodes."""
    policy, options = flags.policy_and_options(policy_name, env_id, pairs, seed)
    summary = {"id": env_id, "policy": policy_name, "envs": rows, "steps": steps, "seed": seed}
    summary |= {"epsilon": epsilon} if epsilon else {}
    with ExitStack() as stack:
        # Opened first, so that a bad path is refused before the run and not after it.
        save_to, gif_to = (path and stack.enter_context(whole_file(path)) for path in (save, gif))
        if len({path.expanduser().resolve() for path in (save, gif) if path}) < bool(save) + bool(
            gif
        ):
            raise click.UsageError("--save and --gif must be different files")
        envs = registry.make_vec(
            env_id, rows, num_threads=threads, episode_statistics=True, **options
        )
        first = envs.reset(seed=seed)[0]
        actor, tally = rollouts.Actor(envs, policy, epsilon), Tally(rows)
        recording = save_to and stack.enter_context(Recording(envs, steps, save_to))
        film = gif_to and Film(envs, min(steps, gif_steps))
        if policy == "expert":
            envs.expert_actions()  # Its tables are built once, and are no part of the loop.

        step_bytes = 64 * rows + sum(np.asarray(part).nbytes for _, part in nests.flattened(first))
        chunk, done = max(1, CHUNK_BYTES // step_bytes), 0
        bar = stack.enter_context(progress(steps * rows, "Stepping", " steps"))
        start = time.perf_counter()
        while done < steps:
            filming = film and film.wants_more()
            count = 1 if filming else min(chunk, steps - done)
            run = rollouts.collect(envs, actor, count, observations=True, info=True, episodes=True)
            tally.add(run.info)
            if recording:
                recording.add(run)
            if film and filming:
                film.add(run)
            del run  # So that the next chunk reuses its arrays.
            done += count
            bar.update(count * rows)
        seconds = time.perf_counter() - start

        if recording:
            recording.write(summary | {"options": options}, envs.row_seeds(seed))
        if film and gif_to:
            film.write(gif_to)

    summary |= {
        "instruction_set": _core.instruction_set(),
        "seconds": seconds,
        "steps_per_second": rows * steps / seconds,
        **tally.summary(),
    }
    click.echo(json.dumps(summary) if as_json else _report(summary))


def _report(summary: dict[str, Any]) -> str:
    lines = [
        "{id}: {envs:,} environments, {steps:,} steps each, policy {policy!r}",
        "steps a second  {steps_per_second:,.0f} (the whole loop, {instruction_set})",
        "episodes        {episodes:,} (the same number from each environment)",
    ]
    if summary["episodes"]:
        lines += ["mean return     {mean_return:.3f}", "success rate    {success_rate:.2%}"]
        lines += ["note            {note}"] if summary["note"] else []
    else:
        lines += ["mean return     unknown: {note}", "success rate    unknown"]
    return "\n".join(lines).format(**summary)
