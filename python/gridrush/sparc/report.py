"""Scoring a file of answers."""

from __future__ import annotations

import reprlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from gridrush.base.progress import progress
from gridrush.sparc.answers import score
from gridrush.sparc.puzzles import Puzzle, Verdict
from gridrush.sparc.puzzles.fields import is_missing, read_id
from gridrush.sparc.puzzles.files import FilePath, read_records


@dataclass
class Report:
    """A puzzle may have several answers, and each counts."""

    verdicts: list[tuple[Puzzle, Verdict]] = field(default_factory=list)
    unanswered: int = 0

    def __str__(self) -> str:
        groups: dict[str, list[bool]] = {}
        for puzzle, verdict in self.verdicts:
            groups.setdefault(str(puzzle.difficulty_level), []).append(verdict.solved)
        groups["all"] = [verdict.solved for _, verdict in self.verdicts]
        lines = ["level  answers  solved  accuracy"]
        for level, solved in sorted(groups.items()):
            lines.append(
                f"{level:<5}{len(solved):9}{sum(solved):8}{sum(solved) / len(solved):10.1%}"
            )
        broken = Counter(
            rule
            for _, verdict in self.verdicts
            for rule in sorted({violation.rule for violation in verdict.violations})
        )
        if broken:
            lines += ["", "broken rule  answers"]
            lines += [f"{rule:<11}{count:9}" for rule, count in broken.most_common()]
        if self.unanswered:
            lines += ["", f"puzzles left out for lack of an answer: {self.unanswered}"]
        return "\n".join(lines)


def by_id(puzzles: list[Puzzle]) -> dict[str, Puzzle]:
    known: dict[str, Puzzle] = {}
    for puzzle in puzzles:
        if known.setdefault(puzzle.id, puzzle).board != puzzle.board:
            raise ValueError(f"two different puzzles have the id {puzzle.id!r}")
    return known


def score_file(puzzles: list[Puzzle], answers: FilePath) -> Report:
    known = by_id(puzzles)
    report = Report()
    with progress(None, "scoring", "answer") as bar:
        for puzzle, answer in _answers(answers, known):
            report.verdicts.append((puzzle, score(puzzle, answer)))
            bar.update()
    if not report.verdicts:
        raise ValueError(f"{answers}: it holds no answers")
    report.unanswered = len(known) - len({puzzle.id for puzzle, _ in report.verdicts})
    return report


def _answers(path: FilePath, known: dict[str, Puzzle]) -> Iterator[tuple[Puzzle, str]]:
    for where, record in read_records(path):
        try:
            yield _answer(record, known)
        except ValueError as error:
            raise ValueError(f"{where}: {error}") from None


def _answer(record: Any, known: dict[str, Puzzle]) -> tuple[Puzzle, str]:
    if not isinstance(record, dict) or not {"id", "answer"} <= record.keys():
        raise ValueError('a record needs the fields "id" and "answer"')
    name = read_id(record["id"])
    if name is None or name not in known:
        raise ValueError(f"no puzzle has the id {reprlib.repr(record['id'])}")
    # A failed request is often saved as null or NaN, and is a wrong answer like any other.
    answer = "" if is_missing(record["answer"]) else record["answer"]
    if not isinstance(answer, str):
        raise ValueError(f"an answer must be text, not {reprlib.repr(answer)}")
    return known[name], answer
