"""Scoring a file of answers."""

from __future__ import annotations

import math
import reprlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from gridrush.base.progress import progress
from gridrush.sparc.answers import score
from gridrush.sparc.baselines import BASELINES
from gridrush.sparc.library import SearchLimitError
from gridrush.sparc.puzzles import Puzzle
from gridrush.sparc.puzzles.fields import is_missing, read_id
from gridrush.sparc.puzzles.files import FilePath, read_records
from gridrush.sparc.puzzles.verdict import LINE_RULES, NO_ANSWER, SYMBOL_RULES

_Z = 1.96  # For 95%.


class _Outcome(NamedTuple):
    puzzle: Puzzle
    solved: tuple[bool, bool]  # Read strictly, and leniently.


@dataclass
class Report:
    """A puzzle may have several answers, and each counts.

    `known` has the puzzles by id; without it each record carries its own. `lenient` picks the
    reading that the rules are counted on.
    """

    known: dict[str, Puzzle] | None = None
    lenient: bool = False
    _outcomes: list[_Outcome] = field(default_factory=list)
    _rules: Counter[tuple[str, str]] = field(default_factory=Counter)
    _unparsed: Counter[bool] = field(default_factory=Counter)

    def read(self, answers: FilePath) -> Iterator[dict[str, Any]]:
        """Count each record of the file, and give it back with its verdict."""
        with progress(None, "scoring", "answer") as bar:
            for where, record in read_records(answers):
                try:
                    yield self._count(record)
                except ValueError as error:
                    raise ValueError(f"{where}: {error}") from None
                bar.update()
        if not self._outcomes:
            raise ValueError(f"{answers}: it holds no answers")

    def __str__(self) -> str:
        parts = [self._accuracy_table(), self._rule_table(), self._baseline_table(), self._notes()]
        return "\n\n".join("\n".join(lines) for lines in parts if lines)

    def _count(self, record: Any) -> dict[str, Any]:
        answer = _answer_of(record)
        puzzle = _puzzle_of(record, self.known)
        strict, lenient = verdicts = score(puzzle, answer), score(puzzle, answer, lenient=True)
        self._outcomes.append(_Outcome(puzzle, (strict.solved, lenient.solved)))
        for is_lenient, verdict in zip((False, True), verdicts, strict=True):
            self._unparsed[is_lenient] += any(rule == NO_ANSWER for rule, _ in verdict.violations)
        verdict = verdicts[self.lenient]
        rules = verdict.rules
        self._rules.update(rules.items())
        return {
            **record,
            "id": puzzle.id,
            "solved": verdict.solved,
            "solved_leniently": lenient.solved,
            "violations": [violation._asdict() for violation in verdict.violations],
            "rules": rules,
        }

    def _accuracy_table(self) -> list[str]:
        groups: dict[str, list[_Outcome]] = {"all": self._outcomes}
        for outcome in self._outcomes:
            groups.setdefault(str(outcome.puzzle.difficulty_level), []).append(outcome)
        lines = ["level  answers  solved  accuracy    95% interval   lenient    95% interval"]
        for level, group in sorted(groups.items()):
            solved, leniently = map(sum, zip(*(outcome.solved for outcome in group), strict=True))
            size = _independent(outcome.puzzle for outcome in group)
            shares = (_with_interval(count / len(group), size) for count in (solved, leniently))
            lines.append(f"{level:<5}{len(group):9}{solved:8}{''.join(shares)}")
        return lines

    def _rule_table(self) -> list[str]:
        lines = []
        for rule in LINE_RULES + SYMBOL_RULES:
            failed = self._rules[rule, "failed"]
            judged, unjudged = failed + self._rules[rule, "passed"], self._rules[rule, "unjudged"]
            if judged or unjudged:
                share = f"{failed / judged:.1%}" if judged else "-"
                lines.append(f"{rule:<10}{failed:7}{judged:8}{share:>8}{unjudged:10}")
        return ["rule       failed  judged   share  unjudged", *lines]

    def _baseline_table(self) -> list[str]:
        answered = Counter(outcome.puzzle for outcome in self._outcomes)
        lines = ["ignoring the symbols  accuracy"]
        for name, baseline in BASELINES.items():
            try:
                solved = sum(baseline(puzzle) * count for puzzle, count in answered.items())
                lines.append(f"{name:<20}{solved / len(self._outcomes):10.1%}")
            except SearchLimitError as error:
                lines.append(f"{name:<20}   unknown ({error})")
        return lines

    def _notes(self) -> list[str]:
        notes = [
            f"replies with no path: {self._unparsed[False]} ({self._unparsed[True]} if lenient)"
        ]
        answered = {outcome.puzzle.id for outcome in self._outcomes}
        if self.known and (missing := len(self.known) - len(answered)):
            notes.append(f"puzzles left out for lack of an answer: {missing}")
        return notes


def by_id(puzzles: list[Puzzle]) -> dict[str, Puzzle]:
    known: dict[str, Puzzle] = {}
    for puzzle in puzzles:
        if known.setdefault(puzzle.id, puzzle).board != puzzle.board:
            raise ValueError(f"two different puzzles have the id {puzzle.id!r}")
    return known


def _answer_of(record: Any) -> str:
    fields = record if isinstance(record, dict) else {}
    if "answer" in fields:
        answer = fields["answer"]
    elif isinstance(result := fields.get("result"), dict) and "message" in result:
        answer = result["message"]
    else:
        raise ValueError('a record needs the field "answer", or "result" with a "message"')
    # A failed request is often saved as null or NaN, and is a wrong answer like any other.
    if is_missing(answer):
        return ""
    if not isinstance(answer, str):
        raise ValueError(f"an answer must be text, not {reprlib.repr(answer)}")
    return answer


def _puzzle_of(record: dict[str, Any], known: dict[str, Puzzle] | None) -> Puzzle:
    own = None
    if not is_missing(record.get("puzzle_array")):
        own = Puzzle.from_record({"id": record.get("id"), "puzzle_array": record["puzzle_array"]})
    if known is None:
        if own is None:
            raise ValueError("it has no puzzle_array, so name the file of puzzles before this one")
        return own
    name = read_id(record.get("id")) if own is None else own.id
    if name is None or name not in known:
        raise ValueError(f"no puzzle has the id {reprlib.repr(record.get('id'))}")
    if own is not None and own.board != known[name].board:
        raise ValueError(f"its puzzle_array is not that of the puzzle {name!r}")
    return known[name]


def _independent(puzzles: Iterable[Puzzle]) -> float:
    """How many independent trials the answers are worth, if those to one puzzle all go alike."""
    counts = Counter(puzzle.board for puzzle in puzzles).values()
    return sum(counts) ** 2 / sum(count**2 for count in counts)


def _with_interval(share: float, trials: float) -> str:
    """Wilson's interval, which stays sound near 0 and 1."""
    pull = _Z**2 / trials
    reach = math.sqrt(pull * share * (1 - share) + pull**2 / 4)
    low, high = ((share + pull / 2 + side) / (1 + pull) for side in (-reach, reach))
    return f"{share:10.1%}{f'{abs(low):.1%} to {high:.1%}':>16}"
