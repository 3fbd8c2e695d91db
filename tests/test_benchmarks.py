import pytest

from benchmarks.isolate import RunError, call
from benchmarks.speed import reason_to_skip, run_all
from benchmarks.speed_report import Results, sections


def test_the_speed_command_finds_our_graph_equal_to_keplermappers(tmp_path):
    results = run_all(["5k"], ["KeplerMapper", "same-work"], str(tmp_path), timeout=300)
    assert results.agreement_cell("same-work", "5k") == "same"
    assert results.faults() == []


def test_the_report_takes_the_fastest_peer_and_notices_a_difference():
    def outcome(seconds, nodes):
        return {"seconds": seconds, "megabytes": 100, "nodes": nodes, "edges": []}

    outcomes = {
        ("KeplerMapper", "100k"): outcome(3, ["a", "b"]),
        ("GUDHI", "100k"): outcome(2, ["a", "b"]),
        ("tda-mapper", "100k"): outcome(9, ["a", "b"]),
        ("giotto-tda", "100k"): "over 240 s",
        ("same-work", "100k"): outcome(0.5, ["a", "c"]),
    }
    results = Results(["100k"], [tool for tool, _ in outcomes], outcomes)
    report = "\n".join(sections(results))
    assert "DBSCAN) | 4.0× |" in report
    assert "DBSCAN) | 1 of 2 nodes |" in report
    assert results.faults() == ["same-work on 100k"]
    skipped = [tool for tool in results.tools if reason_to_skip(tool, "1m", results)]
    assert skipped == ["tda-mapper"]


def test_a_failed_process_is_reported():
    with pytest.raises(RunError, match="failed"):
        call("workloads:save", "no such workload", "unused")
