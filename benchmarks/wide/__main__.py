"""Times every public function and command at three sizes, and prints a Markdown table.

Growth is the exponent k for which the time goes like size^k between the last two sizes.
"""

import argparse
import cProfile
import gc
import inspect
import math
import multiprocessing
import os
import pstats
import resource
import signal
import sys
from collections.abc import Iterator
from fnmatch import fnmatch
from importlib import import_module
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.clock import Clock
from benchmarks.loaded import xp
from benchmarks.wide.inputs import Inputs
from benchmarks.wide.jobs import GROUPS, Call

MAX_BYTES = 2 * 2**30
CRASH = "CRASH"


class Timing(NamedTuple):
    """CPU seconds, if the call ended, and anything else that there is to say of it."""

    seconds: float | None
    remark: str = ""

    def __str__(self) -> str:
        return self.remark if self.seconds is None else f"{self.seconds:.3f} {self.remark}".strip()


def _work(call: Call, inputs: Inputs, options: argparse.Namespace, answer: Connection) -> None:
    os.setpgrp()
    resource.setrlimit(resource.RLIMIT_AS, (MAX_BYTES, MAX_BYTES))
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    clock, remark, profile = Clock(options.limit), "", cProfile.Profile()
    with Clock(options.limit):
        arguments = [getattr(inputs, name) for name in inspect.getfullargspec(call).args]
    answer.send(Timing(None, f"over {options.limit:g}"))
    if options.profile:
        signal.signal(signal.SIGPROF, signal.default_int_handler)
        profile.enable()
    try:
        with clock:
            result = call(*arguments)
        if getattr(result, "status", "") == "unknown" or not getattr(result, "is_known", True):
            remark = "unknown"
    except (xp.Error, KeyboardInterrupt) as error:
        remark = type(error).__name__
    if options.profile:
        pstats.Stats(profile, stream=sys.stderr).strip_dirs().sort_stats("cumtime").print_stats(40)
    answer.send(Timing(clock.seconds, remark))


def measure(call: Call, size: int, names: str, options: argparse.Namespace) -> Timing:
    """One call in a child process, so that caches are cold and the caps are its own."""
    context = multiprocessing.get_context("fork")
    reader, writer = context.Pipe(duplex=False)
    with TemporaryDirectory() as folder:
        inputs = Inputs(size, names, options.seed, Path(folder))
        child = context.Process(target=_work, args=(call, inputs, options, writer))
        child.start()
        child.join(20 * options.limit)  # while a command waits for workers, its clock stands still
        if child.is_alive():
            os.killpg(child.pid, signal.SIGKILL)
            child.join()
    timing = Timing(None, "slow input")
    while reader.poll():
        timing = reader.recv()
    return timing if -child.exitcode in (0, signal.SIGPROF, signal.SIGKILL) else Timing(None, CRASH)


def rows(options: argparse.Namespace) -> Iterator[list[str]]:
    for title, group in GROUPS.items():
        for name, call in group.jobs.items():
            if not any(pattern == title or fnmatch(name, pattern) for pattern in options.jobs):
                continue
            for names, sizes in [("", group.rational), ("p", group.parametric)]:
                if sizes and options.only in (None, names or "rational"):
                    yield [name, names or "rational", *_cells(call, sizes, names, options)]


def _cells(
    call: Call, sizes: tuple[int, ...], names: str, options: argparse.Namespace
) -> list[str]:
    sizes = tuple(options.sizes or sizes[: 1 if options.small else None])
    timings: list[Timing] = []
    for size in sizes:
        stuck = timings and timings[-1].seconds is None
        timings.append(Timing(None, "-") if stuck else measure(call, size, names, options))
    growth = ""
    if len(sizes) > 1 and (last := timings[-1].seconds) and (before := timings[-2].seconds):
        growth = f"{math.log(last / before, sizes[-1] / sizes[-2]):.1f}"
    return [", ".join(map(str, sizes)), ", ".join(map(str, timings)), growth]


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.wide", description=__doc__)
    parser.add_argument("jobs", nargs="*", default=["*"], help=f"{', '.join(GROUPS)}, or a pattern")
    parser.add_argument("--limit", type=float, default=10, help="CPU seconds for each call (10)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", choices=["rational", "p"], help="one kind of input")
    parser.add_argument("--small", action="store_true", help="the smallest size alone")
    parser.add_argument("--sizes", type=int, nargs="+", help="in place of each job's own")
    parser.add_argument("--profile", action="store_true", help="show where the time goes")
    options = parser.parse_args()
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    for module in ("sympy", "numpy", "z3", "matplotlib.figure"):  # imports stay off the clock
        import_module(module)
    gc.freeze()  # or a child would pay for scanning their modules
    print("| Job | Input | Sizes | CPU, s | Growth |\n|---|---|---|---|---|", flush=True)
    crashed = False
    for row in rows(options):
        print("|", " | ".join(row), "|", flush=True)
        crashed |= CRASH in row[3]
    return int(crashed)


if __name__ == "__main__":
    sys.exit(main())
