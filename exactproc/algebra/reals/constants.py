"""Signs and digits of numbers without parameters, certified by ball arithmetic."""

from collections.abc import Iterator

from flint import arb, fmpq

from exactproc.algebra.exact import scalars, sizes
from exactproc.algebra.exact.precisions import precision
from exactproc.algebra.reals import forms, logarithms
from exactproc.algebra.reals.balls import WIDE, between
from exactproc.algebra.reals.forms import Form, Number
from exactproc.errors import LimitError, UndecidedError

MAX_BITS = 2**20
MAX_DIGITS = (MAX_BITS - 10) * 3 // 10
"""The most digits that may be asked for. One more still fits in so many bits."""
"""The highest precision at which a closed form is evaluated."""

FIRST_ENCLOSURE_BITS = 512
"""Steps cost more at high precision, so an enclosure gets more only while it gains by it."""


def balls(x: Number, bits: int, limit: int = MAX_BITS) -> Iterator[arb]:
    """Ever tighter enclosures, until the limit is passed or an enclosure's budget is spent."""
    closed = forms.is_closed(x)
    previous, bits = None, bits if closed else min(bits, FIRST_ENCLOSURE_BITS)
    while bits <= limit:
        with precision(bits):
            ball = forms.ball(x)
            if not closed and ball.is_finite() and ball.rad() > WIDE:
                ball = _end_by_end(x)
        yield ball
        if not closed and previous is not None and not 2 * ball.rad() < previous.rad():
            return
        previous, bits = ball, 2 * bits if closed else bits + max(24, bits // 3)


def _end_by_end(x: Number) -> arb:
    """The lower ends of the terms added up apart from the upper ones, which may be vast."""
    lower = upper = arb(0)
    for monomial, coefficient in forms.terms(x).items():
        ends = [scalars.ball(coefficient)]
        for atom, exponent in monomial:
            factor = atom.ball({}) if exponent == 1 else forms.ball(atom**exponent)
            ends = [end * side for end in ends for side in (factor.lower(), factor.upper())]
            ends = [min(end.lower() for end in ends), max(end.upper() for end in ends)]
        lower, upper = lower + ends[0], upper + ends[-1]
    return between(lower, upper)


def sign(x: Number) -> int:
    """-1, 0 or 1. Raises UndecidedError if neither a ball nor an identity settles it."""
    if not isinstance(x, Form):
        return scalars.sign(x)
    limits = [atom.sign_bits for atom in forms.atoms(x) if isinstance(atom, forms.Enclosure)]
    search = balls(x, 16, min(limits)) if limits else balls(x, 64, MAX_BITS // 8)
    for attempt, ball in enumerate(search):
        if ball > 0 or ball < 0:
            return 1 if ball > 0 else -1
        if attempt == 0 and _is_zero(x):
            return 0
    raise UndecidedError("two numbers agree to every digit computed, but no identity was found")


def _is_zero(x: Number) -> bool:
    enclosures = (atom for atom in forms.atoms(x) if isinstance(atom, forms.Enclosure))
    return logarithms.vanishes(x) or any(atom.annuls(x) for atom in enclosures)


def compare(a: Number, b: Number) -> int:
    """The sign of a − b."""
    if isinstance(a, Form) or isinstance(b, Form):
        return sign(a - b)
    return scalars.compare(a, b)


def ends(ball: arb) -> tuple[fmpq, fmpq]:
    """The exact ends of a finite ball."""
    for part in (ball.mid(), ball.rad()):
        sizes.require(abs(int(part.man_exp()[1])), "the number")
    middle, radius = ball.mid().fmpq(), ball.rad().fmpq()
    return middle - radius, middle + radius


def bounds(x: Number, digits: int) -> tuple[fmpq, fmpq]:
    """Rationals around `x`, at most 10^-digits apart unless an enclosure's budget ends first."""
    if isinstance(x, fmpq):
        return x, x
    best = None
    for ball in balls(x, _bits(digits)):
        if ball.is_finite():
            lower, upper = ends(ball)
            best = (max(lower, best[0]), min(upper, best[1])) if best else (lower, upper)
            if (best[1] - best[0]) * fmpq(10) ** max(digits, -MAX_BITS) <= 1:
                break
    if best is None:
        raise UndecidedError("no finite bounds were found")
    return best


def significant(x: Number, digits: int) -> fmpq:
    """A rational that agrees with `x` to that many significant digits."""
    bits, reached = _bits(digits), 0
    if isinstance(x, fmpq):
        return x
    for attempt, ball in enumerate(balls(x, bits)):
        if ball.is_finite() and not ball.contains(0):
            lower, upper = ends(ball)
            if (upper - lower) * 10**digits <= min(abs(lower), abs(upper)):
                return (lower + upper) / 2
            reached = max(reached, ball.rel_accuracy_bits() * 3 // 10)
        elif attempt == 0 and _is_zero(x):
            return fmpq(0)
    raise LimitError(
        f"only {reached} of {digits} significant digits could be certified within the budget "
        "(use .bounds(), ask for fewer digits, or raise the measure's budget=)"
    )


def narrowest(x: Number, digits: int, floor: fmpq) -> tuple[fmpq, fmpq] | None:
    """Bounds that share that many significant digits or are within `floor` of each other.

    They are wider if a budget ends first, and None if no ball was finite.
    """
    if isinstance(x, fmpq):
        return x, x
    best = None
    for attempt, ball in enumerate(balls(x, _bits(digits))):
        if attempt == 0 and ball.contains(0) and _is_zero(x):
            return fmpq(0), fmpq(0)
        if ball.is_finite():
            lower, upper = ends(ball)
            best = (max(lower, best[0]), min(upper, best[1])) if best else (lower, upper)
            if best[1] - best[0] <= max(floor, min(map(abs, best)) / 10**digits):
                break
    return best


def _bits(digits: int) -> int:
    return max(digits, 0) * 10 // 3 + 10
