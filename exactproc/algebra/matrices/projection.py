"""Many polynomials in several parameters, replaced by a few small systems with no fewer zeros.

Only zeros in a region matter, so factors that keep their sign there are dropped at every step.
Then common factors are split off, and one parameter after another is eliminated by resultants.
Polynomials without a common zero in the region mostly leave no system at all.
"""

from collections.abc import Iterable, Iterator
from math import prod
from typing import TypeAlias

from exactproc.algebra import effort
from exactproc.algebra.exact import polynomials, scalars
from exactproc.algebra.exact.fields import common_field
from exactproc.algebra.exact.scalars import ONE, Scalar
from exactproc.algebra.geometry.cells import ZERO, Cell
from exactproc.algebra.geometry.regions import PlainRegion
from exactproc.algebra.matrices import lifting

Factors: TypeAlias = tuple[Scalar, ...]
"""A polynomial, as those of its irreducible factors that may vanish in the region."""

PARTNERS = 3
"""How many of the simplest polynomials, and how many sums of all, enter resultants."""

FURTHER = 16
"""How many more polynomials are tried at an irrational point."""

MAX_RESULTANT_DEGREE = 400
MAX_RESULTANT_TERMS = 1500
MAX_SYSTEM_TERMS = 24
"""Bounds on a resultant in one parameter and in more, and on a system that is handed on."""

ALLOWANCE = 10**7
"""The work for all resultants of one question, as terms times degrees times bits."""


class _Allowance:
    """Decides which resultants are computed. Leaving one out only makes the systems wider."""

    def __init__(self) -> None:
        self.left = ALLOWANCE

    def partners(self, x: Scalar, others: list[Scalar], name: str) -> list[Scalar]:
        """Those polynomials whose resultants with `x` are small, and can still be paid for."""
        paid = []
        for y in _partners([y for y in others if _resultant_terms(x, y, name)]):
            m, n = scalars.degree(x, name), scalars.degree(y, name)
            bits = m * _height(y) + n * _height(x)
            if (cost := (_resultant_terms(x, y, name) or 1) * m * n * bits) <= self.left:
                self.left -= cost
                paid.append(y)
        return paid


def systems(members: Iterable[Scalar], region: PlainRegion) -> Iterator[list[Scalar]]:
    """Wherever in the region all the members vanish, so do all polynomials of some system."""
    for system, further in _systems(members, region, _Allowance()):
        if len(system) > 1 and _has_irrational_points(system[0]):
            yield from lifting.narrowed([*system, *sorted(further, key=_size)[:FURTHER]], region)
        else:  # a run on the zeros of the first polynomial is cheaper than solving a large system
            yield system if sum(map(_size, system)) <= MAX_SYSTEM_TERMS else system[:1]


def _has_irrational_points(x: Scalar) -> bool:
    return len(scalars.parameters(x)) == 1 and _size(x) > 2


def _systems(
    members: Iterable[Scalar], region: PlainRegion, allowance: _Allowance
) -> Iterator[tuple[list[Scalar], list[Scalar]]]:
    """Each small system, with all the further polynomials that vanish where it is needed."""
    system = []
    for x in filter(None, members):
        if not (factors := _vanishing_factors(x, region)):
            return
        system.append(factors)
    if not system:
        yield [], []
        return
    common = [f for f in system[0] if all(f in each for each in system)]
    yield from (([f], []) for f in common)
    system = _simplest([tuple(f for f in each if f not in common) for each in system])
    for factor in system[0]:
        others = [prod(each, start=ONE) for each in system if factor not in each]
        name = min(sorted(scalars.parameters(factor)), key=lambda n: scalars.degree(factor, n))
        partners = allowance.partners(factor, others, name)
        for base, further in _systems(_shadows(factor, partners, name), region, allowance):
            if not lifting.is_void([*base, factor, *further, *others]):
                more = others[:2]
                if base:
                    on_curve = len(scalars.parameters(base[0])) > 1
                    more = _solvable(factor, partners, name) if on_curve else []
                yield [*base, factor, *more], further + others


def _vanishing_factors(x: Scalar, region: PlainRegion) -> Factors:
    factors = (factor for factor, exponent in scalars.factors(x)[1] if exponent > 0)
    return tuple(f for f in factors if any(_may_vanish(f, cell) for cell in region.cells))


def _may_vanish(x: Scalar, cell: Cell) -> bool:
    """Judged by the ranges alone if `x` pins a parameter, as conditions there need large fields."""
    effort.spend(4 * _size(x))
    return bool((Cell(cell.lines, {}) if len(scalars.parameters(x)) == 1 else cell).where(x, ZERO))


def _simplest(system: list[Factors]) -> list[Factors]:
    """The polynomials, smallest first, without multiples of earlier ones."""
    kept: list[Factors] = []
    for each in sorted(system, key=lambda each: sum(map(_size, each))):
        if not any(set(earlier) <= set(each) for earlier in kept):
            kept.append(each)
    return kept


def _size(x: Scalar) -> int:
    return prod(scalars.degree(x, name) + 1 for name in scalars.parameters(x))


def _partners(members: list[Scalar]) -> list[Scalar]:
    """The simplest members, which keep resultants small, and sums that speak for all the rest."""
    rest = members[PARTNERS:]
    return members[:PARTNERS] + [
        scalars.total(rest[k::PARTNERS]) for k in range(len(rest))[:PARTNERS]
    ]


def _height(x: Scalar) -> int:
    return max((c.height_bits() for c in common_field([x]).parts(x)[0].coeffs()), default=0)


def _resultant_terms(x: Scalar, y: Scalar, name: str) -> int | None:
    """A bound on the number of terms of a resultant, or None if that is too large."""
    m, n = scalars.degree(x, name), scalars.degree(y, name)
    others = (scalars.parameters(x) | scalars.parameters(y)) - {name}
    terms = prod(m * scalars.degree(y, v) + n * scalars.degree(x, v) + 1 for v in others)
    most = MAX_RESULTANT_TERMS if len(others) > 1 else MAX_RESULTANT_DEGREE
    return terms if terms <= most else None


def _shadows(x: Scalar, partners: list[Scalar], name: str) -> list[Scalar]:
    """Polynomials without one parameter that vanish at the common zeros."""
    home, partners = common_field([x, *partners]), [y for y in partners if y]
    found = []
    for y in partners:
        if scalars.degree(y, name):
            resultant = home.parts(x)[0].resultant(home.parts(y)[0], home.variables[name])
            y = home.quotient(resultant, home.one)
        found.append(y)
    if (
        len(frozenset().union(*map(scalars.parameters, found))) == 1
        and not common_field(found).root
    ):
        return [scalars.gcd(found)]
    return found


def _solvable(x: Scalar, partners: list[Scalar], name: str) -> list[Scalar]:
    """A consequence that is linear in the eliminated parameter, which `strata` can solve for it."""
    if scalars.degree(x, name) not in (2, 3, 4):
        return []
    for y in partners:
        home = common_field([x, y])
        variable, earlier, later = home.variables[name], home.parts(y)[0], home.parts(x)[0]
        while later.degrees()[variable] > 1:
            earlier, later = later, polynomials.pseudo_divide(earlier, later, variable)[2]
        if later.degrees()[variable] == 1:
            return [home.quotient(later, home.one)]
    return []
