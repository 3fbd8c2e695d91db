"""What colours and sizes mean. The explorer, the page and the figures all take them from here."""

from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Floats, Ints
from ..graph import MapperGraph
from .table import UserTable
from .table.column import Categories, Column, Numbers, read_column, require_index

# All are safe for colour-blind readers, and no stop vanishes on a white or a dark background.
# Nodes: viridis. Edges: grey to orange. Categories: Okabe and Ito's colours, then Paul Tol's.
NODE_SCALE = (
    "#482475", "#414487", "#355f8d", "#2a788e", "#21918c",
    "#22a884", "#44bf70", "#7ad151", "#bddf26", "#fde725",
)  # fmt: skip
EDGE_SCALE = ("#a9b1bd", "#c98f6b", "#c8500f")
CATEGORY_COLOURS = (
    "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00",
    "#f0e442", "#882255", "#5c4ab0", "#999933", "#9fdcd0", "#8c5a2b",
)  # fmt: skip
OTHER_COLOUR = "#777777"
MISSING_COLOUR = "#c4c4c4"

# A column of the same name wins over these, so β has a second spelling.
BUILT_IN = ("beta", "β", "lens", "size")
AGGREGATES = ("mean", "median", "min", "max", "std", "shares")
NODE_RADII = (4.0, 16.0)  # pixels
EDGE_WIDTHS = (1.0, 6.0)


@dataclass(frozen=True, eq=False)
class NumberColouring:
    title: str
    kind: str  # "number", "date" or "duration"; the last two are in seconds
    values: Floats  # one for each node; NaN where none of its rows has a value
    low: float
    high: float

    @property
    def colours(self) -> list[str]:
        return scale_colours(self.values, NODE_SCALE)


@dataclass(frozen=True, eq=False)
class CategoryColouring:
    title: str
    labels: tuple[str, ...]  # rare ones are merged into "other"; "missing" comes last
    colours: tuple[str, ...]  # one for each label
    shares: Floats  # nodes × labels; each node's add up to 1
    kind: str = "category"


Colouring = NumberColouring | CategoryColouring


def colour_by(
    graph: MapperGraph, color: Any = "beta", table: UserTable | None = None, aggregate: str = "mean"
) -> Colouring:
    """Colour by a column of `table`, by one of BUILT_IN, or by one value for each row."""
    if isinstance(color, str) and color == "size" and not (table and color in table):
        return _numbers("rows", "number", graph.node_sizes.astype(float))
    column = row_values(graph, color, table)
    return node_colouring(graph, column, column.name, aggregate)


def row_values(graph: MapperGraph, color: Any = "beta", table: UserTable | None = None) -> Column:
    """What a colour other than "size" is for each row."""
    if table is not None and color in table:
        return table.column(color)
    if not isinstance(color, str):
        return given_column(color, graph.index if table is None else table.index)
    if color in ("beta", "β") and graph.beta is not None:
        return _beta(graph, graph.beta)
    # A graph imported without a density cover has no β, so the default falls to the lens.
    if color in ("beta", "β", "lens", *graph.lens.names):
        at = graph.lens.names.index(color) if color in graph.lens.names else 0
        return Numbers(graph.lens.names[at], graph.lens.values[:, at], graph.lens.kinds[at])
    known = [*BUILT_IN, *(table.columns if table else ())]
    hint = "".join(f" Did you mean {name!r}?" for name in get_close_matches(color, known[:1000], 1))
    raise ValueError(
        f"Cannot colour by {color!r}.{hint} Pass 'beta', 'lens', 'size', a value for each row, or "
        f"the name of a column{'' if table else ' together with its table as data='}."
    )


def given_column(values: Any, index: Any) -> Column:
    """Colours given as a value for each row."""
    require_index("color", values, index)
    return read_column(values, str(getattr(values, "name", None) or "colour"))


