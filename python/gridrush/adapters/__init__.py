"""Interfaces for other libraries. Each module needs its extra."""

from gridrush.base.extras import on_first_use

__getattr__ = on_first_use(globals())
