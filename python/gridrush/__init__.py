"""Five reinforcement-learning gridworlds on one batched C++ core."""

from __future__ import annotations

import importlib
import importlib.util
from types import ModuleType

from gridrush.registry import REGISTRY, make, make_vec, register_with_gymnasium

__all__ = ["REGISTRY", "make", "make_vec"]

register_with_gymnasium()


def __getattr__(name: str) -> ModuleType:
    """Import a submodule such as `gridrush.reference` when it is first used."""
    if not name.startswith("_") and importlib.util.find_spec(f"{__name__}.{name}"):
        return importlib.import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
