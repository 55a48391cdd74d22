"""Decimals of which every digit is certified."""

import math
import re
import sys
from contextlib import suppress
from dataclasses import dataclass
from decimal import MAX_EMAX, MIN_EMIN, ROUND_HALF_EVEN, Context, Decimal, localcontext
from fractions import Fraction

from flint import arb, fmpq, fmpz

from exactproc import guards
from exactproc.algebra.exact import scalars
from exactproc.algebra.exact.scalars import Point
from exactproc.algebra.outcomes import Infinite
from exactproc.algebra.printing import collecting
from exactproc.algebra.prover import factoring
from exactproc.algebra.reals import constants, forms
from exactproc.algebra.reals.forms import Atom, Box, Enclosure, Form, Number
from exactproc.errors import InputError, LimitError, UndecidedError

SHOWN_PLACES = 10
"""How many decimal places are asked of an enclosure that is printed."""

MAX_PLACES = 100_000

FLOAT_DIGITS = 17
LEAST_FLOAT_DIGITS = 12
"""How many significant digits are asked of an enclosure for a float, and how many must come."""

_LARGEST = Fraction(sys.float_info.max)
_NEGLIGIBLE = fmpq(1, 2**1140)
"""Far below the gap between any two floats."""

_SPECIFICATION = re.compile(r"(?P<layout>.*?)(?:\.(?P<precision>[0-9]{1,99}))?(?P<kind>[eEfFgG%])")


def asked_places(n: object) -> int:
    """A number of decimal places that the user asks for."""
    return guards.whole_number(n, "the number of places", 0, MAX_PLACES, "ask for fewer digits")


def formatted(x: Number | Infinite, specification: str) -> str:
    """A constant in a format such as ".6f", "10.3e" or ".1%", rounded to nearest.

    An exact tie goes to the even neighbour. Raises LimitError if the rounding is not settled.
    """
    if not (parts := _SPECIFICATION.fullmatch(specification)):
        raise InputError(f"{specification!r} is not a format for decimals, such as '.6f' or '.3e'")
    precision, kind = asked_places(int(parts["precision"] or 6)), parts["kind"]
    for width in re.findall("[0-9]+", parts["layout"]):
        guards.require("the width of a format", int(width[-20:]), MAX_PLACES, "ask for less")
    specification = f"{parts['layout']}.{precision}{kind}"
    if isinstance(x, Infinite):
        return format(x.sign * float("inf"), specification)
    if isinstance(x, Form) and (scalar := collecting.hidden_scalar(x)) is not None:
        x = scalar
    if not x:
        return format(0.0, specification)
    digits = precision + {"%": 2, "e": 1, "E": 1}.get(kind, 0)
    relative = kind not in "fF%"
    lower, upper = _bounds(x, digits + (3 if forms.is_closed(x) else 1), relative)
    if lower == upper:
        return _rounded(lower, specification, digits)
    plain = f".{precision}{kind}"
    below, above = (_read(_rounded(end, plain, digits)) for end in (lower, upper))
    if below == above:
        return _rounded((lower + upper) / 2, specification, digits)
    # The bounds lie on both sides of a tie. If of only one, the side that `x` is on decides.
    tie, side = (below + above) / 2, None
    with suppress(UndecidedError):
        if relative or (above - below) * fmpz(10) ** digits == 1:
            side = constants.sign(x - tie)
    if side is None:
        raise LimitError(
            f"the value is only known to lie in {interval(lower, upper)}, which does not settle "
            "its rounding: ask for fewer digits, or use .estimate() or .bounds()"
        )
    return _rounded((lower, tie, upper)[side + 1], specification, digits)


def _read(text: str) -> fmpq:
    number = Fraction(Decimal(text.rstrip("%"))) / (100 if text.endswith("%") else 1)
    return fmpq(number.numerator, number.denominator)


def _bounds(x: Number, digits: int, relative: bool) -> tuple[fmpq, fmpq]:
    """Relative bounds always reach their digits. Others are wider if a budget ends."""
    if isinstance(x, fmpq) and x.height_bits() > 1024:  # its own digits would be slow to convert
        zeros = max(int(x.q.bit_length() - x.p.bit_length()), 0) if relative else 0
        scale = fmpz(2) ** (4 * digits + zeros + 8)
        return fmpq((x * scale).floor(), scale), fmpq((x * scale).ceil(), scale)
    if not relative or isinstance(x, fmpq):
        return constants.bounds(x, digits)
    near = constants.significant(x, digits)
    error = abs(near) / fmpz(10) ** digits
    return near - error, near + error


def _rounded(x: fmpq, specification: str, digits: int) -> str:
    # Enough digits that the division cannot move a fraction onto a tie or across one.
    precision = digits + int(x.p.bit_length() + x.q.bit_length()) + 5
    with localcontext(Context(precision, ROUND_HALF_EVEN, MIN_EMIN, MAX_EMAX)):
        try:
            text = format(Decimal(str(x.p)) / Decimal(str(x.q)), specification)
        except ValueError:
            raise InputError(f"{specification!r} is not a format for decimals") from None
    if x < 0 and not re.search("[1-9]", text):  # no "-0.00"
        return format(0.0, specification)
    return text


