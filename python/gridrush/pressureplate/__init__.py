"""PressurePlate: each agent holds a door open, so that the last can reach the treasure."""

from typing import TYPE_CHECKING

from gridrush.base.extras import on_first_use

if TYPE_CHECKING:
    from gridrush.pressureplate.envs import (
        PressurePlateEnv,
        PressurePlateVectorEnv,
        env,
        parallel_env,
    )
    from gridrush.pressureplate.generator import generate
    from gridrush.pressureplate.options import Action, PressurePlateOptions

__all__ = [
    "Action",
    "PressurePlateEnv",
    "PressurePlateOptions",
    "PressurePlateVectorEnv",
    "env",
    "generate",
    "parallel_env",
]
__getattr__ = on_first_use(globals(), "options", "generator", "envs")
