"""The notebook explorer as users hold it: traits, selection and positions, on a live session."""

from .mapper_widget import MapperWidget

__all__ = ["MapperWidget"]
