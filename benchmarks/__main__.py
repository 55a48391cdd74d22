"""Times exactproc beside its peers, checks that the answers agree, and prints Markdown tables."""

import argparse
import sys
from compileall import compile_dir
from fnmatch import fnmatch
from math import isclose
from pathlib import Path

from benchmarks.jobs import GOALS, JOBS, SIZES
from benchmarks.measure import Measurement, measure

MAX_MEGABYTES = 2048
GOAL_COLUMNS = ["Job", "Ours, s", "MB", "Peer", "Peer, s", "MB", "Ratio", "Goal", "Met", "Answers"]
SIZE_COLUMNS = ["Job", "Ours, s", "MB", "Within 2 GB", "Answers"]


def agree(ours, theirs) -> bool:
    """Exact answers must be equal, and floats equal to nine digits."""
    if isinstance(ours, list):
        return len(ours) == len(theirs) and all(map(agree, ours, theirs))
    if isinstance(ours, float):
        return isclose(ours, theirs, rel_tol=1e-9)
    return ours == theirs


def median(name: str, side: str, settings: dict, limit: float, options) -> Measurement | None:
    """The middle one of several runs; a run of over a second is not repeated."""
    runs = []
    for _ in range(options.repeat):
        if (run := measure(name, side, options.seed, limit, settings)) is None:
            return None
        runs.append(run)
        if run.seconds > 1:
            break
    return sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]


def fastest_peer(name: str, options) -> Measurement | None:
    """The peer at its best settings. Each is stopped once it is slower than an earlier one."""
    best = None
    for settings in JOBS[name].peer.settings:
        run = median(name, "peer", settings, best.seconds if best else options.limit, options)
        if options.verbose:
            print(name, settings, f"{run.seconds:.3g} s" if run else "stopped", file=sys.stderr)
        if run and (best is None or run.seconds < best.seconds):
            best = run
    return best


def _cost(run: Measurement | None, limit: float) -> list[str]:
    return [f"{run.seconds:.3g}", f"{run.megabytes:.0f}"] if run else [f"over {limit:g}", ""]


def _answers(ours: Measurement | None, theirs: Measurement | None) -> str:
    if not (ours and theirs):
        return "not compared"
    return "agree" if agree(ours.answer, theirs.answer) else "DIFFER"


def goal_row(name: str, options) -> list[str]:
    """Our time, the peer's, and how their ratio compares with the goal."""
    job, ours = JOBS[name], median(name, "ours", {}, options.limit, options)
    start = [job.title, *_cost(ours, options.limit), job.peer.name]
    if options.no_peers or not ours:
        return [*start, "", "", "", f"{job.goal}×", "", "not compared"]
    peer = fastest_peer(name, options)
    ratio = (peer.seconds if peer else options.limit) / ours.seconds
    shown = ("" if peer else "over ") + (f"{ratio:,.0f}×" if ratio >= 10 else f"{ratio:.2g}×")
    met = "yes" if ratio >= job.goal else "**no**"
    other = peer or (job.reference and measure(name, "reference", options.seed, options.limit, {}))
    return [*start, *_cost(peer, options.limit), shown, f"{job.goal}×", met, _answers(ours, other)]


def size_row(name: str, options) -> list[str]:
    """Our time and memory, with the answer checked against a plain reference."""
    ours = median(name, "ours", {}, options.limit, options)
    reference = measure(name, "reference", options.seed, options.limit, {})
    fits = "yes" if ours and ours.megabytes <= MAX_MEGABYTES else "**no**"
    return [JOBS[name].title, *_cost(ours, options.limit), fits, _answers(ours, reference)]


def main(arguments: list[str] | None = None) -> int:
    """Exits with 1 if any answers differ."""
    parser = argparse.ArgumentParser(
        "python -m benchmarks", description=__doc__, epilog=f"Jobs: {', '.join(JOBS)}."
    )
    parser.add_argument("jobs", nargs="*", default=["*"], help="names, or patterns like 'equal*'")
    parser.add_argument("--no-peers", action="store_true", help="time exactproc alone")
    parser.add_argument("--seed", type=int, default=1, help="of the random models (default 1)")
    parser.add_argument("--repeat", type=int, default=3, help="runs of quick jobs (default 3)")
    parser.add_argument("--limit", type=float, default=45, help="CPU seconds a run (default 45)")
    parser.add_argument("--verbose", action="store_true", help="show each setting of each peer")
    options = parser.parse_args(arguments)
    if unknown := [p for p in options.jobs if not any(fnmatch(name, p) for name in JOBS)]:
        parser.error(f"no job matches {unknown[0]} (--help lists them)")
    # An installed package, like each peer, has its byte code. A checkout may not.
    compile_dir(Path(__file__).parent.parent / "exactproc", quiet=1)
    differ = False
    for jobs, columns, row in ((GOALS, GOAL_COLUMNS, goal_row), (SIZES, SIZE_COLUMNS, size_row)):
        if names := [name for name in jobs if any(fnmatch(name, p) for p in options.jobs)]:
            print(f"| {' | '.join(columns)} |\n{'|---' * len(columns)}|")
            for name in names:
                cells = row(name, options)
                differ |= "DIFFER" in cells
                print(f"| {' | '.join(cells)} |", flush=True)
            print()
    return int(differ)


if __name__ == "__main__":
    sys.exit(main())
