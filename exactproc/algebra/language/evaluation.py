"""From a syntax tree to a value or a region."""

from collections.abc import Callable
from functools import reduce
from itertools import groupby
from operator import and_, or_
from typing import TypeAlias, TypeVar

from exactproc.algebra import piecewise, relations
from exactproc.algebra.exact import scalars, sizes
from exactproc.algebra.exact.scalars import ONE, Rational, Scalar
from exactproc.algebra.geometry import lines
from exactproc.algebra.geometry.cells import RELATIONS
from exactproc.algebra.geometry.cells import ZERO as VANISHING
from exactproc.algebra.geometry.regions import EVERYWHERE, NOWHERE, PlainRegion
from exactproc.algebra.language.syntax import Node
from exactproc.algebra.outcomes import INFINITY, Infinite, Outcome, Undefined, Unknown
from exactproc.algebra.piecewise import (
    DIVISION_BY_ZERO,
    INFINITY_OVER_INFINITY,
    LOG_OF_NEGATIVE,
    LOG_OF_POLE,
    Pieces,
)
from exactproc.algebra.plain_values import PlainValue
from exactproc.algebra.reals import forms
from exactproc.errors import DomainError, InputError, LimitError, UndecidedError

T = TypeVar("T")

_Operands: TypeAlias = list[tuple[str, PlainValue]]
"""Each with the operator at the top of its tree."""

MAX_SOLVED_DEGREE = 500
"""Of a formula whose zeros must be found: a divisor, a condition or a function's argument."""

MAX_ENTROPY_DEPTH = 3
"""Each level of H(H(...)) more than doubles the length of the formula."""

LONG_RUN = 8

LOG_OF_ZERO = Undefined("logarithm of zero", vanishes_beside_zero=True)


