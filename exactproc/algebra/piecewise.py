"""Arithmetic on quantities given by cases, with infinities, and 0 log 0 = 0.

Every other indeterminate form, such as ∞ − ∞, 0 · ∞ or ∞/∞, has no value.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import TypeAlias

from exactproc import guards
from exactproc.algebra import cases, signs
from exactproc.algebra.exact import scalars, sizes
from exactproc.algebra.exact.extensions import MAX_DEGREE
from exactproc.algebra.exact.scalars import ZERO, Point, Rational
from exactproc.algebra.geometry.cells import NONZERO
from exactproc.algebra.geometry.cells import ZERO as VANISHING
from exactproc.algebra.geometry.regions import PlainRegion
from exactproc.algebra.outcomes import Infinite, Outcome, Undefined, Unknown
from exactproc.algebra.prover import factoring
from exactproc.algebra.reals import forms
from exactproc.algebra.reals.forms import Enclosure, Form, Function, Log, Number

Pieces: TypeAlias = list[tuple[PlainRegion, Outcome]]
DIVISION_BY_ZERO = Undefined("division by zero")
INFINITY_OVER_INFINITY = Undefined("oo / oo")
LOG_OF_NEGATIVE = Undefined("logarithm of a negative number")
LOG_OF_POLE = Undefined(DIVISION_BY_ZERO.reason, vanishes_beside_zero=True)
LOG_ZERO = Infinite(-1, logarithmic=True)


def pairs(left: Pieces, right: Pieces) -> Iterator[tuple[PlainRegion, Outcome, Outcome]]:
    """The common refinement of two partitions."""
    for a, x in left:
        for b, y in right:
            if not (region := a & b).is_empty:
                yield region, x, y


def add(region: PlainRegion, x: Outcome, y: Outcome) -> Pieces:
    """x + y on one region."""
    if isinstance(x, Unknown) or isinstance(y, Unknown):
        return [(region, worse(x, y))]
    if isinstance(x, Infinite) or isinstance(y, Infinite):
        directions = {z.sign for z in (x, y) if isinstance(z, Infinite)}
        if len(directions) > 1:
            return [(region, Undefined("oo - oo"))]
        return [(region, _infinite(directions.pop(), x, y))]
    mine, theirs = forms.terms(x), forms.terms(y)
    for monomial in mine.keys() & theirs.keys():
        sizes.require_sum(mine[monomial], theirs[monomial])
    return [(region, x + y)]


def multiply(region: PlainRegion, x: Outcome, y: Outcome) -> Pieces:
    """x · y on one region."""
    if isinstance(x, Infinite | Unknown):
        x, y = y, x
    if isinstance(x, Unknown):
        return [(region, worse(x, y))]
    if isinstance(y, Unknown):
        if isinstance(y, Undefined) and y.vanishes_beside_zero and not isinstance(x, Infinite):
            return _by_sign(x, region, lambda sign: y if sign else ZERO)
        return [(region, y)]
    if isinstance(y, Infinite):
        at_zero = ZERO if y.logarithmic else Undefined("0 * oo")
        return _by_sign(x, region, lambda s: _infinite(s * y.sign, x, y) if s else at_zero)
    assert not isinstance(x, Infinite)
    sizes.require_products(forms.terms(x).values(), forms.terms(y).values())
    return [(region, x * y)]


def _infinite(sign: int, *operands: Outcome) -> Infinite:
    """An infinite result. It is logarithmic if all the infinite operands are."""
    return Infinite(sign, all(x.logarithmic for x in operands if isinstance(x, Infinite)))


def times_reciprocal(region: PlainRegion, x: Outcome, reciprocal: Outcome) -> Pieces:
    """x / y on one region, given 1/y. That is zero only where y is infinite."""
    if is_unbounded(x) and reciprocal == ZERO:
        return [(region, INFINITY_OVER_INFINITY)]
    return multiply(region, x, reciprocal)


def product(left: Pieces, right: Pieces) -> Pieces:
    """The product of two quantities. A zero that is 1/log 0 does not annul log 0."""
    found: Pieces = []
    for region, x, y in pairs(left, right):
        for factor, zero, whole in ((x, y, right), (y, x, left)):
            if is_unbounded(factor) and zero == ZERO and not region.is_empty:
                quotient = _divides_by_infinity(whole, region)
                found += [(quotient, INFINITY_OVER_INFINITY)] * (not quotient.is_empty)
                region -= quotient
        found += [] if region.is_empty else multiply(region, x, y)
    return found


def is_unbounded(x: Outcome) -> bool:
    """Whether `x` is ±∞, or a logarithm that stands for it."""
    return isinstance(x, Infinite) or (isinstance(x, Undefined) and x.vanishes_beside_zero)


def _divides_by_infinity(pieces: Pieces, region: PlainRegion) -> PlainRegion:
    """The part of the region on which a logarithm in some formula's denominator is infinite."""
    finite = region
    for _, x in pieces:
        for atom in _in_denominators(x) if isinstance(x, Form) else ():
            if isinstance(atom, Log) and not isinstance(atom.argument, Form):
                finite = finite.where(atom.argument, NONZERO)
    return region - finite


