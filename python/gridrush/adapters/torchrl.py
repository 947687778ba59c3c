"""A batched TorchRL environment over one native batch."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium import spaces

from gridrush import registry
from gridrush.base import nests
from gridrush.base.extras import import_extra
from gridrush.vector import VectorEnv

if not TYPE_CHECKING:
    import_extra("torchrl", "torchrl")

import torch
from tensordict import TensorDict
from torchrl.data import Binary, Bounded, Categorical, Composite, MultiCategorical, Unbounded
from torchrl.envs import EnvBase

__all__ = ["BatchEnv", "make_env"]

_FLAGS = ("done", "terminated", "truncated")


def make_env(env_id: str, num_envs: int, **options: Any) -> BatchEnv:
    """`options` are those of `gridrush.make_vec`. Observations default to arrays."""
    options = {"autoreset_mode": "Disabled", **registry.find(env_id).for_networks(options)}
    return BatchEnv(registry.make_vec(env_id, num_envs, **options))


class BatchEnv(EnvBase):  # type: ignore[misc]
    """TorchRL resets the rows that have finished, through `_reset`.

    At the root are the flags, `is_success`, and where the game has them `cost`, `action_mask` and a
    team's `state`. A team's `observation`, `action` and `reward` are in the group `"agents"`.
    """

    def __init__(self, batch: VectorEnv) -> None:
        if batch.autoreset_mode.value != "Disabled" or not (batch.copy and vars(batch)["info"]):
            raise ValueError('TorchRL needs autoreset_mode="Disabled", copy=True and info=True')
        if isinstance(batch.single_observation_space, spaces.Text | spaces.Tuple):
            raise ValueError(
                f"TorchRL cannot take this space; use {dict(batch.config.for_networks)}"
            )
        super().__init__(device="cpu", batch_size=[batch.num_envs])
        self.batch, traits = batch, batch.game.native.traits
        self._seeds = np.full(batch.num_envs, None)  # Each row's, until its next reset.
        self._started = self._unused_seeds = False
        self._masked, self._team = traits.masked, tuple(traits.action_shape)
        self._group = ("agents",) if self._team else ()
        self._reward_key = (*(self._group if traits.reward_shape else ()), "reward")
        self._info_keys = ["is_success", *["cost"] * traits.costly]
        if self._team:
            self.group_map = {"agents": [f"agent_{agent}" for agent in range(*self._team)]}

        rows = batch.num_envs
        seen = self._composite(self._team)
        seen[(*self._group, "observation")] = _spec(batch.single_observation_space, rows)
        seen["is_success"] = Binary(1, (rows, 1), dtype=torch.bool)
        if traits.costly:
            seen["cost"] = Unbounded((rows, 1))
        if self._masked:
            seen["action_mask"] = Binary(traits.actions, (rows, traits.actions), dtype=torch.bool)
        if self._team:
            seen["state"] = Unbounded((rows, batch.game.global_state_size))
        actions, rewards = self._composite(self._team), self._composite(traits.reward_shape)
        space = batch.single_action_space
        actions[(*self._group, "action")] = (
            _spec(space, rows)
            if isinstance(space, spaces.Box)
            else Categorical(traits.actions, (rows, *self._team))
        )
        rewards[self._reward_key] = Unbounded((rows, *traits.reward_shape, 1))
        self.observation_spec, self.action_spec, self.reward_spec = seen, actions, rewards
        flag = Categorical(2, (rows, 1), dtype=torch.bool)
        self.done_spec = Composite({name: flag.clone() for name in _FLAGS}, shape=self.batch_size)

    def _composite(self, team: Any) -> Any:
        groups = {"agents": Composite(shape=(*self.batch_size, *team))} if team else {}
        return Composite(groups, shape=self.batch_size)

    def _set_seed(self, seed: int | None) -> None:
        self._seeds[:] = None if seed is None else self.batch.row_seeds(seed)
        self._unused_seeds = seed is not None

    def _reset(self, tensordict: Any = None, seed: int | None = None, **options: Any) -> Any:
        """Other keywords are the game's reset options."""
        if seed is not None:
            self._set_seed(seed)
        rows: Any = slice(None)
        if tensordict is not None and "_reset" in tensordict and self._started:
            rows = options["reset_mask"] = tensordict["_reset"].reshape(-1).numpy()
        seeds = self._seeds.tolist() if self._unused_seeds else None
        observations, info = self.batch.reset(seed=seeds, options=options)
        if seeds is not None:
            self._seeds[rows] = None
            self._unused_seeds = any(item is not None for item in self._seeds)
        self._started = True
        no = np.zeros((2, self.batch.num_envs), bool)
        return self._result(observations, info or dict.fromkeys(self._info_keys, no[0].copy()), *no)

    def _step(self, tensordict: Any) -> Any:
        actions = tensordict.get((*self._group, "action")).detach().cpu().numpy()
        waiting = np.flatnonzero(~tensordict["_step"].numpy() if "_step" in tensordict else False)
        kept = self.batch.get_state(waiting) if len(waiting) else None
        observations, rewards, terminations, truncations, info = self.batch.step(actions)
        if kept is not None:
            self.batch.set_state(kept, waiting)
            observations = self.batch.observe()
            for array in (
                rewards,
                terminations,
                truncations,
                *(info[key] for key in self._info_keys),
            ):
                array[waiting] = 0
        result = self._result(observations, info, terminations, truncations)
        return result.set(self._reward_key, torch.from_numpy(rewards[..., None]))

    def _result(self, observations: Any, info: dict[str, Any], *flags: Any) -> Any:
        columns = dict(zip(_FLAGS, (flags[0] | flags[1], *flags), strict=True))
        columns |= {key: info[key] for key in self._info_keys}
        if "cost" in columns:
            columns["cost"] = columns["cost"].astype(np.float32)
        arrays = {key: column[:, None] for key, column in columns.items()}
        if self._masked:
            arrays["action_mask"] = self.batch.action_masks()
        if self._team:
            arrays["state"] = self.batch.state()  # type: ignore[attr-defined]
        entries = nests.mapped(torch.from_numpy, arrays)
        seen = {"observation": nests.mapped(torch.from_numpy, observations)}
        if self._team:
            seen = {"agents": TensorDict(seen, (*self.batch_size, *self._team))}
        return TensorDict(entries | seen, self.batch_size, device="cpu")

    def close(self, *, raise_if_closed: bool = True) -> None:
        self.batch.close()
        super().close(raise_if_closed=raise_if_closed)


def _spec(space: Any, rows: int) -> Any:
    if isinstance(space, spaces.Dict):
        return Composite({key: _spec(part, rows) for key, part in space.items()}, shape=[rows])
    if isinstance(space, spaces.Discrete):
        return Categorical(int(space.n), (rows,))
    if isinstance(space, spaces.MultiDiscrete):
        return MultiCategorical(space.nvec.tolist(), (rows, *space.shape))
    low, high = torch.tensor(space.low), torch.tensor(space.high)
    return Bounded(low, high, space.shape, dtype=low.dtype).expand(rows, *space.shape)
