"""Moved to data/."""

from typing import Any

from ...data.frames import is_table

EMPTY, TEXT, LISTS = "empty", "text", "lists"


def is_matrix(features: Any) -> bool:
    return len(getattr(features, "shape", ())) == 2 and not is_table(features)
