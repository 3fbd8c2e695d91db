"""What a node, or any other group of rows, holds."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import issparse

from ..arrays import Ints
from ..data.column import Column
from ..data.table import Table
from .categories import category_columns, label_counts
from .text import Texts


class Shares(NamedTuple):
    """The categories of one column that some rows have, largest first. The shares add up to 1."""

    column: str
    labels: list[str]
    shares: list[float]


def typical_rows(rows: Ints, features: Any, count: int = 10) -> Ints:
    """The `count` of `rows` that lie nearest their mean, the nearest first.

    `rows` are positions in the matrix `features`. Without it, they stay in their order.
    """
    rows = np.asarray(rows, np.intp)
    if features is None or not len(rows):
        return rows[:count]
    candidates = Table.sample(rows, 1 if issparse(features) else features.shape[1])
    block = features[candidates]
    mean = np.asarray(block.mean(axis=0)).ravel()
    if issparse(block):
        distances = np.ravel(block.multiply(block).sum(axis=1)) - 2 * (block @ mean)
    else:
        distances = np.square(block - mean).sum(axis=1)
    return np.asarray(candidates[np.argsort(distances, kind="stable")[:count]])


def category_shares(
    table: Table | None, rows: Ints, extra: Iterable[Column] = (), texts: Texts | None = None
) -> list[Shares]:
    """Every category that `rows` have, for each column of categories in `extra` and the table."""
    found = []
    for column in (
        category_columns(table, extra, texts.name if texts else None) if len(rows) else ()
    ):
        counts = label_counts(column, rows)
        counts = np.append(counts, len(rows) - counts.sum())
        present = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        labels = np.append(column.labels, "missing")[present]
        found.append(Shares(column.name, labels.tolist(), (counts[present] / len(rows)).tolist()))
    return found
