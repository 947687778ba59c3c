from __future__ import annotations

import click

from gridrush.registry import REGISTRY


@click.command()
def command() -> None:
    """List the environment ids."""
    width = max(map(len, REGISTRY))
    click.echo(f"{'id':{width}}  time limit  game")
    for env_id, entry in REGISTRY.items():
        click.echo(f"{env_id:{width}}  {entry.max_episode_steps or 'none':<10}  {entry.summary}")
