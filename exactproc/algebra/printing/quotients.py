"""The layout of rational functions and algebraic numbers."""

from collections.abc import Callable, Sequence
from functools import reduce
from operator import mul

from flint import fmpq, fmpq_mpoly, fmpz

from exactproc.algebra.exact import polynomials, scalars
from exactproc.algebra.exact.fields import Element
from exactproc.algebra.exact.roots import Root
from exactproc.algebra.exact.scalars import Scalar
from exactproc.algebra.printing import tree
from exactproc.algebra.printing.settings import Setting
from exactproc.algebra.printing.tree import Call, Factor, RootOf, Sum, Term

MAX_FACTORED_TERMS = 200
MAX_FACTORED_DEGREE = 60
MAX_FACTORED_BITS = 400
MAX_SQUAREFREE_TERMS = 2000
MAX_INTEGER_BITS = 48

_SMALL_PRIMES = fmpz.primorial_ui(4096)  # type: ignore[arg-type]  # a static method


def is_small(x: Scalar | fmpq_mpoly) -> bool:
    """Whether factoring it is sure to be quick."""
    if isinstance(x, fmpq):
        return True
    if isinstance(x, Element):
        return is_small(x.top) and is_small(x.bottom)
    return bool(
        len(x) <= MAX_FACTORED_TERMS
        and x.total_degree() <= MAX_FACTORED_DEGREE
        and all(c.height_bits() <= MAX_FACTORED_BITS for c in x.coeffs())
    )


def formula(x: Scalar, setting: Setting) -> Sum:
    """A scalar that stands by itself."""
    if not x:
        return Sum(())
    whole = term(x, setting)
    brackets = [factor for factor in whole.top if isinstance(factor, Sum)]
    numbers = [factor for factor in whole.top + whole.bottom if isinstance(factor, fmpz)]
    if len(brackets) == 1 and len(numbers) + 1 == len(whole.top + whole.bottom):
        if not numbers and not whole.negative and not whole.bottom:
            return brackets[0]
        if whole.negative:  # (p − 1)/2 and not −(1 − p)/2
            opposite = tree.summed([-each for each in brackets[0].terms])
            if not numbers or not opposite.terms[0].negative:
                whole = Term(False, (*whole.top[:-1], opposite), whole.bottom)
        if not numbers or whole.bottom:
            spread = tree.summed(terms(x))
            if not numbers or tree.size(spread) <= tree.size(whole):
                return spread
    return Sum((whole,))


def terms(polynomial: Scalar) -> list[Term]:
    """The terms of a non-zero polynomial, lowest degree first."""
    x = _plain(polynomial)
    if not isinstance(x, Element):
        return [tree.rational(x)]
    ring = _Ring(x)
    return ring.terms(ring.written(x))


def term(x: Scalar, setting: Setting) -> Term:
    """A non-zero scalar as a product of factors that look positive."""
    x = _plain(x)
    if not isinstance(x, Element):
        return tree.rational(x)
    if (known := setting.terms.get(whole := (x.field, x))) is not None:
        return known
    ring, found = _Ring(x), []
    for part in (scalars.numerator(x), scalars.denominator(x)):
        polynomial = ring.written(part)
        leading = polynomial.leading_coefficient()
        if (key := (x.field, str(polynomial / leading))) not in setting.products:
            setting.products[key] = ring.product(polynomial / leading, setting)
        constant, factors = setting.products[key]
        found.append((constant * leading, factors))
    (a, top), (b, bottom) = found
    known = setting.terms[whole] = tree.rational(a / b) * Term(False, top, bottom)
    return known


def _plain(x: Scalar) -> Scalar:
    """`x` off any curve, and if it is constant, in the field that it generates."""
    x = scalars.lift(x)
    return x if scalars.parameters(x) else scalars.algebraic(scalars.canonical(x))


