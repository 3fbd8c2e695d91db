"""The exported page: one file that runs the widget's viewer with no kernel."""

from .document import to_html

__all__ = ["to_html"]
