"""Prints the width and the CPU time of certified enclosures, as a Markdown table."""

from importlib import import_module
from time import process_time

from benchmarks.loaded import xp
from exactproc import catalog

RATE, EXCESS = ("h", xp.entropy_rate), ("E", xp.excess_entropy)
COMPLEXITY = ("C", xp.statistical_complexity)

CASES = [
    *(
        (f"Example 3.26, p = {p}", catalog.example_3_26(p), [(*RATE, 30), (*EXCESS, 20)])
        for p in ["1/8", "1/100", "1/3", "49/100", "1e-9"]
    ),
    ("Example 3.29, ε = 1/100", catalog.example_3_29("1/100"), [(*RATE, 24), (*COMPLEXITY, 24)]),
    ("mess3, x = 1/20, a = 17/20", catalog.mess3("1/20", "17/20"), [(*RATE, 5), (*EXCESS, 5)]),
    *(
        (f"mess3, x = {x}, a = {a}", catalog.mess3(x, a), [(*RATE, 30), (*EXCESS, 30)])
        for x, a in [("1/20", "17/20"), ("1/100", "3/5"), ("1/1000", "1/2")]
    ),
]


def main() -> None:
    import_module("numpy")  # or the first row that needs it would pay for the import
    print("| Process | Measure | Digits asked | Width | CPU, s |\n|---|---|---|---|---|")
    for name, model, measures in CASES:
        for symbol, measure, digits in measures:
            start = process_time()
            lower, upper = measure(model).bounds(digits)
            seconds = process_time() - start
            print(f"| {name} | {symbol} | {digits} | {float(upper - lower):.0e} | {seconds:.2f} |")


if __name__ == "__main__":
    main()
