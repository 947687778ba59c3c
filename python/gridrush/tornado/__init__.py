"""Tornado Cliff Walking: cliff walking with a wandering tornado."""

from typing import TYPE_CHECKING

from gridrush.base.extras import on_first_use

if TYPE_CHECKING:
    from gridrush.tornado.envs import (
        TornadoEnv,
        TornadoVectorEnv,
        cost_fn,
        decode,
        label_fn,
        label_table,
    )
    from gridrush.tornado.options import Action, TornadoOptions

__all__ = [
    "Action",
    "TornadoEnv",
    "TornadoOptions",
    "TornadoVectorEnv",
    "cost_fn",
    "decode",
    "label_fn",
    "label_table",
]
__getattr__ = on_first_use(globals(), "options", "envs")
