"""Sets of real numbers that are finite unions of points and intervals."""

import operator
from collections.abc import Callable, Collection, Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import count, groupby
from typing import NamedTuple, TypeAlias

from flint import fmpq, fmpz

from exactproc.algebra.exact import caches, polynomials, roots, scalars
from exactproc.algebra.exact.fields import Element
from exactproc.algebra.exact.scalars import Scalar
from exactproc.algebra.reals import constants
from exactproc.algebra.reals.forms import Form, Number
from exactproc.errors import LimitError

MAX_DEGREE = 5000
"""Of any formula whose zeros are sought."""

FACTORED_FIRST_DEGREE = 8
"""Up to this degree, factoring is as quick as Descartes' rule."""

SignTable: TypeAlias = tuple[list[Number], list[int | None]]
"""Points that cut the line, and a scalar's sign on each piece; None at a pole."""


class RealInterval(NamedTuple):
    """An interval or a single point. None stands for an infinite end."""

    lower: Number | None
    upper: Number | None
    lower_closed: bool
    upper_closed: bool

    @property
    def is_point(self) -> bool:
        return self.lower is not None and self.lower is self.upper


@dataclass(frozen=True)
class Line:
    """Ascending `points` cut the line into pieces: gap, point, gap, ..., gap.

    `inside` says of each piece whether it belongs to the set. No point is redundant.
    """

    points: tuple[Number, ...]
    inside: tuple[bool, ...]

    def __hash__(self) -> int:
        # FLINT hashes a fraction by way of Python's, which is slow.
        return hash((self.inside, *((x.p, x.q) if type(x) is fmpq else x for x in self.points)))

    @staticmethod
    def of(points: list[Number], inside: list[bool]) -> "Line":
        """The set, with redundant points dropped."""
        kept, flags = [], inside[:1]
        for point, on, after in zip(points, inside[1::2], inside[2::2]):
            if not flags[-1] == on == after:
                kept.append(point)
                flags += on, after
        return Line(tuple(kept), tuple(flags))

    @staticmethod
    def spanning(span: RealInterval) -> "Line":
        """One interval or point."""
        above = (
            WHOLE if span.lower is None else Line((span.lower,), (False, span.lower_closed, True))
        )
        below = (
            WHOLE if span.upper is None else Line((span.upper,), (True, span.upper_closed, False))
        )
        return above & below

    def __bool__(self) -> bool:
        return any(self.inside)

    def closure(self) -> "Line":
        """The set with the ends of its intervals."""
        flags = [any(self.inside[i - i % 2 : i + 1 + i % 2]) for i in range(len(self.inside))]
        return Line.of(list(self.points), flags)

    def __invert__(self) -> "Line":
        return Line(self.points, tuple(not flag for flag in self.inside))

    def __and__(self, other: "Line") -> "Line":
        return self._combine(other, operator.and_)

    def __or__(self, other: "Line") -> "Line":
        return self._combine(other, operator.or_)

    def __contains__(self, x: Number) -> bool:
        return bool(self & Line((x,), (False, True, False)))

    def _combine(self, other: "Line", rule: Callable[[bool, bool], bool]) -> "Line":
        """The points of the shorter line are placed among the others by bisection."""
        few, many = (self, other) if len(self.points) <= len(other.points) else (other, self)
        points: list[Number] = []
        inside, start = [rule(few.inside[0], many.inside[0])], 0
        for i in range(len(few.points) + 1):
            end, meets = len(many.points), False
            if i < len(few.points):
                end, meets = many._place(few.points[i], start)
            if rule(few.inside[2 * i], True) != rule(few.inside[2 * i], False):
                points += many.points[start:end]  # here the longer line decides
                inside += many.inside[2 * start + 1 : 2 * end + 1]
            if i < len(few.points):
                start = end + meets
                on = rule(few.inside[2 * i + 1], many.inside[2 * end + meets])
                after = rule(few.inside[2 * i + 2], many.inside[2 * start])
                if not inside[-1] == on == after:
                    points.append(many.points[end] if meets and many is self else few.points[i])
                    inside += (on, after)
        return Line(tuple(points), tuple(inside))

    def _place(self, x: Number, lower: int) -> tuple[int, bool]:
        """How many points lie below x, given that `lower` do, and whether the next one is x."""
        upper = len(self.points)
        while lower < upper:
            middle = (lower + upper - 1) // 2
            if not (order := constants.compare(self.points[middle], x)):
                return middle, True
            lower, upper = (middle + 1, upper) if order < 0 else (lower, middle)
        return lower, False

    @cached_property
    def fields(self) -> Hashable:
        """Those of its points, for `caches`."""
        return caches.fields_in(self.points)

    @cached_property
    def spans(self) -> tuple[RealInterval, ...]:
        """The connected parts, ascending."""
        ends = (None, *self.points, None)
        found = []
        for flag, run in groupby(range(len(self.inside)), self.inside.__getitem__):
            if flag:
                first, *rest = run
                last = rest[-1] if rest else first
                lower, upper = ends[(first + 1) // 2], ends[last // 2 + 1]
                found.append(RealInterval(lower, upper, first % 2 == 1, last % 2 == 1))
        return tuple(found)

    @cached_property
    def only_point(self) -> Scalar | None:
        """The one member of the set, if it has just one and that is algebraic."""
        if self.inside != (False, True, False):
            return None
        return None if isinstance(point := self.points[0], Form) else point

    @cached_property
    def hull(self) -> tuple[fmpq | None, fmpq | None]:
        """Rationals at or beyond the ends of the set, or None where it is unbounded."""
        return (
            None if self.inside[0] else constants.bounds(self.points[0], 3)[0],
            None if self.inside[-1] else constants.bounds(self.points[-1], 3)[1],
        )

    def samples(self, depth: int) -> Iterator[Scalar]:
        """Simple members of the set: inner ones first, then the algebraic ends."""
        gaps = [(span.lower, span.upper) for span in self.spans if not span.is_point]
        for _ in range(depth):
            halves: list[tuple[Number | None, Number | None]] = []
            for lower, upper in gaps:
                yield (middle := between(lower, upper))
                halves += [(lower, middle), (middle, upper)]
            gaps = halves
        for i, point in enumerate(self.points):
            if self.inside[2 * i + 1] and not isinstance(point, Form):
                yield point


WHOLE = Line((), (True,))


def between(lower: Number | None, upper: Number | None) -> fmpq:
    """A simple rational strictly between two numbers."""
    if isinstance(lower, fmpq) and isinstance(upper, fmpq):
        return _between_fractions(lower.p, lower.q, upper.p, upper.q)
    for digits in (3 << k for k in count()):
        left = None if lower is None else constants.bounds(lower, digits)[1]
        right = None if upper is None else constants.bounds(upper, digits)[0]
        if left is None or right is None or left < right:
            return _simplest(left, right)
    raise AssertionError


@lru_cache(maxsize=1024)
def _between_fractions(a: fmpz, b: fmpz, c: fmpz, d: fmpz) -> fmpq:
    """The same few intervals are sampled again and again. Integers are quicker to hash."""
    return _simplest(fmpq(a, b), fmpq(c, d))


def _simplest(left: fmpq | None, right: fmpq | None) -> fmpq:
    """The fraction of least denominator in an open interval, by continued fractions."""
    if left is None or left < 0:
        return fmpq(0) if right is None or right > 0 else -_simplest(-right, left and -left)
    p, q, earlier_p, earlier_q = fmpq(1), fmpq(0), fmpq(0), fmpq(1)
    while right is not None and (whole := left.floor()) + 1 >= right:
        p, q, earlier_p, earlier_q = whole * p + earlier_p, whole * q + earlier_q, p, q
        left, right = 1 / (right - whole), 1 / (left - whole) if left != whole else None
    whole = left.floor() + 1
    return (whole * p + earlier_p) / (whole * q + earlier_q)


def where(line: Line, x: Scalar, signs: Collection[int]) -> Line:
    """The part of a non-empty `line` on which a scalar in one parameter has one of the signs."""
    points, pieces = _linear_sign_table(x) or _sign_table(x, *line.hull)
    part = line & Line.of(points, [piece in signs for piece in pieces])
    return line if part == line else part


def _linear_sign_table(x: Scalar) -> SignTable | None:
    """That of a + bt, as most probabilities are; None for any other scalar."""
    if not isinstance(x, Element) or x.field.modulus is not None or not x.bottom.is_one():
        return None
    if x.top.total_degree() != 1:
        return None
    slope, *constant = x.top.coeffs()
    sign = 1 if slope.p > 0 else -1
    return [-constant[0] / slope if constant else scalars.ZERO], [-sign, 0, sign]


@caches.remembered(8192)
def _sign_table(x: Scalar, lower: fmpq | None, upper: fmpq | None) -> SignTable:
    """That of any scalar. It holds between `lower` and `upper`."""
    (name,) = scalars.parameters(x)
    within = None if lower is None or upper is None else (lower, upper)
    known: dict[Scalar, int | None] = {}
    bottom = scalars.denominator(solvable(x, MAX_DEGREE))
    for part, sign in [(scalars.numerator(x), 0), (bottom, None)]:
        if not (within and _lacks_zeros(part, name, *within)):
            known |= dict.fromkeys(scalars.zeros(part, within), sign)
    points: list[Number] = [*scalars.ascending({*known, *(within or ())})]

    def sign_at(point: Number) -> int | None:
        assert not isinstance(point, Form)
        if point in known:
            return known[point]
        try:
            return scalars.sign(scalars.substitute(x, {name: point}))
        except ZeroDivisionError:
            return None

    pieces: list[int | None] = []
    for left, right in zip([None, *points], [*points, None]):
        pieces.append(sign_at(between(left, right)))
        if right is not None:
            pieces.append(sign_at(right))
    return points, pieces


def _lacks_zeros(x: Scalar, name: str, lower: fmpq, upper: fmpq) -> bool:
    """Whether Descartes' rule shows that a polynomial has no zero strictly between two rationals.

    That spares factoring it. It does so for sums of products of probabilities that are linear.
    """
    if not isinstance(x, Element) or x.field.modulus is not None:
        return False
    if not FACTORED_FIRST_DEGREE < scalars.degree(x, name) <= MAX_DEGREE:
        return False
    dense = polynomials.univariate(x.top, x.field.variables[name])
    return not roots.sign_changes(dense, lower, upper)


def solvable(x: Scalar, most: int) -> Scalar:
    """Refuses a formula of more than that degree, as its zeros would take too long to isolate."""
    for part in (scalars.numerator(x), scalars.denominator(x)):
        for name in scalars.parameters(part):
            # Repeated factors cost little, and f/f′ has each of them once.
            degree = scalars.degree(part, name)
            if degree > most and scalars.degree(part / scalars.derivative(part, name), name) > most:
                raise LimitError(
                    f"cannot solve a formula of degree over {most:,} in {name} (give it a value)"
                )
    return x
