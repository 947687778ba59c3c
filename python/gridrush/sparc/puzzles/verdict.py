"""What a checker says about a path."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple


class Violation(NamedTuple):
    """A broken rule, and the `(x, y)` of the step or the symbol that breaks it."""

    rule: str
    position: tuple[int, int]

    def __str__(self) -> str:
        return f"{self.rule} at {self.position}"


@dataclass(frozen=True)
class Verdict:
    """True, like `solved`, when there are no violations."""

    violations: tuple[Violation, ...]

    @property
    def solved(self) -> bool:
        return not self.violations

    def __bool__(self) -> bool:
        return self.solved

    def __str__(self) -> str:
        return "solved" if self.solved else f"not solved: {', '.join(map(str, self.violations))}"
