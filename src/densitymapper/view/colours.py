"""What colours and sizes mean. The explorer, the page and the figures all take them from here."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from numbers import Real
from os.path import commonprefix
from typing import Any

import numpy as np
from scipy.sparse import csr_array, eye_array

from ..arrays import Floats, Ints
from ..data.column import Categories, Column, Numbers, read_column
from ..data.frames import require_index, row_labels
from ..data.table import Table
from ..explain.categories import is_free_text, label_counts
from ..graph import MapperGraph
from .palettes import (
    CATEGORY_COLOURS,
    CYCLIC_SCALE,
    EDGE_SCALE,
    MISSING_COLOUR,
    NODE_SCALE,
    OTHER_COLOUR,
    category_colours,
    scale_colours,
    scale_stops,
    value_range,
)

__all__ = [
    "AGGREGATES", "BUILT_IN", "CATEGORY_COLOURS", "EDGE_SCALE", "MISSING_COLOUR", "NODE_SCALE",
    "OTHER_COLOUR", "CategoryColouring", "Colouring", "NumberColouring", "colour_by", "edge_title",
    "edge_widths", "groups_column", "is_per_node", "node_radii",
    "row_values", "scale_colours", "short_labels", "size_key", "value_range",
]  # fmt: skip

# A column of the same name wins over these, so β has a second spelling.
BUILT_IN = ("beta", "β", "lens", "size")
AGGREGATES = ("auto", "mean", "median", "min", "max", "std", "shares", "cyclic")
NODE_RADII = (4.0, 16.0)  # pixels
EDGE_WIDTHS = (1.0, 6.0)

_WHOLE_PERIODS = (7, 12, 24, 31, 53, 60, 360, 366)
# Values spread all round a cycle have no mean to speak of. 1 is no spread at all.
_LEAST_CONCENTRATION = 0.2


@dataclass(frozen=True, eq=False)
class NumberColouring:
    """A number for each node, on a scale of colours from `low` to `high`."""

    title: str
    kind: str  # "number", "date" or "duration"; the last two are in seconds
    values: Floats  # NaN for a grey node
    low: float
    high: float
    stops: tuple[str, ...] = NODE_SCALE
    cyclic: bool = False

    @property
    def colours(self) -> list[str]:
        return self.colours_within(self.low, self.high)

    def colours_within(self, low: float, high: float) -> list[str]:
        """The nodes' colours on a scale with other ends, such as one that two graphs share."""
        ends = (self.low, self.high) if self.cyclic else (low, high)
        return scale_colours(self.values, self.stops, ends)

    @property
    def grey(self) -> str | None:
        """What the legend says of grey nodes, if there are any."""
        if np.isfinite(self.values).all():
            return None
        return "no value, or all round the cycle" if self.cyclic else "no value"


@dataclass(frozen=True, eq=False)
class CategoryColouring:
    """Each node as a pie of its rows' categories."""

    title: str
    labels: tuple[str, ...]  # rare ones are merged into "other"; "missing" comes last
    colours: tuple[str, ...]  # one for each label
    shares: Floats  # nodes × labels; each node's add up to 1
    kind: str = "category"


Colouring = NumberColouring | CategoryColouring


class _Groups(Categories):
    """A row without one of these is in no group, and has nothing missing."""


