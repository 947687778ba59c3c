"""Interfaces for other libraries. Each module needs its extra."""
