"""Expected total rewards in a Markov chain that ends with probability one."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_LARGEST_DIRECT_SOLVE = 5000
_LONGEST_WELL_CONDITIONED = 1e7

Values = NDArray[np.float64]


def expected_totals(chain: csr_array, exits: Values, rewards: Values) -> Values:
    """From each state, given the chances to move to each other one and to end."""
    totals, lengths = _solve(chain, np.stack([rewards, np.ones_like(rewards)]))
    # An episode's expected length is also the factor by which rounding errors grow.
    if ((lengths > 0.5) & (lengths < _LONGEST_WELL_CONDITIONED)).all():
        return np.asarray(totals)
    if len(rewards) > _LARGEST_DIRECT_SOLVE:
        raise ArithmeticError("the policy's episodes are too long to evaluate accurately")
    return _eliminate(chain.toarray(), exits.copy(), rewards.copy())


def _solve(chain: csr_array, sides: Values) -> list[Values]:
    """Not-a-number where the solver fails."""
    from scipy.sparse import identity, linalg

    system = (identity(chain.shape[0]) - chain).tocsc()
    if chain.shape[0] > _LARGEST_DIRECT_SOLVE:
        attempts = (linalg.lgmres(system, side, rtol=1e-10) for side in sides)
        return [solution * (np.nan if failed else 1) for solution, failed in attempts]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", linalg.MatrixRankWarning)
        return list(linalg.spsolve(system, sides.T).T)


def _eliminate(chain: Values, exits: Values, rewards: Values) -> Values:
    """Grassmann, Taksar and Heyman's elimination.

    It is slower, but never subtracts, so it stays exact for a policy that leaves some loop only
    once in 10^20 steps, as a sharp softmax may.
    """
    totals = np.zeros_like(rewards)
    with np.errstate(all="ignore"):
        for state in reversed(range(len(rewards))):
            leaving = exits[state] + chain[state, :state].sum()
            chain[state, :state] /= leaving
            exits[state] /= leaving
            rewards[state] /= leaving
            sources = np.flatnonzero(chain[:state, state])
            chances = chain[sources, state]
            chain[sources, :state] += np.outer(chances, chain[state, :state])
            exits[sources] += chances * exits[state]
            rewards[sources] += chances * rewards[state]
        for state, onward in enumerate(chain):
            targets = np.flatnonzero(onward[:state])
            totals[state] = rewards[state] + onward[targets] @ totals[targets]
    return np.where(np.isnan(totals), -np.inf, totals)  # Beyond the range of a float.
