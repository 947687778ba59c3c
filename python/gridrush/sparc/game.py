"""SPaRC's config joined to the core, and what its saved states mean."""

from __future__ import annotations

from contextlib import suppress

from gridrush._core import sparc as core
from gridrush.base.cores import available_cores
from gridrush.base.game import Game, State, Viewer
from gridrush.sparc.library import check
from gridrush.sparc.options import ACTION_MOVES, PuzzleSet, SparcConfig
from gridrush.sparc.puzzles import Puzzle, Violation
from gridrush.sparc.puzzles.moves import Position, to_path

_FAULTS = {
    "end": "The path stops short of the end",
    "dot": "Dot missed",
    "triangle": "Wrong number of sides drawn",
    "square": "Mixed squares in a region",
    "star": "Star without exactly one partner",
    "poly": "Shape does not fit its region",
    "ylop": "Negative shape does not fit",
}
_PLACES_NAMED = 3


def _deck_of(puzzles: PuzzleSet) -> core.Deck:
    """The set in the core. It is kept with the set, so all of its environments share it."""
    if "deck" not in vars(puzzles):
        ids, levels = [p.shown_id for p in puzzles], [p.difficulty_level for p in puzzles]
        vars(puzzles)["deck"] = core.Deck(puzzles, ids, levels, available_cores())
    deck: core.Deck = vars(puzzles)["deck"]
    return deck


class SparcGame(Game[SparcConfig]):
    """A state has the `puzzle`'s index, `length`, the path's `actions` and whether it `failed`."""

    config_type = SparcConfig
    render_fps = 6

    def build(self) -> core.Sparc:
        config = self.config
        self.deck = _deck_of(config.puzzles)
        options = core.Options(config.traceback, config.max_steps, config.shuffle)
        if config.observation == "text":
            return core.Sparc.with_text(self.deck, options, config.puzzles.texts)
        if config.observation == "dict":
            return core.Sparc.with_dict(self.deck, options)
        return core.Sparc.with_tensor(self.deck, options, config.observation_dtype == "float32")

    def prepare_batches(self, threads: int) -> None:
        self.deck.solve_all(threads)

    def puzzle(self, state: State) -> Puzzle:
        puzzle: Puzzle = self.config.puzzles[state.puzzle]
        return puzzle

    def path(self, state: State) -> list[Position]:
        moves = "".join(ACTION_MOVES[action] for action in state.actions[: state.length])
        return to_path(self.puzzle(state).start, moves)

    def faults(self, state: State) -> tuple[Violation, ...]:
        """The rules that a failed episode broke, unless finding them all takes too long."""
        if state.failed:
            with suppress(core.SearchLimitError):
                return check(self.puzzle(state), self.path(state)).violations
        return ()

    def remarks(self, state: State) -> list[str]:
        places: dict[str, list[str]] = {}
        for rule, position in self.faults(state):
            places.setdefault(rule, []).append(str(position))
        for named in places.values():
            if len(named) > _PLACES_NAMED:
                named[_PLACES_NAMED - 1 :] = [f"and {len(named) - _PLACES_NAMED + 1} more"]
        return [f"{_FAULTS[rule]}: {' '.join(named)}" for rule, named in places.items()]

    def ansi(self, state: State) -> str:
        *behind, head = self.path(state)
        marks = dict.fromkeys(behind, "V") | {head: "L"} if behind else {}
        return "\n".join([self.puzzle(state).as_text(marks), *self.remarks(state), ""])

    def viewer(self) -> Viewer:
        from gridrush.sparc.drawing import Scene, SparcPainter

        def scene(state: State) -> Scene:
            faults = [fault.position for fault in self.faults(state)]
            return Scene(self.puzzle(state), self.path(state), faults)

        return SparcPainter(self.config.puzzles.shape, scene)
