"""The default clusterer's view of the data, which serves every level and every cover."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Bools, Floats, Ints, sums_by
from ..forest import component_labels
from ..progress import report
from . import constants
from .communities import divided, renumbered
from .forks import Branches, find_branches
from .gaps import find_isolation, part_at_gaps
from .hierarchy import Hierarchy, find_hierarchy
from .links import Links, degrees, edge_list, quotient, sources, with_pairs, within
from .necks import part_at_necks
from .noise import find_background
from .sections import Borders, Sections, find_sections
from .survey import Survey
from .tears import part_at_tears
from .touching import find_touching
from .valleys import Valleys

_NONE = np.int32(-1)


@dataclass(frozen=True)
class Skeleton:
    # Of the points
    unit_of_point: Ints  # the rest is of units, which are called points here
    links: Links  # without those across gaps and those of noise
    isolation: Floats
    hosts: Ints  # itself; for noise, the nearest point that is none, or -1
    communities: Ints  # -1 for noise
    cells: Ints  # -1 unless it is on a curve or a sheet
    # Of the cells
    touching: Links
    near: Links
    # Of the communities
    clusters: Ints
    is_thin: Bools
    volumes: Floats
    borders: Borders
    sections: Sections
    branches: Branches
    valleys: Valleys

    @cached_property
    def hierarchy(self) -> Hierarchy:
        return find_hierarchy(self.borders, self.volumes, self.branches.labels, self.valleys)

    def neighbour_graph(self) -> tuple[Ints, Ints]:
        """The points but for noise and near copies, and their links by place among those."""
        core = np.flatnonzero(np.append(self.communities, -1)[self.unit_of_point] >= 0)
        units, firsts = np.unique(self.unit_of_point[core], return_index=True)
        sections = self.sections.labels
        joined = component_labels(len(sections), sections[self.sections.pairs])[sections]
        links = within(self.links, np.append(joined, _NONE)[self.communities])
        pairs = np.column_stack([sources(links), links.targets])
        return core[firsts], np.searchsorted(units, pairs)


def find_skeleton(survey: Survey) -> Skeleton:
    isolation = find_isolation(survey)
    is_outlier = isolation > constants.FAR
    cells = divided(survey.cells, is_outlier * (1 + np.arange(len(is_outlier))))
    parts, bridges = part_at_gaps(survey, cells, is_outlier)
    # A part is thin only if it is so both between neighbours and across a community.
    inverses = 1 / np.maximum(survey.dimensions, survey.directions)
    dimensions = (np.bincount(parts) / sums_by(parts, inverses).clip(1e-9))[parts]
    is_thin = dimensions < constants.SHEET
    parts[find_background(survey, parts)] = -1
    links, bridges = within(survey.links, parts), bridges[(parts[bridges] >= 0).all(axis=1)]

    communities, clusters, seams = _find_clusters(survey, links, parts, cells, dimensions)
    merged = np.append(component_labels(clusters.max() + 1, clusters[bridges]), _NONE)
    clusters, seams, links = merged[clusters], merged[seams], with_pairs(links, bridges)
    rows = sums_by(clusters + 1, survey.n_rows)
    communities[rows[clusters + 1] < min(constants.FEW, rows.sum() / 10)] = -1
    communities = renumbered(communities)
    is_core, firsts = communities >= 0, _firsts(communities)

    report("Clustering", 0.5)
    volumes = sums_by(communities + 1, degrees(links))[1:] + 1e-30
    pairs, cuts = edge_list(quotient(links, communities))
    strengths = cuts / np.sqrt(volumes[pairs].prod(axis=1))
    order = np.argsort(-strengths, kind="stable")
    borders = Borders(pairs[order], cuts[order], strengths[order])
    valleys = Valleys(survey.sample, communities)
    sections = find_sections(borders, clusters[firsts], seams, valleys)
    sizes = np.bincount(communities + 1)[1:]

    thin = np.where(is_core & is_thin, clusters, _NONE)
    cells = divided(cells, thin)
    return Skeleton(
        survey.lists.unit_of_point,
        links,
        isolation,
        _hosts(is_core, survey.positions),
        communities,
        cells,
        *find_touching(survey, within(links, thin), cells),
        clusters[firsts],
        is_thin[firsts],
        volumes,
        borders,
        sections,
        find_branches(sections, clusters[firsts], sizes, valleys),
        valleys,
    )


def _find_clusters(
    survey: Survey, links: Links, parts: Ints, cells: Ints, dimensions: Floats
) -> tuple[Ints, Ints, Ints]:
    """Each point's community and cluster, and the pairs of clusters that run into each other."""
    is_thin = (dimensions < constants.SHEET) & (parts >= 0)
    thick = np.where(is_thin, _NONE, parts)
    communities, clusters = thick, thick.copy()
    seams: Ints = np.empty((0, 2), np.int32)
    if thick.max() >= 0:
        found = part_at_necks(within(links, thick), thick, dimensions, survey.sample)
        communities, clusters, seams = found
    if is_thin.any():
        thin = part_at_tears(survey, links, renumbered(np.where(is_thin, cells, _NONE)))
        communities[is_thin] = communities.max() + 1 + divided(survey.communities, thin)[is_thin]
        clusters[is_thin] = clusters.max() + 1 + thin[is_thin]
    return communities, clusters, seams


def _firsts(labels: Ints) -> Ints:
    """One position that has each label."""
    positions = np.zeros(labels.max() + 2, np.int32)
    positions[labels] = np.arange(len(labels))
    return positions[:-1]


def _hosts(is_core: Bools, positions: Ints) -> Ints:
    """Each other point takes the host of the nearest neighbour that has one."""
    hosts, waiting = np.where(is_core, np.arange(len(is_core)), -1), np.flatnonzero(~is_core)
    while (has_host := (offered := hosts[positions[waiting]]) >= 0).any():
        hosts[waiting] = offered[np.arange(len(waiting)), has_host.argmax(axis=1)]
        waiting = waiting[hosts[waiting] < 0]
    return hosts
