"""Renewal processes, Parry measures and the Bloch walk, against their definitions."""

from fractions import Fraction
from itertools import product
from random import Random

import numpy as np
import pytest

import exactproc as xp
from exactproc import catalog
from exactproc.algebra.matrices import graphs
from exactproc.cli import run


def test_waiting_times_are_independent_and_have_their_law():
    law = {1: "p", 2: "q", 3: 0, 4: "1 - p - q", 5: 0}
    model, mean = catalog.renewal(list(law.values())), xp.value("p + 2q + 4(1 - p - q)")
    assert model.states == (0, 1, 2, 3) and model == catalog.renewal(law)
    for a, b in product(law, repeat=2):
        word = f"1{'0' * (a - 1)}1{'0' * (b - 1)}1"
        assert xp.probability(model, word) * mean == f"({law[a]})*({law[b]})"
    assert xp.entropy_rate(model) * mean == xp.entropy(["p", "q", "1 - p - q"])


def test_renewal_processes_that_have_other_names():
    assert xp.equivalent(catalog.renewal("p; 1 - p"), catalog.golden_mean())
    assert xp.equivalent(catalog.renewal({3: 1}), catalog.periodic("001"))
    assert xp.equivalent(catalog.renewal([1], tail="1 - p"), catalog.biased_coin())
    assert xp.equivalent(catalog.renewal("0.5 0.5"), catalog.golden_mean("1/2"))
    tailed = catalog.renewal("1/2, 1/2", tail="t")
    assert tailed.initial == xp.HMM(tailed.edges).initial
    assert xp.probability(tailed, "10001") / xp.probability(tailed, "1") == "t^2 (1 - t)/2"


def test_an_assumption_reaches_the_ends_where_the_states_have_limits():
    assert catalog.renewal("p; 1 - p", assume="p >= 1/2").region == "1/2 <= p <= 1"
    model = catalog.renewal(assume="p >= 0")
    assert model.region == "0 <= p < 1, q >= 0, p + q <= 1" and "is left out" in model.notes[0]


def de_bruijn(forbidden, symbols):
    """The allowed words of the greatest length, and which can follow which."""
    n = max(map(len, forbidden))
    words = ["".join(w) for w in product(symbols, repeat=n)]
    words = [w for w in words if not any(bad in w for bad in forbidden)]
    return words, np.array([[u[1:] == v[:-1] for v in words] for u in words], float)


@pytest.mark.parametrize("seed", range(25))
def test_the_parry_measure_is_that_of_the_de_bruijn_graph(seed):
    random = Random(seed)
    symbols = "012"[: 2 + seed % 2]
    lengths = random.choices([2, 3, 4][: 5 - len(symbols)], k=random.randint(1, 4))
    forbidden = ["".join(random.choices(symbols, k=n)) for n in lengths]
    words, matrix = de_bruijn(forbidden, symbols)
    (values, right), (others, left) = np.linalg.eig(matrix), np.linalg.eig(matrix.T)
    growth = values.real.max()
    if sum(abs(values - growth) < 1e-4) > 1:
        with pytest.raises(xp.InputError, match="not unique"):
            catalog.parry_measure(forbidden, symbols)
        return
    model = catalog.parry_measure(forbidden, symbols)
    law = np.abs(right[:, values.real.argmax()] * left[:, others.real.argmax()])
    found = [float(xp.probability(model, word)) for word in words]
    assert np.abs(found - law / law.sum()).max() < 1e-9
    assert abs(float(xp.entropy_rate(model)) - np.log(growth)) < 1e-9
    assert len(xp.epsilon_machine(model).states) == len(model.states)


def test_parry_measures_in_closed_form():
    assert xp.equivalent(catalog.parry_measure("00"), catalog.golden_mean_parry())
    assert xp.equivalent(catalog.parry_measure([], 3), catalog.uniform(3))
    assert xp.entropy_rate(catalog.parry_measure("111")) == "log(root(x^3 - x^2 - x - 1, 0))"
    assert xp.entropy_rate(catalog.parry_measure("aa, bb; cc")) == "log(2)"
    assert catalog.parry_measure([["up", "up"]], ["up", "down"]).alphabet == ("down", "up")
    # The (2, 7) run-length code of disk drives has the capacity 0.5174 bits.
    assert f"{xp.entropy_rate(catalog.parry_measure('11 101 00000000'), 2):.4f}" == "0.5174"


