"""The scale on which the lens is covered: its own units, or its ranks."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats

_TAIL = 0.01
_FENCE = 3  # spans of the bulk


@dataclass(frozen=True)
class Scale:
    values: Floats  # the lens on this scale
    range: Floats  # (2, columns)
    bulk: Floats  # the range without far outliers
    knots: tuple[tuple[Floats, Floats], ...] | None  # each column's distinct values and their ranks

    def forward(self, lens: Floats) -> Floats:
        if self.knots is None:
            return lens
        pairs = zip(lens.T, self.knots, strict=True)
        return np.column_stack([np.interp(column, *knots) for column, knots in pairs])

    def back(self, values: Floats, column: int) -> Floats:
        if self.knots is None:
            return values
        levels, ranks = self.knots[column]
        return np.interp(values, ranks, levels)

    def tamed(self, values: Floats) -> Floats:
        """With far outliers moved to the edge of the bulk."""
        return np.clip(values, *self.bulk)


def fit_scale(lens: Floats, spacing: str) -> Scale:
    if spacing == "uniform":
        ordered = np.sort(lens.T)
        bulk = np.column_stack([_bulk(column) for column in ordered])
        return Scale(lens, ordered[:, [0, -1]].T, bulk, None)
    knots, columns = [], []
    for column in lens.T:
        levels, level_of_row, counts = np.unique(column, return_inverse=True, return_counts=True)
        ranks = (np.cumsum(counts) - counts / 2) / len(column)
        knots.append((levels, ranks))
        columns.append(ranks[level_of_row])
    bulk = np.column_stack([ranks[[0, -1]] for _, ranks in knots])
    return Scale(np.column_stack(columns), bulk, bulk, tuple(knots))


def _bulk(values: Floats) -> tuple[float, float]:
    """The range of sorted values, less the few that would leave most of a uniform grid empty."""
    if values[-1] - values[0] <= 4 * np.spacing(abs(values[0])):  # constant but for rounding
        return values[0], values[0]
    values = -_without_code(-_without_code(values)[::-1])[::-1]
    tail = int(np.ceil(_TAIL * len(values)))
    if len(values) < 20 or values[tail] == values[-1 - tail]:
        return values[0], values[-1]
    span = values[-1 - tail] - values[tail]
    return -_last_near(-values[tail::-1], span), _last_near(values[-1 - tail :], span)


def _without_code(values: Floats) -> Floats:
    """Sorted values less the least, if that is a code for "unknown" such as -999.

    A code is one value, far from the others, in any share of the rows up to a half.
    """
    rest = values[np.searchsorted(values, values[0], "right") :]
    is_code = 2 * len(rest) > len(values) >= 20 and len(np.unique(rest[:: 1 + len(rest) // 20])) > 3
    return rest if is_code and rest[0] - values[0] > _FENCE * (rest[-1] - rest[0]) else values


def _last_near(tail: Floats, span: float) -> float:
    is_far = (np.diff(tail) > span) | (tail[1:] - tail[0] > _FENCE * span)
    return float(tail[is_far.argmax() if is_far.any() else -1])
