"""The widget's traits: what users set, and what the viewer reads."""

from collections.abc import Callable
from difflib import get_close_matches
from typing import Any

import traitlets as t
from anywidget import AnyWidget

from ..estimator import DensityMapper
from ..graph import MapperGraph
from ..settings import read_settings
from ..view.colours import AGGREGATES, BUILT_IN
from ..view.layout import LAYOUTS
from ..view.table import UserTable
from ..view.table.column import require_index
from ..view.table.features import is_matrix
from .menus import Menus
from .outbox import Outbox
from .snapshot import DISPLAY, FIT, PARAMETERS

PANELS = ("selection", "settings", "display", "cover", "rows", "stability", "persistence", "share")
OPTIONS = (*FIT, *DISPLAY, "min_node_size", "min_edge_weight", "height")
_DEFAULTS = DensityMapper().get_params() | {"n_cubes": "auto"}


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


def _output(name: str) -> Any:
    trait = Computed(lambda widget: widget._outbox.values.get(name), lambda widget, value: None)
    return trait.tag(sync=True)


def _control(name: str) -> Any:
    return t.Any(_DEFAULTS.get(name)).tag(
        sync=True,
        to_json=lambda value, widget: widget._menus_of.to_view(name, value),
        from_json=lambda value, widget: widget._menus_of.from_view(name, value, widget._matrix),
    )


class Controls(AnyWidget):
    n_cubes = _control("n_cubes")
    perc_overlap = _control("perc_overlap")
    spacing = _control("spacing")
    widening = _control("widening")
    c_max = _control("c_max")
    kernel = _control("kernel")
    n_neighbors = _control("n_neighbors")
    metric = _control("metric")
    clusterer = _control("clusterer")
    separation = _control("separation")
    weighted = _control("weighted")
    nerve = _control("nerve")
    min_intersection = _control("min_intersection")
    limits = t.Any()
    n_jobs = t.Any()

    lens = _control("lens")
    features = _control("features")
    standardise = t.CBool().tag(sync=True)
    compare = t.CBool().tag(sync=True)

    color = _control("color")
    aggregate = t.Enum(AGGREGATES, "mean").tag(sync=True)
    # `layout` is taken: it is every widget's CSS.
    graph_layout = t.Enum(tuple(LAYOUTS), "lens").tag(sync=True)
    panel = t.Enum(PANELS, None, allow_none=True).tag(sync=True)
    min_node_size = t.CInt(0, min=0).tag(sync=True)
    min_edge_weight = t.CFloat(0, min=0).tag(sync=True)
    height = t.CInt(400, min=200).tag(sync=True)

    _pick: Any = t.Dict().tag(sync=True)
    _moved: Any = t.Dict().tag(sync=True)
    _asked = t.CFloat().tag(sync=True)

    _heard = _output("_heard")
    _menus = _output("_menus")
    _scene = _output("_scene")
    _plain = _output("_plain")
    _auto = _output("_auto")
    _progress = _output("_progress")
    _error = _output("_error")
    _selection = _output("_selection")
    _summary = _output("_summary")
    _cover = _output("_cover")
    _scatter = _output("_scatter")
    _scatter_lit = _output("_scatter_lit")
    _sweep = _output("_sweep")
    _diagram = _output("_diagram")
    _code = _output("_code")
    _still = _output("_still")

    def __init__(
        self, table: UserTable, imported: MapperGraph | None, has_data: bool, **options: Any
    ) -> None:
        for name in options.keys() - set(OPTIONS):
            close = get_close_matches(name, OPTIONS, 1)
            hint = f"Did you mean {close[0]!r}?" if close else f"It has {', '.join(OPTIONS)}."
            raise TypeError(f"MapperWidget has no option {name!r}. {hint}")
        self._table, self._imported = table, imported
        self._menus_of = Menus(table, imported, has_data)
        self._outbox = Outbox(super().send_state)
        self._outbox.values.update(_menus=self._menus_of.payload(), _heard=0)
        super().__init__(**{"color": self._menus_of.beta} | options)

    def send_state(self, key: Any = None) -> None:
        # Until the comm opens, which sends everything, there is nobody to tell.
        if self.comm is not None:
            keys = self.keys if key is None else [key] if isinstance(key, str) else key
            self._outbox.announce(keys)

    def set_state(self, sync_data: dict[str, Any]) -> None:
        try:
            super().set_state(sync_data)
        finally:
            # The view says that it is waiting until its change is acknowledged.
            self._outbox.post(_heard=self._asked)

    def _matrix(self) -> Any:
        return self._table.to_fit(self.features, self.standardise).values

    @t.validate(*FIT, "color")
    def _check(self, proposal: Any) -> Any:
        """Refuse at once what is wrong for any data. Other faults show in the fit."""
        name, value = proposal.trait.name, proposal.value
        try:
            value = self._checked(name, value)
        except ValueError as error:
            raise ControlError(str(error)) from None
        if name in (*self._menus_of.of, "clusterer"):
            self._menus_of.note(name, value)
            self._outbox.post(_menus=self._menus_of.payload())
        return value

    def _checked(self, name: str, value: Any) -> Any:
        table = self._table
        if self._imported and name != "color":
            raise ValueError(
                f"This widget shows a finished graph, so {name} cannot change. "
                "Use MapperWidget(X, lens=...) for one that is fitted as you go."
            )
        if name in PARAMETERS:
            read_settings({name: value})
        elif name == "features" and is_matrix(value):
            if value.shape[0] != len(table):
                raise ValueError(
                    f"features has {value.shape[0]:,} rows but data has {len(table):,}."
                )
        elif name == "features":
            return list(table.features if value is None else table.resolve(value))
        elif name in ("lens", "color") and (isinstance(value, str) or value in table):
            return value if name == "color" and value in BUILT_IN else table.name(value)
        elif name == "color" and (not hasattr(value, "__len__") or len(value) != len(table)):
            raise ValueError(
                f"color must be {', '.join(map(repr, BUILT_IN))}, a column's name, "
                f"or {len(table):,} values, one for each row."
            )
        elif name == "color":
            require_index(name, value, table.index)
        return value
