"""Rational functions in lowest terms, and their text. A constant is always a plain Fraction."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias

from .polynomials import Polynomial, cancel, constant
from .reading import confirm, formula, limit, unexpected

ZERO, ONE = Fraction(0), Fraction(1)

_FACTOR = re.compile(r"(?:([0-9]+)|([^\W\d]\w*)(?:\^([0-9]{1,9}))?)(?:/([0-9]+))?")


@dataclass(frozen=True, slots=True)
class RationalFunction:
    """A quotient of polynomials that have been cancelled. The denominator leads with a plus.

    Only `quotient` and the operators make one.
    """

    numerator: Polynomial
    denominator: Polynomial

    def __add__(self, other: "Scalar | int") -> "Scalar":
        (a, b), (c, d) = parts(self), parts(other)
        common, b, d = cancel(b, d)
        _, top, common = cancel(a * d + c * b, common)  # the rest of b and d cannot cancel
        return _from_cancelled(top, common * b * d)

    def __mul__(self, other: "Scalar | int") -> "Scalar":
        (a, b), (c, d) = parts(self), parts(other)
        (_, a, d), (_, c, b) = cancel(a, d), cancel(c, b)
        return _from_cancelled(a * c, b * d)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "Scalar":
        return RationalFunction(self.numerator * -1, self.denominator)

    def __sub__(self, other: "Scalar | int") -> "Scalar":
        return self + -other

    def __rsub__(self, other: Fraction | int) -> "Scalar":
        return -self + other

    def __truediv__(self, other: "Scalar | int") -> "Scalar":
        return self * (ONE / other)

    def __rtruediv__(self, other: Fraction | int) -> "Scalar":
        return _from_cancelled(self.denominator, self.numerator) * other


Scalar: TypeAlias = Fraction | RationalFunction


def _from_cancelled(top: Polynomial, bottom: Polynomial) -> Scalar:
    if not top or (top.is_constant() and bottom.is_constant()):
        return Fraction(top.leading(), bottom.leading())
    if bottom.leading() < 0:
        return RationalFunction(top * -1, bottom * -1)
    return RationalFunction(top, bottom)


def quotient(top: Polynomial, bottom: Polynomial | None = None) -> Scalar:
    """A polynomial, or the quotient of two, as a scalar."""
    return _from_cancelled(*cancel(top, constant(1) if bottom is None else bottom)[1:])


def parts(x: Scalar | int) -> tuple[Polynomial, Polynomial]:
    """The numerator and the denominator."""
    if isinstance(x, RationalFunction):
        return x.numerator, x.denominator
    return constant(x.numerator), constant(x.denominator)


def bounded(x: Scalar) -> Scalar:
    """x itself, unless it has outgrown the limits. Every loop that multiplies passes here."""
    if isinstance(x, RationalFunction):
        top, bottom = parts(x)
        limit(len(top.terms) + len(bottom.terms), "terms")
        limit(max(top.total_degree(), bottom.total_degree()), "degree")
        bits = max(top.bits(), bottom.bits())
    else:
        bits = max(x.numerator.bit_length(), x.denominator.bit_length())
    limit(bits * 3 // 10, "digits in a result")
    return x


def total(terms: Iterable[Scalar]) -> Scalar:
    """The sum. It is taken by halves, since adding term by term would copy each partial sum."""
    listed = list(terms)
    if (half := len(listed) // 2) == 0:
        return listed[0] if listed else ZERO
    return bounded(total(listed[:half]) + total(listed[half:]))


def derivative(x: Scalar) -> Scalar:
    """With respect to variable 0."""
    top, bottom = parts(x)
    return bounded(quotient(top.derivative() * bottom - top * bottom.derivative(), bottom * bottom))


@lru_cache(maxsize=1024)
def power(base: Scalar, exponent: int) -> Scalar:
    if exponent < 0:
        return 1 / power(base, -exponent)
    if exponent <= 1:
        return base if exponent else ONE
    if isinstance(base, RationalFunction):
        limit(exponent * max(f.total_degree() for f in parts(base)), "degree")
    root = power(base, exponent // 2)
    square = bounded(root * root)
    return bounded(square * base) if exponent % 2 else square


def evaluate(f: Polynomial, x: Scalar) -> Scalar:
    """The value at x of a polynomial in variable 0 alone."""
    value: Scalar = ZERO
    for degree in range(f.degree(), -1, -1):
        value = value * x + f.terms.get(degree, 0)
    return value


def read_polynomial(data: object, values: Mapping[str, Scalar]) -> Scalar:
    """The value of text such as "1 - 3/2*p*q^2". The grammar is flat: it has no brackets."""
    return _read_polynomial(formula(data), tuple(values.items()))


@lru_cache(maxsize=1024)  # every case and every statement reads the model's entries again
def _read_polynomial(text: str, named: tuple[tuple[str, Scalar], ...]) -> Scalar:
    values = dict(named)
    pieces = re.split(r" ?([+-]) ?", text if text.startswith("-") else "+" + text)
    limit(len(pieces) // 2, "terms")
    terms = zip(pieces[1::2], pieces[2::2])
    return total(_read_term(sign, term, values) for sign, term in terms)


def read_rational(data: object) -> Fraction:
    value = read_polynomial(data, {})
    assert isinstance(value, Fraction)  # no name has a value
    return value


def _read_term(sign: str, text: str, values: Mapping[str, Scalar]) -> Scalar:
    term: Scalar = ONE if sign == "+" else -ONE
    limit(text.count("*"), "entries")
    for factor in text.split("*"):
        match = _FACTOR.fullmatch(factor)
        if not match or not (match[1] or match[2] in values):
            raise unexpected("a number or parameter", factor)
        digits, name, exponent, divisor = match.groups(default="1")
        confirm(below := _read_integer(divisor), f"{factor:.60} divides by zero")
        base = power(values[name], int(exponent)) if match[2] else _read_integer(digits)
        term = bounded(term * base if below == 1 else term * base / below)
    return term


def _read_integer(digits: str) -> int:
    limit(len(digits), "digits in a number")
    return int(Decimal(digits))  # int() alone stops at 4,300 digits
