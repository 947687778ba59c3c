"""Runs a page's code blocks in order, in one namespace and an empty folder.

A block is left out if the line before it is a comment of the form `<!-- needs ... -->`,
unless that need is `given`.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGES = [
    ROOT / "README.md",
    ROOT / "CONTRIBUTING.md",
    ROOT / "CHANGELOG.md",
    ROOT / "bench" / "README.md",
    *sorted((ROOT / "docs").glob("*.md")),
]
# These need extras, and run with the adapters' tests.
TRAINERS, JAX = ROOT / "docs" / "trainers.md", ROOT / "docs" / "jax.md"
BLOCK = re.compile(
    r"(?:<!-- needs ([^\n]*) -->\n)?^```(\w*)[^\n]*\n(.*?)^```", re.DOTALL | re.MULTILINE
)


def runnable_blocks(page, given=""):
    found = BLOCK.findall(page.read_text(encoding="utf-8"))
    return [(kind, code) for needs, kind, code in found if needs in ("", given) and kind != "text"]


def run_page(page, folder, monkeypatch, given=""):
    monkeypatch.chdir(folder)
    namespace = {"__name__": "manual"}
    command = f'gridrush() {{ "{sys.executable}" -m gridrush "$@"; }}\n'
    for kind, code in runnable_blocks(page, given):
        assert kind in ("python", "sh"), f"{page.name} has a block in {kind or 'no language'}"
        if kind == "python":
            exec(compile(code, str(page), "exec"), namespace)
        elif os.name == "posix":
            done = subprocess.run(["bash", "-ec", command + code], capture_output=True, text=True)
            assert done.returncode == 0, f"{code}\n{done.stderr}"
