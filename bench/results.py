"""A measured ratio beside its target, as a row of a table."""

from __future__ import annotations

from typing import NamedTuple

from timing import Workload, memory_copy, rates, short

HEADER = "| Case | A second | Compared with | Target | Measured | Met |\n|---|--:|---|--:|--:|---|"


class Result(NamedTuple):
    name: str
    rate: float
    peer: str
    bound: float | None
    ratio: float
    at_most: bool = False

    def __str__(self) -> str:
        target = verdict = ""
        if self.bound is not None:
            met = self.ratio <= self.bound if self.at_most else self.ratio >= self.bound
            target, verdict = (
                f"{'≤' if self.at_most else '≥'} {self.bound:g}×",
                "yes" if met else "**no**",
            )
        cells = self.name, short(self.rate), self.peer, target, f"{self.ratio:.3g}×", verdict
        return f"| {' | '.join(cells)} |"


def faster(
    name: str, ours: Workload, peer_name: str, peer: Workload, times: float | None
) -> Result:
    rate, peer_rate = rates(ours, peer)
    return Result(name, rate, f"{peer_name}, {short(peer_rate)}", times, rate / peer_rate)


def near_copy(name: str, ours: Workload, rows: int, times: float) -> Result:
    rate, floor = rates(ours, memory_copy(rows, ours.observation_bytes))
    return Result(f"{name}, N={rows:,}", rate, "time of a copy", times, floor / rate, True)
