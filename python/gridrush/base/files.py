"""Output files that appear whole or not at all."""

from __future__ import annotations

import os
import secrets
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def whole_file(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Give a scratch file that replaces `path` if the block succeeds, and is removed otherwise."""
    named = Path(path).expanduser()
    try:
        mode = named.stat().st_mode
    except FileNotFoundError:
        mode = stat.S_IFREG
    except OSError as error:
        raise type(error)(f"cannot write {path}: {error.strerror}") from None
    if stat.S_ISDIR(mode):
        raise IsADirectoryError(f"cannot write {path}: it is a folder")
    if not stat.S_ISREG(mode):
        raise OSError(f"cannot write {path}: it is a pipe or a device, not a regular file")
    target = named.resolve()
    scratch = target.with_name(f".{secrets.token_hex(4)}.{target.name[-60:]}")
    try:
        try:
            scratch.touch(exist_ok=False)
        except OSError as error:
            raise type(error)(f"cannot write {path}: {error.strerror}") from None
        if target.exists():
            shutil.copymode(target, scratch)
        yield scratch
        scratch.replace(target)
    finally:
        if scratch.exists():
            scratch.unlink()
