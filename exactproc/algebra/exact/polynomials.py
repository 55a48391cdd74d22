"""The few polynomial operations that FLINT's Python binding lacks."""

from collections.abc import Iterable
from functools import cache, reduce
from itertools import count, pairwise, repeat
from typing import Any

from flint import fmpq, fmpq_mat, fmpq_mpoly, fmpq_mpoly_ctx, fmpq_poly

from exactproc.algebra import effort

EASY_DEGREE = 16
"""Up to this degree, FLINT factors polynomials in several variables quickly."""


@cache
def ring(variables: int) -> fmpq_mpoly_ctx:
    """Polynomials over ℚ in anonymous variables; FLINT refuses names such as ε."""
    return fmpq_mpoly_ctx.get(("x", variables), "lex")


def coefficients(polynomial: fmpq_mpoly, variable: int) -> list[fmpq_mpoly]:
    """The coefficients of the powers of one variable, lowest first."""
    rows: list[dict[tuple[int, ...], fmpq]] = [
        {} for _ in range(polynomial.degrees()[variable] + 1)
    ]
    for powers, coefficient in polynomial.terms():
        rows[powers[variable]][(*powers[:variable], 0, *powers[variable + 1 :])] = coefficient
    return [polynomial.context().from_dict(row) for row in rows]


def univariate(polynomial: fmpq_mpoly, variable: int = 0) -> fmpq_poly:
    """A polynomial in which only `variable` occurs, in FLINT's dense form."""
    dense = [fmpq(0)] * (polynomial.degrees()[variable] + 1)
    for powers, coefficient in polynomial.terms():
        dense[powers[variable]] = coefficient
    return fmpq_poly(dense)


def multivariate(polynomial: fmpq_poly, context: fmpq_mpoly_ctx, variable: int = 0) -> fmpq_mpoly:
    """The inverse of `univariate`."""
    powers: list[Iterable[int]] = [repeat(0)] * context.nvars()
    powers[variable] = count()
    return context.from_dict(dict(zip(zip(*powers), polynomial.coeffs())))


def factored(polynomial: fmpq_mpoly) -> tuple[fmpq, list[tuple[fmpq_mpoly, int]]]:
    """A constant and irreducible factors with exponents, as FLINT gives them."""
    if polynomial.total_degree() > EASY_DEGREE and _is_seen_irreducible(polynomial):
        whole = polynomial.factor_squarefree()  # for its normal form
        return whole[0], list(whole[1])
    constant, factors = polynomial.factor()
    return constant, list(factors)


def _is_seen_irreducible(polynomial: fmpq_mpoly) -> bool:
    """Whether it stays irreducible, and of its degree, when all variables but one get values.

    Then any factor is free of that variable, so divides its coefficients. FLINT starts from the
    smallest values, where x⁴⁰ + y⁴⁰ − 1 has so many factors that it takes minutes.
    """
    degrees = polynomial.degrees()
    kept, *others = sorted((i for i, k in enumerate(degrees) if k), key=degrees.__getitem__)
    if not others:
        return False
    image = univariate(polynomial.subs({i: 5 + 6 * i for i in others}), kept)
    if image.degree() < degrees[kept] or [k for _, k in image.factor()[1]] != [1]:
        return False
    return reduce(fmpq_mpoly.gcd, coefficients(polynomial, kept)).is_constant()


def pseudo_divide(
    dividend: fmpq_mpoly, divisor: fmpq_mpoly, variable: int
) -> tuple[fmpq_mpoly, fmpq_mpoly, fmpq_mpoly]:
    """(scale, quotient, remainder) with scale·dividend = quotient·divisor + remainder.

    The scale is free of `variable`, and the remainder has lower degree in it than the divisor.
    """
    context = dividend.context()
    x, degree = context.gen(variable), divisor.degrees()[variable]
    leading = coefficients(divisor, variable)[-1]
    scale, quotient, remainder = context.constant(1), context.constant(0), dividend
    while (excess := remainder.degrees()[variable] - degree) >= 0:
        step = coefficients(remainder, variable)[-1] * x**excess
        scale, quotient = scale * leading, quotient * leading + step
        remainder = remainder * leading - step * divisor
    return scale, quotient, remainder


