"""Distances under a metric. Metrics that are Euclidean in disguise become Euclidean."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import csr_array, eye_array, issparse

from ..arrays import Bools, Floats, Ints
from .pairs import SUMMED_METRICS, squares_of_pairs

Metric = str | Callable[..., float]
Embedding = Callable[[Any], Any]

_EUCLIDEAN = {"euclidean", "l2", "minkowski", "sqeuclidean", "nan_euclidean"}
_FOR_SPARSE = {*_EUCLIDEAN, *SUMMED_METRICS, "cosine", "precomputed"}
_BOOLEAN = {
    "dice",
    "jaccard",
    "rogerstanimoto",
    "russellrao",
    "sokalmichener",
    "sokalsneath",
    "yule",
}


def embedding(values: Any, metric: Metric) -> tuple[Embedding, Metric]:
    """A map of rows, and the metric that orders their images as `metric` orders the rows."""
    if issparse(values) and isinstance(metric, str) and metric not in _FOR_SPARSE:
        raise ValueError(
            f"metric={metric!r} needs dense rows, but X is sparse. Choose 'cosine', 'euclidean', "
            "'manhattan', 'jaccard', 'hamming' or 'braycurtis', or pass X.toarray()."
        )
    if metric == "haversine":
        _check_angles(values)
        return _on_the_sphere, "euclidean"
    if metric == "cosine":
        return _unit_rows, "euclidean"
    if metric == "correlation":
        return _centred_unit_rows, "euclidean"
    if metric == "seuclidean":
        return partial(np.multiply, _inverse_deviations(values)), "euclidean"
    if metric == "mahalanobis":
        return partial(_affine, values[0].astype(np.float64), _whitening(values)), "euclidean"
    if metric in _BOOLEAN:
        return _indicators, metric
    if issparse(values) and metric in _EUCLIDEAN:
        return partial(_minus_row, _filled_column_medians(values)), "euclidean"
    return _unchanged, "euclidean" if metric in _EUCLIDEAN else metric


def _check_angles(values: Floats) -> None:
    need = "metric='haversine' needs X to be latitude and longitude, in radians"
    if values.shape[1] != 2:
        raise ValueError(f"{need}, but it has {values.shape[1]} columns.")
    if np.abs(values).max() > 2 * np.pi + 1e-6:
        warnings.warn(f"{need}, but it looks like degrees. Use numpy.radians.", stacklevel=2)


def dense(values: Any) -> Any:
    return values.toarray() if issparse(values) else values


def row_range(values: Any, start: int, stop: int) -> Any:
    """`values[start:stop]`, without the copy that SciPy makes of sparse rows."""
    if not issparse(values):
        return values[start:stop]
    starts = values.indptr[start : stop + 1]
    stored = slice(starts[0], starts[-1])
    parts = (values.data[stored], values.indices[stored], starts - starts[0])
    return csr_array(parts, (len(starts) - 1, values.shape[1]))


def _on_the_sphere(angles: Floats) -> Floats:
    """The chord between two points grows with the arc."""
    latitude, longitude = angles.T.astype(np.float64)
    ring = np.cos(latitude)
    return np.column_stack([ring * np.cos(longitude), ring * np.sin(longitude), np.sin(latitude)])


def _unchanged(values: Any) -> Any:
    return values


def _filled_column_medians(values: csr_array) -> Floats:
    """Sparse distances come from dot products, which an offset such as a timestamp's would drown.

    Only a column that is mostly filled can have one, and centring those keeps the matrix sparse.
    """
    is_filled = np.bincount(values.indices, minlength=values.shape[1]) > values.shape[0] / 2
    medians: Floats = np.zeros(values.shape[1], values.dtype)
    medians[is_filled] = np.median(values[:, is_filled].toarray(), axis=0)
    return medians


def _minus_row(row: Floats, values: Any) -> Any:
    if not issparse(values):
        return values - row
    return values - csr_array(np.ones((values.shape[0], 1))) @ csr_array(row[None])


def _indicators(values: Any) -> Any:
    return (values != 0).astype(np.float32)


def _inverse_deviations(values: Floats) -> Any:
    """0 for a constant column."""
    deviations = (values - values[0]).std(axis=0, dtype=np.float64)
    return 1 / np.where(deviations, deviations, np.inf)


def _whitening(values: Floats) -> Any:
    # Scaling first keeps a column in small units from passing for rounding error.
    scales = _inverse_deviations(values)
    variances, axes = np.linalg.eigh(np.atleast_2d(np.cov((values * scales).T, bias=True)))
    variances[variances <= 1e-10 * variances.max()] = np.inf
    return scales[:, None] * axes / np.sqrt(variances)


def _affine(origin: Floats, matrix: Floats, values: Floats) -> Any:
    return np.einsum("ij,jk->ik", values - origin, matrix)


def squared_norms(values: Any) -> Any:
    if issparse(values):
        squares = np.square(values.data, dtype=np.float64)
        return csr_array((squares, values.indices, values.indptr), values.shape).sum(axis=1)
    return np.einsum("ij,ij->i", values, values, dtype=np.float64)


def _unit_rows(values: Any) -> Any:
    """A row of zeros, such as an empty document, gets a direction of its own.

    Left at the origin, it would be nearer to every row than most of that row's real neighbours.
    """
    norms = np.sqrt(squared_norms(values))[:, None]
    scales = (1 / np.where(norms, norms, 1)).astype(values.dtype)
    is_zero = (norms == 0).astype(values.dtype)
    if issparse(values):
        data = values.data
        if np.abs(scales - 1).max() > 4 * np.finfo(data.dtype).eps:  # TF-IDF rows need no copy
            data = data * np.repeat(scales, np.diff(values.indptr))
        n_rows, n_columns = values.shape
        scaled = csr_array((data, values.indices, values.indptr), (n_rows, n_columns + 1))
        if not is_zero.any():
            return scaled
        return scaled + csr_array(is_zero) @ eye_array(
            1, n_columns + 1, k=n_columns, dtype=data.dtype
        )
    units = np.empty((len(values), values.shape[1] + 1), values.dtype)
    np.multiply(values, scales, out=units[:, :-1])
    units[:, -1:] = is_zero
    return units


def _centred_unit_rows(values: Floats) -> Any:
    # The mean of a constant row may round; its differences do not.
    shifted = values - values[:, :1]
    return _unit_rows(shifted - shifted.mean(axis=1, keepdims=True))


def squared_distances(values: Any, rows: Ints, metric: Metric) -> Callable[[Any], Floats]:
    """A function that measures a block of queries against these rows."""
    if metric == "precomputed":
        return lambda queries: np.square(queries.take(rows, axis=1), dtype=np.float64)
    targets = values[rows]
    if metric in SUMMED_METRICS:
        everyone = np.arange(len(rows), dtype=np.int32)
        return lambda queries: squares_of_pairs(
            queries, targets, np.tile(everyone, (queries.shape[0], 1)), str(metric)
        )

    from sklearn.metrics import pairwise_distances

    def measure(queries: Any) -> Floats:
        pair = (queries != 0, targets != 0) if metric in _BOOLEAN else (queries, targets)
        distances = pairwise_distances(*pair, metric=metric)
        # Equal rows are at distance 0, though some formulas give them 0/0, and Russell-Rao more.
        if metric == "russellrao" or np.isnan(distances).any():
            distances[pairwise_distances(queries, targets, metric="manhattan") == 0] = 0
        if not np.isfinite(distances).all():
            raise ValueError(f"metric={metric!r} is undefined for some rows of X. Choose another.")
        squares: Floats = np.square(distances, dtype=np.float64, order="C")
        return squares

    return measure


def mean_squares(values: Any, rows: Ints, among: Bools, metric: Metric) -> Floats:
    """Each row's mean squared distance to the rows `among`."""
    weights = among / among.sum()
    if metric == "precomputed":
        by_row = np.bincount(rows, weights, len(values))
        return np.asarray(np.einsum("ij,ij,j->i", values, values, by_row)[rows])
    if metric != "euclidean":
        values = values[rows]
        return np.asarray(squared_distances(values, np.flatnonzero(among), metric)(values).mean(1))
    if issparse(values):
        mean = np.bincount(rows, weights, values.shape[0]) @ values
        squares = np.maximum(squared_norms(values) - 2 * (values @ mean) + mean @ mean, 0)[rows]
    else:
        values = values.take(rows, axis=0)
        values -= values[among.argmax()].copy()
        values -= np.einsum("i,ij->j", weights.astype(values.dtype), values)
        squares = squared_norms(values)
    squares += np.einsum("i,i", weights, squares)
    return np.asarray(squares)
