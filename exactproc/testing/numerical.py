"""A floating-point result, checked against a certified value."""

from math import inf
from numbers import Rational as AnyRational
from typing import Any

from exactproc import guards
from exactproc.algebra import reading
from exactproc.algebra.exact import scalars
from exactproc.algebra.exact.scalars import Rational
from exactproc.algebra.outcomes import Infinite
from exactproc.algebra.printing import decimals
from exactproc.algebra.reals import constants, forms, logarithms
from exactproc.errors import InputError, UndecidedError, excerpt

MAX_DIGITS = 10_000


def assert_close(result: Any, exact: Any, *, digits: int = 12, absolute: Any = 0) -> None:
    """Asserts that |result − exact| ≤ max(10^-digits · |exact|, absolute).

    `result` is a float, or a number of NumPy, mpmath or `decimal`, and counts with all its bits.
    `exact` is a Value without parameters, or text. If its certified bounds are too wide to
    settle the question, this raises `UndecidedError`.

    >>> import math
    >>> assert_close(math.log(2), "log(2)", digits=15)
    >>> assert_close(0.6931, "log(2)")
    Traceback (most recent call last):
    AssertionError: 0.6931 is off by 4.7e-5: log(2) is 0.69314718055995, and 6.9e-13 is allowed
    """
    __tracebackhide__ = True  # pytest then points at the caller
    digits = guards.whole_number(digits, "digits", 0, MAX_DIGITS, "compare fewer")
    value = reading.value(exact)
    x, given, least = value.constant(), _exactly(result), _exactly(absolute)
    if least is None or least < 0:
        raise InputError(f"absolute must be a finite number, 0 or more, not {excerpt(absolute)}")
    if isinstance(x, Infinite) or given is None:
        if not isinstance(x, Infinite) or result != x.sign * inf:
            raise AssertionError(f"{result} is not close to {value}")
        return
    if logarithms.vanishes(x):
        x = scalars.ZERO
    relative = Rational(1, 10**digits)
    places = [digits + 3, digits + 10, 2 * digits + 40]
    for each in places + [digits + 400, digits + 20_000] * forms.is_closed(x):
        lower, upper = constants.bounds(x, each)
        sizes = max(lower, -upper, scalars.ZERO), max(-lower, upper)
        surely, at_most = (max(size * relative, least) for size in sizes)
        if max(given - lower, upper - given) <= surely:
            return
        if (error := max(lower - given, given - upper)) > at_most:
            off, allowed = (decimals.formatted(y, ".1e") for y in (error, at_most))
            raise AssertionError(
                f"{result} is off by {off}: {_described(value, lower, upper, digits)}, "
                + (f"and {allowed} is allowed" if x or least else "so give absolute= a tolerance")
            )
    raise UndecidedError(
        f"the value is only known to lie in {decimals.interval(lower, upper)}, "
        f"which cannot confirm {digits} digits of {result} (ask for fewer)"
    )


def _described(value: Any, lower: Rational, upper: Rational, digits: int) -> str:
    if not value.is_closed_form:
        return f"the value lies in {decimals.interval(lower, upper)}"
    text = str(value)
    return f"{text if len(text) <= 60 else 'the value'} is {value:.{digits + 2}g}"


def _exactly(x: Any) -> Rational | None:
    """The rational that a number is, without rounding; None if it is infinite or nan."""
    if hasattr(x, "_mpf_"):
        sign, mantissa, exponent, _ = x._mpf_
        if not mantissa and exponent:
            return None
        return Rational(2) ** int(exponent) * int(-mantissa if sign else mantissa)
    if isinstance(x, AnyRational):
        return Rational(int(x.numerator), int(x.denominator))
    if not hasattr(x, "as_integer_ratio"):
        raise InputError(f"{excerpt(x)} is not a float, or a number of NumPy, mpmath or decimal")
    try:
        return Rational(*x.as_integer_ratio())
    except (OverflowError, ValueError):
        return None
