"""What a column is for, judged by its name and its values, and never by its storage type."""

import re
from enum import Enum

import numpy as np

from ..arrays import Floats
from .column import Categories, Column, Numbers


class Role(Enum):
    """Each value is the reason given when such a column is not a feature."""

    NUMBER = "number"
    BOOLEAN = "true or false"
    LABEL = "label"
    ID = "row id"
    TIME = "time"
    CATEGORY = "category"
    TEXT = "text"
    NUMBERS_AS_TEXT = "numbers read as text"
    LISTS = "lists"
    EMPTY = "empty"


_ID_WORDS = {"id", "ids", "idx", "uid", "uuid", "guid", "pk"}
_ID_NAMES = re.compile(
    r"index|level_0|unnamed: \d+|__index_level_\d+__|row.?names?|", re.IGNORECASE
)
# These words also name measurements, so they mark an id only where no value repeats.
_SERIAL_WORDS = {"no", "nr", "num", "number", "code", "key", "row", "serial"}
_CODE_WORDS = {"zip", "zipcode", "postcode", "phone", "telephone", "isbn", "version"}
_LABEL_WORDS = {
    *("year", "yr", "quarter", "month", "weekday"),
    *("target", "label", "labels", "class", "outcome", "digit", "category", "group", "cluster"),
    *("fold", "split", "batch", "cohort"),
    *("branch", "component"),  # as in a graph's own `row_table`
}
_MOST_LABELS = 100
_ROWS_TO_RECOGNISE_IDS = 20
# If a measurement would repeat this many times, the chance that it never does is 1 in 3,000.
_EXPECTED_REPEATS = 8
_LONGEST_CATEGORY = 80  # characters, on average
_MOST_PLACEHOLDERS = 3  # such as "?", "n/a" and "#DIV/0!"
_LABELS_TRIED = 1000
# Only to recognise a number: which of "1,234" and "1.234" is the larger is the user's to say.
_LIKE_A_NUMBER = re.compile(
    r"[-+−(<>~$€£¥₹\s']*"
    r"(\d{1,3}([,.'’\s]\d{2,3})*[,.'’\s]\d{3}([.,]\d+)?|\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?"
    r"[-)%$€£¥₹\s]*"
)
_LIKE_A_UNIT = re.compile(r"\s?(°|[^\W\d_])[\w/]{0,4}")  # as in "12.5 kg"


def role_of(column: Column, is_declared_category: bool = False) -> Role:
    if isinstance(column, Numbers):
        return _role_of_numbers(column)
    n_known = int((column.codes >= 0).sum())
    if not n_known:
        return Role.EMPTY
    if is_declared_category:
        return Role.CATEGORY
    if column.is_boolean:
        return Role.CATEGORY if is_named_like_a_label(column.name) else Role.BOOLEAN
    repeats = len(column.labels) <= max(n_known / 2, 2)
    if _are_mostly_numbers(column):
        if not _are_codes(column):
            return Role.NUMBERS_AS_TEXT
        return Role.CATEGORY if repeats else Role.ID
    is_short = np.strings.str_len(column.labels).mean() <= _LONGEST_CATEGORY
    return Role.CATEGORY if repeats and is_short else Role.TEXT


def _role_of_numbers(column: Numbers) -> Role:
    is_known = ~np.isnan(column.values)
    if not is_known.any():
        return Role.EMPTY
    if column.kind != "number":
        return Role.TIME
    if not column.is_whole:
        return Role.NUMBER
    if is_named_like_an_id(column.name) or _are_row_numbers(column.values[is_known], column.name):
        return Role.ID
    is_label = is_named_like_a_label(column.name) and column.has_at_most(_MOST_LABELS)
    return Role.LABEL if is_label else Role.NUMBER


def _words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)] or [""]


def is_named_like_an_id(name: str) -> bool:
    words = _words(name)
    is_code = bool({words[0], words[-1]} & _ID_WORDS or {*words[-2:]} & _CODE_WORDS)
    return is_code or bool(_ID_NAMES.fullmatch(name.strip()))


def is_named_like_a_label(name: str) -> bool:
    """Such as "model year", but not "visits per year" or "last month"."""
    words = _words(name)
    return words[-1] in _LABEL_WORDS and not {"per", "a", "last", "past", "this"} & {*words[-2:]}


def _are_row_numbers(values: Floats, name: str) -> bool:
    """Whether whole numbers count the rows, even after some were dropped.

    Their order is no evidence: sorting a table by a measurement must not turn it into an id.
    """
    n_rows, first = len(values), values[:100]
    if n_rows < _ROWS_TO_RECOGNISE_IDS or len(np.unique(first)) < len(first):
        return False
    ordered = np.sort(values)
    if not np.isfinite(ordered[[0, -1]]).all() or not np.diff(ordered).all():
        return False
    span = ordered[-1] - ordered[0]
    return _words(name)[-1] in _SERIAL_WORDS or bool(n_rows**2 / (2 * span) >= _EXPECTED_REPEATS)


def _are_mostly_numbers(column: Categories) -> bool:
    """Codes such as tickets are often digits too, but have many different cells that are not."""
    labels = column.labels[:_LABELS_TRIED].tolist()
    if len(labels) > _ROWS_TO_RECOGNISE_IDS:
        unit = re.sub(r".*\d", "", labels[len(labels) // 2])
        labels = [x.removesuffix(unit) for x in labels] if _LIKE_A_UNIT.fullmatch(unit) else labels
    elif any(re.fullmatch(r"\d+ ?(\+|[a-z ]+)", label) for label in labels):
        return False  # a few grades, the last of them "3+" or "5 or more"
    n_others = sum(not _LIKE_A_NUMBER.fullmatch(label) for label in labels)
    return 2 * n_others < len(labels) and n_others <= max(_MOST_PLACEHOLDERS, len(labels) / 10)


def _are_codes(column: Categories) -> bool:
    """Whether text made of digits was meant to be text: ids, postcodes or numbered groups."""
    if is_named_like_an_id(column.name) or is_named_like_a_label(column.name):
        return True
    labels = column.labels
    if not np.strings.isdecimal(labels).all():
        return False
    lengths = np.strings.str_len(labels)
    is_padded = (np.strings.startswith(labels, "0") & (lengths > 1)).any()
    if is_padded or lengths.max() > 15:
        return True
    numbers = Numbers(column.name, np.append(labels.astype(float), np.nan)[column.codes])
    return numbers.is_few_whole_numbers or _role_of_numbers(numbers) is Role.ID
