from __future__ import annotations

import click

from gridrush import registry
from gridrush.cli._options import SEED, game_arguments, policy_and_options, policy_flag


@click.command()
@game_arguments
@click.option("--seed", type=SEED, help="For the first episode.")
@policy_flag("expert")
def command(env_id: str, pairs: tuple[str, ...], seed: int | None, policy_name: str) -> None:
    """Play with the arrow keys.

    H shows the policy's move and Space makes it, R resets and Escape quits. With several agents,
    the number keys or Tab pick one.
    """
    policy, options = policy_and_options(policy_name, env_id, pairs, seed)
    envs = registry.make_vec(env_id, 1, autoreset_mode="Disabled", **options)
    from gridrush.cli._player import Player

    player = Player(envs, seed, policy)
    player.run(env_id)
    click.echo(f"steps {player.steps}, return {player.total:.2f}")
