"""Exact models of the tabular games."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridrush.base.chains import expected_totals
from gridrush.base.checks import integer, refuse

if TYPE_CHECKING:
    from scipy.sparse import csr_array

MAX_DENSE_BYTES = 1 << 30
_TOLERANCE = 1e-10

Values = NDArray[np.float64]


@dataclass(frozen=True, eq=False, repr=False)
class TransitionModel:
    """A finite MDP without a time limit, in compressed rows.

    The outcomes of action `a` in state `s` are the entries from `offsets[s * n_actions + a]` up to
    the next offset. Terminal states, and numbers that no state has, lead to themselves for nothing.
    """

    offsets: NDArray[np.int32]
    next_states: NDArray[np.int32]
    probabilities: Values
    rewards: NDArray[np.float32]
    terminal: NDArray[np.bool_]
    start: Values

    @property
    def n_states(self) -> int:
        return len(self.start)

    @property
    def n_actions(self) -> int:
        return (len(self.offsets) - 1) // self.n_states

    @cached_property
    def transitions(self) -> csr_array:
        """Probabilities as a SciPy matrix indexed `[state * n_actions + action, next state]`."""
        from scipy.sparse import csr_array

        shape = (self.n_states * self.n_actions, self.n_states)
        return csr_array((self.probabilities, self.next_states, self.offsets), shape, copy=True)

    @cached_property
    def expected_rewards(self) -> Values:
        """Indexed `[state, action]`."""
        sums = np.add.reduceat(self.probabilities * self.rewards, self.offsets[:-1])
        return sums.reshape(self.n_states, self.n_actions)

    def optimal_return(self) -> float:
        """The best expected undiscounted return from the start distribution."""
        return self._from_start(self._optimal_values)

    def optimal_action_values(self) -> Values:
        """The optimal Q table, indexed `[state, action]`."""
        ahead: Values = self.transitions @ self._optimal_values
        return self.expected_rewards + ahead.reshape(self.n_states, self.n_actions)

    def evaluate(self, policy: ArrayLike) -> float:
        """The expected undiscounted return of a `[states, actions]` table of probabilities.

        One action per state also works. A policy that may never finish gets minus infinity,
        because every step but the last costs something.
        """
        table = checked_table(policy, (self.n_states, self.n_actions), lambda: self.terminal)
        chain = self._chain(table)
        live = _reached(chain, self.start > 0) & ~self.terminal
        if (live & ~_reached(chain.T, self.terminal)).any():
            return -np.inf
        rewards = (table * self.expected_rewards).sum(axis=1)
        values = np.zeros(self.n_states)
        exits = chain[live] @ self.terminal.astype(float)
        values[live] = expected_totals(chain[live][:, live], exits, rewards[live])
        return self._from_start(values)

    @cached_property
    def _optimal_values(self) -> Values:
        """Value iteration over the states from which an episode can end."""
        anything = np.full((self.n_states, self.n_actions), 1 / self.n_actions)
        can_end = _reached(self._chain(anything).T, self.terminal)
        live = np.flatnonzero(can_end & ~self.terminal)
        rows = [self.transitions[live * self.n_actions + a] for a in range(self.n_actions)]
        rewards = np.ascontiguousarray(self.expected_rewards[live].T)
        values = np.where(can_end, 0.0, -np.inf)
        while True:
            best = np.max([r + row @ values for r, row in zip(rewards, rows, strict=True)], axis=0)
            change = np.abs(best - values[live]).max(initial=0)
            values[live] = best
            if change < _TOLERANCE:
                return values

    def _from_start(self, values: Values) -> float:
        return float(self.start[self.start > 0] @ values[self.start > 0])

    def _chain(self, policy: Values) -> csr_array:
        """The probabilities from state to state under a policy."""
        from scipy.sparse import csr_array

        states, actions = np.array(np.nonzero(policy), np.int32)  # SciPy 1.12 takes no wider.
        entries = (policy[states, actions], (states, states * self.n_actions + actions))
        return csr_array(entries, (self.n_states, policy.size)) @ self.transitions


def checked_table(
    policy: Any, shape: tuple[int, int], terminal: Callable[[], NDArray[np.bool_]]
) -> Values:
    """A policy as probabilities by state and action. Those of terminal states may be anything."""
    table = np.asarray(policy)
    if table.shape == shape[:1] and table.dtype.kind in "iu":
        for action in (table.min(), table.max()):
            integer("each action of a policy", action, 0, shape[1] - 1)
        return np.eye(shape[1]).take(table, axis=0)
    if table.shape != shape or table.dtype.kind not in "biuf":
        refuse("policy", policy, f"a {shape} table of probabilities, or an action per state")
    ones = np.ones(shape[1])
    table = table.astype(np.float64)
    valid = (np.abs(table @ ones - 1) < 1e-4) & ((table < 0) @ ones == 0)
    if not valid.all():
        if (wrong := ~valid & ~terminal()).any():
            state = int(wrong.argmax())
            refuse(f"policy[{state}]", table[state].tolist(), "probabilities that add up to 1")
        table[~valid] = 1 / shape[1]
    normalised: Values = table / (table @ ones)[:, None]
    return normalised


def _reached(graph: csr_array, sources: NDArray[np.bool_]) -> NDArray[np.bool_]:
    from scipy.sparse.csgraph import dijkstra

    hops = dijkstra(graph, indices=np.flatnonzero(sources), unweighted=True, min_only=True)
    return np.asarray(np.isfinite(hops))


class Tabular:
    """The methods of an environment whose game has an exact model."""

    game: Any
    has_transition_matrix = True

    def transition_model(self) -> TransitionModel:
        offsets, next_states, probabilities, rewards, terminal, start = self.game.native.model()
        return TransitionModel(
            offsets, next_states, probabilities, rewards, terminal.view(np.bool_), start
        )

    def get_transition_matrix(self) -> Values:
        """Dense probabilities indexed `[next state, state, action]`, as MASA's shields want."""
        traits = self.game.native.traits
        shape = (traits.states, traits.states, traits.actions)
        if (size := 8 * traits.states**2 * traits.actions) > MAX_DENSE_BYTES:
            raise ValueError(
                f"the dense matrix would take {size / 2**30:.1f} GiB; the limit is "
                f"{MAX_DENSE_BYTES >> 30} GiB. transition_model() is sparse"
            )
        return np.asarray(self.transition_model().transitions.T.toarray(order="C").reshape(shape))
