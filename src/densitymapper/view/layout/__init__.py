"""Where nodes go. Both layouts depend on the graph alone, so they repeat exactly. y runs down."""

from .force import force_layout
from .lens import lens_layout

__all__ = ["force_layout", "lens_layout"]
