"""Moved to data/."""

from ...data.column import Categories, Column, Numbers, duration_unit, format_value, read_column
from ...data.frames import require_index

__all__ = [
    "Categories",
    "Column",
    "Numbers",
    "duration_unit",
    "format_value",
    "read_column",
    "require_index",
]
