from __future__ import annotations

import json
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridrush.base.reference import ReferenceEnv
from gridrush.sparc.options import ACTION_MOVES, BASE_PLANES, CHANNELS, SparcConfig
from gridrush.sparc.puzzles import Kind, Puzzle
from gridrush.sparc.puzzles.moves import STEPS, to_path
from gridrush.sparc.puzzles.puzzle import AllSolutions
from gridrush.sparc.puzzles.tokens import COLOUR_NAMES, SHAPES
from gridrush.sparc.reference_rules import Position, check, is_cell
from gridrush.sparc.reference_search import solve


class Sheet:
    """What no move changes about a puzzle."""

    def __init__(self, puzzle: Puzzle, shape: tuple[int, int]) -> None:
        self.puzzle = puzzle
        self.start, self.end = puzzle.start, puzzle.end
        self.rows = puzzle.puzzle_array
        self.level = puzzle.difficulty_level
        # A record's list may leave solutions out, and only a search can tell.
        if isinstance(puzzle.solutions, AllSolutions):
            self.solutions = [to_path(self.start, moves) for moves in puzzle.solutions]
        else:
            self.solutions = solve(puzzle)

        self.walkable: set[Position] = set()
        self.planes = {name: np.zeros(shape, np.uint8) for name in CHANNELS}
        self.planes["gaps"][:] = 1
        self.planes["target_location"][self.end[::-1]] = 1
        self.colours, self.values = np.zeros(shape, np.uint8), np.zeros(shape, np.int32)
        for y, row in enumerate(puzzle.tokens):
            for x, token in enumerate(row):
                if not is_cell((x, y)) and token.kind is not Kind.GAP:
                    self.walkable.add((x, y))
                    self.planes["gaps"][y, x] = 0
                names = [token.kind.name.lower()] if token.kind is Kind.DOT else []
                if token.is_symbol:
                    names += [token.kind.name.lower(), COLOUR_NAMES[token.colour - 1]]
                    self.colours[y, x], self.values[y, x] = token.colour, token.value
                if token.kind is Kind.TRIANGLE:
                    names.append(f"count_{token.value}")
                if token.kind in SHAPES:
                    left, top = map(min, zip(*token.blocks, strict=True))
                    names += [f"block_{i - left}_{j - top}" for i, j in token.blocks]
                for name in names:
                    self.planes[name][y, x] = 1


class Sparc(ReferenceEnv[SparcConfig]):
    config_type = SparcConfig

    def prepare(self) -> None:
        self.sheets: dict[int, Sheet] = {}

    def rewind(self, key: int) -> None:
        super().rewind(key)
        self.upcoming = key % len(self.config.puzzles)

    def begin(self, placement: list[int]) -> None:
        puzzles = self.config.puzzles
        if placement:
            index = placement[0]
        else:
            index = self.stream.below(len(puzzles)) if self.config.shuffle else self.upcoming
        if index not in self.sheets:
            self.sheets[index] = Sheet(puzzles[index], puzzles.shape)
        self.index, self.sheet = index, self.sheets[index]
        self.upcoming = (index + 1) % len(puzzles)
        self.path = [self.sheet.start]
        self.furthest = 1
        self.reward = self.outcome = 0.0

    def moves(self) -> dict[int, Position]:
        """Where each legal action leads."""
        x, y = self.path[-1]
        taken = self.path[:-2] if self.config.traceback else self.path
        targets = [(x + STEPS[move][0], y + STEPS[move][1]) for move in ACTION_MOVES]
        return {
            action: target
            for action, target in enumerate(targets)
            if target in self.sheet.walkable and target not in taken
        }

    def play(self, action: int) -> tuple[float, bool, bool]:
        path, sheet = self.path, self.sheet
        target = self.moves().get(action)
        if target in path:
            path.pop()
        elif target is not None:
            path.append(target)

        terminated = path[-1] == sheet.end or not self.moves()
        truncated = not terminated and self.steps + 1 == self.config.max_steps
        if terminated or truncated:
            self.reward = self.outcome = 1.0 if check(sheet.puzzle, path) else -1.0
        elif len(path) > self.furthest and any(s[: len(path)] == path for s in sheet.solutions):
            self.furthest = len(path)
            self.reward = 0.01
        else:
            self.reward = 0.0
        return self.reward, terminated, truncated

    def observation(self) -> Any:
        if self.config.observation == "text":
            return self.text()
        planes = self.sheet.planes | {
            "visited": self.plane_of(self.path),
            "agent_location": self.plane_of(self.path[-1:]),
        }
        if self.config.observation == "tensor":
            return np.array([planes[name] for name in CHANNELS], self.config.observation_dtype)
        return {
            "base": {name: planes[name].copy() for name in BASE_PLANES},
            "color": self.sheet.colours.copy(),
            "additional_info": self.sheet.values.copy(),
        }

    def plane_of(self, positions: list[Position]) -> NDArray[np.uint8]:
        plane = np.zeros(self.config.puzzles.shape, np.uint8)
        for x, y in positions:
            plane[y, x] = 1
        return plane

    def text(self) -> str:
        rows = [row.copy() for row in self.sheet.rows]
        if len(self.path) > 1:
            for x, y in self.path:
                rows[y][x] = "L" if (x, y) == self.path[-1] else "V"
        return json.dumps(rows, separators=(",", ":"))

    def info(self) -> dict[str, Any]:
        sheet, legal = self.sheet, list(self.moves())
        return {
            "puzzle_index": self.index,
            "puzzle_id": sheet.puzzle.id,
            "solution_count": len(sheet.solutions),
            "difficulty": sheet.level,
            "grid_x_size": len(sheet.rows[0]),
            "grid_y_size": len(sheet.rows),
            "current_step": self.steps,
            "agent_location": np.array(self.path[-1][::-1], np.int32),
            "action_mask": np.array([action in legal for action in range(4)], np.int8),
            "legal_actions": legal,
            "reached_target": self.path[-1] == sheet.end,
            "is_success": self.outcome > 0,
            "Rewards": {
                "normal_reward": self.reward if self.paid else 0.0,
                "outcome_reward": self.outcome if self.paid else 0.0,
            },
        }
