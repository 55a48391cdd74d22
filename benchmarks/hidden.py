"""Enclosures for models whose states stay hidden, beside a simulation and the tree of past words.

python -m benchmarks.hidden [widths] [whole] [budgets] [--seed N]
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pydoc_data.topics import topics
from time import process_time

import numpy as np

from benchmarks.loaded import xp
from exactproc.theory.enclosures import birch

FILTERS = 2000
WARM_UP = 200


def sticky(size, symbols, random):
    stay = random.uniform(0.8, 0.98)
    moves = stay * np.eye(size) + (1 - stay) * random.dirichlet(np.ones(size), size)
    return moves, random.dirichlet(np.ones(symbols), size)


def sparse(size, symbols, random):
    """Each state moves on round a cycle, or to one of two others."""
    moves = np.zeros((size, size))
    for g in range(size):
        targets = [(g + 1) % size, *random.integers(size, size=2)]
        np.add.at(moves[g], targets, random.dirichlet(np.ones(3)))
    return moves, random.dirichlet(np.ones(symbols), size)


def with_zeros(size, symbols, random):
    """Sticky, and each state has a symbol that it never emits."""
    moves, emission = sticky(size, symbols, random)
    emission[range(size), random.permutation(size) % symbols] = 0
    return moves, emission / emission.sum(axis=1, keepdims=True)


def periodic(size, symbols, random):
    """Two sticky halves that take turns."""
    half = size // 2
    there, back = (sticky(half, symbols, random)[0] for _ in range(2))
    moves = np.block([[np.zeros((half, half)), there], [back, np.zeros((half, half))]])
    return moves, random.dirichlet(np.ones(symbols), size)


def fit(data, size, symbols, random):
    from hmmlearn.hmm import CategoricalHMM

    seed = int(random.integers(2**31))
    model = CategoricalHMM(
        size, n_features=symbols, n_iter=40, random_state=seed, implementation="scaling"
    )
    model.fit(np.reshape(data, (-1, 1)))
    return model.transmat_, model.emissionprob_


def fitted(size, symbols, random):
    """hmmlearn's fit to 5,000 symbols of a sticky model."""
    source = xp.HMM.from_state_emitting(*sticky(size, symbols, random))
    return fit(xp.sample(source, 5000, seed=int(random.integers(2**31))), size, symbols, random)


def fitted_to_text(random):
    """50 states for 20,000 characters of Python's language reference, in 30 symbols."""
    text, letters = " ".join(topics.values()), "abcdefghijklmnopqrstuvwxyz ,.-"
    data = [letters.index(c) for c in " ".join(text.lower().split()) if c in letters]
    return fit(data[:20_000], 50, 30, random)


def simulated(moves, emission, seconds):
    """Six standard errors of the mean loss of filters that run side by side for so long."""
    random, size = np.random.default_rng(0), len(moves)
    law = np.linalg.solve((np.eye(size) - moves + 1).T, np.ones(size))
    beliefs, losses, steps = np.tile(law, (FILTERS, 1)), np.zeros(FILTERS), -WARM_UP
    columns, end = np.ascontiguousarray(emission.T), np.inf
    while process_time() < end:
        if steps == 0:  # the warm-up is free
            end, losses[:] = process_time() + seconds, 0
        thresholds = beliefs @ emission.cumsum(axis=1)[:, :-1]
        symbols = (thresholds < random.random((FILTERS, 1))).sum(axis=1)
        beliefs *= columns.take(symbols, axis=0)
        chances = beliefs @ np.ones(size)
        beliefs = (beliefs / chances[:, None]) @ moves
        losses -= np.log(chances)
        steps += 1
    return 6 * (losses / steps).std() / FILTERS**0.5


def timed(measure: Callable, model, **options):
    start = process_time()
    lower, upper = measure(model, **options).bounds(12)
    return float(upper - lower), process_time() - start


def rounded(ratio):
    return f"{ratio:.1f}" if ratio < 10 else f"{float(f'{ratio:.2g}'):,.0f}"


