"""Five reinforcement-learning gridworlds on one batched C++ core."""

from gridrush._moved import keep_pickles_opening
from gridrush.base.extras import on_first_use
from gridrush.registry import REGISTRY, make, make_vec, register_with_gymnasium

__version__ = "0.2.0"
__all__ = ["REGISTRY", "make", "make_vec"]
__getattr__ = on_first_use(globals())

register_with_gymnasium()
keep_pickles_opening()
