"""What tells a table from an array, and a row's label from its position."""

from typing import Any

import narwhals as nw
import numpy as np


def is_table(data: Any) -> bool:
    """Whether it is a pandas, Polars or Arrow table."""
    return nw.dependencies.is_into_dataframe(data)


def is_anndata(data: Any) -> bool:
    return not is_table(data) and hasattr(data, "obs") and hasattr(data, "obsm")


def row_labels(data: Any) -> Any:
    """The index of a pandas table or series, or of `obs`; None where rows go by position."""
    data = data.obs if is_anndata(data) else data
    is_pandas = nw.dependencies.is_pandas_like_dataframe(data)
    return data.index if is_pandas or nw.dependencies.is_pandas_like_series(data) else None


def label_ranks(index: Any, n_rows: int) -> Any:
    """Each row's place in the order of the labels, which follow rows when a table is sorted."""
    if index is None:
        return np.arange(n_rows)
    return (index.map(str) if index.dtype == object else index).factorize(sort=True)[0]


def require_index(argument: str, values: Any, index: Any) -> None:
    """Values go to rows by position. Refuses pandas values whose labels say otherwise."""
    labels = row_labels(values)
    if labels is None or index is None or labels.equals(index):
        return
    is_shared = labels.to_flat_index().isin(index.to_flat_index())
    # After a filter and reset_index on one side, the labels that the two still share mean nothing.
    is_renumbered = any(np.array_equal(each, np.arange(len(each))) for each in (labels, index))
    if is_shared.all() or (is_shared.any() and not is_renumbered):
        raise ValueError(
            f"{argument} has another index than the data, with its labels in another order, so it "
            "is unclear which value belongs to which row. Use its .loc[data.index] to go by label, "
            "or .to_numpy() by position."
        )


def read_rows(argument: str, rows: Any, n_rows: int, index: Any) -> Any:
    """Sorted positions, from positions or from a mask with an entry for each row."""
    given = np.ravel(list(rows) if isinstance(rows, set) else rows)
    if given.dtype == bool and len(given) == n_rows:
        require_index(argument, rows, index)
        given = np.flatnonzero(given)
    if not (len(given) and given.dtype.kind in "iu" and 0 <= given.min() <= given.max() < n_rows):
        raise ValueError(
            f"{argument} needs at least one row, as positions from 0 to {n_rows - 1:,} or as "
            f"{n_rows:,} booleans. For index labels, pass data.index.isin(labels)."
        )
    return np.unique(given).astype(np.intp)
