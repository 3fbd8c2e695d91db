"""The rows' texts, and the words that set some rows apart."""

import re
from collections.abc import Sequence
from functools import cached_property
from os.path import commonprefix
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import rel_entr
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from ..arrays import Floats, Ints, offsets
from ..data.column import read_column
from ..data.roles import Role
from ..data.table import Table
from .categories import is_free_text

_WORD = re.compile(r"\b[^\W\d_]\w+(?:['’]\w+)?")
_STOP_WORDS = ENGLISH_STOP_WORDS | {"shall", "let", "just", "does", "did", "im", "ive", "dont"}
_CHARACTERS_READ = 1500
# Among thousands of words, chance alone gives a G statistic of 10 now and then, and seldom this.
_LEAST_G = 15


class Keyword(NamedTuple):
    """A word, and the share of the rows inside and outside a group that use it."""

    word: str
    inside: float
    outside: float


class Texts:
    """A text for each row. Its words are counted when first asked for, and kept.

    Parameters
    ----------
    strings : sequence of str or None
        A text for each row.
    name : str
        The column that they came from.
    is_named : bool
        False if they were found in the table, and nobody asked for them.
    """

    def __init__(
        self, strings: Sequence[str | None], name: str = "text", is_named: bool = True
    ) -> None:
        self.strings, self.name, self.is_named = strings, name, is_named
        # Words are counted in these rows, which are all of them unless there are very many.
        self.rows = Table.sample(np.arange(len(strings)), 1)

    @cached_property
    def _words(self) -> tuple[list[str], csr_array]:
        """The words, and a matrix of rows × words that is 1 where a row uses the word."""
        numbers: dict[str, int] = {}
        used: list[int] = []
        lengths = np.zeros(len(self.strings), int)
        for row in self.rows.tolist():
            words = _words_of(self.strings[row] or "")
            used += [numbers.setdefault(word, len(numbers)) for word in words]
            lengths[row] = len(words)
        parts = np.ones(len(used)), np.array(used, int), offsets(lengths)
        return list(numbers), csr_array(parts, (len(lengths), len(numbers)))

    def uses(self, rows: Ints) -> tuple[Floats, int]:
        """How many of the counted rows use each word, and how many of `rows` were counted."""
        counted = rows[np.isin(rows, self.rows, kind="table")]
        return self._words[1][counted].sum(axis=0), len(counted)

    def keywords(
        self, inside: tuple[Floats, int], outside: tuple[Floats, int], count: int, least_rows: int
    ) -> list[Keyword]:
        """Up to `count` words that one group uses much and another little, given their `uses`."""
        (ours, n_ours), (theirs, n_theirs) = inside, outside
        if not (n_ours and n_theirs):
            return []
        common = np.flatnonzero((ours >= least_rows) & (ours / n_ours > theirs / n_theirs))
        here, there = ours[common] / n_ours, theirs[common] / n_theirs
        pooled = (ours + theirs)[common] / (n_ours + n_theirs)
        g = 2 * (n_ours * _divergence(here, pooled) + n_theirs * _divergence(there, pooled))
        found: list[Keyword] = []
        for at in np.argsort(-g, kind="stable"):
            if len(found) == count or g[at] < _LEAST_G:
                break
            word = self._words[0][common[at]]
            if not any(_same_stem(word, other.word) for other in found):
                found.append(Keyword(word, float(here[at]), float(there[at])))
        return found


def read_text(text: Any, table: Table | None) -> Texts | None:
    """The texts that `text=` stands for: a column of the table, or a string for each row.

    None stands for the table's first column of free text, if it has one.
    """
    if isinstance(text, Texts):
        return text
    if text is None:
        columns = [] if table is None else map(table.column, table.having(Role.TEXT))
        column = next(filter(is_free_text, columns), None)
    elif table is not None:
        column = table.per_row(text, "text")
    elif isinstance(text, str):
        raise ValueError(f"text names the column {text!r}, so pass its table as data= too.")
    else:
        column = read_column(text, "text")
    if column is None:
        return None
    labelled = column.as_categories()
    labels = [*labelled.labels.tolist(), None]
    return Texts([labels[code] for code in labelled.codes.tolist()], column.name, text is not None)


def _words_of(text: str) -> list[str]:
    """Each word once, in lower case, without "the" and its like, or contractions."""
    words = _WORD.findall(text[:_CHARACTERS_READ].lower().replace("’", "'"))
    bare = dict.fromkeys(word.removesuffix("'s") for word in words)
    return [word for word in bare if word not in _STOP_WORDS and "'" not in word]


def _divergence(share: Floats, expected: Floats) -> Floats:
    return np.asarray(rel_entr(share, expected) + rel_entr(1 - share, 1 - expected))


def _same_stem(first: str, second: str) -> bool:
    """True of "tax" and "taxes", and of "economy" and "economic"."""
    shared = len(commonprefix([first, second]))  # noqa: RUF071 (words, not paths)
    return shared >= max(3, min(len(first), len(second), 7) - 1)
