"""What can be asked of an exact scalar: its parameters, factors, sign, zeros and values.

Code above `algebra` needs only this module and the operators + - * / ** == and `bool`.
"""

from collections.abc import Hashable, Iterable, Mapping
from fractions import Fraction
from functools import cmp_to_key, lru_cache
from typing import TypeAlias, TypeVar

from flint import arb, arb_poly, fmpq, fmpq_mpoly, fmpq_poly

from exactproc.algebra import ledger
from exactproc.algebra.exact import caches, extensions, polynomials, sizes
from exactproc.algebra.exact.fields import Element, Field, common_field, field, join
from exactproc.algebra.exact.fields import Scalar as Scalar
from exactproc.algebra.exact.precisions import precision
from exactproc.algebra.exact.roots import Root, isolate, real_roots
from exactproc.errors import LimitError

K = TypeVar("K")
Rational: TypeAlias = fmpq
Point: TypeAlias = Mapping[str, Scalar]
"""Values for some parameters. The values may themselves depend on parameters."""

ZERO = fmpq(0)
ONE = fmpq(1)


@lru_cache(maxsize=1024)
def parameter(name: str) -> Scalar:
    """The scalar that stands for a parameter."""
    return field([name]).generator(name)


def algebraic(number: Root | fmpq) -> Scalar:
    """A real algebraic number as a scalar."""
    if not isinstance(number, Root):
        return number
    home = field((), number)
    return Element(home, home.ring.gen(0), home.one)


def fraction(x: fmpq) -> Fraction:
    """A rational scalar as Python's `Fraction`, which FLINT's does not compare equal to."""
    return Fraction(int(x.p), int(x.q))


def key(x: Scalar) -> Hashable:
    """Equal just for equal scalars, and quick to hash. FLINT hashes rationals by an inversion."""
    return (int(x.p), int(x.q)) if isinstance(x, fmpq) else x


@ledger.generic("an entry that is kept where it vanishes changes no sum or product")
def sparse(entries: Mapping[K, Scalar]) -> dict[K, Scalar]:
    """The entries that are not identically zero."""
    return {i: x for i, x in entries.items() if x}


def unique(scalars: Iterable[Scalar]) -> list[Scalar]:
    """The scalars without repeated formulas."""
    given = list(scalars)
    with ledger.generic("it only spares doing the same work twice"):
        return list(dict.fromkeys(given))


def total(terms: Iterable[Scalar]) -> Scalar:
    """The sum of scalars."""
    result: Scalar = ZERO
    for term in terms:
        result = result + term
    return result


def product(factors: Iterable[Scalar]) -> Scalar:
    """The product of scalars, refused if it would not fit in memory."""
    result: Scalar = ONE
    for factor in factors:
        sizes.require_product(result, factor)
        result = result * factor
    return result


def parameters(x: Scalar) -> frozenset[str]:
    """The parameters that occur in `x`."""
    return x.parameters if isinstance(x, Element) else frozenset()


def weight(x: Scalar) -> int:
    """Roughly what arithmetic on `x` costs, if a small fraction costs 1."""
    if not isinstance(x, Element):
        return 1 + x.height_bits() // 256
    limbs = 1 + x.top.leading_coefficient().height_bits() // 128
    size = (len(x.top) + len(x.bottom)) * limbs
    return 4 + size + size**2 // 256


def numerator(x: Scalar) -> Scalar:
    """The polynomial `x` times its `denominator`."""
    return _lowest_terms(x)[0] if isinstance(x, Element) else x


def denominator(x: Scalar) -> Scalar:
    """The least polynomial that clears the denominator of `x`."""
    return _lowest_terms(x)[1] if isinstance(x, Element) else ONE


def defined(x: Scalar) -> Scalar:
    """Returns `x`. The running algorithm's answer now assumes that its denominator is not zero."""
    if isinstance(x, Element) and not x.bottom.is_one() and ledger.is_recording():
        ledger.any_nonzero([denominator(x)])
    return x


