from __future__ import annotations

import itertools
from pathlib import Path

import click

from gridrush.cli import _options as flags
from gridrush.cli.evaluate import report
from gridrush.train.run import Run


@click.command()
@flags.game_arguments
@click.option("--seed", type=flags.SEED, default=0, show_default=True, help="For the whole run.")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for the results.  [default: a new one in runs/]",
)
@click.option("--steps", type=flags.COUNT, help="How long to train.  [default: the game's]")
def command(
    env_id: str, pairs: tuple[str, ...], seed: int, out: Path | None, steps: int | None
) -> None:
    """Train an agent, and write its policy, its learning curve and a GIF.

    Ctrl-C keeps the policy so far. The command needs the extra `train`.
    """
    run = Run(env_id, flags.game_options(env_id, pairs), seed, steps)
    names = (Path("runs", f"{env_id.removeprefix('gridrush:')}-{n}") for n in itertools.count(1))
    folder = out.expanduser() if out else next(name for name in names if not name.exists())
    click.echo(f"The results go to {folder}", err=True)
    policy = run.train(folder)
    run.film(policy, folder / "policy.gif")
    click.echo(report(run.evaluate(policy, run.settings.episodes)))
