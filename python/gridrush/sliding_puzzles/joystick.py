"""`continuous_actions`: a pair of numbers, read as a joystick, chooses the slide."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from gridrush import _core
from gridrush.base.checks import refuse
from gridrush.sliding_puzzles.options import NO_ACTION, Action

_PAIRS = np.array([[1, 0], [-1, 0], [0, -1], [0, 1]], np.float32)  # By slide.


def slides(actions: Any, axes: int) -> Any:
    """The slides for pairs with `axes` axes before their own. Integers without it are slides."""
    pairs = np.asarray(actions)
    if pairs.ndim == axes and pairs.dtype.kind in "iu":
        return pairs
    if pairs.shape[axes:] != (2,) or pairs.dtype.kind not in "iuf" or np.isnan(pairs).any():
        refuse("a continuous action", actions, "a pair of numbers" + " for each row" * (axes > 0))
    first, second = np.moveaxis(pairs.astype(float), -1, 0)
    vertical = np.where(first > 0, Action.UP, Action.DOWN)
    sideways = np.where(second < 0, Action.LEFT, np.where(second > 0, Action.RIGHT, NO_ACTION))
    return np.where(abs(first) > abs(second), vertical, sideways)


class Joystick:
    """Stands before a driver and converts every action that passes."""

    def __init__(self, driver: Any, is_batch: bool) -> None:
        self._driver, self._is_batch = driver, is_batch

    def __getattr__(self, name: str) -> Any:
        return getattr(self._driver, name)

    def bind_step(self, doc: str) -> Callable[..., Any]:
        step = self._driver.bind_step(doc)
        if self._is_batch:
            return lambda actions, out=None: step(slides(actions, 1), out)
        return lambda action: step(int(slides(action, 0)))

    def read(self, part: _core.Part, states: Any) -> Any:
        result = self._driver.read(part, states)
        return _PAIRS[result] if part == _core.Part.expert else result

    def play(self, run: Any, actions: Any, policy: Any, step: int | None) -> None:
        if actions is not None:
            actions = slides(actions, 2 if step is None else 1)
        self._driver.play(run, actions, policy, step)
