"""The rows that are in no node, each with its reason."""

from collections.abc import Iterator, Mapping
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .arrays import Ints, read_only


class Reason(IntEnum):
    OUTSIDE_COVER = 0
    SMALL_SET = 1
    NOISE = 2
    ISOLATED = 3
    UNKNOWN = 4
    NO_FEATURES = 5
    NO_LENS = 6
    OUT_OF_FOCUS = 7
    CODED_LENS = 8


# What happened to the row, and what would bring it back.
_TEXT = {
    Reason.OUTSIDE_COVER: ("outside the cover's limits", "widen limits"),
    Reason.SMALL_SET: (
        "in sets too small for the clusterer",
        "lower its n_clusters, or the fewest rows that it allows in a cluster, or lower n_cubes",
    ),
    Reason.NOISE: (
        "noise to the clusterer",
        "loosen it (a larger eps, for DBSCAN) or use clusterer=None, which needs no radius",
    ),
    Reason.ISOLATED: ("an outlier, far from every group of rows", "lower separation"),
    Reason.UNKNOWN: ("in no node of the imported graph", "check the clusterer that built it"),
    Reason.NO_FEATURES: ("without a value for any feature", "fill one in, or add a feature"),
    Reason.NO_LENS: ("without a lens value", "fill it in, or choose another lens"),
    Reason.OUT_OF_FOCUS: ("outside the focus", "fit all rows again"),
    Reason.CODED_LENS: (
        "far out in the lens but ordinary otherwise, as with a code for 'unknown'",
        "correct the lens there, or use spacing='quantile'",
    ),
}


class Unassigned(Mapping[int, str]):
    """Maps the position of each row that is in no node to the reason."""

    def __init__(self, rows: Ints, codes: Ints) -> None:
        self.rows = read_only(rows)
        self._codes = codes

    @property
    def reasons(self) -> NDArray[np.object_]:
        """The reason for each of `rows`."""
        return np.array([_TEXT[reason][0] for reason in Reason], object)[self._codes]

    @property
    def counts(self) -> dict[str, int]:
        """How many rows each reason accounts for."""
        return {_TEXT[reason][0]: count for reason, count in self._tally()}

    def count(self, reason: Reason) -> int:
        """How many rows have this reason."""
        return len(self.rows_with(reason))

    def rows_with(self, reason: Reason) -> Ints:
        """The rows that have this reason."""
        rows: Ints = self.rows[self._codes == reason]
        return rows

    def with_those_of(self, part: "Unassigned", positions: Ints) -> "Unassigned":
        """These rows, and those of a fit on the rows at `positions`."""
        rows, codes = np.r_[self.rows, positions[part.rows]], np.r_[self._codes, part._codes]
        order = np.argsort(rows)
        return Unassigned(rows[order], codes[order])

    def explain(self) -> str:
        """The counts with their remedies, as sentences."""
        return " ".join(
            f"{count:,} {'row is' if count == 1 else 'rows are'} {': '.join(_TEXT[reason])}."
            for reason, count in self._tally()
        )

    def _tally(self) -> list[tuple[Reason, int]]:
        return [(Reason(code), int(n)) for code, n in enumerate(np.bincount(self._codes)) if n]

    def __getitem__(self, row: int) -> str:
        at = np.searchsorted(self.rows, row)
        if at == len(self.rows) or self.rows[at] != row:
            raise KeyError(row)
        return _TEXT[Reason(self._codes[at])][0]

    def __iter__(self) -> Iterator[int]:
        return map(int, self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Ints:
        return np.array(self.rows, dtype=dtype, copy=copy)

    def __repr__(self) -> str:
        return f"Unassigned({self.explain() or 'none'})"
