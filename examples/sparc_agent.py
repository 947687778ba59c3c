"""Let a language model play SPaRC, one move a prompt.

`evaluate` takes any function from a prompt to the model's reply. Run as a script, this file uses
`guess`, which replies at random, and so prints the score that a model has to beat.
"""

from __future__ import annotations

import json
import random
import re
from collections import Counter
from collections.abc import Callable
from typing import Any

import gridrush
from gridrush import sparc

MOVES = ("right", "up", "left", "down")

RULES = """\
You are drawing a line through a puzzle, one position at a time.

The board is a list of rows. Position (x, y) is item x of row y; (0, 0) is the top left.
Positions where x and y are both odd are cells. The line runs between the cells, never onto one.
It must get from S to E without touching itself. L is its tip and V is where it has been.
+ is free, G is a gap that the line cannot enter, and N is an empty cell.

The finished line cuts the cells into regions. Gaps do not cut. In the symbols below, c is a
colour: R red, B blue, Y yellow, G green, K black, P purple, O orange, W white.

.       The line must pass over this dot.
A-c     The line must use exactly one of this cell's four sides. B-c wants two, C-c three and D-c
        four. An S or E on a side counts as using it.
o-c     A square. Squares of different colours must be in different regions.
*-c     A star. Its region must hold exactly one other symbol, of any kind, in the same colour.
P-c-id  A shape. A region's shapes must tile it exactly, without being turned or mirrored.
Y-c-id  A negative shape, which takes blocks away from its region's shapes. All of them may then
        overlap and lie anywhere on the board, as long as shapes less negative shapes come to one
        on each cell of the region and to zero elsewhere. If both kinds have equally many blocks,
        they must come to zero everywhere.
"""


def prompt(board: str, info: dict[str, Any], shapes: dict[str, Any]) -> str:
    y, x = info["agent_location"]
    return "\n".join(
        [
            RULES,
            *(f"Shape {name}, row by row, 1 for a block: {rows}" for name, rows in shapes.items()),
            board.replace("],", "],\n"),
            f"The tip is at ({x}, {y}).",
            f"Legal moves: {', '.join(MOVES[action] for action in info['legal_actions'])}",
            "Think it through, then end your reply with one of those words.",
        ]
    )


def evaluate(answer: Callable[[str], str], puzzles: list[sparc.Puzzle]) -> Counter[str]:
    """Count the puzzles that were solved, and for each rule those that broke it."""
    env = gridrush.make("env-SPaRC-v0", puzzles=puzzles, observation="text")
    assert isinstance(env, sparc.SparcEnv)
    results: Counter[str] = Counter()
    for _ in puzzles:
        board, info = env.reset()
        shapes = json.loads(env.puzzle.to_record()["polyshapes"])
        over = False
        while not over:
            reply = answer(prompt(board, info, shapes))
            named = re.findall(rf"\b({'|'.join(MOVES)})\b", reply.lower())
            if not named:
                break  # A reply without a move gives the puzzle up.
            board, _, terminated, truncated, info = env.step(MOVES.index(named[-1]))
            over = terminated or truncated
        results.update({fault.rule for fault in env.check().violations} or {"solved"})
    return results


def main() -> None:
    chance = random.Random(0)

    def guess(question: str) -> str:
        legal = question.partition("Legal moves:")[2].splitlines()[0]
        return chance.choice(legal.replace(",", "").split())

    puzzles = sparc.generate(200, seed=1)
    results = evaluate(guess, puzzles)
    print(f"solved {results.pop('solved', 0)} of {len(puzzles)}")
    for rule, count in sorted(results.items()):
        print(f"{count:4} broke the rule {rule!r}")


if __name__ == "__main__":
    main()
