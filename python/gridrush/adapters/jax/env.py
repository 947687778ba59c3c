from __future__ import annotations

from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from gridrush import _core, registry
from gridrush.adapters.jax.primitive import Operation
from gridrush.base import nests
from gridrush.base.checks import refuse
from gridrush.base.cores import available_cores
from gridrush.base.native import snapshot_words
from gridrush.env import Env

Call, Part = _core.functional.Call, _core.Part

_WORD, _FLAG = np.dtype(np.uint32), np.dtype(bool)


def make(env_id: str, /, **options: Any) -> JaxEnv:
    """One environment as pure functions, with the options of `gridrush.make`."""
    return JaxEnv(registry.make(env_id, **options))


class JaxEnv:
    """A game whose state is an array that the caller passes on. It holds the random stream.

    The functions are those of one environment; `vmap` makes a batch of them, in one native call.
    Numbers have at most 32 bits.

    Attributes:
        observation_space: The Gymnasium space, as one row of a batch has it.
        action_space: The same for actions.
        max_episode_steps: The time limit, or None.
    """

    def __init__(self, env: Env) -> None:
        self.game, self.max_episode_steps = env.game, env.max_episode_steps
        self.observation_space, self.action_space = env.config.row_spaces()
        if isinstance(self.observation_space, spaces.Text):
            raise ValueError("JAX has no text arrays: choose another kind of observation")
        self.game.prepare_batches(available_cores())
        self._env, self._traits = env, env.game.native.traits
        self._native = _core.functional.Functional(
            env.game.native, env.max_episode_steps or 0, env.game.fingerprint
        )
        self._number = self._native.enrol()
        self._operations: dict[tuple[Any, Any], tuple[Operation, list[str]]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return JaxEnv, (self._env,)

    def reset(self, key: jax.Array) -> tuple[jax.Array, Any]:
        """The first state and observation. `jax.random.key(s)` plays like `reset(seed=s)`."""
        seed = jax.random.key_data(key)[..., :2]
        (state,), observation = self._run(Call.reset, Part.observation, seed)
        return state, observation

    def step(
        self, state: jax.Array, action: Any
    ) -> tuple[jax.Array, Any, jax.Array, jax.Array, jax.Array, dict[str, Any]]:
        """Gives the state, observation, reward, `terminated`, `truncated` and info.

        An episode that ends is reset in the same step, so the state, the observation and the info
        are then those of the next one. `info["final_obs"]` and `info["final_info"]` are from before
        any reset, on every step. Under `jit`, the parts of the info that you ignore cost nothing.
        """
        state = self._checked(state)
        action = self._checked_action(action, state.shape[:-1])
        (following, reward, terminated, truncated), observation = self._run(
            Call.step, Part.observation, state, action
        )
        info = self._read(Part.info, following)
        info["final_obs"] = self._run(Call.outcome, Part.observation, state, action)[1]
        info["final_info"] = self._run(Call.outcome, Part.info, state, action)[1]
        return following, observation, reward, terminated, truncated, info

    def observe(self, state: jax.Array) -> Any:
        """The observation of a state."""
        return self._read(Part.observation, state)

    def action_mask(self, state: jax.Array) -> Any:
        """A flag for each action: whether it is legal."""
        return self._read(Part.legal, state)

    def expert_action(self, state: jax.Array) -> Any:
        """The built-in expert's move."""
        self._native.run(Call.read, Part.expert, [np.empty(0)], [])  # Builds its tables now.
        return self._read(Part.expert, state)

    def global_state(self, state: jax.Array) -> Any:
        """In a game of several agents, what the batch's `state()` gives."""
        return self.game.global_state(self._read(Part.named, state), jnp)

    def from_snapshot(self, snapshot: ArrayLike) -> jax.Array:
        """A state for each row of a `get_state()`, or one state for one row without that axis."""
        words = np.asarray(snapshot)
        records = snapshot_words(words.reshape(-1, words.shape[-1]) if words.ndim else words)
        if records.shape[1] != self._native.record_words:
            raise ValueError("the snapshot comes from another game, or from one with other options")
        (state,), _ = self._run(Call.load, None, records.reshape(words.shape))
        return jnp.asarray(state)

    def to_snapshot(self, state: jax.Array) -> NDArray[np.uint32]:
        """What `set_state` takes, and the form in which to store a state for later releases."""
        return np.array(self._run(Call.save, None, self._checked(state))[0][0])

    def _read(self, part: Any, state: jax.Array) -> Any:
        return self._run(Call.read, part, self._checked(state))[1]

    def _run(self, call: Any, part: Any, *arrays: Any) -> tuple[list[jax.Array], Any]:
        """The call's own results, and the part as a tuple, a dictionary or an array."""
        if (call, part) not in self._operations:
            self._operations[call, part] = self._describe(call, part)
        operation, names = self._operations[call, part]
        results = operation(*arrays)
        own = len(results) - len(names)
        return results[:own], nests.nested(zip(names, results[own:], strict=True))

    def _describe(self, call: Any, part: Any) -> tuple[Operation, list[str]]:
        """The operation, and the names of the part's fields, which are its last results."""
        fields = [] if part is None else self.game.native.fields(part)
        state = (self._native.state_words,), _WORD
        reward = tuple(self._traits.reward_shape), np.dtype(np.float32)
        own: Any = {
            Call.reset: [state],
            Call.load: [state],
            Call.step: [state, reward, ((), _FLAG), ((), _FLAG)],
            Call.save: [((self._native.record_words,), _WORD)],
        }.get(call, [])
        narrow = [(shape, np.dtype(f"{t.kind}{min(t.itemsize, 4)}")) for _, t, shape in fields]
        operation = Operation(self._native, self._number, call, part, (*own, *narrow))
        return operation, [name for name, _, _ in fields]

    def _checked(self, state: Any) -> Any:
        words = self._native.state_words
        if getattr(state, "dtype", None) != _WORD or state.shape[-1:] != (words,):
            refuse("state", state, "an array from this game's reset, step or from_snapshot")
        return state

    def _checked_action(self, action: Any, leading: tuple[int, ...]) -> jax.Array:
        # NumPy keeps all 64 bits of a plain number, where JAX would drop half without a word.
        is_jax = any(isinstance(leaf, jax.Array) for leaf in jax.tree.leaves(action))
        action = jnp.asarray(action) if is_jax else np.asarray(action)
        if action.dtype.kind not in "iu":
            raise TypeError(f"actions must be integers, not {action.dtype}")
        if action.shape != (shape := (*leading, *self._traits.action_shape)):
            raise ValueError(f"actions must have shape {shape}, not {action.shape}")
        if not np.can_cast(action.dtype, np.int32):
            low = -(2**31) if action.dtype.kind == "i" else 0
            action = action.clip(low, 2**31 - 1)
        return jnp.asarray(action.astype(np.int32))
