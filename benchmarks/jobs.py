"""The jobs: the goals against peers, and the sizes that must finish within 2 GB."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from benchmarks import references
from benchmarks.families import (
    altered,
    banded,
    binary_chain,
    counts,
    dense,
    fitted,
    general_binary_chain,
    general_chain,
    general_hidden,
    general_unifilar,
    redundant,
    sparse,
    unifilar,
    word,
)


class Peer(NamedTuple):
    """A function of `peers`, with the settings worth trying, the usual winner first."""

    name: str
    function: str
    settings: tuple[dict, ...] = ({},)


class Job(NamedTuple):
    """`inputs` maps a seed to the arguments of `ours`, and of the peer or the reference."""

    title: str
    inputs: Callable[[int], tuple]
    ours: str
    peer: Peer | None = None
    goal: float | None = None
    reference: Callable | None = None


STORM = Peer(
    "Storm, exact",
    "storm_invariant",
    (
        {"algorithm": "EXPECTED_VISITING_TIMES"},
        {"algorithm": "EQUATION_SYSTEM"},
        {"algorithm": "EQUATION_SYSTEM", "solver": "ELIMINATION"},
        {"algorithm": "EXPECTED_VISITING_TIMES", "solver": "ELIMINATION"},
    ),
)
STORM_PARAMETRIC = Peer(
    "Storm, one state",
    "storm_first_state",
    ({}, {"solver": "EIGEN"}, {"solver": "ELIMINATION"}, {"by_return_time": False}),
)
SYMPY = Peer(
    "SymPy DomainMatrix",
    "sympy_dimension",
    tuple({"method": method} for method in ("CD", "CD_dense", "GJ", "GJ_dense", "FF")),
)
SOFIC_FLOATS = Peer("sofic, floats", "sofic_equivalent")
IMPORT_SOFIC = Peer("`import sofic`", "sofic_import")

EXAMPLE_3_26 = [
    *[(0, 0, 0, "3/4"), (0, 0, 1, "1/8"), (0, 1, 1, "1/8")],
    *[(1, 0, 0, "1/8"), (1, 1, 0, "1/8"), (1, 1, 1, "3/4")],
]
PHASE_SLIP = [
    *[(0, 0, 0, "1/2"), (0, 1, 1, "1/2"), (1, 2, 0, "1"), (2, 3, 1, "1")],
    *[(3, 4, 0, "1/2"), (3, 4, 1, "1/2"), (4, 0, 0, "1")],
]
SMALL = [
    *[(0, 0, 0, "p"), (0, 1, 1, "1 - p")],
    *[(1, 2, 0, "1/2"), (1, 2, 1, "1/2")],
    (2, 0, 1, "1"),
]


def _one(family, *sizes, parameters=""):
    return lambda seed: (family(*sizes, seed, parameters),)


def _doubled(states, parameters=""):
    return lambda seed: (redundant(sparse(states, 4, seed, parameters), seed),)


def _pair(states, equal, parameters=""):
    def inputs(seed):
        doubled = redundant(model := sparse(states, 4, seed, parameters), seed)
        return model, doubled if equal else altered(doubled)

    return inputs


def _rational(title, inputs, goal):
    return Job(f"Invariant distribution, {title}", inputs, "invariant", STORM, goal)


def _rank(title, inputs, goal):
    return Job(f"Dimension, {title}", inputs, "dimension", SYMPY, goal, references.observable_rank)


def _parametric(title, inputs, goal):
    title = f"Invariant distribution, {title}"
    return Job(title, inputs, "invariant_exactly_at_point", STORM_PARAMETRIC, goal)


def _anatomy(title, inputs):
    peer = Peer("sofic, floats", "sofic_anatomy")
    return Job(f"Information anatomy, {title}", inputs, "anatomy", peer, 2)


def _general(title, family):
    """The goal is to take at most four times as long as the peer takes to start."""
    title = f"`analyze` as a whole process, general {title}"
    return Job(title, lambda seed: (family(seed),), "analyze", IMPORT_SOFIC, 0.25)


GOALS = {
    "invariant-200": _rational("200 states, 4 edges each", _one(sparse, 200, 4), 200),
    "invariant-400": _rational("400 states, 2 edges each", _one(sparse, 400, 2), 20),
    "invariant-banded": _rational("1,000 states, banded", _one(banded, 1000, 2), 2),
    "invariant-band-5000": _rational("5,000 states, banded", _one(banded, 5000, 2), 5),
    "parametric-50": _parametric(
        "50 states, one parameter", _one(sparse, 50, 2, parameters="p"), 100
    ),
    "parametric-20": _parametric(
        "20 states, three parameters", _one(sparse, 20, 2, parameters="pqr"), 50
    ),
    "equal-200": Job(
        "Equivalence, 100 against 200 states, equal",
        _pair(100, True),
        "equivalent",
        SOFIC_FLOATS,
        10,
    ),
    "unequal-200": Job(
        "Equivalence, 100 against 200 states, unequal",
        _pair(100, False),
        "equivalent",
        SOFIC_FLOATS,
        10,
    ),
    "dimension-50": _rank("50 states, full rank", _one(sparse, 50, 4), 2),
    "deficient-50": _rank("50 states, rank 25", _doubled(25), 2),
    "dimension-200": _rank("200 states, full rank", _one(sparse, 200, 4), 100),
    "deficient-200": _rank("200 states, rank 100", _doubled(100), 100),
    "measures-8": Job(
        "Entropy rate and statistical complexity, 8 states, one parameter",
        _one(unifilar, 8, parameters="p"),
        "measures",
        Peer("sofic, symbolic", "sofic_measures"),
        100,
    ),
    "anatomy-5": _anatomy("the noisy random phase slip", lambda _: (PHASE_SLIP,)),
    "anatomy-16": _anatomy("a Markov chain of order 4", _one(binary_chain, 4)),
    "digits-30": Job(
        "30 certified digits of Example 3.26's entropy rate, p = 1/8",
        lambda _: (EXAMPLE_3_26,),
        "entropy_rate",
        Peer("NumPy blocks to length 20", "numpy_entropy_rate"),
        1,
    ),
    "machines-5": Job(
        "Listing the 35,186 topological ε-machines with 5 states",
        lambda _: (5,),
        "machines",
        Peer("sofic, as strings", "sofic_machines"),
        10,
    ),
    "analyze-3": Job(
        "`analyze` as a whole process, 3 states, one parameter",
        lambda _: (SMALL,),
        "analyze",
        IMPORT_SOFIC,
        2,
    ),
    "analyze-chain-3": _general("Markov chain, 3 states", lambda _: general_chain(3)),
    "analyze-chain-4": _general("Markov chain, 4 states", lambda _: general_chain(4)),
    "analyze-order-3": _general("binary chain of order 3", lambda _: general_binary_chain(3)),
    "analyze-unifilar-5": _general("unifilar machine, 5 states", partial(general_unifilar, 5)),
    "analyze-unifilar-8": _general("unifilar machine, 8 states", partial(general_unifilar, 8)),
    "analyze-hidden-2": _general("HMM, 2 states", lambda _: general_hidden()),
}


def _invariant(title, inputs):
    title = f"Invariant distribution, {title}"
    return Job(title, inputs, "invariant_at_point", reference=references.first_state)


def _dimension(title, inputs):
    return Job(f"Dimension, {title}", inputs, "dimension", reference=references.observable_rank)


def _equivalence(title, states, equal, parameters=""):
    title = f"Equivalence, {title}, {'equal' if equal else 'unequal'}"
    return Job(title, _pair(states, equal, parameters), "equivalent", reference=lambda *_: equal)


def _word(title, family, length, parameters=""):
    return Job(
        f"Probability and belief, {length:,} symbols, {title}",
        lambda seed: _with_word(family(seed, parameters), length, seed),
        "forward",
        reference=references.forward,
    )


def _with_word(edges, length, seed):
    return edges, word(edges, length, seed)


SIZES = {
    "invariant-2000": _invariant("2,000 states, 4 edges each", _one(sparse, 2000, 4)),
    "invariant-dense": _invariant("300 states, dense", _one(dense, 300)),
    "parametric-200": _invariant(
        "200 states, 4 edges each, one parameter", _one(sparse, 200, 4, parameters="p")
    ),
    "dimension-500": _dimension("500 states, full rank", _one(sparse, 500, 4)),
    "deficient-500": _dimension("500 states, rank 250", _doubled(250)),
    "equal-1000": _equivalence("500 against 1,000 states", 500, True),
    "unequal-1000": _equivalence("500 against 1,000 states", 500, False),
    "dimension-40p": _dimension("40 states, one parameter", _one(sparse, 40, 4, parameters="p")),
    "deficient-40p": _dimension("40 states, one parameter, rank 20", _doubled(20, "p")),
    "equal-80p": _equivalence("40 against 80 states, one parameter", 40, True, "p"),
    "unequal-80p": _equivalence("40 against 80 states, one parameter", 40, False, "p"),
    "unifilar-40p": _dimension(
        "40 unifilar states, one parameter", _one(unifilar, 40, parameters="p")
    ),
    "machine-1000": Job(
        "ε-machine, 1,000 unifilar states",
        _one(unifilar, 1000),
        "epsilon_machine",
        reference=references.state_entropy,
    ),
    "theorem-1000": Job(
        "Theorem 2.27, 1,000 unifilar states",
        _one(unifilar, 1000),
        "constant_uncertainty",
        reference=lambda _: True,
    ),
    "counts-2000": Job(
        "Entropy rate to 15 digits, Markov chain from counts, 2,000 states, 5 edges each",
        lambda seed: (counts(2000, 5, seed),),
        "chain_rate",
        reference=references.chain_rate,
    ),
    "counts-500": Job(
        "Entropy rate to 15 digits, Markov chain from counts, 500 states, dense",
        lambda seed: (counts(500, 500, seed),),
        "chain_rate",
        reference=references.chain_rate,
    ),
    "word-floats": _word("10 states, dense, in floats", lambda seed, _: fitted(10, seed), 1000),
    "word-dense": _word("5 states, dense", lambda *rest: dense(5, *rest), 100_000),
    "word-unifilar": _word("100 unifilar states", lambda *rest: unifilar(100, *rest), 100_000),
    "word-parametric": _word("3 states, one parameter", lambda *rest: dense(3, *rest), 1000, "p"),
}

JOBS = GOALS | SIZES
