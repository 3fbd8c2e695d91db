import gudhi
import numpy as np
import pytest

from densitymapper.topology.bottleneck import bottleneck, largest_distance


def oracle(a, b):
    return gudhi.bottleneck_distance(np.sort(a), np.sort(b), e=0)


@pytest.mark.parametrize("seed", range(100))
def test_point_sets_agree_with_gudhi(seed):
    rng = np.random.default_rng(seed)
    sizes = rng.integers(0, 80, 2) if seed % 3 else [rng.integers(80)] * 2
    # Long features have to be matched with each other, which is the hard case.
    a, b = (np.sort(rng.uniform(0, 6, (size, 2))) + np.array([0, seed % 4]) for size in sizes)
    if seed % 5 == 0:
        a, b = a.round(), b.round()
    assert largest_distance([(a, b)]) == pytest.approx(oracle(a, b), abs=1e-12)


@pytest.mark.parametrize("seed", range(20))
def test_graphs_are_as_far_apart_as_their_furthest_kind(random_graph, seed):
    a, b = random_graph(seed), random_graph(seed + 100)
    kinds = "Ord0", "Rel1", "Ext0", "Ext1"
    expected = max(oracle(a.persistence()[kind], b.persistence()[kind]) for kind in kinds)
    assert bottleneck(a, b) == bottleneck(b.persistence(), a) == pytest.approx(expected)
    assert bottleneck(a, a) == 0


def test_an_empty_graph_is_half_the_longest_feature_away(valued, graph_of):
    assert bottleneck(valued([1, 4], [(0, 1)]), graph_of([], [], [0.0])) == 1.5


def test_other_things_are_refused(valued):
    with pytest.raises(TypeError, match=r"got dict.*mapper.graph_"):
        bottleneck(valued([0], []), {})


@pytest.mark.parametrize("seed", range(10))
def test_a_few_crowded_features_among_many_agree_with_gudhi(seed):
    rng = np.random.default_rng(seed)
    few = rng.normal((0, 5), 0.01, (8, 2))
    many = np.vstack([rng.normal((0, 5), 0.5, (8, 2)), rng.normal(0, 0.05, (200, 2))])
    many = np.sort(many)
    assert largest_distance([(few, many)]) == pytest.approx(oracle(few, many), abs=1e-12)
