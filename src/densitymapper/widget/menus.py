"""Controls whose values are Python objects go to the browser by name."""

from collections.abc import Mapping
from math import isfinite
from numbers import Real
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.cluster import DBSCAN, HDBSCAN, AgglomerativeClustering, KMeans
from sklearn.decomposition import PCA
from sklearn.neighbors import NearestNeighbors

from ..graph import MapperGraph
from ..view.colours import AGGREGATES
from ..view.layout import LAYOUTS
from ..view.payload import Json, built_in_colours
from ..view.table import UserTable
from ..view.table.features import EMPTY, LISTS, TEXT, is_matrix

LONGEST_MENU = 500
_NOT_FOR_A_LENS = (TEXT, EMPTY, LISTS)
_MAIN_PARAMETERS = ("eps", "min_samples", "min_cluster_size", "n_clusters", "distance_threshold")


class Menu:
    """Named values. One that the user gives in Python joins them, so it can be chosen again."""

    def __init__(self, entries: Mapping[str, Any]) -> None:
        self.entries = dict(entries)

    def add(self, value: Any, fallback: str) -> None:
        if self.name(value) is None:
            given = getattr(value, "name", None) or getattr(value, "__name__", None)
            kind = type(value).__name__ if hasattr(value, "get_params") else fallback
            name = value if isinstance(value, str) else f"{given or kind} (from Python)"
            self.entries = self.entries | {name: value}

    def name(self, value: Any) -> str | None:
        for name, entry in self.entries.items():
            if entry is value or (type(entry) is type(value) is str and entry == value):
                return name
        return None


class Menus:
    def __init__(self, table: UserTable, imported: MapperGraph | None, has_data: bool) -> None:
        self._table, self._imported, self._has_data = table, imported, has_data
        listed = set([*table.descriptive, *table.numeric][:LONGEST_MENU])
        columns = [name for name in table.columns if name in listed] if has_data else []
        useful = [name for name in columns if table.left_out.get(name) != EMPTY]
        self._lens_columns = [x for x in columns if table.left_out.get(x) not in _NOT_FOR_A_LENS]
        self._clusterers: dict[str, Any] = {}
        self.beta = "β" if "beta" in table else "beta"
        self.of = {
            "color": Menu(
                {name: self.beta if name == "β" else name for name in built_in_colours(imported)}
                | dict(zip(useful, useful, strict=True))
            ),
            "lens": Menu(
                {"first principal component": None}
                | {"first two principal components": PCA(2, random_state=0)}
                | {name: name for name in self._lens_columns}
            ),
            "kernel": Menu({name: name for name in ("gaussian", "square")}),
            "metric": Menu({name: name for name in ("euclidean", "cosine", "manhattan")}),
        }

    def note(self, control: str, value: Any) -> None:
        """Make room for a control's new value."""
        if control == "clusterer" and value is not None:
            self._clusterers = self._clusterers | {type(value).__name__: value}
        elif control in self.of and not (control == "lens" and self._is_pair(value)):
            self.of[control].add(value, "values")

    def payload(self) -> Json:
        names = {control: list(menu.entries) for control, menu in self.of.items()}
        shared = {"colours": names["color"], "layouts": list(LAYOUTS), "aggregates": AGGREGATES}
        panels = ["selection", "display", "cover", "share", *["rows"] * self._has_data]
        if self._imported:
            return shared | {"panels": [*panels, "persistence"]}
        table = self._table
        offered = {*table.numeric, *table.features}
        features = [name for name in table.columns if name in offered]
        left_out = [each for each in table.left_out.items() if each[0] not in offered]
        return shared | {
            "panels": [*panels, "settings", "stability"],
            "fit": {
                "lenses": names["lens"],
                "lensColumns": self._lens_columns,
                "kernels": names["kernel"],
                "metrics": names["metric"],
                "clusterers": list(_PRESETS | self._clusterers),
                "features": features if len(features) <= LONGEST_MENU else [],
                "leftOut": left_out[:20],
            },
        }

    def _is_pair(self, lens: Any) -> bool:
        is_short = isinstance(lens, list | tuple) and len(lens) in (1, 2)
        return is_short and all(isinstance(x, str) and x in self._lens_columns for x in lens)

    def to_view(self, control: str, value: Any) -> Any:
        if control == "lens":
            return list(value) if self._is_pair(value) else [self.of["lens"].name(value)]
        if control == "features":
            if value is None or is_matrix(value):
                return value if value is None else value.shape[1]
            return value if len(value) <= LONGEST_MENU else len(value)
        if control == "clusterer":
            name = next(iter(_PRESETS)) if value is None else type(value).__name__
            return {"name": name, "params": _main_parameters(value)}
        if control in self.of:
            return self.of[control].name(value) or next(iter(self.of[control].entries))
        return np.asarray(value).tolist()

    def from_view(self, control: str, value: Any, features: Any) -> Any:
        if control == "lens":
            return value if len(value) > 1 else self.of["lens"].entries[value[0]]
        if control == "clusterer":
            name, changes = value["name"], value["params"]
            start = self._clusterers[name] if name in self._clusterers else _PRESETS[name](features)
            return clone(start).set_params(**changes) if changes else start
        return self.of[control].entries[value] if control in self.of else value


def _main_parameters(clusterer: Any) -> dict[str, float]:
    given = clusterer.get_params() if hasattr(clusterer, "get_params") else {}
    main = {name: given.get(name) for name in _MAIN_PARAMETERS}
    return {name: float(x) for name, x in main.items() if isinstance(x, Real) and isfinite(x)}


def _dbscan(features: Any) -> DBSCAN:
    """With a radius at which most rows are core rows, since the default suits almost no data."""
    matrix = features()
    n_rows = matrix.shape[0]
    search = NearestNeighbors(n_neighbors=min(15, n_rows), algorithm="brute").fit(matrix)
    distances = search.kneighbors(matrix[:: 1 + n_rows // 200])[0][:, -1]
    return DBSCAN(float(f"{np.quantile(distances, 0.95) or 0.5:.2g}"))


_PRESETS: dict[str, Any] = {
    "neighbour graph": lambda features: None,
    "DBSCAN": _dbscan,
    "HDBSCAN": lambda features: HDBSCAN(10, allow_single_cluster=True, copy=True),
    "KMeans": lambda features: KMeans(2, random_state=0),
    "AgglomerativeClustering": lambda features: AgglomerativeClustering(2, linkage="single"),
}
