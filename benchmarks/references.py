"""Answers in floats or modulo a prime, without the engine, for sizes that no peer reaches."""

from collections import Counter, deque
from fractions import Fraction
from functools import cache

from benchmarks.clock import POINT

PRIME = 2**25 - 39


@cache
def fraction(text):
    """A probability of `families`, at the point where answers are compared."""
    import sympy

    return Fraction(str(sympy.sympify(text).subs(POINT)))


def number(text):
    """The same, as a float."""
    return text if isinstance(text, float) else float(fraction(text))


def matrices(edges, entry=number):
    """The array T[symbol, source, target]."""
    import numpy

    size = edges[-1][0] + 1
    result = numpy.zeros((2, size, size), dtype=type(entry("1")))
    for source, target, symbol, x in edges:
        result[symbol, source, target] += entry(x)
    return result


def invariant_law(edges):
    """By a dense solve in floats."""
    import numpy

    chain = matrices(edges).sum(axis=0)
    system = chain.T - numpy.eye(len(chain))
    system[0] = 1
    return numpy.linalg.solve(system, numpy.eye(len(chain))[0])


def first_state(edges):
    """The invariant probability of state 0."""
    return float(invariant_law(edges)[0])


def chain_rate(edges):
    """The entropy rate of a Markov chain from counts."""
    import numpy

    totals = Counter()
    for source, _, _, count in edges:
        totals[source] += int(count)
    moves = [(g, h, 0, int(count) / totals[g]) for g, h, _, count in edges]
    law = invariant_law(moves)
    return float(-sum(law[g] * x * numpy.log(x) for g, _, _, x in moves))


def observable_rank(edges):
    """The dimension of the span of the columns T_w 1, modulo a prime."""
    import numpy

    def residue(text):
        return fraction(text).numerator * pow(fraction(text).denominator, -1, PRIME) % PRIME

    operators, rows = matrices(edges, residue) % PRIME, {}
    pending = deque([numpy.ones(operators.shape[1], dtype=int)])
    while pending:
        vector = pending.popleft()
        for pivot, row in rows.items():
            vector = (vector - vector[pivot] * row) % PRIME
        if vector.any():
            pivot = vector.argmax()
            rows[pivot] = vector * pow(int(vector[pivot]), -1, PRIME) % PRIME
            pending += list(operators @ vector % PRIME)
    return len(rows)


def state_entropy(edges):
    """The entropy of the invariant law, in nats."""
    import numpy

    law = invariant_law(edges)
    return float(-law @ numpy.log(law))


def forward(edges, word):
    """The logarithm of a word's probability, and the belief in state 0 after it."""
    import numpy

    operators, belief, total = matrices(edges), invariant_law(edges), 0.0
    for symbol in word:
        belief = belief @ operators[symbol]
        total += numpy.log(mass := belief.sum())
        belief /= mass
    return [float(total), float(belief[0])]
