"""One level of the hierarchy, laid along a lens: its branches, their cells, and what joins them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Bools, Floats, Ints, packed, pair_keys, sums_by
from ..forest import component_labels, spanning
from . import constants
from .arcs import find_arcs
from .links import Links, members, quotient, with_pairs
from .meetings import Meeting, Meetings
from .skeleton import Skeleton


@dataclass(frozen=True)
class Level:
    """On a curve or a sheet the cells show the shape. Elsewhere a whole arc is one cell."""

    # Of the points
    branches: Ints  # -1 for an outlier
    cells: Ints  # the same
    is_core: Bools  # any other is noise, which joins the nearest cell but shapes nothing
    lens: Floats  # at which it is placed
    # Of the cells
    touching: Links
    near: Links
    seams: list[Meeting]
    contacts: list[Meeting]

    @cached_property
    def members(self) -> tuple[Ints, Ints]:
        return members(self.cells)


def find_level(
    skeleton: Skeleton, point_lens: Floats, separation: float, n_branches: int | None
) -> Level:
    units, communities = skeleton.unit_of_point, skeleton.communities
    lens = np.zeros((len(communities) + 1, point_lens.shape[1]))
    lens[units] = point_lens
    usual, clusters, pairs = skeleton.branches.labels, skeleton.clusters, skeleton.borders.pairs
    is_default = separation == 1 and n_branches is None
    branches = usual if is_default else skeleton.hierarchy.cut(separation, n_branches)
    # Thin data is one arc to a cluster, until it is cut finer than it shows by itself.
    is_thin = skeleton.is_thin & ~np.isin(clusters, clusters[_is_mixed(usual, branches)])
    usual_arcs = -1 - clusters
    if not is_thin.all():
        usual_arcs = np.where(is_thin, usual_arcs, find_arcs(skeleton, lens[:-1]))
    is_merged = (_is_mixed(branches, usual) & ~is_thin)[pairs].all(axis=1)
    is_inner = _is_within(usual_arcs, pairs) & is_thin[pairs[:, 0]]
    is_inner |= _is_within(branches, pairs) & (_is_within(usual_arcs, pairs) | is_merged)
    arcs = component_labels(len(branches), pairs[is_inner])

    meetings = Meetings(skeleton, lens[:-1], arcs, is_thin)
    seams, is_on_loop = _seams(skeleton, branches, arcs, usual_arcs)
    is_fold = _is_within(usual, seams) & ~_is_within(usual_arcs, seams)
    is_end = is_fold[:, None] | _closes(skeleton, arcs[seams], is_on_loop, arcs)
    kinds = zip(seams, is_on_loop, _is_within(branches, seams), is_end, strict=True)
    seams = seams[np.array([meetings.sew(*each) for each in kinds], bool)]
    contacts = _contacts(skeleton, branches, seams)

    is_core = np.append(communities >= 0, False)
    is_kept = is_core[:-1] | ((skeleton.isolation - 1) * min(separation, 1) <= constants.FAR - 1)
    hosts = np.append(np.where(is_kept, skeleton.hosts, -1), -1)[units]
    of_point = np.append(communities, -1)[hosts]
    cells, touching, near = _cells(skeleton, arcs, is_thin)
    return Level(
        np.append(branches, -1)[of_point],
        np.append(cells, np.int32(-1))[hosts],
        is_core[units],
        np.clip(point_lens, *meetings.bounds[:, arcs[of_point], None])
        if len(seams)
        else point_lens,
        touching,
        near,
        meetings.seams,
        [contact for pair in contacts if (contact := meetings.contact(pair))],
    )


def cells_alone(skeleton: Skeleton, point_lens: Floats) -> Level:
    """What the multinerve needs beside another clusterer: small cells, and which of them touch."""
    units, communities = skeleton.unit_of_point, np.arange(len(skeleton.clusters))
    cells, touching, near = _cells(skeleton, communities, skeleton.is_thin)
    of_community = np.zeros(len(communities) + 1, np.int32)
    of_community[skeleton.communities] = cells
    pairs = of_community[skeleton.borders.pairs[~skeleton.is_thin[skeleton.borders.pairs[:, 0]]]]
    cells = np.append(cells, np.int32(-1))[units]
    touching, near = with_pairs(touching, pairs), with_pairs(near, pairs)
    return Level(cells, cells, cells >= 0, point_lens, touching, near, [], [])


def _is_within(labels: Ints, pairs: Ints) -> Bools:
    is_within: Bools = labels[pairs[:, 0]] == labels[pairs[:, 1]]
    return is_within


def _is_mixed(labels: Ints, others: Ints) -> Bools:
    """Whether those that share each one's label differ in `others`."""
    is_mixed: Bools = np.bincount(np.unique(packed(labels, others)) >> 32)[labels] > 1
    return is_mixed


