"""Tables and matrices behind one interface, with columns named by unique strings."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from typing import Any

import narwhals as nw
import numpy as np
from scipy.sparse import csr_array, issparse

from ...arrays import Ints
from ...data.column import as_numbers
from ...data.table import identifier_columns, is_table, row_labels
from ...estimator import DensityMapper
from ...graph import MapperGraph
from .column import Column, Numbers, read_column


class FrameSource:
    """A pandas or Polars table."""

    def __init__(self, data: Any) -> None:
        # Sorting or dropping rows of the original in place must not change what a row means.
        self.data = data = copy(data)
        self.index = row_labels(data)
        self.labels = list((nw.from_native(data) if self.index is None else data).columns)
        self.names = _unique_names(self.labels)
        # Narwhals refuses repeated names, which only pandas allows.
        named = data if self.names == self.labels else data.set_axis(self.names, axis=1)
        self._frame = nw.from_native(named, eager_only=True)
        self.n_rows = len(self._frame)
        self.identifiers = list(identifier_columns(named))
        self.dtypes = dict(self._frame.schema)
        self._read: dict[str, Column] = {}

    def column(self, name: str) -> Column:
        if name not in self._read:
            if self.holds_lists(name):
                raise ValueError(
                    f"Column {name!r} holds a list in each row. To use the lists as features, "
                    f"pass features=numpy.stack(data[{name!r}])."
                )
            self._read[name] = read_column(self._frame.get_column(name).to_native(), name)
        return self._read[name]

    def holds_lists(self, name: str) -> bool:
        if self.dtypes[name] == nw.Object:
            first = self._frame.get_column(name).head(100).drop_nulls().to_list()
            return any(isinstance(cell, list | np.ndarray) for cell in first)
        return self.dtypes[name] in (nw.List, nw.Array)

    def is_blank(self, name: str) -> bool:
        column = self._frame.get_column(name)
        # Counting the gaps in a million objects is slow, and the first entry mostly settles it.
        return bool(column.head(1).null_count()) and column.null_count() == self.n_rows

    def block(self, names: Sequence[str], rows: Ints | None = None) -> Any:
        block = np.empty((len(names), self.n_rows if rows is None else len(rows)))
        for target, name in zip(block, names, strict=True):
            target[:] = self._numbers(name)[slice(None) if rows is None else rows]
        return np.ascontiguousarray(block.T)

    def _numbers(self, name: str) -> Any:
        column = self.column(name)
        if column.kind == "date":  # measured in UTC, which no change of the clocks disturbs
            return as_numbers(self._frame.get_column(name).to_native())[0]
        if isinstance(column, Numbers):
            return column.values
        if set(column.labels[:3]) <= {"True", "False"}:
            return np.append(column.labels == "True", np.nan)[column.codes]
        raise ValueError(
            f"Column {name!r} holds text, so it cannot be a feature. "
            "Leave it out of features, or encode it as numbers first."
        )

    def take(self, rows: Ints) -> Any:
        return self._frame[rows].to_native() if self.index is None else self.data.iloc[rows]

    def cells(self, names: Sequence[str], rows: Ints) -> list[list[Any]]:
        part = self._frame[rows]
        columns = [part.get_column(name) for name in names]
        return [
            [
                None if null else cell
                for cell, null in zip(each.to_list(), each.is_null(), strict=True)
            ]
            for each in columns
        ]


class MatrixSource:
    """An array, nested list or sparse matrix. Its columns are x0, x1 and so on."""

    index = None
    identifiers: Sequence[str] = ()

    def __init__(self, data: Any) -> None:
        if issparse(data):
            self.data = data.tocsr()
            self._matrix = csr_array(self.data)
        else:
            self.data = _to_array(data)
            self._matrix = self.data[:, None] if self.data.ndim == 1 else self.data
        if self._matrix.ndim != 2:
            raise _not_data(f"{type(data).__name__} of shape {self._matrix.shape}.")
        self.n_rows, width = self._matrix.shape
        self.labels = list(range(width))
        self.names = [f"x{label}" for label in self.labels]

    def column(self, name: str) -> Column:
        values = self.block([name])
        return read_column(values.toarray() if issparse(values) else values, name)

    def block(self, names: Sequence[str], rows: Ints | None = None) -> Any:
        block = self._matrix if rows is None else self._matrix[rows]
        return block if names == self.names else block[:, [int(name[1:]) for name in names]]

    def take(self, rows: Ints) -> Any:
        return self.data[rows]

    def cells(self, names: Sequence[str], rows: Ints) -> list[list[Any]]:
        block = self.block(names, rows)
        return list((block.toarray() if issparse(block) else block).T.tolist())


Source = FrameSource | MatrixSource


def read_source(data: Any) -> Source:
    series = nw.from_native(data, series_only=True, pass_through=True)
    if isinstance(series, nw.Series):
        data = data.to_frame()
    return FrameSource(data) if is_table(data) else MatrixSource(data)


def _to_array(data: Any) -> Any:
    if isinstance(data, np.ma.MaskedArray):
        return np.ma.filled(data.astype(float), np.nan)
    kind = type(data).__name__
    try:
        array = np.asarray(data)
    except ValueError:
        raise _not_data(f"{kind}, with parts of different lengths. Pass the rows alone.") from None
    if not array.ndim:
        raise _not_data(f"{kind}. {_remedy(data)}")
    return array


def _remedy(data: Any) -> str:
    if isinstance(data, Mapping) and {"nodes", "links"} <= data.keys():
        return "Show a KeplerMapper graph with MapperWidget.from_kmapper(graph, X)."
    if isinstance(data, MapperGraph | DensityMapper):
        return "Show a fitted graph with MapperWidget.from_graph(mapper.graph_, X)."
    return "Make a table of it first, as with pandas.read_csv(path) or pandas.DataFrame(columns)."


def _not_data(got: str) -> ValueError:
    return ValueError(f"data must be a table or a rows × columns array; got {got}")


def _unique_names(labels: Iterable[Any]) -> list[str]:
    names, seen = [], Counter[str]()
    for label in labels:
        name = stem = " / ".join(map(str, label)) if isinstance(label, tuple) else str(label)
        while seen[name]:
            seen[stem] += 1
            name = f"{stem} ({seen[stem]})"
        seen[name] = 1
        names.append(name)
    return names
