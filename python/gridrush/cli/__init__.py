"""The `gridrush` command. Each subcommand is the `command` of the module with its name."""

from __future__ import annotations

import importlib
import pkgutil
import sys

import click


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        modules = pkgutil.iter_modules(__path__)
        return sorted(module.name for module in modules if not module.name.startswith("_"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"{__name__}.{cmd_name}").command
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="gridrush")
def cli() -> None:
    """Five reinforcement-learning gridworlds on one batched C++ core."""


def main(arguments: list[str] | None = None) -> None:
    """Run the command; a mistake gives one line on standard error and a non-zero exit."""
    try:
        sys.exit(cli.main(arguments, prog_name="gridrush", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(error.exit_code)
    except click.ClickException as error:
        _fail(error.format_message(), error.exit_code)
    except click.Abort:
        _fail("interrupted", 130)
    except MemoryError as error:
        _fail(f"out of memory: {error}", 1)
    except (ValueError, TypeError, OSError, ImportError) as error:
        _fail(str(error), 1)


def _fail(message: str, status: int) -> None:
    click.echo(f"gridrush: {' '.join(message.splitlines())}", err=True)
    sys.exit(status)
