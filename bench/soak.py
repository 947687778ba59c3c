"""Step for a long time and watch resident memory: python bench/soak.py CASE --seconds 180"""

from __future__ import annotations

import argparse
import itertools
import time

import psutil
from cases import HEADLINE, OTHERS


def main() -> None:
    cases = {case.name: case for case in HEADLINE + OTHERS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="+", choices=cases, metavar="CASE")
    parser.add_argument("--seconds", type=float, default=60, help="for each case")
    args = parser.parse_args()
    for case in map(cases.get, args.cases):
        workloads = [
            case.batch(4096),
            case.batch(8),
            case.batch(256, autoreset_mode="SameStep", max_episode_steps=20),
            case.rollout(256, 16),
            case.collect(256, 16, episode_statistics=True),
            case.observing(100),
            case.single(),
        ]
        steps, sizes, start = 0, [], time.perf_counter()
        for workload in itertools.cycle(workloads):
            workload.run()
            steps += workload.steps
            if time.perf_counter() - start > args.seconds * (len(sizes) + 1) / 10:
                sizes.append(psutil.Process().memory_info().rss / 2**20)
                if len(sizes) == 10:
                    break
        print(f"{case.name}: {steps:.2e} steps; MiB:", *(f"{size:.1f}" for size in sizes))


if __name__ == "__main__":
    main()
