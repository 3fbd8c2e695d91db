"""The columns that most set some rows apart from others."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from scipy.sparse import issparse
from scipy.stats import false_discovery_control

from ..arrays import Floats, Ints
from ..data.column import Categories, Column, Numbers, format_value
from ..data.roles import Role
from ..data.table import Table
from .categories import category_columns, label_counts
from .effect import effect, moments, share_effect
from .significance import category_p, number_p
from .text import Texts

_BARS = 16
_CATEGORY_BARS = 6
_KEYWORDS = 5
_COLUMNS_AT_ONCE = 2000

Groups = tuple[Ints, Ints]  # the rows inside, and those that they are compared with


@dataclass(frozen=True)
class Histogram:
    """Each group's share in each bar. Bars lie between `edges`, or stand for `labels`.

    The first and last bars between edges also hold the few values beyond them.
    """

    inside: list[float]
    outside: list[float]
    edges: list[float] | None = None
    labels: list[str] | None = None


@dataclass(frozen=True)
class Contrast:
    """How one column differs between some rows and others.

    Attributes
    ----------
    column : str
    kind : "number", "date", "duration", "category" or "words"
    score : float
        From -1 (always lower in the rows) to 1 (always higher). It is the column's correlation
        with being one of the rows, had both groups been the same size, so numbers and categories
        compare fairly.
    inside, outside : float
        The two means, or the two shares of `category`. Dates and durations are in seconds.
    category : str or None
        The category, or the word of a text, that differs most.
    q : float or None
        The false-discovery rate at which this column would just count as different. It is None
        for texts, and for columns that built the graph or guided the selection, which differ by
        construction.
    histogram : Histogram
        The two distributions.
    """

    column: str
    kind: str
    score: float
    inside: float
    outside: float
    histogram: Histogram = field(repr=False)
    category: str | None = None
    q: float | None = None

    @property
    def summary(self) -> str:
        """Both values as text, with enough digits to tell them apart."""
        values = self.inside, self.outside
        if self.category is not None:
            places = min(max(_leading_digits(1, self.inside - self.outside) - 2, 0), 6)
            shares = " against ".join(f"{share:.{places}%}" for share in values)
            words = self.histogram.labels if self.kind == "words" else None
            others = f" (also {', '.join(words[1:])})" if words and words[1:] else ""
            return f"{self.category}: {shares}{others}"
        digits = _leading_digits(max(map(abs, values)), self.inside - self.outside) + 2
        means = [format_value(mean, self.kind, min(max(digits, 4), 15)) for mean in values]
        if self.kind == "date" and abs(self.inside - self.outside) > 3 * 86400:
            means = [mean.split()[0] for mean in means]
        return " against ".join(means)

    def __str__(self) -> str:
        return f"{self.column}: {self.summary}"


def contrast(
    table: Table,
    rows: Any,
    top: int = 8,
    *,
    against: Any = None,
    built: Collection[str] = (),
    texts: Texts | None = None,
    extra: Iterable[Column] = (),
) -> list[Contrast]:
    """The columns in which `rows` differ most from other rows, strongest first.

    Parameters
    ----------
    table : Table
    rows : positions
    top : int
        The most columns to return.
    against : positions, optional
        The rows to compare with; by default all others. They may overlap `rows`.
    built : column names
        The columns that built the graph, or guided the choice of rows. They get no `q`.
    texts : Texts, optional
        The rows' texts, whose words are compared too.
    extra : columns
        Categories that the table does not hold.
    """
    is_in = np.zeros((2, len(table)), bool)
    is_in[0, np.asarray(rows, np.intp)] = True
    is_in[1, ~is_in[0] if against is None else np.asarray(against, np.intp)] = True
    groups = np.flatnonzero(is_in[0]), np.flatnonzero(is_in[1])
    if not all(map(len, groups)):
        return []
    categories = category_columns(table, extra, texts.name if texts else None)
    taken = {each.name for each in categories}
    numbers = [n for n in table.having(Role.NUMBER, Role.LABEL, Role.TIME) if n not in taken]

    found = [_of_labels(column, groups) for column in categories]
    for column in map(table.column, _shortlist(table, numbers, groups, 2 * top)):
        found.append(_of_numbers(column, groups) if isinstance(column, Numbers) else None)
    found.append(_of_words(texts, groups) if texts else None)
    strongest = sorted(filter(None, found), key=lambda each: -abs(each.score))[:top]

    # A test needs groups that share no row. Shared ones go to a group that has no others.
    built, (first, second) = set(built), (np.flatnonzero(own) for own in is_in & ~is_in[::-1])
    q = _q_values(
        table,
        [name for name in numbers if name not in built],
        [column for column in categories if column.name not in built],
        (first if len(first) else groups[0], second if len(second) else groups[1]),
    )
    return [replace(each, q=q.get(each.column)) for each in strongest]


def _shortlist(table: Table, names: list[str], groups: Groups, count: int) -> list[str]:
    """The most promising numeric columns, judged on a sample so that wide data stays quick."""
    if len(names) <= count:
        return names
    inside, outside = (moments(table.numbers(names, table.sample(g, len(names)))) for g in groups)
    return [names[i] for i in np.argsort(-abs(effect(*inside, *outside)), kind="stable")[:count]]


def _q_values(
    table: Table, numbers: list[str], categories: list[Categories], groups: Groups
) -> dict[str, float]:
    """Benjamini and Hochberg's, over every column that could have been shown."""
    p = [float(category_p(*(label_counts(each, rows) for rows in groups))) for each in categories]
    samples = [table.sample(rows, len(numbers)) for rows in groups]
    for start in range(0, len(numbers), _COLUMNS_AT_ONCE):
        blocks = [table.numbers(numbers[start:][:_COLUMNS_AT_ONCE], rows) for rows in samples]
        p += number_p(*(block.toarray() if issparse(block) else block for block in blocks)).tolist()
    names = [each.name for each in categories] + numbers
    return dict(zip(names, np.ravel(false_discovery_control(p)).tolist(), strict=True))


