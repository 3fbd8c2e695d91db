"""Moved to data/table.py. This stays only until the widget calls the estimator."""

from typing import Any

import numpy as np

from ...arrays import Ints
from ...data.choice import default_features
from ...data.column import Numbers, read_column
from ...data.features import Features
from ...data.scaling import units_differ
from ...data.table import Table, row_ids
from ...preparing import Request, prepare
from .features import is_matrix

__all__ = ["UserTable", "row_ids", "table_of"]


class UserTable(Table):
    def __init__(self, data: Any, features: Any = None, lens: Any = None) -> None:
        super().__init__(data)
        self.left_out = {
            x: self.roles[x].value.replace("category", "text") for x in self.descriptive
        }
        self.features = self.numeric
        if features is not None and not is_matrix(features):
            self.features = self.resolve(features)
        elif features is None and self.numeric:
            unfit = default_features(self, self.columns_named_by(lens), (), True)
            self.features = [name for name in self.columns if name not in unfit]

    def to_fit(self, chosen: Any, standardise: bool) -> Features:
        return prepare(
            Request(self, [], standardise=standardise).but(
                features=chosen, lens=np.zeros(len(self))
            )
        ).features

    @property
    def suggests_standardising(self) -> bool:
        return units_differ(self.numbers([x for x in self.features if x in self.numeric]))

    def find(self, text: str) -> Ints:
        name, equals, value = (part.strip() for part in text.partition("="))
        if equals and name in self:
            columns = [self.column(name)]
        else:
            ids = (
                np.arange(len(self))
                if self.index is None
                else self.index.to_flat_index().to_series()
            )
            columns, value = (
                [read_column(ids, ""), *map(self.column, self.descriptive)],
                text.strip(),
            )
        for exact in (True, False) if value else ():
            found = np.zeros(len(self), bool)
            for column in columns:
                labels = np.strings.lower((each := column.as_categories()).labels)
                is_whole = exact or (isinstance(column, Numbers) and column.kind != "date")
                hits = (
                    labels == value.lower()
                    if is_whole
                    else np.strings.find(labels, value.lower()) >= 0
                )
                found |= np.append(hits, False)[each.codes]
            if found.any():
                return np.flatnonzero(found)
        return np.empty(0, np.intp)


def table_of(data: Any, n_rows: int) -> Any:
    table = data if data is None or isinstance(data, Table) else UserTable(data)
    if table is not None and len(table) != n_rows:
        raise ValueError(f"data has {len(table):,} rows, but the graph has {n_rows:,}.")
    return table
