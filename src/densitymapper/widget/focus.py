"""A focus is a graph of some rows alone. It has its own settings, and records those it left."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Ints
from ..view.selection import Selection
from .snapshot import FIT, Snapshot


class Focus(NamedTuple):
    rows: Ints
    left: Mapping[str, Any]


OWN = tuple(name for name in FIT if name not in ("rows", "n_jobs"))


def entering(chosen: Snapshot, rows: Ints) -> dict[str, Any]:
    """The changes that focus on these rows."""
    focus = *chosen["focus"], Focus(rows, chosen.pick(OWN))
    return {"focus": focus, "rows": rows, "selection": None}


def leaving(chosen: Snapshot) -> dict[str, Any]:
    """The changes that go back from the present focus."""
    *outer, (rows, left) = chosen["focus"]
    changes = {name: left[name] for name in OWN} | {"selection": Selection(rows)}
    return changes | {"focus": tuple(outer), "rows": outer[-1].rows if outer else None}


def inside(chosen: Snapshot, rows: Ints) -> Ints:
    return rows if chosen["rows"] is None else rows[np.isin(rows, chosen["rows"])]
