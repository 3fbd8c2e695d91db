"""From the user's data to what the pipeline takes. Every route to a graph comes through here."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse

from .arrays import Floats, Ints, read_only
from .data.choice import Columns, default_features, named_features
from .data.distances import check_fitted_matrix, require_distances, require_square
from .data.features import (
    Encoding,
    Features,
    Scaling,
    distance_columns,
    has_any_value,
    require_two_dimensions,
    rows_of,
)
from .data.frames import is_table, label_ranks, read_rows, require_index
from .data.gaps import Donors
from .data.lens import Lens, side_by_side, to_lens
from .data.messages import listed, require_finite
from .data.misread import refuse_total_row
from .data.scaling import METRICS_OF_LENGTHS, units_differ
from .data.table import Table, as_table
from .lenses.named import Rule
from .lenses.request import Computed, Given, Part, given_values, lens_parts
from .neighbours.geometry import Geometry
from .neighbours.metrics import Metric
from .unassigned import Reason, Unassigned


@dataclass(frozen=True)
class Request:
    """The arguments that decide the features and the lens, read and copied."""

    table: Table
    lens: list[Part]
    lens_columns: tuple[str, ...] = ()
    is_matrix_lens: bool = False
    is_default_lens: bool = False
    features: list[str] | Table | None = None
    source: str | None = None  # what `features` is, if it is a table of its own
    colour: tuple[str, ...] = ()
    focus: Ints | None = None
    standardise: bool | None = None
    metric: Metric = "euclidean"
    has_clusterer: bool = False

    @property
    def feature_table(self) -> Table:
        return self.features if isinstance(self.features, Table) else self.table

    @property
    def unfolds(self) -> bool:
        """Whether the default clusterer is to make the lens."""
        return self.is_default_lens and not self.has_clusterer

    def but(self, **arguments: Any) -> "Request":
        """With other values of the estimator's `lens`, `features`, `color` or `rows`."""
        table = self.table
        changes: dict[str, Any] = {}
        if "features" in arguments:
            changes["features"], changes["source"] = _read_features(arguments["features"], table)
        if "lens" in arguments:
            lens = arguments["lens"]
            changes["lens"] = lens_parts(lens, table)
            changes["lens_columns"] = tuple(table.columns_named_by(lens))
            changes["is_default_lens"] = lens is None
            changes["is_matrix_lens"] = len(getattr(lens, "shape", ())) == 2
        if "color" in arguments:
            changes["colour"] = tuple(table.columns_named_by(arguments["color"]))
        if (rows := arguments.get("rows")) is not None:
            changes["focus"] = read_rows("rows", rows, len(table), table.index)
        elif "rows" in arguments:
            changes["focus"] = None
        return replace(self, **changes)


def _read_features(features: Any, table: Table) -> tuple[list[str] | Table | None, str | None]:
    if features is None:
        own, source = table.measured()
        return own if source else None, source
    if not (is_table(features) or np.ndim(features) == 2):
        is_key = isinstance(features, str) and features in table.matrices
        names = [features] if is_key else table.resolve(features)
        if len(names) == 1 and table.has_matrix(names[0]):
            return table.matrix(names[0]), names[0]
        return names, None
    own = Table(features)
    if len(own) != len(table):
        raise ValueError(f"features has {len(own):,} rows but data has {len(table):,}.")
    require_index("features", features, table.index)
    return own, "a table" if own.has_names else "a matrix"


def choose_columns(request: Request) -> tuple[Table, Encoding, Columns]:
    """The table that holds the features, which columns of it they are, and the account of that."""
    chosen, lens = request.features, request.lens_columns
    table = request.feature_table
    if isinstance(chosen, list):
        left_out = named_features(table, chosen)
    elif request.metric == "precomputed":
        kept = set(distance_columns(table))
        left_out = {name: role.value for name, role in table.roles.items() if name not in kept}
    else:
        # A clusterer's settings were chosen for the columns as they are, and a place needs both.
        may_drop_lens = not request.has_clusterer and request.metric != "haversine"
        left_out = default_features(table, lens, request.colour, may_drop_lens)
    names = chosen if isinstance(chosen, list) else [x for x in table.columns if x not in left_out]
    refuse_total_row(table, names)
    is_named = table is request.table or table.has_names
    columns = Columns(tuple(names) if is_named else (), left_out, lens, request.source, len(names))
    return table, Encoding.of(table, names), columns


