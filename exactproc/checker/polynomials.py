"""Polynomials with integer coefficients, in variables that are numbered from 0.

A monomial is one integer, whose digits in base 2^WIDTH are the exponents. So monomials are
multiplied by adding them, their order as integers is the lexicographic one, and x₀ⁿ is just n.
The limits on degrees keep every exponent far below 2^(WIDTH - 1).
"""

import math
from collections.abc import Iterable, Iterator

from .reading import LIMITS, limit

WIDTH = 40
_BASE = 1 << WIDTH
_TOP_BITS = sum(_BASE // 2 << WIDTH * index for index in range(LIMITS["parameters"]))


def exponent(monomial: int, index: int) -> int:
    return (monomial >> WIDTH * index) % _BASE


def _divides(small: int, large: int) -> bool:
    # Where an exponent of `small` is the greater, the subtraction borrows and sets a top bit.
    return not (large - small) & _TOP_BITS


class Polynomial:
    """`terms` maps each monomial to its coefficient, which is never 0. It is never changed."""

    __slots__ = ("terms",)

    def __init__(self, terms: dict[int, int]) -> None:
        self.terms = {monomial: c for monomial, c in terms.items() if c}

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Polynomial) and self.terms == other.terms

    def __hash__(self) -> int:
        return hash(frozenset(self.terms.items()))

    def __add__(self, other: "Polynomial") -> "Polynomial":
        terms = dict(self.terms)
        for monomial, c in other.terms.items():
            terms[monomial] = terms.get(monomial, 0) + c
        return Polynomial(terms)

    def __sub__(self, other: "Polynomial") -> "Polynomial":
        return self + other * -1

    def __mul__(self, other: "Polynomial | int") -> "Polynomial":
        if other == ONE:
            return self
        if isinstance(other, int):
            return Polynomial({monomial: c * other for monomial, c in self.terms.items()})
        if len(self.terms) * len(other.terms) > 100:
            limit(self._size() * other._size(), "steps in one product or quotient")
        terms: dict[int, int] = {}
        for m, a in self.terms.items():
            for n, b in other.terms.items():
                terms[m + n] = terms.get(m + n, 0) + a * b
        return Polynomial(terms)

    def _size(self) -> int:
        """The number of terms, where a long coefficient counts as several."""
        return sum(1 + c.bit_length() // 1024 for c in self.terms.values())

    def is_constant(self) -> bool:
        return not any(self.terms)

    def leading(self) -> int:
        """The coefficient of the greatest monomial."""
        return self.terms[max(self.terms)] if self.terms else 0

    def bits(self) -> int:
        """The length of the longest coefficient."""
        return max(map(int.bit_length, self.terms.values()), default=0)

    def degree(self, index: int = 0) -> int:
        shift = WIDTH * index
        return max([(monomial >> shift) % _BASE for monomial in self.terms], default=0)

    def total_degree(self) -> int:
        # Modulo base - 1, a number is the sum of its digits.
        return max((monomial % (_BASE - 1) for monomial in self.terms), default=0)

    def degrees(self) -> dict[int, int]:
        """The degree in each variable that occurs."""
        indices = range(max(self.terms, default=0).bit_length() // WIDTH + 1)
        return {index: degree for index in indices if (degree := self.degree(index))}

    def content(self) -> int:
        return math.gcd(*self.terms.values())

    def primitive(self) -> "Polynomial":
        """The positive multiple whose coefficients have no common factor."""
        content = self.content()
        return Polynomial({monomial: c // content for monomial, c in self.terms.items()})

    def derivative(self, index: int = 0) -> "Polynomial":
        step = 1 << WIDTH * index
        return Polynomial({m - step: c * exponent(m, index) for m, c in self.terms.items()})

    def coefficients(self, index: int = 0) -> list["Polynomial"]:
        """The coefficients of the powers of one variable, from the highest power down."""
        found: list[dict[int, int]] = [{} for _ in range(self.degree(index) + 1)]
        for monomial, c in self.terms.items():
            power = exponent(monomial, index)
            found[power][monomial - (power << WIDTH * index)] = c
        return [Polynomial(terms) for terms in reversed(found)]

    def at_quotient(self, index: int, top: "Polynomial", bottom: "Polynomial") -> "Polynomial":
        """f(top/bottom) · bottomⁿ, where f has degree n in the variable that is replaced."""
        highest, *others = self.coefficients(index)
        image, scale = highest, ONE
        for coefficient in others:  # Horner's rule
            scale *= bottom
            image = image * top + coefficient * scale
        return image

    def divided_by(self, divisor: "Polynomial") -> "Polynomial | None":
        """The quotient, or None if long division leaves a remainder."""
        if not self or divisor == ONE:
            return self
        head, lead, size = max(divisor.terms), divisor.leading(), divisor._size()
        ceiling = _monomial(self.degrees()) - _monomial(divisor.degrees())
        rest, quotient, steps = dict(self.terms), {}, 0
        while rest:
            monomial = max(rest) - head
            factor, remainder = divmod(rest[monomial + head], lead)
            if remainder or not (_divides(0, monomial) and _divides(monomial, ceiling)):
                return None
            steps += size * (1 + factor.bit_length() // 1024) + len(rest) // 16
            limit(steps, "steps in one product or quotient")
            quotient[monomial] = factor
            for m, c in divisor.terms.items():
                if difference := rest.pop(m + monomial, 0) - c * factor:
                    rest[m + monomial] = difference
        return Polynomial(quotient)


def _monomial(exponents: dict[int, int]) -> int:
    return sum(power << WIDTH * index for index, power in exponents.items())


def constant(value: int) -> Polynomial:
    return Polynomial({0: value})


def variable(index: int) -> Polynomial:
    return Polynomial({1 << WIDTH * index: 1})


ZERO, ONE = constant(0), constant(1)


def sum_of_squares(polynomials: Iterable[Polynomial]) -> Polynomial:
    return sum((f * f for f in polynomials), ZERO)


def cancel(f: Polynomial, g: Polynomial) -> tuple[Polynomial, Polynomial, Polynomial]:
    """A common divisor d of two polynomials, not both zero, and then f/d and g/d.

    This is the heuristic gcd, known as GCDHEU. Put a large integer z for a variable,
    cancel the results, and read the digits of an answer in base z as a polynomial. Division then
    confirms the guess. In several variables d is nearly always the greatest common divisor; where
    it is not, the checker can fail to confirm something, but nothing false follows.

    In one variable it is the greatest. For if that is d·k, then k(z) divides the content of the
    digits, which is at most z/2. But by Cauchy's bound z/2 exceeds all roots of f or all of g, and
    so those of k. Hence k is constant.
    """
    if ONE in (f, g):
        return ONE, f, g
    if f == g:
        return f, ONE, ONE
    if not f or not g:
        return f + g, ONE if f else ZERO, ONE if g else ZERO
    if (common := math.gcd(f.content(), g.content())) > 1:
        f, g = (Polynomial({m: c // common for m, c in h.terms.items()}) for h in (f, g))
    if f.is_constant() or g.is_constant():
        return constant(common), f, g
    index = max(*f.terms, *g.terms).bit_length() // WIDTH
    degree = max(f.degree(index), g.degree(index))
    cauchy = min(h.bits() - h.leading().bit_length() for h in (f, g)) + 3
    # The divisor or a quotient has coefficients of about half the length.
    bits = max(cauchy, min(f.bits(), g.bits()) // 2 + 3)
    while True:
        limit(bits * degree * 3 // 10, "digits in a greatest common divisor's work")
        z = 2**bits + 2 * bits + 1  # a round number would bring common factors of its own
        images = cancel(_at(f, index, z), _at(g, index, z))
        for divisor in _guesses(f, g, (_from_digits(image, index, z) for image in images)):
            if divisor and (left := f.divided_by(divisor)) and (right := g.divided_by(divisor)):
                return divisor * common, left, right
        bits += bits // 4 + 4


def _guesses(
    f: Polynomial, g: Polynomial, answers: Iterator[Polynomial]
) -> Iterator[Polynomial | None]:
    """The divisor as read from the first answer, then as it follows from each quotient."""
    yield next(answers).primitive()
    for multiple, quotient in zip((f, g), answers):
        yield multiple.divided_by(quotient) if quotient else None


def _at(f: Polynomial, index: int, z: int) -> Polynomial:
    """f with z in place of its last variable."""
    values: dict[int, tuple[int, int]] = {}  # for each monomial in the others, Horner's rule so far
    for monomial in sorted(f.terms, reverse=True):
        power, others = divmod(monomial, 1 << WIDTH * index)
        value, earlier = values.get(others, (0, power))
        values[others] = value * z ** (earlier - power) + f.terms[monomial], power
    return Polynomial({others: value * z**power for others, (value, power) in values.items()})


def _from_digits(image: Polynomial, index: int, z: int) -> Polynomial:
    """The polynomial with coefficients between -z/2 and z/2 that `_at` turns into this one."""
    terms = {}
    for monomial, c in image.terms.items():
        while c:
            c, digit = divmod(c + z // 2, z)
            terms[monomial] = digit - z // 2
            monomial += 1 << WIDTH * index
    return Polynomial(terms)
