from __future__ import annotations

from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridrush.base.reference import ReferenceEnv
from gridrush.sliding_puzzles.attributes import Board
from gridrush.sliding_puzzles.options import NO_ACTION, Action, SlidingConfig, with_time_limit

BLANK = 0
BLANK_MOVES: dict[int, tuple[int, int]] = {
    Action.UP: (1, 0),
    Action.DOWN: (-1, 0),
    Action.LEFT: (0, 1),
    Action.RIGHT: (0, -1),
}


class Sliding(Board, ReferenceEnv[SlidingConfig]):
    config_type = SlidingConfig
    steps = 0

    def __init__(self, **options: Any) -> None:
        super().__init__(**with_time_limit(options))

    def prepare(self) -> None:
        self.w, self.h, self.n = self.config.w, self.config.h, self.config.cells
        self.pool = self.config.pool
        self.solved = [*range(1, self.n), BLANK]
        counted = self.solved if self.config.count_blank else self.solved[:-1]
        self.homes = {tile: divmod(cell, self.w) for cell, tile in enumerate(counted)}
        self.farthest = sum(
            max(row, self.h - 1 - row) + max(column, self.w - 1 - column)
            for row, column in self.homes.values()
        )

    def begin(self, placement: list[int]) -> None:
        self.last_action = NO_ACTION
        self.picture = self.stream.below(len(self.pool.names) if self.pool else 1)
        chosen, *tiles = placement or [-1]
        if chosen >= 0:
            self.picture = chosen
        self.board = tiles or list(self.solved)
        if tiles:
            return
        if self.config.shuffle_mode == "serial":
            self.shuffle_serially()
        elif self.w == 1 or self.h == 1:
            self.board.insert(self.stream.below(self.n - 1), self.board.pop())
        else:
            self.shuffle_uniformly()

    def shuffle_uniformly(self) -> None:
        while self.board == self.solved:
            self.stream.shuffle(self.board)
            blank = self.board.index(BLANK)
            tiles = [tile for tile in self.board if tile != BLANK]
            inversions = sum(first > second for first, second in combinations(tiles, 2))
            if (inversions + (self.h - 1 - blank // self.w) * (self.w - 1)) % 2:
                self.swap(*((2, 3) if blank < 2 else (0, 1)))

    def shuffle_serially(self) -> None:
        moves, target = self.config.shuffle_steps, self.config.shuffle_target_reward
        blank = previous = self.n - 1
        done = 0
        while moves and (done < moves or self.board == self.solved):
            cells = (self.blank_after(blank, action) for action in BLANK_MOVES)
            onward = [cell for cell in cells if cell is not None and cell not in (blank, previous)]
            previous, blank = blank, self.stream.choice(onward) if onward else previous
            self.swap(previous, blank)
            done += 1
            if target is not None and self.dense_reward() <= target:
                return

    def swap(self, first: int, second: int) -> None:
        self.board[first], self.board[second] = self.board[second], self.board[first]

    def blank_after(self, blank: int, action: int) -> int | None:
        down, right = BLANK_MOVES.get(action, (0, 0))
        row, column = blank // self.w + down, blank % self.w + right
        if self.config.circular_actions or (0 <= row < self.h and 0 <= column < self.w):
            return int(row % self.h * self.w + column % self.w)
        return None

    def dense_reward(self) -> float:
        if self.config.reward_mode == "percent_solved":
            misplaced = sum(tile != cell + 1 for cell, tile in enumerate(self.board[:-1]))
            return -misplaced / (self.n - 1)
        distance = 0
        for cell, tile in enumerate(self.board):
            if tile in self.homes:
                row, column = self.homes[tile]
                distance += abs(cell // self.w - row) + abs(cell % self.w - column)
        return float(-distance / self.farthest)

    def read_action(self, action: Any) -> int:
        if not self.config.continuous_actions or np.ndim(action) == 0:
            return self.integer(action)
        first, second = map(float, action)
        if np.isnan([first, second]).any():
            raise ValueError(f"a continuous action must be a pair of numbers, not {action}")
        if first == second == 0:
            return NO_ACTION
        if abs(first) > abs(second):
            return int(Action.UP if first > 0 else Action.DOWN)
        return int(Action.LEFT if second < 0 else Action.RIGHT)

    def play(self, action: int) -> tuple[float, bool, bool]:
        self.last_action = action
        blank = self.board.index(BLANK)
        target = self.blank_after(blank, action)
        if target is not None:
            self.swap(blank, target)
        elif self.config.invalid_move_reward is not None:
            return self.config.invalid_move_reward, False, False
        if self.board == self.solved:
            return self.config.win_reward, True, False
        reward = self.config.move_reward if self.config.sparse_rewards else self.dense_reward()
        return reward, False, False

    def _tiles_and_picture(self) -> tuple[list[int], int] | None:
        return (self.board, self.picture) if self.started else None

    def raw(self) -> NDArray[np.int32]:
        values = [tile or self.config.blank_value for tile in self.board]
        return np.array(values, np.int32).reshape(self.h, self.w)

    def observation(self) -> NDArray[Any]:
        if self.pool:
            image = self.image(self.pool.tiles[self.picture])
            image = image.transpose(2, 0, 1).copy() if self.config.channels_first else image
            return image if self.config.dtype == np.uint8 else image.astype(np.float32) / 255
        if self.config.variation == "onehot":
            onehot = np.zeros(self.n * self.n, self.config.dtype)
            onehot[[cell * self.n + tile for cell, tile in enumerate(self.board)]] = 1
            return onehot
        if self.config.variation == "coordinates":
            places = np.array([divmod(tile, self.w) for tile in self.board], np.float32)
            return places.ravel() / np.float32(max(self.w, self.h) - 1)
        if self.config.variation == "normalized":
            values = [tile / (self.n - 1) or self.config.blank_value for tile in self.board]
            return np.array(values, np.float32).reshape(self.h, self.w)
        return self.raw()

    def image(self, tiles: NDArray[np.uint8]) -> NDArray[np.uint8]:
        width, height = self.config.image_size
        tile_width, tile_height = self.config.tile_size
        canvas = np.empty((self.h * tile_height, self.w * tile_width, 3), np.uint8)
        for cell, tile in enumerate(self.board):
            top, left = cell // self.w * tile_height, cell % self.w * tile_width
            pixels = tiles[tile - 1] if tile != BLANK else self.config.background_color_rgb
            canvas[top : top + tile_height, left : left + tile_width] = pixels
        return np.ascontiguousarray(canvas[:height, :width])

    def info(self) -> dict[str, Any]:
        solved = self.board == self.solved
        info = {"is_success": solved, "state": self.raw(), "last_action": self.last_action}
        return info | {"picture": self.picture} if self.pool else info
