"""The limits page states the code's own numbers, and a size past each is refused in one line."""

import csv
import re
from importlib import import_module
from itertools import count
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse

import exactproc as xp
from exactproc import cli, guards
from exactproc.checker.reading import LIMITS
from exactproc.testing import assert_close

PAGE = Path(__file__).parents[1] / "docs/reference/limits.md"
ROWS = {
    what: int(number.replace(",", "")) * (2**20 if unit else 1)
    for what, number, unit in re.findall(
        r"(?m)^\| (.*) \| ([0-9,]+)( MiB)? \|$", PAGE.read_text(encoding="utf-8")
    )
}

# How each row begins, and its constant. A page's MiB are bytes, so "/ 8" marks a limit in bits.
CONSTANTS = """
States of a model: guards.MAX_STATES
Edges of a model: guards.MAX_ITEMS
Size of a file: formats.files.MAX_BYTES
Arrays in an: formats.numpy_files.MAX_ARRAYS
Lines of a table: formats.sheets.MAX_LINES
Cells in one row: formats.sheets.MAX_CELLS
Levels of nesting: formats.documents.MAX_DEPTH
A period: catalog.listing.MAX_SIZE
Symbols of a forbidden: catalog.shifts.MAX_WORD
Prefixes of: catalog.shifts.MAX_MOVES
States of a Parry: catalog.shifts.MAX_STATES
Well-connected states, for the invariant: algebra.matrices.stationary.MAX_CORE
States of a well-connected: algebra.matrices.stationary.MAX_PENCIL
Size of the exact invariant: algebra.matrices.stationary.MAX_BITS / 8
Well-connected states, for the dimension: algebra.matrices.elimination.MAX_CORE
Operations on formulas: algebra.matrices.elimination.MAX_WORK
States times the dimension: algebra.matrices.subspaces.MAX_BASIS
States times symbols: algebra.matrices.sparse.MAX_WALK
Pairs of causal states: theory.measures.orders.MAX_PAIRS
Symbols of a word: models.labels.MAX_WORD
Size of the formula: algebra.matrices.products.MAX_FORMULA_BITS / 8
A block length: theory.words.MAX_LENGTH
Words that are listed: theory.words.MAX_WORDS
Words that are followed: theory.words.MAX_WORDS
Symbols of all the histories: theory.causal.histories.MAX_LETTERS
States of `finite_history_states`: theory.causal.histories.MAX_SYMBOLIC_STATES
Rows of `hankel_matrix`: theory.dimension.MAX_HANKEL_WORDS
Entries of `operator`: guards.MAX_ITEMS
Symbols of a composed: theory.updates.MAX_COMPOSED
States of `predictor`: theory.predictor.MOST_EDGES
Configurations of a memory: theory.memories.couplings.MAX_OUTCOMES
States of `machines`: catalog.graphs.families.MAX_STATES
Symbols of `machines`: catalog.graphs.families.MAX_SYMBOLS
Graphs that are gone through: catalog.graphs.families.MAX_COUNTED
Graphs of one: claims.exhaustive.MAX_GRAPHS
Calls of the function: claims.pointwise.MAX_CALLS
Processes of: guards.MAX_JOBS
Characters of a formula: algebra.language.syntax.MAX_CHARACTERS
Parameters of a formula: algebra.language.syntax.MAX_NAMES
Depth of brackets: algebra.language.syntax.MAX_NESTING
A decimal exponent: algebra.language.syntax.MAX_DECIMAL_EXPONENT
All the decimal exponents: algebra.language.syntax.MAX_TOTAL_EXPONENT
Degree of a divisor: algebra.language.evaluation.MAX_SOLVED_DEGREE
Degree of any other: algebra.geometry.lines.MAX_DEGREE
Size of a power: algebra.exact.sizes.MAX_BITS / 8
Terms of a product: algebra.reals.forms.MAX_TERMS
Depth of logarithms: algebra.reals.forms.MAX_DEPTH
The same depth: algebra.reals.forms.MAX_DEPTH_WITH_PARAMETERS
Depth of other functions: algebra.language.evaluation.MAX_ENTROPY_DEPTH
Degree of a root: algebra.exact.extensions.MAX_DEGREE
Degree of `taylor`: algebra.prover.series.MAX_TERMS / 2
Order of `derivative`: algebra.prover.series.MAX_TERMS
Digits of `bounds`: algebra.reals.constants.MAX_DIGITS
Places of: algebra.printing.decimals.MAX_PLACES
Digits of a table: render.styles.MAX_DIGITS
Digits of `assert_close`: testing.numerical.MAX_DIGITS
Points of a sweep: jobs.sweeps.MAX_POINTS
Points of a curve: render.plots.MAX_POINTS
Points along each axis: render.plots.maps.MAX_POINTS
Length of the words in a plot: render.plots.MAX_LENGTH
Entries of `matrix_table`: render.model_tables.MAX_ENTRIES
Entries of a sample: models.tensors.MAX_ENTRIES
Size of a sample: cli.sampling.MAX_TEXT
States of a TikZ: render.diagrams.tikz.MAX_STATES
Arrows of a TikZ: render.diagrams.tikz.MAX_ARROWS
Seconds for Graphviz: render.diagrams.dot.MAX_SECONDS
Steps of `budget=`: guards.MAX_BUDGET
Runs of an algorithm: algebra.driver.MAX_RUNS
Steps for all the special: algebra.effort.MAX_STEPS
Steps for one special: algebra.effort.MAX_STEPS_EACH
Derivatives in Rolle: algebra.prover.rolle.MAX_DESCENT
Terms in the coefficients: algebra.prover.rolle.MAX_SIZE
Halvings of: algebra.prover.thresholds.MAX_HALVINGS
Terms of a series: algebra.prover.series.MAX_TERMS
Degree of an algebraic threshold: algebra.prover.thresholds.GUESS_DEGREE
Degree of a sum of logarithms: algebra.reals.logarithms.MAX_PRODUCT_SIZE
Steps along single: algebra.signs.MAX_STEPS
Parameters of a proof: algebra.prover.covering.MAX_PARAMETERS
Beliefs of a unifilar: theory.beliefs.MAX_UNIFILAR_BELIEFS
Steps of z3: algebra.geometry.nlsat.STEP_LIMIT
Seconds of z3: algebra.geometry.nlsat.MILLISECONDS / 1000
A dimension for which: certificates.witnesses.MAX_MINOR
Degree of a minor: certificates.witnesses.MAX_MINOR_DEGREE
Seconds that `exactproc check`: cli.session.ROW_SECONDS
"""

