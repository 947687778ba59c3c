"""The SPaRC environments."""

from __future__ import annotations

import dataclasses
import itertools
import os
from typing import Any

from gymnasium.envs.registration import EnvSpec

from gridrush import _core
from gridrush.base.cores import available_cores
from gridrush.env import Env
from gridrush.sparc.game import SparcGame
from gridrush.sparc.library import check
from gridrush.sparc.options import SparcConfig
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
    _spec: EnvSpec | None = None

    @property
    def puzzles(self) -> tuple[Puzzle, ...]:
        """The puzzles, in the order of `puzzle_index`."""
        return self.config.puzzles

    @property
    def spec(self) -> EnvSpec | None:
        return self._spec

    @spec.setter
    def spec(self, spec: EnvSpec | None) -> None:
        # Gymnasium deep-copies a spec's keywords and builds new environments from them. Records
        # are slow to copy and an iterator is used up, so the loaded puzzles take their place.
        if spec and not isinstance(spec.kwargs.get("puzzles"), str | os.PathLike | None):
            spec = dataclasses.replace(spec, kwargs=spec.kwargs | {"puzzles": self.puzzles})
        self._spec = spec


class SparcEnv(_WithPuzzles, Env, game=SparcGame):  # type: ignore[misc]
    """One SPaRC puzzle at a time."""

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


class SparcVectorEnv(_WithPuzzles, VectorEnv, game=SparcGame):  # type: ignore[misc]
    """A batch of SPaRC episodes that share one set of puzzles."""

    def _make_driver(self) -> _core.Vector:
        driver = super()._make_driver()
        # Rows reach new puzzles in mid-step, where a search must neither stall nor fail.
        self.game.deck.solve_all(self.num_threads or available_cores())
        return driver
