from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tqdm import tqdm


def progress(total: int | None, description: str, unit: str) -> tqdm[Any]:
    """A bar on standard error that appears only on a terminal, and only after a second."""
    from tqdm import tqdm

    return tqdm(
        total=total,
        desc=description,
        unit=unit,
        unit_scale=True,
        delay=1,
        leave=False,
        disable=None,
    )