def colour_by(
    graph: MapperGraph,
    color: Any = "beta",
    table: Table | None = None,
    aggregate: str = "auto",
    palette: Any = None,
    period: float | None = None,
) -> Colouring:
    """The colours of a graph's nodes, and their legend.

    Parameters
    ----------
    graph : MapperGraph
    color : a column of `table`, one of BUILT_IN, a value for each row, or a value for each node
        Values for nodes may also be a mapping from node ids.
    table : Table, optional
    aggregate : one of AGGREGATES
        How a node sums up its rows' numbers. "auto" shows a few whole numbers as categories and
        takes the mean of others. "shares" shows numbers as categories, unless they are too many.
        "cyclic" takes the mean round a circle, so that December lies beside January.
    palette : a Matplotlib colour map or its name, a list of colours, or {category: colour}
    period : float, optional
        The length of the cycle; giving it makes "auto" cyclic. By default it is the shortest usual
        one that holds the values, such as 12 or 24. Dates go by their month.
    """
    if aggregate not in AGGREGATES:
        raise ValueError(f"aggregate must be one of {', '.join(AGGREGATES)}; got {aggregate!r}.")
    if is_per_node(graph, color):
        return _of_nodes(graph, color, aggregate, palette)
    is_column = table is not None and color in table
    if isinstance(color, str) and color == "size" and not is_column:
        return _numbers("rows", "number", graph.node_sizes.astype(float), palette)
    column = row_values(graph, color, table)
    if isinstance(column, Numbers) and aggregate in ("auto", "shares"):
        if isinstance(color, str) and not is_column:
            is_coded = False
        elif aggregate == "auto":
            is_coded = column.is_few_whole_numbers
        else:
            # "shares" may be left over from an earlier colour, so a measurement stays a number.
            is_coded = column.has_at_most(len(CATEGORY_COLOURS)) or (
                column.is_whole and not is_column
            )
        is_cyclic = period is not None and aggregate == "auto"
        aggregate = "cyclic" if is_cyclic else "shares" if is_coded else "mean"
    return _of_rows(graph, column, aggregate, palette, period)


def is_per_node(graph: MapperGraph, color: Any) -> bool:
    """Whether `color` has a value for each node. With as many nodes as rows, it is for the rows."""
    if isinstance(color, Mapping):
        return True
    is_values = hasattr(color, "__len__") and not isinstance(color, str)
    return is_values and len(color) == graph.n_nodes != graph.n_rows


def row_values(graph: MapperGraph, color: Any = "beta", table: Table | None = None) -> Column:
    """What a colour is for each row. "size" and values for nodes have no such thing."""
    if table is not None and color in table:
        return table.column(color)
    if not isinstance(color, str):
        return _given_column(color, graph.index if table is None else table.index)
    if color in ("beta", "β") and graph.beta is not None:
        return _beta(graph, graph.beta)
    # A graph imported without a density cover has no β, so the default falls to the lens.
    if color in ("beta", "β", "lens", *graph.lens.names):
        at = graph.lens.names.index(color) if color in graph.lens.names else 0
        return Numbers(graph.lens.names[at], graph.lens.values[:, at], graph.lens.kinds[at])
    known = [*BUILT_IN, *([*table.columns[:1000], *table.genes] if table else ())]
    hint = "".join(f" Did you mean {name!r}?" for name in get_close_matches(color, known, 1))
    raise ValueError(
        f"Cannot colour by {color!r}.{hint} Pass 'beta', 'lens', 'size', a value for each row, or "
        f"the name of a column{'' if table else ' together with its table as data='}."
    )


def _given_column(values: Any, index: Any) -> Column:
    """Colours given as a value for each row."""
    if isinstance(values, Numbers | Categories):
        return values
    require_index("color", values, index)
    return read_column(values, str(getattr(values, "name", None) or "colour"))


def _beta(graph: MapperGraph, beta: Floats) -> Numbers:
    """β of the first lens column, in its units."""
    if graph.settings.get("spacing") == "quantile":
        return Numbers("β (share of rows)", beta[:, 0])
    name = "β" if beta.shape[1] == 1 else f"β of {graph.lens.names[0]}"
    return Numbers(name, beta[:, 0], "number" if graph.lens.kinds[0] == "number" else "duration")


def groups_column(groups: Mapping[str, Ints], n_rows: int) -> Column:
    """Named groups of rows as a colour. A row in several shows the smallest, so that all show."""
    codes = np.full(n_rows, -1)
    for code, rows in sorted(enumerate(groups.values()), key=lambda group: -len(group[1])):
        codes[np.asarray(rows, np.intp)] = code
    return _Groups("groups", codes, np.array(list(groups), np.dtypes.StringDType()), ordered=True)


