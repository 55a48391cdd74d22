"""Unions and intersections of sets of reals, against membership point by point."""

import operator
from random import Random

import pytest

import exactproc as xp
from exactproc.algebra.exact.scalars import Rational
from exactproc.algebra.geometry.lines import Line


def line(flags):
    """The set that holds k/2 − 1/2 if flag k is true, and is constant between whole numbers."""
    return Line.of([Rational(k) for k in range(len(flags) // 2)], flags)


def runs(random, chance):
    flags = [random.random() < 0.5]
    for _ in range(24):
        flags.append(flags[-1] ^ (random.random() < chance))
    return flags


@pytest.mark.parametrize("rule", [operator.and_, operator.or_])
def test_lines_combine_piece_by_piece(rule):
    random = Random(0)
    for _ in range(500):
        a, b = (runs(random, random.choice([0.03, 0.2, 0.7])) for _ in range(2))
        assert rule(line(a), line(b)) == line(list(map(rule, a, b)))


def test_a_condition_leaves_no_point_that_cuts_nothing():
    (cell,) = xp.region("0 < p < 5, (p - 1)^2*(p - 2)^2*(p - 3) > 0").cells
    assert cell.line("p").points == (3, 5)
