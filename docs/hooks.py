"""Brings the files outside docs/ that pages link to into the site, under project/."""

from __future__ import annotations

import posixpath
import re
from pathlib import Path
from typing import Any

from mkdocs.structure.files import File

ROOT = Path(__file__).parents[1]
OUTSIDE = ["CHANGELOG.md", "CONTRIBUTING.md", "bench/*.*", "examples/*.py", "python/*/train/*.py"]


def on_files(files: Any, config: Any) -> None:
    for path in (path for pattern in OUTSIDE for path in ROOT.glob(pattern)):
        name = f"project/{path.relative_to(ROOT).as_posix()}"
        files.append(File.generated(config, name, abs_src_path=str(path)))


def on_page_markdown(markdown: str, page: Any, **_: Any) -> str:
    in_site = posixpath.dirname(page.file.src_uri)
    in_project = Path(page.file.abs_src_path).parent.relative_to(ROOT).as_posix()

    def moved(link: re.Match[str]) -> str:
        target = posixpath.normpath(posixpath.join(in_project, link[1]))
        target = target[5:] if target.startswith("docs/") else f"project/{target}"
        return f"]({posixpath.relpath(target, in_site or '.')}"

    return re.sub(r"\]\((?!https?:)([\w./-]+\.\w+)(?=[)#])", moved, markdown)
