from __future__ import annotations

from typing import Any

import numpy as np

FEW = 5


class Tally:
    """Averages the same number of episodes from every row.

    Counting all that ended would favour short episodes, since a run cuts the long ones off.
    """

    def __init__(self, rows: int) -> None:
        self._counts = np.zeros(rows, np.int64)
        self._settled = 0  # The episodes that every row has finished.
        self._total = np.zeros(2)  # Their returns and their wins.
        self._ahead = np.zeros((2, 0))  # The same sums for each later place in the rows' order.

    def add(self, info: Any) -> None:
        """Take the info of a `collect` with episode statistics."""
        steps, width = info["_episode"].shape
        # Row by row, so that each row's episodes stand together and in order.
        rows, times = np.divmod(np.flatnonzero(info["_episode"].T).astype(np.int32), steps)
        ended = np.bincount(rows, minlength=width)
        offsets = self._counts - self._settled - (ended.cumsum() - ended)
        places = offsets.take(rows) + np.arange(len(rows))
        self._counts += ended

        at = times * width + rows
        returns = info["episode"]["r"].reshape(steps * width, -1).take(at, axis=0).sum(axis=1)
        size = self._counts.max() - self._settled
        sums = np.array(
            [np.bincount(places, v, size) for v in (returns, info["is_success"].take(at))], float
        )
        sums[:, : self._ahead.shape[1]] += self._ahead
        complete = self._counts.min() - self._settled
        self._total += sums[:, :complete].sum(axis=1)
        self._ahead, self._settled = sums[:, complete:], self._settled + int(complete)

    def summary(self) -> dict[str, Any]:
        count = self._settled * len(self._counts)
        mean, rate = (self._total / count).tolist() if count else (None, None)
        waiting = f"{np.count_nonzero(self._counts == 0):,} of {len(self._counts):,} rows"
        note = None
        if not count:
            note = f"{waiting} finished no episode; raise --steps, or use gridrush evaluate"
        elif self._settled < FEW:
            note = "so few episodes a row favour short ones; gridrush evaluate does not"
        return {
            "episodes": count,
            "mean_return": mean,
            "success_rate": rate,
            "note": note,
        }
