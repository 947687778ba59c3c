"""GIFs of play."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image


class Film:
    """The first row's states, one step at a time, for a GIF that ends with an episode."""

    def __init__(self, envs: Any, steps: int) -> None:
        self._envs, self._steps = envs, steps
        self._states = envs.game_states([0])
        self._ends: list[int] = []

    def wants_more(self) -> bool:
        return len(self._states) <= self._steps

    def add(self, run: Any) -> None:
        """After a `collect` of one step."""
        if run.terminations[0, 0] or run.truncations[0, 0]:
            self._ends.append(len(self._states))
        self._states += self._envs.game_states([0])

    def write(self, path: Path) -> None:
        states = self._states[: self._ends[-1] + 1] if self._ends else self._states
        viewer = self._envs.game.viewer()
        # One palette for all frames, so that the file stores only what changes between them.
        samples = [viewer.large_frame(state) for state in states[:: len(states) // 6 + 1]]
        palette = Image.fromarray(np.concatenate(samples)).quantize(255, Image.Quantize.FASTOCTREE)
        frames = (
            Image.fromarray(viewer.large_frame(state)).quantize(
                palette=palette, dither=Image.Dither.NONE
            )
            for state in states
        )
        pace = max(600 // self._envs.game.render_fps, 100)
        durations = [1000 if index in self._ends else pace for index in range(len(states))]
        next(frames).save(
            path, "GIF", save_all=True, append_images=frames, duration=durations, loop=0
        )
