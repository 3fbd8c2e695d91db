"""Frames and matrices behind one interface, with columns named by unique strings."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from typing import Any

import narwhals as nw
import numpy as np
from scipy.sparse import csr_array, issparse

from ..arrays import Ints
from .column import Categories, Column, as_numbers, plain, read_column
from .frames import row_labels
from .roles import Role, role_of


class Frame:
    """A pandas, Polars or Arrow table."""

    def __init__(self, data: Any) -> None:
        # Sorting or dropping rows of the original in place must not change what a row means.
        self.data = data = _without_string_views(copy(data))
        self.index = row_labels(data)
        if self.index is None:
            frame = nw.from_native(data, eager_only=True)
            pairs = [(column.name, column.to_native()) for column in frame.iter_columns()]
        else:
            pairs = list(data.items())
        self.labels = [label for label, _ in pairs]
        self.names = unique_names(self.labels)
        self.n_rows = len(data)
        self._columns = {name: pair[1] for name, pair in zip(self.names, pairs, strict=True)}
        self._read: dict[str, Column] = {}

    def native(self, name: str) -> Any:
        return self._columns[name]

    def column(self, name: str) -> Column:
        if name in self._read:
            return self._read[name]
        if self._holds_lists(name):
            raise ValueError(
                f"Column {name!r} holds a list in each row. Such vectors can be the features, but "
                f"only by themselves: pass features={name!r}. To add other columns, build a matrix "
                f"from numpy.stack(data[{name!r}])."
            )
        column = read_column(self.native(name), name)
        # Plain numbers are quick to read again, and keeping them would double a wide table.
        if self._dtype(name) is not None:
            self._read[name] = column
        return column

    def role(self, name: str) -> Role:
        if self._holds_lists(name):
            return Role.LISTS
        return role_of(self.column(name), self._dtype(name) in (nw.Categorical, nw.Enum))

    def _series(self, name: str) -> nw.Series[Any]:
        series: nw.Series[Any] = nw.from_native(self.native(name), series_only=True)
        return series

    def _dtype(self, name: str) -> Any:
        """None for plain NumPy numbers, which need no further look."""
        dtype = getattr(self.native(name), "dtype", None)
        is_plain = isinstance(dtype, np.dtype) and dtype.kind in "iuf"
        return None if is_plain else self._series(name).dtype

    def _holds_lists(self, name: str) -> bool:
        if (dtype := self._dtype(name)) == nw.Object:
            first = self._series(name).head(100).to_list()
            return any(isinstance(cell, list | np.ndarray) for cell in first)
        return dtype in (nw.List, nw.Array)

    def vectors(self, name: str) -> Any:
        """A column of lists as a matrix. A row without a list has gaps."""
        series = self._series(name)
        is_known = ~series.is_null().to_numpy()
        try:
            known = np.stack(list(series.drop_nulls().to_numpy()))
            known = known if known.dtype.kind == "f" else known.astype(float)
        except (TypeError, ValueError):
            known = np.empty(0)
        if known.ndim != 2:
            raise ValueError(
                f"To be the features, column {name!r} needs a list of numbers in each row, all of "
                "the same length."
            )
        if is_known.all():
            return known
        matrix = np.full((self.n_rows, known.shape[1]), np.nan, known.dtype)
        matrix[is_known] = known
        return matrix

    def holds_vectors(self, name: str) -> bool:
        """Whether it starts with lists of floats, as embeddings do and lists of ids do not."""
        first = self._series(name).drop_nulls().head(1).to_list()
        return any(np.asarray(cell).dtype.kind == "f" and np.size(cell) > 1 for cell in first)

    def block(self, names: Sequence[str], rows: Ints | None = None) -> Any:
        block = np.empty((len(names), self.n_rows if rows is None else len(rows)))
        for target, name in zip(block, names, strict=True):
            target[:] = self._numbers(name)[slice(None) if rows is None else rows]
        return np.ascontiguousarray(block.T)

    def _numbers(self, name: str) -> Any:
        column = self.column(name)
        if not isinstance(column, Categories):
            # Dates are measured in UTC, which no change of the clocks disturbs.
            return as_numbers(self.native(name))[0] if column.kind == "date" else column.values
        if column.is_boolean:
            return np.append(column.labels == "True", np.nan)[column.codes]
        raise ValueError(f"The data must have numbers in column {name!r}, but it has text.")

    def take(self, rows: Ints) -> Any:
        if self.index is None:
            return nw.from_native(self.data, eager_only=True)[rows].to_native()
        return self.data.iloc[rows]

    def cells(self, names: Sequence[str], rows: Ints) -> list[list[Any]]:
        parts = [self._series(name)[rows] for name in names]
        return [
            [None if gap else x for x, gap in zip(part.to_list(), part.is_null(), strict=True)]
            for part in parts
        ]

    def like(self, values: Any, names: Sequence[str]) -> Any:
        """A table of the same kind, with these values under these columns' own labels."""
        if self.index is None:
            backend = nw.get_native_namespace(self.data)
            return nw.from_numpy(values, list(names), backend=backend).to_native()
        label_of = dict(zip(self.names, self.labels, strict=True))
        return type(self.data)(values, columns=[label_of[name] for name in names])


