"""Which columns sort the rows into groups."""

from collections.abc import Iterable

import numpy as np

from ..arrays import Ints
from ..data.column import Categories, Column
from ..data.roles import Role
from ..data.table import Table

_LABELS_READ = 200
_WORDS_OF_A_PHRASE = 3
_WORDS_OF_A_SENTENCE = 15


def is_free_text(column: Column) -> bool:
    """Whether a column holds long texts, or phrases that are many or seldom repeat."""
    if not isinstance(column, Categories) or not len(column.labels):
        return False
    words = np.mean([len(label.split()) for label in column.labels[:_LABELS_READ]])
    if words < _WORDS_OF_A_PHRASE:
        return False
    is_many = len(column.labels) > _LABELS_READ or words > _WORDS_OF_A_SENTENCE
    return bool(is_many or np.mean(label_counts(column) == 1) > 0.5)


def as_category(column: Column) -> Categories | None:
    """The column as categories, if it holds labels or a few whole numbers."""
    if isinstance(column, Categories):
        return None if is_free_text(column) else column
    return column.as_categories() if column.is_few_whole_numbers else None


def category_columns(
    table: Table | None, extra: Iterable[Column] = (), text: str | None = None
) -> list[Categories]:
    """The categories among `extra` and in the table, each name once, but for the column `text`."""
    columns = list(extra)
    if table is not None:
        columns += map(table.column, table.having(Role.CATEGORY, Role.BOOLEAN, Role.LABEL))
    found: dict[str, Categories] = {}
    for column in columns:
        if column.name not in (*found, text) and (category := as_category(column)):
            found[column.name] = category
    return list(found.values())


def label_counts(column: Categories, rows: Ints | slice = slice(None)) -> Ints:
    """How many of the rows have each label."""
    return np.bincount(column.codes[rows] + 1, minlength=len(column.labels) + 1)[1:]
