"""Measure, and rewrite the tables of README.md, docs/performance.md and bench/README.md."""

from __future__ import annotations

import argparse
import json
import platform
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from pathlib import Path

import peers
import targets
from cases import HEADLINE, IMAGE, ISLAND, ONEHOT, PLATE, SLIDING, SPARC, TORNADO, Case, loop
from matplotlib import colormaps
from matplotlib.figure import Figure
from PIL import Image
from results import HEADER
from timing import Workload, one_core, rates, short

from gridrush import _core, sparc
from gridrush.base.cores import available_cores
from gridrush.sparc.puzzles import BUILT_IN

BENCH = Path(__file__).resolve().parent
DOCS = BENCH.parent / "docs"
ROWS = [1, 16, 256, 4096, 65_536]
PACKAGES = (
    "gridrush numpy gymnasium jax jumanji envpool sliding-puzzles Gym-Env-SPaRC stable-baselines3"
)
PEERS: dict[str, Callable[[int], Workload]] = {
    "JAX cliff walk": peers.jax_cliff_walk,
    "Jumanji sliding 3×3": peers.jumanji_sliding,
    "EnvPool cliff walk": peers.envpool_cliff_walk,
}

Curves = dict[str, dict[int, float]]


def rate(workload: Workload) -> float:
    return rates(workload, repeats=7)[0]


