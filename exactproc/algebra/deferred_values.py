"""Values whose special cases are too many to list: named, and computed when they are asked for."""

from collections.abc import Callable
from functools import cached_property, partial, reduce
from itertools import islice
from typing import Any, NamedTuple, Self, TypeAlias, TypeVar, cast

from exactproc.algebra import cases, piecewise
from exactproc.algebra.driver import Cases, Driver, Outline, Unwritten
from exactproc.algebra.exact import scalars
from exactproc.algebra.exact.scalars import Point
from exactproc.algebra.geometry.cells import ZERO
from exactproc.algebra.geometry.regions import PlainRegion
from exactproc.algebra.outcomes import Infinite, Origin, Outcome, Unknown
from exactproc.algebra.piecewise import Pieces
from exactproc.algebra.plain_values import PlainValue, intersection
from exactproc.algebra.reals import forms
from exactproc.errors import DomainError

R = TypeVar("R")
_Pick: TypeAlias = Callable[[Any], Outcome]
_Deferred = TypeVar("_Deferred", bound="DeferredValue")

SAMPLES = 12
"""How many points are tried for one at which an operation has no value."""


class Source(NamedTuple):
    """How to compute more of a value than its outline says."""

    outline: Outline[Outcome]
    pieces: Callable[[], Pieces]
    at: "Callable[[Point, PlainRegion], DeferredValue]"
    """The value with parameters replaced, on a region of those that remain."""


class DeferredValue(PlainValue):
    """A value that may keep its `source`. Whatever reads `pieces` gets the whole partition."""

    source: Source | None = None

    @classmethod
    def driven(
        cls,
        driver: Driver[R],
        origin: Origin | None = None,
        pick: Callable[[R], Outcome] | None = None,
    ) -> Self:
        """The results of an algorithm, or what is picked from each, with equal cases merged."""
        found, unless = driver.outline()
        value = cls.by_cases(_picked(found, pick), driver.region, origin)
        if unless or (driver.region.names and not _is_written(found)):
            pieces, at = partial(_all_cases, driver, pick), partial(_rerun, cls, driver, pick)
            value._defer(unless, pieces, at)
        return value

    def _defer(
        self,
        unless: tuple[str, ...],
        pieces: Callable[[], Pieces],
        at: "Callable[[Point, PlainRegion], DeferredValue]",
    ) -> Self:
        self.source = Source(Outline(self.pieces, unless), pieces, at)
        if unless:
            del self.pieces
        return self

    @cached_property
    def pieces(self) -> Pieces:  # type: ignore[override]
        """Only reached if the special cases were put off."""
        assert self.source is not None
        return type(self)(self.region, self.source.pieces()).pieces

    @property
    def outline(self) -> Outline[Outcome]:
        return self.source.outline if self.source else Outline(self.pieces)

    @property
    def is_known(self) -> bool:
        """Whether no case that is printed is unknown."""
        for _, x in self.source.outline.cases if self.source else self.pieces:
            if isinstance(x, Unknown) and not isinstance(x, Unwritten):
                return False
        return True

    @property
    def is_closed_form(self) -> bool:
        """Whether every case that is printed is a formula or ±∞."""
        listed = self.outline.cases
        finite = (x for _, x in listed if not isinstance(x, Infinite | Unknown))
        return _is_written(listed) and all(map(forms.is_closed, finite))

    def case(self, region: PlainRegion, outcome: Outcome) -> Self:
        """One of its pieces as a value. One that is unknown can still be computed at points."""
        if len(self.pieces) == 1 and (self.source is None or isinstance(outcome, Unknown)):
            return self
        if self.source is None or not isinstance(outcome, Unknown):
            return self.of(outcome, region)
        return self.of(outcome, region)._defer(
            (), partial(list, [(region, outcome)]), self.source.at
        )

    def with_origin(self, origin: Origin | None) -> Self:
        """The same value, as the result of another call."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), origin=origin)
        return twin

    def restricted(self, region: PlainRegion) -> Self:
        if self.source is None:
            return super().restricted(region)
        common = intersection(self.region, region)
        if common.cells == self.region.cells and common.names == self.region.names:
            return self
        return self.at({}, common).with_origin(self.origin)

    def at(self, point: Point, region: PlainRegion) -> Self:
        """The value with parameters replaced, on a region that `point` maps into its own.

        What the formulas leave open is computed anew, so a point is not unknown for their size.
        """
        if not self.outline.unless:
            reached = ((part & region, x) for part, x in piecewise.substitute(self.pieces, point))
            found: Pieces = [(part, x) for part, x in reached if not part.is_empty]
            if self.source is None or _is_written(found):
                return self.by_cases(found, region)
        assert self.source is not None
        return cast(Self, self.source.at(point, region))

    @classmethod
    def lazily(cls, operation: Callable[..., Self], *operands: Self) -> Self:
        """An operation on values, which puts off whatever they have put off.

        Where a parameter is free an operation may narrow the region, so it needs all the cases.
        """
        if not any(x.source for x in operands):
            return operation(*operands)
        unless = tuple(dict.fromkeys(name for x in operands for name in x.outline.unless))
        try:
            result = operation(*(cls(x.region, x.outline.cases) for x in operands))
        except DomainError:
            if not unless:
                raise
            return _confirmed(operation, operands)
        if unless and result.region.names != result.region.constrained:
            return operation(*operands)
        pieces = partial(_operated, operation, operands)
        at = partial(_operated_at, operation, operands)
        return result._defer(unless, pieces, at)


def _confirmed(operation: Callable[..., _Deferred], operands: tuple[_Deferred, ...]) -> _Deferred:
    """An operation that fails on the general formulas, perhaps only where they do not apply.

    A few points mostly show that it does fail, which spares working out all the cases.
    """
    region = reduce(intersection, (x.region for x in operands))
    has_ranges = region.names == region.constrained  # a free parameter is confined, not refused
    for point in islice(region.samples(), SAMPLES * has_ranges):
        there = region.meeting({scalars.parameter(name) - x: ZERO for name, x in point.items()})
        operation(*(x.restricted(there) for x in operands))
    return operation(*operands)


def _is_written(found: Cases[Any]) -> bool:
    return not any(isinstance(x, Unknown) for _, x in found)


def _picked(found: Cases[Any], pick: _Pick | None) -> Pieces:
    return [(part, x if pick is None or isinstance(x, Unknown) else pick(x)) for part, x in found]


def _all_cases(driver: Driver[Any], pick: _Pick | None) -> Pieces:
    return cases.merged(_picked(driver.cases(), pick), driver.region)


def _rerun(
    kind: type[DeferredValue],
    driver: Driver[Any],
    pick: _Pick | None,
    point: Point,
    region: PlainRegion,
) -> DeferredValue:
    return kind.driven(driver.at(point, region), None, pick)


def _operated(
    operation: Callable[..., DeferredValue], operands: tuple[DeferredValue, ...]
) -> Pieces:
    return operation(*operands).pieces


def _operated_at(
    operation: Callable[..., DeferredValue],
    operands: tuple[DeferredValue, ...],
    point: Point,
    region: PlainRegion,
) -> DeferredValue:
    return type(operands[0]).lazily(operation, *(x.at(point, region) for x in operands))
