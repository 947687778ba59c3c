"""Beam search with snapshots on the 3×3 sliding puzzle, beside the optimal expert."""

from __future__ import annotations

import numpy as np
from _curve import arguments, plot

import gridrush
from gridrush.env import Env

ENV_ID = "SlidingPuzzles-v0"
WIDTHS = [4, 16, 64, 256, 1024]
GIVE_UP = 300


def beam_search(env: Env, width: int) -> int:
    """The moves to the first solution. Each level of the tree is one step of one batch."""
    tree = gridrush.make_vec(ENV_ID, 4 * width, w=3, autoreset_mode="Disabled")
    actions = np.tile(np.arange(4), width)
    beam, seen = env.get_state(), {env.observe().tobytes()}
    for depth in range(1, GIVE_UP):
        tree.set_state(beam[np.arange(4 * width) // 4 % len(beam)])
        boards, rewards, solved, _, _ = tree.step(actions)
        if solved.any():
            return depth
        best: list[int] = []
        for row in np.argsort(-rewards, kind="stable"):
            if len(best) < width and (board := boards[row].tobytes()) not in seen:
                seen.add(board)
                best.append(row)
        if not best:
            break
        beam = tree.get_state(indices=best)
    return GIVE_UP


def expert_moves(env: Env) -> int:
    moves = 1
    while not env.step(env.expert_action())[2]:
        moves += 1
    return moves


def main() -> None:
    args = arguments(__doc__, __file__, boards=100)
    env = gridrush.make(ENV_ID, w=3)
    lengths = []
    for board in range(args.boards):
        env.reset(seed=args.seed + board)
        lengths.append([*(beam_search(env, width) for width in WIDTHS), expert_moves(env)])
    *found, optimum = np.mean(lengths, axis=0)
    for width, moves in zip(WIDTHS, found, strict=True):
        print(f"width {width:>4}: {moves:.2f} moves")
    print(f"optimum: {optimum:.2f} moves")
    panel = {"mean moves": ({"beam search": found}, "optimum", optimum)}
    plot(args.plot, ("log2 of the beam's width", np.log2(WIDTHS)), panel)


if __name__ == "__main__":
    main()
