"""The columns that most set some rows apart from the rest."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import issparse
from sklearn.utils.sparsefuncs import mean_variance_axis

from ..arrays import Bools, Floats
from ..view.table.column import Categories, Numbers, format_value
from ..view.table.user_table import UserTable


@dataclass(frozen=True)
class Contrast:
    """How one column differs between the rows and the rest.

    `score` runs from -1 (always lower in the rows) to 1 (always higher). It is the column's
    correlation with being one of the rows, had both groups been the same size, so numbers and
    categories compare fairly. `inside` and `outside` are means, or the shares of `category`.
    """

    column: str
    kind: str  # "number", "date", "duration" or "category"
    score: float
    inside: float
    outside: float
    category: str | None = None

    @property
    def summary(self) -> str:
        if self.kind == "category":
            return f"{self.category}: {self.inside:.0%} against {self.outside:.0%}"
        means = [format_value(mean, self.kind) for mean in (self.inside, self.outside)]
        if self.kind == "date" and abs(self.inside - self.outside) > 3 * 86400:
            means = [mean.split()[0] for mean in means]
        return " against ".join(means)

    def __str__(self) -> str:
        return f"{self.column}: {self.summary}"


def contrast(table: UserTable, rows: Any, top: int = 8) -> list[Contrast]:
    """Up to `top` columns, strongest first. Nothing sets apart no rows, or all of them."""
    chosen = np.zeros(len(table), bool)
    chosen[np.asarray(rows, np.intp)] = True
    if chosen.all() or not chosen.any():
        return []
    labels = [name for name in table.descriptive if name not in table.identifiers]
    names = _shortlist(table, chosen, 2 * top) + labels
    found = [
        _of_numbers(column, chosen) if isinstance(column, Numbers) else _of_labels(column, chosen)
        for column in map(table.column, names)
    ]
    differing = [each for each in found if each is not None and each.score]
    return sorted(differing, key=lambda each: -abs(each.score))[:top]


def _shortlist(table: UserTable, chosen: Bools, count: int) -> list[str]:
    """The most promising numeric columns, judged on a sample so that wide data stays quick."""
    names = table.numeric
    if len(names) <= count:
        return names
    samples = [table.sample(np.flatnonzero(side), len(names)) for side in (chosen, ~chosen)]
    inside, outside = (_moments(table.numbers(names, rows)) for rows in samples)
    return [names[i] for i in np.argsort(-abs(_score(*inside, *outside)), kind="stable")[:count]]


def _moments(block: Any) -> tuple[Floats, Floats]:
    """The mean and variance of each column's finite values; NaN where there are none."""
    if issparse(block):
        mean, variance = mean_variance_axis(block.astype(float), axis=0)
        return mean, variance
    block = np.asarray(block, float)
    finite = np.isfinite(block)
    with np.errstate(invalid="ignore"):
        mean = block.sum(axis=0, where=finite) / finite.sum(axis=0)
        return mean, np.square(block - mean).sum(axis=0, where=finite) / finite.sum(axis=0)


def _score(inside: Floats, inside_var: Floats, outside: Floats, outside_var: Floats) -> Floats:
    gap = inside - outside
    # The means of a constant column can differ by rounding alone.
    real = abs(gap) > 1e-12 * abs(inside)
    spread = np.sqrt(gap**2 + 2 * (inside_var + outside_var))
    return np.where(real, gap / np.where(real, spread, 1), 0.0)


def _of_numbers(column: Numbers, chosen: Bools) -> Contrast:
    inside, outside = (_moments(column.values[side]) for side in (chosen, ~chosen))
    score = float(_score(*inside, *outside))
    return Contrast(column.name, column.kind, score, float(inside[0]), float(outside[0]))


def _of_labels(column: Categories, chosen: Bools) -> Contrast | None:
    counts = [
        np.bincount(column.codes[side] + 1, minlength=len(column.labels) + 1)[1:]
        for side in (chosen, ~chosen)
    ]
    # A label that only one row has is that row's name, and describes no group.
    shared = counts[0] + counts[1] > 1
    if not shared.any():
        return None
    inside, outside = counts[0] / chosen.sum(), counts[1] / (~chosen).sum()
    scores = shared * _score(inside, inside * (1 - inside), outside, outside * (1 - outside))
    # With two labels the scores tie; the one that the rows have says more.
    best = int(np.argmax(abs(scores) + 1e-9 * scores))
    shares = float(inside[best]), float(outside[best])
    return Contrast(column.name, "category", float(scores[best]), *shares, column.labels[best])
