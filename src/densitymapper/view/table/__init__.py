"""The user's data: its features, and the columns to colour by, search and compare."""

from .user_table import UserTable, row_ids, table_of

__all__ = ["UserTable", "row_ids", "table_of"]
