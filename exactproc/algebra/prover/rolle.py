"""The sign of a closed form in one parameter, by Rolle's theorem.

Divided by a suitable c, a form f has a derivative that is simpler than f itself. Between the zeros
of c and of that derivative, f/c is monotone, so the signs beside these points show whether f has a
zero between them. The descent ends at rational functions, whose zeros are algebraic.
"""

from collections.abc import Iterable, Iterator
from functools import cmp_to_key
from itertools import groupby, pairwise
from typing import NamedTuple

from exactproc.algebra.exact import caches, scalars
from exactproc.algebra.exact.fields import Element
from exactproc.algebra.exact.precisions import precision
from exactproc.algebra.exact.scalars import Scalar
from exactproc.algebra.geometry import lines
from exactproc.algebra.geometry.lines import Line
from exactproc.algebra.outcomes import Infinite
from exactproc.algebra.prover import factoring, pruning, thresholds
from exactproc.algebra.prover.series import Approach
from exactproc.algebra.reals import constants, forms
from exactproc.algebra.reals.forms import Form, Function, Log, Number, Sqrt
from exactproc.errors import UndecidedError

MAX_DESCENT = 100
"""How many derivatives are taken at most."""

MAX_SIZE = 20_000
"""The most terms that the coefficients of a derivative may have in all."""

_MARGIN = scalars.ONE / 10**12


class _Range(NamedTuple):
    """An open interval of one parameter. None stands for an infinite end."""

    name: str
    lower: Scalar | None
    upper: Scalar | None

    @property
    def hull(self) -> pruning.Span | None:
        """Rationals at or beyond its ends, if it is bounded."""
        if self.lower is None or self.upper is None:
            return None
        return constants.bounds(self.lower, 12)[0], constants.bounds(self.upper, 12)[1]

    def meeting(self, spans: Iterable[pruning.Span]) -> Iterator["_Range"]:
        """The parts of a bounded range that lie in some intervals."""
        assert self.lower is not None and self.upper is not None
        for a, b in spans:
            lower = a if scalars.compare(self.lower, a) < 0 else self.lower
            upper = b if scalars.compare(b, self.upper) < 0 else self.upper
            if scalars.compare(lower, upper) < 0:
                yield _Range(self.name, lower, upper)

    def inner(self, points: Iterable[Number]) -> list[Number]:
        """The points that lie inside, ascending and each once."""
        inside = (
            point
            for point in dict.fromkeys(points)
            if (self.lower is None or constants.compare(self.lower, point) < 0)
            and (self.upper is None or constants.compare(point, self.upper) < 0)
        )
        key = cmp_to_key(constants.compare)
        return [next(equal) for _, equal in groupby(sorted(inside, key=key), key)]


def table(x: Number, name: str, line: Line) -> dict[int | None, Line]:
    """Where on a line `x` has each sign, and under None, where that is not established."""
    if line.only_point is not None:
        return {_sign_on(x, name, line.only_point, None, None): line}
    within = _around(name, line)
    ends = [within.lower, *_breaks(x, within, MAX_DESCENT), within.upper]
    middles = [lines.between(*gap) for gap in pairwise(ends)]
    gaps = [thresholds.sign_at(x, name, m) if _is_real(x, name, m) else None for m in middles]
    beside = [None, *gaps, None]
    signs: list[int | None] = []
    for point, before, after in zip(ends, beside, beside[1:]):
        if point is not None:
            wanted = point in line
            signs += [before, _sign_on(x, name, point, before, after) if wanted else None]
    signs.append(gaps[-1] if within.upper is None else None)
    points = [point for point in ends if point is not None]
    return {s: line & Line.of(points, [s == each for each in signs]) for s in dict.fromkeys(signs)}


def singular_points(x: Number, name: str, line: Line) -> list[Number]:
    """Points that include all at which `x` is not analytic on a line."""
    return _singularities(x, _around(name, line))


def _around(name: str, line: Line) -> _Range:
    lower, upper = line.spans[0].lower, line.spans[-1].upper
    # Past a transcendental end, a zero at that very end is found again and recognised.
    return _Range(
        name,
        constants.bounds(lower, 12)[0] - _MARGIN if isinstance(lower, Form) else lower,
        constants.bounds(upper, 12)[1] + _MARGIN if isinstance(upper, Form) else upper,
    )


def _sign_on(
    x: Number, name: str, point: Number, before: int | None, after: int | None
) -> int | None:
    if not isinstance(point, Form):
        try:
            return thresholds.sign_at(x, name, point)
        except UndecidedError:
            return None
    if before is not None and after is not None and before * after <= 0:
        with precision(256):
            if forms.ball(x, {name: forms.ball(point)}).is_finite():  # so x is continuous here
                return 0
    return _clear_sign(x, name, point) or None


@caches.remembered(4096)
def _breaks(x: Number, within: _Range, descent: int) -> list[Number]:
    """Ascending points between which `x` is analytic and keeps its sign, wherever it is real."""
    if not forms.parameters(x):
        return []
    if not isinstance(x, Form):
        bounded = None
        if within.lower is not None and within.upper is not None:
            bounded = constants.bounds(within.lower, 3)[0], constants.bounds(within.upper, 3)[1]
        return within.inner(scalars.zeros(x, bounded) + scalars.zeros(1 / x, bounded))
    if (long := pruning.long_sum(x)) and (hull := within.hull) and long.keeps_sign(hull):
        return []
    found = _singularities(x, within)
    for factor, _ in factoring.factors(x):
        found += _zeros(factor, within, descent)
    return within.inner(found)