class Evaluation:
    """Evaluates trees on a region, with bare scalars for as long as no case can arise.

    Cancelling would hide that p/p has no value at 0, so every divisor is remembered.
    """

    def __init__(self, region: PlainRegion):
        self.region = region
        self.divisors: list[Scalar] = []
        self.infinite_divisors: list[PlainRegion] = []
        """Where something was divided by ∞. The zero that results does not annul log 0."""

    def value(self, tree: Node) -> PlainValue:
        """The tree as a value, with an `Undefined` case wherever it has none."""
        result = self._as_value(self.operand(tree))
        zeros = [result.region.where(x, VANISHING) for x in dict.fromkeys(self.divisors)]
        poles = _pairwise(zeros or [NOWHERE], or_)
        pieces = piecewise.overridden(result.pieces, poles, DIVISION_BY_ZERO)
        return result if pieces is result.pieces else PlainValue.by_cases(pieces, result.region)

    def operand(self, tree: Node) -> Scalar | PlainValue:
        """The tree's value where no remembered divisor vanishes."""
        operator, operands = tree
        match operator:
            case "number":
                number: Rational = operands[0]
                return number
            case "name":
                return scalars.parameter(operands[0])
            case "value":  # what a caller has put in for a name
                given: PlainValue = operands[0]
                return given.restricted(self.region)
            case "infinity":
                return PlainValue.of(INFINITY, self.region)
            case "sum":
                return self._fold(operands, _sum, _added)
            case "product":
                return self._fold(operands, scalars.product, _multiplied)
            case "negative":
                return -self.operand(operands[0])
            case "inverse":
                return self._power(operands[0], -ONE)
            case "power":
                return self._power(operands[0], exponent(self.argument(operands[1])))
            case "sqrt":
                return self._power(operands[0], ONE / 2)
            case "log" | "ln" | "log2":
                nats = _without_stray_poles(self.argument(operands[0]).mapped(self._log))
                return _in_bits(nats) if operator == "log2" else nats
            case "H" | "H2":
                nats = _without_stray_poles(self._binary_entropy(self.argument(operands[0])))
                return nats if operator == "H" else _in_bits(nats)
            case "abs":
                return self.argument(operands[0]).mapped(piecewise.absolute)
            case "root":
                return _real_root(*(Evaluation(EVERYWHERE).operand(x) for x in operands))
            case "piecewise":
                return self._piecewise(operands)
        raise InputError("a condition stands where a number is needed")

    def argument(self, tree: Node) -> PlainValue:
        """An argument or a side of a condition, whose sign will be asked for."""
        result = (inner := Evaluation(self.region)).value(tree)
        self.infinite_divisors += inner.infinite_divisors
        if (scalar := result.scalar()) is not None:
            _solvable(scalar)
        return result

    def _log(self, region: PlainRegion, x: Outcome) -> Pieces:
        """log p is −∞ at 0 if a range includes that, but a free p is kept away from 0."""
        ranged = self.region.constrained
        return [
            (part, LOG_OF_ZERO if y == Infinite(-1) and part.constrained > ranged else y)
            for part, y in piecewise.log(region, x)
        ]

    def _binary_entropy(self, x: PlainValue) -> PlainValue:
        if any(isinstance(y, forms.Form) and y.depth >= MAX_ENTROPY_DEPTH for _, y in x.pieces):
            raise LimitError(
                f"H is nested with other functions over {MAX_ENTROPY_DEPTH} deep "
                "(write it with log)"
            )
        rest = (-x).plus(PlainValue.of(ONE))
        nats = -x.times(x.mapped(self._log)).plus(rest.times(rest.mapped(self._log)))
        poles = NOWHERE.beside(*(part for part, y in x.pieces if y == DIVISION_BY_ZERO))
        # As for 0 log(1/0): the weight of an entropy vanishes where its condition cannot occur.
        return PlainValue(nats.region, piecewise.overridden(nats.pieces, poles, LOG_OF_POLE))

    def _as_value(self, x: Scalar | PlainValue) -> PlainValue:
        return x if isinstance(x, PlainValue) else PlainValue.of(x, self.region)

    def _fold(
        self,
        trees: tuple[Node, ...],
        on_scalars: Callable[[list[Scalar]], Scalar],
        on_cases: Callable[[_Operands], PlainValue],
    ) -> Scalar | PlainValue:
        before = len(self.divisors)
        operands, size = [], 0
        quotients: list[PlainRegion] = []
        for tree in trees:
            earlier = len(self.infinite_divisors)
            operands.append(x := self.operand(tree))
            for at in self.infinite_divisors[earlier:] if on_cases is _multiplied else ():
                quotients += (
                    part & at for part, y in self._as_value(x).pieces if y == scalars.ZERO
                )
            if tree.operator not in ("number", "name") and not isinstance(x, PlainValue):
                sizes.require(size := size + sizes.bits(x), "the formula")
        plains = [x for x in operands if not isinstance(x, PlainValue)] or [on_scalars([])]
        plain = _pairwise(plains, lambda a, b: on_scalars([a, b]))
        values = [(t.operator, x) for t, x in zip(trees, operands) if isinstance(x, PlainValue)]
        if not values:
            return plain
        start = PlainValue.of(plain, self.region)
        if len(self.divisors) > before:
            start = self._as_value(plain).mapped(_without_poles)
        result = on_cases([("number", start), *values])
        for at in quotients:
            for part, y in (piece for _, x in values for piece in x.pieces):
                if piecewise.is_unbounded(y):
                    pieces = piecewise.overridden(result.pieces, part & at, INFINITY_OVER_INFINITY)
                    result = PlainValue(result.region, pieces)
        return result

    def _power(self, tree: Node, exponent: Rational) -> Scalar | PlainValue:
        if exponent.q != 1:
            result = self._raised(self.argument(tree), exponent)
            constant = result.scalar()
            return result if constant is None or scalars.parameters(constant) else constant
        base = self.operand(tree)
        if isinstance(base, PlainValue) or (exponent < 0 and not base):
            return self._raised(self._as_value(base), exponent)
        if exponent < 0 and scalars.parameters(base):
            self.divisors.append(_solvable(scalars.numerator(base)))
        return scalars.power(base, int(exponent.p))

    def _raised(self, base: PlainValue, exponent: Rational) -> PlainValue:
        if exponent < 0:
            self.infinite_divisors += (part for part, y in base.pieces if isinstance(y, Infinite))
        return base.raised(exponent)

    def _piecewise(self, branches: tuple[Node, ...]) -> PlainValue:
        pieces: Pieces = []
        rest = self.region
        for _, (formula, condition) in branches:
            if not (part := holding(condition, rest)).is_empty:
                pieces += Evaluation(part).value(formula).pieces
                rest -= part
        if not rest.is_empty:
            pieces.append((rest, Undefined("no branch of the Piecewise applies")))
        return PlainValue(self.region, piecewise.tidy(pieces, self.region))


