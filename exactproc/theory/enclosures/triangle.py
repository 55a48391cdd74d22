"""Entropy rate and excess entropy of a three-state HMM, by interpolation on its beliefs.

The identities are those of `dimension_two`. A belief (1 − x, x(1 − y), xy) is linear in x and in y,
so along either axis the entropy of the future lies in the class of `reals.interpolation`. We
interpolate on a grid of such axes. Floats guess the measures ν and σ; what they leave unsolved is
then bounded in balls.
"""

import math
from collections.abc import Callable, Sequence
from itertools import combinations
from operator import mul
from typing import NamedTuple

from exactproc import progress
from exactproc.algebra.exact import scalars
from exactproc.algebra.matrices import linear
from exactproc.algebra.matrices.linear import Vector
from exactproc.algebra.reals import balls
from exactproc.algebra.reals.balls import ONE, ZERO, Ball, BallMatrix
from exactproc.algebra.reals.interpolation import Interpolation, log_odds, place
from exactproc.models.machine import Machine
from exactproc.theory.budget import STEPS
from exactproc.theory.enclosures.occupation import STEEPEST


def entropy_rate(machine: Machine, bits: int, budget: int = STEPS) -> Ball:
    """The entropy rate (Definition 3.2) of a stationary HMM, to 2^-bits; nan if floats fail."""

    def rate(grid: _Grid) -> Ball:
        stationary = grid.stationary()
        return balls.around(stationary.entropy, stationary.defect)

    return _refine(rate, machine, bits, bits + 8, budget)


def excess_entropy(machine: Machine, bits: int, budget: int = STEPS) -> Ball:
    """The excess entropy (Definition 3.5), to 2^-bits. It is nan unless every symbol contracts."""
    diameter = _diameter(machine)
    # Birkhoff's coefficient is tanh(diameter/4), which is below exp(−1/memory).
    memory = (1 + (diameter / 2).exp()) / 2
    if not memory.is_finite():
        return memory

    def excess(grid: _Grid) -> Ball:
        stationary = grid.stationary()
        transient = grid.transient(stationary)
        # Each Fₙ − G counts with at most twice the defect. Apart from linear terms it is also below
        # diameter · exp((1 − n)/memory), which we use once that has fallen by 2^-depth.
        depth = 2 * max(bits, 0) + 64
        mass = 2 * balls.total(map(abs, stationary.masses))
        drifting = 2 * stationary.defect * (2 + depth * memory)
        drifting += mass * diameter * (1 + memory) / 2**depth
        return balls.around(transient.entropy, transient.defect + grid.prior.error + drifting)

    return _refine(excess, machine, bits, bits + 16 + balls.magnitude(memory), budget)


class Positions:
    """H(Xₙ | X₁ … Xₙ₋₁) for every n, of an irreducible HMM with any start.

    The law of the belief is followed as masses at the nodes. What a step misses of a later entropy
    is at most twice what it misses of a function of the class, since Pʲφ = Fⱼ₊₁ − Fⱼ.
    """

    def __init__(self, machine: Machine, is_stationary: bool, bits: int, budget: int):
        limit, aim = _size(machine, bits + 10, budget)
        self._precision, self._longest = 2 * aim + 32, budget // 250
        self._is_stationary, self._symbols = is_stationary, len(machine.matrices)
        with balls.precision(self._precision):
            axes, expected = zip(*(_axis(machine, k, aim, limit) for k in (0, 1)))
            self._grid = grid = _Grid(machine, axes, min(expected))
            self._chain = balls.matrix(machine.chain, 3)
            self._limit = grid.stationary(balls.matrix([machine.stationary_on(range(3))], 3))
        self._state = grid.start, grid.law, grid.prior.error, tuple[Ball, ...]()
        self._later = Ball.nan()
        """It holds all values after those found."""

    def at(self, n: int) -> Ball:
        """The value at a position n ≥ 1, or nan if that lies too far ahead."""
        masses, mean, error, found = self._state
        with balls.precision(self._precision):
            while len(found) < min(n, self._longest):
                if found and self._later.rad() < 3 * (found[-1].rad() + self._limit.defect):
                    break
                progress.report("positions", len(found), n)
                entropy, masses, missed = self._grid.advanced(masses, mean)
                mean, error = mean * self._chain, error + missed
                found = (*found, balls.around(entropy, 2 * error))
                self._later = self._after(found[-1], masses, error)
                self._state = masses, mean, error, found
        return found[n - 1] if n <= len(found) else self._later

    def _after(self, last: Ball, masses: list[Ball], error: Ball) -> Ball:
        """Stationary values fall to h. Others are as near to it as the masses are to theirs."""
        rate = balls.around(self._limit.entropy, self._limit.defect)
        if self._is_stationary:
            return balls.between(rate, last)
        distance = balls.total(abs(a - b) for a, b in zip(masses, self._limit.masses))
        return balls.around(rate, 2 * error + distance * Ball(self._symbols).log())


