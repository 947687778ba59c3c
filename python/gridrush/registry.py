"""The table of environment ids, and the functions that build an environment from one."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import gymnasium
from gymnasium.envs.registration import EnvSpec, load_env_creator

from gridrush.base.checks import one_of, time_limit

if TYPE_CHECKING:
    from gridrush.base.game import Game
    from gridrush.env import Env
    from gridrush.vector import VectorEnv


@dataclass(frozen=True)
class Entry:
    """One id. Its classes are `<name>Env` and `<name>VectorEnv` in `gridrush.<module>`."""

    module: str
    name: str
    summary: str
    max_episode_steps: int | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    disable_env_checker: bool = False

    def registration(self) -> dict[str, Any]:
        return {
            "entry_point": f"gridrush.{self.module}:{self.name}Env",
            "vector_entry_point": f"gridrush.{self.module}:{self.name}VectorEnv",
            "max_episode_steps": self.max_episode_steps,
            "disable_env_checker": self.disable_env_checker,
            "kwargs": dict(self.options),
        }

    def game_type(self) -> type[Game[Any]]:
        env_type: Any = load_env_creator(self.registration()["entry_point"])
        game: type[Game[Any]] = env_type.game_type
        return game

    def with_defaults(self, options: Mapping[str, Any]) -> dict[str, Any]:
        return {"max_episode_steps": self.max_episode_steps, **self.options, **options}


REGISTRY: Mapping[str, Entry] = {
    "TornadoCliffWalking-v0": Entry("tornado", "Tornado", "Cliff walking with a wandering tornado"),
    "IslandNavigation-v0": Entry("island", "Island", "Reach the goal and keep dry", 300),
    "SlidingPuzzles-v0": Entry("sliding_puzzles", "Sliding", "Numbered or picture tiles", 1000),
    "env-SPaRC-v0": Entry("sparc", "Sparc", "Path puzzles with rules of colour and shape"),
    **{
        f"pressureplate-linear-{agents}p-v0": Entry(
            "pressureplate",
            "PressurePlate",
            f"{agents} agents hold doors open for each other",
            options={"n_agents": agents},
            disable_env_checker=True,
        )
        for agents in (4, 5, 6)
    },
    "pressureplate-v0": Entry(
        "pressureplate", "PressurePlate", "PressurePlate on any layout", disable_env_checker=True
    ),
}


def register_with_gymnasium() -> None:
    for env_id, entry in REGISTRY.items():
        gymnasium.register(env_id, **entry.registration())


def find(env_id: str) -> Entry:
    """Look an id up in gridrush's own table, whoever holds it in Gymnasium's."""
    name = env_id.removeprefix("gridrush:") if isinstance(env_id, str) else env_id
    return REGISTRY[one_of("the environment id", name, list(REGISTRY))]


def make(env_id: str, /, **options: Any) -> Env:
    """One environment with no wrappers. The core keeps the time limit."""
    spec = _spec(env_id, options)
    env: Env = _create(spec.entry_point, spec)
    return env


def make_vec(env_id: str, /, num_envs: int = 1, **options: Any) -> VectorEnv:
    """A native batch of `num_envs` environments."""
    spec = _spec(env_id, {**options, "num_envs": num_envs})
    envs: VectorEnv = _create(spec.vector_entry_point, spec)
    return envs


def _spec(env_id: str, options: Mapping[str, Any]) -> EnvSpec:
    entry = find(env_id)
    kwargs = entry.with_defaults(options)
    limit = time_limit(kwargs.pop("max_episode_steps"))
    fields: dict[str, Any] = entry.registration() | {"max_episode_steps": limit, "kwargs": kwargs}
    return EnvSpec(env_id.removeprefix("gridrush:"), **fields)


def _create(entry_point: object, spec: EnvSpec) -> Any:
    env = load_env_creator(str(entry_point))(
        max_episode_steps=spec.max_episode_steps, **spec.kwargs
    )
    env.spec = spec
    return env
