"""Pickles of environments.

A pickle holds plain data and no object of Gymnasium's or NumPy's, so it opens under other versions
of both. Only what a user has attached to the environment is pickled as it is.
"""

from __future__ import annotations

import copy
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium.envs.registration import EnvSpec, load_env_creator

from gridrush.base.checks import plain
from gridrush.base.options import table_of

if TYPE_CHECKING:
    from gridrush.base.game import Game

FORMAT = 2

_SPEC_FIELDS = (
    "id",
    "entry_point",
    "vector_entry_point",
    "max_episode_steps",
    "order_enforce",
    "disable_env_checker",
)
_SEEDED_SPACES = ("action_space", "single_action_space", "single_observation_space")
_OWN = {
    *("game", "config", "metadata", "num_envs", "spec", "_spec", "_fixed", "_spaces", "_viewer"),
    *("_driver", "_native_step", "_can_restart", "_seeds", "_np_random", "_np_random_seed"),
}


def capture(env: Any) -> dict[str, Any]:
    """Everything but the game's options."""
    kind = type(env)
    public = ".".join(kind.__module__.split(".")[:2])
    return {
        "format": FORMAT,
        "kind": f"{public}:{kind.__name__}" if _is_ours(env) else kind,
        **_describe(env, vars(env)),
        "progress": env._progress(),
    }


def users_attributes(env: Any) -> dict[str, Any]:
    """What a subclass or a caller has added, or put in the place of a space or of `step`."""
    made = {"step": env._native_step, **env._spaces}
    skipped = _OWN | table_of(env.settings).keys()
    return {
        name: value
        for name, value in vars(env).items()
        if name not in skipped and (name not in made or value is not made[name])
    }


def restore(data: Mapping[str, Any]) -> Any:
    """Rebuild the environment or batch that a pickle describes. `pickle` calls this."""
    _check_format(data["format"], FORMAT)
    kind: Any = load_env_creator(data["kind"]) if isinstance(data["kind"], str) else data["kind"]
    env = object.__new__(kind)
    revive(env, _game(env, data["options"]), data)
    return env


restore.__module__ = "gridrush"  # Pickles name it, so they should hold its public name.


def revive(env: Any, game: Game[Any], data: Mapping[str, Any]) -> None:
    env._start(game, data["settings"])
    env.metadata |= copy.deepcopy(data["metadata"])
    if spec := data["spec"]:
        from_config = {name: getattr(game.config, name) for name in data["spec_options"]}
        env.spec = EnvSpec(**spec | {"kwargs": spec["kwargs"] | from_config})
    env._resume(data["progress"])
    env._np_random_seed = data["seed"]
    for path, state in data["generators"].items():
        owner = env if not path else getattr(env, path[0])
        for key in path[1:]:
            owner = owner.spaces[key]
        owner._np_random = np.random.Generator(getattr(np.random, state["bit_generator"])())
        owner._np_random.bit_generator.state = state


def restore_format_1(env: Any, state: Mapping[str, Any]) -> None:
    """That format held the object's attributes, and gave row `i` of a batch the seed `s + i`."""
    _check_format(state["format"], 1)
    old, snapshot = state["attributes"], state["snapshot"]
    seeds = old.get("_seeds", old.get("_np_random_seed")) if "num_envs" in old else None
    if isinstance(seeds, int | np.integer):
        seeds = range(int(seeds), int(seeds) + old["num_envs"])
    elif seeds is None and snapshot is not None:
        seeds = [None] * len(snapshot)
    progress = {"snapshot": None if snapshot is None else snapshot.tobytes(), "seeds": plain(seeds)}
    revive(env, _game(env, state["config"]), _describe(env, old) | {"progress": progress})
    skipped = _OWN | table_of(env.settings).keys()
    if _is_ours(env):  # A subclass may have had spaces of its own.
        skipped |= {"observation_space", *_SEEDED_SPACES}
    vars(env).update({name: value for name, value in old.items() if name not in skipped})


def _describe(env: Any, attributes: Mapping[str, Any]) -> dict[str, Any]:
    spec = attributes.get("_spec") or attributes.get("spec")
    names = ["num_envs", *table_of(env.settings)]
    owners = [*_SEEDED_SPACES, *([] if "num_envs" in attributes else ["observation_space"])]
    generators = {(): attributes.get("_np_random")}
    for name in owners:
        generators |= dict(_generators((name,), attributes.get(name)))
    # A keyword that is the config's own object, such as a set of puzzles, is stored only once.
    own = vars(attributes["config"]) if "config" in attributes else {}
    kwargs = dict(spec.kwargs) if spec else {}
    shared = [name for name, value in kwargs.items() if name in own and own[name] is value]
    kwargs = {name: value for name, value in kwargs.items() if name not in shared}
    return {
        "spec_options": shared,
        "settings": {name: plain(attributes[name]) for name in names if name in attributes},
        "metadata": {k: v for k, v in attributes["metadata"].items() if k != "autoreset_mode"},
        "spec": spec and {name: getattr(spec, name) for name in _SPEC_FIELDS} | {"kwargs": kwargs},
        "seed": attributes.get("_np_random_seed"),
        "generators": {path: g.bit_generator.state for path, g in generators.items() if g},
    }


def _generators(path: tuple[Any, ...], space: Any) -> Iterator[tuple[Any, Any]]:
    yield path, getattr(space, "_np_random", None)
    parts = getattr(space, "spaces", ())
    for key, part in parts.items() if isinstance(parts, Mapping) else enumerate(parts):
        yield from _generators((*path, key), part)


def _is_ours(env: Any) -> bool:
    return type(env).__module__.startswith("gridrush.")


def _game(env: Any, options: Mapping[str, Any]) -> Any:
    return env.game_type(env.game_type.config_type.restore(options))


def _check_format(found: Any, known: int) -> None:
    if found != known:
        raise ValueError(f"this pickle has format {found}; upgrade gridrush")
