"""Python code that can take the place of the cell that made a widget."""

import ast
import inspect
import linecache
import sys
from collections.abc import Mapping
from contextlib import suppress
from types import FrameType
from typing import Any

import numpy as np
from scipy.sparse import issparse

from ..data.table import Table
from ..graph import MapperGraph
from ..lenses import Pseudotime
from .controls import DEFAULTS
from .names import typed_labels
from .snapshot import Snapshot

_POSITIONAL = ("data", "lens")
_LONGEST_LITERAL = 50


class Origin:
    """How the user wrote a widget's call, and the objects that they passed, then or later."""

    def __init__(self, frame: FrameType | None, given: Mapping[str, Any]) -> None:
        self.given = dict(given)
        self._first = dict(given)
        self._typed: dict[str, str] = {}
        self._before, self._after = "import densitymapper as dm\n\nw = ", "\nw"
        self._callee = "dm.MapperWidget"
        # A function's variables are gone once it returns, so its code would be of no use.
        if frame and frame.f_locals is frame.f_globals:
            with suppress(SyntaxError):
                self._read(frame)

    def _read(self, frame: FrameType) -> None:
        source = "".join(linecache.getlines(frame.f_code.co_filename))
        at, cell = inspect.getframeinfo(frame, 0).positions, ast.parse(source)
        calls = (
            (node, statement)
            for statement in cell.body
            if _runs_once(statement)
            for node in ast.walk(statement)
            if isinstance(node, ast.Call) and _span(node) == tuple(at or ())
        )
        if not (found := next(calls, None)):
            return
        call, statement = found
        nodes = dict(zip(_POSITIONAL, call.args, strict=False))
        nodes |= {each.arg: each.value for each in call.keywords if each.arg}
        if not any(isinstance(each, ast.Starred) for each in call.args):
            self._typed = {name: ast.unparse(node) for name, node in nodes.items()}
        if "get_ipython" in frame.f_globals:
            self._callee = ast.unparse(call.func)
            self._before, self._after = _around(call, statement, cell, source)

    def code(self, chosen: Snapshot, graph: MapperGraph, table: Table) -> str:
        given, notes = self.given, []
        arguments = {"data": given["data"]}
        for name, default in DEFAULTS.items():
            is_beta = name == "color" and _is_default(chosen[name], "β")
            if not (name == "panel" or is_beta or _is_default(chosen[name], default)):
                arguments[name] = chosen[name]
        arguments |= {name: given[name] for name in ("text", "images") if given[name] is not None}
        if given["state"] is not None:
            arguments["state"] = str(given["state"])
        elif chosen["focus"]:
            notes.append("The view is of some rows only: select them again, and call focus().")
        elif labels := typed_labels(chosen["names"], graph):
            arguments["labels"] = labels
        if given["state"] is None and (chosen["groups"] or any(chosen["_moved"].values())):
            notes.append('To keep groups and dragged nodes too, work with state="a-file.json".')
        if _has_changed(given["data"], table.data):
            notes.append("The data has changed since this graph was built. Pass it as it was then.")
        return self._written(arguments, notes)

    def _written(self, arguments: Mapping[str, Any], notes: list[str]) -> str:
        """`arguments` begin with the data. `notes` go above the call, as comments."""
        imports: set[str] = set()
        lines = []
        for name, value in arguments.items():
            are_names = name == "features" and np.ndim(value) == 1
            literal = None if name == "data" else _literal(value, imports, are_names)
            keyword = "" if name == "data" else f"{name}="
            lines.append(f"    {keyword}{f'{literal},' if literal else self._expression(name)}")
        start = self._before.rfind("\n") + 1
        earlier, target = self._before[:start], self._before[start:]
        added = [*sorted(imports), *(f"# {note}" for note in notes)]
        call = [f"{target}{self._callee}(", *lines, f"){self._after}"]
        return (
            earlier + "\n".join([*(line for line in added if line not in earlier), *call]).rstrip()
        )

    def _expression(self, name: str) -> str:
        """What the user typed for an argument, or else a name for it with what is left to do."""
        value, variables = self.given.get(name), vars(sys.modules["__main__"]).copy()
        typed = self._typed.get(name) if value is self._first.get(name) else None
        is_rebound = typed in variables and variables[typed] is not value
        if typed and (not is_rebound or f"{typed} = " in self._before):
            return f"{typed},"
        for variable, held in variables.items():
            if held is value and value is not None and not variable.startswith("_"):
                return f"{variable},  # define this first"
        return f"your_{name},  # fill in: the {name} that this widget was given"


def _runs_once(statement: ast.stmt) -> bool:
    """A call in a loop makes several widgets, so no one of them can rewrite it."""
    is_simple = isinstance(statement, ast.Assign | ast.AnnAssign | ast.Expr)
    return is_simple and not any(isinstance(x, ast.comprehension) for x in ast.walk(statement))


def _span(node: ast.expr) -> tuple[int | None, ...]:
    return node.lineno, node.end_lineno, node.col_offset, node.end_col_offset


def _around(call: ast.Call, statement: ast.stmt, cell: ast.Module, source: str) -> tuple[str, str]:
    """The cell's text on either side of the call, without later lines that set its controls."""
    lines = source.encode().splitlines(keepends=True)  # columns count bytes
    owners = [ast.unparse(target) for target in getattr(statement, "targets", ())]
    controls = {f"{owner}.{name}" for owner in owners for name in (*DEFAULTS, "labels")}
    for later in cell.body:
        targets = getattr(later, "targets", None) or [getattr(later, "target", later)]
        if later.lineno > (call.end_lineno or 0) and ast.unparse(targets[0]) in controls:
            for line in range(later.lineno - 1, later.end_lineno or 0):
                lines[line] = b""
    first, last = call.lineno - 1, (call.end_lineno or 0) - 1
    before = b"".join([*lines[:first], lines[first][: call.col_offset]])
    after = b"".join([lines[last][call.end_col_offset :], *lines[last + 1 :]])
    return before.decode(), after.decode()


def _is_default(value: Any, default: Any) -> bool:
    return value is default or (np.isscalar(value) and bool(value == default))


def _has_changed(original: Any, kept: Any) -> bool:
    """Whether the user's data was changed in place since the widget made its copy."""
    if hasattr(original, "equals") and type(original) is type(kept):
        return not original.equals(kept)
    if issparse(original):
        return original.shape != kept.shape or bool((original != kept).nnz)
    is_numbers = isinstance(original, np.ndarray) and original.dtype.kind in "biuf"
    return is_numbers and not np.array_equal(original, kept, equal_nan=True)


def _literal(value: Any, imports: set[str], are_names: bool = False) -> str | None:
    if isinstance(value, np.ndarray | np.generic) and value.size <= 12:
        value = value.tolist() if value.dtype.kind in "biufU" else value
    if isinstance(value, float) and not np.isfinite(value):
        return f"float('{value}')"
    if value is None or isinstance(value, str | int | float):
        return repr(value)
    if isinstance(value, list | tuple) and (len(value) <= _LONGEST_LITERAL or are_names):
        items = [_literal(item, imports) for item in value]
        return None if None in items else f"[{', '.join(map(str, items))}]"
    if isinstance(value, dict):
        pairs = [(_literal(key, imports), _literal(item, imports)) for key, item in value.items()]
        return (
            "{" + ", ".join(f"{a}: {b}" for a, b in pairs) + "}" if all(map(all, pairs)) else None
        )
    if isinstance(value, Pseudotime):
        imports.add("from densitymapper import Pseudotime")
        return f"Pseudotime({list(value.rows)})"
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