def _in_denominators(x: Form) -> Iterator[forms.Atom]:
    """What `x` divides by at any depth, and all that stands inside that."""
    for monomial in x.terms:
        for atom, exponent in monomial:
            if exponent < 0:
                yield from forms.atoms(atom**1)
            elif isinstance(atom, Function) and isinstance(atom.argument, Form):
                yield from _in_denominators(atom.argument)


def worse(x: Outcome, y: Outcome) -> Unknown:
    """What results from an operation on an unknown or undefined operand."""
    unknowns = [z for z in (x, y) if isinstance(z, Unknown)]
    worst = max(unknowns, key=lambda z: isinstance(z, Undefined))
    return Undefined(worst.reason) if isinstance(worst, Undefined) else worst


def _by_sign(x: Number | Infinite, region: PlainRegion, rule: Callable[[int], Outcome]) -> Pieces:
    if isinstance(x, Infinite):
        return [(region, rule(x.sign))]
    found = signs.sign_cases(x, region)
    return [(part, sign if isinstance(sign, Unknown) else rule(sign)) for part, sign in found]


def absolute(region: PlainRegion, x: Outcome) -> Pieces:
    """|x| on one region."""
    if isinstance(x, Infinite | Unknown):
        return [(region, _infinite(1, x) if isinstance(x, Infinite) else x)]
    return _by_sign(x, region, lambda sign: x * sign)


def power(region: PlainRegion, x: Outcome, exponent: int) -> Pieces:
    """An integer power on one region."""
    if isinstance(x, Unknown):
        return [(region, x if exponent > 0 else worse(x, x))]
    if isinstance(x, Infinite):
        finite = scalars.ONE if exponent == 0 else ZERO
        return [(region, _infinite(x.sign ** (exponent % 2), x) if exponent > 0 else finite)]
    if isinstance(x, Form):
        if exponent >= 0:
            return [(region, x**exponent)]
        return _by_sign(x, region, lambda sign: x**exponent if sign else DIVISION_BY_ZERO)
    if exponent >= 0 or (poles := region.where(x, VANISHING)).is_empty:
        return [(region, scalars.power(x, exponent))]
    if (rest := region.where(x, NONZERO)).is_empty:
        return [(poles, DIVISION_BY_ZERO)]
    return [(rest, scalars.power(x, exponent)), (poles, DIVISION_BY_ZERO)]


