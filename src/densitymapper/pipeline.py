"""Chains the stages, and knows which of them a change of settings makes stale."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import wraps
from typing import Any, TypeVar

import numpy as np
from scipy.sparse import csr_array

from .arrays import Floats, Ints, read_only
from .cluster.clusterers import check_clusterer, cluster_sets
from .cluster.locate import locate
from .cluster.nodes import Nodes, make_nodes
from .cluster.places import Places, find_places
from .cluster.reach import find_reach
from .cluster.skeleton import Skeleton, find_skeleton
from .cluster.strands import label_slots
from .cluster.survey import Survey, take_survey
from .contraction import contract
from .cover.beta import find_beta
from .cover.cover import Cover, Extents, make_cover
from .cover.grid import shape
from .cover.sets import Sets
from .cover.widening import share_needed, to_neighbours
from .data.features import Features
from .data.lens import Lens
from .data.principal import scores_across
from .data.scale import Scale, fit_scale
from .graph import MapperGraph
from .multinerve import split_edges
from .neighbours.geometry import Geometry
from .neighbours.grain import Lists, find_coded, half_steps, smooth_lists
from .neighbours.nearest import Neighbours, find_neighbours
from .nerve import Edges, overlaps
from .progress import report
from .unassigned import Reason

Result = TypeVar("Result")

_SEARCH = {"spacing", "n_neighbors", "metric"}
_COVER = _SEARCH | {"n_cubes", "perc_overlap", "limits", "widening", "c_max", "kernel"}
_SKELETON = _SEARCH | {"separation"}
_NODES = _COVER | {"clusterer", "separation", "weighted"}
_settings_of_stage: dict[str, set[str]] = {}


def _stage(settings: set[str]) -> Callable[[Callable[[Any], Result]], Callable[[Any], Result]]:
    """Run a stage when it is first needed, and keep its result while these settings stay."""

    def decorate(compute: Callable[[Any], Result]) -> Callable[[Any], Result]:
        _settings_of_stage[compute.__name__] = settings

        @wraps(compute)
        def cached(self: "Pipeline") -> Result:
            cell: list[Result] = self._cells[compute.__name__]
            if not cell:
                cell[:] = [compute(self)]
            return cell[0]

        return cached

    return decorate


def _is_same(old: Any, new: Any) -> bool:
    """By value, since each fit has its own copy of the settings. In doubt, they differ."""
    if old is new:
        return True
    if type(old) is not type(new) or isinstance(new, type):
        return False
    if hasattr(new, "get_params"):
        return _is_same(old.get_params(), new.get_params())
    if isinstance(new, dict):
        return _is_same(list(old.items()), list(new.items()))
    if isinstance(new, list | tuple):
        return len(old) == len(new) and all(map(_is_same, old, new))
    return (np.isscalar(new) or isinstance(new, np.ndarray)) and np.array_equal(old, new)


class Pipeline:
    """Never changes, but for filling its cache, so threads can share it."""

    def __init__(self, features: Features, lens: Lens, settings: Mapping[str, Any]) -> None:
        self.features, self.lens, self.settings = features, lens, dict(settings)
        self._cells: dict[str, list[Any]] = {name: [] for name in _settings_of_stage}

    def but(self, **changes: Any) -> "Pipeline":
        """With other settings, sharing every stage that does not depend on them."""
        changed = {name for name, new in changes.items() if not _is_same(self.settings[name], new)}
        other = Pipeline(self.features, self.lens, self.settings | changes)
        for name, cell in self._cells.items():
            if not changed & _settings_of_stage[name]:
                other._cells[name] = cell
        return other

    def on(self, features: Features, lens: Lens, geometry: Geometry) -> "Pipeline":
        """With the same settings, on these data. If they are the same, every stage is shared."""
        other = Pipeline(features, lens, self.settings)
        if features is self.features and np.array_equal(lens.values, self.lens.values):
            other._cells = dict(self._cells)
        other._cells["geometry"] = [geometry]  # the lens has used it, so it may hold work
        return other

    @_stage({"metric"})
    def geometry(self) -> Geometry:
        return Geometry(self.features.values, self.settings["metric"])

    @_stage({"spacing"})
    def scale(self) -> Scale:
        return fit_scale(self.lens.values, self.settings["spacing"])

    @_stage(_SEARCH)
    def neighbours(self) -> Neighbours:
        return find_neighbours(self.geometry(), self.scale(), int(self.settings["n_neighbors"]))

    @_stage(_SEARCH)
    def point_lens(self) -> Floats:
        """The scaled lens of each distinct row, with far values as they are."""
        neighbours = self.neighbours()
        if not neighbours.is_far.any():
            return neighbours.lens
        return self.scale().values.take(neighbours.space.rows, axis=0)

    @_stage(_SEARCH)
    def point_beta(self) -> Floats:
        return find_beta(self.neighbours())

    @_stage(_SEARCH)
    def beta(self) -> Floats:
        return read_only(self.point_beta().take(self.neighbours().point_of_row, axis=0))

    @_stage(_SEARCH)
    def lists(self) -> Lists:
        neighbours = self.neighbours()
        is_coded = neighbours.is_far
        if is_coded.any():
            is_coded = find_coded(neighbours, find_neighbours(self.geometry(), None, neighbours.k))
        return smooth_lists(neighbours, is_coded)

    @_stage(_SEARCH)
    def survey(self) -> Survey:
        neighbours, k = self.neighbours(), int(self.settings["n_neighbors"])
        return take_survey(self.lists(), neighbours.point_of_row, neighbours.lens, k)

    @_stage(_SKELETON)
    def skeleton(self) -> Skeleton:
        return find_skeleton(self.survey(), float(self.settings["separation"]))

    @_stage(_SKELETON)
    def reach(self) -> tuple[Floats, Floats]:
        """For the default clusterer: where each point is placed, and what it must span."""
        placed, spans = find_reach(self.skeleton(), self.neighbours().lens)
        if placed.shape[1] > 1:  # spans that meet in each column need not meet in all at once
            spans = np.maximum(spans, to_neighbours(self.neighbours()) / 2)
        return placed, spans

    @_stage(_SEARCH | {"widening"})
    def spans(self) -> Floats:
        """For any other clusterer: what each point must span."""
        neighbours = self.neighbours()
        spans: Floats = np.stack([half_steps(column) for column in neighbours.lens.T], axis=1)
        if self.settings["widening"] == "local":
            spans = np.maximum(spans, to_neighbours(neighbours) * share_needed(neighbours))
        return spans

    @_stage(_COVER)
    def cover(self) -> Cover:
        return make_cover(self.scale(), self.settings)

    def prepare(self) -> None:
        """Run the stages that every cover shares, before threads or workers each would."""
        if self.settings["clusterer"] is None:
            self.reach()
        elif self.settings["nerve"] == "multi":
            self.skeleton()
        if self.settings["clusterer"] is None or self.settings["widening"] != "none":
            self.beta()

    @_stage(_COVER)
    def sets(self) -> Sets:
        """Of the rows, for a clusterer that is handed each set by itself."""
        cover = self.cover()  # a bad cover is refused before the search
        if self.settings["widening"] == "none":
            return cover.sets(self.scale().values)
        return self._widened_sets(self.neighbours().point_of_row)

    def _widened_sets(self, points: Ints | slice) -> Sets:
        cover, values, spans = self.cover(), self.point_lens()[points], self.spans()[:, :, points]
        if self.settings["widening"] == "local":
            return cover.sets(values, spans)
        return cover.sets(values, spans, cover.sigmoid(self.point_beta()[points], self.beta()))

    @_stage(_COVER | _SKELETON)
    def point_sets(self) -> Sets:
        """Of the points, for the default clusterer."""
        cover = self.cover()
        if self.settings["widening"] == "local":
            return cover.sets(*self.reach())
        if self.settings["widening"] == "none":
            return cover.sets(self.point_lens())
        return self._widened_sets(slice(None))

    @_stage(_COVER | _SKELETON)
    def places(self) -> tuple[Places, Ints]:
        sets = self.point_sets()
        return find_places(self.skeleton(), sets)

    @_stage(_NODES)
    def nodes(self) -> Nodes:
        check_clusterer(self.settings)
        return self._strand_nodes() if self.settings["clusterer"] is None else self._cluster_nodes()

    def _strand_nodes(self) -> Nodes:
        sets, point_of_row = self.point_sets(), self.neighbours().point_of_row
        skeleton, places = self.skeleton(), self.places()
        labels = label_slots(skeleton, sets, *places)
        report("Clustering")
        reasons = np.where(self.lists().unit_of_point < 0, Reason.CODED_LENS, Reason.ISOLATED)
        return make_nodes(sets, labels, self.cover().kernel.weigh(sets.u), reasons, point_of_row)

    def _cluster_nodes(self) -> Nodes:
        sets = self.sets()
        weights = self.cover().kernel.weigh(sets.u)
        labels = cluster_sets(self.features.values, sets, weights, self.settings)
        return make_nodes(sets, labels, weights, Reason.NOISE)

    def edges(self, nodes: Nodes) -> Edges:
        nerve, least = self.settings["nerve"], self.settings["min_intersection"]
        edges = overlaps(nodes, least, None if nerve == "full" else shape(self.cover().grid))
        is_own = self.settings["clusterer"] is None and len(self.lens.names) == 1
        if nerve == "multi" or (nerve == "auto" and is_own):
            skeleton = self.skeleton()
            cells = np.where(skeleton.is_core, skeleton.cells, -1)[self.neighbours().point_of_row]
            return split_edges(edges, nodes, self.places()[0], skeleton.near, cells, least)
        return edges

    @_stage(_NODES | {"nerve", "min_intersection"})
    def nerve(self) -> tuple[Nodes, Edges]:
        nodes = self.nodes()
        edges = self.edges(nodes)
        if self.settings["widening"] != "local":
            return nodes, edges
        return contract(nodes, edges, len(self.lens.names) > 1 or self.settings["nerve"] == "full")

    def extents(self) -> Extents:
        if self.settings["clusterer"] is not None:
            return self.cover().extents(self.sets(), self.lens.values)
        return self.cover().extents(
            self.point_sets(), self.lens.values[self.neighbours().space.rows]
        )

    @_stage({"metric"})
    def across(self) -> Floats | None:
        if self.settings["metric"] == "precomputed":
            return None
        return scores_across(self.features.values, self.lens.values[:, 0])

    def graph(self) -> MapperGraph:
        """For comparing settings: without what only pictures need, and with β only if asked."""
        graph = assemble(*self.nerve(), self.lens, None, self.settings, None)
        return replace(graph, _beta=self.beta)

    def finished_graph(self) -> MapperGraph:
        return assemble(*self.nerve(), self.lens, self.features.index, self.settings, self)

    def locate(self, values: Any, lens: Floats) -> csr_array:
        neighbours, lens = self.neighbours(), self.scale().forward(lens)
        found = neighbours.of_new_rows(values, self.scale().tamed(lens))
        return locate(self.nerve()[0], neighbours, self.cover().sets(lens), *found)


def assemble(
    nodes: Nodes,
    edges: Edges,
    lens: Lens,
    index: Any,
    settings: Mapping[str, Any],
    source: Pipeline | None,
) -> MapperGraph:
    sizes = np.diff(nodes.rows.indptr)
    beta: Floats | Callable[[], Floats] | None = None
    if source:
        # Plain Mapper with a clusterer needs no neighbours, so it finds them only if β is read.
        is_plain = settings["widening"] == "none" and settings["clusterer"] is not None
        beta = source.beta if is_plain else source.beta()
    return MapperGraph(
        node_ids=nodes.ids,
        node_sets=nodes.sets,
        node_starts=nodes.rows.indptr,
        node_rows=nodes.rows.indices,
        edges=edges.ends,
        edge_weights=edges.weights,
        edge_shared=edges.shared,
        edge_jaccard=edges.shared / (sizes[edges.ends].sum(axis=1) - edges.shared),
        unassigned=nodes.unassigned,
        lens=lens,
        index=index,
        settings=dict(settings),
        extents=source.extents() if source else None,
        across=source.across() if source else None,
        _beta=beta,
        _parallel_rows=edges.parallel_rows,
    )
