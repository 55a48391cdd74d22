"""A Markov chain has a symbol for each state, yet costs only as much as it has edges."""

from collections import Counter
from fractions import Fraction
from random import Random

import pytest

import exactproc as xp
from exactproc.algebra.exact import residues
from exactproc.algebra.exact.scalars import ONE
from exactproc.algebra.matrices import elimination, linear, lumping, sparse
from exactproc.theory import dimension

HALF = Fraction(1, 2)


def ring(n, forward=HALF, **options):
    rows = {i: {(i + 1) % n: forward, (i - 1) % n: 1 - forward} for i in range(n)}
    return xp.HMM.from_markov_chain(rows, **options)


def random_chain(random, parameter=False):
    """Few different weights, so that rows often depend on each other."""
    n, rows = random.randint(2, 6), {}
    for i in range(n):
        targets = sorted({(i + 1) % n, *random.sample(range(n), random.randint(0, 2))})
        rows[i] = dict.fromkeys(targets, Fraction(1, len(targets)))
        if parameter and len(targets) == 2 and random.random() < 0.5:
            rows[i] = dict(zip(targets, ["p", "1 - p"]))
    if random.random() < 0.4:
        rows[n] = {0: HALF, 1: HALF}  # a state that is never entered
        return rows, random.choice([n, 0, {n: HALF, 1: HALF}])
    return rows, None


@pytest.fixture
def as_large(monkeypatch):
    """From when it is called, even the smallest model is treated as one of many states."""

    def switch():
        monkeypatch.setattr(dimension, "MANY_SYMBOLS", 0)
        monkeypatch.setattr(sparse, "MOST_DENSE", 0)
        monkeypatch.setattr(
            sparse, "family", lambda rows, size: [_sparse(m, size, len(rows)) for m in rows]
        )

    return switch


def _sparse(rows, size, count):
    return sparse.Sparse({i: rows[i] for i in sorted(rows) if rows[i]}, size, count)


@pytest.mark.parametrize("seed", range(30))
def test_the_sparse_methods_agree_with_the_general_ones(seed, as_large):
    random = Random(seed)
    given = [random_chain(random, parameter=seed % 2) for _ in range(2)]
    given.append((given[0][0], 1))

    def answers():
        a, *others = (xp.HMM.from_markov_chain(rows, initial=start) for rows, start in given)
        verdicts = [xp.equivalent(a, b) for b in (a, *others)]
        words = [v.counterexample and v.counterexample.word for v in verdicts]
        return xp.dimension(a), [v.holds_on for v in verdicts], words

    expected = answers()
    as_large()
    assert answers() == expected


@pytest.mark.parametrize("seed", range(20))
def test_the_rank_is_that_of_plain_elimination(seed):
    random = Random(seed)
    height, width, most = random.randint(1, 30), random.randint(4, 30), random.choice([2, 4])
    rows = [
        {j: ONE * random.choice([1, -1]) for j in random.sample(range(width), most)}
        for _ in range(height)
    ]
    assert elimination.rank(rows) == linear.rank(rows)


def test_the_rank_survives_an_unlucky_prime():
    prime = next(residues.primes())
    assert elimination.rank([{0: ONE, 1: ONE}, {0: ONE, 1: ONE + prime}]) == 2
    assert elimination.rank([{0: ONE * prime}]) == 1


def test_a_dense_part_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(elimination, "MAX_CORE", 5)
    with pytest.raises(xp.LimitError, match="at most 5 states"):
        elimination.rank([{j: ONE * (i + 1) ** j for j in range(6)} for i in range(6)])


def test_a_long_ring(monkeypatch):
    monkeypatch.setattr(sparse, "MAX_WALK", 0)
    n = 400
    fair, biased = ring(n), ring(n, Fraction(1, 3))
    # The eigenvalues are cos(2πk/n), of which two vanish; with a bias none does.
    assert (xp.dimension(fair), xp.dimension(biased)) == (n - 2, n)
    assert (xp.markov_order(biased), xp.cryptic_order(biased)) == (1, 1)
    assert xp.equivalent(xp.reverse(biased), ring(n, Fraction(2, 3)))
    assert xp.equivalent(fair, biased).counterexample.word == (0, 1)
    assert xp.isomorphic(biased, biased)
    assert xp.cross_entropy_rate(fair, biased) == "log(3) - log(2)/2"
    assert xp.synchronization_information(biased) == xp.log(n)
    both = xp.mixture([("1/4", fair), ("3/4", biased)])
    assert xp.probability(both, [0, 1]) == (HALF / 4 + Fraction(1, 4)) / n


def test_chains_that_differ_far_from_the_start(monkeypatch):
    monkeypatch.setattr(sparse, "MAX_WALK", 0)
    rows = {i: {i + 1: HALF, 0: HALF} for i in range(300)} | {300: {0: 1}}
    first = xp.HMM.from_markov_chain(rows, initial=0)
    second = xp.HMM.from_markov_chain(rows | {299: {300: "p", 0: "1 - p"}}, initial=0)
    verdict = xp.equivalent(first, second)
    assert verdict.holds_on == "p = 1/2"
    assert verdict.counterexample.word == (*range(300), 0)


@pytest.mark.parametrize("seed", range(40))
def test_refinement_is_that_of_plain_rounds(seed):
    """Weights may cancel, so a state that leads into a new class need not differ from the rest."""
    random = Random(seed)
    n = random.randint(1, 24)
    edges = [
        [((g + 1) % n, 1), *((random.randrange(n), x) for x in (1, -1) if random.random() < 0.1)]
        for g in range(n)
    ]

    def signature(state, classes):
        totals = Counter()
        for target, x in edges[state]:
            totals[classes[target]] += x
        return frozenset((k, x) for k, x in totals.items() if x)

    start = expected = [int(g % random.choice([4, 4, 4, 4, 8]) == 0) for g in range(n)]
    for _ in range(n):
        expected = lumping.numbered((expected[g], signature(g, expected)) for g in range(n))
    assert lumping.refined(start, lambda g: dict(edges[g]), signature) == expected
