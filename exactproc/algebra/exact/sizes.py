"""Refusing arithmetic whose result would be too large. FLINT aborts when memory ends.

Sizes are estimated in bits, from the operands alone.
"""

from collections.abc import Iterable, Mapping, Sequence
from math import comb, prod
from typing import Any, NamedTuple

from flint import fmpq, fmpq_mpoly

from exactproc.algebra.exact.fields import Element, Scalar
from exactproc.errors import FormulaTooLargeError

MAX_BITS = 2**27
TERM_BITS = 64
"""What a term takes beside its coefficient."""


class Shape(NamedTuple):
    """Bounds on a polynomial: its terms, its coefficients' bits and its degree in each name."""

    terms: int
    height: int
    degrees: dict[str, int]

    @property
    def bits(self) -> int:
        """A high degree counts too, as some steps write every power down."""
        terms = min(self.terms, prod(k + 1 for k in self.degrees.values()))
        return max(terms * (self.height + TERM_BITS), TERM_BITS * sum(self.degrees.values()))

    def times(self, other: "Shape") -> "Shape":
        mine, theirs = self.degrees, other.degrees
        degrees = {name: mine.get(name, 0) + theirs.get(name, 0) for name in mine | theirs}
        return Shape(self.terms * other.terms, self.height + other.height, degrees)

    def raised(self, n: int) -> "Shape":
        terms = comb(n + self.terms - 1, n) if min(n, self.terms) < 64 else MAX_BITS
        height = n * (self.height + (self.terms - 1).bit_length())
        return Shape(terms, height, {name: n * k for name, k in self.degrees.items()})


def _shapes(x: Scalar) -> tuple[Shape, Shape]:
    """Those of the numerator and the denominator."""
    if not isinstance(x, Element):
        return Shape(1, x.p.bit_length(), {}), Shape(1, x.q.bit_length(), {})
    return _shape(x.top, x.field.variables), _shape(x.bottom, x.field.variables)


def _shape(polynomial: fmpq_mpoly, variables: Mapping[str, int]) -> Shape:
    own = polynomial.degrees()
    height = max(map(fmpq.height_bits, polynomial.coeffs()))
    return Shape(len(polynomial), height, {name: int(own[i]) for name, i in variables.items()})


def bits(x: Scalar) -> int:
    """The size of the larger of a scalar's numerator and denominator."""
    return max(shape.bits for shape in _shapes(x)) if isinstance(x, Element) else x.height_bits()


def require(size: int, what: str) -> None:
    """Raises LimitError if the size is past the limit."""
    if size > MAX_BITS:
        raise FormulaTooLargeError(
            f"{what} is too large to multiply out, at over {MAX_BITS // 2**23} MiB "
            "(take a lower degree, or fix some parameters first)"
        )


def _require_shapes(pairs: Iterable[tuple[Shape, Shape]], what: str) -> None:
    for a, b in pairs:
        # What the engine found may be past the limit. It can still be halved, or have 1 added.
        if 4 * (size := a.times(b).bits) > 5 * max(a.bits, b.bits):
            require(size, what)


def require_product(x: Scalar, y: Scalar) -> None:
    """Refuses x · y if it is too large."""
    if not (_is_tiny(x) or _is_tiny(y)):
        _require_shapes(zip(_shapes(x), _shapes(y)), "a product")


def require_products(left: Iterable[Scalar], right: Iterable[Scalar]) -> None:
    """Refuses the products of each with each, if that of the largest two is too large."""
    first, second = ([x for x in side if not _is_tiny(x)] for side in (left, right))
    if first and second:
        require_product(max(first, key=bits), max(second, key=bits))


def require_step(pivot: Any, entries: Iterable[Any]) -> None:
    """Refuses a step of an elimination in several variables, if a product in it is too large."""
    if isinstance(pivot, fmpq_mpoly):
        longest = max((x for x in entries if isinstance(x, fmpq_mpoly)), key=len, default=pivot)
        if len(pivot) * len(longest) * TERM_BITS > MAX_BITS:
            variables = {name: i for i, name in enumerate(pivot.context().names())}
            product = _shape(pivot, variables).times(_shape(longest, variables))
            require(product.bits, "the formula in so many parameters")


def require_sum(x: Scalar, y: Scalar) -> None:
    """Refuses x + y if it is too large."""
    if _is_tiny(x) or _is_tiny(y) or _share_bottom(x, y):
        return
    (a, b), (c, d) = _shapes(x), _shapes(y)
    _require_shapes([(a, d), (c, b), (b, d)], "a sum of quotients")


def _share_bottom(x: Scalar, y: Scalar) -> bool:
    if isinstance(x, Element) and isinstance(y, Element):
        return x.field is y.field and x.bottom == y.bottom
    return False


def _is_tiny(x: Scalar) -> bool:
    return not isinstance(x, Element) and x.height_bits() <= TERM_BITS


def require_power(x: Scalar, exponent: int) -> None:
    """Refuses x to that power if it is too large."""
    if (n := abs(exponent)) > 1:
        require(max(shape.raised(n).bits for shape in _shapes(x)), "a power")


def require_substitution(x: Element, values: Sequence[Scalar]) -> None:
    """Refuses to give the parameters of the field of `x` these values, if that is too large."""
    degree = int(max(x.top.total_degree(), x.bottom.total_degree()))
    if all(map(_is_tiny, values)) or (degree <= 2 and len(values) <= 2):
        return  # no scalar has a degree at which a tiny value would be too large
    subject, first = "the formula at that value", len(x.top.degrees()) - len(values)
    degrees = list(map(max, x.top.degrees(), x.bottom.degrees()))[first:]
    leading, bottom = Shape(1, 0, {}), Shape(1, 0, {})
    for value, own, power in zip(values, degrees, x.top.monomial(0)[first:]):
        if own and not _is_tiny(value):
            above, below = _shapes(value)
            require(above.raised(int(own)).bits if own > 1 else 0, subject)
            if isinstance(value, Element) and value.field.root:
                require(int(own) ** 2 * above.height, subject)  # the quotient when it is reduced
            leading = leading.times(above.raised(int(power)))
            bottom = bottom.times(below.raised(int(own)))
    require(max(leading.bits, bottom.bits), subject)
