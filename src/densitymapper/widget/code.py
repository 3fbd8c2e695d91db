"""Python statements that bring back what is on screen, to run after the cell that made a widget."""

import inspect
from collections.abc import Collection, Iterator, Mapping
from datetime import date, timedelta
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Ints
from ..lenses import Pseudotime
from .controls import DEFAULTS
from .snapshot import Snapshot

_LONGEST_LITERAL = 50
_MOST_RUNS = 5000  # of consecutive rows
# Setting the lens clears the limits, and setting the separation clears n_branches.
_ORDER = sorted(DEFAULTS.keys() - {"panel"}, key=lambda x: (x in ("limits", "n_branches"), x))
_CLEARS = {"limits": "lens", "n_branches": "separation"}


def statements(
    chosen: Snapshot, touched: Collection[str], marks: Mapping[str, Any], variable: str
) -> str:
    """`touched` are the controls that were set after the call. `marks` are set last, in order."""
    imports: set[str] = set()

    def assign(name: str, value: Any) -> str:
        if literal := _literal(value, imports, name == "features"):
            return f"{variable}.{name} = {literal}"
        return f"# {variable}.{name} = ...  # set it again as you did: it cannot be written here"

    def settings(values: Mapping[str, Any], before: Mapping[str, Any]) -> Iterator[str]:
        keys, old = Snapshot(values), Snapshot(before)
        new = {x for x in values if x in touched and (x not in before or keys.key(x) != old.key(x))}
        new |= {
            name for name, cause in _CLEARS.items() if cause in new and values[name] is not None
        }
        return (assign(name, values[name]) for name in _ORDER if name in new)

    lines: list[str] = []
    before: Mapping[str, Any] = {}
    for rows, left in chosen["focus"]:
        lines += [
            *settings(left, before),
            assign("selected_rows", _Rows(rows)),
            f"{variable}.focus()",
        ]
        before = left
    lines += settings(chosen.values, before)
    lines += [assign(f"groups[{name!r}]", _Rows(rows)) for name, rows in chosen["groups"].items()]
    lines += [assign(name, value) for name, value in marks.items() if value]
    if chosen["selection"]:
        lines.append(assign("selected_rows", _Rows(chosen["selection"].rows)))
    return "\n".join([*sorted(imports), *lines]) or "# Nothing was changed after the call."


class _Rows:
    def __init__(self, rows: Ints) -> None:
        self.rows = np.asarray(rows, np.intp)

    def literal(self, imports: set[str]) -> str | None:
        if len(self.rows) <= _LONGEST_LITERAL:
            return str(self.rows.tolist())
        ends = np.flatnonzero(np.diff(self.rows) != 1)
        if len(ends) > _MOST_RUNS:
            return None
        runs = zip(self.rows[np.r_[0, ends + 1]], self.rows[np.r_[ends, -1]], strict=True)
        imports.add("import numpy as np")
        return f"np.r_[{', '.join(f'{a}:{b + 1}' if b > a else f'{a}' for a, b in runs)}]"


def _is_default(value: Any, default: Any) -> bool:
    return value is default or (np.isscalar(value) and bool(value == default))


def _literal(value: Any, imports: set[str], is_long: bool = False) -> str | None:
    if isinstance(value, _Rows):
        return value.literal(imports)
    if isinstance(value, date | np.datetime64 | timedelta | np.timedelta64):
        imports.add("import pandas as pd")
        kind = pd.Timestamp if isinstance(value, date | np.datetime64) else pd.Timedelta
        return f"pd.{kind.__name__}({kind(value).isoformat()!r})"
    if isinstance(value, np.ndarray | np.generic) and value.size <= 12:
        value = value.tolist() if value.dtype.kind in "biufU" else value
    if isinstance(value, float) and not np.isfinite(value):
        return f"float('{value}')"
    if value is None or isinstance(value, str | int | float):
        return repr(value)
    if isinstance(value, list | tuple) and (len(value) <= _LONGEST_LITERAL or is_long):
        items = [_literal(item, imports) for item in value]
        return None if None in items else f"[{', '.join(map(str, items))}]"
    if isinstance(value, dict):
        pairs = [(_literal(key, imports), _literal(item, imports)) for key, item in value.items()]
        return (
            "{" + ", ".join(f"{a}: {b}" for a, b in pairs) + "}" if all(map(all, pairs)) else None
        )
    if isinstance(value, Pseudotime):
        imports.add("from densitymapper import Pseudotime")
        return (rows := _Rows(np.array(value.rows)).literal(imports)) and f"Pseudotime({rows})"
    if not type(value).__module__.startswith("sklearn.") or hasattr(value, "steps"):
        return None
    kind, declared = type(value), inspect.signature(type(value)).parameters
    arguments = {
        name: _literal(given, imports)
        for name, given in value.get_params(deep=False).items()
        if not _is_default(given, declared[name].default)
    }
    if None in arguments.values():
        return None
    imports.add(f"from {kind.__module__.partition('._')[0]} import {kind.__name__}")
    return f"{kind.__name__}({', '.join(f'{name}={text}' for name, text in arguments.items())})"
