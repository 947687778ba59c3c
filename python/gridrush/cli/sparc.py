"""`gridrush sparc`: generate, solve, check and score puzzles."""

from __future__ import annotations

import sys
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import click

from gridrush import sparc
from gridrush._core import sparc as core
from gridrush.base.cores import available_cores
from gridrush.base.progress import progress
from gridrush.sparc.puzzles.files import write_records
from gridrush.sparc.puzzles.moves import read_path, to_path
from gridrush.sparc.puzzles.puzzle import AllSolutions
from gridrush.sparc.report import Report, by_id

Found = list[str] | sparc.SearchLimitError

_SOLVE_BATCH = 64
_FILE = click.Path(dir_okay=False, path_type=Path)
_FORMATS = "A .jsonl or .json file (each also .gz), or a .parquet file."

_puzzles_argument = click.argument("puzzles", type=_FILE)
_id_option = click.option("--id", "puzzle_id", help="Take only the puzzle with this id.")


@click.group()
def command() -> None:
    """Generate, solve, check and score SPaRC puzzles."""


@command.command()
@click.argument("count", type=int)
@click.option("-o", "--output", type=_FILE, required=True, help=_FORMATS)
@click.option("--seed", type=int, help="The same seed gives the same puzzles.  [default: random]")
@click.option("--width", type=int, help="In cells, 1 to 7.  [default: 2 to 6]")
@click.option("--height", type=int, help="In cells, 1 to 7.  [default: 2 to 6]")
@click.option("--level", type=int, help="1 to 5.  [default: all]")
@click.option("--rules", help=f"Any of {', '.join(sparc.RULES)}, with commas.  [default: all]")
@click.option("--exclude", type=_FILE, help="Make none of this file's puzzles, in any disguise.")
@click.option("--threads", type=int, help="[default: all cores]")
def generate(
    count: int,
    output: Path,
    seed: int | None,
    width: int | None,
    height: int | None,
    level: int | None,
    rules: str | None,
    exclude: Path | None,
    threads: int | None,
) -> None:
    """Make COUNT new puzzles, each with all its solutions."""
    _protect(output, exclude)
    chosen = None if rules is None else rules.replace(",", " ").split()

    def puzzles() -> Iterator[sparc.Puzzle]:
        yield from sparc.generate(
            count,
            seed,
            width,
            height,
            level,
            chosen,
            exclude=exclude and str(exclude),
            num_threads=threads,
        )

    # `save` opens the file before it asks for a puzzle, so a bad name wastes no work.
    sparc.save(puzzles(), output)
    click.echo(f"wrote {count} puzzles to {output}")


@command.command()
@_puzzles_argument
@_id_option
@click.option("--limit", type=click.IntRange(1, sys.maxsize), help="Print at most this many each.")
@click.option("-o", "--output", type=_FILE, help=f"Save the solved puzzles instead. {_FORMATS}")
def solve(puzzles: Path, puzzle_id: str | None, limit: int | None, output: Path | None) -> None:
    """Find the solutions of PUZZLES by search, and print each as moves from the start."""
    if output is not None and limit is not None:
        raise click.UsageError("--limit cannot go with --output: a record lists every solution")
    _protect(output, puzzles)
    solved = _solved(_select(puzzles, puzzle_id), limit)
    if output is not None:
        sparc.save((replace(p, solutions=AllSolutions(found)) for p, found in solved), output)
        return
    for puzzle, found in solved:
        click.echo("\n".join(f"{puzzle.shown_id} {moves}" for moves in found or ["none"]))


@command.command()
@_puzzles_argument
@_id_option
@click.option(
    "--path", help='Judge one path: positions, as in "(0,0) (1,0)", or moves, as in RRDD.'
)
def check(puzzles: Path, puzzle_id: str | None, path: str | None) -> None:
    """Check that PUZZLES store exactly their solutions, or judge one path.

    The exit status is 1 if anything is wrong.
    """
    chosen = _select(puzzles, puzzle_id)
    if path is not None:
        if len(chosen) != 1:
            raise click.UsageError(f"{puzzles} holds {len(chosen)} puzzles: choose one with --id")
        verdict = sparc.check(chosen[0], read_path(chosen[0].start, path))
        click.echo(verdict)
        sys.exit(0 if verdict.solved else 1)
    faulty = 0
    for stored, found in _searches(chosen, None):
        faults = list(_faults(stored, found))
        faulty += bool(faults)
        for fault in faults:
            click.echo(f"{stored.shown_id}: {fault}")
    click.echo(f"{len(chosen) - faulty} of {len(chosen)} puzzles store exactly their solutions")
    sys.exit(1 if faulty else 0)


