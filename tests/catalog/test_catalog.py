import pickle
from fractions import Fraction
from itertools import product
from math import prod

import pytest

import exactproc as xp
from exactproc import catalog
from exactproc.formats import dumps, loads


@pytest.mark.parametrize("name", catalog)
def test_every_process_is_stationary_and_can_be_saved(name):
    model, entry = catalog[name], catalog.entry(name)
    assert model == getattr(catalog, name)() == pickle.loads(pickle.dumps(entry.build))()
    assert catalog.entry(model.name) == entry
    assert xp.is_invariant(model) if isinstance(model, xp.HMM) else xp.reverse(model)
    assert loads(dumps(model), "toml") == model


def test_names_are_forgiving_and_a_miss_has_suggestions():
    for name in ("golden_mean", "Golden Mean", " golden-mean process", "GoldenMean"):
        assert catalog.entry(name).name == "golden_mean"
    assert catalog["Example 3.29"] == catalog["3.29"] == catalog.example_3_29()
    assert "SNS" in catalog and "nemmo" not in catalog
    with pytest.raises(xp.InputError, match="did you mean nemo"):
        catalog["nemmo"]
    with pytest.raises(KeyError, match="lists them"):
        catalog["?"]


def test_values_and_assumptions():
    assert catalog.even().region == "0 < p < 1"
    assert catalog.even("1/3") == catalog.even().subs({"p": Fraction(1, 3)})
    assert catalog.even("r").region == "0 < r < 1"
    assert catalog.even(assume="p <= 1/2").region == "0 <= p <= 1/2"
    assert catalog.binary_markov_chain(p=1).region == "0 < q < 1"
    assert catalog.binary_markov_chain("q", "p").initial["A"] == "p/(p + q)"
    assert catalog.example_3_29(ε=1) == catalog.example_3_29(epsilon="1")
    assert len(catalog.restricted_golden_mean(k="7").states) == 8


@pytest.mark.parametrize(
    "build, cause",
    [
        (lambda: catalog.even(p=2), "negative"),
        (lambda: catalog.even(q=1), "even takes p, assume"),
        (lambda: catalog.multiples(n=0), "whole number, 1 or more"),
        (lambda: catalog.multiples(n=10**30), "at most"),
        (lambda: catalog.periodic(""), "length of the word"),
        (lambda: catalog.ising_chain(field=2), "needs numbers"),
        (lambda: catalog.ising_chain(-1), "must be positive"),
        (lambda: catalog.noisy_channel(catalog.periodic("0")), "two symbols"),
    ],
)
def test_bad_arguments(build, cause):
    with pytest.raises(xp.Error, match=cause):
        build()


def test_the_three_models_of_example_2_19_generate_one_process():
    assert xp.equivalent(catalog.example_2_19(), catalog.example_2_19_markov())
    assert xp.equivalent(catalog.example_2_19(), catalog.example_2_19_two_state())
    assert xp.probability(catalog.example_2_19(), "00") == "(1 + ε)/4"


def test_formulas_of_the_thesis():
    assert xp.update_map(catalog.example_3_29(), 1)("y") == "(y*(1 - 2ε) + 1)/(y + 1)"
    assert xp.update_map(catalog.paper_example_3_6(), 0)("y") == "y*p/(1 - 2p + y*(4p - 1))"
    assert xp.probability(catalog.example_4_1(), "00") == "1/4 + ε^2"


@pytest.mark.parametrize(
    "model, possible, impossible",
    [
        (catalog.golden_mean(), "0101", "00"),
        (catalog.even(), "0110", "01110"),
        (catalog.odd(), "01110", "0110"),
        (catalog.multiples(3), "01110", "0110"),
        (catalog.rk_golden_mean(3, 2), "1000110", "1001"),
        (catalog.rk_golden_mean(3, 2), "1000111", "010"),
        (catalog.noisy_period_two(), "101", "1001"),
        (catalog.rrxor(), "110101", "111111"),
        (catalog.random_insertion(), "001", "000"),
        (catalog.periodic("110"), "1101", "010"),
    ],
)
def test_the_words_that_define_a_process(model, possible, impossible):
    assert xp.prove(xp.probability(model, possible), ">", 0)
    assert xp.probability(model, impossible) == 0


@pytest.mark.parametrize("w, h", [(3, 1), (2, 3), (Fraction(1, 2), Fraction(4, 5))])
def test_the_ising_chain_has_the_gibbs_conditionals(w, h):
    chain = catalog.ising_chain(w, h)
    for left, right in product((0, 1), repeat=2):
        up, down = (xp.probability(chain, (left, spin, right)) for spin in (1, 0))
        assert up / down == Fraction(w) ** (2 * (left + right - 1)) * h**2


def test_the_parry_measure_has_the_topological_entropy():
    assert xp.entropy_rate(catalog.golden_mean_parry()) == "log((1 + sqrt(5))/2)"


def test_the_urn_is_binomial():
    assert catalog.ehrenfest(3).initial == {0: "1/8", 1: "3/8", 2: "3/8", 3: "1/8"}


def test_noise_is_applied_to_each_symbol_independently():
    clean = catalog.irreversible("1/3", "1/4")
    noisy = catalog.noisy_channel(clean)
    for seen in [(0, 2), (1, 1), (2, 0)]:
        assert xp.probability(noisy, seen) == sum(
            xp.probability(clean, sent)
            * prod(xp.value("1 - δ" if a == b else "δ/2") for a, b in zip(sent, seen))
            for sent in product(range(3), repeat=2)
        )
    assert catalog.noisy_channel(clean, 0) == clean


def test_noise_keeps_an_initial_law_that_is_a_limit():
    trap = xp.HMM("A A 0 1 - p; A B 1 p; B A 0 2p; B B 1 1 - 2p", assume="0 <= p <= 1/2")
    for model in (trap, trap.restricted(xp.region("p = 0"))):
        assert catalog.noisy_channel(model).initial == {"A": "2/3", "B": "1/3"}