def height(polynomial: fmpq_poly) -> int:
    """The bits of the coefficients, over their common denominator."""
    return max(polynomial.numer().height_bits(), polynomial.denom().bit_length())


def _inverse(polynomial: fmpq_poly, modulus: fmpq_poly) -> fmpq_poly:
    """Euclid's algorithm always works to the worst size, and a linear system only to the true one.

    The true size is far smaller where the long coefficients come from an earlier inverse.
    """
    degree, bits, own = modulus.degree(), height(polynomial), height(modulus)
    if degree < 6 or 2 * bits < degree * max(own, 64):
        effort.spend(degree**3 * (bits + own) ** 2 // 500_000)
        return polynomial.xgcd(modulus)[1]
    effort.spend(degree**3 * bits // 2000)
    columns = []
    for _ in range(degree):
        columns.append([polynomial[k] for k in range(degree)])
        polynomial = polynomial.left_shift(1) % modulus
    one = fmpq_mat([[int(k == 0)] for k in range(degree)])
    system: Any = fmpq_mat(columns).transpose()  # the stubs lack `algorithm`
    inverse = fmpq_poly(system.solve(one, algorithm="dixon").entries())
    effort.spend(degree**3 * height(inverse) // 2000)
    return inverse


def norm(polynomial: fmpq_mpoly, minimal: fmpq_poly, variable: int) -> fmpq_poly:
    """A multiple of the product of a polynomial's values at the roots of `minimal` in variable 0.

    It is a polynomial in the one other variable. At a high degree it is interpolated from its
    values at integers, which is many times quicker than FLINT's resultant in two variables.
    """
    if minimal.degree() < 10:
        resultant = polynomial.resultant(multivariate(minimal, polynomial.context()), 0)
        return univariate(resultant, variable)
    parts = [univariate(part) for part in coefficients(polynomial, variable)]
    degree, monic = minimal.degree(), minimal / minimal.leading_coefficient()
    points = range(degree * (len(parts) - 1) + 1)
    bits = degree * (max(map(height, parts)) + height(minimal))
    effort.spend(len(points) * (degree**2 + len(points) + bits // 20) * (1 + bits // 2000) // 3)
    values = [monic.resultant(reduce(lambda y, part: y * t + part, parts[::-1])) for t in points]
    leading = []  # the forward differences at 0, for Newton's formula
    while values:
        leading.append(values[0])
        values = [after - before for before, after in pairwise(values)]
    found = fmpq_poly()
    for k in reversed(points):
        found = found * fmpq_poly([-k, 1]) / (k + 1) + leading[k]
    return found


def inverse_modulo(
    polynomial: fmpq_mpoly, modulus: fmpq_mpoly, variable: int
) -> tuple[fmpq_mpoly, fmpq_mpoly]:
    """(s, r) with s·polynomial ≡ r modulo an irreducible modulus, and r free of `variable`."""
    context = polynomial.context()
    if all(sum(x.degrees()) == x.degrees()[variable] for x in (polynomial, modulus)):
        inverse = _inverse(univariate(polynomial, variable), univariate(modulus, variable))
        return multivariate(inverse, context, variable), context.constant(1)
    earlier, later = (context.constant(0), modulus), (context.constant(1), polynomial)
    while later[1].degrees()[variable] > 0:
        scale, quotient, remainder = pseudo_divide(earlier[1], later[1], variable)
        cofactor = scale * earlier[0] - quotient * later[0]
        common = cofactor.gcd(remainder)
        earlier, later = later, (cofactor / common, remainder / common)
    return later
