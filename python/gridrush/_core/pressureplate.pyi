from collections.abc import Sequence
from typing import ClassVar

from . import Game

class Variant:
    documented: ClassVar[Variant]
    published: ClassVar[Variant]

class PressurePlate(Game):
    def __init__(self, rows: Sequence[str], sensor_range: int, variant: Variant, /) -> None: ...
