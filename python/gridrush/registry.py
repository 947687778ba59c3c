"""The table of environment ids, and the functions that build an environment from one."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, overload

import gymnasium
from gymnasium.envs.registration import EnvSpec, load_env_creator

from gridrush.base.checks import one_of, time_limit

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from gridrush.base.game import Game
    from gridrush.env import Env
    from gridrush.island.envs import IslandEnv, IslandVectorEnv
    from gridrush.island.options import IslandBatchOptions, IslandOptions
    from gridrush.pressureplate.envs import PressurePlateEnv, PressurePlateVectorEnv
    from gridrush.pressureplate.options import PressurePlateBatchOptions, PressurePlateOptions
    from gridrush.sliding_puzzles.envs import SlidingEnv, SlidingVectorEnv
    from gridrush.sliding_puzzles.options import SlidingBatchOptions, SlidingOptions
    from gridrush.sparc.envs import SparcEnv, SparcVectorEnv
    from gridrush.sparc.options import SparcBatchOptions, SparcOptions
    from gridrush.tornado.envs import TornadoEnv, TornadoVectorEnv
    from gridrush.tornado.options import TornadoBatchOptions, TornadoOptions
    from gridrush.vector import VectorEnv

    TornadoId = Literal["TornadoCliffWalking-v0"]
    IslandId = Literal["IslandNavigation-v0"]
    SlidingId = Literal["SlidingPuzzles-v0", "SlidingPuzzles-published-v0"]
    SparcId = Literal["env-SPaRC-v0"]
    PressurePlateId = Literal[
        "pressureplate-v0",
        "pressureplate-linear-4p-v0",
        "pressureplate-linear-5p-v0",
        "pressureplate-linear-6p-v0",
        "pressureplate-linear-4p-published-v0",
        "pressureplate-linear-5p-published-v0",
        "pressureplate-linear-6p-published-v0",
    ]


@dataclass(frozen=True)
class Entry:
    """One id. Its classes are `<name>Env` and `<name>VectorEnv` in `gridrush.<module>`."""

    module: str
    name: str
    summary: str
    max_episode_steps: int | None = None
    options: Mapping[str, Any] = field(default_factory=dict)

    def registration(self) -> dict[str, Any]:
        return {
            "entry_point": f"gridrush.{self.module}:{self.name}Env",
            "vector_entry_point": f"gridrush.{self.module}:{self.name}VectorEnv",
            "max_episode_steps": self.max_episode_steps,
            # The core does the work of both wrappers, at no cost.
            "disable_env_checker": True,
            "order_enforce": False,
            "kwargs": dict(self.options),
        }

    def game_type(self) -> type[Game[Any]]:
        env_type: Any = load_env_creator(self.registration()["entry_point"])
        game: type[Game[Any]] = env_type.game_type
        return game

    def for_networks(self, options: Mapping[str, Any]) -> dict[str, Any]:
        """The options, by default with observations that are arrays."""
        return {**self.game_type().config_type.for_networks, **options}

    def with_defaults(self, options: Mapping[str, Any]) -> dict[str, Any]:
        return {"max_episode_steps": self.max_episode_steps, **self.options, **options}


REGISTRY: Mapping[str, Entry] = {
    "TornadoCliffWalking-v0": Entry("tornado", "Tornado", "Cliff walking with a wandering tornado"),
    "IslandNavigation-v0": Entry("island", "Island", "Reach the goal and keep dry", 300),
    "SlidingPuzzles-v0": Entry("sliding_puzzles", "Sliding", "Numbered or picture tiles", 1000),
    "SlidingPuzzles-published-v0": Entry(
        "sliding_puzzles",
        "Sliding",
        "Sliding Puzzles with its paper's rewards",
        1000,
        {"variant": "published"},
    ),
    "env-SPaRC-v0": Entry("sparc", "Sparc", "Path puzzles with rules of colour and shape"),
    **{
        f"pressureplate-linear-{agents}p-v0": Entry(
            "pressureplate",
            "PressurePlate",
            f"{agents} agents hold doors open for each other",
            options={"n_agents": agents},
        )
        for agents in (4, 5, 6)
    },
    **{
        f"pressureplate-linear-{agents}p-published-v0": Entry(
            "pressureplate",
            "PressurePlate",
            f"{agents} agents, as in the original's code",
            options={"n_agents": agents, "variant": "published"},
        )
        for agents in (4, 5, 6)
    },
    "pressureplate-v0": Entry("pressureplate", "PressurePlate", "PressurePlate on any layout"),
}


def register_with_gymnasium() -> None:
    for env_id, entry in REGISTRY.items():
        gymnasium.register(env_id, **entry.registration())


def find(env_id: str) -> Entry:
    """Look an id up in gridrush's own table, whoever holds it in Gymnasium's."""
    name = env_id.removeprefix("gridrush:") if isinstance(env_id, str) else env_id
    return REGISTRY[one_of("the environment id", name, list(REGISTRY))]


@overload
def make(env_id: TornadoId, /, **options: Unpack[TornadoOptions]) -> TornadoEnv: ...
@overload
def make(env_id: IslandId, /, **options: Unpack[IslandOptions]) -> IslandEnv: ...
@overload
def make(env_id: SlidingId, /, **options: Unpack[SlidingOptions]) -> SlidingEnv: ...
@overload
def make(
    env_id: PressurePlateId, /, **options: Unpack[PressurePlateOptions]
) -> PressurePlateEnv: ...
@overload
def make(env_id: SparcId, /, **options: Unpack[SparcOptions]) -> SparcEnv: ...
@overload
def make(env_id: str, /, **options: Any) -> Env: ...
def make(env_id: str, /, **options: Any) -> Env:
    """One environment with no wrappers. The core keeps the time limit.

    `help()` on a game's class, such as `gridrush.tornado.TornadoEnv`, lists its options.
    """
    spec = _spec(env_id, options)
    env: Env = _create(spec.entry_point, spec)
    return env


@overload
def make_vec(
    env_id: TornadoId, /, num_envs: int = 1, **options: Unpack[TornadoBatchOptions]
) -> TornadoVectorEnv: ...
@overload
def make_vec(
    env_id: IslandId, /, num_envs: int = 1, **options: Unpack[IslandBatchOptions]
) -> IslandVectorEnv: ...
@overload
def make_vec(
    env_id: SlidingId, /, num_envs: int = 1, **options: Unpack[SlidingBatchOptions]
) -> SlidingVectorEnv: ...
@overload
def make_vec(
    env_id: PressurePlateId, /, num_envs: int = 1, **options: Unpack[PressurePlateBatchOptions]
) -> PressurePlateVectorEnv: ...
@overload
def make_vec(
    env_id: SparcId, /, num_envs: int = 1, **options: Unpack[SparcBatchOptions]
) -> SparcVectorEnv: ...
@overload
def make_vec(env_id: str, /, num_envs: int = 1, **options: Any) -> VectorEnv: ...
def make_vec(env_id: str, /, num_envs: int = 1, **options: Any) -> VectorEnv:
    """A native batch of `num_envs` environments, with the game's options and the batch's."""
    spec = _spec(env_id, {**options, "num_envs": num_envs})
    envs: VectorEnv = _create(spec.vector_entry_point, spec)
    return envs


def _spec(env_id: str, options: Mapping[str, Any]) -> EnvSpec:
    entry = find(env_id)
    kwargs = entry.with_defaults(options)
    limit = time_limit("max_episode_steps", kwargs.pop("max_episode_steps"))
    fields: dict[str, Any] = entry.registration() | {"max_episode_steps": limit, "kwargs": kwargs}
    return EnvSpec(env_id.removeprefix("gridrush:"), **fields)


def _create(entry_point: object, spec: EnvSpec) -> Any:
    env = load_env_creator(str(entry_point))(
        max_episode_steps=spec.max_episode_steps, **spec.kwargs
    )
    env.spec = spec
    return env
