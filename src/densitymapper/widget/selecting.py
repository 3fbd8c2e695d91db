"""The part of the widget that selects rows, from Python and from the view."""

from typing import Any

import numpy as np
from traitlets import Bunch, observe

from ..arrays import Ints, read_only
from ..explain.contrast import Contrast, contrast
from ..graph import MapperGraph
from ..view.selection import Selection
from .controls import Computed, Controls
from .session import Session


class Selecting(Controls):
    _session: Session

    def _selected(self) -> Selection:
        return self._session.selection or Selection.of_rows([], len(self._table))

    def _node_ids(self, graph: MapperGraph) -> list[str]:
        return [graph.node_ids[node] for node in self._selected().nodes_in(graph)]

    def _select(self, selection: Selection | None) -> None:
        # Observers get the graph on screen: waiting for a pending one would hold up the kernel.
        graph = self._session.shown_graph()

        def state() -> dict[str, Any]:
            nodes = self._node_ids(graph) if graph else []
            return {"selected_rows": self.selected_rows, "selected_nodes": nodes}

        old = state()
        self._session.select(selection)
        for name, new in state().items():
            self.notify_change(Bunch(name=name, old=old[name], new=new, owner=self, type="change"))

    def _set_nodes(self, nodes: Any) -> None:
        nodes = [] if nodes is None else [nodes] if np.isscalar(nodes) else list(nodes)
        self._select(Selection.of_parts(self._session.fit().main.graph, nodes) if nodes else None)

    def _set_rows(self, rows: Any) -> None:
        self._select(Selection.of_rows(rows, len(self._table), self._table.index))

    selected_nodes = Computed(lambda self: self._node_ids(self.graph), _set_nodes)
    selected_rows = Computed(lambda self: self._selected().rows, _set_rows)

    @observe("_pick")
    def _picked(self, change: Bunch) -> None:
        pick = change.new
        graph = self._session.graph_numbered(pick.get("version"))
        if pick.get("find"):
            self.find(pick["find"])
        elif graph and pick.get("unassigned"):
            self.selected_rows = graph.unassigned.rows
        elif graph and (pick.get("nodes") or pick.get("edges")):
            self._select(Selection.of_parts(graph, pick["nodes"], pick.get("edges", ())))
        else:
            self._select(None)

    @property
    def selection(self) -> Any:
        """The selected rows of the data, in its own type and with its index."""
        return self._table.take(self.selected_rows)

    def find(self, text: str) -> Ints:
        """Select the rows with this id or label, or `column=value`, and return their positions."""
        text = str(text)
        self._select(Selection(read_only(self._table.find(text)), sought=text))
        return self._selected().rows

    def contrast(self, top: int = 8) -> list[Contrast]:
        """The columns that most set the selected rows apart from the rest."""
        return contrast(self._table, self.selected_rows, top)
