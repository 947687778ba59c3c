"""Beam search with snapshots on the 3×3 sliding puzzle, beside the optimal expert."""

from __future__ import annotations

import numpy as np
from _curve import arguments, plot
from numpy.typing import NDArray

import gridrush

ENV_ID = "SlidingPuzzles-v0"
WIDTHS = [4, 16, 64, 256, 1024]
GIVE_UP = 300


def beam_search(root: NDArray[np.uint32], width: int) -> int:
    """The moves from a snapshot to the first solution. A level of the tree is one batched step."""
    tree = gridrush.make_vec(ENV_ID, 4 * width, w=3, autoreset_mode="Disabled")
    actions = np.tile(np.arange(4), width)
    beam, seen = root[None], {tree.observe(root).tobytes()}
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


def main() -> None:
    args = arguments(__doc__, __file__, boards=100)
    envs = gridrush.make_vec(ENV_ID, args.boards, w=3)
    envs.reset(seed=args.seed)
    roots = envs.get_state()
    found = [float(np.mean([beam_search(root, width) for root in roots])) for width in WIDTHS]
    # With the same seed, episode `i` of an evaluation starts from the board of row `i`.
    optimum = gridrush.evaluate(ENV_ID, "expert", args.boards, args.seed, w=3).lengths.mean()
    for width, moves in zip(WIDTHS, found, strict=True):
        print(f"width {width:>4}: {moves:.2f} moves")
    print(f"optimum: {optimum:.2f} moves")
    panel = {"mean moves": ({"beam search": found}, "optimum", optimum)}
    plot(args.plot, ("log2 of the beam's width", np.log2(WIDTHS)), panel)


if __name__ == "__main__":
    main()
