from __future__ import annotations

from pathlib import Path

import click


@click.group()
def command() -> None:
    """Install a picture set for Sliding Puzzles."""


@command.command()
@click.option(
    "--archive",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A local tar of the pictures, in place of the download.",
)
def imagenet(archive: Path | None) -> None:
    """Install ImageNet's validation pictures as `imagenet-1k`.

    The download needs a Hugging Face token and the dataset's terms accepted. Run the command again
    to resume it.
    """
    from gridrush.sliding_puzzles.imagenet import install

    folder, is_new = install(archive)
    click.echo(f"{folder.name} is {'now' if is_new else 'already'} installed in {folder}")
