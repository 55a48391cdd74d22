"""Polynomials in logarithms: identities by exact arithmetic, constants by interval arithmetic."""

from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from typing import TypeAlias

from . import intervals
from .boxes import ANY_SIGN, Signs, times
from .cells import Cell, SignError
from .intervals import Interval
from .reading import LIMITS, confirm, integer, items, limit, mapping
from .scalars import ONE, Scalar, bounded, parts, power

Form: TypeAlias = dict[tuple[int, ...], Scalar]
"""The coefficient of each product of factors, which are listed by their place in `Logarithms`."""

UNIT: Form = {(): ONE}


def add(forms: Iterable[Form]) -> Form:
    total: Form = {}
    for form in forms:
        for product, x in form.items():
            total[product] = bounded(total[product] + x) if product in total else x
    return total


def multiply(left: Form, right: Form) -> Form:
    limit(len(left) * len(right), "entries")
    pairs = ((m, x, n, y) for m, x in left.items() for n, y in right.items())
    return add({tuple(sorted(m + n)): bounded(x * y)} for m, x, n, y in pairs)


def scaled(form: Form, factor: Scalar) -> Form:
    return {product: bounded(x * factor) for product, x in form.items()}


def subtract(left: Form, right: Form) -> Form:
    return add([left, {product: -x for product, x in right.items()}])


class Logarithms:
    """The factors met on one cell, in order.

    A scalar b stands for log |b|, and has no zero or pole on the cell. An interval stands for some
    constant that lies in it.
    """

    def __init__(self, cell: Cell, rules: object, precision: object) -> None:
        self.cell, self.bits = cell, integer(precision, 16, LIMITS["bits of precision"])
        self.factors: list[Scalar | Interval] = []
        self._known: dict[Scalar, Form] = {}
        for rule in items(rules):
            self._learn(*items(rule, 3))

    def _learn(self, text: object, order: object, powers: object) -> None:
        """Confirm the rule qⁿ = ±∏ bᵉ, and from now on write log |q| as Σ (e/n) log |b|."""
        cell, n = self.cell, integer(order, 1)
        q, terms = cell.scalar(text), []
        product: Scalar = ONE
        for factor, exponent in mapping(powers).items():
            b, e = cell.scalar(factor), integer(exponent, -LIMITS["entries"])
            terms.append(scaled(self.of_absolute(b), Fraction(e, n)))
            product = bounded(product * power(b, e))
        target = power(q, n)
        is_true = cell.vanishes(target - product) or cell.vanishes(target + product)
        confirm(is_true, f"a rule is false: that for log({text!s:.60})")
        self._known[q] = add(terms)

    def of_absolute(self, x: Scalar) -> Form:
        """log |x|: as before if x has been met, and otherwise with x as a new base."""
        cell = self.cell
        cell.require(x, "!=", "a factor inside a logarithm may vanish")
        if x not in self._known:
            # Only with a root can two different formulas be one number.
            same = (y for y in (self._known if cell.box.root else ()) if cell.vanishes(x - y))
            if (twin := next(same, None)) is not None:
                self._known[x] = self._known[twin]
            elif cell.vanishes(x - 1) or cell.vanishes(x + 1):
                self._known[x] = {}
            else:
                self._known[x] = self.new_factor(x)
        return self._known[x]

    def new_factor(self, factor: Scalar | Interval) -> Form:
        self.factors.append(factor)
        return {(len(self.factors) - 1,): ONE}

    def moved(self, cell: Cell, factors: list[Scalar | Interval] | None = None) -> "Logarithms":
        """The same factors on a part of the cell, or others in their places on another cell."""
        other = Logarithms(cell, [], self.bits)
        other.factors = list(self.factors if factors is None else factors)
        return other

    def log(self, weight: Scalar, argument: Scalar) -> Form:
        """weight · log(argument), where 0 log 0 = 0."""
        if self.cell.vanishes(weight):
            self.cell.require(argument, ">=", "a logarithm's argument may be negative")
            return {}
        self.cell.require(argument, ">", "a logarithm's argument may not be positive")
        return scaled(self.of_absolute(argument), weight)

    def entropy(self, law: Iterable[Scalar], weight: Scalar = ONE) -> Form:
        """The entropy of a law, times a weight."""
        return add(self.log(-weight * x, x) for x in law)

    def without_zeros(self, form: Form) -> Form:
        return {product: x for product, x in form.items() if not self.cell.vanishes(x)}

    def require(self, form: Form, allowed: Signs, reason: str) -> None:
        """Confirm that the sign of the form is an allowed one at every point of the cell."""
        if not self.signs(form) <= allowed:
            raise FormError(reason, self, self.without_zeros(form))

    def signs(self, form: Form) -> Signs:
        """By the signs of the terms if they agree, and otherwise, for a constant, by intervals."""
        form = self.without_zeros(form)
        each = [
            reduce(times, map(self._factor_signs, product), self.cell.signs(x))
            for product, x in form.items()
        ]
        signs = set().union(*each) or {0}
        if {-1, 1} <= signs and len(form) > 1:
            return self._constant_signs(form)
        # If one term is never zero, and no other opposes it, the sum is never zero.
        return signs - {0} if {1} in each or {-1} in each else signs

    def _factor_signs(self, place: int) -> Signs:
        factor = self.factors[place]
        if isinstance(factor, Interval):
            return factor.signs()
        return self.cell.signs(factor * factor - 1)  # log |b| has the sign of b² - 1

    def is_constant(self, form: Form) -> bool:
        """Whether no free parameter occurs in the form."""
        used = [*form.values(), *(self.factors[i] for product in form for i in product)]
        polynomials = (f for x in used if not isinstance(x, Interval) for f in parts(x))
        return not any(index in self.cell.box.spans for f in polynomials for index in f.degrees())

    def _constant_signs(self, form: Form) -> Signs:
        if not self.is_constant(form):
            return ANY_SIGN
        root = self.cell.box.root
        for bits in sorted({min(self.bits, step) for step in (128, 1024, 4096, self.bits)}):
            low, high = root.bounds(bits) if root else (ONE, ONE)
            if len(signs := self.signs_between(form, low, high, bits)) == 1:
                return signs
        return ANY_SIGN

    def signs_between(self, form: Form, low: Fraction, high: Fraction, bits: int) -> Signs:
        """The signs of a form that has no variable but variable 0, between two rationals."""
        with suppress(ArithmeticError):
            return self.enclose(form, intervals.between(low, high, bits // 3 + 3)).signs()
        return ANY_SIGN

    def enclose(self, form: Form, x: Interval) -> Interval:
        """An interval that holds the values of such a form on x."""

        def image(scalar: Scalar) -> Interval:
            top, bottom = parts(scalar)
            return intervals.image(top, x) / intervals.image(bottom, x)

        used = {i: self.factors[i] for product in form for i in product}
        values = {i: b if isinstance(b, Interval) else image(b).log() for i, b in used.items()}
        total = intervals.around(0, x.digits)
        for product, coefficient in form.items():
            total += reduce(Interval.__mul__, (values[i] for i in product), image(coefficient))
        return total


class FormError(SignError):
    """The sign of `form` is not known well enough."""

    def __init__(self, reason: str, logs: Logarithms, form: Form) -> None:
        super().__init__(reason, logs.cell, form.values() if len(form) == 1 else [])
        self.logs, self.form = logs, form
