"""From a fit and what the user has chosen to everything that the viewer shows."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..arrays import Ints
from ..data.column import Column
from ..data.table import Table
from ..explain.contents import category_shares, typical_rows
from ..explain.contrast import Contrast, contrast
from ..explain.guides import columns_like
from ..explain.labels import branch_labels
from ..explain.text import Texts
from ..graph import MapperGraph
from ..topology.branches import branches
from ..view import payload
from ..view.colours import colour_by, groups_column
from ..view.payload import Json
from ..view.selection import Selection
from ..view.thumbnails import Thumbnails
from . import panels
from .controls import GROUPS, is_for_nodes
from .fit import Fit, version_of
from .menus import LONGEST_MENU
from .names import typed_labels, without_a_branch
from .snapshot import COLOUR, FIT, SLIDERS, Memo, Snapshot
from .wording import for_screen

# Beyond this many nodes and edges, drawing would hold up the whole notebook for seconds.
MOST_ELEMENTS = 40_000
_MOST_THUMBNAILS = 60
_LEAST_ROWS_PICTURED = 10
_LONGEST_TEXT = 400


@dataclass
class Presenter:
    """A part whose inputs did not change is the same object as before, and so is not sent again."""

    table: Table
    has_data: bool
    texts: Texts | None
    images: Thumbnails | None
    code: Callable[[Fit], str | None]
    _memo: Memo = field(default_factory=Memo)

    def picture(self, fit: Fit, chosen: Snapshot) -> Json:
        memo, selection, rows = self._memo, chosen["selection"], fit.chosen["rows"]
        looks = chosen.key(*COLOUR, "groups", "graph_layout")
        return memo("scenes", (fit, looks), lambda: self._scenes(fit, chosen)) | {
            "_selection": memo("lit", (fit, selection), lambda: _lit(fit, selection)),
            **memo("notes", fit, lambda: _notes(fit, self.table.has_names)),
            "_focus": None if rows is None else len(rows),
        }

    def details(self, fit: Fit, chosen: Snapshot) -> Json:
        """The labels, and the open panel."""
        key = fit.graph, chosen.key("color", "groups", "names", "focus")
        labels = self._memo("labels", key, lambda: self._labels_payload(fit, chosen))
        aside = self._memo("aside", (key, chosen.key("_moved")), lambda: _aside(fit, chosen))
        return {"_labels": labels, "_aside": aside, **self._panel(fit, chosen)}

    def colour(self, fit: Fit, chosen: Snapshot) -> dict[str, Any]:
        """The arguments that colour a picture, a figure or a page."""
        column, color = self._colour_column(chosen), chosen["color"]
        is_foreign = _is_foreign(fit, chosen)
        return chosen.pick(COLOUR) | {"color": "size" if is_foreign else column or color}

    def layout(self, graph: MapperGraph, name: str, side: str = "_scene") -> Json:
        return self._memo(f"{side} {name}", graph, lambda: payload.layout_payload(graph, name))

    def automatic_labels(self, graph: MapperGraph, chosen: Snapshot) -> dict[int, str]:
        table = self.table if self.has_data else None
        return self._memo(
            "automatic",
            (graph, chosen.key("color", "groups")),
            lambda: branch_labels(graph, table, self.texts, self._colour_of_rows(chosen)),
        )

    def labels(self, graph: MapperGraph, chosen: Snapshot) -> dict[int, str]:
        labels = self.automatic_labels(graph, chosen) | typed_labels(chosen, graph)
        return {number: text for number, text in sorted(labels.items()) if text}

    def contrast(
        self, fit: Fit, chosen: Snapshot, top: int, against: Ints | None
    ) -> list[Contrast]:
        if not chosen["selection"]:
            return []
        rows, focus = chosen["selection"].rows, fit.chosen["rows"]
        if against is None and focus is not None:
            against = np.setdiff1d(focus, rows)
        built = chosen["guides"] | self.graph_guides(fit)
        extra = self._outside_the_table(chosen, with_groups=False)
        return contrast(
            self.table, rows, top, against=against, built=built, texts=self.texts, extra=extra
        )

    def graph_guides(self, fit: Fit) -> frozenset[str]:
        """The columns that built the graph, by name or as values."""

        def find() -> frozenset[str]:
            table, columns, rows = self.table, fit.graph.columns, fit.graph.fitted_rows
            if not columns:  # nobody knows which built a finished graph, so any may have
                return frozenset(table.numeric)
            names = [name for name in table.columns if columns.built_from(name)]
            if fit.chosen["lens"] is not None:
                names += columns_like(table, fit.graph.lens.values[rows], rows)
            if fit.mapper and not columns.used:
                names += columns_like(table, fit.mapper.matrix_, fit.mapper.rows_)
            return frozenset(names)

        key = fit.chosen.key(*(name for name in FIT if name not in SLIDERS))
        return self._memo("graph guides", key, find)

    def colour_guides(self, chosen: Snapshot) -> frozenset[str]:
        """The columns that the colour shows, by name or as values."""

        def find() -> frozenset[str]:
            if isinstance(color := chosen["color"], str):
                return frozenset([color] if color in self.table else [])
            column = self._colour_column(chosen)
            return frozenset([column.name, *columns_like(self.table, column)] if column else [])

        return self._memo("colour guides", chosen.key("color"), find)

    def card(self, fit: Fit, chosen: Snapshot, graph: MapperGraph, node: int) -> Json:
        count = 6 if self.images else 3
        contents = self._contents(fit, chosen, graph.rows(node), count)
        return {"version": version_of(graph), "node": node, **contents}

    def _colour_column(self, chosen: Snapshot) -> Column | None:
        """The colour, if it is the groups or was given as a value for each row."""

        def read() -> Column | None:
            color = chosen["color"]
            if not isinstance(color, str):
                return (
                    None if is_for_nodes(color, self.table) else self.table.per_row(color, "colour")
                )
            is_groups = color in GROUPS and color not in self.table
            return groups_column(chosen["groups"], len(self.table)) if is_groups else None

        return self._memo("column", chosen.key("color", "groups"), read)

    def _colour_of_rows(self, chosen: Snapshot) -> Column | None:
        color = chosen["color"]
        return self.table.column(color) if color in self.table else self._colour_column(chosen)

    def _outside_the_table(self, chosen: Snapshot, with_groups: bool) -> list[Column]:
        column = self._colour_column(chosen)
        is_groups = isinstance(chosen["color"], str)
        is_new = column and column.name not in self.table and (with_groups or not is_groups)
        return [column] if column and is_new else []

    def _scenes(self, fit: Fit, chosen: Snapshot) -> Json:
        graphs = [each for each in (fit.graph, fit.plain) if each]
        drawn = [each for each in graphs if _is_drawn(each)]
        colour = self.colour(fit, chosen)
        colourings = {each: colour_by(each, table=self.table, **colour) for each in drawn}
        scenes: Json = {"_plain": None}
        for side, graph in zip(("_scene", "_plain"), graphs, strict=False):
            if graph in drawn:
                scene: Json = payload.graph_payload(graph, version_of(graph), drawn) | {
                    "layout": self.layout(graph, chosen["graph_layout"], side),
                    "colouring": payload.colouring_payload(
                        colourings[graph], [*colourings.values()]
                    ),
                }
                if _is_foreign(fit, chosen):
                    scene["colouring"]["note"] = "your colours are for other nodes"
            else:
                scene = payload.undrawn_payload(graph, version_of(graph))
            scenes[side] = scene | {"whyUnassigned": for_screen(scene["whyUnassigned"])}
        return scenes

    def _labels_payload(self, fit: Fit, chosen: Snapshot) -> Json | None:
        graph = fit.graph
        if not _is_drawn(graph):
            return None
        images = self.images and {
            branch.number: self.images[self._typical(fit, branch.rows, 1)[0]]
            for branch in branches(graph)[:_MOST_THUMBNAILS]
            if len(branch.rows) >= _LEAST_ROWS_PICTURED
        }
        return payload.labels_payload(graph, fit.version, self.labels(graph, chosen), images or {})

    def _typical(self, fit: Fit, rows: Ints, count: int) -> Ints:
        """Rows that were not fitted cannot be judged, and come last."""
        mapper = fit.mapper
        if mapper is None:
            names = self.table.numeric
            sample = self.table.sample(rows, len(names))
            block = self.table.numbers(names, sample) if self.has_data and names else None
            return sample[typical_rows(np.arange(len(sample)), block, count)]
        at = np.searchsorted(mapper.rows_, rows).clip(max=len(mapper.rows_) - 1)
        is_fitted = mapper.rows_[at] == rows
        typical = mapper.rows_[typical_rows(at[is_fitted], mapper.matrix_, count)]
        return np.concatenate([typical, rows[~is_fitted]])[:count]

    def _contents(self, fit: Fit, chosen: Snapshot, rows: Ints, count: int) -> Json:
        typical = self._typical(fit, rows, count)
        title = "Most typical rows" if len(typical) < len(rows) else "Rows"
        preview: Json = {"title": title, **self.table.preview(typical, count)}
        if self.texts:
            preview["texts"] = [(self.texts.strings[row] or "")[:_LONGEST_TEXT] for row in typical]
        if self.images:
            preview["images"] = [self.images[row] for row in typical]
        shares = category_shares(
            self.table, rows, self._outside_the_table(chosen, True), self.texts
        )
        return {"preview": preview, "categories": list(map(panels.shares_payload, shares))}

    def _panel(self, fit: Fit, chosen: Snapshot) -> Json:
        memo, graph, selection = self._memo, fit.graph, chosen["selection"]
        match chosen["panel"]:
            case "selection" if selection:
                key = graph, chosen.key("selection", "_against", "groups", "color", "guides")
                return {"_summary": memo("summary", key, lambda: self._summary(fit, chosen))}
            case "cover":
                return {"_cover": memo("cover", graph, lambda: panels.cover_payload(graph))}
            case "rows":
                return {
                    "_scatter": memo(
                        "scatter", graph, lambda: panels.scatter_payload(graph, self.table)
                    ),
                    "_scatter_lit": memo(
                        "dots", (graph, selection), lambda: panels.lit_dots(graph, selection)
                    ),
                }
            case "stability" | "persistence" if _is_drawn(graph):
                diagram = memo(
                    "diagram", graph, lambda: payload.diagram_payload(graph, fit.version)
                )
                return {"_diagram": diagram}
            case "share":
                return {"_code": self.code(fit)}
        return {}

    def _summary(self, fit: Fit, chosen: Snapshot) -> Json:
        found = self.contrast(fit, chosen, 8, chosen["groups"].get(chosen["_against"]))
        contents = self._contents(fit, chosen, chosen["selection"].rows, 10)
        return {"contrast": list(map(panels.contrast_payload, found)), **contents}


def _is_foreign(fit: Fit, chosen: Snapshot) -> bool:
    """Whether the colours are values for nodes, and other nodes are on screen."""
    return chosen["coloured"] is not None and (chosen["coloured"] != fit.version or bool(fit.plain))


def _aside(fit: Fit, chosen: Snapshot) -> Json:
    """The work that is kept, though this graph has no place for it."""
    elsewhere = (each for key, each in chosen["_moved"].items() if f"{fit.version}:" not in key)
    return {"labels": without_a_branch(chosen, fit.graph), "drags": sum(map(len, elsewhere))}


def _is_drawn(graph: MapperGraph) -> bool:
    return graph.n_nodes + graph.n_edges <= MOST_ELEMENTS


def _notes(fit: Fit, has_names: bool) -> Json:
    choice, columns = fit.mapper and fit.mapper.auto_, fit.graph.columns
    return {
        "_auto": choice and {"text": for_screen(str(choice)), "stable": bool(choice.is_stable)},
        "_basis": columns
        and {
            "features": list(columns.used) if len(columns.used) <= LONGEST_MENU else [],
            "named": has_names,
            "count": len(columns.used) or columns.n_features,
            "source": columns.source,
            "standardised": columns.standardised,
            "filled": columns.n_filled,
            "leftOut": list(columns.left_out.items())[:LONGEST_MENU],
        },
    }


def _lit(fit: Fit, selection: Selection | None) -> Json | None:
    if not selection:
        return None
    main, plain = (
        each and selection.payload(each, version_of(each)) for each in (fit.graph, fit.plain)
    )
    return {"count": len(selection.rows), "main": main, "plain": plain}
