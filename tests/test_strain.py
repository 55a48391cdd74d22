"""Input past a limit is refused, and large input within the limits gets its right answer."""

import subprocess
import sys
from fractions import Fraction
from itertools import repeat
from math import prod

import pytest

import exactproc as xp
from exactproc import cli
from exactproc.algebra.exact.scalars import ONE
from exactproc.algebra.matrices import spans
from exactproc.algebra.reals import forms

HUGE = 10**9
P = xp.value("p", assume="0 < p < 1")
HIDDEN = xp.catalog.example_3_26("1/7")
COIN = xp.catalog.fair_coin()


def repeated(function, x, times):
    for _ in range(times):
        x = function(x)
    return x


def squared(x):
    return repeated(lambda y: y * y, x, 100)


REFUSED = {
    "squares of a polynomial": (lambda: squared(xp.value("1 + a + b + c + d + e + f")), "product"),
    "squares of a monomial": (lambda: squared(P), "product"),
    "power of a root": (lambda: xp.sqrt(1 + P) ** HUGE, "power"),
    "power of logarithms": (lambda: (1 + xp.log(2)) ** HUGE, "terms"),
    "digits of a power": (lambda: ((xp.log(3) ** 10**7 + 1) ** -(10**6)).bounds(), "number"),
    "high root": (lambda: P ** Fraction(1, 2**2000), "root"),
    "many large terms": (lambda: xp.value("+".join(["2^50000000"] * 2000)), "formula"),
    "many divisors": (lambda: xp.value("+".join(f"1/(1 + p{i})" for i in range(22))), "quotients"),
    "long number in a power": (lambda: (P**10**6).subs(p="1e-100000"), "that value"),
    "polynomial in a power": (lambda: xp.value("p^1000").subs(p="(1 + q + r)^10"), "that value"),
    "sums in a product": (
        lambda: xp.value("*".join(f"p{i}" for i in range(40))).subs(
            {f"p{i}": f"1 + q{i}" for i in range(40)}
        ),
        "that value",
    ),
    "root in a power": (lambda: (P**10**6 + P).subs(p="sqrt(1/2)"), "that value"),
    "long word of long numbers": (
        lambda: xp.probability(xp.catalog.biased_coin("1e-100000"), [0, 1] * 2000),
        "this word",
    ),
    "histories": (lambda: xp.finite_history_states(HIDDEN, 5000), "too many words"),
    "degree of a divisor": (lambda: 1 / (P**10**5 - "1/3"), "degree"),
    "nested logarithms": (lambda: repeated(forms.log, ONE * 3, 99), "nested"),
    "block of a hidden process": (lambda: xp.block_entropy(HIDDEN, 5000), "too many words"),
    "large alphabet": (lambda: xp.word_distribution(xp.catalog.uniform(3000), 2), "words"),
    "endless word": (lambda: xp.probability(COIN, repeat(0)), "symbols"),
    "composed update": (lambda: repeated(lambda f: f @ f, xp.update_map(HIDDEN, 0), 60), "at most"),
    "prediction": (lambda: xp.prediction_dynamic(HIDDEN, 5000), "too many words"),
    "lags": (lambda: xp.Memory(range(HUGE), max), "lag"),
    "endless automaton": (
        lambda: xp.is_sufficient(xp.Memory.automaton(lambda n, _: n + 1, 0), COIN),
        "configurations",
    ),
    "points": (lambda: xp.sweep(xp.dimension, xp.catalog.even(), {"p": range(HUGE)}), "points"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_past_a_limit(name):
    call, cause = REFUSED[name]
    with pytest.raises(xp.LimitError, match=cause):
        call()


def test_a_command_refuses_in_one_line(capsys):
    assert cli.run(["analyze", "golden_mean", "--at", "p=(1/2)^9^9^9"]) in (2, 3)
    (line,) = capsys.readouterr().err.splitlines()
    assert "too large" in line


@pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on memory")
def test_a_parameter_in_every_state_is_put_off_before_memory_ends():
    program = """
import resource
resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
import exactproc as xp
ring = [(i, (i + 1) % 60, 0, f"p{i}") for i in range(60)]
jumps = [(i, (7 * i + 3) % 60, 1, f"1 - p{i}") for i in range(60)]
first = xp.invariant_distribution(xp.HMM(ring + jumps))[0]
print(first, first.subs({f"p{i}": "1/2" for i in range(60)}))
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout == "[invariant distribution] 1/60\n", done.stderr


def test_integers_of_any_length_are_numbers():
    assert xp.value(10**5000) / 10**4999 == 10
    assert xp.value("3^-9999") == Fraction(1, 3**9999)


def test_many_poles():
    total = xp.value("+".join(f"1/(p - {i})" for i in range(100)))
    assert len(total.region.intervals) == 101
    assert total.subs(p=-1) == -sum(Fraction(1, k) for k in range(1, 101))
    with pytest.raises(xp.InputError):
        total.subs(p=57)


def test_many_excluded_points():
    region = xp.region(", ".join(["p > 10", *(f"p != {i}" for i in range(50)), "p < 40"]))
    assert [(x.lower, x.upper) for x in region.intervals] == [(i, i + 1) for i in range(10, 40)]


def test_a_case_for_each_of_many_points():
    region = xp.region(" or ".join(f"p = {i}" for i in range(40)))
    assert xp.solve(xp.value("p^2", assume=region), "<", 5) == "p = 0 or p = 1 or p = 2"


def test_curves_of_high_degree():
    region = xp.region("p^40 + q^40 = 1, p^3 + q^7 = 1")
    assert {"p": 1, "q": 0} in region and {"p": -1, "q": 0} not in region
    product = xp.region("(p^20 + q^20 - 1)*(1 + q) > 0")
    assert {"p": 2, "q": 0} in product and {"p": 2, "q": -2} not in product


def test_a_simplex_in_many_parameters():
    names = [f"p{i}" for i in range(30)]
    region = xp.region(", ".join([*(f"0 < {p} < 1" for p in names), "+".join(names) + " < 1"]))
    assert dict.fromkeys(names, "1/31") in region and dict.fromkeys(names, "1/30") not in region


def test_zeros_and_poles_at_the_ends_of_a_range():
    positive = "(1 + p + p^11)"
    assert xp.solve(f"p*(1 - p)*{positive}", ">", 0, assume="0 <= p <= 1") == "0 < p < 1"
    assert xp.solve(f"(2p - 1)*{positive}", "<=", 0, assume="0 <= p <= 1") == "0 <= p <= 1/2"
    assert xp.prove(f"1/(p*{positive})", ">", 0, assume="0 < p <= 1").status == "proved"


def test_more_digits_than_the_budget_allows():
    lower, upper = xp.entropy_rate(HIDDEN, budget=2000).bounds(10**5)
    close = xp.entropy_rate(HIDDEN).bounds(6)
    assert lower < upper and lower <= close[1] and close[0] <= upper


def test_an_iterated_update_is_the_belief_after_the_word():
    moved = (xp.update_map(HIDDEN, 0) ** 500)(HIDDEN.initial)
    assert moved == xp.belief(HIDDEN, [0] * 500)


def test_a_long_rectangle():
    coin = xp.catalog.biased_coin("1/3")
    sides = [{0}, {1}, {0, 1}] * 100
    expected = prod(xp.probability(coin, [symbol]) ** 100 for symbol in (0, 1))
    assert xp.rectangle_probability(coin, sides) == expected


def test_a_curve_is_the_entropies_of_each_length():
    model = xp.catalog.golden_mean(assume="0 <= p <= 1")
    assert xp.block_entropy_curve(model, 3) == [xp.block_entropy(model, k) for k in range(4)]
    assert xp.block_information_curve(model, 2)[2] == xp.excess_entropy(model)


def test_spanning_words_survive_an_unlucky_prime():
    prime, _ = next(spans.residues.reductions([[{0: ONE}]]))
    matrix = [{0: ONE, 1: ONE * prime}, {1: ONE}]
    assert {word for word, _ in spans.spanning({0: ONE}, [matrix])} == {(), (0,)}
