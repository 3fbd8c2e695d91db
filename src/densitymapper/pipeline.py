"""Chains the stages, and knows which of them a change of settings makes stale."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import wraps
from typing import Any, TypeVar

import numpy as np
from scipy.sparse import csr_array

from .arrays import Floats, read_only
from .cluster.clusterers import check_clusterer, cluster_sets
from .cluster.components import label_components
from .cluster.locate import locate
from .cluster.nodes import Nodes, make_nodes
from .cover.beta import beta_near, find_beta
from .cover.cover import Cover, Density, Extents, make_cover
from .cover.grid import shape
from .cover.sets import Sets
from .data.features import Features
from .data.lens import Lens
from .data.principal import scores_across
from .data.scale import Scale, fit_scale
from .graph import MapperGraph
from .linking.links import Links
from .linking.pruning import find_links
from .linking.steps import Steps, find_steps
from .multinerve import split_edges
from .neighbours.geometry import Geometry
from .neighbours.nearest import Neighbours, find_neighbours
from .nerve import Edges, overlaps
from .unassigned import Reason

Result = TypeVar("Result")

_SEARCH = {"spacing", "n_neighbors", "metric"}
_COVER = _SEARCH | {"n_cubes", "perc_overlap", "limits", "widening", "c_max", "kernel"}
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
    def steps(self) -> Steps:
        return find_steps(self.neighbours())

    @_stage(_SEARCH | {"separation"})
    def links(self) -> Links:
        k, separation = int(self.settings["n_neighbors"]), float(self.settings["separation"])
        return find_links(self.neighbours(), self.steps(), k, separation)

    @_stage(_COVER)
    def cover(self) -> Cover:
        return make_cover(self.scale(), self.settings)

    def prepare(self) -> None:
        """Run the stages that every cover shares, before threads or workers each would."""
        if self.settings["clusterer"] is None or self.settings["nerve"] == "multi":
            self.links()
        if self.settings["clusterer"] is None or self.settings["widening"] != "none":
            self.beta()
            self.steps()

    def _sets(self, values: Floats, beta: Callable[[], Floats]) -> Sets:
        cover = self.cover()
        if cover.widening == "none":
            return cover.sets(values, None, None)
        return cover.sets(values, beta(), Density(self.beta, self.steps().values))

    @_stage(_COVER)
    def sets(self) -> Sets:
        return self._sets(self.scale().values, self.beta)

    @_stage(_NODES)
    def nodes(self) -> Nodes:
        check_clusterer(self.settings)
        return (
            self._component_nodes() if self.settings["clusterer"] is None else self._cluster_nodes()
        )

    def _component_nodes(self) -> Nodes:
        # A bad cover is refused before the search, and the sets reuse the links' scratch memory.
        cover, links, neighbours = self.cover(), self.links(), self.neighbours()
        sets, has_steps = (
            self._sets(self.point_lens(), self.point_beta),
            len(self.steps().pairs) > 0,
        )
        labels = label_components(links, sets, cover.hearts(sets, has_steps), neighbours.k)
        weights = cover.kernel.weigh(sets.u)
        return make_nodes(sets, labels, weights, Reason.ISOLATED, neighbours.point_of_row)

    def _cluster_nodes(self) -> Nodes:
        sets = self.sets()
        weights = self.cover().kernel.weigh(sets.u)
        labels = cluster_sets(self.features.values, sets, weights, self.settings)
        return make_nodes(sets, labels, weights, Reason.NOISE)

    def edges(self, nodes: Nodes) -> Edges:
        nerve, least = self.settings["nerve"], self.settings["min_intersection"]
        edges = overlaps(nodes, least, None if nerve == "full" else shape(self.cover().grid))
        if nerve == "multi":
            return split_edges(edges, nodes, self.links(), self.neighbours().point_of_row, least)
        return edges

    def extents(self) -> Extents:
        return self.cover().extents(self.sets(), self.lens.values)

    @_stage({"metric"})
    def across(self) -> Floats | None:
        if self.settings["metric"] == "precomputed":
            return None
        return scores_across(self.features.values, self.lens.values[:, 0])

    def graph(self) -> MapperGraph:
        """For comparing settings: without what only pictures need, and with β only if asked."""
        nodes = self.nodes()
        graph = assemble(nodes, self.edges(nodes), self.lens, None, self.settings, None)
        return replace(graph, _beta=self.beta)

    def finished_graph(self) -> MapperGraph:
        nodes, index = self.nodes(), self.features.index
        return assemble(nodes, self.edges(nodes), self.lens, index, self.settings, self)

    def locate(self, values: Any, lens: Floats) -> csr_array:
        neighbours, lens = self.neighbours(), self.scale().forward(lens)
        found = neighbours.of_new_rows(values, self.scale().tamed(lens))
        sets = self._sets(lens, lambda: beta_near(neighbours, *found))
        return locate(self.nodes(), neighbours, sets, *found)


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
