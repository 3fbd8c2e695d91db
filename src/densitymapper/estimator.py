"""`DensityMapper`: density-based Mapper as a scikit-learn estimator."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from scipy.sparse import csr_array, issparse
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils.validation import check_is_fitted

from .arrays import Floats, Ints, offsets, read_only
from .data.choice import Columns
from .data.features import require_two_dimensions
from .data.table import as_table
from .graph import among_all_rows
from .pipeline import Pipeline
from .preparing import Prepared, Request, check, prepare
from .settings import read_settings, suggesting_names
from .topology.branches import row_branches
from .tuning.resolution import Choice, choose_resolution
from .tuning.support import Support, support
from .tuning.sweep import Cell, Sweep, sweep

if TYPE_CHECKING:
    from .topology.reeb import ReebDistance

_FIT_ARGUMENTS = ("lens", "color", "rows")


class DensityMapper(ClusterMixin, BaseEstimator):  # type: ignore[misc]
    """Mapper whose resolution follows the density of the data.

    Parameters
    ----------
    n_cubes : int, one int for each lens column, or "auto"
        The number of base intervals. "auto" picks one at which the graph is stable.
    perc_overlap : float in [0, 1), or one for each lens column
        The share of each base interval that overlaps the next.
    features : column names, a matrix or table with the same rows, or a key of `obsm`, optional
        What distances are measured in. None takes a table's measurements and Booleans, and leaves
        out ids, labels, dates and text. A category counts if it is named here. One column may
        hold a vector in each row, and an AnnData's genes can be named as columns.
    standardise : bool, optional
        Scale each feature to unit variance. None does so for a table whose columns are in
        different units, unless there is a `clusterer` or the metric is not one of lengths.
    limits : (least, most) for each lens column, optional
        The range to cover. None or an infinite end follows the data.
    spacing : "uniform" or "quantile"
        "quantile" covers the lens's ranks, which suits a heavy-tailed lens.
    widening : "local", "sigmoid" or "none"
        How a row's reach grows with β. "none" is plain Mapper.
    c_max : float
        The greatest widening under "sigmoid".
    kernel : "gaussian", "square" or a function of u
        Weighs a row by its distance from a set's centre.
    n_neighbors : int
        The neighbourhood behind β and the default clusterer.
    metric : str or function
        One of scikit-learn's metrics, or "precomputed". A `clusterer` keeps its own.
    clusterer : object with `fit_predict`, optional
        None cuts the neighbour graph at its necks, which needs no radius.
    separation : float
        Where the default clusterer's hierarchy is cut. At 1, the branches are the finest that the
        data supports. At 0, all that touches is one branch. Above 1, branches may be chance.
    n_branches : int, optional
        Cuts the hierarchy at about this many branches, in place of `separation`.
    weighted : bool
        Pass the kernel to `clusterer` as `sample_weight`.
    nerve : "auto", "adjacent", "multi" or "full"
        Which nodes that share rows get an edge, and how many. "auto" is "multi" for the default
        clusterer on one lens column, and "adjacent" otherwise.
    min_intersection : int
        The fewest shared rows that make an edge.
    n_jobs : int, optional
        joblib workers for `clusterer` and for `sweep`.

    Attributes
    ----------
    graph_ : MapperGraph
    labels_ : the number of each row's branch, or -1 for a row in no node
    columns_ : which columns are features, which were left out and why; prints as one line
    feature_names_in_ : the names of the features, if they are a table's columns
    rows_ : the positions of the rows that were fitted
    matrix_ : their features as measured: encoded, scaled and with gaps filled
    beta_ : array with the shape of the lens
    n_cubes_ : the `n_cubes` used
    auto_ : what n_cubes="auto" chose and how stable that was; otherwise None
    """

    @suggesting_names
    def __init__(
        self,
        n_cubes: Any = "auto",
        perc_overlap: Any = 0.3,
        *,
        features: Any = None,
        standardise: bool | None = None,
        limits: Any = None,
        spacing: str = "uniform",
        widening: str = "local",
        c_max: float = 3.0,
        kernel: str | Callable[[Any], Any] = "gaussian",
        n_neighbors: int = 15,
        metric: str | Callable[..., float] = "euclidean",
        clusterer: Any = None,
        separation: float = 1.0,
        n_branches: int | None = None,
        weighted: bool = False,
        nerve: str = "auto",
        min_intersection: int = 1,
        n_jobs: int | None = None,
    ) -> None:
        self.n_cubes = n_cubes
        self.perc_overlap = perc_overlap
        self.features = features
        self.standardise = standardise
        self.limits = limits
        self.spacing = spacing
        self.widening = widening
        self.c_max = c_max
        self.kernel = kernel
        self.n_neighbors = n_neighbors
        self.metric = metric
        self.clusterer = clusterer
        self.separation = separation
        self.n_branches = n_branches
        self.weighted = weighted
        self.nerve = nerve
        self.min_intersection = min_intersection
        self.n_jobs = n_jobs

    def fit(
        self, X: Any, y: Any = None, lens: Any = None, *, color: Any = None, rows: Any = None
    ) -> Self:
        """Build the graph of X.

        Parameters
        ----------
        X : a table, array, sparse matrix or AnnData
        y : ignored
        lens : optional
            What the data is sliced along: a column, values, a function of X, a transformer, an
            outlier detector, a `Pseudotime`, or a name such as "eccentricity", "density", "norm",
            "spectral" or "pc2". A list of names gives several columns. Without it, the lens is each
            row's position along the data, from one end. For a curve or a sheet, and beside a
            `clusterer`, it is the first principal component.
        color : a column, optional
            The column that the picture will be coloured by. If it holds a few whole numbers, it is
            taken for a label, and is no feature.
        rows : positions or a mask, optional
            Fit these rows alone. The graph still numbers rows by their positions in X.
        """
        if lens is None and _looks_like_a_lens(y):
            message = "fit's second argument is y, which is ignored. For a lens, use lens=."
            warnings.warn(message, stacklevel=2)
        settings = read_settings(self.get_params(deep=False))
        prepared = prepare(self._request(X, settings, lens=lens, color=color, rows=rows))
        self._finish(prepared, Pipeline(prepared.features, prepared.lens, settings))
        self._features_read = self.features
        return self

    def fit_predict(self, X: Any, y: Any = None, lens: Any = None, **arguments: Any) -> Ints:
        """`fit`, with the same parameters, and then `labels_`."""
        return self.fit(X, y, lens, **arguments).labels_

    def check(self, X: Any, lens: Any = None, *, color: Any = None) -> Columns:
        """Which columns `fit` would use. It refuses bad data as `fit` does, but is quick."""
        settings = read_settings(self.get_params(deep=False))
        return check(self._request(X, settings, lens=lens, color=color))

    def _request(self, X: Any, settings: dict[str, Any], **arguments: Any) -> Request:
        require_two_dimensions(X)
        request = Request(as_table(X), [], **_bearing_on_data(settings))
        return request.but(features=self.features, **arguments)

    def update(self, **changes: Any) -> Self:
        """Change parameters, or `fit`'s `lens`, `color` or `rows`, and redo only what they touch.

        The result equals a fresh fit. If it fails, the estimator stays as it was.
        """
        check_is_fitted(self)
        arguments = {name: changes.pop(name) for name in _FIT_ARGUMENTS if name in changes}
        settings = read_settings(self.get_params(deep=False) | changes)
        features = changes.get("features", self.features)
        prepared, bearing = self._prepared, _bearing_on_data(settings)
        # set_params may have replaced the features, and a list of names may have changed in place.
        names, table = prepared.request.features, prepared.request.table
        is_stale = features is not self._features_read or (
            isinstance(names, list) and names != table.resolve(features)
        )
        if "features" in changes or is_stale:
            arguments["features"] = features
        if arguments or any(getattr(prepared.request, x) != bearing[x] for x in bearing):
            prepared = prepare(replace(prepared.request, **bearing).but(**arguments), prepared)
        self._finish(prepared, self._pipeline.but(**settings))
        self._features_read = features
        for name, value in changes.items():
            setattr(self, name, value)
        return self

    def _finish(self, prepared: Prepared, pipeline: Pipeline) -> None:
        pipeline = pipeline.on(
            prepared.features, prepared.lens, prepared.geometry, prepared.request.unfolds
        )
        choice: Choice | None = None
        if isinstance(pipeline.settings["n_cubes"], str):
            choice = choose_resolution(pipeline)
            pipeline = pipeline.but(n_cubes=choice.n_cubes)
        graph = replace(pipeline.finished_graph(), columns=prepared.columns)
        self.graph_ = among_all_rows(graph, prepared.rows, prepared.set_aside)
        self.auto_, self.n_cubes_ = choice, pipeline.settings["n_cubes"]
        self.columns_, self.n_features_in_ = prepared.columns, prepared.columns.n_features
        self.rows_: Ints = prepared.rows
        self._prepared: Prepared = prepared
        self._pipeline: Pipeline = pipeline

    @property
    def labels_(self) -> Ints:
        """The number of each row's branch, as in `graph_.branches()`; -1 for a row in no node."""
        check_is_fitted(self)
        return row_branches(self.graph_)

    @property
    def feature_names_in_(self) -> Any:
        """The names of the columns that built the graph, if the features were a table."""
        if not self._prepared.request.feature_table.has_names:
            raise AttributeError("The features were a matrix, so they have no names.")
        return np.array(self.columns_.used, object)

    @property
    def matrix_(self) -> Any:
        """The features as they were fitted: encoded, scaled, and with gaps filled."""
        check_is_fitted(self)
        values = self._prepared.features.values
        return values.copy() if issparse(values) else read_only(values.view())

    @property
    def beta_(self) -> Floats:
        """β of each row: a vector, or rows × columns for a lens that was a matrix."""
        check_is_fitted(self)
        beta = self.graph_.beta
        assert beta is not None
        return beta if beta.shape[1] > 1 or self._prepared.request.is_matrix_lens else beta[:, 0]

    def locate(self, X: Any, lens: Any = None) -> csr_array:
        """Sparse rows × nodes: the nodes that new rows fall in. A row far from the data has none.

        `lens` is needed only if the fitted lens was given as values.
        """
        check_is_fitted(self)
        rows, n_rows, values, read = self._prepared.read_new(X, lens)
        if not len(rows):
            return csr_array((n_rows, self.graph_.n_nodes), dtype=bool)
        found, counts = self._pipeline.locate(values, read, lens is not None), np.zeros(n_rows, int)
        counts[rows] = np.diff(found.indptr)
        return csr_array((found.data, found.indices, offsets(counts)), (n_rows, found.shape[1]))

    def sweep(
        self,
        n_cubes: Iterable[Any] = range(10, 80, 10),
        perc_overlap: Iterable[Any] = (0.1, 0.25, 0.4),
        on_cell: Callable[[Cell], None] | None = None,
    ) -> Sweep:
        """Build the graph at every pair of settings, on one neighbour search, and compare them."""
        check_is_fitted(self)
        return sweep(self._pipeline, n_cubes, perc_overlap, on_cell)

    def support(self, on_progress: Callable[[int, int], None] | None = None) -> list[Support]:
        """How often each component, branch, loop, fork and contact comes back in resampled rows.

        Each result has `.kind`, `.nodes`, `.rows` and `.support`, from 0 to 1. Believe those with
        0.8 or more. `on_progress` is called with the resamples done and their total.
        """
        check_is_fitted(self)
        return support(self.graph_, self._pipeline, self.rows_, on_progress)

    def reeb_distance(self) -> ReebDistance:
        """How far the graph's diagram is from the neighbour graph's, with the noise floor."""
        from .topology.reeb import reeb_distance

        check_is_fitted(self)
        pipeline = self._pipeline
        # The neighbour graph is taken as the default clusterer sees it: without its noise.
        points, pairs = pipeline.skeleton().neighbour_graph()
        rows = pipeline.neighbours().space.rows[points]
        return reeb_distance(self.graph_, pairs, pipeline.lens.values[rows, 0])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = tags.input_tags.positive_only = self.metric == "precomputed"
        tags.input_tags.sparse = True
        tags.input_tags.allow_nan = not tags.input_tags.pairwise
        return tags


def _bearing_on_data(settings: dict[str, Any]) -> dict[str, Any]:
    """The settings that decide how the data is read."""
    return {
        "standardise": settings["standardise"],
        "metric": settings["metric"],
        "has_clusterer": settings["clusterer"] is not None,
    }


def _looks_like_a_lens(y: Any) -> bool:
    """Pipelines pass class labels as y, and those are no mistake."""
    values = np.asarray(y)
    is_continuous = values.dtype.kind == "f" and bool((values != values.round()).any())
    return isinstance(y, str) or callable(y) or values.dtype.kind in "mM" or is_continuous
