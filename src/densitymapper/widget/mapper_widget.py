"""`MapperWidget`: the live explorer."""

import sys
from collections import deque
from collections.abc import Iterable, Mapping
from copy import copy
from os import PathLike
from pathlib import Path
from typing import Any, Self
from warnings import warn

import numpy as np
from anywidget import AnyWidget
from IPython.core.getipython import get_ipython
from IPython.display import display
from traitlets import Bunch, CFloat, Unicode

from ..arrays import Ints
from ..data.table import Table, table_of
from ..estimator import DensityMapper
from ..explain.contrast import Contrast
from ..explain.search import search
from ..explain.text import read_text
from ..graph import MapperGraph
from ..interop.imported import from_kmapper
from ..view.assets import asset
from ..view.colours import colour_by
from ..view.page import to_html
from ..view.payload import moved_key, moved_payload
from ..view.selection import Selection
from ..view.thumbnails import Thumbnails
from .code import statements
from .controls import (
    DEFAULTS,
    Computed,
    ControlError,
    checked,
    control,
    is_for_nodes,
    linked,
    output,
    refuse_unknown,
)
from .fit import Fit, refit
from .focus import OWN, entering, leaving
from .menus import Menus
from .names import in_reach, renamed, typed_labels, with_labels
from .new_columns import without_new_columns
from .outbox import Outbox
from .presenter import Presenter
from .requests import fulfil
from .session import Session
from .snapshot import ARGUMENTS, FIT, PARAMETERS, SLIDERS, Memo, Snapshot, signature
from .state_file import SAVED, StateFile
from .still import Still, is_headless
from .wording import banner

Positions = dict[str, tuple[float, float]]

# Showing a widget waits this long for its first graph, so that it seldom appears empty.
_DISPLAY_SECONDS = 0.5
# The viewer's next request waits behind an answer, so an answer waits no longer than this.
_ANSWER_SECONDS = 0.05
_UNDOS = 50
# What `undo` brings back.
_WORK: dict[str, Any] = {"selection": None, "groups": {}, "names": (), "_moved": {}, "focus": ()}
_UNTOUCHED: dict[str, Any] = _WORK | {
    "rows": None,
    "_against": None,
    "coloured": None,  # the version of the graph whose nodes `color` has values for, if it has
    "guides": frozenset(),  # the columns that were in view when rows were chosen
    "pinned": (),  # the controls that were fixed for a clusterer from the menu
}


