"""The doors through which users' numbers, regions and points enter."""

import math
from collections.abc import Collection, Iterable
from functools import partial

from exactproc.algebra import piecewise
from exactproc.algebra.exact import scalars
from exactproc.algebra.exact.scalars import Rational
from exactproc.algebra.geometry import regions
from exactproc.algebra.geometry.regions import PlainRegion
from exactproc.algebra.language import operands
from exactproc.algebra.language.operands import (
    Entry,
    NotRational,
    as_declared,
    assignment,
    entry,
    is_number,
    names,
    parameter_name,
)
from exactproc.algebra.outcomes import Infinite, Unknown
from exactproc.algebra.reals import forms
from exactproc.algebra.reals.forms import Number
from exactproc.algebra.types import Assumption, Condition, NumberLike
from exactproc.algebra.values import EVERYWHERE, Region, Value
from exactproc.errors import InputError

__all__ = [
    "Entry",
    "NotRational",
    "as_declared",
    "assignment",
    "entry",
    "in_base",
    "is_number",
    "log",
    "names",
    "on_region",
    "parameter_name",
    "possibly_empty_region",
    "region",
    "sqrt",
    "value",
    "values",
]


def value(x: NumberLike, assume: Assumption = None) -> Value:
    """Reads a number or a formula as an exact `Value`.

    Parameters
    ----------
    x : str, int, Fraction, Decimal, float, SymPy expression or Value
        Text is read by exactproc's own grammar, and is never evaluated. A float that is very close
        to a simple fraction is read as that fraction.
    assume : str, Region, SymPy Boolean or a list of these, optional
        Conditions on the parameters, such as "0 < p < 1". A parameter without a condition takes
        every value at which the formula makes sense.

    Returns
    -------
    Value

    Raises
    ------
    InputError
        If `x` cannot be read, or has no value somewhere in the assumed range.

    Examples
    --------
    >>> value("log(p)").region
    p > 0
    >>> value("(1 - p^2)/(1 + p)", assume="0 < p < 1")
    1 - p
    """
    return Value.like(operands.value(x, assume))


def values(items: Iterable[NumberLike], assume: Assumption = None) -> list[Value]:
    """Several numbers as values on their common region."""
    return [Value.like(x) for x in operands.values(items, assume)]


def on_region(x: NumberLike, context: PlainRegion) -> Value:
    """A number as a value on `context`, or on as much of it as its free parameters allow."""
    return Value.like(operands.on_region(x, context))


def region(assume: Assumption = None, known: Collection[str] = ()) -> Region:
    """Reads conditions on parameters as a `Region`.

    Parameters
    ----------
    assume : str, Region, SymPy Boolean or a list of these, optional
        Conditions that all hold. In text, comparisons chain, `and` binds tighter than `or`, and a
        comma means "and" and binds loosest.
    known : collection of str, optional
        Names that are parameters elsewhere, so that "p(1 - q)" is read as a product.

    Returns
    -------
    Region

    Raises
    ------
    InputError
        If the conditions cannot be read, or no point satisfies them.

    Examples
    --------
    >>> region("p^2 <= 1/4, p > 0")
    0 < p <= 1/2
    """
    found = operands.region(assume, known)
    return EVERYWHERE if found is regions.EVERYWHERE else Region.of(found)


def possibly_empty_region(condition: Condition, known: Collection[str] = ()) -> Region:
    """Where one condition holds."""
    return Region.of(operands.possibly_empty_region(condition, known))


def log(x: NumberLike, base: NumberLike | None = None) -> Value:
    """The logarithm, which is −∞ at zero.

    Parameters
    ----------
    x : number, text or Value
    base : number, optional
        A constant above 1. By default the logarithm is natural.

    Returns
    -------
    Value

    Examples
    --------
    >>> log(8, base=2)
    3
    >>> p = value("p", assume="0 <= p <= 1")
    >>> (p * log(p)).subs(p=0)
    0
    """
    return in_base(value(x).mapped(piecewise.log).settled("the logarithm"), base)


def sqrt(x: NumberLike) -> Value:
    """The non-negative square root.

    Parameters
    ----------
    x : number, text or Value

    Returns
    -------
    Value
        It is by cases where a square factor changes its sign.

    Examples
    --------
    >>> sqrt(8)
    2*sqrt(2)
    >>> sqrt("p^2").subs(p=-3)
    3
    """
    return value(x).raised(Rational(1, 2)).settled("the square root")


def in_base(nats: Value, base: NumberLike | None) -> Value:
    """A quantity in nats, converted to logarithms of another base. None or e keeps nats."""
    if base is None or str(base) in ("e", "E", str(math.e)):
        return nats
    unit = entry(base).scalar
    if scalars.parameters(unit) or scalars.sign(unit - 1) <= 0:
        raise InputError(f"the base of a logarithm must be a number above 1, not {base}")
    converted = Value.lazily(partial(_scaled, 1 / forms.log(unit)), nats)
    origin = nats.origin and nats.origin._replace(base=unit)
    return converted.with_origin(origin)


def _scaled(factor: Number, x: Value) -> Value:
    """Times a positive constant, which leaves the cases as they are."""
    pieces = [(r, y if isinstance(y, Infinite | Unknown) else y * factor) for r, y in x.pieces]
    return Value(x.region, pieces)
