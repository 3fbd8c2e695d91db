"""The user's data: its features, and the columns to colour by, search and compare."""

from .user_table import UserTable, row_ids

__all__ = ["UserTable", "row_ids"]
