"""What a checker says about a path."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from gridrush.sparc.puzzles import board as packed

NO_ANSWER = "no_answer"
LINE_RULES = ("start", "end", "jump", "off_board", "cell", "revisit", "gap")
SYMBOL_RULES = ("dot", "triangle", "square", "star", "poly", "ylop")
_ON_EVERY_BOARD = LINE_RULES[:-1]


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
    board: bytes = field(default=b"", repr=False, compare=False)

    @property
    def rules(self) -> dict[str, str]:
        """Each rule that the puzzle has, as "passed", "failed" or "unjudged".

        Dots and symbols are judged only on a sound line, and nothing is judged without an answer.
        """
        broken = {violation.rule for violation in self.violations}
        rows = packed.tokens(self.board) if self.board else []
        present = {token.kind.name.lower() for row in rows for token in row}
        judged = LINE_RULES + SYMBOL_RULES if broken.isdisjoint(LINE_RULES) else LINE_RULES
        passed = () if NO_ANSWER in broken else judged
        return {
            rule: "failed" if rule in broken else "passed" if rule in passed else "unjudged"
            for rule in LINE_RULES + SYMBOL_RULES
            if rule in _ON_EVERY_BOARD or rule in present or rule in broken
        }

    @property
    def solved(self) -> bool:
        return not self.violations

    def __bool__(self) -> bool:
        return self.solved

    def __str__(self) -> str:
        return "solved" if self.solved else f"not solved: {', '.join(map(str, self.violations))}"