def _singularities(x: Number, within: _Range) -> list[Number]:
    arguments = [atom.argument for atom in factoring.outer_atoms(x) if isinstance(atom, Function)]
    divisors = dict.fromkeys(map(scalars.denominator, forms.terms(x).values()))
    return [p for y in (*arguments, *divisors) for p in _breaks(y, within, MAX_DESCENT)]


def _zeros(x: Number, within: _Range, descent: int) -> list[Number]:
    """Points that include the zeros of an irreducible form, except where it vanishes throughout."""
    if not isinstance(x, Form) or not forms.parameters(x):
        return _breaks(x, within, descent)
    if (long := pruning.long_sum(x)) is None or (hull := within.hull) is None:
        return _descended(x, within, descent)
    return [
        point
        for part in within.meeting(long.doubtful(hull))
        for point in _descended(x, part, descent, long.singular(part.hull or hull))
    ]


def _descended(x: Form, within: _Range, descent: int, singular: Log | None = None) -> list[Number]:
    """`_zeros`, by one step down. That step removes the `singular` logarithm, if one is given."""
    name = within.name
    if (
        not descent
        or sum(len(c.top) for c in x.terms.values() if isinstance(c, Element)) > MAX_SIZE
    ):
        raise UndecidedError("the closed form is too large for its sign to be followed")
    if (power := factoring.exponentiated(x)) is not None:
        return _breaks(power, within, descent - 1)
    if root := factoring.removable_root(x):
        # Where a + b√s times its conjugate vanishes throughout, it is 0 or 2a.
        a, b, s = root
        return [p for y in (a * a - b * b * s, a) for p in _breaks(y, within, descent - 1)]
    slope = forms.derivative(x, name)
    if not forms.parameters(slope) and not forms.parameters(
        offset := x - slope * scalars.parameter(name)
    ):
        return [_simplified(-offset / slope)] if constants.sign(slope) else []
    divisor = (
        factoring.collected(x, [singular])[frozenset([(singular, 1)])] if singular else _divisor(x)
    )
    simpler = slope * divisor - x * forms.derivative(divisor, name)
    cuts = within.inner(
        _singularities(x, within)
        + _breaks(divisor, within, descent - 1)
        + _breaks(simpler, within, descent - 1)
    )
    found = [cut for cut in cuts if not _clear_sign(x, name, cut)]
    for lower, upper in pairwise([within.lower, *cuts, within.upper]):
        if _is_real(x, name, middle := lines.between(lower, upper)):
            if isinstance(divisor, Form) and not thresholds.sign_at(divisor, name, middle):
                raise UndecidedError("a term of the closed form vanishes on a whole interval")
            first = _sign_beside(x, name, lower, 1)
            if first * _sign_beside(x, name, upper, -1) < 0:
                found.append(thresholds.crossing(x, name, lower, upper, first))
    return found


def _simplified(x: Number) -> Number:
    return forms.product(factor**k for factor, k in factoring.factors(x))


def _divisor(x: Form) -> Number:
    """A function, not zero throughout, such that the derivative of x/divisor is simpler than x.

    Take the coefficients of the highest products of the outermost logarithms. If they are
    polynomials, a derivative lowers their degree. Dividing by one of them first removes its term
    at once, but raises the degrees of the others.
    """
    logs = [a for a in factoring.outer_atoms(x) if isinstance(a, Log) and a.parameters()]
    deepest = max(map(factoring.depth, logs), default=0)
    groups = factoring.collected(x, [a for a in logs if factoring.depth(a) == deepest])
    highest = max(map(factoring.degree, groups))
    leading = [c for monomial, c in groups.items() if factoring.degree(monomial) == highest]
    if any(atom.parameters() for c in leading for atom in factoring.outer_atoms(c)):
        return min(leading, key=lambda c: len(forms.terms(c)))
    coefficients = [c for each in leading for c in forms.terms(each).values()]
    return coefficients[0] if len(coefficients) <= 2 else factoring.content(coefficients)


def _is_real(x: Number, name: str, point: Scalar) -> bool:
    """Whether the argument of each square root is positive at a point."""
    roots = [atom for atom in forms.atoms(x) if isinstance(atom, Sqrt)]
    inside_out = sorted(roots, key=factoring.depth)
    return all(thresholds.sign_at(root.argument, name, point) > 0 for root in inside_out)


@caches.remembered(256)
def _clear_sign(x: Number, name: str, point: Number) -> int:
    """The sign of `x` at and around a point, or 0 if no ball shows it."""
    precisions = (64, 256) if isinstance(point, scalars.Rational) else (64, 256, 1024, 4096)
    return next(filter(None, (thresholds.ball_sign(x, name, point, n) for n in precisions)), 0)


def _sign_beside(x: Number, name: str, point: Number | None, side: int) -> int:
    """The sign of `x` just above a point (side 1), or just below it (side -1)."""
    if point is None:
        return Approach(name, Infinite(-side), side, constants.sign).sign(x)
    if sign := _clear_sign(x, name, point):
        return sign
    if isinstance(point, Form):
        raise UndecidedError("the two sides may touch at a point that has no known exact form")
    return Approach(name, point, side, constants.sign).sign(x)
