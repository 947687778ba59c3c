"""A trained policy and its file. Playing it needs only NumPy."""

from __future__ import annotations

import dataclasses
import json
import os
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridrush import registry
from gridrush.base.checks import integer, plain
from gridrush.base.files import whole_file
from gridrush.train.networks import NETWORKS, Weights

FORMAT = 1
MAX_BYTES = 1 << 30


class TrainedPolicy:
    """A function from a batch of observations to actions, for `collect` and `evaluate`.

    Attributes:
        about: The id and options that it was trained on, its network and its temperature.
        weights: The network's arrays, by name.
    """

    def __init__(self, about: Mapping[str, Any], weights: Weights, seed: int = 0) -> None:
        self.about = about
        self.weights = {name: np.asarray(array) for name, array in weights.items()}
        layout = dict(about["network"])
        self._network = NETWORKS[layout.pop("kind")](**layout)
        self._random = np.random.default_rng([seed, FORMAT])

    def __call__(self, observations: Any, action_mask: Any = None) -> NDArray[np.int64]:
        """The actions for observations with any leading axes. `action_mask` rules some out."""
        observations, shape = np.asarray(observations), tuple(self.about["shape"])
        if not self._fits(observations.shape[observations.ndim - len(shape) :]):
            raise ValueError(
                f"the policy takes observations of shape {shape}, not {observations.shape}"
            )
        logits = self._network.apply(
            self.weights, self._network.features(self.weights, observations)
        )
        if temperature := self.about["temperature"]:
            logits = logits + temperature * self._random.gumbel(size=logits.shape)
        if action_mask is not None and not np.all(action_mask):
            logits = np.where(action_mask, logits, -np.inf)
        return np.asarray(logits.argmax(axis=-1))

    def reseeded(self, seed: int) -> TrainedPolicy:
        """A copy whose draws start afresh."""
        return TrainedPolicy(self.about, self.weights, seed)

    def options_for(self, env_id: str) -> dict[str, Any]:
        """The options for the observations that it was trained on, and a time limit if need be."""
        entry, about = registry.find(env_id), self.about
        self._require("the game", registry.find(about["id"]).name, entry.name)
        kept = about["form"].keys() - entry.options.keys()
        kept |= {"max_episode_steps"} if entry.max_episode_steps is None else set()
        return {name: value for name, value in about["options"].items() if name in kept}

    def check_game(self, envs: Any) -> None:
        """Refuse a batch of another game, or one whose observations mean something else."""
        trained_on = registry.find(self.about["id"]).game_type()
        self._require(
            "the game",
            *(kind.__name__.removesuffix("Game") for kind in (trained_on, type(envs.game))),
        )
        found = describe_observations(envs, self.about["form"])
        for name, value in self.about["form"].items():
            self._require(name, value, found["form"][name])
        for name in ("count",) if self._fits(found["shape"] or ()) else ("shape", "count"):
            self._require(f"observations of the {name}", self.about[name], found[name])

    def _fits(self, shape: Sequence[int]) -> bool:
        trained = self.about["shape"]
        fixed = len(trained) - self._network.free_axes
        return len(shape) == len(trained) and [*shape[:fixed]] == [*trained[:fixed]]

    @staticmethod
    def _require(what: str, trained: Any, found: Any) -> None:
        if trained != found:
            raise ValueError(f"the policy was trained for {what} {trained!r}, not {found!r}")

    def save(self, path: str | os.PathLike[str]) -> None:
        arrays: dict[str, Any] = {f"weights/{name}": array for name, array in self.weights.items()}
        with whole_file(path) as scratch, scratch.open("wb") as file:
            np.savez(file, format_version=FORMAT, about=json.dumps(self.about), **arrays)


def describe_observations(envs: Any, form: Any) -> dict[str, Any]:
    """What a policy file says of its observations. `count` is the size of a `Discrete` space."""
    space = envs.single_observation_space
    values = {name: plain(getattr(envs.config, name)) for name in form}
    if "observation_dtype" in values:
        values["observation_dtype"] = space.dtype.name
    found = {"form": values, "shape": space.shape, "count": plain(getattr(space, "n", None))}
    return dict(json.loads(json.dumps(found)))


def describe_network(network: Any) -> dict[str, Any]:
    return {"kind": type(network).__name__, **dataclasses.asdict(network)}


def load_policy(path: str | os.PathLike[str], seed: int = 0) -> TrainedPolicy:
    """Read the `policy.npz` that `gridrush train` wrote. It holds plain arrays and runs no code.

    Args:
        path: The file, or the folder that holds it.
        seed: For a policy that draws its actions. `evaluate` uses its own seed instead.
    """
    file, seed = Path(path).expanduser(), integer("seed", seed, 0)
    with (file / "policy.npz" if file.is_dir() else file).open("rb") as stream:
        try:
            return _read(stream, seed)
        except (
            zipfile.BadZipFile,
            zlib.error,
            EOFError,
            OSError,
            RuntimeError,
            MemoryError,
        ) as error:
            raise ValueError(f"{path} is not a whole policy file: {error}") from None
        except (LookupError, TypeError, AttributeError) as error:
            raise ValueError(
                f"{path} is not a policy file from gridrush train: {error!r}"
            ) from None
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None


def _read(stream: Any, seed: int) -> TrainedPolicy:
    if sum(member.file_size for member in zipfile.ZipFile(stream).infolist()) > MAX_BYTES:
        raise ValueError(f"it holds more than the limit of {MAX_BYTES >> 30} GiB")
    stream.seek(0)
    with np.load(stream, allow_pickle=False) as arrays:
        about = json.loads(arrays["about"].item())
        if (version := arrays["format_version"].item()) != FORMAT:
            raise ValueError(f"it has format {version}; upgrade gridrush")
        weights = {name[8:]: arrays[name] for name in arrays if name.startswith("weights/")}
    if not all(np.isfinite(array).all() for array in weights.values()):
        raise ValueError("some of its weights are not finite")
    policy = TrainedPolicy(about, weights, seed)
    # A trial on a copy finds weights that do not fit together, and fields that are missing.
    policy.options_for(about["id"])
    policy.reseeded(0)(np.zeros((1, *about["shape"]), np.uint8))
    integer("its count of observations", about["count"] or 0, 0)
    return policy
