"""Time densitymapper beside other Mapper libraries, and print a Markdown report.

python -m benchmarks.speed
python -m benchmarks.speed --workloads 5k 100k --tools KeplerMapper default --extras
"""

from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Iterator
from tempfile import TemporaryDirectory

from . import startup
from .isolate import RunError, call, note
from .markdown import duration, machine, table
from .speed_report import OURS, PEERS, Results, sections
from .workloads import SIZES

ADAPTERS = PEERS | OURS
# A peer this many times slower than the fastest at 100k is not going to be the fastest at 1m.
_OUT_OF_REACH = 2


def reason_to_skip(tool: str, workload: str, results: Results) -> str | None:
    if tool == "temporal-mapper" and workload not in ("5k", "100k"):
        return "not run"
    if tool == "sweep" and workload != "100k":
        return "not run"
    if workload == "1m" and tool in PEERS and tool != "KeplerMapper":
        own, fastest = results.seconds(tool, "100k"), results.fastest_peer("100k")
        if own and fastest and own > _OUT_OF_REACH * fastest:
            return f"skipped: {own / fastest:.1f}× the fastest at 100k"
    return None


def run_all(workloads: list[str], tools: list[str], folder: str, timeout: float) -> Results:
    results = Results(workloads, tools)
    for workload in workloads:
        path = f"{folder}/{workload}.npz"
        # A child's peak memory starts from its parent's, so this process never holds the data.
        call("workloads:save", workload, path)
        for tool in tools:
            try:
                outcome = reason_to_skip(tool, workload, results) or call(
                    "timing:measure", ADAPTERS[tool], path, tool=tool, timeout=timeout
                )
            except RunError as error:
                outcome = str(error)
            results.outcomes[tool, workload] = outcome
            note(f"{workload}, {tool}: {results.time_cell(tool, workload)}")
    return results


def start_up(folder: str) -> Iterator[str]:
    call("workloads:save", "5k", path := f"{folder}/start.npz")
    kepler = startup.new_process(startup.KEPLER, path)
    times = {
        "KeplerMapper": kepler,
        "densitymapper": startup.new_process(startup.OURS, path),
        "densitymapper, very first run (empty Numba cache)": startup.very_first_run(path),
    }
    yield "## A new process that imports and fits 5k"
    yield table(
        ["", "Time", "Of KeplerMapper's"],
        [[name, duration(time), f"{time / kepler:.2f}×"] for name, time in times.items()],
    )


def main() -> None:
    extras = ["startup"]
    parser = ArgumentParser(description=__doc__, formatter_class=RawDescriptionHelpFormatter)
    parser.add_argument("--workloads", nargs="*", choices=SIZES, default=list(SIZES))
    parser.add_argument("--tools", nargs="*", choices=ADAPTERS, default=list(ADAPTERS))
    parser.add_argument("--extras", nargs="*", choices=extras, default=extras)
    parser.add_argument("--timeout", type=float, default=240, help="seconds for each process")
    options = parser.parse_args()

    workloads = [name for name in SIZES if name in options.workloads]
    tools = [name for name in ADAPTERS if name in options.tools]
    with TemporaryDirectory() as folder:
        results = run_all(workloads, tools, folder, options.timeout)
        print(f"# Speed\n\n{machine()}", *sections(results), sep="\n\n", flush=True)
        if "startup" in options.extras:
            print("", *start_up(folder), sep="\n\n", flush=True)
    if faults := results.faults():
        raise SystemExit(f"densitymapper failed or differs from KeplerMapper: {'; '.join(faults)}.")


if __name__ == "__main__":
    main()
