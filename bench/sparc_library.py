"""Time the SPaRC library: python bench/sparc_library.py [PUZZLES]

The plain search is compiled on the spot, with the compiler named by CXX.
"""

from __future__ import annotations

import argparse
import os
import subprocess
import tempfile
import timeit
from collections.abc import Callable
from pathlib import Path

import gridrush
from gridrush import sparc
from gridrush.base.cores import available_cores
from gridrush.sparc.puzzles import BUILT_IN
from gridrush.sparc.puzzles.files import read_records

BENCH = Path(__file__).resolve().parent
CPP = BENCH.parent / "cpp"
REPEATS = 5


def seconds(call: Callable[[], object], repeats: int = 1) -> float:
    return min(timeit.repeat(call, "gc.enable()", number=1, repeat=repeats))


def build_plain_search(folder: str) -> Path:
    program = Path(folder, "plain_search")
    sources = [CPP / "games" / "sparc" / f"{name}.cpp" for name in ("board", "rules", "shapes")]
    sources += [CPP / "engine" / "thread_pool.cpp", BENCH / "sparc_plain_search.cpp"]
    flags = ["-std=c++20", "-O3", "-DNDEBUG", "-pthread", f"-I{CPP}"]
    subprocess.run([os.environ.get("CXX", "c++"), *flags, *sources, "-o", program], check=True)
    return program


def search_seconds(puzzles: list[sparc.Puzzle]) -> tuple[float, float]:
    """The time that `solve` takes for all the puzzles, and that of the plain search."""
    boards = "\n".join(puzzle.board.hex() for puzzle in puzzles)
    expected = sum(len(sparc.solve(puzzle)) for puzzle in puzzles)
    plain, ours = [], []
    with tempfile.TemporaryDirectory() as folder:
        program = build_plain_search(folder)
        for _ in range(REPEATS):
            found, taken = subprocess.check_output([program], input=boards, text=True).split()
            if int(found) != expected:
                raise SystemExit(f"the plain search found {found} solutions, not {expected}")
            plain.append(float(taken))
            ours.append(seconds(lambda: [sparc.solve(puzzle) for puzzle in puzzles]))
    return min(ours), min(plain)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("puzzles", nargs="?", default=BUILT_IN, help="default: the built-in set")
    path = parser.parse_args().puzzles
    records = [record for _, record in read_records(path)]
    ours, plain = search_seconds(sparc.load(records))
    print(f"solve {len(records)} puzzles, one core: {ours:.3f} s")
    print(f"the plain four-cut search: {plain:.3f} s, {plain / ours:.1f}x as long")

    print(f"load the file: {seconds(lambda: sparc.load(path), REPEATS):.3f} s")
    for count, repeats in ((len(records), REPEATS), (10_000, 1), (100_000, 1)):
        many = [records[index % len(records)] for index in range(count)]
        taken = seconds(lambda many=many: gridrush.make("env-SPaRC-v0", puzzles=many), repeats)
        print(f"load {count} records and build an environment: {taken:.3f} s")
    taken = seconds(lambda: sparc.generate(10_000, seed=1))
    print(f"generate 10000 puzzles, {available_cores()} cores: {taken:.2f} s")
    taken = seconds(lambda: sparc.generate(5, 1, 6, 6, rules=["polys", "ylops"]))
    print(f"generate five 6x6 puzzles with only polys and ylops: {taken:.2f} s")


if __name__ == "__main__":
    main()