OF_THE_CHECKER = {
    "Bytes of a certificate": "bytes in a file",
    "Cells in the region": "cells",
    "Parameters of a certificate": "parameters",
    "Entries of a list": "entries",
    "Characters of a label": "characters in a label",
    "Digits of an integer as": "digits in a number",
    "Digits of an integer in": "digits in a result",
    "Digits of the integers": "digits in a greatest common divisor's work",
    "Terms of a polynomial": "terms",
    "Pairs of terms": "steps in one product or quotient",
    "States of a predictor": "steps for a predictor",
    "Cuts of": "cuts",
    "Degree of a polynomial whose": "degree where roots are counted",
    "Degree of a polynomial": "degree",
    "Bits of precision": "bits of precision",
}


def row(start):
    return min((what for what in ROWS if what.startswith(start)), key=len)


def test_the_page_states_the_numbers_of_the_code():
    found = {row(start): LIMITS[key] for start, key in OF_THE_CHECKER.items()}
    found[row("Characters in one cell")] = csv.field_size_limit()
    for start, module, name, unit in re.findall(r"(.*): (\S+)\.(\w+)(?: / (\d+))?", CONSTANTS):
        found[row(start)] = getattr(import_module(f"exactproc.{module}"), name) // int(unit or 1)
    assert found == ROWS
    assert set(OF_THE_CHECKER.values()) == LIMITS.keys()


