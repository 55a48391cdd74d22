"""Ball arithmetic for certified numerics: Arb's types, and the few operations they lack.

Every ball contains the number that it stands for. The working precision decides only how wide
it is, so a computation at too low a precision is useless but never wrong.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

from flint import arb, arb_mat, ctx

from exactproc.algebra.exact import scalars
from exactproc.algebra.exact.precisions import precision as precision
from exactproc.algebra.exact.scalars import Scalar

Ball: TypeAlias = arb
BallMatrix: TypeAlias = arb_mat

ZERO = Ball(0)
ONE = Ball(1)


def working_precision() -> int:
    """The number of bits to which results are now rounded."""
    return int(ctx.prec)


def matrix(rows: Sequence[Mapping[int, Scalar]], columns: int) -> BallMatrix:
    """An exact matrix, enclosed at the working precision."""
    result = BallMatrix(len(rows), columns)
    for i, row in enumerate(rows):
        for j, x in row.items():
            result[i, j] = scalars.ball(x)
    return result


def identity(size: int) -> BallMatrix:
    """The identity matrix."""
    return BallMatrix([[int(i == j) for j in range(size)] for i in range(size)])


def total(terms: Iterable[Ball]) -> Ball:
    """The sum of balls."""
    return sum(terms, ZERO)


def around(middle: Ball, error: Ball) -> Ball:
    """The numbers that differ from `middle` by at most `error`."""
    return middle + Ball(0, error.abs_upper())


WIDE = Ball(2**10)
"""Past this radius, rounding it would take digits from the end that is worth knowing."""


def between(lower: Ball, upper: Ball) -> Ball:
    """The numbers from the lower end of one ball to the upper end of another."""
    ball = lower.union(upper)
    if not (ball.is_finite() and ball.rad() > WIDE):
        return ball
    # A radius has 30 bits, so the ball is moved until its end nearer to zero is exact again.
    with precision(magnitude(ball) + 128):
        least = (lower.lower().min(upper.lower()) * 2**64).lower().floor() / 2**64
        most = (lower.upper().max(upper.upper()) * 2**64).upper().ceil() / 2**64
        ball = least.union(most)
        moved = ball + (least - ball.lower() if abs(least) < abs(most) else most - ball.upper())
        return moved if moved.contains(least) and moved.contains(most) else ball


def packed(x: Ball) -> tuple[tuple[int, int], ...]:
    """The middle and the radius of a finite ball, as integers that can be pickled."""
    return tuple((int(m), int(e)) for m, e in (x.mid().man_exp(), x.rad().man_exp()))


def root(x: Ball) -> Ball:
    """The square root of a number known not to be negative."""
    return x.nonnegative_part().sqrt()


def information(x: Ball) -> Ball:
    """−x log x for a number known not to be negative, with 0 log 0 = 0."""
    if x > ZERO:
        return -x * x.log()
    top = x.abs_upper()
    if top.is_zero():
        return ZERO
    # The function rises up to 1/e, and is nowhere above that; past 1 it falls below 0.
    if 3 * top < ONE:
        return ZERO.union(-top * top.log())
    return (ONE / 2).union(-top * top)


def entropy(masses: Sequence[Ball]) -> Ball:
    """The total mass times the entropy of the normalised masses.

    In this form entropy is homogeneous, and grows with each mass.
    """
    return total(map(information, masses)) - information(total(masses))


def magnitude(x: Ball) -> int:
    """An integer n with |x| < 2^n, the least one unless x is zero or not finite."""
    if x.is_zero() or not x.is_finite():
        return -(2**30) if x.is_zero() else 2**30
    mantissa, exponent = x.abs_upper().man_exp()
    return int(mantissa.bit_length() + exponent)


def accuracy(x: Ball) -> int:
    """A number of bits n such that the ball is less than 2^-n wide."""
    return -1 - magnitude(x.rad()) if x.is_finite() else -(2**30)


def meet(known: Ball, other: Ball) -> Ball:
    """What two enclosures of one number say together, whatever the working precision."""
    if not other.is_finite():
        return known
    with precision(max(known.bits(), other.bits(), 64)):
        common = known.intersection(other)
        if common.is_finite() and common.rad() > WIDE:
            return between(known.lower().max(other.lower()), known.upper().min(other.upper()))
        return min(known, other, common, key=Ball.rad)
