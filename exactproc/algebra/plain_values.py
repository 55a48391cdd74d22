"""A quantity by cases, with the arithmetic that reading a formula needs. `Value` builds on it."""

from collections.abc import Callable
from typing import Self, TypeVar

from exactproc.algebra import cases, piecewise, printing
from exactproc.algebra.driver import Outline
from exactproc.algebra.exact import scalars
from exactproc.algebra.exact.scalars import Rational, Scalar
from exactproc.algebra.geometry.regions import EVERYWHERE, PlainRegion
from exactproc.algebra.outcomes import Infinite, Origin, Outcome, Undefined, Unknown
from exactproc.algebra.piecewise import Pieces
from exactproc.algebra.printing.powers import Centre
from exactproc.algebra.reals import forms, logarithms
from exactproc.algebra.reals.forms import Number
from exactproc.errors import DomainError, InputError, UndecidedError

R = TypeVar("R", bound=PlainRegion)


class PlainValue:
    """An outcome on each part of a region. Its operations take no text and prove nothing."""

    centre: Centre | None = None
    """The point in whose powers it is written, if it is an expansion."""

    def __init__(self, region: PlainRegion, pieces: Pieces, origin: Origin | None = None):
        self.region = region
        self.pieces = pieces
        self.origin = origin

    @classmethod
    def of(cls, outcome: Outcome, region: PlainRegion = EVERYWHERE) -> Self:
        """One outcome on a whole region."""
        return cls(region, [(region, outcome)])

    @classmethod
    def by_cases(cls, pieces: Pieces, region: PlainRegion, origin: Origin | None = None) -> Self:
        """The results of `cases.split`, with those merged that one formula covers."""
        return cls(region, cases.merged(pieces, region), origin)

    @property
    def outline(self) -> Outline[Outcome]:
        """The cases that are printed, and the names of any others."""
        return Outline(self.pieces)

    @property
    def parameters(self) -> tuple[str, ...]:
        """The names of the parameters of its region."""
        return self.region.parameters

    @property
    def is_known(self) -> bool:
        """Whether no case is unknown."""
        return not any(isinstance(x, Unknown) for _, x in self.pieces)

    @property
    def is_closed_form(self) -> bool:
        """Whether every case is a formula or ±∞, and none an enclosure or unknown."""
        finite = (x for _, x in self.pieces if not isinstance(x, Infinite | Unknown))
        return self.is_known and all(map(forms.is_closed, finite))

    def restricted(self, region: PlainRegion) -> Self:
        """The value on the part of its region that lies in `region`."""
        common = intersection(self.region, region)
        if common.cells == self.region.cells and common.names == self.region.names:
            return type(self)(common, self.pieces, self.origin)
        pieces = [(part, x) for part, x, _ in piecewise.pairs(self.pieces, [(common, scalars.ONE)])]
        return type(self)(common, piecewise.tidy(pieces, common), self.origin)

    # Arithmetic. The unchecked operations keep cases without a value; `settled` deals with them.

    def mapped(self, operation: Callable[[PlainRegion, Outcome], Pieces]) -> Self:
        """An operation of `piecewise`, applied to every case."""
        pieces = [piece for region, x in self.pieces for piece in operation(region, x)]
        return type(self)(self.region, piecewise.tidy(pieces, self.region))

    def combined(
        self, operation: Callable[[PlainRegion, Outcome, Outcome], Pieces], other: "PlainValue"
    ) -> Self:
        """A binary operation of `piecewise`, on the intersection of the regions."""
        region = intersection(self.region, other.region)
        refined = piecewise.pairs(self.pieces, other.pieces)
        return type(self)(
            region, piecewise.tidy([p for t in refined for p in operation(*t)], region)
        )

    def plus(self, other: "PlainValue") -> Self:
        """The sum."""
        return self.combined(piecewise.add, other)

    def times(self, other: "PlainValue") -> Self:
        """The product."""
        region = intersection(self.region, other.region)
        pieces = piecewise.product(self.pieces, other.pieces)
        return type(self)(region, piecewise.tidy(pieces, region))

    def over(self, other: "PlainValue") -> Self:
        """The quotient."""
        reciprocal = other.restricted(self.region).raised(-scalars.ONE)
        return self.combined(piecewise.times_reciprocal, reciprocal)

    def raised(self, exponent: Rational) -> Self:
        """A rational power."""
        base = self
        if exponent.q != 1:
            base = base.mapped(lambda region, x: piecewise.root(region, x, int(exponent.q)))
        return base.mapped(lambda region, x: piecewise.power(region, x, int(exponent.p)))

    def settled(self, subject: str = "the result") -> Self:
        """The value without undefined cases.

        Free parameters are confined to where the formula makes sense. If all were given a range,
        narrowing it would change the question, so that is an error.
        """
        holes = [(region, x) for region, x in self.pieces if isinstance(x, Undefined)]
        if not holes:
            return self
        pieces = [(region, x) for region, x in self.pieces if not isinstance(x, Undefined)]
        region = self.region
        for hole, x in holes:
            if not pieces or hole.constrained <= self.region.constrained:
                where = printing.point_text(hole.point() or {})
                raise DomainError(f"{subject} has no value{where and ' at ' + where}: {x.reason}")
            region -= hole
        return self.by_cases(pieces, region)

    def __neg__(self) -> Self:
        return self.combined(piecewise.multiply, PlainValue.of(-scalars.ONE))

    def constant(self) -> Number | Infinite:
        """The one outcome of a value that does not depend on parameters."""
        pieces = self.pieces
        if self.region.names:  # each may be pinned to one value
            pieces = cases.merged(piecewise.substitute(pieces, {}), self.region)
        x = pieces[0][1]
        if len(pieces) == 1:
            if isinstance(x, Unknown):
                raise UndecidedError(f"the value is unknown: {x.reason}")
            if isinstance(x, Infinite) or not forms.parameters(x):
                return x
            if not forms.parameters(x := logarithms.expand(x)):
                return x
        names = ", ".join(self.parameters)
        raise InputError(f"the value depends on {names}: fix it with .subs() to get a number")

    def scalar(self) -> Scalar | None:
        """The value as one rational function on its whole region, if it is one."""
        (_, x), *others = self.pieces
        if others or isinstance(x, Infinite | Unknown):
            return None
        x = logarithms.expand(x)
        return None if isinstance(x, forms.Form) else x

    def __str__(self) -> str:
        return printing.value_text(self)

    __repr__ = __str__


def intersection(a: R, b: PlainRegion) -> R:
    """The common part of two regions. Nothing is stated vacuously, so it must not be empty."""
    common = a & b
    if common.is_empty:
        both = f"{printing.region_text(a)} and {printing.region_text(b)}"
        raise InputError(f"no parameter value satisfies both {both}")
    return common
