"""Turn columns into the matrix in which distances are measured."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array, csr_matrix, issparse
from sklearn.preprocessing import StandardScaler
from sklearn.utils import check_array

from ..arrays import Bools, Floats, Ints
from .choice import default_features
from .column import Categories
from .messages import require_finite
from .roles import Role
from .scaling import spread_of
from .table import Table, as_table

# Squared distances between rows nearer than this round to zero.
_SMALLEST = 1e-140


@dataclass(frozen=True)
class Features:
    values: Any  # rows × columns of floats, dense or CSR
    index: Any = None

    @property
    def n_rows(self) -> int:
        return int(self.values.shape[0])


@dataclass(frozen=True)
class Encoding:
    """Columns as numbers: the numeric ones, then an indicator for each level of a category."""

    numeric: Sequence[str]
    levels: Mapping[str, Sequence[str]]

    @classmethod
    def of(cls, table: Table, names: Sequence[str]) -> "Encoding":
        levels = {}
        for name in names:
            is_number = table.roles[name] in (Role.NUMBER, Role.BOOLEAN)
            if not is_number and isinstance(column := table.column(name), Categories):
                levels[name] = sorted(column.labels.tolist())
        return cls([name for name in names if name not in levels], levels)

    def __call__(self, table: Table) -> Any:
        """NaN marks a gap, and a level that the fit never saw."""
        block = table.numbers(self.numeric)
        if self.levels:
            block = np.hstack([block, *(self._indicators(table, name) for name in self.levels)])
        return checked_matrix(block, self.names if table.has_names else None)

    @property
    def names(self) -> list[str]:
        """The column behind each column of the matrix."""
        return [*self.numeric, *(name for name, each in self.levels.items() for _ in each)]

    def _indicators(self, table: Table, name: str) -> Floats:
        column, levels = table.column(name).as_categories(), self.levels[name]
        position = {level: at for at, level in enumerate(levels)}
        codes = np.array([*(position.get(label, -1) for label in column.labels), -1])
        patterns: Floats = np.vstack([np.eye(len(levels)), np.full(len(levels), np.nan)])
        return patterns.take(codes[column.codes], axis=0)


@dataclass(frozen=True)
class Scaling:
    """(values - origin) × weights. None leaves the values as they are."""

    origin: Floats | None = None
    weights: Floats | None = None

    @classmethod
    def of(cls, block: Any, encoding: Encoding, standardise: bool) -> "Scaling":
        """Each category gets the variance of an average numeric column."""
        if not (standardise or encoding.levels):
            return cls()
        if issparse(block):  # centring would fill it
            return cls(None, 1 / StandardScaler(with_mean=False).fit(block).scale_)
        means, deviations, _ = spread_of(block)
        start = len(encoding.numeric)
        weights = 1 / np.where(standardise & (deviations > 0), deviations, 1)
        varying = (deviations * weights)[:start][deviations[:start] > 0]
        typical = np.sqrt(np.mean(varying**2)) if len(varying) else 1.0
        for levels in encoding.levels.values():
            part = slice(start, start := start + len(levels))
            means[part] = 0
            weights[part] = typical / (np.linalg.norm(deviations[part]) or 1)
        return cls(means if standardise else None, weights)

    def __call__(self, block: Any) -> Any:
        if self.weights is None:
            return block
        if issparse(block):
            scaled = block.copy()
            scaled.data *= self.weights[block.indices]
            return scaled
        scaled = (block if self.origin is None else block - self.origin) * self.weights
        return scaled.astype(block.dtype, copy=False)


def has_any_value(block: Any) -> Bools:
    """For each row, whether some feature is known."""
    found = np.ones(block.shape[0], bool)
    if not issparse(block):
        suspects = np.flatnonzero(np.isnan(block[:, 0]))
        found[suspects] = ~np.isnan(block[suspects]).all(axis=1)
    return found


def rows_of(block: Any, rows: Ints) -> Any:
    """Without a copy, where `rows` are all of them."""
    return block if len(rows) == block.shape[0] else block[rows]


def distance_columns(table: Table) -> list[str]:
    """A table of distances has no bookkeeping, whatever its columns look like."""
    return table.having(Role.NUMBER, Role.LABEL, Role.ID)


def read_features(X: Any, has_ids: bool = True) -> Features:
    """The default features in their own units, for a cover, which must place every row."""
    require_two_dimensions(X)
    whole = as_table(X)
    table, _ = whole.measured()
    left_out = default_features(table, (), (), may_drop_lens=False) if has_ids else {}
    names = [name for name in table.columns if name not in left_out]
    encoding = Encoding.of(table, names if has_ids else distance_columns(table))
    block = encoding(table)
    require_finite("X", block, encoding.names if table.has_names else None)
    return Features(Scaling.of(block, encoding, False)(block), whole.index)


def require_two_dimensions(X: Any) -> None:
    """A vector could be one row or one column, and scikit-learn's estimators do not guess."""
    if isinstance(X, np.ndarray) and X.ndim == 1:
        raise ValueError(
            "The data must be a table or a rows × columns array; got a vector. Reshape your data "
            "with reshape(-1, 1) if it is one column."
        )


def checked_matrix(block: Any, names: Sequence[str] | None) -> Any:
    """As floats. A dense one may have gaps."""
    try:
        values = check_array(
            block,
            accept_sparse="csr",
            dtype=[np.float64, np.float32],
            order="C",
            ensure_all_finite=False,
        )
    except (TypeError, ValueError) as error:
        # The rest of scikit-learn's message prints the data.
        cause = str(error).splitlines()[0].rstrip(":.")
        raise type(error)(
            "The data must be a table or a matrix of numbers, with a row for each sample and at "
            f"least one column. {cause}."
        ) from None
    if issparse(values):
        # csr_matrix narrows the indices to 32 bits, which scikit-learn's clusterers insist on.
        values = csr_array(csr_matrix((values.data, values.indices, values.indptr), values.shape))
        if not values.has_canonical_format:
            values = values.copy()
            values.sum_duplicates()
    if 0 < require_finite("X", values, names, allow_gaps=not issparse(values)) < _SMALLEST:
        raise ValueError(f"X is too small to measure: no value reaches {_SMALLEST:g}. Scale it up.")
    return values
