"""Scalars modulo large primes, and the way back.

A reduction is a ring homomorphism, so what is non-zero or independent after it was so before.
The converse is only likely, and callers verify whatever they guess from it.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import count
from math import isqrt, prod
from random import Random
from typing import Any, TypeAlias, TypeVar

from flint import fmpq, fmpq_mpoly, fmpz, nmod, nmod_poly

from exactproc.algebra.exact import polynomials
from exactproc.algebra.exact.fields import Element, Field, Scalar, common_field

Whole = TypeVar("Whole", int, fmpz)

Residues: TypeAlias = dict[int, int]
"""A sparse vector modulo a prime."""


def primes() -> Iterator[int]:
    """The primes below 2⁶⁰, descending."""
    return map(_prime, count())


@cache
def _prime(index: int) -> int:
    above = _prime(index - 1) if index else 2**60 + 1
    return next(n for n in count(above - 2, -2) if fmpz(n).is_prime())


def reductions(
    matrices: Sequence[Sequence[dict[int, Scalar]]],
) -> Iterator[tuple[int, list[list[Residues]]]]:
    """Prime after prime, with the matrices modulo it at a pseudo-random parameter point."""
    entries = {id(x): x for matrix in matrices for row in matrix for x in row.values()}
    home = common_field(entries.values())  # models repeat a few objects many times
    for prime in primes():
        try:
            if (point := _point(home, prime)) is None:
                continue
            known = {key: int(_residue(x, home, point, prime)) for key, x in entries.items()}
        except ZeroDivisionError:
            continue
        yield prime, [[{i: known[id(x)] for i, x in row.items()} for row in m] for m in matrices]


def _residue(x: Scalar, home: Field, point: list[int], prime: int) -> nmod:
    if not isinstance(x, Element):
        return nmod(x.p, prime) / x.q
    top, bottom = home.parts(x)
    return at(top, point, prime) / at(bottom, point, prime)


def _point(home: Field, prime: int) -> list[int] | None:
    """Values of the field's variables that satisfy its relation, if this prime has any."""
    if not home.ring.nvars():
        return []
    random = Random(prime)
    point = [random.randrange(prime) for _ in range(home.ring.nvars())]
    if home.modulus is not None:
        parts = polynomials.coefficients(home.modulus, home.bound_variable)
        equation = nmod_poly([at(part, point, prime) for part in parts], prime)
        if not equation or not (roots := equation.roots()):
            return None
        point[home.bound_variable] = min(int(root) for root, _ in roots)
    return point


def at(polynomial: fmpq_mpoly, point: list[int], prime: int) -> nmod:
    """The value at a point. Raises ZeroDivisionError if the prime divides a denominator."""
    values, total = [nmod(x, prime) for x in point], nmod(0, prime)
    for powers, c in polynomial.terms():
        total += prod(map(pow, values, powers), start=nmod(c.p, prime) / c.q)
    return total


def fraction(residue: int, modulus: int) -> fmpq | None:
    """The fraction with this residue whose parts are well below the modulus's root, if any.

    >>> fraction(pow(3, -1, 1000003), 1000003)
    1/3
    """
    bound = isqrt(modulus) >> 4
    top, bottom = short_multiple(residue, modulus, bound)
    return fmpq(top, bottom) if abs(bottom) <= bound else None


def short_multiple(residue: Whole, modulus: Whole, bound: Whole) -> tuple[Whole, Whole]:
    """The first remainder within the bound in Euclid's algorithm, and which multiple it is."""
    earlier, top, before, bottom = modulus, residue, 0 * bound, 0 * bound + 1
    while top > bound:
        quotient, remainder = divmod(earlier, top)
        earlier, top = top, remainder
        before, bottom = bottom, before - quotient * bottom
    return top, bottom


class Remainders:
    """Integers known modulo a growing product of primes (the Chinese remainder theorem)."""

    def __init__(self, length: int):
        self.values = [0] * length
        self.modulus = 1

    def include(self, residues: Iterable[Any], prime: int) -> None:
        """Takes in the integers' residues modulo one more prime."""
        modulus, inverse = self.modulus, pow(self.modulus, -1, prime)
        self.values = [
            x + (int(r) - x % prime) * inverse % prime * modulus
            for x, r in zip(self.values, residues, strict=True)
        ]
        self.modulus *= prime

    def integers(self) -> list[int]:
        """The representatives nearest to zero."""
        half = self.modulus // 2
        return [x - self.modulus if x > half else x for x in self.values]
