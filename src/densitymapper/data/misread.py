"""Recognise a file that was read wrongly, and say how to read it again."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from .messages import listed
from .roles import Role
from .table import Table

_SEPARATORS = (";", "\t", "|", ",")
# What pandas and Polars call a column that has no heading.
_NO_HEADING = re.compile(r"Unnamed: \d+|(_duplicated_\d+)?")
_COLUMNS_SUMMED = 10
_FEWEST_TO_SUM = 10  # rows
_TITLE = (
    "The file seems to have a title above its header. Read it again without that, as with "
    "pandas.read_csv(path, skiprows=1), counting each line above the header."
)


def refuse_misread_file(table: Table) -> None:
    names = table.columns
    if names and names[0].startswith("sep="):
        raise ValueError(
            f"The data's first column is {names[0]!r}, a spreadsheet's note of its separator. Read "
            f"the file again with skiprows=1 and sep={names[0][4:] or ','!r}."
        )
    # Where rows have more fields than the header, pandas makes an index of the first ones.
    has_spilled = table.index is not None and table.index.dtype == object
    has_spilled = has_spilled and not any(table.index.names)
    if 0 < len(names) <= 3 and (separator := _separator(table, has_spilled)):
        raise ValueError(
            f"The data has a column called {names[0][:60]!r}, so the file seems to have been read "
            f"with the wrong separator. Read it again with sep={separator!r}, and with "
            "decimal=',' if its numbers have decimal commas."
        )
    unheaded = [name for name in names[1:] if _NO_HEADING.fullmatch(name)]
    n_text = sum(table.roles[name] not in (Role.NUMBER, Role.EMPTY) for name in unheaded)
    if n_text and 2 * len(unheaded) >= len(names) and not table.numeric:
        raise ValueError(f"The columns {listed(unheaded)} have no heading. {_TITLE}")
    if len(names) == 1 and has_spilled and not table.numeric:
        raise ValueError(f"The data's only column is {names[0][:60]!r}. {_TITLE}")


def refuse_total_row(table: Table, names: Sequence[str]) -> None:
    """A spreadsheet's totals would be an outlier that sets every column's scale."""
    names = [name for name in names if table.roles[name] is Role.NUMBER][:_COLUMNS_SUMMED]
    if not (table.has_names and names and len(table) >= _FEWEST_TO_SUM):
        return
    block = table.numbers(names)
    last, sums = block[-1], np.nansum(block[:-1], axis=0)
    # A sum that is one of its terms, as in a column of zeros, is no evidence.
    is_total = np.isclose(last, sums, 1e-4, 0) & (abs(last) > 2 * np.fmax.reduce(abs(block[:-1])))
    if 2 * is_total.sum() > np.isfinite(last).sum():
        raise ValueError(
            "The last row holds the totals of the others, as in column "
            f"{names[is_total.argmax()]!r}. Drop it, as with data[:-1]."
        )


def _separator(table: Table, has_spilled: bool) -> str | None:
    name = table.columns[0]
    is_alone = len(table.columns) == 1
    # Text that was never split holds the separator as often as its heading does.
    first = table.preview([0], width=3)
    row = " ".join([*first["cells"][0], *first["ids"] * has_spilled])
    for separator in _SEPARATORS:
        count = name.count(separator)
        if count and separator in row and (is_alone or separator != ","):
            return None if separator == "," and has_spilled else separator
    fields = len(name.split())
    is_spaced = is_alone and 1 < fields == len(row.split()) and re.search(r"\d\s+-?\d", row)
    return r"\s+" if is_spaced else None


def refuse_numbers_as_text(table: Table, names: Iterable[str]) -> None:
    at_fault = [name for name in names if table.roles[name] is Role.NUMBERS_AS_TEXT]
    if not at_fault:
        return
    name, others = at_fault[0], at_fault[1:]
    column = table.column(name).as_categories()
    is_odd = np.append([not _is_float(label) for label in column.labels], False)[column.codes]
    row = int(is_odd.argmax() if is_odd.any() else (column.codes >= 0).argmax())
    cell = str(column.labels[column.codes[row]])
    also = f" So were {listed(others)}." if others else ""
    raise ValueError(
        f"Column {name!r} is mostly numbers, but was read as text: row {row} (by position) holds "
        f"{cell!r}.{also} {_remedy(name, cell, is_heading=not row and is_odd.sum() == 1)} "
        "To leave it out, name the other columns in features=[...]."
    )


def _is_float(text: str) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return True


def _remedy(name: str, cell: str, is_heading: bool) -> str:
    if _is_float(cell):
        return f"Convert it with pandas.to_numeric(data[{name!r}])."
    if is_heading:
        return (
            "If that is a heading or a unit, the file has a title or a second header row: read it "
            f"again with skiprows=. If it marks a gap, read it with na_values=[{cell!r}]."
        )
    if not re.match(r"\W*\d", cell):
        return f"If that marks a gap, read the file again with na_values=[{cell!r}]."
    if re.fullmatch(r"[-+\d.,]+", cell):
        return "Read the file again with thousands= or decimal= set to the marks that it uses."
    return (
        f"Remove what is not part of the number, with data[{name!r}].str.replace(...), and "
        "convert it with pandas.to_numeric."
    )
