"""Find rows from what a user types. An exported page follows the same rules.

`column=value` searches one column, whose name may be in either case. `!=`, `>`, `<`, `>=` and `<=`
work too, and a gap meets no comparison. The index is a column under its name, and as `row`.

- Numbers compare exactly, in the column's own precision.
- A date stands for its whole period: `2024`, `2024-03`, `2024-03-05` or `2024-03-05 14:30`.
- A duration takes a unit: `90 s`, `5 min`, `2 h` or `3 days`.
- Text matches in either case: whole cells, or failing that, cells that contain it.

Anything else is sought in the ids, labels, texts and dates: as a whole cell, or failing that, as
part of a text. Last, a whole number is a row's number, unless it could have been an id or a year.

Conditions are joined by `and` (or `&`, a comma or a space) and by `or` (or `|`), and `and` binds
tighter. Each but the first must name its column, so `dept=Research and Development` is one.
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
_JOINER = re.compile(r"\s*(?:&&?|\|\|?|,)\s*|\s+(?:and|or)\s+", re.IGNORECASE)
_GAP = re.compile(rf"{_JOINER.pattern}|\s+", re.IGNORECASE)
_QUOTED = re.compile(r"""\s*(["']).*?\1(?=[\s&|,]|$)""")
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
    """What a search found.

    Attributes
    ----------
    rows : the positions of the rows
    message : a sentence on what matched, or on what was not understood
    columns : the table's columns that decided which rows match; the index is not one of them
    """

    rows: Ints
    message: str
    columns: tuple[str, ...] = ()


class _Match(NamedTuple):
    """The answer to one condition."""

    mask: Bools
    words: str
    names: tuple[str, ...]


class _NoAnswerError(Exception):
    """A condition cannot be answered. The text is for whoever typed it."""


def search(table: Table, query: str, within: Ints | None = None) -> Found:
    """The rows of `table` that `query` describes, among those at the positions `within`.

    The module's docstring has the rules.
    """
    index, inside = _index_columns(table), np.full(len(table), within is None)
    if within is not None:
        inside[within] = True
    try:
        alternatives = [
            [_match(table, index, inside, condition) for condition in conditions]
            for conditions in _alternatives(table, index, query.strip())
        ]
    except _NoAnswerError as error:
        return Found(np.empty(0, np.intp), str(error))
    masks = [np.all([match.mask for match in each], axis=0) for each in alternatives]
    rows = np.flatnonzero(inside & np.any(masks, axis=0))
    count = {0: "No row", 1: "1 row"}.get(len(rows), f"{len(rows):,} rows")
    words = ", or ".join(" and ".join(match.words for match in each) for each in alternatives)
    names = dict.fromkeys(name for each in alternatives for match in each for name in match.names)
    return Found(rows, f"{count} where {words}.", tuple(name for name in names if name in table))


def _alternatives(table: Table, index: list[Column], query: str) -> list[list[str]]:
    """The conditions, as lists of which any one must hold in full."""
    # A column's name and a quoted value may hold anything, so no joiner is sought in them.
    head = _head(table, index, query)
    start = head[1].end() if head else 0
    if quoted := _QUOTED.match(query, start):
        start = quoted.end()
    for gap in _GAP.finditer(query, start):
        joiner, rest = gap[0].strip().lower(), query[gap.end() :]
        # After a joiner, a misspelt column also starts a condition, so that it is reported.
        if _head(table, index, rest) or (joiner and _SIGN.search(_JOINER.split(rest)[0])):
            first, others = [query[: gap.start()]], _alternatives(table, index, rest)
            is_or = joiner in ("or", "|", "||")
            return [first, *others] if is_or else [first + others[0], *others[1:]]
    return [[query]]


def _head(table: Table, index: list[Column], text: str) -> tuple[Column, re.Match[str]] | None:
    """The column and the sign that `text` starts with."""
    for sign in _SIGN.finditer(text):
        if column := _named(table, index, _unquoted(text[: sign.start()])):
            return column, sign
    return None


def _match(table: Table, index: list[Column], inside: Bools, condition: str) -> _Match:
    if head := _head(table, index, condition):
        column, sign = head
        value = _unquoted(condition[sign.end() :])
        return _compare(column, inside, sign[0].replace("==", "="), value)
    if not (text := _unquoted(condition)):
        raise _NoAnswerError("Type an id, a label or column=value.")
    if match := _anywhere(table, index, inside, text):
        return match
    if _SIGN.search(condition):
        name = _SIGN.split(condition)[0].strip()
        names = {each.lower(): each for each in table.columns[:1000]}
        close = get_close_matches(name.lower(), names, 1)
        hint = f" Did you mean {names[close[0]]}?" if close else ""
        raise _NoAnswerError(f"No column is called “{name}”.{hint}")
    hint = f" For a number, name its column, as in row={text}." if _NUMBER.fullmatch(text) else ""
    raise _NoAnswerError(f"No id, label or date matches “{text}”.{hint}{_joining_hint(text)}")


def _joining_hint(value: str) -> str:
    return " To join conditions, give each its column." if _JOINER.search(value) else ""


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
    if name in table.genes:
        return table.column(name)
    known = {"row": index[0]} | {column.name.lower(): column for column in index}
    return known.get(name.lower())


def _compare(column: Column, inside: Bools, sign: str, value: str) -> _Match:
    name, (words, answer) = column.name, _SIGNS[sign]
    if not value:
        raise _NoAnswerError(f"Type a value after “{name}{sign}”.")
    hint = _joining_hint(value)
    if isinstance(column, Numbers):
        if (sides := _sides(column, value)) is None:
            held = f"{column.kind}s, such as {_EXAMPLES[column.kind]}"
            raise _NoAnswerError(f"{name} holds {held}, not “{value}”.{hint}")
        return _Match(answer(*sides), f"{name} {words} {value}", (name,))
    if sign not in ("=", "!="):
        raise _NoAnswerError(f"{name} holds text, so use = or != with it.")
    mask = _equal(column, value) & inside
    if not mask.any():
        partly = _containing(column, value) & inside
        if partly.any() and sign == "=":
            mask, words = partly, "contains"
        elif hint and not partly.any():
            # "sex is not male and Gentoo" would read as if both conditions had been applied.
            raise _NoAnswerError(f"{name} is never “{value}”.{hint}")
    mask = mask if sign == "=" else ~mask & (column.codes >= 0)
    return _Match(mask, f"{name} {words} {value}", (name,))


def _anywhere(table: Table, index: list[Column], inside: Bools, text: str) -> _Match | None:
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
        hits = [(each.name, hit) for each in searched if (hit := test(each, text) & inside).any()]
        if hits:
            names, masks = zip(*hits, strict=True)
            mask = np.logical_or.reduce(masks)
            return _Match(mask, f"{' or '.join(names)} {words} {text}", names)
    return None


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
