"""The leading principal components of wide rows, by subspace iteration on a sample.

They are quicker to search than the rows, and what they leave out is mostly noise.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.linalg import eigh, qr
from scipy.sparse import diags_array, issparse

from ..arrays import Floats
from ..progress import on_threads, one_blas_thread, spans
from .metrics import row_range, squared_norms

COMPONENTS = 50
_SPARE_COMPONENTS = 6  # the last few converge slowly
_ITERATIONS = 3
_PARTS = 2  # of the sample; fixed, so that sums round alike on any number of cores
_FAR = 10  # times the squared distance from the middle that nine rows in ten stay under
_UNUSUAL = 3  # times the squared residual that 99 rows in 100 stay under
_RESIDUAL_ROWS = 1000
_BLOCK_ENTRIES = 150_000  # stays in the cache


@dataclass(frozen=True)
class Reduction:
    """Maps rows to their components, and one more column for what those fail to describe.

    That column is 0 for ordinary rows. It keeps an outlier or a rare group, whose direction the
    components lack, from landing in the middle of the others.
    """

    origin: Floats
    axes: Floats  # columns × components, orthonormal
    usual_residual: float  # squared

    def __call__(self, values: Any) -> Floats:
        reduced = np.empty((values.shape[0], self.axes.shape[1] + 1))
        step = values.shape[0] if issparse(values) else 16 + _BLOCK_ENTRIES // values.shape[1]

        def fill(span: tuple[int, int]) -> None:
            for start in range(*span, step):
                block = slice(start, min(start + step, span[1]))
                rows = row_range(values, block.start, block.stop)
                reduced[block, :-1], residual = _project(rows, self.origin, self.axes)
                reduced[block, -1] = np.sqrt(np.maximum(residual - self.usual_residual, 0))

        on_threads("Reducing columns", fill, spans(len(reduced)))
        return reduced

    def directions(self, reduced: Floats) -> Floats:
        """Reduced rows as unit vectors. The components keep more of some rows than of others."""
        along = self.origin @ self.axes
        across = np.sqrt(np.maximum(self.origin @ self.origin - along @ along, 0))
        vectors = np.full((len(reduced), reduced.shape[1] + 1), across, np.float64)
        np.add(reduced, np.r_[along, 0], out=vectors[:, :-1])
        vectors /= np.sqrt(squared_norms(vectors)).clip(min=1e-300)[:, None]
        return vectors


def fit_reduction(sample: Any) -> Reduction:
    """The result depends on the order of the sample's rows, but not on that of its columns."""
    sample = sample.astype(np.float64, copy=False)
    with one_blas_thread():
        middle, rows = about_the_middle(sample)
        mean = np.asarray(rows.mean(axis=0)).ravel()
        axes = _leading_axes(rows, mean)
        few = sample[:: 1 + sample.shape[0] // _RESIDUAL_ROWS]
        components, residuals = _project(few, middle + mean, axes)
    # Rounding leaves a residual even where the components describe a row in full.
    rounding = 1e-9 * np.median(squared_norms(components))
    usual = _UNUSUAL * np.quantile(residuals, 0.99, method="lower") + rounding
    return Reduction(middle + mean, axes, float(max(usual, 0)))


def about_the_middle(sample: Any) -> tuple[Floats, Any]:
    """The rows' middle, and the rows measured from it with the far ones pulled in.

    One wild cell then cannot take over the axes. Sparse rows stay sparse: their middle is 0.
    """
    if issparse(sample):
        middle, rows = np.zeros(sample.shape[1]), sample
    else:
        middle = np.median(sample[:: 1 + len(sample) // 101], axis=0)
        rows = sample - middle
    squares = squared_norms(rows)
    limit = _FAR * np.quantile(squares, 0.9, method="lower")
    if 0 < limit < squares.max():
        rows = diags_array(np.sqrt(limit / np.maximum(squares, limit))) @ rows
    return middle, rows


def _leading_axes(rows: Any, mean: Floats) -> Floats:
    n_rows = rows.shape[0]
    parts = [
        row_range(rows, n_rows * i // _PARTS, n_rows * (i + 1) // _PARTS) for i in range(_PARTS)
    ]

    def scatter_times(axes: Floats) -> Floats:
        products = on_threads("Reducing columns", lambda part: part.T @ (part @ axes), parts)
        return np.asarray(sum(products) - np.outer(n_rows * mean, mean @ axes))

    mixes = np.random.default_rng(0).normal(size=(n_rows, COMPONENTS + _SPARE_COMPONENTS))
    product = rows.T @ (mixes - mixes.mean(axis=0))
    start = product[:, 0]
    for _ in range(_ITERATIONS):
        basis = qr(product, mode="economic", check_finite=False)[0]
        basis = np.ascontiguousarray(basis)
        product = scatter_times(basis)
    axes: Floats = basis @ eigh(basis.T @ product)[1][:, : -COMPONENTS - 1 : -1]
    # An eigenvector's sign is arbitrary, so let the data choose it.
    return axes * np.where(start @ axes < 0, -1, 1)


def _project(values: Any, origin: Floats, axes: Floats) -> tuple[Floats, Floats]:
    """The components of some rows, and the squared length of the rest of each."""
    if issparse(values):
        values = values.astype(np.float64, copy=False)
        components = values @ axes - origin @ axes
        squares = squared_norms(values) - 2 * (values @ origin) + origin @ origin
    else:
        centred = values - origin
        components, squares = centred @ axes, np.vecdot(centred, centred)
    return components, squares - np.vecdot(components, components)
