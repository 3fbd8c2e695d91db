"""Which columns of a table shape the graph, and why each of the others does not."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from .column import Numbers
from .messages import listed
from .misread import refuse_misread_file, refuse_numbers_as_text
from .roles import Role, is_named_like_a_label, is_named_like_an_id
from .scaling import spread_of
from .table import Table

# A lens with this many times the spread of all other features would decide every distance.
_DWARFING_LENS = 3.0
_MOST_GAPS = 0.9
_MOST_LEVELS = 200
_MOST_LEVELS_UNASKED = 20
_COLOUR, _LENS = "the colour", "the lens"


@dataclass(frozen=True)
class Columns:
    """What a graph was built from. `str` gives it in one line.

    Attributes
    ----------
    used : the columns that are features; none if the features are a matrix of their own
    left_out : the reason for each other column
    lens : the columns that the lens names
    source : what the features are, if they are not columns: "a matrix", a key of `obsm`, or
        the name of a column of vectors
    n_features : how many features there are; a category counts once
    standardised : whether each was scaled to unit variance
    n_filled : how many rows had a gap filled
    """

    used: tuple[str, ...] = ()
    left_out: Mapping[str, str] = field(default_factory=dict)
    lens: tuple[str, ...] = ()
    source: str | None = None
    n_features: int = 0
    standardised: bool = False
    n_filled: int = 0

    def built_from(self, name: str) -> bool:
        """Whether this column shaped the graph, as a feature or as the lens."""
        return name in self.used or name in self.lens

    def __str__(self) -> str:
        text = f"{self.n_features:,} column{'s' * (self.n_features != 1)}"
        text += f" of {self.source}" if self.source else ""
        text += ", standardised" * self.standardised
        text += f": {_some(self.used)}." if self.used else "."
        by_reason = defaultdict(list)
        for name, reason in self.left_out.items():
            by_reason[reason].append(name)
        if by_reason:
            groups = (f"{_some(names)} ({reason})" for reason, names in by_reason.items())
            text += f" Left out: {'; '.join(groups)}."
        if self.n_filled:
            text += f" Gaps filled in {self.n_filled:,} row{'s' * (self.n_filled != 1)}."
        return text


def _some(names: Sequence[str]) -> str:
    shown = names if len(names) <= 6 else names[:4]
    return ", ".join(shown) + f" and {len(names) - len(shown):,} more" * (shown != names)


def named_features(table: Table, names: Sequence[str]) -> dict[str, str]:
    """Check columns that the user chose. Returns the reason for each of the others."""
    if not names:
        raise ValueError("features names no column. Name at least one, or pass None.")
    refuse_numbers_as_text(table, names)
    for name in names:
        if table.roles[name] is Role.EMPTY:
            raise ValueError(f"features names {name!r}, which is empty.")
        if table.roles[name] is not Role.NUMBER and _n_levels(table, name) > _MOST_LEVELS:
            raise ValueError(
                f"Column {name!r} holds text with {_n_levels(table, name):,} different values, too "
                f"many for a category (at most {_MOST_LEVELS}). Convert dates with "
                "pandas.to_datetime; for free text, pass its embeddings as features."
            )
    chosen = set(names)
    return {name: "not in features" for name in table.columns if name not in chosen}


def default_features(
    table: Table, lens: Sequence[str], colour: Sequence[str], may_drop_lens: bool
) -> dict[str, str]:
    """The reason for each column that is not a feature when the user names none."""
    if not table.has_names:
        return {}
    refuse_misread_file(table)
    refuse_numbers_as_text(table, [name for name in table.columns if name not in colour])
    measured = table.having(Role.NUMBER, Role.BOOLEAN)
    reasons = {name: role.value for name, role in table.roles.items()}
    for name in measured:
        del reasons[name]
        if name in colour and _is_category_code(table, name):
            reasons[name] = _COLOUR
    if len(sparse := [x for x in measured if _is_mostly_empty(table, x)]) < len(measured) - 1:
        reasons |= dict.fromkeys(sparse, "mostly empty")
    others = [name for name in measured if name not in reasons and name not in lens]
    if not others and table.vector_columns:
        # The vectors are the measurements, and this says how to pass them.
        table.column(table.vector_columns[0])
    if (n_features := len(table.columns) - len(reasons)) < 2:
        for name in _stand_ins(table, reasons, colour):
            del reasons[name]
    elif may_drop_lens and others and n_features > 2 and (lenses := set(lens) - set(reasons)):
        rows = table.sample(np.arange(len(table)), len(others))
        total = np.linalg.norm(spread_of(table.numbers(others, rows)).deviations)
        for name in lenses:
            spread = spread_of(table.numbers([name], rows)).deviations[0]
            # As a feature, a lens of a few stages would cut every branch between them.
            if spread > _DWARFING_LENS * total > 0 or _is_category_code(table, name):
                reasons[name] = _LENS
    if len(reasons) == len(table.columns):
        found = [f"{name}: {reason}" for name, reason in reasons.items()]
        raise ValueError(
            f"No column is a feature. Left out: {listed(found) or 'none'}. Name columns in "
            "features=[...], or pass a matrix there, such as the embeddings of a text."
        )
    return {name: reasons[name] for name in table.columns if name in reasons}


def _is_category_code(table: Table, name: str) -> bool:
    column = table.column(name)
    return not isinstance(column, Numbers) or column.is_few_whole_numbers


def _is_mostly_empty(table: Table, name: str) -> bool:
    """Filling such a column would add more noise than its few values add structure."""
    column = table.column(name)
    is_gap = np.isnan(column.values) if isinstance(column, Numbers) else column.codes < 0
    return bool(is_gap.mean() > _MOST_GAPS)


def _n_levels(table: Table, name: str) -> int:
    column = table.column(name)
    return 0 if isinstance(column, Numbers) else len(column.labels)


def _stand_ins(table: Table, reasons: Mapping[str, str], colour: Sequence[str]) -> list[str]:
    """One measurement alone makes only a line, so a table with no more counts its categories."""
    categories = [
        name
        for name in table.having(Role.CATEGORY)
        if 1 < _n_levels(table, name) <= _MOST_LEVELS_UNASKED
        and name not in colour
        and not (is_named_like_an_id(name) or is_named_like_a_label(name.replace(" ", "").lower()))
    ]
    if categories or len(reasons) < len(table.columns):
        return categories
    # Bookkeeping is all that there is.
    numbers = table.having(Role.NUMBER, Role.BOOLEAN, Role.LABEL, Role.ID)
    return [
        name for name in numbers if not (is_named_like_an_id(name) or _n_levels(table, name) > 2)
    ]
