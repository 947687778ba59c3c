"""Seeding, the time limit and finished episodes, for every reference game."""

from __future__ import annotations

import operator
import warnings
from abc import ABC, abstractmethod
from typing import Any, ClassVar, Generic, TypeVar

import gymnasium
import numpy as np

from gridrush.base.checks import time_limit
from gridrush.base.options import Config
from gridrush.base.seeding import Seeded, Stream

ConfigT = TypeVar("ConfigT", bound=Config)


class _Fixed:
    """Refuses to change an option. Unlike a `__setattr__`, it leaves the other attributes quick."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __set__(self, env: Any, value: Any) -> None:
        if "started" in vars(env):
            raise AttributeError(f"{self.name} is fixed when the environment is made")
        vars(env)[self.name] = value


class ReferenceEnv(Seeded, gymnasium.Env[Any, Any], ABC, Generic[ConfigT]):
    config_type: ClassVar[type[Config]]
    config: ConfigT
    stream: Stream

    def __init_subclass__(cls) -> None:
        for name in cls.config_type.table():
            if not hasattr(cls, name):
                setattr(cls, name, _Fixed(name))

    def __init__(self, **options: Any) -> None:
        config: Any = self.config_type.from_options(options)
        self.config = config
        self.max_episode_steps = time_limit("max_episode_steps", options.get("max_episode_steps"))
        self.observation_space = self.config.observation_space()
        self.action_space = self.config.action_space()
        fixed = (name for name in config.table() if isinstance(getattr(type(self), name), _Fixed))
        vars(self).update({name: getattr(config, name) for name in fixed})
        self.prepare()
        self.started = False

    @abstractmethod
    def prepare(self) -> None:
        """Work out what depends only on the config."""

    @abstractmethod
    def begin(self, placement: list[int]) -> None:
        """Start an episode."""

    @abstractmethod
    def play(self, action: Any) -> tuple[Any, bool, bool]:
        """Apply the rules; give the reward, and whether they terminate and truncate the episode."""

    @abstractmethod
    def observation(self) -> Any: ...

    @abstractmethod
    def info(self) -> dict[str, Any]:
        """What a step pays, such as a cost, is 0 unless `paid` says that one was just played."""

    def rewind(self, key: int) -> None:
        self.stream = Stream(key)

    def read_action(self, action: Any) -> Any:
        number = self.integer(action)
        if not 0 <= number <= (last := len(self.config.actions) - 1):
            raise ValueError(f"action {number} is out of range: actions are 0 to {last}")
        return number

    def no_reward(self) -> Any:
        return 0.0

    @staticmethod
    def integer(action: Any) -> int:
        return operator.index(action.item() if isinstance(action, np.ndarray) else action)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        key = self._key(seed, self.started)
        placements = self.config.placements(options)
        placement = [] if placements is None else placements[0].tolist()
        self.check_placement(placement)
        if seed is not None:
            super().reset(seed=int(seed))
        if key is not None:
            self.rewind(key)
        self.begin(placement)
        self.started = True
        self.steps = 0
        self.terminated = self.truncated = self.warned = self.paid = False
        return self.observation(), self.info()

    def check_placement(self, placement: list[int]) -> None:
        """Refuse a placement that the rules forbid."""

    def step(self, action: Any) -> tuple[Any, Any, bool, bool, dict[str, Any]]:
        if not self.started:
            raise gymnasium.error.ResetNeeded("call reset() before step()")
        action = self.read_action(action)
        self.paid = not (self.terminated or self.truncated)
        if not self.paid:
            if not self.warned:
                warnings.warn("step() was called after the episode ended", stacklevel=2)
            self.warned = True
            reward = self.no_reward()
        else:
            reward, self.terminated, self.truncated = self.play(action)
            self.steps += 1
            self.truncated = self.truncated or self.steps == self.max_episode_steps
        return self.observation(), reward, self.terminated, self.truncated, self.info()
