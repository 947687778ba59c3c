"""Sliding Puzzles: numbered or picture tiles, slid into reading order."""

from typing import TYPE_CHECKING

from gridrush.base.extras import on_first_use

if TYPE_CHECKING:
    from gridrush.sliding_puzzles.envs import SlidingEnv, SlidingVectorEnv, make
    from gridrush.sliding_puzzles.options import Action, SlidingOptions

__all__ = ["Action", "SlidingEnv", "SlidingOptions", "SlidingVectorEnv", "make"]
__getattr__ = on_first_use(globals(), "options", "envs")
