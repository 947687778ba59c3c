"""The first and second start on a large picture pool: python bench/picture_pool.py [PICTURES].

The pictures are links to a thousand JPEG files of ImageNet's usual size and weight. Each start is a
new process, timed from its launch to its first observation. Needs Linux, for the memory figures.
"""

from __future__ import annotations

import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import psutil
from PIL import Image

FILES = 1000
PROCESSES = 4
WORKER = """
import sys
import gridrush
envs = gridrush.make_vec("SlidingPuzzles-v0", 64, w=3, variation="image", image_folder=sys.argv[1])
envs.reset(seed=0)
print(flush=True)
if input() == "touch":
    print(envs.config.pool.tiles.reshape(-1)[::4096].max(), flush=True)
    input()
"""


def make_pictures(root: Path, count: int) -> Path:
    rng = np.random.default_rng(0)
    folder = root / "pictures"
    folder.mkdir()
    for index in range(count):
        file = root / f"{index % FILES}.jpg"
        if index < FILES:
            grain = Image.fromarray(rng.integers(0, 256, (125, 166, 3), np.uint8))
            grain.resize((500, 375)).save(file, quality=88)
        (folder / f"{index:08}.JPEG").symlink_to(file)
    return folder


@contextmanager
def started(folder: Path) -> Iterator[subprocess.Popen[str]]:
    command = [sys.executable, "-c", WORKER, str(folder)]
    with subprocess.Popen(command, stdin=-1, stdout=-1, text=True, bufsize=1) as process:
        if not process.stdout.readline():
            sys.exit("a start failed")
        yield process
        process.communicate("\n")


def seconds_to_start(folder: Path) -> float:
    begin = time.perf_counter()
    with started(folder):
        return time.perf_counter() - begin


def shared_memory(folder: Path, processes: int, others: tuple[int, ...] = ()) -> int:
    """The bytes that some processes take together, once each has read every picture."""
    if not processes:
        return sum(psutil.Process(pid).memory_full_info().pss for pid in others)
    with started(folder) as process:
        process.stdin.write("touch\n")
        process.stdout.readline()
        return shared_memory(folder, processes - 1, (*others, process.pid))


def main(count: int) -> None:
    with tempfile.TemporaryDirectory() as root:
        os.environ["GRIDRUSH_CACHE"] = root
        folder = make_pictures(Path(root), count)
        first = seconds_to_start(folder)
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        cpu, peak = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 2**10
        print(f"first start: {first:.1f} s, {cpu:.1f} s of processor time, {peak:.0f} MiB at most")
        print("later starts:", *(f"{seconds_to_start(folder):.2f} s" for _ in range(5)))
        (folder / "added.JPEG").symlink_to(Path(root, "0.jpg"))
        print(f"after adding a picture: {seconds_to_start(folder):.1f} s")
        size = sum(file.stat().st_size for file in Path(root, "pools").iterdir())
        print(f"cache: {size / 2**20:.0f} MiB")
        for processes in (1, PROCESSES):
            print(f"{processes} at once: {shared_memory(folder, processes) / 2**20:.0f} MiB")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 50_000)
