"""Closed forms: sums of scalars times products of logarithms and other atoms.

A `Number` is a scalar or a `Form`, and the two mix under + - * / **. A form is kept as it was
built, such as −ε log(ε/2) − (1 − ε) log(1 − ε), so `==` compares structure only:
`logarithms.vanishes` decides identities. In each term, 0 log 0 = 0.
"""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import Any, ClassVar, TypeAlias

from flint import arb, ctx, fmpq

from exactproc.algebra import ledger
from exactproc.algebra.exact import caches, scalars
from exactproc.algebra.exact.fields import Element
from exactproc.algebra.exact.precisions import precision
from exactproc.algebra.exact.scalars import ONE, ZERO, Point, Scalar
from exactproc.errors import LimitError, UndecidedError

Box: TypeAlias = Mapping[str, arb]
Monomial: TypeAlias = frozenset[tuple["Atom", int]]
CONSTANT: Monomial = frozenset()

MAX_TERMS = 10**5
"""The most terms that a product of two sums may have before they are collected."""

MAX_DEPTH = 60
MAX_DEPTH_WITH_PARAMETERS = 10
"""How deep functions may be nested. With parameters, each level doubles the work on a sign."""


_on_formulas = ledger.generic("terms are collected by identities, which hold at every point")


class Atom(ABC):
    """A real function of the parameters that arithmetic treats as an indeterminate."""

    @abstractmethod
    def parameters(self) -> frozenset[str]:
        """The parameters on which it depends."""

    @abstractmethod
    def substitute(self, point: Point) -> "Number":
        """The atom with parameters replaced. Raises ZeroDivisionError where it has no value."""

    @abstractmethod
    def ball(self, box: Box) -> arb:
        """An enclosure over a box, as tight as the working precision and any budget allow."""

    def derivative(self, name: str) -> "Number":
        """The partial derivative."""
        raise UndecidedError("a quantity without closed form has no known derivative")

    @_on_formulas
    def __pow__(self, exponent: int) -> "Form":
        return Form({frozenset([(self, exponent)]): ONE})


class Enclosure(Atom):
    """A finite real without closed form, known through balls. Subclasses are frozen dataclasses.

    Equal enclosures are the same number. One with parameters gives a ball only after `substitute`.
    """

    sign_bits: ClassVar[int] = 256
    """The highest precision asked of it in order to find a sign."""

    @abstractmethod
    def label(self) -> str:
        """What the number is, such as "entropy rate"."""

    def glance(self) -> arb:
        """A ball for display, which costs only a little of any budget."""
        return self.ball({})

    def bounds(self) -> tuple["Number | None", "Number | None"]:
        """Closed forms below and above it (≤), wherever it is defined."""
        return None, None

    def inequalities(self) -> list[tuple["Number", str]]:
        """Numbers that it is known to be ">=" or "<=". They may hold other enclosures."""
        return [(b, relation) for b, relation in zip(self.bounds(), (">=", "<=")) if b is not None]

    def annuls(self, x: "Number") -> bool:
        """Whether what defines the enclosure shows that a constant made of it is zero."""
        return False


@dataclass(frozen=True)
class Function(Atom):
    """An atom that is a function of one number."""

    argument: "Number"

    def __post_init__(self) -> None:
        if isinstance(self.argument, Form) and self.argument.depth >= MAX_DEPTH_WITH_PARAMETERS:
            most = MAX_DEPTH_WITH_PARAMETERS if self.parameters() else MAX_DEPTH
            if self.argument.depth >= most:
                raise LimitError(
                    f"logarithms, roots and quotients may be nested at most {most} deep "
                    "(use .bounds() for an inner part)"
                )

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.argument,)

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    @_on_formulas
    def _hash(self) -> int:
        x = self.argument
        return hash(x if isinstance(x, Form) else scalars.key(x))

    def parameters(self) -> frozenset[str]:
        return parameters(self.argument)


class Log(Function):
    """log |argument|."""

    def substitute(self, point: Point) -> "Number":
        return log(_nonvanishing(substitute(self.argument, point)))

    def ball(self, box: Box) -> arb:
        return abs(ball(self.argument, box)).log()

    def derivative(self, name: str) -> "Number":
        return derivative(self.argument, name) / self.argument