def _of_nodes(graph: MapperGraph, values: Any, aggregate: str, palette: Any) -> Colouring:
    name = str(getattr(values, "name", None) or "colour")
    if (labels := row_labels(values)) is not None and (
        labels.isin(graph.node_ids).all() or labels.name == "node"
    ):
        values = values.to_dict()
    if isinstance(values, Mapping):
        by_number = {graph.node_index(node): value for node, value in values.items()}
        values = [by_number.get(node) for node in range(graph.n_nodes)]
    column = read_column(values, name)
    if isinstance(column, Categories) or aggregate == "shares":
        return _shares(eye_array(graph.n_nodes, format="csr"), column.as_categories(), palette)
    return _numbers(name, column.kind, column.values, palette)


def _of_rows(
    graph: MapperGraph, column: Column, aggregate: str, palette: Any, period: float | None
) -> Colouring:
    count = len(column.values if isinstance(column, Numbers) else column.codes)
    if count != graph.n_rows:
        raise ValueError(
            f"{column.name} has {count:,} values, but the data has {graph.n_rows:,} rows and the "
            f"graph has {graph.n_nodes:,} nodes."
        )
    if is_free_text(column):
        raise ValueError(
            f"Cannot colour by {column.name!r}, which holds free text. Pass it as text= to label "
            "the branches with its keywords."
        )
    if isinstance(column, Categories) or aggregate == "shares":
        return _shares(graph.membership, column.as_categories(), palette)
    if aggregate == "cyclic":
        return _cyclic(graph, column, palette, period)
    kind = "duration" if aggregate == "std" and column.kind == "date" else column.kind
    values = _aggregate(graph, column.values, aggregate)
    return _numbers(f"{aggregate} {column.name}", kind, values, palette)


def _numbers(title: str, kind: str, values: Floats, palette: Any) -> NumberColouring:
    stops = scale_stops(palette, NODE_SCALE)
    return NumberColouring(title, kind, values, *value_range(values), stops)


def _aggregate(graph: MapperGraph, values: Floats, aggregate: str) -> Floats:
    held = values[graph.node_rows]
    known = np.isfinite(held)
    starts = graph.node_starts[:-1]
    if not graph.n_nodes:
        return held
    if aggregate == "median":
        parts = zip(np.split(held, starts[1:]), np.split(known, starts[1:]), strict=True)
        return np.array([np.median(part[ok]) if ok.any() else np.nan for part, ok in parts])
    if aggregate in ("min", "max"):
        extreme = np.fmin if aggregate == "min" else np.fmax
        return np.asarray(extreme.reduceat(np.where(known, held, np.nan), starts))

    def mean(terms: Floats) -> Floats:
        with np.errstate(invalid="ignore"):
            total = np.add.reduceat(np.where(known, terms, 0), starts)
            return np.asarray(total / np.add.reduceat(known, starts, dtype=np.int64))

    means = mean(held)
    return (
        means
        if aggregate == "mean"
        else np.sqrt(mean((held - means.repeat(graph.node_sizes)) ** 2))
    )


def _cyclic(
    graph: MapperGraph, column: Numbers, palette: Any, period: float | None
) -> NumberColouring:
    if period is not None and not (isinstance(period, Real) and 0 < period < np.inf):
        raise ValueError(f"period must be a positive number, such as 12 or 24; got {period!r}.")
    if column.kind == "date":
        months = column.values.astype("datetime64[s]").astype("datetime64[M]")
        numbers = np.where(np.isnat(months), np.nan, months.astype(int) % 12 + 1)
        column, period = Numbers(f"month of {column.name}", numbers), 12
    length = float(period or _usual_period(column))
    angles = 2 * np.pi / length * column.values
    x, y = (_aggregate(graph, wave(angles), "mean") for wave in (np.cos, np.sin))
    least = value_range(column.values)[0]
    low = -length / 2 if least < 0 else 0.0
    means = (np.arctan2(y, x) * length / (2 * np.pi) - low).round(9) % length + low
    if least > 0:  # December is 12, and not 0
        means[means == 0] = length
    means[~(np.hypot(x, y) >= _LEAST_CONCENTRATION)] = np.nan
    stops = scale_stops(palette, CYCLIC_SCALE)
    title = f"cyclic mean {column.name}"
    return NumberColouring(title, column.kind, means, low, low + length, stops, cyclic=True)


