"""Which columns of a table are features, and whether they are ready to be measured."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import narwhals as nw
import numpy as np
from scipy.sparse import issparse
from sklearn.preprocessing import StandardScaler

from ...arrays import Floats
from ...data.features import Features
from ...data.messages import require_finite
from ...data.table import is_table
from .column import Numbers
from .source import FrameSource

# A lens with this many times the spread of all other features would decide every distance.
_DWARFING_LENS = 3.0
# Features with this many times less spread than the widest have no say in distances.
_DROWNED_FEATURE = 20.0
THE_LENS = "the lens, which would dwarf the other features"
LISTS = "lists; stack them into a matrix and pass that as features="
EMPTY, TEXT = "empty", "text"
_TRUE_OR_FALSE = "true or false"


def reasons_to_leave_out(source: FrameSource, lens_names: Sequence[str]) -> dict[str, str]:
    """Why each column that is not a feature by default is not."""
    reasons = {name: reason for name in source.names if (reason := _reason(source, name))}
    if all(name in reasons or name in lens_names for name in source.names):
        # With nothing else to measure, the table is one of indicators.
        reasons = {name: reason for name, reason in reasons.items() if reason != _TRUE_OR_FALSE}
    others = [name for name in source.names if name not in reasons and name not in lens_names]
    lenses = [name for name in lens_names if name not in reasons]
    if not others and LISTS in reasons.values():
        # The lists are the measurements, and a graph of the lens alone would hide their absence.
        reasons |= dict.fromkeys(lenses, THE_LENS)
    elif others and lenses:
        total = np.hypot.reduce([_spread(source.block([name])) for name in others])
        for name in lenses:
            if _spread(source.block([name])) > _DWARFING_LENS * total > 0:
                reasons[name] = THE_LENS
    return reasons


def _reason(source: FrameSource, name: str) -> str | None:
    dtype = source.dtypes[name]
    if name in source.identifiers:
        return "looks like a row id"
    if source.is_blank(name):
        return EMPTY
    if source.holds_lists(name):
        return LISTS
    if dtype == nw.Boolean:
        return _TRUE_OR_FALSE
    # The type settles it, which spares reading a million strings.
    if dtype in (nw.String, nw.Categorical, nw.Enum):
        return TEXT
    column = source.column(name)
    if not isinstance(column, Numbers):
        return TEXT
    if np.isnan(column.values).all():
        return EMPTY
    return None if column.kind == "number" else f"{column.kind}s"


def _spread(values: Floats) -> float:
    finite = values[np.isfinite(values)]
    return float(finite.std()) if len(finite) else 0.0


def scales_differ(sample: Any) -> bool:
    """Whether a quarter of the features that vary are drowned by the widest."""
    if issparse(sample) or sample.dtype.kind not in "iuf":
        return False
    spreads = np.array([_spread(column) for column in sample.T])
    spreads = spreads[spreads > 0]
    if len(spreads) < 2:
        return False
    return bool(spreads.max() > _DROWNED_FEATURE * np.quantile(spreads, 0.25, method="lower"))


def is_matrix(features: Any) -> bool:
    """Whether `features` are values of their own, such as embeddings, and not columns' names."""
    return len(getattr(features, "shape", ())) == 2 and not is_table(features)


def standardised(features: Features) -> Features:
    """Each column at unit variance. Sparse columns are not centred, which would fill them."""
    scaler = StandardScaler(with_mean=not issparse(features.values)).fit(features.values)
    return replace(features, values=scaler.transform(features.values), rescale=scaler.transform)


def refuse_gaps(matrix: Floats, names: Sequence[str]) -> None:
    try:
        require_finite("data", matrix, names)
    except ValueError as error:
        raise ValueError(
            f"{error} A column left out of features=[...] may keep its gaps and still give colour."
        ) from None
