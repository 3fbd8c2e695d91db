"""Distances under a metric. Metrics that are Euclidean in disguise become Euclidean."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import issparse

from ..arrays import Bools, Floats, Ints
from ..progress import spans

Metric = str | Callable[..., float]
Embedding = Callable[[Any], Any]

_EUCLIDEAN = {"euclidean", "l2", "minkowski", "sqeuclidean", "nan_euclidean"}
_SPREAD_SAMPLE = 500


def embedding(values: Any, metric: Metric) -> tuple[Embedding, Metric]:
    """A map of rows, and the metric that orders their images as `metric` orders the rows."""
    if metric == "cosine":
        return _unit_rows, "euclidean"
    if not issparse(values):
        if metric == "correlation":
            return _centred_unit_rows, "euclidean"
        if metric == "seuclidean":
            deviations = values.std(axis=0)
            return partial(np.multiply, 1 / np.where(deviations, deviations, 1)), "euclidean"
        if metric == "mahalanobis":
            variances, axes = np.linalg.eigh(np.atleast_2d(np.cov(values.T, bias=True)))
            varies = variances > 1e-12 * variances.max()
            return partial(_times, axes[:, varies] / np.sqrt(variances[varies])), "euclidean"
    return _unchanged, "euclidean" if metric in _EUCLIDEAN else metric


def _unchanged(values: Any) -> Any:
    return values


def _times(matrix: Floats, values: Floats) -> Any:
    return np.einsum("ij,jk->ik", values, matrix)


def _squared_norms(values: Any) -> Any:
    if issparse(values):
        return values.multiply(values).sum(axis=1, dtype=np.float64)
    return np.einsum("ij,ij->i", values, values, dtype=np.float64)


def _unit_rows(values: Any) -> Any:
    norms = np.sqrt(_squared_norms(values))
    scales = (1 / np.where(norms, norms, 1)).astype(values.dtype)[:, None]
    return values.multiply(scales).tocsr() if issparse(values) else values * scales


def _centred_unit_rows(values: Floats) -> Any:
    return _unit_rows(values - values.mean(axis=1, keepdims=True))


def squared_distances(values: Any, rows: Ints, metric: Metric) -> Callable[[Any], Floats]:
    """A function that measures a block of queries against these rows."""
    if metric == "precomputed":
        return lambda queries: np.square(queries.take(rows, axis=1), dtype=np.float64)
    targets = values[rows]
    if metric == "euclidean":  # sparse; dense rows have coordinates and never come here
        norms, columns = _squared_norms(targets), (-2.0 * targets.astype(np.float64)).T.tocsr()

        def euclidean(queries: Any) -> Floats:
            squares: Floats = (queries @ columns).toarray()
            squares += norms
            squares += _squared_norms(queries)[:, None]
            return squares

        return euclidean

    from sklearn.metrics import pairwise_distances

    def measure(queries: Any) -> Floats:
        distances = pairwise_distances(queries, targets, metric=metric)
        if not np.isfinite(distances).all():
            raise ValueError(f"metric={metric!r} is undefined for some rows of X. Choose another.")
        return np.square(distances, dtype=np.float64, order="C")

    return measure


def mean_squares(values: Any, rows: Ints, among: Bools, metric: Metric) -> Floats:
    """Each row's mean squared distance to the rows `among`. `values` holds just `rows`."""
    weights = among / among.sum()
    squares: Floats
    if metric == "precomputed":
        squares = np.square(values.take(rows, axis=1)) @ weights
    elif metric != "euclidean":
        sample = np.flatnonzero(among)[:: 1 + among.sum() // _SPREAD_SAMPLE]
        measure = squared_distances(values, sample, metric)
        squares = np.concatenate([measure(values[a:b]).mean(axis=1) for a, b in spans(len(rows))])
    else:
        if issparse(values):
            mean = weights @ values
            squares = np.maximum(_squared_norms(values) - 2 * (values @ mean) + mean @ mean, 0)
        else:
            offsets = values - values[among.argmax()]
            offsets -= np.einsum("i,ij->j", weights.astype(values.dtype), offsets)
            squares = _squared_norms(offsets)
        squares += np.einsum("i,i", weights, squares)
    return squares
