"""The default lens: the first principal component, of features or of distances."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import issparse
from scipy.sparse.linalg import LinearOperator, eigsh

from ..arrays import Floats

_COLUMNS_FOR_FULL_COVARIANCE = 512


def first_component(values: Any, precomputed: bool) -> Callable[[Any], Floats]:
    """A function from rows to their score. Its longer tail points up, in any column order."""
    if precomputed:
        project, origin, axis = _from_distances(values)
    else:
        project, origin, axis = _from_features(values)
    scores = project(origin, axis, values)
    skew = np.mean((scores / (scores.std() or 1)) ** 3)
    sign = skew if abs(skew) > 1e-6 else axis[np.abs(axis).argmax()]
    return partial(project, origin, -axis if sign < 0 else axis)


def _project(origin: Floats, axis: Floats, values: Any) -> Floats:
    # Unlike BLAS, einsum rounds alike for every row, so that repeated rows get the same score.
    scores: Floats = (
        values @ axis - origin @ axis
        if issparse(values)
        else np.einsum("ij,j->i", values - origin, axis)
    )
    return scores


def _project_squares(origin: Floats, axis: Floats, distances: Floats) -> Floats:
    scores: Floats = np.einsum("ij,ij,j->i", distances, distances, axis) - origin @ axis
    return scores


def _from_features(values: Any) -> tuple[Callable[..., Floats], Floats, Floats]:
    mean = np.asarray(values.mean(axis=0, dtype=np.float64)).ravel()
    if issparse(values):
        n_rows = values.shape[0]
        axis = _top_axis(lambda v: values.T @ (values @ v) - n_rows * mean * (mean @ v), len(mean))
    elif len(mean) > _COLUMNS_FOR_FULL_COVARIANCE:
        centred = values - mean
        axis = _top_axis(lambda v: centred.T @ (centred @ v), len(mean))
    else:
        centred = values - mean
        axis = np.linalg.eigh(centred.T @ centred)[1][:, -1]
    return _project, mean, axis


def _from_distances(distances: Floats) -> tuple[Callable[..., Floats], Floats, Floats]:
    """Classical scaling, which gives the principal component when the distances are Euclidean."""
    squares = np.square(distances, dtype=np.float64)

    def gram(vector: Floats) -> Floats:
        product: Floats = squares @ (vector.mean() - vector) / 2
        product -= product.mean()
        return product

    axis = _top_axis(gram, len(squares))
    axis -= axis.mean()
    length = np.sqrt(max(float(axis @ gram(axis)), 0)) or 1
    return _project_squares, squares.mean(axis=0), axis / (-2 * length)


def _top_axis(multiply: Callable[[Floats], Floats], size: int) -> Floats:
    start = np.random.default_rng(0).normal(size=size)
    if size == 1 or not multiply(start).any():
        return np.eye(1, size).ravel()
    operator = LinearOperator((size, size), matvec=multiply, dtype=np.float64)
    axis: Floats = eigsh(operator, k=1, which="LA", v0=start)[1][:, 0]
    return axis