def _diameter(machine: Machine) -> Ball:
    """The largest logarithm of a cross-ratio in a symbol's matrix, without its zero lines."""
    largest = ZERO
    for matrix in machine.matrices:
        for one, other in combinations(filter(None, matrix), 2):
            if one.keys() != other.keys():
                return Ball.nan()
            ratios = [scalars.ball(x / other[j]).log() for j, x in one.items()]
            for a, b in combinations(ratios, 2):
                largest = largest.max(abs(a - b))
    return largest.upper()


class _Point(NamedTuple):
    """A belief with a mass, as the grid sees it."""

    left: list[Ball]
    right: list[Ball]
    """The cardinal functions there, times the mass, are the products of `left` and `right`."""
    error: Ball


class _Measure(NamedTuple):
    """Signed masses at the nodes, the integral of φ, and a bound for the bracket."""

    masses: list[Ball]
    entropy: Ball
    defect: Ball


class _Grid:
    """The belief kernel followed by interpolation, on a grid."""

    def __init__(self, machine: Machine, axes: Sequence[Interpolation], bits: int):
        import numpy

        self._axes, self._bits = axes, bits
        nodes = [[1 - x, x * (1 - y), x * y] for x in axes[0].nodes for y in axes[1].nodes]
        self._beliefs = BallMatrix(nodes)
        self._corners = [[x[g] for x in nodes].index(ONE) for g in range(3)]
        self.law = balls.matrix([machine.initial], 3)
        self.prior = self._point(self.law.entries())
        images = [(self._beliefs * balls.matrix(m, 3)).tolist() for m in machine.matrices]
        self._entropies = [
            balls.total(balls.information(balls.total(x)) for x in each) for each in zip(*images)
        ]
        self._points = [
            [self._point(x) for x in progress.track("interpolating", each)] for each in images
        ]
        self._rights = [BallMatrix([point.right for point in each]) for each in self._points]
        self._errors = [balls.total(point.error for point in each) for each in zip(*self._points)]
        self.start = [a * b for a in self.prior.left for b in self.prior.right]
        self._system = numpy.eye(len(nodes)) + numpy.array(self.start, dtype=float)
        for each in self._points:
            left, right = (numpy.array([p[side] for p in each], dtype=float) for side in (0, 1))
            self._system -= (left[:, :, None] * right[:, None, :]).reshape(len(nodes), -1)

    def stationary(self, mean: BallMatrix | None = None) -> _Measure:
        """ν, with νP − ν as its bracket. Its barycentre is μ, or the given invariant law."""
        return self._measure(
            self.start, [ZERO] * len(self.start), self.law if mean is None else mean
        )

    def transient(self, stationary: _Measure) -> _Measure:
        """σ, with δ − ν − σ + σP as its bracket, the prior δ being interpolated."""
        source = [a - b for a, b in zip(self.start, stationary.masses)]
        return self._measure(source, source, self.law * 0)

    def advanced(self, masses: list[Ball], mean: BallMatrix) -> tuple[Ball, list[Ball], Ball]:
        """For masses with that barycentre: νφ, the masses of νP, and a bound for what is missed."""
        rounded = self._with_mean([x.mid() for x in masses], mean)
        missed = balls.total(abs(a - b) for a, b in zip(masses, rounded)) * Ball(3).log()
        missed += balls.total(abs(x) * error for x, error in zip(rounded, self._errors))
        return balls.total(map(mul, rounded, self._entropies)), self._pushed(rounded), missed

    def _with_mean(self, masses: list[Ball], mean: BallMatrix) -> list[Ball]:
        """The masses at the corners make the barycentre exact, so that linear terms cancel."""
        for i, x in zip(self._corners, (mean - BallMatrix([masses]) * self._beliefs).entries()):
            masses[i] += x
        return masses

    def _measure(self, unsolved: list[Ball], source: list[Ball], mean: BallMatrix) -> _Measure:
        import numpy

        masses = [ZERO] * len(source)
        for _ in range(1 + self._bits // 36):
            try:
                guess = numpy.linalg.solve(self._system.T, numpy.array(unsolved, dtype=float))
            except numpy.linalg.LinAlgError:
                return _Measure(masses, ZERO, Ball.nan())
            masses = self._with_mean([(x + y).mid() for x, y in zip(masses, guess.tolist())], mean)
            unsolved = [a + b - c for a, b, c in zip(source, self._pushed(masses), masses)]
            # The entropy of the future is within log 3 of a linear function.
            rest = balls.total(map(abs, unsolved)) * Ball(3).log()
            missed = balls.total(abs(x) * error for x, error in zip(masses, self._errors))
            if rest < missed or balls.magnitude(rest) < -self._bits:
                break
        return _Measure(masses, balls.total(map(mul, masses, self._entropies)), rest + missed)

    def _pushed(self, masses: list[Ball]) -> list[Ball]:
        result = BallMatrix(len(self.prior.left), len(self.prior.right))
        for points, rights in zip(self._points, self._rights):
            lefts = [[mass * x for x in point.left] for mass, point in zip(masses, points)]
            result += BallMatrix(lefts).transpose() * rights
        entries: list[Ball] = result.entries()
        return entries

    def _point(self, belief: list[Ball]) -> _Point:
        """Interpolates in x and then in y, so that the first step magnifies the second's error."""
        a, b, c = belief
        (across, along), later, mass = self._axes, b + c, a + b + c
        left, first = across.basis(ZERO if mass.is_zero() else later / mass, mass)
        right, second = along.basis(ZERO if later.is_zero() else c / later, ONE)
        left, right = list(map(mul, left, across.scales)), list(map(mul, right, along.scales))
        return _Point(left, right, first + balls.total(map(abs, left)) * second)


def _axis(machine: Machine, k: int, bits: int, limit: int) -> tuple[Interpolation, int]:
    """Nodes where the k-th coordinate of a belief can be, and poles where likelihoods can be."""

    def share(vector: Vector, part: Sequence[int]) -> list[scalars.Scalar]:
        own = vector.get(k, scalars.ZERO)
        whole = own + scalars.total(vector[g] for g in part if g in vector)
        return [own / whole] if whole else []

    later = range(k + 1, 3)
    columns = [machine.final, *(c for m in machine.matrices for c in linear.transposed(m))]
    likelihoods = scalars.ascending(s for c in columns for g in later for s in share(c, [g]))
    support = scalars.ball(likelihoods[0]), scalars.ball(likelihoods[-1])
    rows = (row for matrix in machine.matrices for row in matrix)
    odds = [-log_odds(scalars.ball(s)) for row in rows for s in share(row, later)]
    low, high = min(odds), max(odds)
    nodes, poles, expected = place(
        support, bits, limit, lambda u: math.exp(-STEEPEST * min(max(low - u, u - high, 0), 20))
    )
    return Interpolation(nodes, poles, support), expected


def most_nodes(machine: Machine, budget: int) -> int:
    """The most inner nodes on an axis."""
    nodes = min(budget // (20 * len(machine.matrices)), math.isqrt(40 * budget))
    return max(math.isqrt(nodes) - 2, 1)


def _size(machine: Machine, aim: int, budget: int) -> tuple[int, int]:
    """The most inner nodes on an axis, and the bits that are worth aiming at with them."""
    limit = most_nodes(machine, budget)
    return limit, min(max(aim, 8), 4 * limit + 16)


def _refine(
    quantity: Callable[[_Grid], Ball], machine: Machine, bits: int, aim: int, budget: int
) -> Ball:
    """Aims higher by what the first attempt lacked, unless the budget limited it."""
    limit, aim = _size(machine, aim, budget)
    for _ in range(2):
        with balls.precision(2 * aim + 32):
            axes, expected = zip(*(_axis(machine, k, aim, limit) for k in (0, 1)))
            result = quantity(_Grid(machine, axes, min(expected)))
        lacking = bits - balls.accuracy(result)
        if lacking <= 0 or max(len(axis.nodes) for axis in axes) > limit:
            break
        aim += min(lacking, aim) + 4
    return result