def common_denominator(scalars: Iterable[Scalar]) -> Scalar:
    """The least polynomial that clears the denominators of all."""
    result: Scalar = ONE
    for x in scalars:
        result = result * denominator(x * result)
    return result


def _lowest_terms(x: Element) -> tuple[Scalar, Scalar]:
    home = _plain(x)
    top, bottom = (home.coprime_quotient(part, home.one) for part in (x.top, x.bottom))
    return _without_conjugates(top, bottom) if home.root and parameters(bottom) else (top, bottom)


@caches.remembered(1024)
def _without_conjugates(top: Scalar, bottom: Scalar) -> tuple[Scalar, Scalar]:
    """Cancels the conjugates that keep the root out of a denominator. Their zeros are no poles."""
    for factor, exponent in factors(bottom)[1]:
        # Its divisors are conjugate, so each has all its parameters, and Euclid in one finds them.
        name = min(sorted(parameters(factor)), key=lambda n: degree(factor, n))
        for _ in range(exponent):
            if not degree(common := euclid(top, factor, name), name):
                break
            common = common * common_denominator(coefficients(common, name))
            top, bottom = top / common, bottom / common
    return top, bottom


@caches.remembered(1024)
def euclid(a: Scalar, b: Scalar, name: str) -> Scalar:
    """The monic greatest common divisor of two polynomials in a parameter."""
    while b:
        b = b / leading_coefficient(b, name)
        while a and (excess := degree(a, name) - degree(b, name)) >= 0:
            a = a - leading_coefficient(a, name) * parameter(name) ** excess * b
        a, b = b, a
    return a


def lift(x: Scalar) -> Scalar:
    """The same formula, no longer reduced by the relation of the curve that it was found on."""
    if isinstance(x, Element) and x.field.relation:
        return Element(_plain(x), x.top, x.bottom)
    return x


def _plain(x: Element) -> Field:
    return field(x.field.parameters) if x.field.relation else x.field


def degree(x: Scalar, name: str) -> int:
    """The degree of the numerator of `x` in a parameter."""
    if not isinstance(x, Element) or name not in x.field.variables:
        return 0
    return int(x.top.degrees()[x.field.variables[name]])


def coefficients(x: Scalar, name: str) -> list[Scalar]:
    """The coefficients, lowest first, of `x` as a polynomial in a parameter."""
    if not isinstance(x, Element) or name not in x.field.variables:
        return [x]
    parts = polynomials.coefficients(x.top, x.field.variables[name])
    return [_plain(x).quotient(part, x.bottom) for part in parts]


def leading_coefficient(x: Scalar, name: str) -> Scalar:
    """The coefficient of the highest power of a parameter in the polynomial `x`."""
    return coefficients(x, name)[-1]


def derivative(x: Scalar, name: str) -> Scalar:
    """The partial derivative."""
    if not isinstance(x, Element) or name not in x.field.variables:
        return ZERO
    i = x.field.variables[name]
    if not x.bottom.is_one():
        sizes.require_power(x, 2)
    top = x.top.derivative(i) * x.bottom - x.top * x.bottom.derivative(i)
    return _plain(x).quotient(top, x.bottom**2)


def power(x: Scalar, exponent: int) -> Scalar:
    """`x ** exponent`, refused if the result would not fit in memory."""
    sizes.require_power(x, exponent)
    return x**exponent


@caches.remembered(4096)
def factors(x: Scalar) -> tuple[Scalar, tuple[tuple[Scalar, int], ...]]:
    """A constant and (polynomial, exponent) pairs whose product is `x`.

    Over ℚ the polynomials are irreducible, with coprime integer coefficients. An algebraic
    constant is treated as one more variable, so its factors may split further.
    """
    if not isinstance(x, Element):
        return x, ()
    home = _plain(x)
    constant: Scalar = ONE
    found = []
    for part, side in zip(_lowest_terms(x), (1, -1)):
        content, pieces = polynomials.factored(home.parts(part)[0])
        constant = constant * content**side
        for piece, exponent in pieces:
            factor = home.coprime_quotient(piece, home.one)
            if parameters(factor):
                found.append((factor, side * int(exponent)))
            else:
                constant = constant * factor ** (side * int(exponent))
    return constant, tuple(found)