def _seams(skeleton: Skeleton, branches: Ints, arcs: Ints, usual_arcs: Ints) -> tuple[Ints, Bools]:
    """The pairs of communities at which arcs are joined, and which of them lie on a loop."""
    pairs, sections = skeleton.borders.pairs, skeleton.sections
    cut = pairs[_is_within(usual_arcs, pairs)]  # by a finer level
    merged = pairs[_is_within(branches, pairs)]  # by a coarser one
    is_between = ~(_is_within(usual_arcs, sections.pairs) | _is_within(arcs, sections.pairs))
    loops = sections.pairs[sections.is_on_loop & is_between]
    offered = np.vstack([cut, loops, sections.pairs, merged])
    is_on_loop = np.isin(np.arange(len(offered)), len(cut) + np.arange(len(loops)))
    is_kept = spanning(len(arcs), arcs[offered]) | is_on_loop
    return offered[is_kept], is_on_loop[is_kept]


def _closes(skeleton: Skeleton, ends: Ints, is_on_loop: Bools, arcs: Ints) -> Bools:
    """Which `ends` of seams close an arc that is all one stretch of a loop, and so has no tail."""
    sections = skeleton.sections
    on_loops = sections.labels[sections.pairs[sections.is_on_loop]]
    is_stretch = np.bincount(ends[is_on_loop].ravel(), minlength=len(arcs)) == 2
    is_stretch[arcs[~np.isin(skeleton.branches.sections, on_loops)]] = False
    closes: Bools = is_stretch[ends] & is_on_loop[:, None]
    return closes


def _contacts(skeleton: Skeleton, branches: Ints, seams: Ints) -> Ints:
    """A pair of communities for each contact.

    They are those of the strongest spanning forest, and any that both branches have few rivals to.
    """
    borders, volumes = skeleton.borders, sums_by(branches, skeleton.volumes)
    keys, firsts, number = np.unique(pair_keys(branches[borders.pairs]), True, True)
    pairs = borders.pairs[firsts]
    strengths = sums_by(number, borders.cuts) / np.sqrt(volumes[branches[pairs]].prod(axis=1))
    order = np.argsort(-strengths, kind="stable")
    order = order[~_is_within(branches, pairs[order])]
    ends, strongest = branches[pairs[order]], np.zeros(len(volumes))
    np.maximum.at(strongest, ends, strengths[order, None])
    is_needed = spanning(len(volumes), np.vstack([branches[seams], ends]))[len(seams) :]
    is_strong = strengths[order] >= constants.MOST * strongest[ends].max(axis=1, initial=0)
    is_joined = np.isin(keys[order], pair_keys(branches[seams]))
    return np.asarray(pairs[order[is_needed | (is_strong & ~is_joined)]])


def _cells(skeleton: Skeleton, arcs: Ints, is_thin: Bools) -> tuple[Ints, Links, Links]:
    """Each point's cell, and the cells that touch and are near."""
    if is_thin.all():
        return skeleton.cells, skeleton.touching, skeleton.near
    communities, n = skeleton.communities, len(skeleton.touching.starts) - 1
    is_used = np.zeros(n + len(arcs) + 1, bool)
    cells = np.where(is_thin[communities], skeleton.cells, n + arcs[communities])
    cells[communities < 0] = -1
    is_used[cells] = True
    is_used[-1] = False
    renamed = np.where(is_used, np.cumsum(is_used) - 1, -1).astype(np.int32)

    def among(links: Links) -> Links:
        links = quotient(links, renamed[:n])
        starts = np.pad(links.starts, (0, is_used.sum() + 1 - len(links.starts)), "edge")
        return links._replace(starts=starts)

    return renamed[cells], among(skeleton.touching), among(skeleton.near)
