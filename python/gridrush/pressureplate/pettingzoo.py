"""PressurePlate under PettingZoo's two APIs."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray
from pettingzoo import ParallelEnv
from pettingzoo.utils.conversions import parallel_to_aec_wrapper

from gridrush.base.checks import integer, refuse
from gridrush.base.options import table_of
from gridrush.pressureplate.options import Action

if TYPE_CHECKING:
    from gridrush.pressureplate import PressurePlateEnv

ByAgent = dict[str, Any]


class ParallelPressurePlate(ParallelEnv):  # type: ignore[misc]
    """The agents are `agent_0`, `agent_1` and so on. They all end together."""

    def __init__(self, env: PressurePlateEnv) -> None:
        self.env = env
        self.metadata = {**env.metadata, "name": "pressureplate_v0", "is_parallelizable": True}
        self.possible_agents = [f"agent_{agent}" for agent in range(env.n_agents)]
        self.agents: list[str] = []
        self.observation_spaces = self._by_agent(env.config.observation_space())
        self.action_spaces = self._by_agent(env.config.action_space())
        corner = env.config.observation_box().high[-2:]
        high = np.array([*corner] * env.n_agents + [1] * (env.n_agents - 1), np.float32)
        self.state_space = spaces.Box(np.zeros_like(high), high)

    def __setattr__(self, name: str, value: Any) -> None:
        """The environment decides about its own options."""
        is_option = "env" in vars(self) and name in table_of(self.env.config.options)
        setattr(self.env, name, value) if is_option else super().__setattr__(name, value)

    @property
    def render_mode(self) -> str | None:
        return self.env.render_mode

    @property
    def max_cycles(self) -> int | None:
        """The time limit. PettingZoo's own tests assign it."""
        return self.env.max_episode_steps

    @max_cycles.setter
    def max_cycles(self, limit: int | None) -> None:
        old = self.env
        env = type(old)(**old.config.stored(), render_mode=old.render_mode, max_episode_steps=limit)
        with suppress(ResetNeeded):
            env.set_state(old.get_state())
        old.close()
        self.env = env

    def _by_agent(self, values: Any) -> ByAgent:
        return dict(zip(self.possible_agents, values, strict=True))

    def _infos(self, info: dict[str, Any]) -> ByAgent:
        return {agent: info.copy() for agent in self.possible_agents}

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[ByAgent, ByAgent]:
        observations, info = self.env.reset(seed=seed, options=options)
        self.agents = self.possible_agents.copy()
        return self._by_agent(observations), self._infos(info)

    def step(self, actions: Mapping[str, Any]) -> tuple[ByAgent, ...]:
        agents = self.agents
        if not agents:
            raise ResetNeeded("no agent is in play: call reset() before step()")
        if not isinstance(actions, Mapping) or actions.keys() != self.action_spaces.keys():
            refuse("actions", actions, f"a dictionary with the keys {', '.join(agents)}")
        moves = [actions[agent] for agent in self.possible_agents]
        observations, rewards, terminated, truncated, info = self.env.step(moves)
        if terminated or truncated:
            self.agents = []
        return (
            self._by_agent(observations),
            dict.fromkeys(agents, rewards)
            if self.env.config.team_reward
            else self._by_agent(rewards),
            dict.fromkeys(agents, terminated),
            dict.fromkeys(agents, truncated),
            self._infos(info),
        )

    def state(self) -> NDArray[np.float32]:
        """Each agent's x and y, then 1 for each open door and 0 for each closed one."""
        return self.env.state()

    def render(self) -> Any:
        return self.env.render()

    def close(self) -> None:
        self.env.close()


class TurnsPressurePlate(parallel_to_aec_wrapper):  # type: ignore[misc]
    """The AEC API. The world moves once every agent has chosen."""

    def step(self, action: Any) -> None:
        # The base class stores any action, and would refuse it only on the last agent's turn.
        agent = self.agent_selection
        if not (self.terminations[agent] or self.truncations[agent]):
            number = np.asarray(action).item() if np.size(action) == 1 else action
            action = integer("action", number, 0, len(Action) - 1)
        super().step(action)