def _beta(graph: MapperGraph, beta: Floats) -> Numbers:
    """β of the first lens column, in its units."""
    if graph.settings.get("spacing") == "quantile":
        return Numbers("β (share of rows)", beta[:, 0])
    name = "β" if beta.shape[1] == 1 else f"β of {graph.lens.names[0]}"
    return Numbers(name, beta[:, 0], "number" if graph.lens.kinds[0] == "number" else "duration")


def node_colouring(
    graph: MapperGraph, values: Any, name: str, aggregate: str = "mean"
) -> Colouring:
    """Sum up one value for each row over each node. "shares" treats numbers as categories."""
    if aggregate not in AGGREGATES:
        raise ValueError(f"aggregate must be one of {', '.join(AGGREGATES)}; got {aggregate!r}.")
    column = values if isinstance(values, Numbers | Categories) else read_column(values, name)
    count = len(column.values if isinstance(column, Numbers) else column.codes)
    if count != graph.n_rows:
        raise ValueError(f"{name} has {count:,} values, but the data has {graph.n_rows:,} rows.")
    if isinstance(column, Categories) or aggregate == "shares":
        return _shares(graph, column.as_categories(), name)
    kind = "duration" if aggregate == "std" and column.kind == "date" else column.kind
    return _numbers(f"{aggregate} {name}", kind, _aggregate(graph, column.values, aggregate))


def _numbers(title: str, kind: str, values: Floats) -> NumberColouring:
    return NumberColouring(title, kind, values, *value_range(values))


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


def _shares(graph: MapperGraph, column: Categories, title: str) -> CategoryColouring:
    # Chosen from all rows, not from the nodes, so that a label keeps its colour as settings change.
    counts = np.bincount(column.codes + 1, minlength=len(column.labels) + 1)[1:]
    common = np.argsort(-counts, kind="stable")[: len(CATEGORY_COLOURS)]
    shown = sorted(common, key=lambda i: i if column.ordered else _natural_order(column.labels[i]))
    labels = [str(column.labels[code]) for code in shown]
    colours = list(CATEGORY_COLOURS[: len(shown)])
    slots = np.full(len(counts) + 1, len(shown))
    slots[shown] = np.arange(len(shown))
    if len(counts) > len(shown):
        labels.append(f"other ({len(counts) - len(shown):,})")
        colours.append(OTHER_COLOUR)
    if (column.codes < 0).any():
        slots[-1] = len(labels)
        labels.append("missing")
        colours.append(MISSING_COLOUR)
    rows = np.arange(graph.n_rows + 1)
    one_hot = csr_array((np.ones(rows[-1]), slots[column.codes], rows), (rows[-1], len(labels)))
    shares = (graph.membership @ one_hot).toarray() / graph.node_sizes[:, None]
    return CategoryColouring(title, tuple(labels), tuple(colours), shares)


def _natural_order(label: str) -> tuple[float, str]:
    return (float(label) if label.removeprefix("-").isdecimal() else np.inf), label.casefold()


def value_range(values: Floats) -> tuple[float, float]:
    """The ends of a legend: the least and greatest finite value."""
    finite = values[np.isfinite(values)]
    return (float(finite.min()), float(finite.max())) if len(finite) else (0.0, 0.0)


def scale_colours(
    values: Floats, stops: tuple[str, ...], ends: tuple[float, float] | None = None
) -> list[str]:
    """A hex colour for each value, with `stops` spread evenly between `ends` or over the values."""
    low, high = ends or value_range(values)
    fractions = (values - low) / (high - low) if high > low else np.full(len(values), 0.5)
    channels = np.array([list(bytes.fromhex(stop[1:])) for stop in stops]).T
    at = np.nan_to_num(fractions) * (len(stops) - 1)
    mixed = np.rint([np.interp(at, np.arange(len(stops)), channel) for channel in channels])
    return [
        f"#{bytes(colour).hex()}" if known else MISSING_COLOUR
        for colour, known in zip(mixed.T.astype(int).tolist(), np.isfinite(values), strict=True)
    ]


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
