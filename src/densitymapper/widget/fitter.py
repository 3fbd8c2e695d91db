"""From the controls to a fitted graph, redoing as little as possible."""

from copy import copy
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import numpy as np
from scipy.sparse import issparse

from ..arrays import read_only
from ..data.features import Features
from ..data.lens import Lens
from ..data.messages import require_finite
from ..estimator import DensityMapper
from ..graph import MapperGraph
from ..lenses.request import read_lens
from ..view.table import UserTable
from .snapshot import DATA, PARAMETERS, Memo, Snapshot

_SEARCH_PARAMETERS = ("spacing", "n_neighbors", "metric")
SEARCH = (*DATA, *_SEARCH_PARAMETERS)

_versions = count(1)


@dataclass(frozen=True, eq=False)
class Versioned:
    """A graph, with the number by which the viewer knows it."""

    graph: MapperGraph
    version: int = field(default_factory=_versions.__next__)


@dataclass(frozen=True, eq=False)
class Fit:
    main: Versioned
    plain: Versioned | None = None
    # An imported graph has none of these.
    mapper: DensityMapper | None = None
    controls: Snapshot | None = None
    features: Features | None = None


class Fitter:
    def __init__(self, table: UserTable) -> None:
        self._table = table
        self._memo = Memo()
        self._latest = DensityMapper()
        self._searched: tuple[int, ...] | None = None

    def inputs(self, controls: Snapshot) -> tuple[Features, Any]:
        """The checked features, and the lens: checked too, unless it is computed from those."""
        features = self._memo(
            "features",
            controls.key("features", "standardise"),
            lambda: self._table.to_fit(controls["features"], controls["standardise"]),
        )
        lens = controls["lens"]
        if lens is None or hasattr(lens, "fit_transform"):
            return features, lens
        return features, self._memo("lens", controls.key("lens"), lambda: self._read(lens))

    def _read(self, lens: Any) -> Lens:
        table = self._table
        names = table.columns_named_by(lens) if isinstance(lens, str | int | list | tuple) else []
        if not names:
            return read_lens(lens, table.data)
        try:
            values = table.numbers(names)
        except ValueError:
            raise ValueError(
                f"lens must name columns of numbers or dates, but {lens!r} holds text. Convert it "
                "first (pandas.to_datetime or pandas.to_numeric), or read it with parse_dates."
            ) from None
        values = np.array(values.toarray() if issparse(values) else values, float)
        require_finite("lens", values, names)
        kinds: Any = tuple(table.column(name).kind.replace("category", "number") for name in names)
        return Lens(read_only(values), tuple(names), kinds)

    def search(self, controls: Snapshot) -> None:
        """Find the neighbours. This is most of the work, and no cover's setting undoes it."""
        if self._searched != controls.key(*SEARCH):
            features, lens = self.inputs(controls)
            mapper = DensityMapper(1, **controls.pick(*_SEARCH_PARAMETERS, "separation"))
            self._latest = mapper.fit(features, lens=lens)
            self._searched = controls.key(*SEARCH)

    def fit(self, controls: Snapshot) -> Fit:
        """Follows `search` with the same controls."""

        def variant(**changes: Any) -> DensityMapper:
            return copy(self._latest).update(**controls.pick(*PARAMETERS) | changes)

        def main() -> tuple[DensityMapper, Versioned]:
            self._latest = variant()
            # Users get a copy, so that updating theirs leaves the widget as it is.
            return copy(self._latest), Versioned(self._latest.graph_)

        def plain() -> Versioned:
            return Versioned(variant(widening="none", n_cubes=self._latest.n_cubes_).graph_)

        key = controls.key(*DATA, *PARAMETERS)
        mapper, graph = self._memo("main", key, main)
        twin = self._memo("plain", key, plain) if controls["compare"] else None
        return Fit(graph, twin, mapper, controls, self.inputs(controls)[0])
