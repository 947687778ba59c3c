from __future__ import annotations

import click


@click.command()
@click.option("--clear", is_flag=True, help="Remove the cached pools. Running programs go on.")
def command(clear: bool) -> None:
    """Show or clear the cache of decoded pictures for Sliding Puzzles."""
    from gridrush.sliding_puzzles import cache

    files = cache.files()
    pools = sum(path.suffix == ".pool" for path in files)
    size = sum(status.st_size for status in files.values())
    held = f"{pools:,} {'pool' if pools == 1 else 'pools'} ({size / 2**20:,.1f} MiB)"
    if clear:
        for path in files:
            path.unlink(missing_ok=True)
        click.echo(f"Removed {held} from {cache.folder()}")
    else:
        caps = f"{cache.MAX_BYTES >> 30} GiB and {cache.MAX_FILES:,} pools"
        click.echo(f"{cache.folder()} holds {held}. The cap is {caps}.")
