"""Python code that rebuilds the graph that a widget shows."""

import sys
from inspect import signature
from typing import Any

import numpy as np

from ..estimator import DensityMapper
from ..view.table import UserTable
from ..view.table.features import is_matrix
from .fitter import Fit
from .snapshot import PARAMETERS


def python_code(fit: Fit, data: Any, widget: Any) -> str:
    assert fit.mapper
    assert fit.controls
    controls = fit.controls
    owner = _variable(widget) or "w"
    imports = {"import densitymapper as dm"}
    defaults = DensityMapper().get_params()
    options = {"lens": controls["lens"]} if controls["lens"] is not None else {}
    table = UserTable(data, lens=controls["lens"])
    if is_matrix(controls["features"]) or controls["features"] != table.features:
        options["features"] = controls["features"]
    options |= {"standardise": controls["standardise"], "n_cubes": fit.mapper.n_cubes_}
    for name in PARAMETERS:
        if name == "perc_overlap" or not _is_same(controls[name], defaults[name]):
            options.setdefault(name, controls[name])

    def source(name: str, value: Any) -> str:
        # What cannot be written out is taken from a variable, or else from the widget.
        return _literal(value, imports) or _variable(value) or f"{owner}.{name}"

    arguments = [_variable(data) or f"{owner}.data"]
    arguments += [f"{name}={source(name, value)}" for name, value in options.items()]
    call = ["rebuilt = dm.MapperWidget(", *(f"    {each}," for each in arguments), ")"]
    return "\n".join([*sorted(imports, reverse=True), "", *call, "graph = rebuilt.graph"])


def _is_same(value: Any, default: Any) -> bool:
    return value is default or (np.isscalar(value) and bool(value == default))


def _variable(value: Any) -> str | None:
    """The notebook's name for an object."""
    names = [name for name, held in vars(sys.modules["__main__"]).copy().items() if held is value]
    return next((name for name in names if not name.startswith("_")), None)


def _literal(value: Any, imports: set[str]) -> str | None:
    if isinstance(value, np.ndarray | np.generic) and value.size <= 12:
        value = value.tolist() if value.dtype.kind in "biufU" else value
    if isinstance(value, float) and not np.isfinite(value):
        return f"float('{value}')"
    if value is None or isinstance(value, str | int | float):
        return repr(value)
    if isinstance(value, list | tuple) and (len(value) <= 50 or isinstance(value[0], str)):
        items = [_literal(item, imports) for item in value]
        return None if None in items else f"[{', '.join(map(str, items))}]"
    if not type(value).__module__.startswith("sklearn.") or hasattr(value, "steps"):
        return None
    kind, declared = type(value), signature(type(value)).parameters
    arguments = {
        name: _literal(given, imports)
        for name, given in value.get_params(deep=False).items()
        if not _is_same(given, declared[name].default)
    }
    if None in arguments.values():
        return None
    imports.add(f"from {kind.__module__.partition('._')[0]} import {kind.__name__}")
    return f"{kind.__name__}({', '.join(f'{name}={text}' for name, text in arguments.items())})"
