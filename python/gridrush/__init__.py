"""Five reinforcement-learning gridworlds on one batched C++ core."""

from typing import TYPE_CHECKING

from gridrush._moved import keep_pickles_opening
from gridrush.base.extras import on_first_use
from gridrush.registry import REGISTRY, make, make_vec, register_with_gymnasium

if TYPE_CHECKING:
    from gridrush.base.storage import restore
    from gridrush.evaluation import Evaluation, evaluate
    from gridrush.rollouts import Rollout, Trajectory
    from gridrush.train.policy import load_policy

__version__ = "0.2.0"
__all__ = [
    "REGISTRY",
    "Evaluation",
    "Rollout",
    "Trajectory",
    "evaluate",
    "load_policy",
    "make",
    "make_vec",
    "restore",
]
__getattr__ = on_first_use(globals(), "base.storage", "rollouts", "evaluation", "train.policy")

register_with_gymnasium()
keep_pickles_opening()
