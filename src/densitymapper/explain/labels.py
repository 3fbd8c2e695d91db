"""A few words for each branch that say what sets it apart."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array, issparse

from ..arrays import Floats, Ints, offsets
from ..data.column import Categories, Column
from ..data.roles import Role
from ..data.table import Table
from ..graph import MapperGraph
from ..topology.branches import branches
from .categories import as_category, category_columns, label_counts
from .effect import effect, moments, share_effect
from .text import Texts

_LEAST_ROWS = 5
_MOST_BRANCHES = 200
_KEYWORDS = 3
_LONGEST_PAIR = 32  # characters
_MAJORITY = 0.6
_LEAST_EFFECT = 0.35
# Standard errors. Many branches and columns are tried, so chance alone often reaches 3.
_LEAST_Z = 4.0
# "high x323" says nothing, so an array with more columns than this gets no such labels.
_MOST_UNNAMED_COLUMNS = 10
_VALUES_THAT_NEED_A_NAME = {"true", "false", "yes", "no", "y", "n", "high", "low", "other", "none"}


class Label(NamedTuple):
    """A branch's text, the node to draw it at, and whether a larger branch has the same text."""

    branch: int
    node: int
    text: str
    repeat: bool


class _Trait(NamedTuple):
    text: str
    strength: float


def branch_labels(
    graph: MapperGraph,
    table: Table | None = None,
    texts: Texts | None = None,
    colour: Column | None = None,
    least_rows: int = 3,
    columns: Collection[str] | None = None,
) -> dict[int, str]:
    """{branch number: text} for each sizeable branch that differs from the rest of the graph.

    A label is the first of these that the branch has: a category of `colour` that most of its rows
    share; keywords of `texts`; a category, or else one or two high or low columns, of `table`.
    A category or word that fewer than `least_rows` of its rows have is never used.
    `columns` are the only ones of `table` that may be used; None allows all.
    """
    held = np.flatnonzero(np.bincount(graph.node_rows))
    least = max(_LEAST_ROWS, least_rows)
    sizeable = [each for each in branches(graph)[:_MOST_BRANCHES] if len(each.rows) >= least]
    unnamed = {each.number: each.rows for each in sizeable if len(each.rows) < len(held)}
    labels: dict[int, str] = {}

    def name(found: Mapping[int, str]) -> None:
        for number, text in found.items():
            if text:
                labels[number] = text
                del unnamed[number]

    if colour is not None and unnamed and (category := as_category(colour)):
        name(_by_colour(category, unnamed, held, least_rows))
    if texts is not None and unnamed:
        name(_by_words(texts, unnamed, held, least_rows))
    if table is not None and unnamed:
        skipped = {*graph.lens.names, *([texts.name] if texts else [])}
        skipped |= set() if columns is None else set(table.columns).difference(columns)
        name(_by_columns(table, skipped, unnamed, held, least_rows))
    return dict(sorted(labels.items()))


def place_labels(graph: MapperGraph, labels: Mapping[int, str]) -> list[Label]:
    """Labels in the order to draw them: by their branches' rows, with repeats of a text last.

    Each belongs at the node that has half of its branch's rows on either side.
    """
    found, placed, seen = branches(graph), [], set()
    if strangers := [number for number in labels if number not in range(len(found))]:
        raise ValueError(
            f"labels has the key {strangers[0]!r}, but keys are branch numbers, and the graph has "
            f"{len(found):,} branches, numbered from 0."
        )
    for number, text in sorted(labels.items()):
        if text:
            nodes = found[number].nodes
            along = graph.node_sizes[nodes].cumsum()
            middle = int(nodes[np.searchsorted(along, along[-1] / 2)])
            placed.append(Label(int(number), middle, str(text), text in seen))
            seen.add(text)
    return sorted(placed, key=lambda label: label.repeat)


def _by_colour(
    column: Categories, groups: Mapping[int, Ints], held: Ints, least_rows: int
) -> dict[int, str]:
    """The category of most of the rows, or else the two that hold nearly all."""
    overall, labels = label_counts(column, held) / len(held), {}
    for number, rows in groups.items():
        counts = label_counts(column, rows)
        for size, needed in ((1, _MAJORITY), (2, 0.8)):
            top = np.sort(np.argsort(-counts, kind="stable")[:size])
            share = counts[top].sum() / len(rows)
            if share >= needed and share > overall[top].sum() and counts[top].min() >= least_rows:
                if size == 1 or np.count_nonzero(overall) > 2:
                    labels[number] = _category_text(column, top)
                break
    return labels


def _by_words(
    texts: Texts, groups: Mapping[int, Ints], held: Ints, least_rows: int
) -> dict[int, str]:
    (all_uses, all_rows), labels = texts.uses(held), {}
    in_first_order: dict[frozenset[str], str] = {}
    for number, rows in groups.items():
        uses, count = texts.uses(rows)
        found = texts.keywords(
            (uses, count), (all_uses - uses, all_rows - count), _KEYWORDS, least_rows
        )
        words = [keyword.word for keyword in found]
        labels[number] = in_first_order.setdefault(frozenset(words), ", ".join(words))
    return labels


