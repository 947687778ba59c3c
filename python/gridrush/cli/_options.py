"""The arguments and flags that several commands take."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

from gridrush.base.options import BatchOptions, table_of
from gridrush.registry import find
from gridrush.train.policy import load_policy

_WORDS = {"true": True, "false": False, "none": None}
_SET_BY_COMMANDS = {"num_envs", *table_of(BatchOptions)} - {"max_episode_steps"}

COUNT = click.IntRange(min=1)
SEED = click.IntRange(min=0)
FILE = click.Path(dir_okay=False, path_type=Path)

epsilon_flag = click.option(
    "--epsilon", type=click.FloatRange(0, 1), default=0.0, help="The chance of a random move."
)
json_flag = click.option("--json", "as_json", is_flag=True, help="Print the summary as JSON.")
threads_flag = click.option(
    "--threads", type=COUNT, show_default="automatic", help="Threads to step on."
)


def game_arguments(command: Callable[..., None]) -> Callable[..., None]:
    command = click.argument("pairs", metavar="[KEY=VALUE]...", nargs=-1)(command)
    return click.argument("env_id", metavar="ID")(command)


def policy_flag(default: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    text = "random, expert, or a policy.npz from gridrush train."
    return click.option("--policy", "policy_name", default=default, help=text)


def game_options(env_id: str, pairs: Sequence[str]) -> dict[str, Any]:
    table = find(env_id).game_type().config_type.table()
    options = {}
    for pair in pairs:
        key, equals, text = pair.partition("=")
        if not key or not equals:
            raise click.UsageError(f"an option is written key=value, not {pair!r}")
        if key in _SET_BY_COMMANDS:
            raise click.UsageError(f"{key} is set by the command itself; see --help")
        is_text = key in table and isinstance(table[key].default, str)
        options[key] = text if is_text else _value(text)
    return options


def policy_and_options(
    name: str, env_id: str, pairs: Sequence[str], seed: int | None
) -> tuple[Any, dict[str, Any]]:
    """A policy file brings the options that shape its observations."""
    policy: Any = name
    options = game_options(env_id, pairs)
    if name not in ("random", "expert"):
        if not Path(name).expanduser().exists():
            raise click.UsageError(f"--policy must be random, expert or a file, not {name!r}")
        policy = load_policy(name, seed or 0)
        options = policy.options_for(env_id) | options
    return policy, find(env_id).game_type().config_type.with_seed(options, seed)


def _value(text: str) -> Any:
    """A Python literal if it reads as one, and otherwise the text itself."""
    try:
        return _WORDS[text.lower()] if text.lower() in _WORDS else ast.literal_eval(text)
    except (ValueError, SyntaxError):
        return text
