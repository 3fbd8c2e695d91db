"""The part of the widget that reads and sets where nodes are."""

from typing import Any

from ..view.payload import moved_key, moved_payload
from .controls import Controls
from .session import Session

Positions = dict[str, tuple[float, float]]


class Placing(Controls):
    _session: Session

    @property
    def positions(self) -> Positions:
        """Each node's (x, y) in the present layout, dragged ones too. Set it to move nodes."""
        return self._laid_out() | self._dragged()

    @positions.setter
    def positions(self, positions: Any) -> None:
        shown, usual = self._session.fit().main, list(self._laid_out().values())
        given = moved_payload(shown.graph, {} if positions is None else positions)
        moved = {node: place for node, place in given.items() if tuple(place) != usual[int(node)]}
        self._moved = self._moved | {moved_key(shown.version, self.graph_layout): moved}

    def _laid_out(self) -> Positions:
        shown = self._session.fit().main
        layout = self._session.presenter.layout(shown, self.graph_layout)
        places = zip(layout["x"], layout["y"], strict=True)
        return dict(zip(shown.graph.node_ids, places, strict=True))

    def _dragged(self) -> Positions:
        shown = self._session.fit().main
        moved = self._moved.get(moved_key(shown.version, self.graph_layout), {})
        return {shown.graph.node_ids[int(node)]: (x, y) for node, (x, y) in moved.items()}
