"""`MapperWidget`: the live explorer."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
from IPython.display import display

from ..data.table import is_table
from ..estimator import DensityMapper
from ..graph import MapperGraph
from ..interop.imported import from_kmapper
from ..view.assets import asset
from ..view.page import to_html
from ..view.table import UserTable, table_of
from ..view.table.features import is_matrix
from .code import python_code
from .placing import Placing
from .selecting import Selecting
from .session import Session
from .snapshot import DISPLAY, FIT, Snapshot
from .still import Still

# Showing a widget waits this long for its first graph, so that it seldom appears empty.
_DISPLAY_SECONDS = 0.5


class MapperWidget(Selecting, Placing):
    """Explore the Mapper graph of a table, array or sparse matrix in a notebook.

    `lens` is as for `DensityMapper.fit`. `features` are a table's numeric columns unless given, by
    name or as a matrix, and `standardise` is on if their scales differ greatly. `options` are
    `DensityMapper`'s parameters, with `n_cubes="auto"`, and color, aggregate, graph_layout,
    compare, panel, min_node_size, min_edge_weight and height. Each is a synced trait.
    """

    _esm = asset("widget.js")

    def __init__(
        self,
        data: Any,
        lens: Any = None,
        *,
        features: Any = None,
        standardise: bool | None = None,
        **options: Any,
    ) -> None:
        table = UserTable(data, features, lens)
        is_distances = options.get("metric") == "precomputed"
        if standardise is None:
            is_measured = is_table(data) and not (is_distances or is_matrix(features))
            standardise = is_measured and table.suggests_standardising
        if features is None and is_distances:
            features = table.columns
        elif not is_matrix(features):
            features = table.features
        fitted = {"lens": lens, "features": features, "standardise": standardise}
        self._start(data, table, None, fitted | options)

    @classmethod
    def from_graph(cls, graph: MapperGraph, data: Any = None, **options: Any) -> Self:
        """Show a finished graph. `data` gives columns to colour by, search and compare."""
        table = table_of(data, graph.n_rows) or UserTable(np.arange(graph.n_rows))
        widget = cls.__new__(cls)
        widget._start(data, table, graph, options)
        return widget

    @classmethod
    def from_kmapper(
        cls,
        graph: Mapping[str, Any],
        X: Any = None,
        lens: Any = None,
        cover: Any = None,
        **options: Any,
    ) -> Self:
        """Show what `KeplerMapper.map` returned. A `DensityCover` adds β and adjacent edges."""
        return cls.from_graph(from_kmapper(graph, X, lens, cover), X, **options)

    def _start(
        self, data: Any, table: UserTable, graph: MapperGraph | None, options: dict[str, Any]
    ) -> None:
        self._data, self._picture = data, Still()
        super().__init__(table, graph, data is not None, **options)
        controls = Snapshot({name: getattr(self, name) for name in (*FIT, *DISPLAY)})
        try:
            self._session = Session(
                table, controls, self._outbox, graph, lambda fit: python_code(fit, data, self)
            )
        except Exception:
            super().close()
            raise
        self.observe(
            lambda change: self._session.change(change.name, change.new), [*controls.values]
        )
        self.on_msg(lambda widget, message, buffers: self._picture.update(**message))
        self._session.start()

    @property
    def data(self) -> Any:
        """What was passed. Other data needs another widget."""
        return self._data

    @property
    def graph(self) -> MapperGraph:
        """The graph of the present controls; waits for it if need be."""
        return self._session.fit().main.graph

    @property
    def plain_graph(self) -> MapperGraph | None:
        """Plain Mapper's graph at the same settings, while `compare` is on."""
        plain = self._session.fit().plain
        return plain.graph if plain else None

    @property
    def mapper(self) -> DensityMapper | None:
        """The estimator behind `graph`, fitted on the features. An imported graph has none."""
        return self._session.fit().mapper

    @property
    def error(self) -> Exception | None:
        """Why the present controls give no graph, if they do not."""
        return self._session.outcome().error

    def to_python(self) -> str:
        """Code that rebuilds the graph shown."""
        if self._imported:
            raise ValueError(
                "This widget shows a finished graph, and cannot know how it was built."
            )
        return python_code(self._session.fit(), self.data, self)

    def _looks(self) -> dict[str, Any]:
        return {
            "data": None if self.data is None else self._table,
            "color": self.color,
            "aggregate": self.aggregate,
            "layout": self.graph_layout,
            "positions": self._dragged(),
        }

    def to_matplotlib(self, **options: Any) -> Any:
        """A Matplotlib figure with the colours, layout and positions shown."""
        return self.graph.to_matplotlib(**self._looks() | options)

    def to_html(
        self, path: str | PathLike[str], *, resolutions: Iterable[Any] = (), **options: Any
    ) -> Path:
        """Write the graph as it is shown to one page. `resolutions` are more values of n_cubes."""
        shown = {name: getattr(self, name) for name in ("min_node_size", "min_edge_weight")}
        shown |= self._looks() | {"selected": self._session.selection, "mapper": self.mapper}
        return to_html(self.graph, path, resolutions=resolutions, **shown | options)

    def close(self) -> None:
        """Stop the background work and remove every view."""
        if session := getattr(self, "_session", None):
            session.close()
        super().close()

    def __repr__(self) -> str:
        # An untrusted notebook shows this above the saved picture.
        return f"MapperWidget({len(self._table):,} rows)"

    def _ipython_display_(self) -> None:
        self._outbox.post(_still=self._picture.name)
        self._session.settle(_DISPLAY_SECONDS)
        data, metadata = self._repr_mimebundle_() or ({}, {})
        display(data, metadata=metadata, raw=True)  # type: ignore[no-untyped-call]
        self._picture.display()