@dataclass(frozen=True)
class Prepared:
    """The features and lens of the rows that can be fitted, and how to read new rows alike."""

    request: Request
    columns: Columns
    rows: Ints  # their positions in the data
    set_aside: Unassigned  # the other rows
    features: Features
    geometry: Geometry
    lens: Lens
    encoding: Encoding
    scaling: Scaling
    donors: Donors | None
    computed: list[tuple[Lens, Rule]]  # for each part of the lens that is computed

    def read_new(self, X: Any, lens: Any) -> tuple[Ints, int, Any, Floats]:
        """The new rows that can be placed, the number of all, and their features and lens."""
        require_two_dimensions(X)
        table, fitted = as_table(X), self.features.values
        block = self._new_block(table)
        parts = [_reread(part, table) for part in self.request.lens] if lens is None else []
        parts = parts or lens_parts(lens, table)
        if lens is not None and any(isinstance(part, Computed) for part in parts):
            raise ValueError(
                "lens would be fitted afresh on the new rows. Leave it out to use the fitted "
                "one, or pass the new rows' lens values."
            )
        given = given_values(parts, len(table))
        rows = np.flatnonzero(has_any_value(block) & ~np.isnan(given).any(axis=1))
        values = self.scaling(rows_of(block, rows))
        if _has_gaps(values):
            known = given_values(self.request.lens, len(self.request.table))[self.rows]
            dense = fitted.toarray() if issparse(fitted) else fitted
            ranks = label_ranks(table.index, len(table))[rows]
            if given.shape[1] == known.shape[1]:
                donors = self.donors or Donors.among(dense, known)
                values = donors.fill(values, given[rows], ranks)
            else:
                values = Donors.among(dense, known[:, :0]).fill(values, given[rows, :0], ranks)
        if issparse(values) != issparse(fitted):
            values = values.toarray() if issparse(values) else csr_array(values)
        if not len(rows):
            return rows, len(table), values, np.empty((0, len(self.lens.names)))
        read = _join(parts, rows, (to_lens(rule(values), values) for _, rule in self.computed))
        if read.kinds != self.lens.kinds:
            raise ValueError(
                f"lens has columns of {list(read.kinds)}, but the fitted one has "
                f"{list(self.lens.kinds)}. Pass the same kind of lens."
            )
        return rows, len(table), values, read.values

    def _new_features(self, table: Table) -> Table:
        """The part of new data that the fit took its features from."""
        request, source = self.request, self.request.source
        fitted, own = request.table, request.feature_table
        if source is None or not fitted.has_matrix(source):
            return table if own.has_names else table.measured()[0]
        if source == "X" and fitted.genes and table.has_names:
            return table.of_genes(fitted.genes)
        if table.has_matrix(source):
            is_cut = source in fitted.matrices and source in table.matrices
            return table.matrix(source, len(own.columns) if is_cut else None)
        if table.matrices:
            raise ValueError(f"X lacks {source!r}, which held the features of the fit.")
        return table

    def _new_block(self, table: Table) -> Any:
        request, encoding = self.request, self.encoding
        table, own = self._new_features(table), request.feature_table
        # An array stands for the features themselves, unless the fit chose among its columns.
        is_whole = not (own.has_names or table.has_names) and table.columns == own.columns
        if not (is_whole or (own.has_names and table.has_names)):
            encoding = Encoding(table.columns, {})
        elif absent := [name for name in dict.fromkeys(encoding.names) if name not in table]:
            raise ValueError(f"X lacks the column {listed(absent)}, which the fit had.")
        block = encoding(table)
        if request.metric == "precomputed":
            require_finite("X", block, None)
            require_distances(block, len(request.table))
            return block if len(self.rows) == block.shape[1] else block[:, self.rows]
        if block.shape[1] != (width := self.features.values.shape[1]):
            raise ValueError(
                f"X has {block.shape[1]} features, but the fit had {width}. Pass the same columns."
            )
        return block