@command.command()
@click.argument("files", metavar="[PUZZLES] ANSWERS", type=_FILE, nargs=-1, required=True)
@click.option("--lenient", is_flag=True, help="Count and save the rules on the lenient reading.")
@click.option("-o", "--output", type=_FILE, help=f"Save each record with its verdict. {_FORMATS}")
def score(files: tuple[Path, ...], lenient: bool, output: Path | None) -> None:
    """Score a language model's replies, by level and by rule.

    Each record of ANSWERS has its reply in `answer` or `result.message`. It has the `id` of one of
    PUZZLES, or else its own `puzzle_array`.
    """
    *puzzles, answers = files
    if len(puzzles) > 1:
        raise click.UsageError("give one file of answers, after at most one file of puzzles")
    _protect(output, *files)
    report = Report(by_id(_select(puzzles[0], None)) if puzzles else None, lenient)
    records = report.read(answers)
    if output is None:
        deque(records, maxlen=0)
    else:
        write_records(records, output)
    click.echo(report)


def _protect(output: Path | None, *inputs: Path | None) -> None:
    """An output holds less than its inputs did: other puzzles and unknown fields are not saved."""
    if output is None or not output.expanduser().exists():
        return
    files = [path.expanduser() for path in inputs if path]
    if any(file.exists() and file.samefile(output.expanduser()) for file in files):
        raise click.UsageError(f"that would overwrite the input {output}: choose another --output")


def _select(path: Path, puzzle_id: str | None) -> list[sparc.Puzzle]:
    puzzles = sparc.load(str(path))  # As text, it may name a built-in set.
    if not puzzles:
        raise ValueError(f"{path}: it holds no puzzles")
    if puzzle_id is None:
        return puzzles
    matches = by_id([puzzle for puzzle in puzzles if puzzle.id == puzzle_id])
    if not matches:
        raise ValueError(f"{path}: no puzzle has the id {puzzle_id!r}")
    return list(matches.values())


def _searches(
    puzzles: list[sparc.Puzzle], limit: int | None
) -> Iterator[tuple[sparc.Puzzle, Found]]:
    with progress(len(puzzles), "solving", "puzzle") as bar:
        for first in range(0, len(puzzles), _SOLVE_BATCH):
            batch = puzzles[first : first + _SOLVE_BATCH]
            yield from zip(batch, _search(batch, limit), strict=True)
            bar.update(len(batch))


def _search(batch: list[sparc.Puzzle], limit: int | None) -> Iterator[Found]:
    try:
        yield from core.solve_moves(batch, limit, available_cores())
    except sparc.SearchLimitError as error:
        if len(batch) == 1:
            yield error
        else:
            yield from (found for puzzle in batch for found in _search([puzzle], limit))


def _solved(
    puzzles: list[sparc.Puzzle], limit: int | None
) -> Iterator[tuple[sparc.Puzzle, list[str]]]:
    for puzzle, found in _searches(puzzles, limit):
        if isinstance(found, sparc.SearchLimitError):
            raise found
        yield puzzle, found


def _faults(puzzle: sparc.Puzzle, found: Found) -> Iterator[str]:
    if isinstance(found, sparc.SearchLimitError):
        cause = str(found).removeprefix(f"puzzle {puzzle.shown_id}: ")
        yield f"it cannot be checked: {cause}"
        return
    solutions = set(found)
    for index, moves in enumerate(puzzle.solutions):
        if moves not in solutions:
            yield f"stored solution {index} is {sparc.check(puzzle, to_path(puzzle.start, moves))}"
    if not solutions:
        yield "it has no solution"
    elif not puzzle.solutions:
        yield f"its list of solutions is missing, cut short or garbled; it has {len(solutions)}"
    elif missing := solutions.difference(puzzle.solutions):
        yield f"it lacks {len(missing)} of its {len(solutions)} solutions"