def test_a_reducible_shift_gives_its_part_of_greatest_entropy():
    model = catalog.parry_measure("20 21")
    assert xp.probability(model, "01") == "1/4" and "2 irreducible parts" in model.notes[0]


@pytest.mark.parametrize(
    "build, cause",
    [
        (lambda: catalog.parry_measure("00 11 010"), "no process"),
        (lambda: catalog.parry_measure("10"), r"not unique.*\(0\)\*, \(1\)\*"),
        (lambda: catalog.parry_measure([""]), "at least one symbol"),
        (lambda: catalog.parry_measure([1, 1]), "a forbidden word must be a list"),
        (lambda: catalog.parry_measure("12", 2), "symbol 2 is not one of"),
        (lambda: catalog.parry_measure("1" * 300), "at most"),
        (lambda: catalog.parry_measure("1" * 99, 5000), "at most"),
        (lambda: catalog.renewal({0: 1}), "a waiting time must be a whole number, 1 or more"),
        (lambda: catalog.renewal({10**9: 1}), "at most"),
        (lambda: catalog.renewal([]), "number of waiting times"),
        (lambda: catalog.renewal("1/2 1/3"), "sum to 5/6"),
        (lambda: catalog.renewal("2; -1"), "waiting time 2: the probability is -1"),
        (lambda: catalog.renewal([1], tail=1), "less than 1"),
        (lambda: catalog.bloch_walk(0, 0), "outside"),
    ],
)
def test_bad_arguments(build, cause):
    with pytest.raises(xp.Error, match=cause):
        build()


@pytest.mark.parametrize("seed", range(10))
def test_strong_components_are_the_sets_that_reach_each_other(seed):
    random = Random(seed)
    graph = [random.choices(range(12), k=random.randrange(4)) for _ in range(12)]
    reach = [graphs.reachable(graph, [g]) for g in range(12)]
    expected = {tuple(h for h in reach[g] if g in reach[h]) for g in range(12)}
    assert list(map(tuple, graphs.strong_components(graph))) == sorted(expected)


@pytest.mark.parametrize("a, b", [(1, 3), (2, Fraction(-1, 3))])
def test_the_bloch_walk_is_that_of_its_kraus_operators(a, b):
    kraus = [
        [[a + b, 0], [0, a - b]],
        [[a - b, 0], [0, a + b]],
        [[a, b], [b, a]],
        [[a, -b], [-b, a]],
    ]
    kraus, model = np.array(kraus, object), catalog.bloch_walk().subs(α=a, β=b)
    assert model == catalog.bloch_walk(a, β=b)
    for word in product(range(4), repeat=3):
        density = np.identity(2, object) * Fraction(1, 2)
        for d in word:
            density = kraus[d] @ density @ kraus[d] / (4 * (a * a + b * b))
        assert xp.probability(model, word) == density.trace()


@pytest.mark.parametrize(
    "arguments, expected",
    [
        (["renewal", "--at", "waiting=0 0 1", "-n", "9"], "001001"),
        (["renewal", "--at", "waiting=1 - p; p", "--at", "p=1-1e-9", "-n", "9"], "010101"),
        (["parry_measure", "--at", "forbidden=00 11", "-n", "9"], "010101"),
        (["parry_measure", "--at", "forbidden=0 1", "--at", "symbols=3"], "2222"),
        (["bloch_walk", "--at", "alpha=1,beta=sqrt(51)", "--seed", "1"], "3"),
        (["bloch_walk", "--at", "α=1,β=3", "--seed", "1"], "3"),
    ],
)
def test_from_the_command_line(arguments, expected, capfd):
    assert run(["sample", *arguments]) == 0
    assert expected in capfd.readouterr().out


def test_only_a_measure_of_maximal_entropy_has_the_rate_log_lambda():
    long_runs = catalog.parry_measure("1" * 40)
    assert str(xp.entropy_rate(long_runs)).startswith("log(root(x^40 - x^39 - ")
    assert xp.entropy_rate(catalog.golden_mean("sqrt(2)/2")) == xp.entropy_rate(
        catalog.golden_mean()
    ).subs(p="sqrt(2)/2")


def test_a_tail_has_only_the_mass_of_the_last_time():
    assert xp.equivalent(catalog.renewal("1/2; 1/2; 0", tail="1/2"), catalog.golden_mean("1/2"))


def test_rounded_geometric_waits_do_not_make_causal_states():
    stay = 0.5**0.5
    model = catalog.renewal([1 - stay, stay * (1 - stay), stay**2], tail=stay)
    assert "rounding" in str(xp.statistical_complexity(model))
