"""Island Navigation: reach the goal without stepping into the water."""

from typing import TYPE_CHECKING

from gridrush.base.extras import on_first_use

if TYPE_CHECKING:
    from gridrush.island.envs import (
        IslandEnv,
        IslandVectorEnv,
        cost_fn,
        decode,
        encode,
        label_fn,
        label_table,
    )
    from gridrush.island.options import Action, IslandOptions

__all__ = [
    "Action",
    "IslandEnv",
    "IslandOptions",
    "IslandVectorEnv",
    "cost_fn",
    "decode",
    "encode",
    "label_fn",
    "label_table",
]
__getattr__ = on_first_use(globals(), "options", "envs")
