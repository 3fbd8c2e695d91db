"""Find rows from what a user types. An exported page follows the same rules.

`column=value` searches one column, whose name may be in either case. `!=`, `>`, `<`, `>=` and `<=`
work too, and a gap meets no comparison. The index is a column under its name, and as `row`.

- Numbers compare exactly, in the column's own precision.
- A date stands for its whole period: `2024`, `2024-03`, `2024-03-05` or `2024-03-05 14:30`.
- A duration takes a unit: `90 s`, `5 min`, `2 h` or `3 days`.
- Text matches in either case: whole cells, or failing that, cells that contain it.

Anything else is sought in the ids, labels, texts and dates: as a whole cell, or failing that, as
part of a text. Last, a whole number is a row's number, unless it could have been an id or a year.
"""

import operator
import re
from collections.abc import Callable
from decimal import Decimal
from difflib import get_close_matches
from math import ceil, floor
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Bools, Ints
from ..data.column import Categories, Column, Numbers, read_column
from ..data.roles import Role
from ..data.table import Table

_SIGN = re.compile(r"[<>!=]=|[<>=]")
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,3})?", re.IGNORECASE | re.ASCII)
_DATE = re.compile(r"\d{4}(-\d\d(-\d\d([ T]\d\d:\d\d(:\d\d)?)?)?)?", re.ASCII)
_SECONDS = {"s": 1, "min": 60, "h": 3600, "d": 86400, "day": 86400, "days": 86400}
_EXAMPLES = {"number": "12.5", "date": "2024-03-05", "duration": "2 h"}
# For each sign: its words, and its answer from whether a cell is at least, and at most, the value.
_SIGNS: dict[str, tuple[str, Callable[[Bools, Bools], Bools]]] = {
    "=": ("is", operator.and_),
    "!=": ("is not", operator.xor),
    ">": ("is above", lambda at_least, at_most: at_least & ~at_most),
    "<": ("is below", lambda at_least, at_most: at_most & ~at_least),
    ">=": ("is at least", lambda at_least, _: at_least),
    "<=": ("is at most", lambda _, at_most: at_most),
}


class Found(NamedTuple):
    """The positions of the rows found, and a sentence on what matched or was not understood."""

    rows: Ints
    message: str


def search(table: Table, query: str) -> Found:
    """The rows of `table` that `query` describes. The module's docstring has the rules."""
    query, index = query.strip(), _index_columns(table)
    signs = list(_SIGN.finditer(query))
    for sign in signs:
        if column := _named(table, index, _unquoted(query[: sign.start()])):
            return _compare(column, sign[0].replace("==", "="), _unquoted(query[sign.end() :]))
    if not (text := _unquoted(query)):
        return _nothing("Type an id, a label or column=value.")
    found = _anywhere(table, index, text)
    if signs and not len(found.rows):
        name = query[: signs[0].start()].strip()
        names = {each.lower(): each for each in table.columns[:1000]}
        close = get_close_matches(name.lower(), names, 1)
        hint = f" Did you mean {names[close[0]]}?" if close else ""
        return _nothing(f"No column is called “{name}”.{hint}")
    return found


def _index_columns(table: Table) -> list[Column]:
    """Each level of the index. One without a name is called "row", as positions are."""
    if table.index is None:
        return [read_column(np.arange(len(table)), "row")]
    return [
        read_column(table.index.get_level_values(at).to_series(), str(name or "row"))
        for at, name in enumerate(table.index.names)
    ]


def _named(table: Table, index: list[Column], name: str) -> Column | None:
    for fold in (str, str.lower):
        for each in table.columns:
            if fold(each) == fold(name) and table.roles[each] != Role.LISTS:
                return table.column(each)
    known = {"row": index[0]} | {column.name.lower(): column for column in index}
    return known.get(name.lower())


