"""The SPaRC environments."""

from __future__ import annotations

import dataclasses
import itertools
from typing import Any

from gymnasium.envs.registration import EnvSpec
from numpy.typing import ArrayLike
from typing_extensions import Unpack

from gridrush.base.native import NativeEnv, snapshot_words
from gridrush.base.signatures import takes
from gridrush.env import Env
from gridrush.sparc.game import SparcGame
from gridrush.sparc.library import check
from gridrush.sparc.options import SparcBatchOptions, SparcConfig, SparcOptions, built_in
from gridrush.sparc.puzzles import Puzzle, Verdict
from gridrush.sparc.puzzles.loading import FIRST_SET, load
from gridrush.sparc.puzzles.moves import Position
from gridrush.vector import VectorEnv

_ACTIONS_OF_MASK = {
    bytes(mask): tuple(itertools.compress(range(4), mask))
    for mask in itertools.product((0, 1), repeat=4)
}


class _Spec(EnvSpec):
    """Its keywords may hold loaded puzzles, which become records only when JSON is asked for."""

    def to_json(self) -> str:
        kwargs = dict(self.kwargs)
        if isinstance(kwargs.get("puzzles"), tuple):
            puzzles = load(kwargs["puzzles"])
            kwargs["puzzles"] = [{"id": p.id, "puzzle_array": p.puzzle_array} for p in puzzles]
        return EnvSpec.to_json(dataclasses.replace(self, kwargs=kwargs))


class _WithPuzzles(NativeEnv):
    config: SparcConfig
    game: SparcGame

    @property
    def puzzles(self) -> tuple[Puzzle, ...]:
        """The puzzles, in the order of `puzzle_index`."""
        return self.config.puzzles

    @property
    def spec(self) -> EnvSpec | None:
        """How to make this environment again."""
        return self._spec

    @spec.setter
    def spec(self, spec: EnvSpec | None) -> None:
        self._spec = None
        if spec is not None:
            given = {f.name: getattr(spec, f.name) for f in dataclasses.fields(spec) if f.init}
            given["kwargs"] = self.config.for_spec(spec.kwargs)
            self._spec = _Spec(**given)

    def set_state(self, state: ArrayLike, indices: ArrayLike | None = None) -> None:
        """Restore all environments, or those of `indices`. A one-row snapshot goes into each."""
        try:
            super().set_state(state, indices)
        except ValueError:
            self._refuse_the_first_set(state)
            raise

    def observe(self, states: ArrayLike | None = None) -> Any:
        """The observation of the current state, or those of any number of snapshot rows."""
        try:
            return super().observe(states)
        except ValueError:
            if states is not None:
                self._refuse_the_first_set(states)
            raise

    def _refuse_the_first_set(self, state: ArrayLike) -> None:
        """Name the cause, if a snapshot would fit but for the change of the built-in set."""
        first = built_in(FIRST_SET)
        if self.config.puzzles.digest == first.digest:
            return
        options = {name: getattr(self.config, name) for name in self.config.table()}
        options["puzzles"] = first
        try:
            NativeEnv.observe(SparcEnv(**options), snapshot_words(state)[[0]])
        except (ValueError, IndexError):
            return
        raise ValueError(
            "the snapshot comes from the built-in puzzles of release 0.1: "
            f'make the environment with puzzles="{FIRST_SET}"'
        ) from None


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
