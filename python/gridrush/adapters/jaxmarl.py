"""The games of several agents under JaxMARL's API."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from gridrush import registry
from gridrush.adapters.jax import JaxEnv
from gridrush.base.extras import import_extra

jax = import_extra("jax", "jaxmarl")
theirs = import_extra("jaxmarl.environments.spaces", "jaxmarl")
MultiAgentEnv: Any = import_extra("jaxmarl.environments.multi_agent_env", "jaxmarl").MultiAgentEnv

__all__ = ["JaxMarlEnv", "make"]

ByAgent = dict[str, Any]


def make(env_id: str, /, **options: Any) -> JaxMarlEnv:
    """Like `jaxmarl.make`, with the options of `gridrush.make`."""
    return JaxMarlEnv(JaxEnv(registry.make(env_id, **options)), env_id)


class JaxMarlEnv(MultiAgentEnv):  # type: ignore[misc]
    """The state holds its own random stream, so `step` ignores its key."""

    def __init__(self, env: JaxEnv, name: str) -> None:
        if not env.action_space.shape:
            raise ValueError("JaxMARL has several agents; use gridrush.adapters.gymnax for one")
        super().__init__(env.action_space.shape[0])
        self.env, self._name = env, name
        box: Any = env.observation_space
        one = theirs.Box(box.low[0], box.high[0], box.shape[1:], box.dtype)
        self.observation_spaces = dict.fromkeys(self.agents, one)
        self.action_spaces = dict.fromkeys(
            self.agents, theirs.Discrete(len(env.game.config.actions))
        )

    @property
    def name(self) -> str:
        return self._name

    def _by_agent(self, values: Any) -> ByAgent:
        whole = jax.numpy.broadcast_to(values, (self.num_agents, *values.shape[1:]))
        return dict(zip(self.agents, whole, strict=True))

    def reset(self, key: Any) -> tuple[ByAgent, Any]:
        state, observation = self.env.reset(key)
        return self._by_agent(observation), state

    def step(
        self, key: Any, state: Any, actions: Mapping[str, Any], reset_state: Any = None
    ) -> tuple[Any, ...]:
        """Each info has an entry per agent, and is that of the step's end, before any reset."""
        moves = jax.numpy.stack([jax.numpy.reshape(actions[agent], ()) for agent in self.agents])
        state, observation, rewards, terminated, truncated, info = self.env.step(state, moves)
        done = terminated | truncated
        if reset_state is not None:
            state = jax.numpy.where(done, reset_state, state)
            observation = self.env.observe(state)
        dones = dict.fromkeys([*self.agents, "__all__"], done)
        shared = info["final_info"] | {"truncated": truncated}
        infos = jax.tree.map(
            lambda x: jax.numpy.broadcast_to(x, (self.num_agents, *x.shape)), shared
        )
        return self._by_agent(observation), state, self._by_agent(rewards), dones, infos

    def get_obs(self, state: Any) -> ByAgent:
        return self._by_agent(self.env.observe(state))

    def get_avail_actions(self, state: Any) -> ByAgent:
        return dict.fromkeys(self.agents, self.env.action_mask(state))

    def get_world_state(self, state: Any) -> Any:
        """For a centralised critic."""
        return self.env.global_state(state)
