"""Limits, derivatives and Taylor expansions of values."""

from functools import partial
from typing import Literal, TypeAlias

from exactproc import guards
from exactproc.algebra import (
    cases,
    piecewise,
    reading,
    relations,
    sides,
    signs,
    truncations,
)
from exactproc.algebra.exact import scalars
from exactproc.algebra.exact.scalars import Point, Scalar
from exactproc.algebra.geometry import cells
from exactproc.algebra.geometry.regions import EVERYWHERE, NOWHERE, PlainRegion
from exactproc.algebra.outcomes import Infinite, Origin, Unknown
from exactproc.algebra.piecewise import Pieces
from exactproc.algebra.printing.powers import Centre
from exactproc.algebra.prover import limits, series, squeezing
from exactproc.algebra.prover.series import Approach
from exactproc.algebra.reals import forms
from exactproc.algebra.reals.forms import Function, Number
from exactproc.algebra.truncations import TaylorSeries
from exactproc.algebra.types import Assumption, NumberLike, ParameterLike
from exactproc.algebra.values import Value
from exactproc.errors import InputError

Direction: TypeAlias = Literal["+", "-"] | None

_NO_DERIVATIVE = Unknown("no derivative was established here")


def limit(
    x: NumberLike,
    parameter: ParameterLike,
    point: NumberLike,
    direction: Direction = None,
    assume: Assumption = None,
) -> Value:
    """The limit as a parameter tends to a point from inside the region.

    Parameters
    ----------
    x : formula or Value
    parameter : str or SymPy symbol
    point : number, formula, "oo" or "-oo"
        An algebraic number, or a rational function of the other parameters.
    direction : "+" or "-", optional
        From above or from below. Without one, both sides must agree where the region has both.
    assume : condition, optional

    Returns
    -------
    Value
        In the other parameters, which stay fixed. It may be ±∞.

    Examples
    --------
    >>> limit("p*log(p)", "p", 0)
    0
    >>> limit("n*log(1 + q/n)", "n", "oo", assume="n > 0, q > 0")
    q
    """
    value, approaches = sides.approaches(x, parameter, point, direction, assume)
    found, first = sides.studied(squeezing.limit, value, approaches), approaches[0]
    origin = Origin("limit", (value, first.name, Value.of(first.point), direction))
    return Value(found.region, found.pieces, origin)


