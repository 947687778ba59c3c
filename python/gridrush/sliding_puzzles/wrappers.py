"""The original package's wrappers, for one environment.

The options `channels_first` and `observation_dtype` give the same images faster, in a batch too.
"""

from __future__ import annotations

import math
from operator import methodcaller
from typing import Any

import numpy as np
from gymnasium import Env
from gymnasium.spaces import Box
from gymnasium.utils import RecordConstructorArgs
from gymnasium.wrappers import TransformObservation, TransformReward
from numpy.typing import NDArray


def _image_shape(env: Env[Any, Any]) -> tuple[int, ...]:
    space = env.observation_space
    if not isinstance(space, Box) or len(space.shape) != 3 or space.dtype != np.uint8:
        raise ValueError(f"this wrapper takes uint8 images (variation='image'), not {space}")
    return space.shape


class ChannelFirstImageWrapper(TransformObservation[Any, Any, Any]):
    """Images as `(channels, height, width)`. Those that are so already pass unchanged."""

    def __init__(self, env: Env[Any, Any]) -> None:
        RecordConstructorArgs.__init__(self)
        shape = _image_shape(env)
        axes = (2, 0, 1) if shape[2] <= max(shape[0], 3) else (0, 1, 2)
        space = Box(0, 255, [shape[axis] for axis in axes], np.uint8)
        super().__init__(env, methodcaller("transpose", axes), space)


class NormalizedImageWrapper(TransformObservation[Any, Any, Any]):
    """Images as float32, from 0 to 1."""

    def __init__(self, env: Env[Any, Any]) -> None:
        RecordConstructorArgs.__init__(self)
        super().__init__(env, _normalized, Box(0, 1, _image_shape(env), np.float32))


class ExponentialRewardWrapper(TransformReward[Any, Any]):
    """Pays `exp(reward)`."""

    def __init__(self, env: Env[Any, Any]) -> None:
        RecordConstructorArgs.__init__(self)
        super().__init__(env, math.exp)


def _normalized(image: NDArray[np.uint8]) -> NDArray[np.float32]:
    return image.astype(np.float32) / np.float32(255)