def markdown(header: list[str], rows: list[list[str]]) -> str:
    lines = [header, ["---", *["--:"] * (len(header) - 1)], *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def batch_curves() -> Curves:
    builders = {case.name: case.batch for case in HEADLINE} | PEERS
    return {
        name: {rows: rate(build(rows)) for rows in ROWS if name != IMAGE.name or rows <= 4096}
        for name, build in builders.items()
    }


def headline() -> str:
    """Bare `step` beside a whole rollout, which draws its actions and counts its episodes."""
    rows = []
    for case in HEADLINE:
        size = 256 if case is IMAGE else 1024
        steps = max(4, min(64, (4 << 20) // (size * case.batch(size).observation_bytes)))
        collects = (
            case.collect(size, steps, policy, episode_statistics=True)
            for policy in ("random", "expert")
        )
        rows.append(
            [case.name, *map(short, rates(case.single(), case.batch(size), *collects, repeats=7))]
        )
    return markdown(
        ["Game", "One environment", "`step`", '`collect("random")`', '`collect("expert")`'], rows
    )


def interfaces() -> str:
    rows = []
    for case in (ISLAND, TORNADO, ONEHOT, PLATE):
        builders = case.scan, case.torchrl, case.sb3 if case is not PLATE else None
        cells = [
            short(rate(build(size))) if build else "" for build in builders for size in (24, 3000)
        ]
        rows.append([case.name, *cells])
    names = ("JAX scan", "TorchRL", "SB3")
    return markdown(
        ["Game", *(f"{name}, N={size:,}" for name in names for size in (24, 3000))], rows
    )


def single_rates(picture_folder: str) -> dict[str, list[float | None]]:
    """For each case: gridrush, the reference, the original if it is on PyPI, and frames."""
    records = [puzzle.to_record() for puzzle in sparc.load(None)]
    # Already of the right size, so that the original's resets are as quick as they can be.
    Image.linear_gradient("L").convert("RGB").resize((84, 84)).save(Path(picture_folder, "a.png"))
    originals: dict[str, Callable[[], Workload]] = {
        SLIDING.name: partial(peers.original_sliding, **SLIDING.options),
        ONEHOT.name: partial(peers.original_sliding, **ONEHOT.options),
        IMAGE.name: partial(peers.original_sliding, **IMAGE.options, image_folder=picture_folder),
        SPARC.name: lambda: loop(peers.original_sparc(records), 100),
    }
    return {
        case.name: [
            build and rate(build())
            for build in (case.single, case.reference, originals.get(case.name), case.frames)
        ]
        for case in HEADLINE
    }


def plot(curves: Curves, singles: dict[str, list[float | None]]) -> None:
    figure = Figure((9, 4.8), layout="constrained")
    axes = figure.add_subplot(xscale="log", yscale="log", xlabel="environments in the batch")
    axes.set_prop_cycle(color=[*colormaps["tab10"].colors, "black", "navy"])
    axes.set_ylabel("steps a second, one core")
    for name, curve in curves.items():
        style = {"marker": "o"} if name in singles else {"linestyle": "--", "marker": "x"}
        (line,) = axes.plot(list(curve), list(curve.values()), label=name, **style)
        for value, marker in zip(singles.get(name, [0])[1:3], "s^", strict=False):
            if value:
                axes.plot(1, value, marker, color=line.get_color(), fillstyle="none")
    for label, marker in (("pure-Python reference", "s"), ("original package", "^")):
        axes.plot([], [], marker, color="black", fillstyle="none", label=label)
    axes.grid(alpha=0.25)
    figure.legend(loc="outside right upper")
    figure.savefig(DOCS / "media" / "speed.png", dpi=100)


def memory(case: Case) -> list[str]:
    """In a new process: the bytes of a row's state, and the peak that a stepping loop adds."""
    rows = 1_000_000 if case in (ISLAND, TORNADO, SLIDING) else 4096
    code = f"""
import cases, re
def peak(): return int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
case = next(case for case in cases.HEADLINE if case.name == {case.name!r})
actions = cases.draw(case.envs(1).single_action_space, 8, {rows}, dtype="uint8")
before = peak()
envs = case.envs({rows})
cases.stepping(envs, actions).run()
print(envs.game.native.traits.row_bytes, (peak() - before) // 1024)
"""
    state, peak = subprocess.check_output(
        [sys.executable, "-c", code], cwd=BENCH, text=True
    ).split()
    return [case.name, state, f"{rows:,}", peak]


def machine() -> str:
    cpu = Path("/proc/cpuinfo").read_text()
    name, family = (re.findall(rf"{key}\s*: (.*)", cpu)[0] for key in ("model name", "cpu family"))
    versions = ", ".join(f"{package} {version(package)}" for package in PACKAGES.split())
    return (
        f"{name} (family {family}), {available_cores()} cores, {_core.instruction_set()}, "
        f"{platform.system()}, Python {platform.python_version()}; {versions}."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--puzzles", default=BUILT_IN, help="SPaRC puzzles for the targets")
    parser.add_argument("--pufferlib", metavar="PYTHON", help="a Python that has PufferLib 3.0")
    args = parser.parse_args()
    parts = {"machine": machine()}
    parts["targets"] = "\n".join([HEADER, *map(str, targets.measure(args.puzzles))])
    with one_core(), tempfile.TemporaryDirectory() as folder:
        singles, curves = single_rates(folder), batch_curves()
        parts |= {"headline": headline(), "interfaces": interfaces()}
    if args.pufferlib:
        printed = subprocess.check_output([args.pufferlib, BENCH / "pufferlib_peer.py"])
        curves |= {name: dict(curve) for name, curve in json.loads(printed).items()}
    plot(curves, singles)

    def cells(values: list[float | None]) -> list[str]:
        return [short(value) if value else "" for value in values]

    parts["batches"] = markdown(
        ["Steps a second", *(f"N={rows:,}" for rows in ROWS)],
        [[name, *cells([curve.get(rows) for rows in ROWS])] for name, curve in curves.items()],
    )
    parts["singles"] = markdown(
        ["Game", "`gridrush.make`", "Reference", "Original", "`rgb_array` frames"],
        [[name, *cells(values)] for name, values in singles.items()],
    )
    parts["memory"] = markdown(
        ["Game", "State, bytes a row", "N", "Peak, MiB"], list(map(memory, HEADLINE))
    )
    for page in (BENCH.parent / "README.md", DOCS / "performance.md", BENCH / "README.md"):
        text = page.read_text(encoding="utf-8")
        for name, part in parts.items():
            marked = rf"(?s)(<!-- {name} -->\n).*?(<!-- end -->)"
            text = re.sub(marked, lambda match, part=part: f"{match[1]}{part}\n{match[2]}", text)
        page.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