class Sqrt(Function):
    """The non-negative square root of a non-negative argument."""

    def substitute(self, point: Point) -> "Number":
        return sqrt(substitute(self.argument, point))

    def ball(self, box: Box) -> arb:
        return ball(self.argument, box).nonnegative_part().sqrt()

    def derivative(self, name: str) -> "Number":
        return derivative(self.argument, name) * self**-1 / 2


class Bracket(Function):
    """A sum of several terms that stands in a denominator."""

    def substitute(self, point: Point) -> "Number":
        return substitute(self.argument, point)

    def ball(self, box: Box) -> arb:
        return ball(self.argument, box)

    def derivative(self, name: str) -> "Number":
        return derivative(self.argument, name)


class Form:
    """Σ coefficient · monomial, with non-zero coefficients and at least one atom."""

    def __init__(self, terms: dict[Monomial, Scalar]):
        self.terms = terms

    def __reduce__(self) -> tuple[Any, ...]:
        return Form, (self.terms,)

    def __repr__(self) -> str:
        return f"Form({self.terms})"

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Form) and self._has_terms(other.terms):
            return True
        if isinstance(other, _NUMBERS):
            self._require_unheard()
        return False

    def __bool__(self) -> bool:
        self._require_unheard()
        return True

    @_on_formulas
    def _has_terms(self, terms: dict[Monomial, Scalar]) -> bool:
        return self.terms == terms

    def _require_unheard(self) -> None:
        if ledger.is_listening() and parameters(self):
            raise TypeError(
                "the ledger cannot note where a closed form with parameters vanishes "
                "(ask `signs.sign`, or use `ledger.generic`)"
            )

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    @_on_formulas
    def _hash(self) -> int:
        return hash(frozenset(self.terms.items()))

    @cached_property
    def fields(self) -> frozenset[Hashable]:
        """Those of its scalars, for `caches`."""
        inner = (a.argument for m in self.terms for a, _ in m if isinstance(a, Function))
        return frozenset(map(caches.fields_in, [*self.terms.values(), *inner]))

    @cached_property
    def depth(self) -> int:
        """How deep its functions are nested."""
        inner = (a.argument for m in self.terms for a, _ in m if isinstance(a, Function))
        return 1 + max((x.depth for x in inner if isinstance(x, Form)), default=0)

    def __neg__(self) -> "Number":
        return self * -1

    def __add__(self, other: "Number | int") -> "Number":
        return total([self, other]) if isinstance(other, _NUMBERS) else NotImplemented

    def __sub__(self, other: "Number | int") -> "Number":
        return total([self, -other]) if isinstance(other, _NUMBERS) else NotImplemented

    def __rsub__(self, other: "Number | int") -> "Number":
        return -self + other

    @_on_formulas
    def __mul__(self, other: "Number | int") -> "Number":
        if not isinstance(other, _NUMBERS):
            return NotImplemented
        if not isinstance(other, Form):
            return Form({m: c * other for m, c in self.terms.items()}) if other else ZERO
        _require_few(len(self.terms), len(other.terms))
        return total(
            _product(m, n) * (a * b) for m, a in self.terms.items() for n, b in other.terms.items()
        )

    __radd__ = __add__
    __rmul__ = __mul__

    def __truediv__(self, other: "Number | int") -> "Number":
        return self * (ONE / other) if isinstance(other, _NUMBERS) else NotImplemented

    def __rtruediv__(self, other: "Number | int") -> "Number":
        return self**-1 * other

    @_on_formulas
    def __pow__(self, exponent: int) -> "Number":
        if len(self.terms) == 1:
            ((monomial, coefficient),) = self.terms.items()
            powers = {atom: k * exponent for atom, k in monomial}
            return _monomial(powers) * scalars.power(coefficient, exponent)
        if exponent < 0:
            return Bracket(self) ** exponent
        if exponent <= 1:
            return self if exponent else ONE
        _require_few(exponent // 2, exponent // 2)  # the half power has more terms than that
        half = self ** (exponent // 2)
        return half * half * self ** (exponent % 2)


Number: TypeAlias = Scalar | Form
_NUMBERS = (Form, Element, fmpq, int)


def _require_few(left: int, right: int) -> None:
    if left * right > MAX_TERMS and min(left, right) > 1:
        raise LimitError(
            f"a product of closed forms may have at most {MAX_TERMS:,} terms "
            "(work with the factors, or with their .bounds())"
        )


def _power(x: Number, exponent: int) -> Number:
    return x**exponent if isinstance(x, Form) else scalars.power(x, exponent)


def _product(left: Monomial, right: Monomial) -> Number:
    powers = dict(left)
    for atom, exponent in right:
        powers[atom] = powers.get(atom, 0) + exponent
    return _monomial(powers)


def _monomial(powers: dict[Atom, int]) -> Number:
    """A product of atoms, with squares of roots and brackets in numerators multiplied out."""
    kept, extra = [], []
    for atom, exponent in powers.items():
        if isinstance(atom, Sqrt) and abs(exponent) > 1:
            pairs = exponent // 2 if exponent > 0 else -(-exponent // 2)
            extra.append(_power(atom.argument, pairs))
            exponent -= 2 * pairs
        if isinstance(atom, Bracket) and exponent > 0:
            extra.append(_power(atom.argument, exponent))
        elif exponent:
            kept.append((atom, exponent))
    return product([Form({frozenset(kept): ONE}) if kept else ONE, *extra])


def terms(x: Number | int) -> Mapping[Monomial, Scalar]:
    """The coefficient of each monomial of any number."""
    return x.terms if isinstance(x, Form) else scalars.sparse({CONSTANT: ZERO + x})


def total(numbers: Iterable[Number | int]) -> Number:
    """The sum, in time linear in the number of terms."""
    return _collected(list(numbers))  # what yields them is the caller's code, whose tests are noted


@_on_formulas
def _collected(numbers: list[Number | int]) -> Number:
    sums: dict[Monomial, Scalar] = {}
    for x in numbers:
        for monomial, coefficient in terms(x).items():
            earlier = sums.get(monomial)
            sums[monomial] = coefficient if earlier is None else earlier + coefficient
    kept = {monomial: c for monomial, c in sums.items() if c}
    return Form(kept) if any(kept) else kept.get(CONSTANT, ZERO)


def product(numbers: Iterable[Number]) -> Number:
    """The product."""
    one: Number = ONE
    return prod(numbers, start=one)


@ledger.generic("the caller knows that x is not zero, and log 1 = 0 needs no case")
def log(x: Number) -> Number:
    """log |x|, for x that is not zero."""
    if not x:
        raise ZeroDivisionError("logarithm of zero")
    if isinstance(x, Form) and len(x.terms) == 1:
        ((monomial, coefficient),) = x.terms.items()
        roots = [(atom.argument, k) for atom, k in monomial if isinstance(atom, Sqrt)]
        if len(roots) == len(monomial):
            return total([log(coefficient), *(log(inner) * fmpq(k, 2) for inner, k in roots)])
    return ZERO if x == 1 else Log(x) ** 1


def sqrt(x: Number) -> Number:
    """The square root of x ≥ 0."""
    if isinstance(x, Form) or scalars.parameters(x):
        return Sqrt(x) ** 1
    if scalars.sign(x) < 0:
        raise ZeroDivisionError("square root of a negative number")
    return scalars.nth_root(x)


def entropy(probabilities: Iterable[Number]) -> Number:
    """−Σ p log p, in nats (thesis, Definition 3.1)."""
    given = list(probabilities)
    with ledger.generic("0 log 0 = 0, so a term may stay where it vanishes"):
        return total(log(p) * -p for p in given if p)


@_on_formulas
def atoms(x: Number) -> list[Atom]:
    """The atoms of `x`, those inside other atoms included."""
    found = dict.fromkeys(atom for monomial in terms(x) for atom, _ in monomial)
    arguments = (atom.argument for atom in found if isinstance(atom, Function))
    inner = [atom for y in arguments if isinstance(y, Form) for atom in atoms(y)]
    return list(dict.fromkeys([*found, *inner]) if inner else found)


def size(x: Number) -> int:
    """How many terms its polynomials have, as a guide to the length of its text."""
    inner = (size(a.argument) for m in terms(x) for a, _ in m if isinstance(a, Function))
    outer = (len(c.top) + len(c.bottom) if isinstance(c, Element) else 1 for c in terms(x).values())
    return sum(inner) + sum(outer)


def is_closed(x: Number) -> bool:
    """Whether `x` is free of enclosures."""
    return not (isinstance(x, Form) and any(isinstance(atom, Enclosure) for atom in atoms(x)))


def parameters(x: Number) -> frozenset[str]:
    """The parameters that occur in `x`."""
    if not isinstance(x, Form):
        return scalars.parameters(x)
    names: set[str] = set()
    for monomial, coefficient in x.terms.items():
        names.update(scalars.parameters(coefficient), *(atom.parameters() for atom, _ in monomial))
    return frozenset(names)


def substitute(x: Number, point: Point) -> Number:
    """`x` with parameters replaced. Raises ZeroDivisionError where the formula has no value.

    The ledger learns which denominators and arguments of logarithms must not vanish.
    """
    if not isinstance(x, Form):
        if ledger.is_recording():
            ledger.any_nonzero([scalars.substitute(scalars.denominator(x), point)])
        return scalars.substitute(x, point)
    parts = []
    for monomial, coefficient in x.terms.items():
        term = scale = substitute(coefficient, point)
        for atom, exponent in monomial:
            if exponent < 0:
                term = term * _nonvanishing(atom.substitute(point)) ** exponent
            elif terms(scale) or not isinstance(atom, Log):  # 0 log 0 = 0
                term = term * atom.substitute(point) ** exponent
        parts.append(term)
    return total(parts)


def _nonvanishing(x: Number) -> Number:
    """`x`, about to be divided by. A form is trusted only if it is a constant away from zero."""
    if not isinstance(x, Form):
        ledger.any_nonzero([x])
    elif not parameters(x) and ball(x).contains(0):
        with precision(4096 if is_closed(x) else ctx.prec):
            if ball(x).contains(0):
                raise ZeroDivisionError("division by a closed form that may be zero")
    return x


@_on_formulas
def derivative(x: Number, name: str) -> Number:
    """The partial derivative, valid where no denominator or argument of an atom vanishes."""
    if not isinstance(x, Form):
        return scalars.derivative(x, name)
    parts: list[Number] = []
    for monomial, coefficient in x.terms.items():
        parts.append(_monomial(dict(monomial)) * scalars.derivative(coefficient, name))
        for atom, exponent in monomial:
            if name in atom.parameters():
                lowered = _monomial({**dict(monomial), atom: exponent - 1})
                parts.append(lowered * atom.derivative(name) * (coefficient * exponent))
    return total(parts)


def ball(x: Number, box: Box | None = None) -> arb:
    """An enclosure at the working precision, of a constant or of `x` over a box of balls."""
    if not isinstance(x, Form):
        return scalars.ball(x, box)
    result = arb(0)
    for monomial, coefficient in x.terms.items():
        term = scalars.ball(coefficient, box)
        for atom, exponent in monomial:
            base = atom.ball(box or {})
            term *= base if exponent == 1 else scalars.ball_power(base, exponent)
        result += term
    return result


@_on_formulas
def cleared(x: Number) -> tuple[Number, Number]:
    """A numerator and a denominator of `x` in which no atom has a negative exponent."""
    bottom: Number = ONE
    while lowest := _negative_power(x):
        atom, exponent = lowest
        scale = _monomial({atom: -exponent})
        shift = frozenset([(atom, -exponent)])
        x = total(_product(monomial, shift) * c for monomial, c in terms(x).items())
        bottom = bottom * scale
    if _negative_power(bottom):
        bottom, extra = cleared(bottom)
        x = x * extra
    return x, bottom


def _negative_power(x: Number) -> tuple[Atom, int] | None:
    powers = (power for monomial in terms(x) for power in monomial if power[1] < 0)
    return min(powers, key=lambda power: power[1], default=None)


@_on_formulas
def mapped(x: Number, images: Mapping[Atom, Number]) -> Number:
    """`x` with each atom in `images` replaced."""
    return total(
        product(images[a] ** k if a in images else a**k for a, k in monomial) * coefficient
        for monomial, coefficient in terms(x).items()
    )
