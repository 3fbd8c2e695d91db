"""The user's data, read once: the one table that fits, views and explanations all share."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from difflib import get_close_matches
from functools import cached_property
from typing import Any, TypedDict

import narwhals as nw
import numpy as np

from ..arrays import Ints
from .annotated import Annotated
from .column import Categories, Column, Numbers, format_value, read_column
from .frames import is_anndata, is_table, require_index
from .messages import listed
from .roles import Role
from .storage import Frame, Matrix

_SAMPLE_VALUES = 2_000_000
_LONGEST_CELL = 200


class Preview(TypedDict):
    columns: list[str]
    ids: list[str]
    cells: list[list[str]]  # rows × columns


class _Roles(dict[str, Role]):
    """Lists the columns, and also answers for a gene, of which there are too many to list."""

    def __missing__(self, gene: str) -> Role:
        return Role.NUMBER


class Table:
    """A copy of a pandas, Polars or Arrow table, an array, a sparse matrix or an AnnData.

    `columns` are unique strings; methods also take the table's own labels. An AnnData's columns
    are those of `obs`, and `matrices` holds its X and `obsm`. Its genes are not among `columns`,
    but each can be named as a column can. `genes` lists those of X.
    """

    def __init__(self, data: Any) -> None:
        self._anndata = data if is_anndata(data) else None
        if nw.dependencies.is_into_series(data):
            data = nw.from_native(data, series_only=True).to_frame().to_native()
        self.matrices: Mapping[str, Any] = {}
        self.genes: list[str] = []
        self._names: dict[Any, str] = {}
        storage: Frame | Matrix
        if self._anndata is None:
            storage = Frame(data) if is_table(data) else Matrix(data)
        else:
            storage = Annotated(data)
            self.matrices, self.genes = storage.matrices, storage.genes
            self._names = {gene: gene for gene in storage.places}
        self._storage, self.has_names = storage, isinstance(storage, Frame)
        self.data = storage.data if self._anndata is None else self._anndata
        self.index: Any = storage.index
        self.n_rows = int(storage.n_rows)
        self.columns: list[str] = storage.names
        self.labels: list[Any] = storage.labels
        self._names.update(zip(self.labels[::-1], self.columns[::-1], strict=True))
        self._names.update(zip(self.columns, self.columns, strict=True))
        if not self.n_rows:
            raise ValueError("The data must be a table or an array with rows, but it has no rows.")

    def __len__(self) -> int:
        return self.n_rows

    def __contains__(self, label: object) -> bool:
        try:
            return label in self._names
        except TypeError:  # an array of values, say
            return False

    def name(self, label: Hashable) -> str:
        """The entry of `columns` for a column's label."""
        if label in self:
            return self._names[label]
        if label is not None and label in getattr(self.index, "names", ()):
            raise ValueError(
                f"{label!r} is in the data's index, and is no column. Pass data.reset_index()."
            )
        choices = [*self.matrices, *self.columns[:1000], *self.genes]
        close = get_close_matches(str(label), choices, 1)
        hint = f"Did you mean {close[0]!r}?" if close else f"It has {listed(choices)}."
        raise ValueError(f"The data has no column {label!r}. {hint}")

    def resolve(self, labels: Any) -> list[str]:
        """The entries of `columns` for one label or several, without repeats."""
        several = isinstance(labels, Iterable) and not isinstance(labels, str)
        listing = list(labels) if several and labels not in self else [labels]
        if len(listing) == self.n_rows and not (isinstance(listing[0], str) or listing[0] in self):
            raise ValueError(
                "Expected the names of columns, but got a value for each row. Pass values as a "
                "matrix or a table, with reshape(-1, 1) or to_frame()."
            )
        return list(dict.fromkeys(map(self.name, listing)))

    def labels_in(self, value: Any) -> list[Any]:
        """`value` as a list of labels, known or not; empty if it is values or anything else."""
        if isinstance(value, str) or value in self:
            return [value]
        is_array = isinstance(value, np.ndarray) or nw.dependencies.is_pandas_like_index(value)
        if not (isinstance(value, list | tuple) or (is_array and value.ndim == 1)):
            return []
        # With one entry for each row, it is values, unless they are all names of columns.
        if len(value) == self.n_rows:
            return list(value) if all(isinstance(x, str) and x in self for x in value) else []
        return list(value) if all(isinstance(x, str) or x in self for x in value) else []

    def columns_named_by(self, value: Any) -> list[str]:
        """The columns that a lens or colour is: by name, or as a part taken from the table."""
        if is_table(value):
            labels = list(getattr(value, "column_names", value.columns))
        elif nw.dependencies.is_into_series(value):
            labels = [getattr(value, "name", None)]
        else:
            labels = self.labels_in(value)
        return [self.name(label) for label in labels if label in self]

    @cached_property
    def roles(self) -> dict[str, Role]:
        """What each column is for."""
        return _Roles({name: self._storage.role(name) for name in self.columns})

    def having(self, *roles: Role) -> list[str]:
        """The columns in any of these roles."""
        return [name for name, role in self.roles.items() if role in roles]

    @cached_property
    def numeric(self) -> list[str]:
        """The columns of measurements."""
        return self.having(Role.NUMBER)

    @cached_property
    def identifiers(self) -> list[str]:
        return self.having(Role.ID)

    @cached_property
    def descriptive(self) -> list[str]:
        """The other columns that can be read: ids, labels, text and dates."""
        return self.having(*set(Role) - {Role.NUMBER, Role.LISTS})

    @cached_property
    def vector_columns(self) -> list[str]:
        """The columns that hold a vector of measurements in each row, such as an embedding."""
        storage, lists = self._storage, self.having(Role.LISTS)
        return [x for x in lists if isinstance(storage, Frame) and storage.holds_vectors(x)]

    def has_matrix(self, name: str | None) -> bool:
        """Whether it is an AnnData's X, a key of `obsm`, or a column of lists."""
        return name in self.matrices or (name in self and self.roles[str(name)] is Role.LISTS)

    def matrix(self, name: str, width: int | None = None) -> "Table":
        """The first `width` columns of what `has_matrix` finds, as a table of their own."""
        assert isinstance(self._storage, Frame)
        values = self.matrices[name] if name in self.matrices else self._storage.vectors(name)
        if width is not None and width < values.shape[1]:
            values = getattr(values, "iloc", values)[:, :width]
        return Table(values)

    def measured(self) -> tuple["Table", str | None]:
        """Where the features are unless others are named, and its name if that is a matrix.

        For an AnnData it is what scanpy's neighbours were found in. Other data is its own.
        """
        if not (isinstance(self._storage, Annotated) and self.matrices):
            return self, None
        name, width = self._storage.representation
        return self.matrix(name, width), name

    def of_genes(self, genes: Sequence[str]) -> "Table":
        """These columns of an AnnData's X, or of a table with a column for each gene."""
        at = {gene: at for at, gene in enumerate(self.genes or self.columns)}
        if absent := [gene for gene in genes if gene not in at]:
            raise ValueError(f"X lacks the gene {listed(absent)}, which the fit had.")
        if not self.genes:
            return Table(self.numbers(genes))
        return Table(self.matrices["X"][:, [at[gene] for gene in genes]])

    def column(self, name: Hashable) -> Column:
        return self._storage.column(self.name(name))

    def native(self, name: Hashable) -> Any:
        """A column as its own library has it."""
        return self._storage.native(self.name(name))

    def per_row(self, values: Any, argument: str) -> Column:
        """The column that `values` names, or a copy of `values`, which has one for each row."""
        if isinstance(values, str) or values in self:
            return self.column(values)
        if not isinstance(column := values, Numbers | Categories):
            name = getattr(values, "name", None)
            column = read_column(values, argument if name in (None, "") else str(name))
        count = len(column.values if isinstance(column, Numbers) else column.codes)
        if count != self.n_rows:
            raise ValueError(
                f"{argument} has {count:,} values, but the data has {self.n_rows:,} rows."
            )
        require_index(argument, values, self.index)
        return column

    def numbers(self, names: Sequence[str], rows: Ints | None = None) -> Any:
        """Those columns as a matrix, gaps included; sparse if the data is. Do not change it."""
        return self._storage.block(list(names), rows)

    def like(self, values: Any, names: Sequence[str]) -> Any:
        """A matrix with one column for each of `names`, in the data's own type."""
        return self._storage.like(values, names)

    @staticmethod
    def sample(rows: Ints, width: int) -> Ints:
        """A repeatable sample of `rows`, small enough to read `width` columns of at once."""
        size = min(20_000, max(200, _SAMPLE_VALUES // max(width, 1)))
        if len(rows) <= size:
            return rows
        return np.sort(np.random.default_rng(0).choice(rows, size, replace=False))

    def take(self, rows: Any) -> Any:
        """The rows at these positions, in the data's own type and with its index."""
        rows = np.asarray(rows, np.intp)
        if self._anndata is None:
            return self._storage.take(rows)
        is_as_read = self._anndata.obs.index.equals(self.index)
        return self._anndata[rows if is_as_read else self.index[rows]]

    def row_ids(self, rows: Any) -> list[str]:
        """The index labels of these rows as text, or their positions where there is no index."""
        return row_ids(self.index, np.asarray(rows, np.intp))

    def preview(self, rows: Any, limit: int = 10, width: int = 50) -> Preview:
        """The first `limit` of `rows` as text, in at most `width` columns, labels first."""
        rows = np.asarray(rows, np.intp)[:limit]
        ordered = [*self.descriptive, *self.numeric[:width], *self.having(Role.LISTS)]
        names = [name for name in ordered if self.roles[name] is not Role.EMPTY][:width]
        columns = [list(map(_cell_text, cells)) for cells in self._storage.cells(names, rows)]
        cells = [[column[at] for column in columns] for at in range(len(rows))]
        return {"columns": names, "ids": self.row_ids(rows), "cells": cells}


def as_table(data: Any) -> Table:
    return data if isinstance(data, Table) else Table(data)


def table_of(data: Any, n_rows: int) -> Table | None:
    """The table, if any, that goes with a graph of `n_rows` rows."""
    table = None if data is None else as_table(data)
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
