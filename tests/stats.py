"""Goodness of fit for seeded samples."""

from scipy import stats

# Seeds are fixed, so a test passes or fails for good; a wrong distribution lands far below this.
UNLIKELY = 1e-5


def assert_follows(counts, weights):
    """`counts` and `weights` map outcomes to numbers."""
    assert set(counts) <= set(weights)
    scale = sum(counts.values()) / sum(weights.values())
    observed = [counts.get(outcome, 0) for outcome in weights]
    if len(weights) > 1:
        assert stats.chisquare(observed, [scale * w for w in weights.values()]).pvalue > UNLIKELY


def assert_alike(first, second):
    """Two samples come from one distribution."""
    assert set(first) == set(second)
    table = [[sample[outcome] for outcome in first] for sample in (first, second)]
    assert stats.chi2_contingency(table).pvalue > UNLIKELY
