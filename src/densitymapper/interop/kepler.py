"""The density cover and its nerve, as plug-ins for `KeplerMapper.map`."""

from collections.abc import Callable, Mapping, Sequence
from hashlib import blake2b
from itertools import chain, product
from typing import Any

import numpy as np
from scipy.sparse import csr_array, vstack

from ..arrays import Floats, Ints
from ..cover.sets import Sets
from ..data.distances import check_fitted_matrix
from ..data.features import Features, read_features
from ..data.lens import to_lens
from ..estimator import DensityMapper
from ..nerve import Edges
from ..pipeline import Pipeline
from ..settings import read_settings
from .dictionary import links_and_simplices
from .imported import connect, read_nodes, weighted

Members = Mapping[Any, Sequence[Any]]


class DensityCover:
    """A KeplerMapper cover whose sets widen where X is sparse.

    `dm.KeplerMapper` picks its nerve by itself. To kmapper's own `map`, pass `nerve=cover.nerve()`.

    Parameters
    ----------
    X : array, sparse matrix, table or AnnData, optional
        The rows in which density is measured, in the order that `map` gets them. Without it,
        `dm.KeplerMapper` supplies its own X; kmapper's `map` hands a cover only the lens, so that
        is measured.
    n_cubes, perc_overlap, limits, spacing, widening, c_max, kernel, n_neighbors, metric
        As for `DensityMapper`, but n_cubes cannot be "auto".
    verbose : int
        Accepted as `kmapper.Cover` accepts it. This cover prints nothing.

    Attributes
    ----------
    centers_, radius_, bounds_, inset_, inner_range_, di_
        As for `kmapper.Cover`, and None until it is fitted. They describe the base intervals.
        Under spacing="quantile", the three lengths are shares of the rows.
    beta_ : array of rows × lens columns
    """

    def __init__(
        self,
        X: Any = None,
        n_cubes: Any = 20,
        perc_overlap: Any = 0.3,
        *,
        limits: Any = None,
        spacing: str = "uniform",
        widening: str = "local",
        c_max: float = 3.0,
        kernel: str | Callable[[Any], Any] = "gaussian",
        n_neighbors: int = 15,
        metric: str | Callable[..., float] = "euclidean",
        verbose: int = 0,
    ) -> None:
        if _is_count_of_cubes(X):
            overlap = f", perc_overlap={n_cubes!r}" * (np.asarray(n_cubes).dtype.kind == "f")
            raise ValueError(
                "Unlike kmapper.Cover, DensityCover takes the data as its first argument, so name "
                f"the others: DensityCover(n_cubes={X!r}{overlap})."
            )
        self.n_cubes = n_cubes
        self.perc_overlap = perc_overlap
        self.limits = limits
        self.spacing = spacing
        self.widening = widening
        self.c_max = c_max
        self.kernel = kernel
        self.n_neighbors = n_neighbors
        self.metric = metric
        self.verbose = verbose
        self.centers_: Any = None
        self.radius_: Any = None
        self.bounds_: Any = None
        self.inset_: Any = None
        self.inner_range_: Any = None
        self.di_: Any = None
        self._has_own_rows = X is not None
        self._features: Features | None = None
        self._metric_of_map: str | None = None
        if X is not None:
            self._features = read_features(X, has_ids=str(metric) != "precomputed")
        self._pipeline: Pipeline | None = None
        self._notes: dict[bytes, tuple[bytes, Edges | None]] = {}  # a graph's fit and edges
        self._settings()

    def measure(self, X: Any, precomputed: bool) -> None:
        """Take the rows that `dm.KeplerMapper.map` was given, unless the cover has its own."""
        if not self._has_own_rows:
            self._metric_of_map = "precomputed" if precomputed else None
            is_vector = getattr(X, "ndim", 2) == 1
            rows = np.asarray(X)[:, None] if is_vector else X
            self._features = read_features(rows, has_ids=not precomputed)

    def _settings(self) -> dict[str, Any]:
        defaults = DensityMapper().get_params()
        own = {name: vars(self).get(name, value) for name, value in defaults.items()}
        settings = read_settings(own | {"metric": self._metric_of_map or self.metric})
        # A cover's sets are for a clusterer that it never sees.
        settings |= {"clusterer": "unknown", "nerve": "adjacent"}
        if isinstance(self.n_cubes, str):
            raise ValueError(
                'n_cubes="auto" needs the clusterer, which a cover never sees. Fit '
                'DensityMapper(n_cubes="auto", clusterer=...) and pass its n_cubes_.'
            )
        # Plain Mapper's cover never measures X, so how it would be read is no matter.
        precomputed = settings["metric"] == "precomputed"
        if self._features and (precomputed or self.widening != "none"):
            check_fitted_matrix(self._features.values, precomputed)
        return settings

    @property
    def pipeline(self) -> Pipeline:
        """The fitted stages, for the nerve and `from_kmapper`."""
        if self._pipeline is None:
            raise ValueError("This cover is not fitted yet. Pass it to KeplerMapper.map first.")
        return self._pipeline

    @property
    def beta_(self) -> Floats:
        """β as rows × lens columns."""
        return self.pipeline.beta()

    def fit(self, data: Any) -> list[Floats]:
        """Fit on KeplerMapper's [id, lens] for each row, and return the centre of each cube.

        Ids that number the rows from 0 are positions in X. With any others, the order is X's.
        """
        data = np.asarray(data)
        if data.ndim != 2 or data.shape[1] < 2:
            raise ValueError("data must hold an id for each row of X, then its lens columns.")
        if np.array_equal(np.sort(data[:, 0]), np.arange(len(data))):
            data = data[np.argsort(data[:, 0])]
        features = self._features
        lens = to_lens(data[:, 1:], features.values if features else data)
        features = features or Features(lens.values)
        if (last := self._pipeline) and last.features is features:
            pipeline = last.on(features, lens, last.geometry()).but(**self._settings())
        else:
            pipeline = Pipeline(features, lens, self._settings())
        pipeline.sets()
        self._pipeline, self._ids = pipeline, data[:, 0].copy()

        cover = pipeline.cover()
        back, counts = cover.scale.back, np.array([len(axis.centres) for axis in cover.grid])
        centres = [back(axis.centres, j) for j, axis in enumerate(cover.grid)]
        self.centers_ = list(np.array(list(product(*centres))))
        self.radius_ = np.array([axis.radius for axis in cover.grid])
        bounds = np.array([axis.bounds for axis in cover.grid])
        self.inner_range_ = (counts - 1) / counts * np.ptp(bounds, axis=1)
        self.inset_ = (np.ptp(bounds, axis=1) - self.inner_range_) / 2
        self.bounds_ = tuple(np.array([back(ends, j) for j, ends in enumerate(bounds)]).T)
        self.di_ = np.arange(1, data.shape[1])
        return list(self.centers_)

    def transform(self, data: Any, centers: Any = None) -> list[Floats]:
        """The rows of `data` in each cube, or in those with these `centers`.

        Empty cubes stay, so that node ids are grid indices. Fitted rows have their own reach;
        others lie in the cubes whose base intervals hold them.
        """
        data = np.asarray(data)
        cover, lens = self.pipeline.cover(), self._lens_of(data[:, 1:])
        fitted = self._fitted_rows(data[:, 0], lens)
        old, new = np.flatnonzero(fitted >= 0), np.flatnonzero(fitted < 0)
        scaled = cover.scale.forward(lens)
        parts = [_as_matrix(self.pipeline.sets())[fitted[old]]]
        if len(new):
            parts.append(_as_matrix(cover.base_sets(scaled[new])))
        held = vstack(parts, format="csr")[np.argsort(np.r_[old, new])].tocsc()
        cubes = np.split(held.indices, held.indptr[1:-1])
        if centers is not None and len(centers):
            known = {tuple(centre): rows for centre, rows in zip(self.centers_, cubes, strict=True)}
            cubes = [
                known[tuple(centre)] if tuple(centre) in known else self._box(scaled, centre)
                for centre in np.reshape(centers, (len(centers), -1))
            ]
        return [data[rows] for rows in cubes]

    def transform_single(self, data: Any, center: Any, i: int = 0) -> Floats:
        """The rows of `data` in the cube with this centre. `i` is ignored."""
        return self.transform(data, [center])[0]

    def _lens_of(self, values: Any) -> Floats:
        if values.shape[1] != len(self.di_):
            raise ValueError(
                f"Got {values.shape[1]} lens value(s) for a row, but the lens has {len(self.di_)}. "
                "transform takes each row after its id, and find takes one without its row id."
            )
        return to_lens(values, values).values

    def _fitted_rows(self, ids: Any, lens: Floats) -> Ints:
        """The fitted row that has each id and lens value; -1 where there is none."""
        known, fitted_lens = self._ids, self.pipeline.lens.values
        if np.array_equal(ids, known):
            rows = np.arange(len(ids))
        else:
            order = np.argsort(known, kind="stable")
            rows = order[np.searchsorted(known[order], ids).clip(max=len(known) - 1)]
        return np.where((known[rows] == ids) & (fitted_lens[rows] == lens).all(axis=1), rows, -1)

    def _box(self, scaled: Floats, centre: Floats) -> Ints:
        middle = self.pipeline.scale().forward(centre[None])
        is_inside = (scaled >= middle - self.radius_) & (scaled <= middle + self.radius_)
        return np.flatnonzero(is_inside.all(axis=1))

    def fit_transform(self, data: Any) -> list[Floats]:
        """`fit`, then `transform`."""
        self.fit(data)
        return self.transform(data)

    def find(self, data_point: Any) -> list[int]:
        """The cubes whose base intervals hold a lens value."""
        cover = self.pipeline.cover()
        values = cover.scale.forward(self._lens_of(np.reshape(data_point, (1, -1))))
        found: list[int] = cover.base_sets(values).set_of_slot.tolist()
        return found

    def nerve(self, nerve: str = "adjacent", min_intersection: int = 1) -> "DensityNerve":
        """The nerve to pass to `map` with this cover. Its parameters are `DensityMapper`'s."""
        return DensityNerve(self, nerve, min_intersection)

    def remember(self, nodes: Members, links: Members, edges: Edges | None) -> None:
        """Note that a graph was built with the cover as it is now, and its edges if ours."""
        self._notes[_digest_of_graph(nodes, links)] = self._digest_of_fit(), edges

    def edges_of(self, graph: Mapping[str, Any]) -> Edges | None:
        """As `remember` was given them."""
        return self._notes.get(_digest_of_graph(graph["nodes"], graph["links"]), (b"", None))[1]

    def could_have_built(self, graph: Mapping[str, Any]) -> bool:
        """False if the graph's settings, or the cover's notes, show another fit."""
        meta, settings = graph.get("meta_data", {}), self.pipeline.settings
        named = [name for name in ("n_cubes", "perc_overlap") if name in meta]
        noted = self._notes.get(_digest_of_graph(graph["nodes"], graph["links"]))
        is_alike = all(np.array_equal(meta[name], settings[name]) for name in named)
        return is_alike and (noted is None or noted[0] == self._digest_of_fit())

    def _digest_of_fit(self) -> bytes:
        sets = self.pipeline.sets()
        return _digest(sets.set_of_slot, self.pipeline.cover().kernel.weigh(sets.u))

    def __repr__(self) -> str:
        shown = ("n_cubes", "perc_overlap", "widening")
        return f"DensityCover({', '.join(f'{name}={getattr(self, name)!r}' for name in shown)})"


