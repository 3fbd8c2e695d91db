"""A graph as a Matplotlib figure."""

from .draw import to_matplotlib

__all__ = ["to_matplotlib"]