def estimate(x: Number) -> tuple[float, float]:
    """Floats (middle, radius) such that `x` is certainly within the radius of the middle."""
    if (bounds := constants.narrowest(x, FLOAT_DIGITS, _NEGLIGIBLE)) is None:
        return 0.0, math.inf
    lower, upper = map(scalars.fraction, bounds)
    middle = float(max(-_LARGEST, min((lower + upper) / 2, _LARGEST)))
    error = max(upper - Fraction(middle), Fraction(middle) - lower)
    radius = float(min(error, _LARGEST))
    return middle, radius if radius >= error else math.nextafter(radius, math.inf)


def nearest_float(x: Number) -> float:
    """The float nearest to a closed form, or one with `LEAST_FLOAT_DIGITS` of an enclosure."""
    closed = forms.is_closed(x)
    if (bounds := constants.narrowest(x, 30 if closed else FLOAT_DIGITS, _NEGLIGIBLE)) is None:
        raise LimitError("no finite bounds were found within the budget: use .estimate()")
    lower, upper = map(scalars.fraction, bounds)
    if (size := min(abs(lower), abs(upper))) > _LARGEST:
        raise LimitError("the value is outside the range of floats: use .evalf() or .bounds()")
    if bounds[1] - bounds[0] > _NEGLIGIBLE and (upper - lower) * 10**LEAST_FLOAT_DIGITS > size:
        raise LimitError(
            f"a float needs {LEAST_FLOAT_DIGITS} certified digits, and the value is only known to "
            f"lie in {interval(*bounds)}: use .estimate(), or raise the measure's budget="
        )
    below, above = (float(max(-_LARGEST, min(end, _LARGEST))) for end in (lower, upper))
    if not closed or below == above:
        return float((lower + upper) / 2) if below or above else 0.0
    tie = (Fraction(below) + Fraction(above)) / 2
    return (below, float(tie), above)[constants.sign(x - fmpq(*tie.as_integer_ratio())) + 1]


def _fixed(scaled: fmpz, places: int) -> str:
    digits = str(abs(scaled)).rjust(places + 1, "0")
    return f"{'-' if scaled < 0 else ''}{digits[:-places]}.{digits[-places:]}"


def interval(lower: fmpq, upper: fmpq) -> str:
    """Two bounds, rounded outwards to a few digits past the first in which they differ."""
    places = 3
    while places < MAX_PLACES and 0 < (upper - lower) * fmpz(10) ** places < 10:
        places += 1
    scale = fmpz(10) ** places
    return f"[{_fixed((lower * scale).floor(), places)}, {_fixed((upper * scale).ceil(), places)}]"


@dataclass(frozen=True)
class _Glance(Enclosure):
    """A constant enclosure, of which only quick balls are asked."""

    enclosure: Enclosure

    def label(self) -> str:
        return self.enclosure.label()

    def parameters(self) -> frozenset[str]:
        return frozenset()

    def substitute(self, point: Point) -> Number:
        return self**1

    def ball(self, box: Box) -> arb:
        return self.enclosure.glance()


def at_a_glance(x: Number) -> Number:
    """The same constant, with enclosures that spend only a little of their budgets."""
    glances: dict[Atom, Number] = {
        atom: _Glance(atom) ** 1 for atom in forms.atoms(x) if isinstance(atom, Enclosure)
    }
    return factoring.replaced(x, {}, glances)


def first_look(x: Number, places: int, tolerance: float) -> Number:
    """`x` at a glance, unless that leaves bounds further apart than the tolerance."""
    glance = at_a_glance(x)
    if tolerance < math.inf:
        try:
            lower, upper = constants.bounds(glance, places + 1)
        except UndecidedError:
            return x
        if scalars.fraction(upper - lower) > tolerance:
            return x
    return glance


def enclosure(x: Number) -> tuple[str, int | None]:
    """A decimal within 10^-places of a constant, and `places`; or a wide interval, and None."""
    lower, upper = constants.bounds(at_a_glance(x), SHOWN_PLACES)
    for places in range(SHOWN_PLACES, 3, -1):
        scale = fmpz(10) ** places
        if (upper - lower) * scale <= 1:
            return _fixed(((lower + upper) / 2 * scale + fmpq(1, 2)).floor(), places), places
    return interval(lower, upper), None


def leading_digits(x: Number) -> str:
    """The start of a constant's decimal expansion, as far as both its bounds agree on it."""
    lower, upper = constants.bounds(x, 3 * SHOWN_PLACES)
    size = min(abs(lower), abs(upper))
    zeros = next((k for k in range(2 * SHOWN_PLACES) if size * 10 ** (k + 1) >= 1), 0)
    for places in range(SHOWN_PLACES + zeros, 0, -1):
        a, b = ((abs(end) * 10**places).floor() for end in (lower, upper))
        if a == b:
            return "-" * (upper < 0) + _fixed(a, places)
    return ""
