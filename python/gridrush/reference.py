"""Each game in plain Python: the test oracle and the benchmark baseline. It never uses the core."""

from __future__ import annotations

import importlib
from typing import Any

from gridrush.base.reference import ReferenceEnv
from gridrush.registry import find

__all__ = ["make"]


def make(env_id: str, /, **options: Any) -> ReferenceEnv[Any]:
    """The pure-Python twin of `gridrush.make`, with the same options. It does not render."""
    entry = find(env_id)
    module = importlib.import_module(f"gridrush.{entry.module}.reference")
    env: ReferenceEnv[Any] = getattr(module, entry.name)(**entry.with_defaults(options))
    return env
