from __future__ import annotations

import click

from gridrush import registry
from gridrush.cli._options import game_options


@click.command()
@click.argument("env_id", metavar="ID")
@click.argument("pairs", metavar="[KEY=VALUE]...", nargs=-1)
@click.option("--seed", type=click.IntRange(min=0), help="For the first episode.")
def command(env_id: str, pairs: tuple[str, ...], seed: int | None) -> None:
    """Play with the arrow keys.

    H gives a hint, R resets and Escape quits. With several agents, the number keys or Tab pick one.
    """
    env = registry.make(env_id, **game_options(env_id, pairs, seed))
    from gridrush.cli._player import Player

    player = Player(env, seed)
    player.run(env_id)
    click.echo(f"steps {player.steps}, return {player.total:.2f}")