class MapperWidget(AnyWidget):
    """Explore the Mapper graph of a table, array or sparse matrix in a notebook.

    Parameters
    ----------
    data : table, array, sparse matrix or AnnData
    lens : optional
        As for `DensityMapper.fit`.
    text : a column's name, or a string for each row, optional
        Shown for typical rows, and searched for the keywords that label branches.
    images : array of rows × height × width (× channels), optional
        Shown for typical rows, and beside branches.
    labels : {branch number: text}, optional
        In place of the automatic ones.
    state : path, optional
        A JSON file that keeps settings, colour, groups, labels and positions between runs. The
        file wins over the call, except for arguments that were edited since it was written.
    **options
        `DensityMapper`'s parameters, and color, aggregate, palette, period, graph_layout,
        show_labels, fade, compare, min_node_size, min_edge_weight, panel and height. Each is also
        a trait, as `lens` is.
    """

    _esm = asset("widget.js")
    _viewer = Unicode(asset("live.js")).tag(sync=True)

    lens = control("lens")
    features = control("features")
    standardise = control("standardise")
    n_cubes = control("n_cubes")
    perc_overlap = control("perc_overlap")
    limits = control("limits")
    spacing = control("spacing")
    widening = control("widening")
    c_max = control("c_max")
    kernel = control("kernel")
    n_neighbors = control("n_neighbors")
    metric = control("metric")
    clusterer = control("clusterer")
    separation = control("separation")
    n_branches = control("n_branches")
    weighted = control("weighted")
    nerve = control("nerve")
    min_intersection = control("min_intersection")
    n_jobs = control("n_jobs")
    compare = control("compare")

    color = control("color")
    aggregate = control("aggregate")
    palette = control("palette").tag(sync=False)
    period = control("period")
    graph_layout = control("graph_layout")
    show_labels = control("show_labels")
    fade = control("fade")
    min_node_size = control("min_node_size")
    min_edge_weight = control("min_edge_weight")
    panel = control("panel")
    height = control("height")

    selected_rows = Computed(
        lambda w: w._selected().rows, lambda w, rows: w._select(w._of_rows(rows))
    )
    selected_nodes = Computed(
        lambda w: w._node_ids(w.graph), lambda w, nodes: w._select_nodes(nodes)
    )

    _moved = control("_moved")
    _against = control("_against")
    _asked = CFloat().tag(sync=True)

    # js/state.ts describes these.
    _heard, _pending, _progress, _error = map(output, ("_heard", "_pending", "_progress", "_error"))
    _menus, _basis, _auto, _focus = map(output, ("_menus", "_basis", "_auto", "_focus"))
    _scene, _plain, _labels, _card = map(output, ("_scene", "_plain", "_labels", "_card"))
    _selection, _summary, _groups = map(output, ("_selection", "_summary", "_groups"))
    _found, _undoable, _unsaved = map(output, ("_found", "_undoable", "_unsaved"))
    _cover, _scatter, _scatter_lit = map(output, ("_cover", "_scatter", "_scatter_lit"))
    _sweep, _support, _diagram = map(output, ("_sweep", "_support", "_diagram"))
    _code, _still, _notes, _aside = map(output, ("_code", "_still", "_notes", "_aside"))

    def __init__(
        self,
        data: Any,
        lens: Any = None,
        *,
        text: Any = None,
        images: Any = None,
        labels: Mapping[int, str] | None = None,
        state: str | PathLike[str] | None = None,
        **options: Any,
    ) -> None:
        extras = {"text": text, "images": images, "labels": labels, "state": state}
        options = options if lens is None else {"lens": lens, **options}
        self._data = data
        self._start(Table(data), None, **extras, **options)

    @classmethod
    def from_graph(cls, graph: MapperGraph, data: Any = None, **options: Any) -> Self:
        """Show a finished graph. `data` gives columns to colour by, search and compare.

        `options` are those of `MapperWidget` that do not change a graph.
        """
        widget = cls.__new__(cls)
        widget._data = data
        table = table_of(data, graph.n_rows) or Table(np.arange(graph.n_rows))
        widget._start(table, graph, **options)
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
        self,
        table: Table,
        imported: MapperGraph | None,
        /,
        text: Any = None,
        images: Any = None,
        labels: Any = None,
        state: Any = None,
        **options: Any,
    ) -> None:
        refuse_unknown(options)
        has_data = self.data is not None
        self._table, self._imported, self._memo = table, imported, Memo()
        self._history: deque[dict[str, Any]] = deque(maxlen=_UNDOS)
        self._touched: set[str] = set()  # the controls that were set after the call
        self._seen: frozenset[str] = frozenset()  # the columns of earlier colours
        self._picture = Still()
        self._shell: Any = None
        self._menus_of = Menus(table, imported, has_data)
        self._outbox = Outbox(super().send_state)
        thumbnails = None if images is None else Thumbnails(images, table)
        self._presenter = Presenter(
            table, has_data, read_text(text, table), thumbnails, self._code_of
        )

        called = {
            name: checked(name, value, table, bool(imported)) for name, value in options.items()
        }
        # Only this colour is kept out of the features, so that recolouring never refits.
        self._first_colour = called.get("color")
        values = DEFAULTS | _UNTOUCHED | {"color": self._menus_of.first_colour} | called
        self._columns(Snapshot(values), self._first_colour)  # refuses bad data, in the user's cell
        self._file = None if state is None else StateFile(state, table, called | {"labels": labels})
        values |= self._file.load(bool(imported)) if self._file else {}
        labels, notes = values.pop("labels", labels), self._file.notes if self._file else []
        if self._file and not imported:
            values |= without_new_columns(
                values, table, self._file.columns, self._first_colour, notes
            )
        self._outbox.post(_notes=notes)
        node_colours = values["color"] if is_for_nodes(values["color"], table) else None
        if node_colours is not None:
            values["color"] = self._menus_of.first_colour

        self._session = Session(Snapshot(values), self._refit, self._presenter, self._outbox)
        self._publish(values)
        super().__init__()
        self.on_msg(lambda widget, request, buffers: self._answer(request))
        self._session.start()
        try:
            if node_colours is not None:
                self.color = node_colours
            if labels is not None:
                self._change(names=with_labels(self._session.chosen, self.graph, labels))
        except Exception:
            self.close()
            raise
        self._history.clear()
        self._touched.clear()
        self._outbox.post(_undoable=False)
        if self._file and self._file.problem:
            warn(self._file.problem, stacklevel=3)

    # The graph

    @property
    def data(self) -> Any:
        """What was passed. Other data needs another widget."""
        return self._data

    @property
    def graph(self) -> MapperGraph:
        """The graph of the present controls; waits for it if need be."""
        return self._fit().graph

    @property
    def plain_graph(self) -> MapperGraph | None:
        """Plain Mapper's graph at the same settings, while `compare` is on."""
        return self._fit().plain

    @property
    def mapper(self) -> DensityMapper | None:
        """A copy of the estimator behind `graph`. A finished graph has none."""
        return copy(self._fit().mapper)

    @property
    def error(self) -> Exception | None:
        """Why the present controls give no graph, if they do not."""
        self._notice_edits()
        return self._session.outcome().error

    def focus(self) -> None:
        """Refit on the selected rows alone. They keep their positions and their index.

        Settings and labels that you then change belong to the focus.
        """
        if self._imported:
            raise ValueError("This widget shows a finished graph, which cannot be refitted.")
        self._edit(**entering(self._session.chosen, self._required_rows("focus on")))

    def back(self) -> None:
        """Return to the graph and the settings that `focus` left, and select its rows again."""
        if self._session.chosen["focus"]:
            self._edit(**leaving(self._session.chosen))

    def _fit(self) -> Fit:
        self._notice_edits()
        return self._session.fit()

    def _refit(self, chosen: Snapshot, last: Fit | None) -> Fit:
        if self._imported:
            return Fit(self._imported, chosen)
        return refit(self._table, chosen, last, self._first_colour)

    def _columns(self, chosen: Snapshot, color: Any) -> Any:
        """The columns that the estimator would measure, without the wait for a fit."""
        if self._imported:
            return None
        mapper = DensityMapper(**chosen.pick(PARAMETERS))
        return self._memo(
            "columns",
            (chosen.key(*(name for name in ARGUMENTS if name not in SLIDERS)), signature(color)),
            lambda: mapper.check(self._table, lens=chosen["lens"], color=color),
        )

    # Controls

    def _read(self, name: str) -> Any:
        chosen = self._session.chosen
        value = chosen[name]
        if name in ("features", "standardise") and value is None:
            try:
                columns = self._columns(chosen, self._first_colour)
            except Exception:  # the fit reports it
                return None
            value = columns and (
                columns.standardised if name == "standardise" else list(columns.used) or None
            )
        if name == "features" and isinstance(value, list):
            return linked(list(value), lambda names: self._set(name, names))
        return value

    def _set(self, name: str, value: Any) -> None:
        chosen = self._session.chosen
        if name in DEFAULTS:
            value = checked(name, value, self._table, bool(self._imported))
        changes = {name: value}
        if name == "lens" and chosen.differences(chosen.but(lens=value), ["lens"]):
            changes["limits"] = None  # they were in the old lens's units
        if name == "separation" and value != chosen[name]:
            changes["n_branches"] = None  # it would overrule the slider
        if name == "color":
            changes["coloured"] = self._coloured(value)
            self._seen |= self._presenter.colour_guides(chosen)
        if name in chosen["pinned"]:
            changes["pinned"] = ()
        (self._edit if name in _WORK else self._change)(**changes)

    def _coloured(self, color: Any) -> int | None:
        if not is_for_nodes(color, self._table):
            return None
        fit = self._fit()
        if not isinstance(color, Mapping) and len(color) != fit.graph.n_nodes:
            raise ControlError(
                f"color has {len(color):,} values. It takes one for each row "
                f"({len(self._table):,}) or one for each node ({fit.graph.n_nodes:,})."
            )
        colour_by(fit.graph, color)
        return fit.version

    def _edit(self, **values: Any) -> None:
        """A change that `undo` takes back."""
        chosen = self._session.chosen
        if not chosen.differences(chosen.but(**values), values):
            return
        old = chosen.pick([*values, *OWN * ("focus" in values)])
        if old.get("selection"):  # without its graph, which would else stay in memory
            old["selection"] = Selection(old["selection"].rows)
        self._history.append(old)
        self._outbox.post(_undoable=True)
        self._change(**values)

    def _change(self, **values: Any) -> None:
        """Every change of state comes through here."""
        old, selected = self._session.chosen, self._on_screen() if "selection" in values else {}
        changed = self._session.change(**values)
        self._touched.update(changed)
        self._publish(changed)
        for name, new in self._on_screen().items() if "selection" in changed else ():
            self._notify(name, selected[name], new)
        for name in changed:
            if name in DEFAULTS or name in self.keys:
                self._notify(name, old[name], values[name])
        if changed and self.comm:
            self._outbox.tell()

    def _publish(self, changed: Iterable[str]) -> None:
        chosen, changed = self._session.chosen, set(changed)
        if changed & {"color", "lens", "kernel", "metric", "clusterer", "groups"}:
            groups = [{"name": name, "count": len(rows)} for name, rows in chosen["groups"].items()]
            self._outbox.post(_menus=self._menus_of.payload(chosen.values), _groups=groups)
        if self._file and changed & {*SAVED, "guides"}:
            self._file.save(chosen)
            self._outbox.post(_unsaved=self._file.problem)

    def _notify(self, name: str, old: Any, new: Any) -> None:
        # Through the class: a notification that traitlets holds back ends by setting the trait to
        # what it reads as, which would turn automatic features into chosen ones.
        type(self).notify_change(
            self, Bunch(name=name, old=old, new=new, owner=self, type="change")
        )

    def _notice_edits(self, *_: Any) -> None:
        """Take up any list or clusterer that was changed in place."""
        self._change(**self._session.chosen.pick((*ARGUMENTS, "palette")))

    # Selection and groups

    @property
    def selection(self) -> Any:
        """The selected rows of the data, in its own type and with its index."""
        return self._table.take(self.selected_rows)

    def find(self, text: str) -> Ints:
        """Select as the search box does, and return the positions. No match changes nothing."""
        return self._find(str(text))[0]

    def undo(self) -> None:
        """Take back the last change to the selection, groups, labels, focus or dragged nodes."""
        if self._history:
            self._outbox.post(_undoable=len(self._history) > 1)
            self._change(**self._history.pop())

    def keep(self, name: str) -> None:
        """Keep the selected rows in `groups`, under this name."""
        self.groups = {**self.groups, name: self._required_rows("keep")}

    @property
    def groups(self) -> dict[str, Ints]:
        """{name: positions} of the kept selections. Colour by them with `color="groups"`."""
        groups: dict[str, Ints] = linked(
            self._session.chosen["groups"], lambda new: setattr(self, "groups", new)
        )
        return groups

    @groups.setter
    def groups(self, groups: Mapping[str, Any] | None) -> None:
        kept = {str(name): self._of_rows(rows).rows for name, rows in (groups or {}).items()}
        against = self._session.chosen["_against"]
        self._edit(groups=kept, _against=against if against in kept else None)

    def contrast(self, top: int = 8, against: Any = None) -> list[Contrast]:
        """The `top` columns that most set the selected rows apart.

        `against` is a group's name, or positions, or a mask. None compares with the rest.
        """
        chosen = self._session.chosen
        if isinstance(against, str) and against not in chosen["groups"]:
            known = ", ".join(map(repr, chosen["groups"])) or "none yet; see keep()"
            raise ValueError(f"There is no group {against!r}. The groups are: {known}.")
        if against is not None:
            against = (
                chosen["groups"][against]
                if isinstance(against, str)
                else self._of_rows(against).rows
            )
        return self._presenter.contrast(self._fit(), chosen, top, against)

    def _selected(self) -> Selection:
        return self._session.chosen["selection"] or self._of_rows([])

    def _required_rows(self, purpose: str) -> Ints:
        if not len(rows := self._selected().rows):
            raise ValueError(f"No rows are selected. Select the ones to {purpose} first.")
        return rows

    def _of_rows(self, rows: Any) -> Selection:
        return Selection.of_rows(rows, len(self._table), self._table.index)

    def _node_ids(self, graph: MapperGraph) -> list[str]:
        return [graph.node_ids[node] for node in self._selected().nodes_in(graph)]

    def _select_nodes(self, nodes: Any) -> None:
        nodes = [] if nodes is None else [nodes] if np.isscalar(nodes) else list(nodes)
        self._select(Selection.of_parts(self.graph, nodes) if nodes else None)

    def _find(self, text: str) -> tuple[Ints, str]:
        found = search(self._table, text, self._session.chosen["rows"])
        if len(found.rows):
            self._seen |= set(found.columns)
            self._select(self._of_rows(found.rows))
        return found.rows, found.message

    def _select(self, selection: Selection | None) -> None:
        chosen, fit = self._session.chosen, self._session.latest.fit
        if selection := selection if selection and len(selection.rows) else None:
            guides = self._seen | self._presenter.colour_guides(chosen)
            guides |= self._presenter.graph_guides(fit) if fit else set()
            self._change(guides=chosen["guides"] | guides)
        self._edit(selection=selection)

    def _on_screen(self) -> dict[str, Any]:
        # Observers get the graph on screen: waiting for a pending one would hold up the kernel.
        nodes = self._node_ids(fit.graph) if (fit := self._session.latest.fit) else []
        return {"selected_rows": self.selected_rows, "selected_nodes": nodes}

    # Labels and positions

    @property
    def labels(self) -> dict[int, str]:
        """{branch number: text}. Branches that you leave out keep their automatic labels.

        An empty text hides a label. Your own follow their rows when the graph changes.
        """
        graph, chosen = self.graph, self._session.chosen
        hidden = {at: "" for at, text in typed_labels(chosen, graph).items() if not text}
        labels: dict[int, str] = linked(
            self._presenter.labels(graph, chosen), lambda new: setattr(self, "labels", hidden | new)
        )
        return labels

    @labels.setter
    def labels(self, labels: Mapping[int, str] | None) -> None:
        graph, chosen = self.graph, self._session.chosen
        automatic, typed = (
            self._presenter.automatic_labels(graph, chosen),
            typed_labels(chosen, graph),
        )
        own = labels and {
            at: x for at, x in labels.items() if x != automatic.get(at) or x == typed.get(at)
        }
        self._edit(names=renamed(chosen, graph, own))

    @property
    def positions(self) -> Positions:
        """Each node's (x, y) in the present layout, dragged ones too. Set it to move nodes."""
        return self._laid_out() | self._dragged(self.graph_layout)

    @positions.setter
    def positions(self, positions: Any) -> None:
        fit, usual = self._fit(), list(self._laid_out().values())
        given = moved_payload(fit.graph, {} if positions is None else positions)
        moved = {node: place for node, place in given.items() if tuple(place) != usual[int(node)]}
        self._moved = self._moved | {moved_key(fit.version, self.graph_layout): moved}

    def _laid_out(self) -> Positions:
        layout = self._presenter.layout(graph := self.graph, self.graph_layout)
        return dict(zip(graph.node_ids, zip(layout["x"], layout["y"], strict=True), strict=True))

    def _dragged(self, layout: str) -> Positions:
        fit = self._fit()
        moved = self._moved.get(moved_key(fit.version, layout), {})
        return {fit.graph.node_ids[int(node)]: (x, y) for node, (x, y) in moved.items()}

    # Exports

    def to_python(self) -> str:
        """Statements that bring back this view, to run after the cell that made the widget."""
        if code := self._code_of(self._fit()):
            return code
        raise ValueError("This widget shows a finished graph, and cannot know how it was built.")

    def to_matplotlib(self, **options: Any) -> Any:
        """A Matplotlib figure of what is shown. `options` are `MapperGraph.to_matplotlib`'s."""
        fit, chosen = self._fit(), self._session.chosen
        shown = self._looks(fit, options)
        shown["labels"] = self.show_labels and self._presenter.labels(fit.graph, chosen)
        if self.fade and fit.mapper:
            shown["support"] = self._session.stability.supports(fit)
        return fit.graph.to_matplotlib(**shown | options)

    def to_html(self, path: str | PathLike[str], **options: Any) -> Path:
        """Write what is shown to one page. `options` are `MapperGraph.to_html`'s."""
        fit, chosen = self._fit(), self._session.chosen
        shown = self._looks(fit, options)
        shown.update(mapper=fit.mapper, images=self._presenter.images)
        # The page makes its own automatic labels, which must give away nothing about one row.
        shown["labels"] = self.show_labels and (typed_labels(chosen, fit.graph) or True)
        names = () if "labels" in options else in_reach(chosen)
        shown["named_rows"] = [(name.rows, name.text) for name in names]
        return to_html(fit.graph, path, **shown | options)

    def _looks(self, fit: Fit, options: Mapping[str, Any]) -> dict[str, Any]:
        chosen, layout = self._session.chosen, options.get("layout", self.graph_layout)
        # An aggregate or a palette was chosen for the colour on screen, and not for another.
        colour = {} if "color" in options else self._presenter.colour(fit, chosen)
        return (
            colour
            | chosen.pick(("min_node_size", "min_edge_weight"))
            | {
                "data": None if self.data is None else self._table,
                "text": self._presenter.texts,
                "layout": layout,
                "positions": self._dragged(layout),
                "selected": chosen["selection"],
            }
        )

    def _code_of(self, fit: Fit) -> str | None:
        if not fit.mapper:
            return None
        chosen, touched = self._session.chosen.but(**fit.chosen.pick(FIT)), set(self._touched)
        # It is `w`, unless the notebook knows it by another name.
        variables = vars(sys.modules["__main__"]).copy().items()
        variable = next((x for x, held in variables if held is self and x[0] != "_"), "w")
        if self._file and not self._file.problem:
            touched = {name for name in touched if not self._file.holds(name)}
            code = statements(chosen.but(focus=(), groups={}), touched, {}, variable)
            return f"# {self._file.path.name} brings back your settings and your work.\n{code}"
        moved = chosen["_moved"].get(moved_key(fit.version, chosen["graph_layout"]), {})
        positions = {fit.graph.node_ids[int(node)]: place for node, place in moved.items()}
        marks = {"labels": typed_labels(chosen, fit.graph), "positions": positions}
        return statements(chosen, touched, marks, variable)

    # The notebook and the viewer

    def close(self) -> None:
        """Stop the background work and remove every view."""
        if session := getattr(self, "_session", None):
            session.close()
        if shell := getattr(self, "_shell", None):
            shell.events.unregister("post_run_cell", self._after_cell)
            self._shell = None
        super().close()

    def __repr__(self) -> str:
        # An untrusted notebook shows this above the saved picture.
        return f"MapperWidget({len(self._table):,} rows)"

    def send_state(self, key: Any = None) -> None:
        # Until the comm opens, which sends everything, there is nobody to tell.
        if self.comm is None:
            return
        self._outbox.mark(self.keys if key is None else [key] if isinstance(key, str) else key)
        if key is None:  # a viewer that has just been opened is waiting for this
            self._outbox.answer(self._session.is_busy)
        else:
            self._outbox.tell()

    def set_state(self, sync_data: dict[str, Any]) -> None:
        try:
            super().set_state(sync_data)
        except ValueError as error:
            # The viewer's controls go back to what Python has.
            self._outbox.mark(sync_data.keys() & DEFAULTS.keys())
            self._outbox.post(_error=banner(error))
        finally:
            # The viewer says that it is waiting until its change is acknowledged.
            self._outbox.post(_heard=sync_data.get("_asked", self._asked))
            self._outbox.answer(self._session.is_busy)

    def _from_view(self, name: str, value: Any) -> Any:
        mapper = self._session.latest.fit and self._session.latest.fit.mapper
        value = self._menus_of.from_view(name, value, mapper and mapper.matrix_)
        chosen = self._session.chosen
        if name == "clusterer" and value is None:
            self._change(clusterer=None, pinned=(), **dict.fromkeys(chosen["pinned"]))
        elif name == "clusterer" and mapper:
            # The estimator leaves the data as it is for other clusterers, unless it is told not to.
            columns = mapper.columns_
            kept = {"standardise": columns.standardised, "features": list(columns.used) or None}
            kept = {key: kept[key] for key in kept if chosen[key] is None}
            self._change(clusterer=value, pinned=(*chosen["pinned"], *kept), **kept)
        return value

    def _answer(self, request: dict[str, Any]) -> None:
        try:
            fulfil(self, request)
        except ValueError as error:
            self._outbox.post(_error=banner(error))
        finally:
            patience = _ANSWER_SECONDS if request["do"] == "news" else 0
            self._outbox.answer(self._session.is_busy, patience)

    def _ipython_display_(self) -> None:
        if not self._shell and (shell := get_ipython()):
            self._shell = shell
            shell.events.register("post_run_cell", self._after_cell)
        self._outbox.post(_still=self._picture.name)
        self._session.settle(_DISPLAY_SECONDS)
        self._outbox.answer(self._session.is_busy)
        data, metadata = self._repr_mimebundle_() or ({}, {})
        display(data, metadata=metadata, raw=True)  # type: ignore[no-untyped-call]
        self._picture.display()
        self._outbox.is_shown = True

    def _after_cell(self, result: Any) -> None:
        self._notice_edits()
        if is_headless(self._shell):
            self._memo("still", self._session.chosen.key(*SAVED, "selection"), self._draw_still)

    def _draw_still(self) -> None:
        """With no browser to draw the picture or to ask for the graph, wait and do both here."""
        fit = self._fit()
        self._session.settle()
        self._outbox.answer(self._session.is_busy)
        self._picture.take_figure(self.to_matplotlib(), self._code_of(fit))
        self._picture.update_display()
