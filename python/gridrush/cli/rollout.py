from __future__ import annotations

import json
import time
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click
import numpy as np
from numpy.typing import NDArray

from gridrush import _core, registry
from gridrush.base.files import whole_file
from gridrush.base.progress import progress
from gridrush.cli._options import game_options
from gridrush.cli._recorders import Film, Tally, Trajectories, named_arrays
from gridrush.vector import VectorEnv

CHUNK_BYTES = 8 << 20

_FILE = click.Path(dir_okay=False, path_type=Path)
_COUNT = click.IntRange(min=1)


@click.command(context_settings={"show_default": True})
@click.argument("env_id", metavar="ID")
@click.argument("pairs", metavar="[KEY=VALUE]...", nargs=-1)
@click.option("--envs", "rows", type=_COUNT, default=1024, help="Environments in the batch.")
@click.option("--steps", type=_COUNT, default=2000, help="Steps of each environment.")
@click.option("--seed", type=click.IntRange(min=0), default=0, help="For games and actions.")
@click.option("--threads", type=_COUNT, show_default="automatic", help="Threads to step on.")
@click.option("--policy", type=click.Choice(["random", "expert"]), default="random")
@click.option("--json", "as_json", is_flag=True, help="Print the summary as JSON.")
@click.option("--save", type=_FILE, help="Write the trajectories to this .npz file.")
@click.option("--gif", type=_FILE, help="Record the first environment's episodes to this file.")
@click.option("--gif-steps", type=click.IntRange(1, 2000), default=200, help="Most to record.")
def command(
    env_id: str,
    pairs: tuple[str, ...],
    rows: int,
    steps: int,
    seed: int,
    threads: int | None,
    policy: str,
    as_json: bool,
    save: Path | None,
    gif: Path | None,
    gif_steps: int,
) -> None:
    """Step a batch, and report its speed and its episodes."""
    options = game_options(env_id, pairs, seed)
    if save and gif and save.expanduser().resolve() == gif.expanduser().resolve():
        raise click.UsageError("--save and --gif must be different files")
    with ExitStack() as stack:
        # Opened first, so that a bad path is refused before the run and not after it.
        save_to, gif_to = (path and stack.enter_context(whole_file(path)) for path in (save, gif))
        envs = registry.make_vec(env_id, rows, num_threads=threads, **options)
        first = envs.reset(seed=seed)[0]
        tally = Tally(envs)
        trajectories = Trajectories(first, rows, steps) if save_to else None
        film = Film(envs, min(steps, gif_steps)) if gif_to else None

        step_bytes = 16 * rows + sum(array.nbytes for array in named_arrays("", first).values())
        chunk = 1 if policy == "expert" else max(1, CHUNK_BYTES // step_bytes)
        random = np.random.default_rng(seed)
        done, seconds = 0, 0.0
        bar = stack.enter_context(progress(steps * rows, "Stepping", " steps"))
        while done < steps:
            filming = film is not None and film.wants_more()
            count = 1 if filming else min(chunk, steps - done)
            expert = policy == "expert"
            actions = envs.expert_actions()[None] if expert else _draw(envs, random, count)
            start = time.perf_counter()
            rollout = envs.rollout(actions)
            seconds += time.perf_counter() - start
            for recorder in (tally, trajectories, film if filming else None):
                if recorder is not None:
                    recorder.add(actions, rollout)
            done += count
            bar.update(count * rows)

        summary = {"id": env_id, "policy": policy, "envs": rows, "steps": steps, "seed": seed}
        if trajectories and save_to:
            trajectories.write(save_to, summary | {"options": options})
        if film and gif_to:
            film.write(gif_to)

    summary |= {
        "instruction_set": _core.instruction_set(),
        "seconds": seconds,
        "steps_per_second": rows * steps / seconds,
        **tally.summary(),
    }
    click.echo(json.dumps(summary) if as_json else _report(summary))


def _draw(envs: VectorEnv, random: np.random.Generator, steps: int) -> NDArray[Any]:
    space: Any = envs.single_action_space
    choices = space.nvec.max() if space.shape else space.n
    # NumPy drops spare bits of narrower types after each call, which would tie actions to chunks.
    return random.integers(choices, size=(steps, envs.num_envs, *space.shape), dtype=np.uint32)


def _report(summary: dict[str, Any]) -> str:
    ended = summary["episodes"] > 0
    return "\n".join(
        [
            "{id}: {envs:,} environments × {steps:,} steps, {policy} policy".format(**summary),
            "steps a second  {steps_per_second:,.0f} (rollout, {instruction_set})".format(
                **summary
            ),
            f"episodes        {summary['episodes']:,}",
            "mean return     " + (f"{summary['mean_return']:.3f}" if ended else "none ended"),
            "success rate    " + (f"{summary['success_rate']:.2%}" if ended else "none ended"),
        ]
    )