def log(region: PlainRegion, x: Outcome) -> Pieces:
    """The natural logarithm on one region."""
    if isinstance(x, Unknown):
        return [(region, LOG_OF_POLE if x == DIVISION_BY_ZERO else worse(x, x))]

    def rule(sign: int) -> Outcome:
        if sign <= 0:
            return LOG_OF_NEGATIVE if sign else LOG_ZERO
        return x if isinstance(x, Infinite) else forms.log(x)

    return _by_sign(x, region, rule)


def root(region: PlainRegion, x: Outcome, n: int) -> Pieces:
    """The n-th root on one region; with parameters or logarithms, only for n = 2, 4, 8, ..."""
    if isinstance(x, Unknown):
        return [(region, worse(x, x))]
    guards.require("the degree of a root", n, MAX_DEGREE, "take its logarithm")
    found: Pieces = []
    for part, sign in _by_sign(x, region, Rational):
        if isinstance(sign, Unknown) or sign != 1 or isinstance(x, Infinite):
            other = Undefined("root of a negative number") if sign == -1 else sign
            found.append((part, x if sign == 1 else other))
        elif not isinstance(x, Form) and not scalars.parameters(x):
            found.append((part, scalars.nth_root(x, n)))
        elif n % 2:
            found.append((part, Unknown("only square roots are taken of non-constant numbers")))
        else:
            for piece, y in cases.split(partial(_square_root_at, x), part):
                found += [(piece, y)] if n == 2 else root(piece, y, n // 2)
    return found


def _square_root_at(x: Number, point: Point) -> Number:
    return square_root(signs.at(x, point))


def square_root(x: Number) -> Number:
    """In a running algorithm, the root of a positive number, with square factors taken out."""
    if isinstance(x, Form):
        return forms.sqrt(x)
    constant, factors = scalars.factors(x)
    direction = scalars.sign(constant)
    inside = forms.product(f for f, k in factors if k % 2) * direction
    outside = forms.product(f ** (k // 2) for f, k in factors)
    return forms.sqrt(inside) * outside * signs.sign(outside) * forms.sqrt(constant * direction)


def overridden(pieces: Pieces, region: PlainRegion, outcome: Outcome) -> Pieces:
    """The same quantity, but with another outcome on `region`."""
    if region.is_empty:
        return pieces
    outside = [(part - region, x) for part, x in pieces]
    return [*((part, x) for part, x in outside if not part.is_empty), (region, outcome)]


def substitute(pieces: Pieces, point: Point) -> Pieces:
    """The quantity with parameters replaced, on the cases that `point` can reach."""

    def evaluate(x: Outcome, stratum: Point) -> Outcome:
        if isinstance(x, Infinite | Unknown):
            return x
        composed = {name: scalars.substitute(y, stratum) for name, y in point.items()}
        return signs.at(x, {**stratum, **composed})

    return [
        case
        for region, x in pieces
        for case in cases.split(partial(evaluate, x), region.substitute(point))
    ]


def at_constants(pieces: Pieces, values: Mapping[str, Number]) -> Pieces:
    """Like `substitute`, for values that are not algebraic."""

    def evaluate(x: Outcome) -> Outcome:
        if isinstance(x, Infinite | Unknown):
            return x
        if any(isinstance(a, Enclosure) and a.parameters() & values.keys() for a in forms.atoms(x)):
            return Unknown("a quantity without closed form is enclosed only at algebraic values")
        return factoring.replaced(x, values, {})

    reached = ((region.at_constants(values), x) for region, x in pieces)
    return [(region, evaluate(x)) for region, x in reached if not region.is_empty]


def tidy(pieces: Pieces, whole: PlainRegion) -> Pieces:
    """The fewest cases, with the values of the parameters put in where a case fixes them."""
    if len(pieces) > 1:
        fixed = [(region, x, region.codimension) for region, x in pieces]
        pieces = [
            case
            for region, x, depth in sorted(fixed, key=lambda piece: piece[2])
            for case in (substitute([(region, x)], {}) if depth else [(region, x)])
        ]
    return cases.merged(pieces, whole)