def _by_columns(
    table: Table, skipped: set[str], groups: Mapping[int, Ints], held: Ints, least_rows: int
) -> dict[int, str]:
    categories = [each for each in category_columns(table) if each.name not in skipped]
    totals = [label_counts(column, held) for column in categories]
    names = [name for name in table.having(Role.NUMBER) if name not in skipped]
    if len(names) > _MOST_UNNAMED_COLUMNS and not table.has_names:
        names = []
    labels = {}
    for (number, rows), numeric in zip(
        groups.items(), _numeric_traits(table, names, list(groups.values()), held), strict=True
    ):
        shared = [
            _category_trait(column, rows, total, len(held), least_rows)
            for column, total in zip(categories, totals, strict=True)
        ]
        # A category is a name, which says more than a measurement that differs a little more.
        traits = [each for each in shared if each and each.strength >= 0.7 * _strongest(numeric)]
        if traits:
            labels[number] = max(traits, key=lambda trait: trait.strength).text
        else:
            close = [each for each in numeric if each.strength >= 0.8 * _strongest(numeric)]
            both = ", ".join(trait.text for trait in close)
            labels[number] = both if len(both) <= _LONGEST_PAIR else close[0].text
    return labels


def _strongest(traits: list[_Trait]) -> float:
    return max((trait.strength for trait in traits), default=0)


def _category_trait(
    column: Categories, rows: Ints, totals: Ints, n_held: int, least_rows: int
) -> _Trait | None:
    counts = label_counts(column, rows)
    if counts.max(initial=0) < max(least_rows, _MAJORITY * len(rows)):
        return None
    top = counts.argmax()
    inside, outside = counts[top] / len(rows), (totals - counts)[top] / (n_held - len(rows))
    overall, strength = totals[top] / n_held, float(share_effect(inside, outside))
    error = np.sqrt(overall * (1 - overall) * _variance_of_gap(len(rows), n_held))
    if strength < _LEAST_EFFECT or inside - outside < _LEAST_Z * error:
        return None
    return _Trait(_category_text(column, [top]), strength)


def _category_text(column: Categories, codes: Any) -> str:
    """Gentoo speaks for itself, but "yes" and "7" need their column's name, if it has one."""
    labels = column.labels[codes].tolist()
    is_cryptic = (
        labels[0].lower() in _VALUES_THAT_NEED_A_NAME or sum(map(str.isalpha, labels[0])) < 2
    )
    text = " and ".join(labels)
    return (
        f"{column.name} {text}" if is_cryptic and column.name not in ("colour", "color") else text
    )


def _numeric_traits(
    table: Table, names: list[str], groups: list[Ints], held: Ints
) -> list[list[_Trait]]:
    """For each group, the two columns that are most clearly high or low in it, if any are."""
    if not names:
        return [[] for _ in groups]
    sample = table.sample(held, len(names))
    starts = offsets(np.array([len(rows) for rows in groups]))
    members = csr_array(
        (np.ones(starts[-1]), np.concatenate(groups), starts), (len(groups), len(table))
    )[:, sample]
    strengths = _effects(table.numbers(names, sample), members)
    return [
        [
            _Trait(f"{'high' if each[at] > 0 else 'low'} {names[at]}", abs(each[at]))
            for at in np.argsort(-abs(each), kind="stable")[:2]
            if abs(each[at]) >= _LEAST_EFFECT
        ]
        for each in strengths
    ]


def _effects(block: Floats | csr_array, members: csr_array) -> Floats:
    """Groups × columns: each group's effect against the other rows, or 0 if it may be chance."""
    mean, variance = moments(block)
    if issparse(block):
        values, known = csr_array(block).astype(float), np.ones((block.shape[0], 1))
    else:
        known = np.isfinite(block)
        values = np.where(known, block - mean, 0)
    terms = known, values, values * values
    inside = [members @ term for term in terms]
    inside = [sums.toarray() if issparse(sums) else sums for sums in inside]
    outside = [term.sum(axis=0) - sums for term, sums in zip(terms, inside, strict=True)]
    with np.errstate(divide="ignore", invalid="ignore"):
        here, there = (
            (total / count, np.maximum(squares / count - (total / count) ** 2, 0))
            for count, total, squares in (inside, outside)
        )
        error = np.sqrt(variance * _variance_of_gap(inside[0], inside[0] + outside[0]))
        is_clear = abs(here[0] - there[0]) > _LEAST_Z * error
        return np.where(is_clear, effect(*here, *there), 0)


def _variance_of_gap(inside: Floats | int, total: Floats | int) -> Floats | float:
    """Of the difference between a random group's mean and the rest's, for values of variance 1."""
    return 1 / inside + 1 / (total - inside)
