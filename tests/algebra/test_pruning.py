"""Signs of long sums of logarithms, against planted zeros and against values at points."""

import pickle
from fractions import Fraction
from random import Random

import pytest

import exactproc as xp
from benchmarks import families
from exactproc.algebra.exact.scalars import Rational
from exactproc.algebra.prover import pruning

LONG = " + ".join(f"(1 + p^5/{k})*log({k} + p^2)" for k in range(2, 7))
"""Positive, and long enough to be pruned."""


def form(text):
    ((_, x),) = xp.value(text, assume="0 < p < 1").pieces
    return x


@pytest.mark.parametrize("seed", range(8))
def test_no_zero_is_pruned_away(seed):
    random = Random(seed)
    first = Rational(random.randint(1, 899), 1000)
    second = first + Rational(seed % 2, 10 ** random.randint(1, 30))
    long = pruning.long_sum(form(f"(p - {first})*(p - {second})*({LONG} - p*log(p))/(1 + p)"))
    spans = long.doubtful((Rational(0), Rational(1)))
    assert all(any(a <= x <= b for a, b in spans) for x in (0, first, second))
    assert sum(b - a for a, b in spans) < Rational(1, 16)


@pytest.mark.parametrize(
    ("extra", "relation", "expected"),
    [
        ("0", ">", "0 < p < 1, p != 1/3"),
        ("(p - 1/3)^2*p^3*log(p)", ">", "0 < p < 1, p != 1/3"),
        ("(p - 1/3)^4*log(p + 5)", "==", "p = 1/3"),
    ],
)
def test_a_touching_point_is_found_exactly(extra, relation, expected):
    x = xp.value(f"(p - 1/3)*({LONG})*log(3)*(p - 1/3) + {extra}", assume="0 < p < 1")
    assert xp.solve(x, relation, 0) == expected


def test_a_zero_is_found_right_beside_a_singular_end():
    x = xp.value(f"{LONG} + (1 + p^5)*log(p)/10", assume="0 < p < 1")
    ((lower, *_),) = xp.solve(x, ">", 0).intervals
    assert abs(xp.log(lower) + 10 * xp.log(720)) < Fraction(1, 10**20)


def test_the_greatest_complexity_of_twelve_states():
    complexity = xp.statistical_complexity(xp.HMM(families.unifilar(12, 1, "p")))
    best = xp.maximize(complexity)
    place = float(best.at.intervals[0][0])

    def f(p):
        return float(complexity.subs(p=Fraction(p)))

    assert f(place - 1e-6) < f(place) > f(place + 1e-6)
    assert abs(f(place) - float(pickle.loads(pickle.dumps(best)).value)) < 1e-12
    assert all(f(k / 10) < f(place) for k in range(1, 10))