class _Ring:
    """Polynomials in the parameters of a scalar and its algebraic constant, if any.

    A quadratic constant gives way to the square root of an integer.
    """

    def __init__(self, x: Element):
        self.field = x.field
        self.variables: list[Factor] = list(x.field.parameters)
        self.shift, self.scale = scalars.ZERO, scalars.ONE  # constant = shift + scale · variable
        if (root := x.field.root) and root.degree == 2:
            c, b, a = root.coefficients
            outside, inside = _square_part(fmpz(b * b - 4 * a * c))
            self.shift, self.scale = fmpq(-b, 2 * a), fmpq(outside, 2 * a) * (2 * root.index - 1)
            self.variables.insert(0, Call("sqrt", tree.alone(inside)))
        elif root:
            self.variables.insert(0, _root_of(root))

    def written(self, x: Scalar) -> fmpq_mpoly:
        """A polynomial of the field, in our variables."""
        return self._moved(self.field.parts(x)[0], self.shift, self.scale)

    def scalar(self, polynomial: fmpq_mpoly) -> Scalar:
        """The inverse of `written`."""
        moved = self._moved(polynomial, -self.shift / self.scale, 1 / self.scale)
        return self.field.quotient(moved, self.field.one)

    def _moved(self, polynomial: fmpq_mpoly, shift: fmpq, scale: fmpq) -> fmpq_mpoly:
        if not shift and scale == 1:
            return polynomial
        first, *others = self.field.ring.gens()
        return polynomial.compose(first * scale + shift, *others)

    def terms(self, polynomial: fmpq_mpoly) -> list[Term]:
        return _terms(polynomial, self.variables, int(self.field.root is not None))

    def product(self, polynomial: fmpq_mpoly, setting: Setting) -> tuple[fmpq, tuple[Factor, ...]]:
        """A rational and factors with integer coefficients, whose product is the polynomial."""
        monomial = polynomial.term_content()
        (powers,) = monomial.monoms()
        factors = list(_monomial(powers, self.variables))
        constant = polynomial.leading_coefficient()
        for piece, exponent in self._pieces(polynomial / monomial):
            piece = self._positive_looking(piece, setting)
            constant /= piece.leading_coefficient() ** exponent
            factors.append(tree.raised(tree.summed(self.terms(piece)), exponent))
        return constant, tuple(factors)

    def _pieces(self, polynomial: fmpq_mpoly) -> list[tuple[fmpq_mpoly, int]]:
        """Factors, up to a constant, as far as factoring is quick and makes it shorter."""
        if polynomial.is_constant():
            return []
        whole = [(primitive(polynomial), 1)]
        if len(polynomial) > MAX_SQUAREFREE_TERMS or polynomial.total_degree() == 1:
            return whole
        if polynomial.total_degree() > max(MAX_FACTORED_DEGREE, 2 * len(polynomial)):
            return whole  # sparse, and factors would be dense
        found = []
        for part, k in polynomial.factor_squarefree()[1]:
            together = [(primitive(part), int(k))]
            apart = [(f, int(k)) for f, _ in part.factor()[1]] if is_small(part) else together
            found += together if apart is together else min(apart, together, key=self._size)
        if len(found) == found[0][1] == 1:
            return found
        found.sort(key=lambda piece: (self._size([(piece[0], 1)]), self._order(piece[0])))
        return min(found, whole, key=self._size)

    def _order(self, polynomial: fmpq_mpoly) -> list[tuple[list[int], fmpq]]:
        last = polynomial.coeffs()[-1]
        return [([-k for k in powers], c / last) for powers, c in polynomial.terms()]

    def _size(self, pieces: list[tuple[fmpq_mpoly, int]]) -> int:
        """The `tree.size` of their layouts, without making them."""
        sizes = [tree.size(variable) for variable in self.variables]
        return sum(written_size(f, sizes) + (k > 1) for f, k in pieces)

    def _positive_looking(self, polynomial: fmpq_mpoly, setting: Setting) -> fmpq_mpoly:
        x = self.scalar(polynomial)
        if (setting.guides(x) or not scalars.parameters(x)) and (
            len(signs := setting.sampled_signs(x)) == 1
        ):
            return polynomial * signs.pop()
        _, first = min(polynomial.terms(), key=_by_degree(int(self.field.root is not None)))
        return -polynomial if first < 0 else polynomial


def written_size(polynomial: fmpq_mpoly, variables: Sequence[int]) -> int:
    """The `tree.size` of a polynomial's terms, given that of each variable."""
    total = 0
    for powers, c in polynomial.terms():
        top = sum(size + (k > 1) for size, k in zip(variables, powers) if k)
        top += 0 if abs(c.p) == 1 else tree.size(c.p)
        total += (top or 1) + (0 if c.q == 1 else tree.size(c.q))
    return total


def primitive(polynomial: fmpq_mpoly) -> fmpq_mpoly:
    """The multiple with coprime integer coefficients."""
    coefficients = polynomial.coeffs()
    top = reduce(fmpz.gcd, (c.p for c in coefficients))
    return polynomial * fmpq(reduce(fmpz.lcm, (c.q for c in coefficients)), top)


def _monomial(powers: Sequence[int], variables: Sequence[Factor]) -> tuple[Factor, ...]:
    return tuple(tree.raised(v, int(k)) for v, k in zip(variables, powers) if k)


def _terms(polynomial: fmpq_mpoly, variables: Sequence[Factor], constants: int = 0) -> list[Term]:
    """By degree in the parameters, which follow `constants` variables; p before q."""
    ordered = sorted(polynomial.terms(), key=_by_degree(constants))
    return [tree.rational(c, _monomial(powers, variables)) for powers, c in ordered]


def _by_degree(constants: int) -> Callable[[tuple[Sequence[int], fmpq]], tuple[int, int]]:
    return lambda term: (sum(term[0][constants:]), sum(term[0][:constants]))


def _root_of(root: Root) -> RootOf:
    polynomial = polynomials.multivariate(root.polynomial, polynomials.ring(1))
    return RootOf(Sum(tuple(reversed(_terms(polynomial, ["x"])))), root.index)


def integer_factors(n: fmpz) -> list[tuple[fmpz, int]]:
    """Coprime factors of a positive integer: primes, and a large part that is left whole."""
    rest = n
    if n.bit_length() <= MAX_INTEGER_BITS:
        rest = fmpz(1)
    else:
        shared = n.gcd(_SMALL_PRIMES)
        while shared > 1:
            rest //= shared
            shared = rest.gcd(shared * shared)
    found = [(fmpz(prime), int(k)) for prime, k in (n // rest).factor()]
    return found + [(rest, 1)] * (rest > 1)


def _square_part(n: fmpz) -> tuple[fmpz, fmpz]:
    """(a, b) with n = a² b."""
    found = integer_factors(n)
    roots = (f.isqrt() if k == 1 and f.is_square() else f ** (k // 2) for f, k in found)
    outside = reduce(mul, roots, fmpz(1))
    return outside, n // outside**2
