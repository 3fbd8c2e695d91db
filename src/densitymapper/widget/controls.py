"""The widget's controls: their defaults, the values that they take, and their kinds of trait."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from difflib import get_close_matches
from typing import Any

import numpy as np
import traitlets as t

from ..arrays import read_only
from ..data.table import Table
from ..explain.categories import is_free_text
from ..lenses.request import lens_parts
from ..settings import read_settings
from ..view.colours import AGGREGATES, BUILT_IN
from ..view.layout import LAYOUTS
from ..view.palettes import category_colours
from .snapshot import FIT, PARAMETERS

PANELS = ("selection", "settings", "display", "cover", "rows", "stability", "persistence", "share")
# A column of the first name wins over it.
GROUPS = ("groups", "kept groups")

_TYPED: dict[str, Any] = {
    "compare": t.CBool(False),
    "aggregate": t.Enum(AGGREGATES, "auto"),
    "period": t.CFloat(None, allow_none=True, min=1e-9),
    # `layout` is taken: it is every widget's CSS.
    "graph_layout": t.Enum(tuple(LAYOUTS), "lens"),
    "show_labels": t.CBool(True),
    "fade": t.CBool(False),
    "min_node_size": t.CInt(0, min=0),
    "min_edge_weight": t.CFloat(0, min=0),
    "panel": t.Enum(PANELS, None, allow_none=True),
    "height": t.CInt(None, allow_none=True, min=200),
}
DEFAULTS = {"lens": None, **PARAMETERS, "color": "beta", "palette": None}
DEFAULTS |= {name: trait.default_value for name, trait in _TYPED.items()}


class ControlError(t.TraitError, ValueError):
    """A value that a control cannot take."""


class Computed(t.TraitType[Any, Any]):
    """A trait that holds nothing itself, and so is never stale."""

    def __init__(self, read: Callable[[Any], Any], write: Callable[[Any, Any], None]) -> None:
        super().__init__()
        self._read, self._write = read, write

    def get(self, obj: Any, cls: Any = None) -> Any:
        return self._read(obj)

    def set(self, obj: Any, value: Any) -> None:
        self._write(obj, value)


def control(name: str) -> Any:
    """A trait for a value that the session holds, which the viewer knows by its menu name."""
    trait = Computed(lambda w: w._read(name), lambda w, value: w._set(name, value))
    return trait.tag(
        sync=True,
        to_json=lambda value, w: w._menus_of.to_view(name, w._session.chosen[name]),
        from_json=lambda value, w: w._from_view(name, value),
    )


def output(name: str) -> Any:
    """A trait for a result that the outbox holds."""
    return Computed(lambda w: w._outbox.values.get(name), lambda w, value: None).tag(sync=True)


def refuse_unknown(options: Mapping[str, Any]) -> None:
    for name in options.keys() - DEFAULTS.keys():
        known = [*DEFAULTS, "text", "images", "labels", "state"]
        close = get_close_matches(name, known, 1)
        hint = f"Did you mean {close[0]!r}?" if close else f"It has {', '.join(known)}."
        raise TypeError(f"MapperWidget has no option {name!r}. {hint}")


def checked(name: str, value: Any, table: Table, is_imported: bool) -> Any:
    """The value to keep. What is wrong for any data is refused; other faults show in the fit."""
    try:
        if is_imported and name in FIT:
            raise ValueError(
                f"This widget shows a finished graph, so {name} cannot change. "
                "Use MapperWidget(X, lens=...) for one that is fitted as you go."
            )
        if name in _TYPED:
            return _typed(name, value)
        if name in PARAMETERS:
            read_settings({name: value})
        value = _named(name, value, table)
        if name == "lens" and not callable(value):
            lens_parts(value, table)
        if name == "features" and np.ndim(value) == 2 and np.shape(value)[0] != len(table):
            raise ValueError(
                f"features has {np.shape(value)[0]:,} rows but data has {len(table):,}."
            )
        if name == "color":
            _check_colour(value, table)
        if name == "palette":
            category_colours(value, ["any"])
        return _own(value, len(table))
    except ValueError as error:
        raise ControlError(str(error)) from None


def _typed(name: str, value: Any) -> Any:
    trait = _TYPED[name]
    try:
        return None if value is None and trait.allow_none else trait.validate(None, value)
    except t.TraitError:
        least = f" from {trait.min:g} up" if getattr(trait, "min", None) is not None else ""
        raise ValueError(f"{name} must be {trait.info()}{least}; got {value!r}.") from None


def _named(name: str, value: Any, table: Table) -> Any:
    """Columns under the names that the table gives them."""
    if name == "features" and not (isinstance(value, str) and value in table.matrices):
        return value if value is None or np.ndim(value) == 2 else table.resolve(value)
    return table.name(value) if name in ("lens", "color") and value in table else value


def _check_colour(color: Any, table: Table) -> None:
    if not hasattr(color, "__len__"):
        raise ValueError(
            f"color must be {', '.join(map(repr, BUILT_IN))}, a column's name, "
            f"or {len(table):,} values, one for each row."
        )
    is_built_in = isinstance(color, str) and color in (*BUILT_IN, *GROUPS) and color not in table
    if not (is_built_in or is_for_nodes(color, table)) and is_free_text(
        table.per_row(color, "color")
    ):
        raise ValueError(
            "color holds free text. Pass it as text= to label branches with its keywords."
        )


def is_for_nodes(color: Any, table: Table) -> bool:
    return isinstance(color, Mapping) or not (isinstance(color, str) or len(color) == len(table))


def _own(value: Any, n_rows: int) -> Any:
    """Values for each row are copied, so that later changes to the user's cannot reach them."""
    if isinstance(value, list) and len(value) == n_rows and not isinstance(value[0], str):
        return read_only(np.array(value))
    if isinstance(value, np.ndarray):
        return read_only(value.copy())
    return deepcopy(value) if hasattr(value, "shape") else value


def linked(items: Any, write: Callable[[Any], None]) -> Any:
    """A copy of a list or dict that passes itself to `write` when it is changed in place."""
    return _LINKED[type(items)](items, write)


def _linked_type(base: Any, methods: str) -> Any:
    def start(self: Any, items: Any, write: Callable[[Any], None]) -> None:
        base.__init__(self, items)
        self.write = write

    def writing(method: Any) -> Any:
        def change(self: Any, *arguments: Any, **keywords: Any) -> Any:
            result = method(self, *arguments, **keywords)
            self.write(base(self))
            return result

        return change

    names = f"__setitem__ __delitem__ pop clear {methods}".split()
    members = {name: writing(getattr(base, name)) for name in names}
    members |= {"__init__": start, "__reduce__": lambda self: (base, (base(self),))}
    return type(base.__name__, (base,), members)


_LINKED: dict[Any, Any] = {
    list: _linked_type(list, "append extend insert remove sort reverse"),
    dict: _linked_type(dict, "update setdefault popitem"),
}