def widths(seed):
    print("| Family | States × symbols | Width of h | CPU, s | Simulation is wider by ", end="")
    print("| Width of E | CPU, s | The tree is wider by |\n" + "|---" * 8 + "|")
    timed(
        xp.excess_entropy,
        xp.HMM.from_state_emitting(*sticky(4, 2, np.random.default_rng(0))),
        budget=100,
    )
    for size, symbols in [(4, 3), (6, 3), (10, 4)]:
        for k, family in enumerate([sticky, sparse, with_zeros, periodic, fitted]):
            moves, emission = family(size, symbols, np.random.default_rng([seed, size, k]))
            model = xp.HMM.from_state_emitting(moves, emission)
            (rate, first), (excess, second) = (
                timed(measure, model) for measure in (xp.entropy_rate, xp.excess_entropy)
            )
            tree = 2 * float(birch.excess_entropy(model.at({}), 40).rad())
            print(
                f"| {family.__name__.replace('_', ' ').capitalize()} | {size} × {symbols} "
                f"| {rate:.0e} | {first:.1f} | {rounded(simulated(moves, emission, first) / rate)} "
                f"| {excess:.0e} | {second:.1f} | {rounded(tree / excess)} |",
                flush=True,
            )


def process(*arguments):
    """The CPU seconds and the output of a whole Python process with its children."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.stderr:
        print(done.stderr, file=sys.stderr)
    return sum(after[:2]) - sum(before[:2]), done.stdout.strip()


RATE = """
import resource, sys, numpy as np, exactproc as xp
model = xp.HMM.from_state_emitting(*np.load(sys.argv[1]).values())
lower, upper = getattr(xp, sys.argv[2])(model, budget=int(sys.argv[3])).bounds(9)
print(f"{float(upper - lower):.1e} | {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10}")
"""

MYOPIC = """
import exactproc as xp
model = xp.catalog.mess3("1/20", "17/20")
ends = [xp.myopic_entropy(model, n).bounds(6) for n in range(1, 201)]
print(f"{float(max(upper - lower for lower, upper in ends)):.1e}")
"""


def whole(seed):
    random = np.random.default_rng(seed)
    print("| Whole process | Width | CPU, s | Times `import sofic` |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        np.savez(large := f"{folder}/fit.npz", *fitted_to_text(random))
        xp.save(xp.HMM.from_state_emitting(*sticky(5, 3, random)), small := f"{folder}/five.json")
        for title, arguments in [
            (
                "h of a fit with 50 states and 30 symbols",
                ["-c", RATE, large, "entropy_rate", "100000"],
            ),
            ("Myopic entropy of mess3 at 1 to 200", ["-c", MYOPIC]),
            ("`analyze` of a sticky model with 5 states", ["-m", "exactproc", "analyze", small]),
        ]:
            runs = [(process("-c", "import sofic")[0], *process(*arguments)) for _ in range(3)]
            peer, ours = (min(run[k] for run in runs) for k in (0, 1))
            width = runs[0][2].split()[0] if arguments[0] == "-c" else ""
            print(f"| {title} | {width} | {ours:.1f} | {ours / peer:.1f} |", flush=True)


def budgets(seed):
    print(
        "| Sticky model | Measure | Budget | Width | Peak memory, MB | CPU, s |\n"
        + "|---" * 6
        + "|"
    )
    with tempfile.TemporaryDirectory() as folder:
        for size, symbols, measure in [
            (4, 3, "entropy_rate"),
            (10, 4, "entropy_rate"),
            (6, 3, "excess_entropy"),
        ]:
            np.savez(path := f"{folder}/m.npz", *sticky(size, symbols, np.random.default_rng(seed)))
            for budget in (100_000, 1_000_000):
                seconds, found = process("-c", RATE, path, measure, str(budget))
                print(
                    f"| {size} × {symbols} | `{measure}` | {budget:,} | {found} | {seconds:.1f} |",
                    flush=True,
                )


def main() -> None:
    if os.environ.get("OPENBLAS_NUM_THREADS") != "1":
        sys.exit("set OPENBLAS_NUM_THREADS=1, so that idle threads do not count as CPU time")
    tables = {table.__name__: table for table in (widths, whole, budgets)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", choices=[[], *tables])
    parser.add_argument("--seed", type=int, default=200)
    given = parser.parse_args()
    for name in given.tables or tables:
        tables[name](given.seed)
        print()


if __name__ == "__main__":
    main()
