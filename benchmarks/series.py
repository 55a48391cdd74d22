"""Times series, proofs over ranges and maxima as whole processes, beside `import sofic`."""

import resource
import subprocess
import sys
from compileall import compile_dir
from pathlib import Path
from statistics import median

START = """
from benchmarks.loaded import xp
from exactproc.catalog import *
h, E = xp.entropy_rate, xp.excess_entropy
def chain(p="p"): return noisy_channel(perturbed_coin(p))
NOISE = "1/10 <= δ <= 1/5"
"""

JOBS = {
    "Noisy chain, p free: 15 orders of h": ('xp.taylor(h(chain()), "δ", 0, 15).is_known', 10),
    "Noisy chain, p = 1/5: 25 orders of h": ('xp.taylor(h(chain("1/5")), "δ", 0, 25).is_known', 10),
    "... 64 orders": ('xp.taylor(h(chain("1/5")), "δ", 0, 64).is_known', None),
    "Noisy chain, p free: 10 orders of E": ('xp.taylor(E(chain()), "δ", 0, 10).is_known', None),
    "Noisy binary chain, p and q free: 6 orders of h": (
        'xp.taylor(h(noisy_channel(binary_markov_chain())), "δ", 0, 6).is_known', None
    ),
    "Noisy golden mean, p = 1/2: 10 orders with logarithms": (
        'xp.taylor(h(noisy_channel(golden_mean("1/2"))), "δ", 0, 10).is_known', None
    ),
    "Example 3.26 at p = 1/4: 20 orders of h": (
        'xp.taylor(h(example_3_26()), "p", "1/4", 20).is_known', None
    ),
    "mess3 at a = 1/3, x free: 8 orders of h": (
        'xp.taylor(h(mess3()), "a", "1/3", 8).is_known', None
    ),
    "Prove h > 0.6123 on a range": ('xp.prove(h(chain("1/5")), ">", "0.6123", NOISE)', None),
    "Refute h > 0.61237": (
        'xp.prove(h(chain("1/5")), ">", "0.61237", NOISE).status == "refuted"', None
    ),
    "Best input for δ = 1/10: value and place to 4 digits or more": (
        'xp.maximize(h(noisy_channel(noise="1/10"))).at <= "0.5453 < p < 0.54535"', None
    ),
    "Greatest rate of the Nemo process, two parameters": (
        'xp.maximize(h(nemo())).value.decimal(8)', None
    ),
}  # fmt: skip
"""By title, an expression that must be true, and its goal as a multiple of `import sofic`."""


def seconds(program: str) -> float:
    """The median CPU time of three fresh processes."""
    times = []
    for _ in range(3):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run([sys.executable, "-c", program], check=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        times.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
    return median(times)


def main() -> None:
    compile_dir(Path(__file__).parent.parent / "exactproc", quiet=1)
    unit = seconds("import sofic")
    print(f"`import sofic` takes {unit:.2f} s.\n")
    print("| Job | CPU, s | Times `import sofic` | Goal |\n|---|---|---|---|")
    for title, (expression, goal) in JOBS.items():
        own = seconds(f"{START}assert {expression}")
        print(f"| {title} | {own:.2f} | {own / unit:.2f} | {goal or ''} |", flush=True)


if __name__ == "__main__":
    main()
