"""The enclosures in floats for ε-machines, against sums over all words."""

from collections import defaultdict
from fractions import Fraction
from math import log
from random import Random

import pytest
from flint import arb

import exactproc as xp
from exactproc.algebra.reals import balls
from exactproc.theory import enclosures
from exactproc.theory.enclosures import crypticity, rivals
from exactproc.theory.enclosures.predictors import convergence, erasure


def ring(size, seed):
    random, edges = Random(seed), []
    for g in range(size):
        p, d = Fraction(random.choice([1, 2, 8, 9]), 10), random.randrange(2)
        edges += [(g, (g + 1) % size, d, p), (g, random.randrange(size), 1 - d, 1 - p)]
    return xp.HMM(edges).at({})


def entropy(masses):
    return -sum(x * log(x / sum(masses)) for x in masses if x)


def levels(machine, start, depth):
    """For each length, the doubt about the state, the next symbol's entropy, and what is lost."""
    moves = [(g, h, d, float(x)) for g, h, d, x in machine.edges()]
    beliefs = start
    for _ in range(depth):
        later, doubt, surprise, lost = defaultdict(lambda: [0.0] * machine.size), 0, 0, 0
        for belief in beliefs:
            arrivals = [[[] for _ in belief] for _ in machine.matrices]
            for g, h, d, x in moves:
                arrivals[d][h].append(belief[g] * x)
            images = [[sum(each) for each in row] for row in arrivals]
            doubt, surprise = doubt + entropy(belief), surprise + entropy(list(map(sum, images)))
            lost += sum(entropy(each) for row in arrivals for each in row)
            for image in (x for x in images if sum(x) > 1e-12):
                cell = later[tuple(f"{x / sum(image):.5e}" for x in image)]
                cell[:] = map(float.__add__, cell, map(float, image))
        yield doubt, surprise, lost
        beliefs = list(later.values())


@pytest.mark.parametrize("seed", [2, 7])
def test_the_sums_of_a_small_machine(seed):
    machine = ring(3, seed)
    rate = enclosures.entropy_rate(machine, 60)
    law = [float(machine.initial[g]) for g in range(3)]
    doubts, surprises, _ = zip(*levels(machine, [law], 70))
    erased = [[0.0] * 3 for _ in law]
    for g, h, _, x in machine.edges():
        erased[g][h] += law[g] * float(x)
    kept = sum(lost for *_, lost in levels(machine, erased, 70))
    ephemeral = float(rate) - sum(map(entropy, erased)) + kept
    gaps = [x - float(rate) for x in surprises]
    assert doubts[10] > 0 and doubts[-1] < 1e-7
    for budget, bits in ((5, 0), (100, 1), (3000, 13)):
        excess = convergence.excess_entropy(machine, rate, 24, budget)
        for ball, truth in (
            (excess, sum(gaps)),
            (convergence.synchronization_information(machine, 24, budget), sum(doubts)),
            (
                convergence.transient_information(machine, excess, rate, 24, budget),
                sum(n * x for n, x in enumerate(gaps, 1)),
            ),
            (erasure.ephemeral_information(machine, rate, arb(0), 24, budget), ephemeral),
        ):
            assert ball.overlaps(arb(truth, 1e-6))
            assert not bits or balls.accuracy(ball) >= bits
    tail = rivals.tail(machine)
    for n in (0, 5, 30):
        assert sum(doubts[n:]) <= float(tail(n, arb(doubts[n]))) < 100 * sum(doubts[n:]) + 1e-9


def test_the_longest_block_is_summed_over_all_words():
    machine = ring(120, 1)
    rate = enclosures.entropy_rate(machine, 60)
    length, _ = convergence._longest_block(convergence.Operators.of(machine), 15)
    law = [float(machine.initial[g]) for g in range(120)]
    *steps, (doubt, _, _) = levels(machine, [law], length + 1)
    lower = sum(surprise - float(rate) for _, surprise, _ in steps)
    ball = convergence.excess_entropy(machine, rate, 24, 15)
    assert length > 3
    assert [float(ball.lower()), float(ball.upper())] == pytest.approx([lower, lower + doubt])


def test_twenty_states_are_enclosed_more_narrowly_than_by_exact_beliefs():
    machine = ring(20, 3)
    ball, exact = (
        f(machine, 24, 3000) for f in (enclosures.excess_entropy, crypticity.excess_entropy)
    )
    assert ball.overlaps(exact) and 4 * ball.rad() < exact.rad()


def test_states_that_are_never_told_apart_have_no_tail():
    parity = xp.HMM([(g, (g + d) % 2, d, "1/2") for g in (0, 1) for d in (0, 1)])
    assert rivals.tail(parity.at({})) is None


def test_an_enclosure_that_reaches_zero_keeps_its_sign():
    model = xp.HMM(list(ring(60, 1).edges()))
    lower, upper = xp.ephemeral_information(model, budget=12).bounds(3)
    assert -1e-6 < lower < 0.1 < upper


def test_a_vast_upper_bound_leaves_the_lower_one_alone():
    model = xp.HMM(list(ring(24, 2).edges()))
    lower, upper = str(xp.bidirectional_complexity(model, base=2))[4:-1].split(", ")
    least = str(xp.crypticity(model, base=2))[4:-1].split(", ")[0]
    assert float(upper) > 1e10 and 0 < float(least) <= float(lower) + 0.001
