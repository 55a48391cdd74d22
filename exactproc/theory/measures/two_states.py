"""The two-state generator of least entropy, for an ergodic process of dimension two.

The futures of such a process lie on a line, with the process itself at 0. Two of them, a < 0 < b,
are the states of a generator exactly if every symbol's update map keeps [a, b]. Its state entropy
is least where one end is nearest to 0 in proportion to the other.
"""

from collections.abc import Callable, Iterator
from itertools import combinations, product
from typing import NamedTuple, TypeAlias

from exactproc.algebra import signs
from exactproc.algebra.exact import scalars
from exactproc.algebra.exact.scalars import ONE, ZERO, Scalar
from exactproc.algebra.matrices import linear, spans
from exactproc.algebra.matrices.linear import Vector
from exactproc.algebra.reals.forms import Number
from exactproc.models.machine import Machine

Sign: TypeAlias = Callable[[Number], int]


class _Letter(NamedTuple):
    """At x a symbol has the probability p + q x, and leads to (m + n x)/(p + q x)."""

    p: Scalar
    q: Scalar
    m: Scalar
    n: Scalar

    def mass(self, x: Scalar) -> Scalar:
        return self.p + self.q * x

    def above(self, x: Scalar, end: Scalar) -> Scalar:
        """The probability at x, times how far the update lies above `end`."""
        return self.m + self.n * x - end * self.mass(x)

    def then(self, other: "_Letter") -> "_Letter":
        p, q, m, n = self
        return _Letter(
            other.p * p + other.q * m,
            other.p * q + other.q * n,
            other.m * p + other.n * m,
            other.m * q + other.n * n,
        )


def best_two_states(machine: Machine, sign: Sign) -> Machine | None:
    """None unless the dimension is two. With parameters, the ends must be rational in them.

    `sign` only guides the choice: that the result is a generator is checked on the whole case.
    """
    series = machine.series
    if spans.rank_is_seen_above(series, 2) or len(spans.hankel_basis(series)[0]) != 2:
        return None
    letters = _letters(machine)
    ends: dict[int, list[Scalar]] = {-1: [], 1: []}
    for x in scalars.unique(_candidates([each for each in letters if any(each)], sign)):
        if (side := sign(x)) and all(
            sign(each.mass(x)) >= 0 and side * sign(each.above(x, x)) <= 0 for each in letters
        ):
            ends[side].append(x)
    best: tuple[Scalar, Scalar, Scalar] | None = None
    for a, b in product(ends[-1], ends[1]):
        if all(sign(f.above(a, b)) <= 0 <= sign(f.above(b, a)) for f in letters):
            rarer = (b if sign(a + b) < 0 else -a) / (b - a)
            if best is None or _is_less(rarer, best[0], sign):
                best = rarer, a, b
    return best and _generator(letters, *best[1:])


def _is_less(x: Scalar, y: Scalar, sign: Sign) -> bool:
    if scalars.parameters(x) or scalars.parameters(y):
        return sign(x - y) < 0
    return scalars.compare(x, y) < 0  # which needs no field that holds both


def _letters(machine: Machine) -> list[_Letter]:
    prior, matrices, final = spans.minimal(machine.series)
    direction = linear.combination([(ONE, {1: ONE}), (-final.get(1, ZERO), prior)])
    found = []
    for matrix in matrices:
        origin, slope = linear.times(prior, matrix), linear.times(direction, matrix)
        masses = linear.dot(origin, final), linear.dot(slope, final)
        found.append(_Letter(*masses, origin.get(1, ZERO), slope.get(1, ZERO)))
    return found


def _candidates(letters: list[_Letter], sign: Sign) -> Iterator[Scalar]:
    """Every point that can be an end of the best interval.

    Given one end, the other is best drawn in until a fixed point, a constant map or the image of
    the first under a decreasing map stops it. The first end then lies at a limit of its range,
    where two of these stops coincide, or where its ratio to its image is stationary.
    """
    slopes = [sign(f.n * f.p - f.m * f.q) for f in letters]
    flips = [f for f, slope in zip(letters, slopes) if slope < 0]
    seeds = [x for f in letters for x in _roots(f.p, f.q)]
    for f in [*letters, *(f.then(g) for f, g in product(flips, repeat=2))]:
        seeds += _roots(f.m, f.n - f.p, -f.q)
    for f in flips:
        seeds += _roots(f.m * f.p, 2 * f.m * f.q, f.n * f.q)
    for f, g in combinations(flips, 2):
        cross = f.m * g.q + f.n * g.p - g.m * f.q - g.n * f.p
        seeds += _roots(f.m * g.p - g.m * f.p, cross, f.n * g.q - g.n * f.q)
    yield from seeds
    for f, x in product(flips, scalars.unique(seeds)):
        yield from _roots(-f.above(x, ZERO), f.mass(x))
        yield from _roots(f.m - x * f.p, f.n - x * f.q)


def _roots(constant: Scalar, slope: Scalar, square: Scalar = ZERO) -> list[Scalar]:
    """The real roots of a polynomial of degree at most two that are scalars."""
    if not square:
        return [-constant / slope] if slope else []
    scale, factors = scalars.factors(slope * slope - 4 * square * constant)
    if scalars.sign(scale) < 0 or any(exponent % 2 for _, exponent in factors):
        return []
    root = scalars.product(f ** (exponent // 2) for f, exponent in factors)
    root = root * scalars.nth_root(scale)
    return [(side * root - slope) / (2 * square) for side in (1, -1)]


def _generator(letters: list[_Letter], a: Scalar, b: Scalar) -> Machine | None:
    def edges(letter: _Letter, x: Scalar) -> Vector:
        entries = -letter.above(x, b) / (b - a), letter.above(x, a) / (b - a)
        return scalars.sparse(dict(enumerate(entries)))

    if signs.sign(a) >= 0 or signs.sign(b) <= 0:
        return None
    matrices = [[edges(letter, a), edges(letter, b)] for letter in letters]
    if any(signs.sign(x) <= 0 for matrix in matrices for row in matrix for x in row.values()):
        return None
    return Machine(matrices, {0: b / (b - a), 1: a / (a - b)})