def _usual_period(column: Numbers) -> float:
    low, high = value_range(column.values)
    needed = 2 * max(-low, high) if low < 0 else high
    usual: Sequence[float] = _WHOLE_PERIODS if column.is_whole else (1, 2 * np.pi, 12, 24, 360)
    if column.kind == "duration":
        usual = (3600, 86400, 7 * 86400)
    return next((period for period in usual if period >= needed), needed)


def _shares(members: csr_array, column: Categories, palette: Any) -> CategoryColouring:
    """`members` is nodes × the column's entries."""
    # Chosen from all rows, not from the nodes, so that a label keeps its colour as settings change.
    counts = label_counts(column)
    common = np.argsort(-counts, kind="stable")[: len(CATEGORY_COLOURS)]
    shown = sorted(common, key=lambda i: i if column.ordered else _natural_order(column.labels[i]))
    labels = [str(column.labels[code]) for code in shown]
    colours = list(category_colours(palette, labels, column.colours))
    slots = np.full(len(counts) + 1, len(shown))
    slots[shown] = np.arange(len(shown))
    if len(counts) > len(shown):
        labels.append(f"other ({len(counts) - len(shown):,})")
        colours.append(OTHER_COLOUR)
    if (column.codes < 0).any():
        slots[-1] = len(labels)
        gap = "in no group" if isinstance(column, _Groups) else "missing"
        labels.append("(no value)" if gap in labels else gap)
        colours.append(MISSING_COLOUR)
    rows = np.arange(len(column.codes) + 1)
    one_hot = csr_array((np.ones(rows[-1]), slots[column.codes], rows), (rows[-1], len(labels)))
    held = (members @ one_hot).toarray()
    shares = held / held.sum(axis=1, keepdims=True)
    return CategoryColouring(column.name, tuple(labels), tuple(colours), shares)


def _natural_order(label: str) -> tuple[float, str]:
    return (float(label) if label.removeprefix("-").isdecimal() else np.inf), label.casefold()


def short_labels(labels: Sequence[str], width: int) -> list[str]:
    """Labels cut to about `width` characters, in such a way that different ones stay different."""
    cut = [label if len(label) <= width else f"{label[: width - 1]}…" for label in labels]
    for clash in [text for text, count in Counter(cut).items() if count > 1]:
        places = [at for at, text in enumerate(cut) if text == clash]
        if len(alike := {labels[at] for at in places}) > 1:
            # Keep the start, and resume where they begin to differ.
            head, resume = width // 3, len(commonprefix(list(alike)))  # noqa: RUF071 (no paths)
            resume = max(head, min(resume, max(map(len, alike)) - (width - head - 1)))
            tails = short_labels([labels[at][resume:] for at in places], max(width - head - 1, 6))
            for at, tail in zip(places, tails, strict=True):
                cut[at] = f"{labels[at][:head]}…{tail}"
    return cut if len(set(cut)) == len(set(labels)) else list(labels)


def size_key(sizes: Ints) -> list[int]:
    """The node sizes that a legend shows: the least and the greatest."""
    return sorted({int(sizes.min()), int(sizes.max())}) if len(sizes) else []


def node_radii(sizes: Ints, largest: int | None = None) -> Floats:
    """Radii in pixels. Area grows with rows, from a least size that can still be clicked."""
    least, most = NODE_RADII
    share = sizes / (largest or sizes.max(initial=1))
    return np.asarray(np.sqrt(least**2 + (most**2 - least**2) * share))


def edge_title(graph: MapperGraph) -> str:
    """With no kernel, each shared row weighs 1."""
    return "shared rows" if graph.beta is None else "kernel weight"


def edge_widths(weights: Floats, heaviest: float | None = None) -> Floats:
    """Widths in pixels, growing with the square root of the kernel weight."""
    least, most = EDGE_WIDTHS
    share = weights / (heaviest or weights.max(initial=0) or 1)
    return np.asarray(least + (most - least) * np.sqrt(share))
