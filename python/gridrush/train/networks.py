"""A small network, written once for both JAX, which trains it, and NumPy, which plays it."""

from __future__ import annotations

import dataclasses
import itertools
import math
from typing import Any, ClassVar

import numpy as np
from gymnasium import Space, spaces

from gridrush.train.board_graph import BoardGraph

Weights = dict[str, Any]


@dataclasses.dataclass(frozen=True)
class Mlp:
    """Layers of ReLUs over one observation. A team's agents share it, and know their number."""

    hidden: tuple[int, ...] = (64, 64)
    stride: int = 1
    """Of an image, the network sees only every so many pixels."""
    free_axes: ClassVar = 0
    """How many of an observation's last axes may have any size."""

    def init(
        self, space: Space[Any], agents: int, outputs: int, gain: float, random: Any
    ) -> Weights:
        """`gain` scales the last layer. Weights whose names begin with `fixed` are not trained."""
        if isinstance(space, spaces.Box):
            high = self._sample(space.high[0] if agents else space.high, space.shape[-1:] == (3,))
            weights: Weights = {"fixed_scale": 1 / high.astype(np.float32)}
            inputs, active = high.size, math.sqrt(high.size)
        elif isinstance(space, spaces.Discrete | spaces.MultiDiscrete):
            sizes = np.asarray(space.n if isinstance(space, spaces.Discrete) else space.nvec)
            weights = {
                "fixed_offsets": (sizes.cumsum().reshape(sizes.shape) - sizes).astype(np.int32)
            }
            inputs, active = int(sizes.sum()), sizes.size
        else:
            raise ValueError(
                f"a network needs observations that are arrays, not {type(space).__name__}"
            )
        widths = [inputs, *self.hidden, outputs]
        for layer, (before, after) in enumerate(itertools.pairwise(widths)):
            size = gain if layer == len(self.hidden) else 1
            spread = size / math.sqrt(before if layer else active)
            weights[f"weight{layer}"] = random.normal(0, spread, (before, after)).astype(np.float32)
            per_agent = (agents,) if agents and layer == 0 else ()
            weights[f"bias{layer}"] = np.zeros((*per_agent, after), np.float32)
        return weights

    def _sample(self, pixels: Any, channels_last: bool) -> Any:
        if self.stride == 1:
            return pixels
        every = slice(self.stride // 2, None, self.stride)
        return pixels[..., every, every, :] if channels_last else pixels[..., every, every]

    def features(self, weights: Weights, observations: Any) -> Any:
        """What the layers take, along a last axis: numbers from -1 to 1, or indices."""
        if "fixed_offsets" in weights:
            fixed = weights["fixed_offsets"]
            features = observations + fixed
        else:
            fixed = weights["fixed_scale"]
            features = (
                self._sample(observations, observations.shape[-1] == 3).astype("float32") * fixed
            )
        return features.reshape(*features.shape[: features.ndim - fixed.ndim], fixed.size)

    def apply(self, weights: Weights, features: Any, xp: Any = np) -> Any:
        first = weights["weight0"]
        # Looking up rows is the product with a one-hot vector.
        units = (
            first[features].sum(axis=-2) if "fixed_offsets" in weights else _dot(features, first)
        )
        units = units + weights["bias0"]
        for layer in range(1, len(self.hidden) + 1):
            units = _dot(xp.maximum(units, 0), weights[f"weight{layer}"]) + weights[f"bias{layer}"]
        return units


@dataclasses.dataclass(frozen=True)
class PictureMlp(Mlp):
    """Gives each colour of an image mean 0 and spread 1, without which it learns far slower."""

    def init(
        self, space: Space[Any], agents: int, outputs: int, gain: float, random: Any
    ) -> Weights:
        if sorted(space.shape or ())[1] <= self.stride // 2:
            raise ValueError(f"the network needs images of over {self.stride // 2} pixels a side")
        weights = super().init(space, agents, outputs, gain, random)
        weights["weight0"] /= len(weights["weight0"]) ** 0.25  # Every input is active.
        return weights

    def features(self, weights: Weights, observations: Any) -> Any:
        levels = super().features(weights, observations)
        *leading, size = levels.shape
        form, axis = ((size // 3, 3), -2) if observations.shape[-1] == 3 else ((3, size // 3), -1)
        colours = levels.reshape(*leading, *form)
        centred = colours - colours.mean(axis, keepdims=True)
        return (centred / (centred.std(axis, keepdims=True) + 0.01)).reshape(levels.shape)


def _dot(units: Any, matrix: Any) -> Any:
    """As one product of two matrices, which is the fastest form in both libraries."""
    return (units.reshape(-1, len(matrix)) @ matrix).reshape(*units.shape[:-1], matrix.shape[1])


NETWORKS: dict[str, Any] = {"Mlp": Mlp, "PictureMlp": PictureMlp, "BoardGraph": BoardGraph}
"""By the name that a policy file holds. Each is a dataclass with `features` and `apply`."""
