"""The module names that format 1 pickles hold, and where their classes are now."""

from __future__ import annotations

import importlib
import sys
from types import ModuleType
from typing import Any

_MOVED = {
    "sparc._env": "sparc.envs",
    "config.sparc.puzzle": "sparc.puzzles.puzzle",
    "config.sparc.verdict": "sparc.puzzles.verdict",
    "adapters.pettingzoo": "pressureplate.pettingzoo",
    "model": "base.mdp",
}


class _Moved(ModuleType):
    def __getattr__(self, name: str) -> Any:
        home = _MOVED.get(self.__name__.removeprefix("gridrush."))
        if home is None or name.startswith("__"):
            raise AttributeError(name)
        return getattr(importlib.import_module(f"gridrush.{home}"), name)


def keep_pickles_opening() -> None:
    for old in ("config", "config.sparc", *_MOVED):
        module = sys.modules[f"gridrush.{old}"] = _Moved(f"gridrush.{old}")
        module.__path__ = []