def prepare(request: Request, earlier: Prepared | None = None) -> Prepared:
    """The result depends on `request` alone. `earlier` only spares work that would be repeated."""
    table, encoding, columns = choose_columns(request)
    block, given = encoding(table), given_values(request.lens, len(table))
    rows, set_aside = _usable_rows(request, block, given)
    block, given = _restricted(block, rows, request.metric), given[rows]
    standardise = _standardises(request, table, block, encoding)
    scaling = Scaling.of(block, encoding, standardise)
    values, donors, n_filled = scaling(block), None, 0
    if _has_gaps(values):
        donors, n_filled = Donors.among(values, given), int(np.isnan(values).any(axis=1).sum())
        values = donors.fill(values, given, label_ranks(request.table.index, len(table))[rows])

    features, geometry, computed = Features(values, request.table.index), None, None
    if (
        earlier
        and np.array_equal(rows, earlier.rows)
        and _is_equal(values, earlier.features.values)
    ):
        features = earlier.features
        if request.metric == earlier.request.metric:
            geometry = earlier.geometry
            computed = earlier.computed if request.lens is earlier.request.lens else None
    geometry = geometry or Geometry(features.values, request.metric)
    if computed is None:
        wrap = _as_it_is if encoding.levels else partial(table.like, names=encoding.numeric)
        computed = [x.fit(geometry, rows, wrap) for x in request.lens if isinstance(x, Computed)]
    lens = _join(request.lens, rows, (lens for lens, _ in computed))
    columns = replace(columns, standardised=standardise, n_filled=n_filled)
    return Prepared(
        request,
        columns,
        rows,
        set_aside,
        features,
        geometry,
        lens,
        encoding,
        scaling,
        donors,
        computed,
    )


def check(request: Request) -> Columns:
    """Raises what `prepare` would for bad data, without its slow steps."""
    table, encoding, columns = choose_columns(request)
    block = encoding(table)
    rows, _ = _usable_rows(request, block, given_values(request.lens, len(table)))
    block = _restricted(block, rows, request.metric)
    return replace(columns, standardised=_standardises(request, table, block, encoding))


def _usable_rows(request: Request, block: Any, given: Floats) -> tuple[Ints, Unassigned]:
    is_outside = np.full(len(given), request.focus is not None)
    if request.focus is not None:
        is_outside[request.focus] = False
    faults = [is_outside, ~has_any_value(block), np.isnan(given).any(axis=1)]
    reasons = np.select(faults, [Reason.OUT_OF_FOCUS, Reason.NO_FEATURES, Reason.NO_LENS], -1)
    rows, others = np.flatnonzero(reasons < 0), np.flatnonzero(reasons >= 0)
    set_aside = Unassigned(others, reasons[others])
    if not len(rows):
        raise ValueError(f"No row can be fitted. {set_aside.explain()}")
    return read_only(rows), set_aside


def _restricted(block: Any, rows: Ints, metric: Metric) -> Any:
    if metric == "precomputed":
        require_square(block)
        require_finite("X", block, None)
    check_fitted_matrix(block, metric == "precomputed")
    if metric == "precomputed" and len(rows) < block.shape[0]:
        return block[np.ix_(rows, rows)]
    return rows_of(block, rows)


def _standardises(request: Request, table: Table, block: Any, encoding: Encoding) -> bool:
    if request.standardise and request.metric == "precomputed":
        raise ValueError(
            'standardise=True scales features, but with metric="precomputed" X holds distances.'
        )
    if request.standardise is not None:
        return bool(request.standardise)
    # An array's columns are taken to share a unit, and a clusterer's radius is in that unit.
    if not table.has_names or request.has_clusterer or request.metric not in METRICS_OF_LENGTHS:
        return False
    sample = table.sample(np.arange(len(block)), block.shape[1])
    return units_differ(block[sample, : len(encoding.numeric)])


def _join(parts: list[Part], rows: Ints, computed: Any) -> Lens:
    return side_by_side(
        [
            replace(part.lens, values=part.lens.values[rows])
            if isinstance(part, Given)
            else next(computed)
            for part in parts
        ]
    )


def _reread(part: Part, table: Table) -> Part:
    if isinstance(part, Computed):
        return part
    read: Callable[[Table], Lens] | None = part.reread
    if read is None:
        raise ValueError("The fitted lens was given as values, so pass lens= for the new rows.")
    return Given(read(table), read)


def _as_it_is(values: Any) -> Any:
    return values


def _has_gaps(values: Any) -> bool:
    return not issparse(values) and bool(np.isnan(values.max(initial=0)))


def _is_equal(first: Any, second: Any) -> bool:
    if first is second:
        return True
    if (type(first), first.shape, first.dtype) != (type(second), second.shape, second.dtype):
        return False
    return not (first != second).nnz if issparse(first) else np.array_equal(first, second)
