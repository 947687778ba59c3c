"""What `gridrush rollout` keeps of a run. Each recorder is given one chunk of steps at a time."""

from __future__ import annotations

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridrush.vector import Rollout, VectorEnv

ROLLOUT_FORMAT = 1
MAX_SAVED_BYTES = 8 << 30


def named_arrays(name: str, value: Any) -> dict[str, NDArray[Any]]:
    """An observation's arrays, under names such as `observations/base/visited`."""
    if isinstance(value, tuple) and not isinstance(value[0], str):
        value = dict(enumerate(value))
    if isinstance(value, dict):
        parts = (named_arrays(f"{name}/{key}", item) for key, item in value.items())
        return {key: array for part in parts for key, array in part.items()}
    array = np.asarray(value)
    return {name: array.astype(str) if array.dtype == object else array}


class Tally:
    """Counts the episodes that ended. A team's return is the sum of its agents'."""

    def __init__(self, envs: VectorEnv) -> None:
        self._game = envs.game
        self._unfinished = np.zeros(envs.num_envs)
        self._episodes = self._wins = 0
        self._total = 0.0

    def add(self, actions: NDArray[Any], rollout: Rollout) -> None:
        rewards = rollout.rewards if rollout.rewards.ndim == 2 else rollout.rewards.sum(axis=2)
        ended = rollout.terminations | rollout.truncations
        self._episodes += int(np.count_nonzero(ended))
        self._wins += int(np.count_nonzero(self._game.succeeded(rewards, rollout.terminations)))
        numbers = np.arange(1, len(ended) + 1, dtype=np.int32)[:, None]
        last_end = (ended * numbers).max(axis=0)
        earned = self._unfinished + rewards.sum(axis=0, dtype=float)
        since = (rewards * (numbers > last_end)).sum(axis=0, dtype=float)
        self._total += float((earned - since)[last_end > 0].sum())
        self._unfinished = np.where(last_end > 0, since, earned)

    def summary(self) -> dict[str, Any]:
        count = self._episodes
        return {
            "episodes": count,
            "mean_return": self._total / count if count else None,
            "success_rate": self._wins / count if count else None,
        }


class Trajectories:
    """Every step, for a `.npz` file that opens without pickle."""

    def __init__(self, first_observations: Any, rows: int, steps: int) -> None:
        self._first = named_arrays("initial_observations", first_observations)
        size = steps * (8 * rows + sum(array.nbytes for array in self._first.values()))
        if size > MAX_SAVED_BYTES:
            raise ValueError(
                f"--save would hold {size / 2**30:,.1f} GiB; the limit is "
                f"{MAX_SAVED_BYTES >> 30} GiB. Lower --envs or --steps"
            )
        self._chunks: dict[str, list[NDArray[Any]]] = {}

    def add(self, actions: NDArray[Any], rollout: Rollout) -> None:
        for field, value in {"actions": actions.astype(np.uint8), **rollout._asdict()}.items():
            for name, array in named_arrays(field, value).items():
                self._chunks.setdefault(name, []).append(array)

    def write(self, path: Path, run: Mapping[str, Any]) -> None:
        arrays: dict[str, Any] = {
            name: np.concatenate(self._chunks.pop(name)) for name in list(self._chunks)
        }
        arrays |= self._first
        resets = np.zeros_like(arrays["terminations"])
        resets[1:] = (arrays["terminations"] | arrays["truncations"])[:-1]
        about: dict[str, Any] = {
            "format_version": ROLLOUT_FORMAT,
            "run": json.dumps(run, default=repr),
        }
        with path.open("wb") as file:
            np.savez(file, resets=resets, **about, **arrays)


class Film:
    """The first row's states, one step at a time, for a GIF that ends with an episode."""

    def __init__(self, envs: VectorEnv, steps: int) -> None:
        self._envs, self._steps = envs, steps
        self._states = envs.game_states([0])
        self._ends: list[int] = []

    def wants_more(self) -> bool:
        return len(self._states) <= self._steps

    def add(self, actions: NDArray[Any], rollout: Rollout) -> None:
        if rollout.terminations[0, 0] or rollout.truncations[0, 0]:
            self._ends.append(len(self._states))
        self._states += self._envs.game_states([0])

    def write(self, path: Path) -> None:
        from PIL import Image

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