def _of_numbers(column: Numbers, groups: Groups) -> Contrast | None:
    values = [column.values[rows] for rows in groups]
    inside, outside = map(moments, values)
    if not (score := float(effect(*inside, *outside))):
        return None
    histogram = _histogram([each[np.isfinite(each)] for each in values])
    return Contrast(column.name, column.kind, score, float(inside[0]), float(outside[0]), histogram)


def _histogram(values: list[Floats]) -> Histogram:
    """A few far values must not squeeze all the others into one bar."""
    ends = np.array([np.quantile(each, [0.01, 0.99], method="nearest") for each in values])
    if ends.min() == ends.max():
        ends = np.concatenate(values)
    low, high = ends.min(), ends.max()
    edges = np.linspace(low, high, _BARS + 1)
    if high - low < 2 * _BARS and all((each % 1 == 0).all() for each in values):
        edges = np.arange(low - 0.5, high + 1)
    inside, outside = (np.histogram(each.clip(low, high), edges)[0] / len(each) for each in values)
    return Histogram(inside.tolist(), outside.tolist(), edges.tolist())


def _of_labels(column: Categories, groups: Groups) -> Contrast | None:
    counts = [label_counts(column, rows) for rows in groups]
    inside, outside = (count / len(rows) for count, rows in zip(counts, groups, strict=True))
    # A label that only one row has is that row's name, and describes no group.
    scores = (counts[0] + counts[1] > 1) * share_effect(inside, outside)
    if not scores.any():
        return None
    # With two labels the scores tie; the one that the rows have says more.
    best = int(np.argmax(abs(scores) + 1e-9 * scores))
    weight = inside + outside
    weight[best] = np.inf
    bars = np.argsort(-weight, kind="stable")[: min(_CATEGORY_BARS, np.count_nonzero(weight))]
    histogram = Histogram(
        inside[bars].tolist(), outside[bars].tolist(), labels=column.labels[bars].tolist()
    )
    shares = float(inside[best]), float(outside[best])
    return Contrast(
        column.name, "category", float(scores[best]), *shares, histogram, column.labels[best]
    )


def _of_words(texts: Texts, groups: Groups) -> Contrast | None:
    keywords = texts.keywords(texts.uses(groups[0]), texts.uses(groups[1]), _KEYWORDS, 2)
    if not keywords:
        return None
    words, inside, outside = map(list, zip(*keywords, strict=True))
    score = float(share_effect(np.array(inside), np.array(outside)).max())
    histogram = Histogram(inside, outside, labels=words)
    return Contrast(texts.name, "words", score, inside[0], outside[0], histogram, words[0])


def _leading_digits(value: float, gap: float) -> int:
    """How many digits of `value` come before the first one that `gap` changes."""
    return int(np.floor(np.log10(value)) - np.floor(np.log10(abs(gap)))) if gap else 0
