import io
import json
import pickle
import re
from copy import deepcopy
from dataclasses import replace

import kmapper as km
import networkx as nx
import numpy as np
import pytest
from sklearn.cluster import DBSCAN


def test_to_kmapper_equals_keplermappers_own_graph(fit_circle, circle):
    ours = fit_circle(widening="none", nerve="full", clusterer=DBSCAN(0.1)).to_kmapper()
    theirs = km.KeplerMapper().map(circle[:, :1], circle, DBSCAN(0.1), km.Cover(10, 0.3))
    assert ours.keys() == theirs.keys()
    for part in ("nodes", "links", "simplices"):
        assert ours[part] == theirs[part]
    assert ours["meta_data"] == theirs["meta_data"]


def test_keplermappers_tools_accept_the_graph(fit_circle, circle):
    graph = fit_circle()
    converted, node = graph.to_kmapper(), graph.node_ids[3]
    mapper = km.KeplerMapper()
    assert node in mapper.visualize(converted, X=circle, save_file=False)
    rows = mapper.data_from_cluster_id(node, converted, circle)
    np.testing.assert_array_equal(rows, circle[graph.rows(node)])
    assert nx.is_isomorphic(km.adapter.to_networkx(converted), nx.cycle_graph(graph.n_nodes))


def test_networkx_attributes_agree_with_the_rows(fit_circle, circle):
    graph = fit_circle()
    network = graph.to_networkx()
    for node, facts in network.nodes(data=True):
        rows = facts["membership"]
        assert node.startswith(f"cube{facts['cube']}_")
        assert (facts["size"], facts["component"]) == (len(rows), 0)
        assert facts["lens"] == pytest.approx(circle[rows, 0].mean())
        assert facts["beta"] == pytest.approx(graph.beta[rows].mean())
    for *ends, facts in network.edges(data=True):
        first, second = (set(network.nodes[end]["membership"]) for end in ends)
        assert facts["shared"] == len(first & second) >= facts["weight"] > 0
        assert facts["jaccard"] == pytest.approx(len(first & second) / len(first | second))


def test_networkx_graphs_serialise(fit_circle):
    network = fit_circle(clusterer=DBSCAN(0.1), kernel=lambda u: 1.0 * (u <= 1)).to_networkx()
    copy = nx.node_link_graph(json.loads(json.dumps(nx.node_link_data(network))))
    assert nx.utils.graphs_equal(copy, network)


@pytest.mark.parametrize("kind", ["graphml", "gexf", "gml"])
@pytest.mark.parametrize("settings", [{}, {"nerve": "multi"}, {"limits": [[-1, np.inf]]}])
def test_networkx_writes_files_that_hold_rows_and_positions(fit_circle, kind, settings):
    graph, file = fit_circle(**settings), io.BytesIO()
    network = graph.to_networkx(flat=True)
    getattr(nx, f"write_{kind}")(network, file)
    read = getattr(nx, f"read_{kind}")(io.BytesIO(file.getvalue()))
    assert (list(read), read.number_of_edges()) == (list(graph.node_ids), graph.n_edges)
    for node, facts in read.nodes(data=True):
        assert json.loads(facts["membership"]) == graph.rows(node).tolist()
        assert (facts["n_rows"], "size" in facts) == (len(graph.rows(node)), False)
        assert (facts["x"], facts["y"]) == (network.nodes[node]["x"], network.nodes[node]["y"])
    assert len({(facts["x"], facts["y"]) for facts in read.nodes.values()}) == graph.n_nodes


def test_copies_of_a_networkx_graph_keep_their_lists(fit_circle):
    graph = fit_circle()
    network, node = graph.to_networkx(), graph.node_ids[0]
    for each in network, network.copy(), deepcopy(network), pickle.loads(pickle.dumps(network)):
        assert type(each.graph) is type(each.nodes[node]) is dict
        assert each.nodes[node]["membership"] == graph.rows(node).tolist()
        assert each.graph["lens"] == list(graph.lens.names)


def test_any_part_of_a_flat_graph_is_written_with_distinct_edge_ids(fit_circle):
    network, file = fit_circle(nerve="multi").to_networkx(flat=True), io.BytesIO()
    part = network.subgraph(list(network)[1:]).copy()
    nx.write_graphml_xml(part, file)
    ids = re.findall(rb'<edge [^>]*\bid="([^"]*)"', file.getvalue())
    assert len(set(ids)) == part.number_of_edges() > 1


def test_a_plain_networkx_graph_counts_parallel_edges(fit_circle):
    graph = fit_circle(2, nerve="multi")
    network = replace(graph, settings={"nerve": "adjacent"}).to_networkx()
    [(*ends, facts)] = network.edges(data=True)
    assert (type(network), facts["count"]) == (nx.Graph, 2)
    assert facts["shared"] == len(np.intersect1d(*map(graph.rows, ends)))


def test_parallel_edges_survive_where_the_format_has_them(fit_circle):
    graph = fit_circle(2, nerve="multi")
    assert graph.to_networkx().number_of_edges() == 2
    assert len(graph.to_ipycytoscape().graph.edges) == 2
    assert graph.to_kmapper()["links"] == {"cube0_cluster0": ["cube1_cluster0"]}


def test_ipycytoscape_has_every_field_that_its_style_reads(fit_circle):
    graph = fit_circle()
    widget = graph.to_ipycytoscape()
    assert [node.data["id"] for node in widget.graph.nodes] == list(graph.node_ids)
    assert len(widget.graph.edges) == graph.n_edges
    for rule in widget.cytoscape_style:
        fields = {value[5:-1] for value in rule["style"].values() if value.startswith("data(")}
        for element in getattr(widget.graph, rule["selector"] + "s"):
            assert fields <= json.loads(json.dumps(element.data)).keys()


def test_ipycytoscape_refuses_what_it_cannot_draw(build_graph):
    graph = build_graph(range(1000), [(i, i + 1) for i in range(999)])
    with pytest.raises(ValueError, match=r"1,000 nodes.*MapperWidget"):
        graph.to_ipycytoscape()


def test_an_empty_graph_converts(fit_circle):
    graph = fit_circle(clusterer=DBSCAN(1e-9))
    assert graph.to_kmapper()["nodes"] == {}
    assert len(graph.to_networkx()) == len(graph.to_ipycytoscape().graph.nodes) == 0
