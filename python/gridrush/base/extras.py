"""Imports that wait until they are needed."""

from __future__ import annotations

import importlib
import importlib.util
from collections.abc import Callable
from types import ModuleType
from typing import Any


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say in one line how to install it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        message = f'{error.name} is missing: run pip install ".[{extra}]" in the gridrush folder'
        raise ModuleNotFoundError(message, name=error.name) from None


def on_first_use(package: dict[str, Any], *modules: str) -> Callable[[str], Any]:
    """A package's `__getattr__`, given its `globals()`.

    It imports submodules, and finds the names of `__all__` in `modules`. So a game's reference
    loads without the core, and `import gridrush` loads no game.
    """
    prefix = package["__name__"]
    package["__dir__"] = lambda: sorted({*package, *package.get("__all__", ())})

    def find(name: str) -> Any:
        for module in modules if name in package.get("__all__", ()) else ():
            if name in (names := vars(importlib.import_module(f"{prefix}.{module}"))):
                return package.setdefault(name, names[name])
        if name.isidentifier() and name[0] != "_" and importlib.util.find_spec(f"{prefix}.{name}"):
            return importlib.import_module(f"{prefix}.{name}")
        raise AttributeError(f"module {prefix!r} has no attribute {name!r}")

    return find
