"""Shows a function's `**options` to `help()` and `inspect.signature`."""

from __future__ import annotations

import ast
import inspect
import itertools
import textwrap
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

from gridrush.base.options import table_of

FunctionT = TypeVar("FunctionT", bound=Callable[..., Any])


def takes(options: Any, **defaults: Any) -> Callable[[FunctionT], FunctionT]:
    """Lists the options of a `TypedDict` in a function's signature and docstring."""

    def describe(function: FunctionT) -> FunctionT:
        signature = inspect.signature(function)
        named = [item for item in signature.parameters.values() if item.kind != item.VAR_KEYWORD]
        table = {k: v for k, v in table_of(options).items() if k not in signature.parameters}
        keywords = [
            inspect.Parameter(
                name,
                inspect.Parameter.KEYWORD_ONLY,
                default=defaults.get(name, option.default),
                annotation=option.type,
            )
            for name, option in table.items()
        ]
        vars(function)["__signature__"] = signature.replace(parameters=named + keywords)
        lines = [f"    {name}: {meanings(options).get(name, '')}" for name in table]
        summary = inspect.cleandoc(function.__doc__ or "")
        function.__doc__ = "\n".join([summary, "", "Keyword Args:", *lines]).strip()
        return function

    return describe


@cache
def meanings(options: Any) -> dict[str, str]:
    """The string under each field. Editors read it there, and Python keeps it only as source."""
    found: dict[str, str] = {}
    for base in options.__orig_bases__:
        found |= meanings(base) if hasattr(base, "__total__") else {}
    with suppress(OSError):  # Installed without its source.
        definition: Any = ast.parse(textwrap.dedent(inspect.getsource(options))).body[0]
        for field, text in itertools.pairwise(definition.body):
            if isinstance(field, ast.AnnAssign) and isinstance(text, ast.Expr):
                found[ast.unparse(field.target)] = " ".join(ast.literal_eval(text.value).split())
    return found
