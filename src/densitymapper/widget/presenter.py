"""From a fit, the display controls and the selection to everything that the viewer shows."""

from typing import Any

import numpy as np

from ..graph import MapperGraph
from ..view import payload
from ..view.colours import colour_by
from ..view.payload import Json
from ..view.selection import Selection
from ..view.table import UserTable
from ..view.table.features import is_matrix
from . import panels
from .fitter import SEARCH, Fit, Versioned
from .snapshot import Memo, Snapshot

# Beyond this many nodes and edges, drawing would hold up the whole notebook for seconds.
MOST_ELEMENTS = 40_000


class Presenter:
    """A part whose inputs did not change is the same object as before, and so is not sent again."""

    def __init__(self, table: UserTable) -> None:
        self._table = table
        self._memo = Memo()

    def graphs(self, fit: Fit, controls: Snapshot, selection: Selection | None) -> Json:
        key = fit.main, fit.plain, controls.key("color", "aggregate", "graph_layout")
        scenes = self._memo("scenes", key, lambda: self._scenes(fit, controls))
        lit = self._memo("lit", (fit.main, fit.plain, selection), lambda: _lit(fit, selection))
        choice = fit.mapper.auto_ if fit.mapper else None
        return scenes | {
            "_selection": lit,
            "_auto": choice and self._memo("auto", fit.main, choice.__str__),
        }

    def layout(self, shown: Versioned, name: str, side: str = "_scene") -> Json:
        return self._memo(
            f"{side} {name}", shown, lambda: payload.layout_payload(shown.graph, name)
        )

    def _scenes(self, fit: Fit, controls: Snapshot) -> Json:
        sides = [each for each in (fit.main, fit.plain) if each]
        for each in sides:
            _refuse_too_large(each.graph)
        color, aggregate = controls["color"], controls["aggregate"]
        colourings = [colour_by(each.graph, color, self._table, aggregate) for each in sides]
        graphs = [each.graph for each in sides]
        scenes: Json = {"_plain": None}
        for name, each, colouring in zip(("_scene", "_plain"), sides, colourings, strict=False):
            scenes[name] = payload.graph_payload(each.graph, each.version, graphs) | {
                "layout": self.layout(each, controls["graph_layout"], name),
                "colouring": payload.colouring_payload(colouring, colourings),
            }
        return scenes

    def panel(self, fit: Fit, controls: Snapshot, selection: Selection | None) -> Json:
        memo, table, (graph, version) = self._memo, self._table, (fit.main.graph, fit.main.version)
        match controls["panel"]:
            case "selection" if selection:
                rows = selection.rows
                summary = memo("summary", selection, lambda: panels.summary_payload(table, rows))
                return {"_summary": summary}
            case "cover":
                return {"_cover": memo("cover", version, lambda: panels.cover_payload(graph))}
            case "rows":
                key = fit.controls and fit.controls.key(*SEARCH)
                return {
                    "_scatter": memo("scatter", key, lambda: self._scatter(fit)),
                    "_scatter_lit": memo("dots", selection, lambda: self._dots(selection)),
                }
            case "stability" | "persistence":
                diagram = memo("diagram", version, lambda: payload.diagram_payload(graph, version))
                return {"_diagram": diagram}
        return {}

    def _scatter(self, fit: Fit) -> Json:
        table, rows = self._table, panels.scatter_rows(len(self._table))
        chosen = fit.controls["features"] if fit.controls else table.features
        # Two columns are drawn as they are, in their own units.
        names = [] if is_matrix(chosen) or len(chosen) != 2 else chosen
        features = (
            fit.features.values[rows] if fit.features and not names else table.numbers(chosen, rows)
        )
        return panels.scatter_payload(fit.main.graph, features, names)

    def _dots(self, selection: Selection | None) -> Any:
        if not selection:
            return None
        n_rows = len(self._table)
        return np.flatnonzero(selection.mask(n_rows)[panels.scatter_rows(n_rows)]).tolist()


def _refuse_too_large(graph: MapperGraph) -> None:
    if graph.n_nodes + graph.n_edges > MOST_ELEMENTS:
        raise ValueError(
            f"{graph.n_nodes:,} nodes and {graph.n_edges:,} edges are too many to draw here: the "
            f"limit is {MOST_ELEMENTS:,} together. Use fewer intervals, or to_matplotlib()."
        )


def _lit(fit: Fit, selection: Selection | None) -> Json | None:
    if not selection:
        return None
    main, plain = (
        each and selection.payload(each.graph, each.version) for each in (fit.main, fit.plain)
    )
    return {"count": len(selection.rows), "sought": selection.sought, "main": main, "plain": plain}