def _pairwise(items: list[T], join: Callable[[T, T], T]) -> T:
    """Joins neighbours until one is left, so that long sums take n log n steps."""
    while len(items) > 1:
        paired = list(map(join, items[::2], items[1::2]))
        items = paired + items[2 * len(paired) :]
    return items[0]


def _without_stray_poles(x: PlainValue) -> PlainValue:
    """0 log(1/0) is not 0 at a pole that has only logarithms of negative numbers around it."""
    poles = NOWHERE.beside(*(part for part, y in x.pieces if y == LOG_OF_POLE))
    if poles.is_empty or all(y != LOG_OF_NEGATIVE for _, y in x.pieces):
        return x
    valued = (cell for part, y in x.pieces if not isinstance(y, Undefined) for cell in part.cells)
    stray = poles - PlainRegion(cell.with_boundary() for cell in valued)
    return PlainValue(x.region, piecewise.overridden(x.pieces, stray, LOG_OF_NEGATIVE))


def _in_bits(nats: PlainValue) -> PlainValue:
    return nats.combined(piecewise.multiply, PlainValue.of(1 / forms.log(ONE * 2)))


def _added(terms: _Operands) -> PlainValue:
    return _pairwise([x for _, x in terms], PlainValue.plus)


def _multiplied(factors: _Operands) -> PlainValue:
    """The divisors come last, so that ∞/∞ is seen to have no value."""
    found = _pairwise([x for operator, x in factors if operator != "inverse"], PlainValue.times)
    for operator, x in factors:
        if operator == "inverse":
            found = found.combined(piecewise.times_reciprocal, x)
    return found


def _solvable(x: Scalar) -> Scalar:
    return lines.solvable(x, MAX_SOLVED_DEGREE)


def _sum(terms: list[Scalar]) -> Scalar:
    if len(terms) == 2:
        sizes.require_sum(*terms)
    return scalars.total(terms)


def _without_poles(region: PlainRegion, x: Outcome) -> Pieces:
    assert not isinstance(x, forms.Form | Infinite | Unknown)
    return piecewise.overridden(
        [(region, x)], region.where(scalars.denominator(x), VANISHING), DIVISION_BY_ZERO
    )


def exponent(x: PlainValue) -> Rational:
    """A value that is used as an exponent."""
    if not isinstance(rational := x.scalar(), Rational):
        raise InputError("an exponent must be a rational number without parameters")
    return rational


def _real_root(polynomial: Scalar | PlainValue, index: Scalar | PlainValue) -> Scalar:
    if not isinstance(polynomial, PlainValue) and len(scalars.parameters(polynomial)) == 1:
        for position, zero in enumerate(scalars.zeros(_solvable(polynomial))):
            if isinstance(index, Rational) and index == position:
                return zero
    raise InputError("root(f, k) needs a polynomial in one name that has a real root number k ≥ 0")


def _all_holding(conditions: tuple[Node, ...], region: PlainRegion) -> PlainRegion:
    """Each condition narrows the region for the next. Long runs of != would make that quadratic."""
    for excludes, group in groupby(conditions, key=lambda each: each.operator == "!="):
        run = list(group)
        if excludes and len(run) > LONG_RUN:
            region = _pairwise([holding(each, region) for each in run], and_)
        else:
            region = reduce(lambda part, each: holding(each, part), run, region)
    return region


def holding(condition: Node, region: PlainRegion) -> PlainRegion:
    """The part of a region on which a condition has a meaning and holds."""
    operator, operands = condition
    if region.is_empty:
        return region
    if operator == "and":
        return _all_holding(operands, region)
    if operator == "or":
        return _pairwise([region & NOWHERE, *(holding(each, region) for each in operands)], or_)
    if operator == "not":
        return region - holding(operands[0], region)
    if operator not in RELATIONS:
        raise InputError("a number stands where a condition is needed")
    sides = [Evaluation(region).argument(side) for side in operands]
    left, right = (side.scalar() for side in sides)
    if left is not None and right is not None and any(map(scalars.parameters, (left, right))):
        _solvable(left - right)
    if any(all(isinstance(x, Undefined) for _, x in side.pieces) for side in sides):
        raise DomainError("a side of a condition has no value anywhere")
    found = region & NOWHERE
    for part, truth in relations.truth(sides[0].pieces, operator, sides[1].pieces):
        if isinstance(truth, Unknown) and not isinstance(truth, Undefined):
            raise UndecidedError(f"a condition could not be solved: {truth.reason}")
        if truth is True:
            found = found.beside(part)
    return found
