"""Saved rollouts: `.npz` files that open without pickle."""

from __future__ import annotations

import json
import shutil
import tempfile
import zipfile
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from gridrush.base import nests
from gridrush.rollouts import Trajectory
from gridrush.vector import VectorEnv

FORMAT = 1
MAX_BYTES = 8 << 30


class Recording(ExitStack):
    """Each array goes to a nameless file of its own as it grows, so memory holds only one chunk."""

    def __init__(self, envs: VectorEnv, steps: int, path: Path) -> None:
        super().__init__()
        self._space, self._steps, self._path = envs.single_observation_space, steps, path
        self._first = self._named(envs.observe(), "initial_observations")
        size = steps * (8 * envs.num_envs + sum(array.nbytes for array in self._first.values()))
        if size > MAX_BYTES:
            raise ValueError(
                f"--save would hold {size / 2**30:,.1f} GiB; the limit is "
                f"{MAX_BYTES >> 30} GiB. Lower --envs or --steps"
            )
        self._files: dict[str, IO[bytes]] = {}

    def _named(self, observations: Any, name: str) -> dict[str, NDArray[Any]]:
        if isinstance(self._space, spaces.Text):
            return {name: np.array(observations, f"U{self._space.max_length}")}
        return dict(nests.flattened(observations, name))

    def add(self, run: Trajectory) -> None:
        arrays = self._named(nests.mapped(lambda seen: seen[1:], run.observations), "observations")
        arrays["actions"] = run.actions.astype(np.uint8)
        for name in ("rewards", "terminations", "truncations", "resets"):
            arrays[name] = getattr(run, name)
        for name, array in arrays.items():
            if name not in self._files:
                file = self.enter_context(tempfile.TemporaryFile(dir=self._path.parent))  # noqa: SIM115
                header = np.lib.format.header_data_from_array_1_0(array)
                header["shape"] = self._steps, *array.shape[1:]
                np.lib.format.write_array_header_1_0(file, header)
                self._files[name] = file
            self._files[name].write(array.data)

    def write(self, run: Mapping[str, Any], row_seeds: list[int]) -> None:
        small: dict[str, Any] = {"format_version": FORMAT, "run": json.dumps(run, default=repr)}
        small["row_seeds"] = np.array(row_seeds, np.uint64 if row_seeds[0] < 2**64 else str)
        small |= self._first
        with self._path.open("wb") as target:
            np.savez(target, **small)
        with zipfile.ZipFile(self._path, "a") as archive:
            for name, file in self._files.items():
                with file, archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                    file.seek(0)
                    shutil.copyfileobj(file, member)