COIN, GOLDEN = xp.catalog.fair_coin(), xp.catalog.golden_mean()
MESS = xp.catalog.mess3("1/20", "17/20")
THIRD = xp.value("1/3")

# What takes a size, how the row of its limit begins, and whether the limit itself is quick to try.
SIZES = {
    "sample": (lambda n: xp.sample(COIN, n), "Entries of a sample", False),
    "samples": (lambda n: xp.sample(COIN, 1, count=n), "Entries of a sample", False),
    "block": (lambda n: xp.block_entropy(COIN, n), "A block length", False),
    "curve": (lambda n: xp.block_information_curve(COIN, n), "A block length", False),
    "words": (lambda n: xp.word_distribution(COIN, n), "A block length", False),
    "position": (lambda n: xp.myopic_entropy(COIN, n), "A block length", True),
    "lag": (lambda n: xp.Memory([n], max), "A block length", True),
    "steps": (lambda n: xp.prediction_dynamic(COIN, n), "A block length", False),
    "iterate": (lambda n: xp.update_map(GOLDEN, 1) ** n, "Symbols of a composed", False),
    "taylor": (lambda n: xp.taylor("p^2", "p", 0, n), "Degree of `taylor`", True),
    "derivative": (lambda n: xp.derivative("p^2", "p", n), "Order of `derivative`", True),
    "states": (xp.machines, "States of `machines`", True),
    "symbols": (lambda n: xp.machines(1, n), "Symbols of `machines`", True),
    "jobs": (lambda n: xp.for_all([COIN], xp.is_unifilar, jobs=n), "Processes of", False),
    "catalog": (xp.catalog.uniform, "A period", False),
    "budget": (lambda n: xp.entropy_rate(COIN, budget=n), "Steps of `budget=`", True),
    "maximize": (lambda n: xp.maximize("-p^2", budget=n), "Steps of `budget=`", True),
    "bounds": (THIRD.bounds, "Digits of `bounds`", True),
    "evalf": (xp.value(1).evalf, "Digits of `bounds`", False),
    "decimal": (xp.value(0).decimal, "Places of", True),
    "table": (lambda n: xp.table([COIN], ["dimension"], digits=n), "Digits of a table", True),
    "assert_close": (lambda n: assert_close(1, 1, digits=n), "Digits of `assert_close`", True),
    "points": (lambda n: xp.plot(xp.entropy_rate, GOLDEN, points=n), "Points of a curve", False),
    "plot": (lambda n: xp.plot("block_entropy", COIN, length=n), "Length of the words", False),
}


def refusal(call, *arguments):
    """The message, which must be one line that ends in a way out."""
    with pytest.raises(xp.LimitError) as caught:
        call(*arguments)
    assert re.fullmatch(r".{20,250} \(.+\)", str(caught.value))
    return str(caught.value)


@pytest.mark.parametrize("name", SIZES)
def test_a_size_is_refused_just_past_its_limit_and_far_past_it(name):
    call, start, is_quick = SIZES[name]
    most = ROWS[row(start)]
    for size in (most + 1, np.int64(10**18), 10**5000):
        assert f"{most:,}" in refusal(call, size)
    for size in (-1, 2.5, True):
        with pytest.raises(xp.InputError):
            call(size)
    if is_quick:
        call(most)


