"""Where nodes go. Both layouts depend on the graph alone, so they repeat exactly. y runs down."""

from .force import force_layout
from .lens import lens_layout

__all__ = ["LAYOUTS", "checked_layout", "force_layout", "lens_layout"]

LAYOUTS = {"lens": lens_layout, "force": force_layout}


def checked_layout(name: str) -> str:
    if name not in LAYOUTS:
        raise ValueError(f"layout must be one of {', '.join(LAYOUTS)}; got {name!r}.")
    return name