def taylor(
    x: NumberLike,
    parameter: ParameterLike,
    point: NumberLike,
    degree: int,
    direction: Direction = None,
    assume: Assumption = None,
) -> TaylorSeries:
    """The expansion around a point, up to a power of the distance from it.

    It is the Taylor polynomial where there is one. At a singular point it may hold logarithms,
    square roots and negative powers of the distance, and is stated for one side only. The entropy
    rate and the excess entropy need no closed form at a point of no noise or of no signal.

    Parameters
    ----------
    x : formula or Value
    parameter, point, direction, assume
        As for `limit`.
    degree : int
        The highest power.

    Returns
    -------
    TaylorSeries
        Where not all its terms are established it is unknown, and its reason says how many are.

    Examples
    --------
    >>> taylor("-p*log(p) - (1 - p)*log(1 - p)", "p", 0, 2)
    (1 - log(p))*p - p^2/2
    >>> import exactproc as xp
    >>> taylor(xp.entropy_rate(xp.catalog.example_3_26()), "p", "1/4", 3)
    log(2) - 8*(p - 1/4)^2/3 + 64*(p - 1/4)^3/3

    References
    ----------
    Birch (1962); Zuk, Kanter and Domany (2005)
    """
    degree = guards.whole_number(degree, "the degree of an expansion", 0, series.MAX_TERMS // 2)
    value, approaches = sides.approaches(x, parameter, point, direction, assume)
    found = sides.studied(partial(truncations.truncated, degree), value, approaches)
    formulas = [y for _, y in found.pieces if not isinstance(y, Infinite | Unknown)]
    first, region = approaches[0], found.region.naming(value.region.names)
    if not all(truncations.is_polynomial(y, first.name) for y in formulas):
        region &= NOWHERE.beside(
            *(EVERYWHERE.where(a.distance, cells.POSITIVE) for a in approaches)
        )
    whole = Value.by_cases([(part & region, y) for part, y in found.pieces], region)
    centre = Centre(
        first.name, None if isinstance(first.point, Infinite) else first.point, first.side
    )
    return TaylorSeries.about(whole, centre, degree)


def derivative(
    x: NumberLike, parameter: ParameterLike, order: int = 1, assume: Assumption = None
) -> Value:
    """The derivative in a parameter. It is one-sided at an end of the region, and may be ±∞ there.

    Parameters
    ----------
    x : formula or Value
    parameter : str or SymPy symbol
    order : int
    assume : condition, optional

    Returns
    -------
    Value
        It is unknown at a corner or a jump. Without a closed form it is known only at the points
        of the region at which `taylor` has an expansion.

    Examples
    --------
    >>> slope = derivative("-p*log(p) - (1 - p)*log(1 - p)", "p", assume="0 <= p <= 1")
    >>> slope.subs(p="1/3"), slope.subs(p=0)
    (log(2), oo)
    """
    order = guards.whole_number(order, "the order of a derivative", 0, series.MAX_TERMS)
    given = value = reading.value(x, assume)
    name = reading.parameter_name(parameter, value.region.names)
    if limits.interior(value.region, name).is_empty:
        raise InputError(f"{name} cannot vary alone where {value.region}")
    for _ in range(order):
        value = _differentiated(value, name)
    if order < 2 or given.is_closed_form:
        return value
    pieces = value.pieces
    for part, y in _by_expansion(given, name, order):
        pieces = piecewise.overridden(pieces, part, y)
    return Value(value.region, piecewise.tidy(pieces, value.region))


def _both_sides(name: str, point: Scalar) -> list[Approach]:
    return [Approach(name, point, side, signs.sign) for side in (1, -1)]


def _by_expansion(value: Value, name: str, order: int) -> Pieces:
    """A higher derivative at each end of a case at which the value is known to be smooth."""
    found: Pieces = []
    study = partial(truncations.truncated, order, smooth=True)
    ends = (limits.boundaries(part, name) or [] for part, _ in value.pieces)
    for point in dict.fromkeys(point for points in ends for point in points):
        graph = value.region.where(scalars.parameter(name) - point, cells.ZERO)
        if graph.is_empty:
            continue
        near = sides.agreed(study, value.pieces, _both_sides(name, point)).pieces
        for region, y, height in piecewise.pairs([(graph & r, y) for r, y in near], value.pieces):
            if isinstance(y, Infinite | Unknown) or not truncations.is_polynomial(y, name):
                continue
            slope = y
            for _ in range(order):
                slope = forms.derivative(slope, name)
            continuous = relations.truth_on(region, y, "==", height)
            found += [(part, slope) for part, holds in continuous if holds is True]
    return found


def _differentiated(value: Value, name: str) -> Value:
    pieces: Pieces = []
    for region, x in value.pieces:
        if isinstance(x, Infinite | Unknown):
            pieces.append((region, x if isinstance(x, Unknown) else _NO_DERIVATIVE))
            continue
        inner = limits.interior(region, name)
        edge = region - inner
        for part, slope in cases.split(partial(_slope, x, name), inner):
            if slope is None or (isinstance(slope, Unknown) and forms.is_closed(x)):
                edge = edge.beside(part)
            else:
                pieces.append((part, slope))
        pieces += _by_definition(value, name, x, edge)
    return Value(value.region, piecewise.tidy(pieces, value.region))


def _slope(x: Number, name: str, point: Point) -> Number | None:
    """The derivative of the formula, or None on a stratum where that need not be the value's."""
    if name in point or any(name in scalars.parameters(y) for y in point.values()):
        return None
    x = signs.at(x, point)
    for atom in reversed(forms.atoms(x)):
        if (
            isinstance(atom, Function)
            and name in atom.parameters()
            and not signs.sign(atom.argument)
        ):
            return None
    return forms.derivative(x, name)


def _by_definition(value: Value, name: str, x: Number, edge: PlainRegion) -> Pieces:
    """The limit of the difference quotient, on a part where the parameter is not free to move."""
    found: Pieces = []
    t = scalars.parameter(name)
    for point in limits.boundaries(edge, name) or []:
        graph = edge.where(t - point, cells.ZERO)
        for base, height in piecewise.substitute([(graph, x)], {name: point}):
            if isinstance(height, Infinite | Unknown):
                continue
            quotients: Pieces = [
                (
                    part & base,
                    _NO_DERIVATIVE
                    if isinstance(y, Infinite | Unknown)
                    else (y - height) / (t - point),
                )
                for part, y in value.pieces
            ]
            slope = sides.agreed(squeezing.limit, quotients, _both_sides(name, point))
            found += [(graph & part, y) for part, y in slope.pieces]
            edge -= graph & slope.region
    return [(part, y) for part, y in [*found, (edge, _NO_DERIVATIVE)] if not part.is_empty]