def gcd(scalars: Iterable[Scalar]) -> Scalar:
    """A common divisor of the numerators; over ℚ, the greatest."""
    numerators = [numerator(x) for x in scalars]
    home = common_field(numerators)
    result = home.ring.constant(0)
    for x in numerators:
        result = result.gcd(home.parts(home.embed(x))[0])
        if result.is_one():
            break
    return home.coprime_quotient(result, home.one)


def substitute(x: Scalar, point: Point) -> Scalar:
    """`x` with parameters replaced. Raises ZeroDivisionError where its denominator vanishes."""
    if not isinstance(x, Element) or point.keys().isdisjoint(x.field.parameters):
        return x
    if x.field.root and not x.bottom.is_one():
        top, bottom = (substitute(part, point) for part in _lowest_terms(x))
        return top / bottom
    source = x.field
    values = [point[n] if n in point else parameter(n) for n in source.parameters]
    sizes.require_substitution(x, values)
    rationals = [value for value in values if isinstance(value, fmpq)]
    if len(rationals) == len(values) and not source.root:
        return x.top(*rationals) / x.bottom(*rationals)
    home = join(common_field(values), field((), source.root))
    pairs = [home.parts(value) for value in values]
    if source.root:
        pairs.insert(0, (home.image(source.root), home.one))
    tops, bottoms = zip(*pairs)
    if all(bottom.is_one() for bottom in bottoms):
        return home.quotient(*(part.compose(*tops, ctx=home.ring) for part in (x.top, x.bottom)))
    # Made homogeneous to the same degrees, both parts gain the same factor, which cancels.
    degrees = list(map(max, x.top.degrees(), x.bottom.degrees()))
    doubled = polynomials.ring(2 * len(pairs))
    homogeneous = (
        doubled.from_dict(
            {(*powers, *(d - k for d, k in zip(degrees, powers))): c for powers, c in part.terms()}
        ).compose(*tops, *bottoms, ctx=home.ring)
        for part in (x.top, x.bottom)
    )
    return home.quotient(*homogeneous)


def ball(x: Scalar, box: Mapping[str, arb] | None = None) -> arb:
    """An enclosure at the working precision, of a constant or of `x` over a box of balls."""
    if not isinstance(x, Element):
        return arb(x)
    root = x.field.root
    if root and x.is_root:
        return root.ball()
    if root and not x.field.parameters:
        return arb_poly(polynomials.univariate(x.top).coeffs())(root.ball())
    values = [(box or {}).get(name, arb.nan()) for name in x.field.parameters]
    if root:
        values.insert(0, root.ball())
    if dense := _dense(x):
        variable, parts = dense
        *tops, bottom = (arb_poly(part)(values[variable]) for part in parts)
        return (arb_poly(tops)(values[0]) if root else tops[0]) / bottom
    return _polynomial_ball(x.top, values) / _polynomial_ball(x.bottom, values)


@caches.remembered(4096)
def _dense(x: Element) -> tuple[int, list[fmpq_poly]] | None:
    """If `x` has one parameter: its variable, and the polynomials in it that make up `x`.

    These are the numerator's part with each power of the root, then the denominator.
    """
    if len(names := parameters(x)) != 1:
        return None
    variable = x.field.variables[min(names)]
    tops = polynomials.coefficients(x.top, 0) if x.field.root else [x.top]
    return variable, [polynomials.univariate(part, variable) for part in (*tops, x.bottom)]


def _polynomial_ball(polynomial: fmpq_mpoly, values: list[arb]) -> arb:
    result = arb(0)
    for powers, coefficient in polynomial.terms():
        term = arb(coefficient)
        for value, exponent in zip(values, powers):
            if exponent:
                term *= ball_power(value, int(exponent))
        result += term
    return result


