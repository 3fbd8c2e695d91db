"""Which columns of a table were passed as plain values, perhaps scaled or logged."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from ..arrays import Floats, Ints
from ..data.column import Categories, Column, Numbers
from ..data.roles import Role
from ..data.table import Table
from ..neighbours.metrics import dense

_SAMPLE = 300  # rows
_WIDEST = 2000  # columns
_SAME = 0.98  # rank correlation; gaps that were filled keep it under 1


def columns_like(table: Table, values: Any, rows: Ints | None = None) -> list[str]:
    """Those that put `rows` in the same order as `values` does, which is a column or a matrix."""
    rows = np.arange(len(table)) if rows is None else rows
    some = np.sort(np.random.default_rng(0).permutation(len(rows))[:_SAMPLE])
    if isinstance(values, Numbers | Categories):
        given = _as_numbers(values, rows[some])[:, None]
    else:
        given = dense(values[some][:, :_WIDEST])
    others = table.having(Role.LABEL, Role.TIME, Role.BOOLEAN, Role.CATEGORY)
    own = [_as_numbers(table.column(name), rows[some]) for name in others]
    own += [dense(table.numbers(table.numeric, rows[some]))] if table.numeric else []
    if not own:
        return []
    likeness = abs(_ranks(np.column_stack(own)).T @ _ranks(given)).max(axis=1)
    names = others + table.numeric
    return [names[at] for at in np.flatnonzero(likeness > _SAME)]


def _as_numbers(column: Column, rows: Ints) -> Floats:
    """Categories go by their first appearance, whatever they are called."""
    if isinstance(column, Numbers):
        return column.values[rows]
    return np.asarray(pd.factorize(column.codes[rows])[0], float)


def _ranks(matrix: Floats) -> Floats:
    """Centred, and of length 1. A gap takes the middle rank."""
    ranks = rankdata(np.asarray(matrix, float), axis=0, nan_policy="omit")
    ranks = np.nan_to_num(ranks - (np.isfinite(ranks).sum(axis=0) + 1) / 2)
    return np.asarray(ranks / np.linalg.norm(ranks, axis=0).clip(1e-30))
