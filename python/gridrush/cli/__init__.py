"""The `gridrush` command. Each subcommand is the `command` of the module with its name."""

from __future__ import annotations

import importlib
import io
import pkgutil
import signal
import sys
import warnings
from typing import Any, NoReturn

import click

import gridrush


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
@click.version_option(gridrush.__version__)
def cli() -> None:
    """Five reinforcement-learning gridworlds on one batched C++ core."""


def main(arguments: list[str] | None = None) -> None:
    """Run the command; a mistake gives one line on standard error and a non-zero exit."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # As exceptions, these signals remove unfinished files. One that is ignored stays so.
    stops = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    stops = [number for number in stops if signal.getsignal(number) == signal.SIG_DFL]
    try:
        for number in stops:
            signal.signal(number, lambda number, _: _fail("terminated", 128 + number))
        with warnings.catch_warnings():
            warnings.showwarning = _warn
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
    finally:
        for number in stops:
            signal.signal(number, signal.SIG_DFL)


def _say(message: str) -> None:
    """One line, in which a user's text cannot steer the terminal."""
    line = " ".join(message.splitlines())
    shown = "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in line)
    click.echo(f"gridrush: {shown}", err=True)


def _warn(message: Warning | str, *where: Any, **more: Any) -> None:
    _say(f"warning: {message}")


def _fail(message: str, status: int) -> NoReturn:
    _say(message)
    sys.exit(status)
