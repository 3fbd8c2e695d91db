"""Every kind of lens that a user can ask for, from a column's name to a fitted model."""

from .along_graph import Pseudotime
from .named import MENU

__all__ = ["MENU", "Pseudotime"]
