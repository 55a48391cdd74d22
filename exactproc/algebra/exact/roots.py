"""Real algebraic numbers, as roots of irreducible polynomials isolated by Descartes' rule."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import Any

from flint import arb, ctx, fmpq, fmpq_poly, fmpz_poly


class Root:
    """The real root number `index`, from the left, of an irreducible integer polynomial.

    The degree is at least two. Roots are interned, so equal numbers are one object.
    """

    def __init__(self, coefficients: tuple[int, ...], index: int, lower: fmpq, upper: fmpq):
        self.coefficients = coefficients
        self.index = index
        self.polynomial = fmpq_poly(list(coefficients))
        self.degree = len(coefficients) - 1
        self.isolating_interval = (lower, upper)
        self._bracket = (lower, upper)
        self._latest = (0, arb.nan())  # the precision last asked for, and its ball

    def __reduce__(self) -> tuple[Any, ...]:
        return _root, (self.coefficients, self.index)

    def __lt__(self, other: "Root") -> bool:
        """An arbitrary but repeatable order, simplest first; not the order of the reals."""
        return self._complexity < other._complexity

    @property
    def _complexity(self) -> tuple[Any, ...]:
        return self.degree, sum(map(abs, self.coefficients)), self.coefficients, -self.index

    def conjugate_means(self, count: int) -> list[fmpq]:
        """For each k below `count` ≤ degree, the mean of the k-th powers of all complex roots."""
        monic = (self.polynomial / self.coefficients[-1]).coeffs()[::-1]
        sums = [fmpq(self.degree)]
        for k in range(1, count):  # Newton's identities
            sums.append(-k * monic[k] - sum(monic[i] * sums[k - i] for i in range(1, k)))
        return [total / self.degree for total in sums]

    def may_lie_in(self, lower: fmpq, upper: fmpq) -> bool:
        """Whether its isolating interval meets an open interval."""
        return bool(self.isolating_interval[0] < upper and lower < self.isolating_interval[1])

    def ball(self) -> arb:
        """An enclosure at the working precision."""
        if self._latest[0] != ctx.prec:
            lower, upper = self._bracket
            while (upper - lower) * 2**ctx.prec > max(abs(lower), abs(upper)):
                lower, upper = self._bracket = self._narrow(lower, upper)
            self._latest = ctx.prec, arb(lower).union(arb(upper))
        return self._latest[1]

    def _narrow(self, lower: fmpq, upper: fmpq) -> tuple[fmpq, fmpq]:
        """A Newton step where an exact sign change confirms it, else a bisection."""
        middle, width = (lower + upper) / 2, upper - lower
        bits = max(8, 3 * (width.q.bit_length() - width.p.bit_length()) // 2)
        height = self.polynomial(middle)
        if slope := self.polynomial.derivative()(middle):
            guess = ((middle - height / slope) * 2**bits).floor()
            left, right = fmpq(guess - 1, 2**bits), fmpq(guess + 2, 2**bits)
            if lower < left and right < upper and self._changes_sign(left, right):
                return left, right
        return (lower, middle) if self._changes_sign(lower, middle) else (middle, upper)

    def _changes_sign(self, left: fmpq, right: fmpq) -> bool:
        return (self.polynomial(left) > 0) != (self.polynomial(right) > 0)


def real_roots(irreducible: fmpq_poly) -> tuple[Root, ...]:
    """The real roots, ascending, of an irreducible polynomial of degree at least two."""
    integral = irreducible.numer()
    content = integral.content() * (1 if integral.leading_coefficient() > 0 else -1)
    return _real_roots(tuple(int(c // content) for c in integral.coeffs()))


def _root(coefficients: tuple[int, ...], index: int) -> Root:
    return _real_roots(coefficients)[index]


@cache
def _real_roots(coefficients: tuple[int, ...]) -> tuple[Root, ...]:
    polynomial = fmpq_poly(list(coefficients))
    top = coefficients[-1].bit_length()
    # Fujiwara's bound on the roots, rounded up to a power of two.
    bits = max((c.bit_length() - top + 1) // k for k, c in enumerate(coefficients[-2::-1], 1))
    bound = fmpq(2) ** (bits + 2)
    intervals = [*isolate(polynomial, -bound, fmpq(0)), *isolate(polynomial, fmpq(0), bound)]
    return tuple(Root(coefficients, index, *ends) for index, ends in enumerate(intervals))


def isolate(polynomial: fmpq_poly, lower: fmpq, upper: fmpq) -> Iterator[tuple[fmpq, fmpq]]:
    """Intervals with one root each, ascending. No root is rational, so none lies on an end."""
    pending = [(lower, upper)]
    while pending:
        lower, upper = pending.pop()
        changes = sign_changes(polynomial, lower, upper)
        if changes == 1:
            yield lower, upper
        elif changes:
            middle = (lower + upper) / 2
            pending += [(middle, upper), (lower, middle)]


def sign_changes(polynomial: fmpq_poly, lower: fmpq, upper: fmpq) -> int:
    """Descartes' upper bound on the number of roots strictly between two rationals."""
    on_unit_interval = polynomial(fmpq_poly([lower, upper - lower])).numer()
    on_half_line = fmpz_poly(on_unit_interval.coeffs()[::-1])(fmpz_poly([1, 1]))
    signs = [c > 0 for c in on_half_line.coeffs() if c]
    return sum(a != b for a, b in pairwise(signs))