class Matrix:
    """An array, nested list or sparse matrix. Its columns are x0, x1 and so on."""

    index = None

    def __init__(self, data: Any) -> None:
        if issparse(data):
            self.data = data.tocsr(copy=True)
            self._matrix = csr_array(self.data)
        else:
            self.data = _to_array(data)
            self._matrix = self.data[:, None] if self.data.ndim == 1 else self.data
        if self._matrix.ndim != 2:
            raise _not_data(f"{type(data).__name__} of shape {self._matrix.shape}.")
        self.n_rows, width = self._matrix.shape
        self.labels = list(range(width))
        self.names = [f"x{label}" for label in self.labels]

    def native(self, name: str) -> Any:
        values = self.block([name])
        return (values.toarray() if issparse(values) else values).ravel()

    def column(self, name: str) -> Column:
        return read_column(self.native(name), name)

    def role(self, name: str) -> Role:
        return Role.NUMBER

    def block(self, names: Sequence[str], rows: Ints | None = None) -> Any:
        block = self._matrix if rows is None else self._matrix[rows]
        return block if names == self.names else block[:, [int(name[1:]) for name in names]]

    def take(self, rows: Ints) -> Any:
        return self.data[rows]

    def cells(self, names: Sequence[str], rows: Ints) -> list[list[Any]]:
        block = self.block(names, rows)
        return list((block.toarray() if issparse(block) else block).T.tolist())

    def like(self, values: Any, names: Sequence[str]) -> Any:
        return values


def _without_string_views(data: Any) -> Any:
    """Arrow cannot pick rows from a string_view column, so those become plain strings."""
    if nw.dependencies.is_pyarrow_table(data):
        for at, field in enumerate(data.schema):
            if str(field.type) == "string_view":
                data = data.set_column(at, field.name, data.column(at).cast("large_string"))
    elif nw.dependencies.is_pandas_dataframe(data):
        for at, dtype in enumerate(data.dtypes):
            if not isinstance(dtype, np.dtype) and str(dtype) == "string_view[pyarrow]":
                views = data.iloc[:, at].array
                data.isetitem(at, type(views)(views.__arrow_array__().cast("large_string")))
    return data


def _to_array(data: Any) -> Any:
    if isinstance(data, np.ma.MaskedArray):
        return np.ma.filled(data.astype(float), np.nan)
    kind = type(data).__name__
    try:
        array = np.asarray(data).copy()
    except ValueError:
        raise _not_data(f"{kind}, with parts of different lengths. Pass the rows alone.") from None
    if not array.ndim:
        raise _not_data(f"{kind}. {_remedy(data)}")
    return np.frompyfunc(plain, 1, 1)(array) if array.dtype == object else array


def _remedy(data: Any) -> str:
    if isinstance(data, Mapping) and {"nodes", "links"} <= data.keys():
        return "Show a KeplerMapper graph with MapperWidget.from_kmapper(graph, X)."
    if hasattr(data, "graph_") or hasattr(data, "node_ids"):
        return "Show a fitted graph with MapperWidget.from_graph(mapper.graph_, X)."
    return "Make a table of it first, as with pandas.read_csv(path) or pandas.DataFrame(columns)."


def _not_data(got: str) -> ValueError:
    return ValueError(f"The data must be a table or a rows × columns array; got {got}")


def unique_names(labels: Iterable[Any]) -> list[str]:
    names, seen = [], Counter[str]()
    for label in labels:
        name = stem = " / ".join(map(str, label)) if isinstance(label, tuple) else str(label)
        while seen[name]:
            seen[stem] += 1
            name = f"{stem} ({seen[stem]})"
        seen[name] = 1
        names.append(name)
    return names
