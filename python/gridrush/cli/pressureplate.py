"""`gridrush pressureplate`: generate maps."""

from __future__ import annotations

from pathlib import Path

import click

from gridrush.base.files import whole_file
from gridrush.pressureplate import generator
from gridrush.pressureplate.pool import file_text


@click.group()
def command() -> None:
    """Generate PressurePlate maps."""


@command.command()
@click.argument("count", type=int)
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The text file to write, for layouts=FILE.  [default: print the maps]",
)
@click.option("--agents", default=4, show_default=True, help="2 to 16.")
@click.option("--seed", type=int, help="The same seed gives the same maps.  [default: random]")
@click.option("--shape", type=click.Choice(generator.SHAPES), default="mixed", show_default=True)
def generate(
    count: int, output: Path | None, agents: int, seed: int | None, shape: generator.Shape
) -> None:
    """Make COUNT distinct maps that the expert solves."""
    if output is None:
        click.echo(file_text(generator.generate(count, agents, seed, shape=shape)), nl=False)
        return
    with whole_file(output) as scratch:
        scratch.write_text(file_text(generator.generate(count, agents, seed, shape=shape)), "ascii")
    click.echo(f"wrote {count:,} maps to {output}")