def ball_power(base: arb, exponent: int) -> arb:
    """An integer power; Arb's own gives nan for a ball around zero."""
    if exponent <= 0 or not base.contains(0):
        return base**exponent
    largest = base.abs_upper() ** exponent
    return largest.union(-largest if exponent % 2 else arb(0))


def sign(x: Scalar) -> int:
    """-1, 0 or 1, for a scalar without parameters."""
    return compare(x, ZERO)


def compare(a: Scalar, b: Scalar) -> int:
    """The sign of a − b, for scalars without parameters; no common field is needed."""
    if isinstance(a, fmpq) and isinstance(b, fmpq):
        return (a > b) - (a < b)
    assert not parameters(a) and not parameters(b)
    bits = 64
    while True:
        with precision(bits):
            left, right = ball(a), ball(b)
        if not left.overlaps(right):
            return 1 if left > right else -1
        if bits == 512 and canonical(a) == canonical(b):  # dearer than some more digits
            return 0
        bits *= 2


@caches.remembered(1024)
def canonical(x: Scalar) -> Root | fmpq:
    """A scalar without parameters, by its own minimal polynomial."""
    if not isinstance(x, Element):
        return x
    assert x.field.root is not None
    return extensions.evaluate(polynomials.univariate(x.top), x.field.root)


def nth_root(x: Scalar, n: int = 2) -> Scalar:
    """The non-negative n-th root of a non-negative scalar without parameters."""
    number = canonical(x)
    minimal = number.polynomial if isinstance(number, Root) else fmpq_poly([-number, 1])
    if minimal.degree() * n > extensions.MAX_DEGREE:
        raise LimitError(
            f"the degree of a root may be at most {extensions.MAX_DEGREE} (take its logarithm)"
        )
    inflated = minimal(fmpq_poly([0] * n + [1]))
    return algebraic(extensions.identify(inflated, lambda: ball(x).root(n))) if x else x


@ledger.generic("the parameter is the unknown of an equation")
def zeros(x: Scalar, within: tuple[fmpq, fmpq] | None = None) -> list[Scalar]:
    """The real zeros, ascending, of a non-zero scalar in at most one parameter.

    Irrational zeros outside the interval `within` may be left out.
    """
    x = numerator(x)
    if not isinstance(x, Element) or not (names := parameters(x)):
        return []
    (name,) = names
    variable, root = x.field.variables[name], x.field.root
    if is_irrational := root and x.top.degrees()[0]:
        assert root is not None
        norm = polynomials.norm(x.top, root.polynomial, variable)
    else:
        norm = polynomials.univariate(x.top, variable)
    found: list[Scalar] = []
    for factor, _ in norm.factor()[1]:
        if factor.degree() == 1:
            found.append(-factor[0] / factor[1])
        elif within is None:
            found += map(algebraic, real_roots(factor))
        elif any(isolate(factor, *within)):
            found += (algebraic(root) for root in real_roots(factor) if root.may_lie_in(*within))
    if is_irrational:  # the norm also vanishes at the zeros of the conjugates of x
        found = [z for z in found if _vanishes(x, name, z, norm)]
    return ascending(found)


def ascending(constants: Iterable[Scalar]) -> list[Scalar]:
    """Scalars without parameters, sorted."""
    return sorted(constants, key=cmp_to_key(compare))


def _vanishes(x: Scalar, name: str, at: Scalar, norm: fmpq_poly) -> bool:
    """Whether a zero of the norm of `x` is a zero of `x` itself."""
    with precision(512):
        near = ball(at)
        if not ball(x, {name: near}).contains(0):
            return False
        ends = near.lower(), near.upper()
        simple = norm / norm.gcd(norm.derivative())
        alone = not arb_poly(simple.derivative().coeffs())(near).contains(0)
    # A change of sign, where the norm has no other zero, saves building a common field.
    with precision(2048):
        if alone and ball(x, {name: ends[0]}) * ball(x, {name: ends[1]}) < 0:
            return True
    return not substitute(x, {name: at})
