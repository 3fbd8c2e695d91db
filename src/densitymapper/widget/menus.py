"""Controls whose values are Python objects go to the browser by name."""

from collections.abc import Mapping
from math import isfinite
from numbers import Real
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.cluster import DBSCAN, HDBSCAN, AgglomerativeClustering, KMeans
from sklearn.neighbors import NearestNeighbors

from ..data.roles import Role
from ..data.table import Table
from ..graph import MapperGraph
from ..lenses import MENU, Pseudotime
from ..view.colours import AGGREGATES
from ..view.layout import LAYOUTS
from ..view.payload import Json, built_in_colours
from .controls import GROUPS
from .snapshot import signature

LONGEST_MENU = 500
DEFAULT_CLUSTERER = "neighbour graph"
PRESETS = {
    "DBSCAN": DBSCAN(),
    "HDBSCAN": HDBSCAN(10, allow_single_cluster=True, copy=True),
    "KMeans": KMeans(2, random_state=0),
    "AgglomerativeClustering": AgglomerativeClustering(2, linkage="single"),
}
_MAIN_PARAMETERS = ("eps", "min_samples", "min_cluster_size", "n_clusters", "distance_threshold")


class Menu:
    """Named values. One that the user gives in Python joins them, so it can be chosen again."""

    def __init__(self, entries: Mapping[str, Any]) -> None:
        self.entries = dict(entries)

    def name(self, value: Any) -> str:
        sought = signature(value)
        for name, entry in self.entries.items():
            if signature(entry) == sought:
                return name
        self.entries = self.entries | {(name := _title(value)): value}
        return name


def _title(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, Pseudotime):
        return "distance from the start"
    if isinstance(value, list | tuple) and len(value) < 5:
        return " and ".join(map(str, value))
    given = getattr(value, "name", None) or getattr(value, "__name__", None)
    kind = type(value).__name__ if hasattr(value, "get_params") else "values"
    return f"{given or kind} (from Python)"


class Menus:
    def __init__(self, table: Table, imported: MapperGraph | None, has_data: bool) -> None:
        self._imported, self._has_data = imported, has_data
        listed = set([*table.descriptive, *table.numeric][: LONGEST_MENU * has_data])

        def columns(*roles: Role) -> list[str]:
            return [name for name in table.having(*roles) if name in listed]

        numbers = Role.NUMBER, Role.BOOLEAN, Role.LABEL
        features = table.having(*numbers, Role.CATEGORY)
        self._features = features if len(features) <= LONGEST_MENU else []
        # These can be either of two lenses.
        self._single = [name for name, lens in MENU.items() if lens == name and name not in table]
        self._single += columns(*numbers, Role.ID, Role.TIME)
        self._clusterers: dict[str, Any] = {}
        self._groups = GROUPS[GROUPS[0] in table]
        # A finished graph without β starts with the colour that it does have.
        first, *others = built_in_colours(imported)
        self.first_colour = "beta" if first == "β" and "beta" not in table else first
        colours = [*others, *columns(*numbers, Role.CATEGORY, Role.TIME)]
        self._of = {
            "color": Menu({first: self.first_colour} | {name: name for name in colours}),
            "lens": Menu(MENU | {name: name for name in self._single}),
            "kernel": Menu({name: name for name in ("gaussian", "square")}),
            "metric": Menu({name: name for name in ("euclidean", "cosine", "manhattan")}),
        }

    def payload(self, chosen: Mapping[str, Any]) -> Json:
        for control in (*self._of, "clusterer"):
            self.to_view(control, chosen[control])  # makes room for values from Python
        if chosen["groups"]:
            self._of["color"].name(self._groups)
        names = {control: list(menu.entries) for control, menu in self._of.items()}
        shared = {"colours": names["color"], "layouts": list(LAYOUTS), "aggregates": AGGREGATES}
        panels = ["selection", "display", "cover", "share", *["rows"] * self._has_data]
        if self._imported:
            return shared | {"panels": [*panels, "persistence"]}
        return shared | {
            "panels": [*panels, "settings", "stability"],
            "fit": {
                "lenses": names["lens"],
                "lensColumns": self._single,
                "kernels": names["kernel"],
                "metrics": names["metric"],
                "clusterers": [DEFAULT_CLUSTERER, *(PRESETS | self._clusterers)],
                "features": self._features,
            },
        }

    def to_view(self, control: str, value: Any) -> Any:
        if control == "lens":
            is_short = isinstance(value, list | tuple) and len(value) in (1, 2)
            is_pair = is_short and all(isinstance(x, str) and x in self._single for x in value)
            return list(value) if is_pair else [self._of["lens"].name(value)]
        if control == "features":
            return value if isinstance(value, list) and self._features else None
        if control == "limits":
            pairs = () if value is None else np.reshape(np.array(value, object), (-1, 2))
            return ", ".join(" to ".join(map(_end, pair)) for pair in pairs) or None
        if control == "clusterer":
            name = DEFAULT_CLUSTERER if value is None else type(value).__name__
            if value is not None:
                self._clusterers = self._clusterers | {name: value}
            return {"name": name, "params": _main_parameters(value)}
        if control == "color" and isinstance(value, str) and value in ("beta", "β"):
            # "beta" is a column if the menu lists it, and else one of β's two spellings.
            return (
                value
                if value in self._of["color"].entries
                else next(iter(self._of["color"].entries))
            )
        if control in self._of:
            return self._of[control].name(value)
        return np.asarray(value).tolist()

    def from_view(self, control: str, value: Any, features: Any) -> Any:
        """`features` is the matrix that was last fitted, if any was."""
        if control == "lens":
            return value if len(value) > 1 else self._of["lens"].entries[value[0]]
        if control == "clusterer":
            name, changes = value["name"], value["params"]
            if name == DEFAULT_CLUSTERER:
                return None
            start = self._clusterers[name] if name in self._clusterers else _preset(name, features)
            return clone(start).set_params(**changes) if changes else start
        return self._of[control].entries[value] if control in self._of else value


def _end(limit: Any) -> str:
    return "the end" if limit is None else f"{limit:g}" if isinstance(limit, float) else str(limit)


def _main_parameters(clusterer: Any) -> dict[str, float]:
    given = clusterer.get_params() if hasattr(clusterer, "get_params") else {}
    main = {name: given.get(name) for name in _MAIN_PARAMETERS}
    return {name: float(x) for name, x in main.items() if isinstance(x, Real) and isfinite(x)}


def _preset(name: str, features: Any) -> Any:
    if name != "DBSCAN" or features is None:
        return clone(PRESETS[name])
    # A radius at which most rows are core rows, since the default suits almost no data.
    n_rows = features.shape[0]
    search = NearestNeighbors(n_neighbors=min(15, n_rows), algorithm="brute").fit(features)
    distances = search.kneighbors(features[:: 1 + n_rows // 200])[0][:, -1]
    return DBSCAN(float(f"{np.quantile(distances, 0.95) or 0.5:.2g}"))
