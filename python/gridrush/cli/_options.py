"""The `ID [key=value ...]` arguments that several commands take."""

from __future__ import annotations

import ast
import dataclasses
from collections.abc import Sequence
from typing import Any

import click

from gridrush.registry import find

_WORDS = {"true": True, "false": False, "none": None}


def game_options(env_id: str, pairs: Sequence[str], seed: int | None) -> dict[str, Any]:
    game = find(env_id).game_type()
    texts = {field.name for field in dataclasses.fields(game.config_type) if field.type == "str"}
    options = {}
    for pair in pairs:
        key, equals, text = pair.partition("=")
        if not key or not equals:
            raise click.UsageError(f"an option is written key=value, not {pair!r}")
        if key in ("num_envs", "num_threads", "autoreset_mode", "copy", "render_mode"):
            raise click.UsageError(f"{key} is set by the command itself; see --help")
        options[key] = text if key in texts else _value(text)
    return game.config_type.seeded(game.demo_options(options), seed)


def _value(text: str) -> Any:
    """A Python literal if it reads as one, and otherwise the text itself."""
    try:
        return _WORDS[text.lower()] if text.lower() in _WORDS else ast.literal_eval(text)
    except (ValueError, SyntaxError):
        return text
