"""The user's data as the explorer needs it: features to fit, and columns to colour and search."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from difflib import get_close_matches
from functools import cached_property
from typing import Any, TypedDict

import numpy as np

from ...arrays import Ints
from ...data.features import Features, read_features
from ...data.messages import listed
from .column import Column, Numbers, format_value, read_column
from .features import (
    EMPTY,
    LISTS,
    THE_LENS,
    is_matrix,
    reasons_to_leave_out,
    refuse_gaps,
    scales_differ,
    standardised,
)
from .source import FrameSource, read_source

_SAMPLE_VALUES = 2_000_000
_LONGEST_CELL = 200


class Preview(TypedDict):
    columns: list[str]
    ids: list[str]
    cells: list[list[str]]  # rows × columns


class UserTable:
    """Wraps a pandas or Polars table, an array or a sparse matrix, and never changes it.

    `columns` are unique strings; methods also take the table's own labels. `features` are the
    numeric columns unless given, and `left_out` has the reason for each other column.
    """

    def __init__(self, data: Any, features: Any = None, lens: Any = None) -> None:
        self._source = source = read_source(data)
        self.data, self.index, self.n_rows = source.data, source.index, source.n_rows
        self.columns: list[str] = source.names
        self.identifiers = list(source.identifiers)
        self._names: dict[Any, str] = dict(
            zip(source.labels[::-1], source.names[::-1], strict=True)
        )
        self._names.update(zip(source.names, source.names, strict=True))
        if not self.n_rows:
            raise ValueError("data has no rows.")
        self._unfit: dict[str, str] = {}
        if isinstance(source, FrameSource):
            self._unfit = reasons_to_leave_out(source, self.columns_named_by(lens))
        if features is None or is_matrix(features):
            self.features = [name for name in self.columns if name not in self._unfit]
        else:
            self.features = self.resolve(features)
        chosen = set(self.features)
        self.left_out = {
            name: self._unfit.get(name, "not in features")
            for name in self.columns
            if name not in chosen
        }

    def __len__(self) -> int:
        return int(self.n_rows)

    def __contains__(self, label: object) -> bool:
        try:
            return label in self._names
        except TypeError:  # an array of values, say
            return False

    def name(self, label: Hashable) -> str:
        """The entry of `columns` for a column's label."""
        if label in self._names:
            return self._names[label]
        if label is not None and label in getattr(self.index, "names", ()):
            raise ValueError(
                f"{label!r} is in the data's index, and is no column. Pass data.reset_index()."
            )
        close = get_close_matches(str(label), self.columns[:1000], 1)
        hint = f"Did you mean {close[0]!r}?" if close else f"It has {listed(self.columns)}."
        raise ValueError(f"The data has no column {label!r}. {hint}")

    def columns_named_by(self, lens: Any) -> list[str]:
        """The columns that a lens is: by name, by names, or as a series taken from the table."""
        if isinstance(lens, list | tuple) and len(lens) <= len(self.columns):
            labels: Any = (
                [lens] if all(isinstance(each, str) for each in lens) and lens in self else lens
            )
            return [self.name(each) for each in labels] if all(x in self for x in labels) else []
        label = getattr(lens, "name", lens)
        return [self.name(label)] if label in self else []

    def resolve(self, features: Any) -> list[str]:
        """The entries of `columns` for one label or several, without repeats."""
        several = isinstance(features, Iterable) and not isinstance(features, str)
        return list(dict.fromkeys(map(self.name, features if several else [features])))

    @cached_property
    def numeric(self) -> list[str]:
        """The columns of plain numbers, other than row ids: those worth offering as features."""
        return [name for name in self.columns if self._unfit.get(name) in (None, THE_LENS)]

    @cached_property
    def descriptive(self) -> list[str]:
        """The other columns that can be read: ids, labels and dates."""
        return [name for name, reason in self._unfit.items() if reason not in (THE_LENS, LISTS)]

    def column(self, name: Hashable) -> Column:
        return self._source.column(self.name(name))

    def numbers(self, names: Sequence[str], rows: Ints | None = None) -> Any:
        """Those columns as a matrix, gaps included; sparse if the data is."""
        return self._source.block(list(names), rows)

    def matrix(self, features: Any = None) -> Any:
        """The features of every row, in their own units."""
        names = self.features if features is None else self.resolve(features)
        if not names:
            reasons = [f"{name}: {reason}" for name, reason in self.left_out.items()]
            raise ValueError(
                f"No column is a feature. Left out: {listed(reasons) or 'none'}. "
                "Name numeric columns in features=[...], or convert some to numbers."
            )
        matrix = self.numbers(names)
        if isinstance(self._source, FrameSource):
            refuse_gaps(matrix, names)
        return matrix

    def to_fit(self, chosen: Any, standardise: bool) -> Features:
        """Named columns, or a matrix, as the estimator takes them."""
        is_named = not is_matrix(chosen)
        features = replace(
            read_features(self.matrix(chosen) if is_named else chosen), index=self.index
        )
        if is_named and isinstance(self._source, FrameSource):
            label_of = dict(zip(self.columns, self._source.labels, strict=True))
            features = replace(features, names=tuple(label_of[name] for name in chosen))
        return standardised(features) if standardise else features

    @cached_property
    def suggests_standardising(self) -> bool:
        """Whether the features' scales differ so much that a few decide all distances."""
        rows = self.sample(np.arange(self.n_rows), len(self.features))
        return scales_differ(self.numbers(self.features, rows))

    @staticmethod
    def sample(rows: Ints, width: int) -> Ints:
        """A repeatable sample of `rows`, small enough to read `width` columns of at once."""
        size = min(20_000, max(200, _SAMPLE_VALUES // max(width, 1)))
        if len(rows) <= size:
            return rows
        return np.sort(np.random.default_rng(0).choice(rows, size, replace=False))

    def take(self, rows: Any) -> Any:
        """The rows at these positions, in the data's own type and with its index."""
        return self._source.take(np.asarray(rows, np.intp))

    def row_ids(self, rows: Any) -> list[str]:
        """The index labels of these rows as text, or their positions where there is no index."""
        return row_ids(self.index, np.asarray(rows, np.intp))

    def find(self, text: str) -> Ints:
        """The rows with `text` as their id, label or date; failing that, as part of one.

        `column=value` searches one column, which may be numeric.
        """
        name, equals, value = (part.strip() for part in text.partition("="))
        if equals and name in self:
            columns = [self.column(name)]
        else:
            columns, value = self._searchable, text.strip()
        for exact in (True, False) if value else ():
            found = np.logical_or.reduce([column.matches(value, exact) for column in columns])
            if found.any():
                return np.flatnonzero(found)
        return np.empty(0, np.intp)

    @cached_property
    def _searchable(self) -> list[Column]:
        ids: Column = Numbers("", np.arange(self.n_rows, dtype=float))
        if self.index is not None:
            ids = read_column(self.index.to_flat_index().to_series(), "")
        return [ids, *map(self.column, self.descriptive)]

    def preview(self, rows: Any, limit: int = 10, width: int = 50) -> Preview:
        """The first `limit` of `rows` as text, in at most `width` columns, labels first."""
        rows = np.asarray(rows, np.intp)[:limit]
        ordered = dict.fromkeys([*self._unfit, *self.columns[:width]])
        names = [name for name in ordered if self._unfit.get(name) != EMPTY][:width]
        columns = [list(map(_cell_text, cells)) for cells in self._source.cells(names, rows)]
        cells = [list(row) for row in zip(*columns, strict=True)]
        return {"columns": names, "ids": self.row_ids(rows), "cells": cells}


def table_of(data: Any, n_rows: int) -> UserTable | None:
    """The table, if any, that goes with a graph of `n_rows` rows."""
    table = data if data is None or isinstance(data, UserTable) else UserTable(data)
    if table is not None and len(table) != n_rows:
        raise ValueError(f"data has {len(table):,} rows, but the graph has {n_rows:,}.")
    return table


def row_ids(index: Any, rows: Ints) -> list[str]:
    """The labels of `rows` in a pandas index as text, or their positions if it is None."""
    if index is None:
        return list(map(str, rows.tolist()))
    labels = index[rows]
    return list(map(str, labels.tolist() if labels.nlevels > 1 else labels.astype(str).tolist()))


def _cell_text(cell: Any) -> str:
    if isinstance(cell, float | np.floating):
        return format_value(float(cell), digits=6)
    return "" if cell is None else str(cell).removesuffix(" 00:00:00")[:_LONGEST_CELL]
