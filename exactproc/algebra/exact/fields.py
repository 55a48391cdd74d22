"""The fields that every algorithm runs over.

A scalar is an `fmpq` or an `Element`: a quotient of polynomials in named parameters, and in at
most one real algebraic constant. A field may instead carry one irreducible relation between its
parameters, which makes it the function field of a curve such as p² + q² = 1. Elements are kept
in a canonical form, so `==` and `bool` are exact, and a rational constant is always an `fmpq`.
In a driven run these tests note in the `ledger` what they assume of the parameters. Scalars of
different fields mix freely.
"""

from collections.abc import Iterable
from functools import cache, cached_property
from typing import Any, TypeAlias
from zlib import crc32

from flint import arb, arb_poly, fmpq, fmpq_mpoly, fmpz

from exactproc.algebra import effort, ledger
from exactproc.algebra.exact.extensions import compositum, in_powers_of
from exactproc.algebra.exact.polynomials import (
    coefficients,
    inverse_modulo,
    multivariate,
    pseudo_divide,
    ring,
)
from exactproc.algebra.exact.precisions import precision
from exactproc.algebra.exact.roots import Root
from exactproc.errors import UndecidedError

Terms: TypeAlias = tuple[tuple[tuple[int, ...], fmpq], ...]


class Field:
    """ℚ(root)(parameters), or ℚ(parameters) modulo a relation. Get one from `field`."""

    def __init__(self, parameters: tuple[str, ...], root: Root | None, relation: Terms):
        self.parameters = parameters
        self.root = root
        self.relation = relation
        first = int(root is not None)  # the root, if any, is variable 0
        self.variables = {name: i for i, name in enumerate(parameters, first)}
        self.ring = ring(first + len(parameters))
        self.one = self.ring.constant(1)
        self.modulus: fmpq_mpoly | None = None
        self.bound_variable = 0
        if root:
            self.modulus = multivariate(root.polynomial, self.ring)
        elif relation:
            self.modulus = self.ring.from_dict(dict(relation))
            degrees = self.modulus.degrees()
            used = [i for i, degree in enumerate(degrees) if degree]
            self.bound_variable = min(reversed(used), key=degrees.__getitem__)

    def __reduce__(self) -> tuple[Any, ...]:
        return field, (self.parameters, self.root, self.relation)

    @property
    def equation(self) -> "Scalar":
        """The polynomial that vanishes on the curve."""
        return Element(field(self.parameters), self.ring.from_dict(dict(self.relation)), self.one)

    def generator(self, name: str) -> "Scalar":
        """A parameter as an element of this field."""
        return self.quotient(self.ring.gen(self.variables[name]), self.one)

    def quotient(self, top: fmpq_mpoly, bottom: fmpq_mpoly) -> "Scalar":
        """top / bottom in canonical form."""
        if self.modulus is not None:
            top, bottom = self._reduce(top, bottom, self.modulus)
        if bottom.is_zero():
            raise ZeroDivisionError("division by zero")
        if not bottom.is_constant():
            common = top.gcd(bottom)
            if not common.is_one():
                top, bottom = top / common, bottom / common
        return self.coprime_quotient(top, bottom)

    def coprime_quotient(self, top: fmpq_mpoly, bottom: fmpq_mpoly) -> "Scalar":
        """top / bottom, for reduced polynomials known to share no factor."""
        if not bottom.is_one():
            leading = bottom.leading_coefficient()
            if leading != 1:
                top, bottom = top / leading, bottom / leading
        if top.is_constant() and (bottom.is_one() or top.is_zero()):
            return top.leading_coefficient() if top else fmpq(0)
        return Element(self, top, bottom)

    def _reduce(
        self, top: fmpq_mpoly, bottom: fmpq_mpoly, modulus: fmpq_mpoly
    ) -> tuple[fmpq_mpoly, fmpq_mpoly]:
        """Lowers the degree in the bound variable, and clears it from the denominator."""
        variable = self.bound_variable
        if effort.is_metered() and top:
            effort.spend(len(top) * (20 + top.leading_coefficient().height_bits()) // 100)

        def lowered(p: fmpq_mpoly, q: fmpq_mpoly) -> tuple[fmpq_mpoly, fmpq_mpoly]:
            if self.root:
                return p % modulus, q
            scale, _, remainder = pseudo_divide(p, modulus, variable)
            return remainder, q * scale

        if bottom.degrees()[variable] > 0:
            bottom, top = lowered(bottom, top)
        if bottom.degrees()[variable] > 0:
            cofactor, bottom = inverse_modulo(bottom, modulus, variable)
            top = top * cofactor
        return lowered(top, bottom)

    def embed(self, x: "Scalar") -> "Scalar":
        """`x`, from a subfield, as an element of this field."""
        if not isinstance(x, Element) or x.field is self:
            return x
        return self.quotient(*self.parts(x))

    def parts(self, x: "Scalar") -> tuple[fmpq_mpoly, fmpq_mpoly]:
        """The numerator and denominator of `x`, from a subfield, in this field's ring."""
        if not isinstance(x, Element):
            return self.ring.constant(x), self.one
        if x.field is self:
            return x.top, x.bottom
        images = [self.ring.gen(self.variables[name]) for name in x.field.parameters]
        if x.field.root:
            images.insert(0, self.image(x.field.root))
        return x.top.compose(*images, ctx=self.ring), x.bottom.compose(*images, ctx=self.ring)

    def image(self, root: Root) -> fmpq_mpoly:
        """An algebraic number of this field, as a polynomial in the field's own root."""
        if root is self.root:
            return self.ring.gen(0)
        assert self.root is not None
        common, images = compositum(root, self.root)
        if common is not self.root:  # both generate the field, and the other one was preferred
            return multivariate(in_powers_of(images[self.root], common), self.ring)
        return multivariate(images[root], self.ring)

    @cached_property
    def probe(self) -> list[fmpq]:
        """A point that depends on the parameters' names alone, at which elements are hashed."""
        values = [fmpq(crc32(name.encode()) + 2) for name in self.parameters]
        return [fmpq(0), *values] if self.root else values


def field(parameters: Iterable[str], root: Root | None = None, relation: Terms = ()) -> Field:
    """The one field with these generators."""
    return _field(tuple(sorted(parameters)), root, relation)


_field = cache(Field)


@cache
def join(a: Field, b: Field) -> Field:
    """A field that contains both."""
    names = {*a.parameters, *b.parameters}
    if a.relation or b.relation:
        curve, other = (a, b) if a.relation else (b, a)
        if a is b:
            return a
        if other.root or other.relation:
            raise UndecidedError(
                "a second non-linear equality or algebraic constant on a curve is not supported"
            )
        relation, _ = field(names).parts(curve.equation)
        return field(names, None, tuple(relation.terms()))
    if a.root and b.root and a.root is not b.root:
        return field(names, compositum(a.root, b.root)[0])
    return field(names, a.root or b.root)


def common_field(scalars: Iterable["Scalar"]) -> Field:
    """A field that contains all the scalars."""
    result = field(())
    for each in {x.field: None for x in scalars if isinstance(x, Element)}:
        result = join(result, each)
    return result


class Element:
    """A scalar that is not a rational number: top / bottom, with bottom monic and coprime."""

    __slots__ = ("_hash", "_parameters", "bottom", "field", "top")

    def __init__(self, field: Field, top: fmpq_mpoly, bottom: fmpq_mpoly):
        self.field = field
        self.top = top
        self.bottom = bottom
        self._hash: int | None = None
        self._parameters: frozenset[str] | None = None

    @property
    def parameters(self) -> frozenset[str]:
        """The field's parameters that occur in it."""
        if self._parameters is None:
            top, bottom, names = self.top.degrees(), self.bottom.degrees(), self.field.variables
            self._parameters = frozenset(n for n, i in names.items() if top[i] or bottom[i])
        return self._parameters

    @property
    def is_root(self) -> bool:
        """Whether it is the algebraic constant of its field, as the zero of a polynomial is."""
        home = self.field
        return home.root is not None and self.top == home.ring.gen(0) and self.bottom.is_one()

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self.field, self.top.to_dict(), self.bottom.to_dict())

    def __repr__(self) -> str:
        return f"Element(({self.top})/({self.bottom}), {self.field.parameters})"

    def __bool__(self) -> bool:
        if ledger.is_listening() and self.parameters:
            ledger.note((self,))
        return True

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, _SCALARS):
            return NotImplemented
        if isinstance(other, Element) and self._is_same_formula(other):
            return True
        if ledger.is_listening() and (self.parameters or getattr(other, "parameters", None)):
            ledger.any_nonzero([self - (other if isinstance(other, Element) else fmpq(other))])
        return False

    def __hash__(self) -> int:
        if ledger.is_listening() and self.parameters:
            raise TypeError(
                "a scalar with parameters is no key in a driven run, as keys that differ in "
                "general may be equal at special values (use `Distinct`, or `ledger.generic`)"
            )
        return self._fingerprint() if self._hash is None else self._hash

    def _fingerprint(self) -> int:
        """Evaluates at the probe and averages over conjugates, so the field does not matter."""
        if self._hash is None:
            probe, root = self.field.probe, self.field.root
            if root:
                means = root.conjugate_means(self.top.degrees()[0] + 1)
                parts = zip(coefficients(self.top, 0), means)
                top = sum((part(*probe) * mean for part, mean in parts), fmpq(0))
            else:
                top = self.top(*probe)
            ratio = top / (self.bottom(*probe) or 1)
            self._hash = hash((int(ratio.p), int(ratio.q)))
        return self._hash

    def _is_same_formula(self, other: "Element") -> bool:
        if self.field is other.field:
            return self.top == other.top and self.bottom == other.bottom
        if self.is_root and other.is_root:  # roots are interned
            return self.field.root is other.field.root
        on_curve = self.field.relation or other.field.relation
        if not on_curve and self._fingerprint() != other._fingerprint():
            return False
        # Conjugates share their hash, and a field that holds both may be far too large to build.
        if self.field.root and other.field.root and not self._probed().overlaps(other._probed()):
            return False
        difference = self - other
        return not isinstance(difference, Element) and not difference

    def _probed(self) -> arb:
        """An enclosure of the value at the probe, for an element with an algebraic constant."""
        probe, root = self.field.probe, self.field.root
        assert root is not None
        with precision(1024):
            top = arb_poly([part(*probe) for part in coefficients(self.top, 0)])
            return top(root.ball()) / self.bottom(*probe)

    def __neg__(self) -> "Element":
        return Element(self.field, -self.top, self.bottom)

    def __add__(self, other: "Scalar | int") -> "Scalar":
        if isinstance(other, _RATIONALS):
            return Element(self.field, self.top + self.bottom * other, self.bottom)
        if not isinstance(other, Element):
            return NotImplemented
        home, (a, b), (c, d) = self._beside(other)
        if b == d:
            return home.quotient(a + c, b)
        common = b.gcd(d)
        b, d = b / common, d / common
        return home.quotient(a * d + c * b, b * d * common)

    def __mul__(self, other: "Scalar | int") -> "Scalar":
        if isinstance(other, _RATIONALS):
            return Element(self.field, self.top * other, self.bottom) if other else fmpq(0)
        if not isinstance(other, Element):
            return NotImplemented
        home, (a, b), (c, d) = self._beside(other)
        if home.modulus is not None:
            return home.quotient(a * c, b * d)
        if not d.is_one():
            common = a.gcd(d)
            a, d = a / common, d / common
        if not b.is_one():
            common = c.gcd(b)
            c, b = c / common, b / common
        return home.coprime_quotient(a * c, b * d)

    __radd__ = __add__
    __rmul__ = __mul__

    def __sub__(self, other: "Scalar | int") -> "Scalar":
        return self + -other if isinstance(other, _SCALARS) else NotImplemented

    def __rsub__(self, other: "Scalar | int") -> "Scalar":
        return -self + other

    def __truediv__(self, other: "Scalar | int") -> "Scalar":
        return self * (fmpq(1) / other) if isinstance(other, _SCALARS) else NotImplemented

    def __rtruediv__(self, other: "Scalar | int") -> "Scalar":
        return self**-1 * other

    def __pow__(self, exponent: int) -> "Scalar":
        top, bottom = (self.top, self.bottom) if exponent >= 0 else (self.bottom, self.top)
        exponent = abs(exponent)
        if self.field.modulus is None:
            return self.field.coprime_quotient(top**exponent, bottom**exponent)
        if exponent <= 2:
            return self.field.quotient(top**exponent, bottom**exponent)
        base = self.field.quotient(top, bottom)
        return (base ** (exponent // 2)) ** 2 * base ** (exponent % 2)

    def _beside(
        self, other: "Element"
    ) -> tuple[Field, tuple[fmpq_mpoly, fmpq_mpoly], tuple[fmpq_mpoly, fmpq_mpoly]]:
        if self.field is other.field:
            return self.field, (self.top, self.bottom), (other.top, other.bottom)
        home = join(self.field, other.field)
        return home, home.parts(self), home.parts(other)


Scalar: TypeAlias = fmpq | Element
_RATIONALS = (fmpq, int, fmpz)
_SCALARS = (Element, *_RATIONALS)


def _restore(
    home: Field, top: dict[tuple[int, ...], fmpq], bottom: dict[tuple[int, ...], fmpq]
) -> Element:
    return Element(home, home.ring.from_dict(top), home.ring.from_dict(bottom))
