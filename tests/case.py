"""What the conformance suite knows about each game.

Each game's `cases` module has `CASES`, a list of `Case` with the game's defaults first, and
`OPTIONS`, a Hypothesis strategy of `Case` over the game's options.
"""

from dataclasses import dataclass, field

import numpy as np

import gridrush


@dataclass(frozen=True)
class Case:
    name: str
    env_id: str
    options: dict = field(default_factory=dict)
    other_options: dict | None = None  # Those of a config whose snapshots this one must refuse.
    bad_options: tuple = ()  # Pairs of options and a pattern of the message that refuses them.
    placement: dict | None = None  # Valid options for `reset`.
    other_placement: dict | None = None  # With the same keys.
    bad_placement: dict | None = None
    agents: int | None = None
    actions: int = 4
    takes_any_action: bool = False
    single_only_info: tuple = ()

    def single(self, **options):
        return gridrush.make(self.env_id, **(self.options | options))

    def batch(self, rows, **options):
        return gridrush.make_vec(self.env_id, rows, **(self.options | options))

    def reference(self, **options):
        return gridrush.reference.make(self.env_id, **(self.options | options))

    def reward_shape(self):
        return (self.agents,) if self.agents and not self.options.get("team_reward") else ()

    def draw(self, *shape, seed=0):
        """Random actions with these leading axes."""
        agents = (self.agents,) if self.agents else ()
        return np.random.default_rng(seed).integers(self.actions, size=shape + agents)
