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
from .neighbours.relation import hides_features
from .nerve import Edges, overlaps
from .progress import report
from .skeleton.constants import CLOUD
from .skeleton.joining import nodes_at, sew
from .skeleton.level import Level, cells_alone, find_level
from .skeleton.places import Places, find_places, label_slots
from .skeleton.reach import find_reach
from .skeleton.skeleton import Skeleton, find_skeleton
from .skeleton.survey import take_survey
from .skeleton.unfolding import unfold
from .unassigned import Reason

Result = TypeVar("Result")

_SEARCH = {"spacing", "n_neighbors", "metric"}
_COVER = _SEARCH | {"n_cubes", "perc_overlap", "limits", "widening", "c_max", "kernel"}
_LEVEL = _SEARCH | {"separation", "n_branches", "clusterer"}
_NODES = _COVER | _LEVEL | {"weighted"}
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
    """Never changes, but for filling its cache, so threads can share it.

    If it `unfolds`, the search is in the features alone, and the lens comes from what that finds.
    `lens` then serves only for curves and sheets, whose shape any lens shows.
    """

    def __init__(
        self, features: Features, lens: Lens, settings: Mapping[str, Any], unfolds: bool = False
    ) -> None:
        self.features, self._lens, self.settings = features, lens, dict(settings)
        self.unfolds = unfolds
        self._cells: dict[str, list[Any]] = {name: [] for name in _settings_of_stage}

    def but(self, **changes: Any) -> "Pipeline":
        """With other settings, sharing every stage that does not depend on them."""
        changed = {name for name, new in changes.items() if not _is_same(self.settings[name], new)}
        other = Pipeline(self.features, self._lens, self.settings | changes, self.unfolds)
        for name, cell in self._cells.items():
            if not changed & _settings_of_stage[name]:
                other._cells[name] = cell
        return other

    def on(
        self, features: Features, lens: Lens, geometry: Geometry, unfolds: bool = False
    ) -> "Pipeline":
        """With the same settings, on these data. If they are the same, every stage is shared."""
        other = Pipeline(features, lens, self.settings, unfolds)
        is_same = features is self.features and unfolds == self.unfolds
        if is_same and np.array_equal(lens.values, self._lens.values):
            other._cells = dict(self._cells)
        other._cells["geometry"] = [geometry]  # the lens has used it, so it may hold work
        return other

    @_stage({"metric"})
    def geometry(self) -> Geometry:
        return Geometry(self.features.values, self.settings["metric"])

    @_stage(_SEARCH)
    def search(self) -> Neighbours:
        scale = None if self.unfolds else self.scale()
        return find_neighbours(self.geometry(), scale, int(self.settings["n_neighbors"]))

    @_stage(_SEARCH)
    def unfolded(self) -> Lens | None:
        if not self.unfolds or self.skeleton().is_thin.all():
            return None
        values = unfold(self.skeleton())[self.unit_of_row()]
        return Lens(read_only(values[:, None]), ("position along the data",), ("number",))

    @property
    def lens(self) -> Lens:
        return self.unfolded() or self._lens

    @_stage(_SEARCH)
    def scale(self) -> Scale:
        return fit_scale(self.lens.values, self.settings["spacing"])

    @_stage(_SEARCH)
    def neighbours(self) -> Neighbours:
        """The search, with the lens of each point."""
        if not self.unfolds:
            return self.search()
        given = self.scale().values[self.search().space.rows]
        lens = self.scale().tamed(given)
        return replace(self.search(), lens=lens, is_far=(lens != given).any(axis=1))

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
        joined = self.search()
        is_coded, is_noise = joined.is_far, hides_features(joined, CLOUD)
        if not (is_noise or is_coded.any()):
            return smooth_lists(joined, is_coded)
        alone = find_neighbours(self.geometry(), None, joined.k)
        is_coded = find_coded(joined, alone) if is_coded.any() else is_coded
        if is_coded.any() or not is_noise:
            return smooth_lists(joined, is_coded)
        lists = smooth_lists(alone, alone.is_far)
        twins = alone.point_of_row[joined.space.rows]
        return lists._replace(unit_of_point=lists.unit_of_point[twins])

    @_stage(_SEARCH)
    def unit_of_row(self) -> Ints:
        return self.lists().unit_of_point[self.search().point_of_row]

    @_stage(_SEARCH)
    def row_of_unit(self) -> Ints:
        """That of its last point, whose lens a level takes for the unit's."""
        rows = np.zeros(len(self.lists().positions) + 1, np.intp)
        rows[self.lists().unit_of_point] = self.search().space.rows
        return rows

    @_stage(_SEARCH)
    def skeleton(self) -> Skeleton:
        k = int(self.settings["n_neighbors"])
        points = self.search().point_of_row
        return find_skeleton(take_survey(self.lists(), points, self.geometry(), k))

    @_stage(_LEVEL)
    def level(self) -> Level:
        if self.settings["clusterer"] is not None:  # only the multinerve asks
            return cells_alone(self.skeleton(), self.neighbours().lens)
        separation, n_branches = self.settings["separation"], self.settings["n_branches"]
        return find_level(self.skeleton(), self.neighbours().lens, float(separation), n_branches)

    @_stage(_LEVEL)
    def reach(self) -> tuple[Floats, Floats]:
        """For the default clusterer: where each point is placed, and what it must span."""
        placed, spans = find_reach(self.level())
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
            self.level()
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

    @_stage(_COVER | _LEVEL)
    def point_sets(self) -> Sets:
        """Of the points, for the default clusterer."""
        cover = self.cover()
        if self.settings["widening"] == "local":
            return cover.sets(*self.reach())
        if self.settings["widening"] == "none":
            return cover.sets(self.point_lens())
        return self._widened_sets(slice(None))

    @_stage(_COVER | _LEVEL)
    def places(self) -> tuple[Places, Ints]:
        sets = self.point_sets()
        return find_places(self.level(), sets)

    @_stage(_NODES)
    def nodes(self) -> Nodes:
        check_clusterer(self.settings)
        return self._own_nodes() if self.settings["clusterer"] is None else self._cluster_nodes()

    def _own_nodes(self) -> Nodes:
        sets, point_of_row = self.point_sets(), self.neighbours().point_of_row
        labels = label_slots(self.level(), *self.places())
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
            level = self.level()
            cells = np.where(level.is_core, level.cells, -1)[self.neighbours().point_of_row]
            return split_edges(edges, nodes, self.places()[0], level.near, cells, least)
        return edges

    def contracted(self, nodes: Nodes, edges: Edges) -> tuple[Nodes, Edges]:
        if self.settings["widening"] != "local":
            return nodes, edges
        return contract(nodes, edges, len(self.lens.names) > 1 or self.settings["nerve"] == "full")

    @_stage(_NODES | {"nerve", "min_intersection"})
    def nerve(self) -> tuple[Nodes, Edges]:
        nodes, edges = self.contracted(self.nodes(), self.edges(self.nodes()))
        if self.settings["clusterer"] is not None:
            return nodes, edges
        least = self.settings["min_intersection"]
        pairs = nodes_at(seams := self.level().seams, nodes, self.row_of_unit())
        return sew(seams, pairs, nodes, edges, self.unit_of_row(), least)

    @_stage(_LEVEL)
    def row_branches(self) -> Ints:
        return self.level().branches[self.neighbours().point_of_row]

    def _with_branches(self, graph: MapperGraph) -> MapperGraph:
        if self.settings["clusterer"] is not None:
            return graph
        pairs = np.sort(nodes_at(self.level().contacts, self.nerve()[0], self.row_of_unit()))
        contacts = np.unique(pairs[pairs[:, 0] >= 0], axis=0)
        return replace(graph, contacts=contacts, _row_branches=self.row_branches())

    def extents(self) -> Extents:
        if self.settings["clusterer"] is not None:
            return self.cover().extents(self.sets(), self.lens.values)
        return self.cover().extents(
            self.point_sets(), self.lens.values[self.neighbours().space.rows]
        )

    @_stage(_SEARCH)
    def across(self) -> Floats | None:
        if self.settings["metric"] == "precomputed":
            return None
        return scores_across(self.features.values, self.lens.values[:, 0])

    def graph(self) -> MapperGraph:
        """For comparing settings: without what only pictures need, and with β only if asked."""
        graph = assemble(*self.nerve(), self.lens, None, self.settings, None)
        return self._with_branches(replace(graph, _beta=self.beta))

    def finished_graph(self) -> MapperGraph:
        graph = assemble(*self.nerve(), self.lens, self.features.index, self.settings, self)
        return self._with_branches(graph)

    def locate(self, values: Any, lens: Floats, is_lens_given: bool) -> csr_array:
        neighbours, lens = self.neighbours(), self.scale().forward(lens)
        joined = None if self.unfolds else self.scale().tamed(lens)
        positions, distances = neighbours.of_new_rows(values, joined)
        distances[neighbours.are_unrelated(values, positions)] = np.inf
        if self.unfolded() and not is_lens_given:
            lens = neighbours.lens[positions[:, 0]]
        return locate(self.nerve()[0], neighbours, self.cover().sets(lens), positions, distances)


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