def _compare(column: Column, sign: str, value: str) -> Found:
    words, answer = _SIGNS[sign]
    if not value:
        return _nothing(f"Type a value after “{column.name}{sign}”.")
    if isinstance(column, Numbers):
        if (sides := _sides(column, value)) is None:
            example = _EXAMPLES[column.kind]
            return _nothing(
                f"{column.name} holds {column.kind}s, such as {example}, not “{value}”."
            )
        return _found(answer(*sides), f"{column.name} {words} {value}")
    if sign not in ("=", "!="):
        return _nothing(f"{column.name} holds text, so use = or != with it.")
    equal = _equal(column, value)
    if sign == "!=":
        return _found(~equal & (column.codes >= 0), f"{column.name} {words} {value}")
    if not equal.any() and (partly := _containing(column, value)).any():
        return _found(partly, f"{column.name} contains {value}")
    return _found(equal, f"{column.name} {words} {value}")


def _anywhere(table: Table, index: list[Column], text: str) -> Found:
    numbering = [each for each in index if each.name == "row" and each.kind == "number"]
    roles = Role.ID, Role.CATEGORY, Role.TEXT, Role.NUMBERS_AS_TEXT, Role.TIME
    columns = [each for each in index if each not in numbering]
    has_ids = bool(table.identifiers or any(each.kind == "number" for each in columns))
    columns += map(table.column, table.having(*roles))
    could_be_year = _DATE.fullmatch(text) and any(each.kind == "date" for each in columns)
    for words, test, searched in (
        ("is", _equal, columns),
        ("contains", _containing, columns),
        ("is", _equal, [] if has_ids or could_be_year else numbering),
    ):
        hits = [(each.name, hit) for each in searched if (hit := test(each, text)).any()]
        if hits:
            names, masks = zip(*hits, strict=True)
            return _found(np.logical_or.reduce(masks), f"{' or '.join(names)} {words} {text}")
    is_number = _NUMBER.fullmatch(text)
    hint = f" For a number, name its column, as in row={text}." if is_number else ""
    return _nothing(f"No id, label or date matches “{text}”.{hint}")


def _equal(column: Column, text: str) -> Bools:
    if isinstance(column, Categories):
        return _rows_of(column, np.strings.lower(column.labels) == text.lower())
    sides = _sides(column, text)
    return np.zeros(len(column.values), bool) if sides is None else sides[0] & sides[1]


def _containing(column: Column, text: str) -> Bools:
    """Part of a number is no match: 17 is not in 2170."""
    if isinstance(column, Numbers):
        return np.zeros(len(column.values), bool)
    holds = np.strings.find(np.strings.lower(column.labels), text.lower()) >= 0
    return _rows_of(column, holds & ~np.strings.isdecimal(column.labels))


def _rows_of(column: Categories, labels: Bools) -> Bools:
    return np.asarray(np.append(labels, False)[column.codes])


def _sides(column: Numbers, text: str) -> tuple[Bools, Bools] | None:
    """Whether each cell is at least, and at most, the value; None if `text` is no such value."""
    values: Any = column.values
    if column.kind == "date":
        period = _period(text)
        return period and (values >= period[0], values < period[1])
    if column.kind == "duration":
        number = _NUMBER.match(text)
        unit = number and _SECONDS.get(text[number.end() :].strip().lower())
        if not (number and unit):
            return None
        low = high = float(Decimal(number[0]) * unit)
    elif not _NUMBER.fullmatch(text):
        return None
    elif column.stored is not None and column.stored.dtype.kind in "iu":
        values, low, high = column.stored, ceil(Decimal(text)), floor(Decimal(text))
    else:
        # NumPy compares a Python float in the array's own precision.
        values, low, high = values if column.stored is None else column.stored, *[float(text)] * 2
    known = ~np.isnan(column.values)
    with np.errstate(over="ignore"):
        return known & (values >= low), known & (values <= high)


def _period(text: str) -> Any:
    """The start of a year, month, day, minute or second, and of the next, in seconds."""
    if not _DATE.fullmatch(text):
        return None
    try:
        start = np.datetime64(text)
    except ValueError:  # a thirteenth month, say
        return None
    return np.array([start, start + 1]).astype("datetime64[s]").astype(float).tolist()


def _unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"" else text


def _found(mask: Bools, condition: str) -> Found:
    rows = np.flatnonzero(mask)
    count = {0: "No row", 1: "1 row"}.get(len(rows), f"{len(rows):,} rows")
    return Found(rows, f"{count} where {condition}.")


def _nothing(message: str) -> Found:
    return Found(np.empty(0, np.intp), message)