def _is_count_of_cubes(X: Any) -> bool:
    """One whole number, or one for each of a few lens columns."""
    counts = X if isinstance(X, list | tuple) and 0 < len(X) < 10 else [X]
    return all(isinstance(count, int | np.integer) for count in counts)


def _as_matrix(sets: Sets) -> csr_array:
    """Rows × cubes."""
    held = (np.ones(len(sets.set_of_slot), bool), sets.set_of_slot, sets.starts)
    return csr_array(held, (len(sets.starts) - 1, int(np.prod(sets.shape))))


def _digest_of_graph(nodes: Members, links: Members) -> bytes:
    rows = np.fromiter(chain.from_iterable(nodes.values()), np.int32)
    return _digest(rows, np.array(repr([list(nodes), dict(links)])))


def _digest(*arrays: Any) -> bytes:
    return blake2b(b"".join(array.tobytes() for array in arrays)).digest()


class DensityNerve:
    """Reads its cover when `map` calls it, since that is fitted after the nerve is made."""

    def __init__(self, cover: DensityCover, nerve: str, min_intersection: int) -> None:
        read_settings({"nerve": nerve, "min_intersection": min_intersection})
        self.cover, self.nerve, self.min_intersection = cover, nerve, min_intersection

    def compute(
        self, nodes: Mapping[str, Sequence[int]]
    ) -> tuple[dict[str, list[str]], list[list[str]]]:
        """KeplerMapper's links and simplices."""
        pipeline = self.cover.pipeline.but(nerve=self.nerve, min_intersection=self.min_intersection)
        remedy = "Give map a cover and that same cover's nerve()."
        read = weighted(read_nodes(nodes, pipeline.features.n_rows), pipeline, remedy)
        edges = connect(read, pipeline)
        links, simplices = links_and_simplices(read.ids, edges.ends)
        self.cover.remember(nodes, links, None if self.nerve == "full" else edges)
        return links, simplices

    def __repr__(self) -> str:
        return f"DensityNerve({self.nerve!r}, min_intersection={self.min_intersection})"
