"""`DensityMapper`: density-based Mapper as a scikit-learn estimator."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from .arrays import Floats
from .data.source import Source, read_source
from .pipeline import Pipeline
from .settings import read_settings
from .tuning.resolution import Choice, choose_resolution
from .tuning.sweep import Cell, Sweep, sweep

if TYPE_CHECKING:
    from .topology.reeb import ReebDistance


class DensityMapper(BaseEstimator):  # type: ignore[misc]
    """Mapper whose resolution follows the density of the data.

    Parameters
    ----------
    n_cubes : int, one int for each lens column, or "auto"
        The number of base intervals. "auto" picks one at which the graph is stable.
    perc_overlap : float in [0, 1), or one for each lens column
        The share of each base interval that overlaps the next.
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
        None takes the components of the neighbour graph, which needs no radius.
    separation : float
        How readily the default clusterer cuts weak links; 0 cuts none.
    weighted : bool
        Pass the kernel to `clusterer` as `sample_weight`.
    nerve : "adjacent", "multi" or "full"
        Which nodes that share rows get an edge, and how many.
    min_intersection : int
        The fewest shared rows that make an edge.
    n_jobs : int, optional
        joblib workers for `clusterer` and for `sweep`.

    Attributes
    ----------
    graph_ : MapperGraph
    beta_ : array with the shape of the lens
    n_cubes_ : the `n_cubes` used
    auto_ : what n_cubes="auto" chose and how stable that was; otherwise None
    """

    def __init__(
        self,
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
        clusterer: Any = None,
        separation: float = 1.0,
        weighted: bool = False,
        nerve: str = "adjacent",
        min_intersection: int = 1,
        n_jobs: int | None = None,
    ) -> None:
        self.n_cubes = n_cubes
        self.perc_overlap = perc_overlap
        self.limits = limits
        self.spacing = spacing
        self.widening = widening
        self.c_max = c_max
        self.kernel = kernel
        self.n_neighbors = n_neighbors
        self.metric = metric
        self.clusterer = clusterer
        self.separation = separation
        self.weighted = weighted
        self.nerve = nerve
        self.min_intersection = min_intersection
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any = None, lens: Any = None) -> Self:
        """Build the graph of X. `y` is ignored.

        `lens` is an array, a column name or names, a function of X or a transformer. Without it,
        the lens is the first principal component.
        """
        if lens is None and _looks_like_a_lens(y):
            message = "fit's second argument is y, which is ignored. For a lens, use lens=."
            warnings.warn(message, stacklevel=2)
        settings = read_settings(self.get_params(deep=False))
        source = read_source(X, lens, settings["metric"] == "precomputed")
        return self._finish(source, Pipeline(source.features, source.lens, settings))

    def update(self, **changes: Any) -> Self:
        """Change parameters, or `lens`, and redo only the stages that they touch.

        The result equals a fresh fit. If it fails, the estimator stays as it was.
        """
        check_is_fitted(self)
        parameters = {name: value for name, value in changes.items() if name != "lens"}
        settings = read_settings(self.get_params(deep=False) | parameters)
        source = self._source.but(
            changes.get("lens", self._source.request),
            settings["metric"] == "precomputed",
            "lens" in changes,
        )
        if source is self._source:
            self._finish(source, self._pipeline.but(**settings))
        else:
            self._finish(source, Pipeline(source.features, source.lens, settings))
        for name, value in parameters.items():
            setattr(self, name, value)
        return self

    def _finish(self, source: Source, pipeline: Pipeline) -> Self:
        choice: Choice | None = None
        if isinstance(pipeline.settings["n_cubes"], str):
            choice = choose_resolution(pipeline)
            pipeline = pipeline.but(n_cubes=choice.n_cubes)
        self.graph_ = pipeline.graph()
        self.auto_, self.n_cubes_ = choice, pipeline.settings["n_cubes"]
        self.n_features_in_ = source.features.values.shape[1]
        self._source: Source = source
        self._pipeline: Pipeline = pipeline
        return self

    @property
    def beta_(self) -> Floats:
        check_is_fitted(self)
        beta = self._pipeline.beta()
        return beta[:, 0] if self._source.is_flat else beta

    def locate(self, X: Any, lens: Any = None) -> csr_array:
        """Sparse rows × nodes: the nodes that new rows fall in. A row far from the data has none.

        `lens` is needed only if the fitted lens was given as values.
        """
        check_is_fitted(self)
        return self._pipeline.locate(*self._source.read_new(X, lens))

    def sweep(
        self,
        n_cubes: Iterable[Any] = range(10, 80, 10),
        perc_overlap: Iterable[Any] = (0.1, 0.25, 0.4),
        on_cell: Callable[[Cell], None] | None = None,
    ) -> Sweep:
        """Build the graph at every pair of settings, on one neighbour search, and compare them."""
        check_is_fitted(self)
        return sweep(self._pipeline, n_cubes, perc_overlap, on_cell)

    def reeb_distance(self) -> ReebDistance:
        """How far the graph's diagram is from the neighbour graph's, with the noise floor."""
        from .topology.reeb import reeb_distance

        check_is_fitted(self)
        links = self._pipeline.links()
        # The neighbour graph is taken as the default clusterer sees it: without its outliers.
        points = np.union1d(
            np.flatnonzero(links.is_core | (np.diff(links.starts) > 0)), links.targets
        )
        pairs = np.searchsorted(points, np.column_stack(links.matrix().nonzero()))
        rows = self._pipeline.neighbours().space.rows[points]
        return reeb_distance(self.graph_, pairs, self._source.lens.values[rows, 0])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = tags.input_tags.positive_only = self.metric == "precomputed"
        tags.input_tags.sparse = not tags.input_tags.pairwise
        return tags


def _looks_like_a_lens(y: Any) -> bool:
    """Pipelines pass class labels as y, and those are no mistake."""
    values = np.asarray(y)
    is_continuous = values.dtype.kind == "f" and bool((values != values.round()).any())
    return isinstance(y, str) or callable(y) or values.dtype.kind in "mM" or is_continuous
