"""The values among which a closed form in one parameter has its supremum."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from exactproc.algebra.exact import scalars
from exactproc.algebra.exact.scalars import Point
from exactproc.algebra.geometry.lines import WHOLE, Line, RealInterval, between
from exactproc.algebra.outcomes import Infinite
from exactproc.algebra.prover import factoring, rolle
from exactproc.algebra.prover.series import Approach
from exactproc.algebra.reals import balls, constants, forms
from exactproc.algebra.reals.balls import Ball
from exactproc.algebra.reals.forms import Box, Enclosure, Form, Number
from exactproc.errors import UndecidedError

MAX_WRITTEN_SIZE = 100
"""A longer formula is not written out at a point that has no closed form."""


@dataclass(frozen=True)
class Height(Enclosure):
    """The value of a closed form at a point that is known through balls."""

    function: Number
    name: str
    point: Form

    sign_bits = 2**10

    def label(self) -> str:
        return "extreme value"

    def parameters(self) -> frozenset[str]:
        return frozenset()

    def substitute(self, point: Point) -> Number:
        return self**1

    def ball(self, box: Box) -> Ball:
        with balls.precision(balls.working_precision() + self._guard_bits):
            return forms.ball(self.function, {self.name: forms.ball(self.point)})

    @cached_property
    def _guard_bits(self) -> int:
        """About what the terms of its polynomials may cancel."""
        degrees = (scalars.degree(c, self.name) for c in forms.terms(self.function).values())
        return 64 + 4 * max(degrees)


class Peak(NamedTuple):
    """A value or a limit of a function, and where it is taken. A limit is taken nowhere."""

    height: Number | Infinite
    line: Line


def peaks(x: Number, name: str, line: Line) -> Iterator[Peak]:
    """On each interval on which the derivative keeps its sign, the higher end."""
    if name not in forms.parameters(x):
        yield Peak(x, line)
        return
    for sign, part in rolle.table(forms.derivative(x, name), name, line).items():
        for span in part.spans:
            if span.is_point:
                yield _at(x, name, span.lower)
            elif sign is None:
                raise UndecidedError("the sign of the derivative could not be established")
            elif not sign:
                middle = between(span.lower, span.upper)
                yield Peak(_at(x, name, middle).height, Line.spanning(span))
            elif span.upper_closed if sign > 0 else span.lower_closed:
                yield _at(x, name, span.upper if sign > 0 else span.lower)
            else:
                yield Peak(_towards(x, name, span, sign), ~WHOLE)


def _at(x: Number, name: str, point: Number | None) -> Peak:
    assert point is not None
    line = Line((point,), (False, True, False))
    if isinstance(point, Form) and not forms.is_closed(point) and forms.size(x) > MAX_WRITTEN_SIZE:
        return Peak(Height(x, name, point) ** 1, line)
    try:
        height = factoring.replaced(x, {name: point}, {})
    except ZeroDivisionError:
        raise UndecidedError("the formula could not be evaluated at a special value") from None
    return Peak(height, line)


def _towards(x: Number, name: str, span: RealInterval, side: int) -> Number | Infinite:
    """The limit at the upper (side 1) or the lower end of an interval."""
    end = span.upper if side > 0 else span.lower
    if not isinstance(end, Form):
        return Approach(name, Infinite(side) if end is None else end, -side, constants.sign).limit(
            x
        )
    height = _at(x, name, end).height
    assert not isinstance(height, Infinite)
    constants.bounds(height, 3)  # raises unless the formula is finite, and so continuous, there
    return height