LONG = range(10**30)
DERIVED = {
    "edges": (lambda: xp.HMM(LONG), "Edges of a model"),
    "distribution": (lambda: xp.entropy(LONG), "Edges of a model"),
    "names": (lambda: xp.HMM.from_markov_chain([[1]], states=LONG), "Edges of a model"),
    "channel": (lambda: xp.through_channel(COIN, {0: LONG, 1: LONG}), "Edges of a model"),
    "ray": (lambda: xp.cone_hmm([LONG], COIN), "Edges of a model"),
    "sparse": (lambda: xp.HMM.from_markov_chain(sparse.coo_array((10**9,) * 2)), "States of a mo"),
    "words": (lambda: xp.word_distribution(COIN, 19), "Words that are listed"),
    "block": (lambda: xp.block_entropy(MESS, 13), "Words that are followed"),
    "mixture": (lambda: xp.mixture([(0, GOLDEN)] * 50_001), "States of a model"),
    "hankel": (lambda: xp.hankel_matrix(COIN, 10), "Rows of `hankel_matrix`"),
    "operator": (lambda: xp.operator(xp.catalog.periodic("01" * 1600), "0"), "Entries of `op"),
    "table": (lambda: xp.matrix_table(xp.catalog.ehrenfest(50)), "Entries of `matrix_table`"),
    "grid": (lambda: xp.sweep(xp.dimension, GOLDEN, {"p": count()}), "Points of a sweep"),
    "forbidden": (lambda: xp.catalog.parry_measure(["1" * 257]), "Symbols of a forbidden"),
    "brackets": (lambda: xp.value("(" * 61 + "1" + ")" * 61), "Depth of brackets"),
    "exponent": (lambda: xp.value("1e-100001"), "A decimal exponent"),
    "root": (lambda: xp.value("2^(1/257)"), "Degree of a root"),
}


@pytest.mark.parametrize("name", DERIVED)
def test_a_size_that_follows_from_the_input_is_refused(name):
    call, start = DERIVED[name]
    assert f"{ROWS[row(start)]:,}" in refusal(call)


def test_the_deepest_brackets_are_read():
    assert xp.value("(" * 60 + "1" + ")" * 60) == 1


def test_a_generator_is_not_run_to_its_end():
    assert "at most 5" in refusal(guards.listed, count(), "the number of members", 5)
    assert guards.listed(iter(range(5)), "the number of members", 5) == [0, 1, 2, 3, 4]


FILES = {
    "a.tra": ("1000000000 2\n0 0 1\n1 1 1\n", "States of a model"),
    "a.drn": ("@type: DTMC\n@nr_states\n1000000\n@model\nstate 0\n0 : 1\n", "States of a model"),
    "long.txt": ("0\n" * 5_000_001, "Lines of a table"),
    "wide.csv": ("0," * 1_000_000 + "1", "Cells in one row"),
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_past_a_limit(name, tmp_path):
    text, start = FILES[name]
    (tmp_path / name).write_text(text)
    assert f"{ROWS[row(start)]:,}" in refusal(xp.load, tmp_path / name)


def test_an_array_of_bytes_past_the_limit(tmp_path):
    np.save(tmp_path / "a.npy", np.zeros((3200, 3200), np.int8))
    assert "10,000,000" in refusal(xp.load, tmp_path / "a.npy")


@pytest.mark.parametrize(
    "command",
    [
        "sample fair_coin --length 1000000000000000000",
        "sample mess3 --at x=0.05,a=0.85 --count 2000000 --beliefs -o a.npz",
        "taylor golden_mean h p=1/2 --degree 65",
        "table fair_coin --words 19",
        "table fair_coin --measure block_entropy:1000000000",
        "table fair_coin --budget 1000000000",
        "table golden_mean --at p=0:1:1e-9",
        "analyze uniform --at symbols=1000000000",
        "convert ehrenfest --at balls=400 a.npz",
    ],
)
def test_a_command_calls_it_bad_input(command, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cli.run(command.split()) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert "at most" in line or "not in the range" in line
    assert not list(tmp_path.iterdir())


def test_the_width_of_a_format():
    assert format(xp.log(2), "*>8.3f") == "***0.693"
    with pytest.raises(xp.LimitError, match="width"):
        format(xp.log(2), f"{10**9}.3f")
