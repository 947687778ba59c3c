"""The SPaRC environments."""

from __future__ import annotations

import itertools
from typing import Any

from typing_extensions import Unpack

from gridrush.base.signatures import takes
from gridrush.env import Env
from gridrush.sparc.game import SparcGame
from gridrush.sparc.library import check
from gridrush.sparc.options import SparcBatchOptions, SparcConfig, SparcOptions
from gridrush.sparc.puzzles import Puzzle, Verdict
from gridrush.sparc.puzzles.moves import Position
from gridrush.vector import VectorEnv

_ACTIONS_OF_MASK = {
    bytes(mask): tuple(itertools.compress(range(4), mask))
    for mask in itertools.product((0, 1), repeat=4)
}


class _WithPuzzles:
    config: SparcConfig
    game: SparcGame

    @property
    def puzzles(self) -> tuple[Puzzle, ...]:
        """The puzzles, in the order of `puzzle_index`."""
        return self.config.puzzles


class SparcEnv(_WithPuzzles, Env, game=SparcGame):
    """One SPaRC puzzle at a time."""

    @takes(SparcOptions)
    def __init__(self, **options: Unpack[SparcOptions]) -> None:
        super().__init__(**options)

    @property
    def puzzle(self) -> Puzzle:
        """The puzzle of this episode."""
        return self.game.puzzle(self.game_states()[0])

    @property
    def path(self) -> list[Position]:
        """Each `(x, y)` from the start to the agent."""
        return self.game.path(self.game_states()[0])

    def check(self) -> Verdict:
        """The verdict on the path so far."""
        return check(self.puzzle, self.path)

    def _reset_core(self, key: int | None, placement: list[int]) -> tuple[Any, dict[str, Any]]:
        # The search for a puzzle's solutions can give up, by which time a seed has been applied.
        before = self.get_state() if key is not None and self._driver.started else None
        try:
            observation, info = super()._reset_core(key, placement)
        except BaseException:
            if before is not None:
                self.set_state(before)
            raise
        self._complete(info)
        return observation, info

    def step(self, action: Any) -> tuple[Any, Any, bool, bool, dict[str, Any]]:
        result = super().step(action)
        self._complete(result[4])
        return result

    def _complete(self, info: dict[str, Any]) -> None:
        info["puzzle_id"] = self.config.puzzles[info["puzzle_index"]].id
        info["legal_actions"] = [*_ACTIONS_OF_MASK[info["action_mask"].tobytes()]]


class SparcVectorEnv(_WithPuzzles, VectorEnv, game=SparcGame):
    """A batch of SPaRC episodes that share one set of puzzles."""

    @takes(SparcBatchOptions)
    def __init__(self, num_envs: int = 1, **options: Unpack[SparcBatchOptions]) -> None:
        super().__init__(num_envs, **options)
