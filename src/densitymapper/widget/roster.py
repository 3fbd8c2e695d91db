"""Knowing rows again after their table was sorted, extended or corrected.

A roster holds a few fingerprints of each row. Rows are paired only where some of those tell them
from every other row, so work may fail to follow a row, but does not land on another.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any
from zlib import crc32

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, issparse

from ..arrays import Bools, Ints, mixed
from ..data.column import Categories, Column, read_column
from ..data.roles import Role
from ..data.table import Table

_WITNESSES = 4  # columns with a fingerprint of their own, by which a corrected row is known
_CANDIDATES = 200
_SURE = 0.9  # the share of rows that a fingerprint must tell apart, or agree on
_CHUNK = 4096  # rows


@dataclass(frozen=True, eq=False)
class Roster:
    """Prints are "index", "row" for all of `columns`, "features", and "column NAME"."""

    prints: dict[str, Ints]
    columns: list[str]
    names: list[str]  # the prints of an index or id that is no mere count of the rows

    def __len__(self) -> int:
        return len(self.prints["index"])

    def take(self, rows: Ints | slice) -> "Roster":
        return Roster({k: each[rows] for k, each in self.prints.items()}, self.columns, self.names)

    def plus(self, other: "Roster") -> "Roster":
        blank = np.zeros(len(other), np.uint32)
        prints = {k: np.r_[each, other.prints.get(k, blank)] for k, each in self.prints.items()}
        return Roster(prints, self.columns, self.names)

    def key(self, prints: Iterable[str]) -> Ints:
        key = np.zeros(len(self), np.uint64)
        for name in sorted(prints):
            key = mixed(key + self.prints[name])
        return key


def take_roster(table: Table, features: Any, like: Roster | None = None) -> Roster:
    """`features` count if they are a matrix. With `like`, it has those of that one's prints."""
    columns = table.having(*set(Role) - {Role.LISTS}) if table.has_names else table.columns
    index = np.arange(len(table)) if table.index is None else table.index
    is_count = pd.api.types.is_integer_dtype(index) and _is_count(np.asarray(index, float))
    labels = index if is_count else table.row_ids(np.arange(len(table)))
    prints = {"index": _of_column(read_column(np.asarray(labels), "index"))}
    whole = like.columns if like else columns
    if set(whole) <= set(columns):
        prints["row"] = _of_rows(table, whole)
    if like is None or "features" in like.prints:
        # An AnnData's X may be huge, so it is read only if `obs` does not tell the cells apart.
        if np.ndim(features) != 2:
            is_needed = like or _is_single(prints["row"]).mean() < _SURE
            features = table.matrices.get("X") if is_needed else None
        if features is not None:
            prints["features"] = _of_matrix(features, np.arange(np.shape(features)[1]))

    if like:
        chosen = [name for name in columns if f"column {name}" in like.prints]
    else:
        some, every = slice(None, None, 1 + len(table) // 1000), 1 + len(columns) // _CANDIDATES
        counts = {c: len(np.unique(_of_column(table.column(c))[some])) for c in columns[::every]}
        chosen = sorted(counts, key=lambda name: (-counts[name], name))[:_WITNESSES]
    prints |= {f"column {name}": _of_column(table.column(name)) for name in chosen}
    ids = (table.column(name) for name in chosen if table.roles[name] is Role.ID)
    names = [
        f"column {c.name}" for c in ids if isinstance(c, Categories) or not _is_count(c.values)
    ]
    prints = {name: (each >> np.uint64(32)).astype(np.uint32) for name, each in prints.items()}
    return Roster(prints, whole, ["index"] * (not is_count) + names)


def match(old: Roster, new: Roster) -> Ints:
    """The position in `new` of each row of `old`, or -1."""
    found, is_taken = np.full(len(old), -1), np.zeros(len(new), bool)

    def pair(ours: Ints, theirs: Ints) -> None:
        is_free = (found[ours] < 0) & ~is_taken[theirs]
        found[ours[is_free]], is_taken[theirs[is_free]] = theirs[is_free], True

    def joined(prints: Collection[str]) -> tuple[Ints, Ints]:
        return _singles(old.key(prints), new.key(prints))

    shared = old.prints.keys() & new.prints.keys()
    content, parts = shared - {"index"}, shared - {"index", "row"}
    if "row" in shared:
        pair(*joined(shared))
        if (found >= 0).all():
            return found
        pair(*joined(content))
    # A corrected cell, or a column in new units, leaves all of a row's parts but one.
    nearly = [each for each in (parts, *(parts - {name} for name in sorted(parts))) if each]
    for name in sorted({"index", *old.names} & shared):
        ours, theirs = joined([name])
        for prints in filter(None, (each - {name} for each in nearly)):
            first, second = old.key(prints)[ours], new.key(prints)[theirs]
            if _agree_beyond_chance(first, second):
                # A count may have passed to another row, as a name does not.
                is_sure = (first == second) | (name in old.names)
                pair(ours[is_sure], theirs[is_sure])
    for prints in nearly:
        if min(_is_single(each.key(prints)).mean() for each in (old, new)) >= _SURE:
            pair(*joined(prints))
    if "row" in shared:
        # Copies of a row are all alike, so they go in order.
        ours, theirs = np.flatnonzero(found < 0), np.flatnonzero(~is_taken)
        at = _singles(_numbered(old.key(content)[ours]), _numbered(new.key(content)[theirs]))
        pair(ours[at[0]], theirs[at[1]])
        is_same = np.array_equal(old.key(["row", "index"]), new.key(["row", "index"]))
        if is_same and np.ptp(old.prints["row"]):
            pair(np.arange(len(old)), np.arange(len(old)))  # only the features are new
    return found


def _is_count(values: Any) -> bool:
    return bool(np.nanmax(values) - np.nanmin(values) < 2 * len(values))


def _agree_beyond_chance(first: Ints, second: Ints) -> bool:
    if not len(first):
        return False
    shuffled = np.random.default_rng(0).permutation(second)
    return bool(np.mean(first == second) >= _SURE and np.mean(first == shuffled) < 1 / 3)


def _is_single(keys: Ints) -> Bools:
    return np.asarray(~pd.Index(keys).duplicated(False))


def _singles(first: Ints, second: Ints) -> tuple[Ints, Ints]:
    """The positions of the keys that are once in each."""
    ours, theirs = np.flatnonzero(_is_single(first)), np.flatnonzero(_is_single(second))
    at = pd.Index(second[theirs]).get_indexer(first[ours])
    return ours[at >= 0], theirs[at[at >= 0]]


def _numbered(keys: Ints) -> Ints:
    return np.asarray(keys + pd.Series(keys).groupby(keys).cumcount().to_numpy(np.uint64))


def _crcs(texts: Iterable[str]) -> Ints:
    return np.array([crc32(str(text).encode(errors="replace")) for text in texts], np.uint64)


def _single_precision(values: Any) -> Any:
    """It forgives the last digit, which a CSV reader may round either way."""
    with np.errstate(over="ignore"):
        return np.nan_to_num(np.asarray(values).astype(np.float32) + 0, nan=np.pi)


def _of_column(column: Column) -> Ints:
    if isinstance(column, Categories):
        return np.asarray(mixed(_crcs([*column.labels, ""]))[column.codes])
    values = column.values + 0.0
    values = np.where(values == np.round(values), values, _single_precision(values))
    return np.asarray(mixed(values.view(np.uint64)))


def _of_rows(table: Table, columns: list[str]) -> Ints:
    if not table.has_names:
        return _of_matrix(table.numbers(columns), _crcs(columns))
    total = np.zeros(len(table), np.uint64)
    for name, salt in zip(columns, _crcs(columns), strict=True):
        total += mixed(_of_column(table.column(name)) + salt)
    return total


def _of_matrix(matrix: Any, salts: Ints) -> Ints:
    weights, sums = mixed(salts.astype(np.uint64)) | np.uint64(1), []
    matrix = csr_array(matrix) if issparse(matrix) else np.asarray(matrix)
    for start in range(0, matrix.shape[0], _CHUNK):
        part = matrix[start : start + _CHUNK]
        bits = _single_precision(part.data if issparse(part) else part).view(np.uint32)
        bits = csr_array((bits, part.indices, part.indptr), part.shape) if issparse(part) else bits
        sums.append(bits.astype(np.uint64) @ weights)
    return np.asarray(mixed(np.concatenate(sums)))
