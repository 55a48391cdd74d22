"""The first terms of an expansion, as a closed form and as a value that knows its powers."""

from contextlib import suppress
from typing import Self

from exactproc import guards
from exactproc.algebra import piecewise
from exactproc.algebra.exact import scalars
from exactproc.algebra.exact.scalars import ONE, ZERO, Rational
from exactproc.algebra.geometry.regions import PlainRegion
from exactproc.algebra.language import operands
from exactproc.algebra.outcomes import Infinite, Unknown
from exactproc.algebra.piecewise import Pieces
from exactproc.algebra.printing import powers
from exactproc.algebra.printing.powers import Centre
from exactproc.algebra.prover import factoring, squeezing
from exactproc.algebra.prover.series import Approach, ShortExpansionError
from exactproc.algebra.reals import forms
from exactproc.algebra.reals.forms import Number
from exactproc.algebra.types import NumberLike, Substitution
from exactproc.algebra.values import Value
from exactproc.errors import InputError, UndecidedError


class TaylorSeries(Value):
    """What `taylor` returns: a `Value` that is written by powers, and gives their coefficients.

    Examples
    --------
    >>> import exactproc as xp
    >>> series = xp.taylor("log(q + p)", "p", 0, 2, assume="p >= 0, q > 0")
    >>> series
    log(q) + p/q - p^2/(2*q^2)
    >>> series.coefficient(2)
    -1/(2*q^2)
    """

    degree: int = 0
    """The highest power that it establishes."""

    @classmethod
    def about(cls, value: Value, centre: Centre, degree: int) -> "TaylorSeries":
        """A value that is known to be a sum of powers of the distance from the centre."""
        series = cls(value.region, value.pieces)
        series.centre, series.degree = centre, degree
        return series

    @property
    def powers(self) -> list[int]:
        """The powers that have a term in some case, ascending."""
        formulas = [x for _, x in self.pieces if not isinstance(x, Infinite | Unknown)]
        return sorted({k for x in formulas for k in powers.coefficients(x, self._centre)})

    @property
    def _centre(self) -> Centre:
        if self.centre is None:
            raise InputError("this value was computed from an expansion: call taylor on it again")
        return self.centre._replace(side=1)

    def coefficient(self, power: int) -> Value:
        """The coefficient of (x − point)^power, or at infinity that of x^−power.

        Parameters
        ----------
        power : int
            At most the degree of the expansion.

        Returns
        -------
        Value
            In the other parameters. It keeps any logarithm or square root of the distance.
        """
        centre = self._centre
        if (power := guards.whole_number(power, "a power", -(2**20))) > self.degree:
            raise InputError(f"the expansion has degree {self.degree}: ask taylor for a higher one")
        pieces: Pieces = [
            (
                part,
                x
                if isinstance(x, Infinite | Unknown)
                else powers.coefficients(x, centre).get(power, ZERO),
            )
            for part, x in self.pieces
        ]
        return Value(self.region, piecewise.tidy(pieces, self.region))

    def restricted(self, region: PlainRegion) -> Self:
        found = super().restricted(region)
        found.centre, found.degree = self.centre, self.degree
        return found

    def subs(self, /, *given: Substitution, **named: NumberLike) -> Value:
        """As for any value. With numbers for other parameters, the result is still a series."""
        found, centre = super().subs(*given, **named), self.centre
        point, transcendental, _ = operands.assignment(self.region, given, named)
        values = {**point, **transcendental}
        if centre is None or centre.name in values or any(map(forms.parameters, values.values())):
            return found
        if centre.point is not None:
            if scalars.parameters(centre.point) & transcendental.keys():
                return found
            centre = centre._replace(point=scalars.substitute(centre.point, point))
        return TaylorSeries.about(found, centre, self.degree)


def truncated(degree: int, x: Number, approach: Approach, *, smooth: bool = False) -> Number:
    """The first terms of the expansion, as a closed form in the parameter itself."""
    try:
        terms = approach.expansion(x, Rational(degree), smooth=smooth)
    except ShortExpansionError as short:
        # A limit is the term of order zero, and may be known where no power bounds the rest.
        if short.order > 0 or smooth or (end := _finite_limit(x, approach)) is None:
            raise
        if degree:
            raise ShortExpansionError(ONE, short.obstacle) from None
        return end
    distance, slow = approach.distance, approach.slow.name
    logarithm = forms.log(distance)
    parts = []
    for exponent, coefficient in terms.items():
        if exponent.q > 2 or any(slow in atom.parameters() for atom in forms.atoms(coefficient)):
            raise UndecidedError("the expansion needs more than logarithms and half powers")
        power = (distance if exponent.q == 1 else forms.sqrt(distance)) ** int(exponent.p)
        for monomial, c in forms.terms(coefficient).items():
            c = scalars.substitute(c, {slow: -1 / scalars.parameter(slow)})
            top, bottom = (
                factoring.composed(part, {slow: logarithm})
                for part in (scalars.numerator(c), scalars.denominator(c))
            )
            parts.append(forms.total([forms.Form({monomial: ONE})]) * top / bottom * power)
    return forms.total(parts)


def _finite_limit(x: Number, approach: Approach) -> Number | None:
    with suppress(UndecidedError):
        if not isinstance(end := squeezing.limit(x, approach), Infinite):
            return end
    return None


def is_polynomial(x: Number, name: str) -> bool:
    """Whether a parameter stands in no function and no denominator."""
    inside = [atom.parameters() for atom in forms.atoms(x)]
    below = [scalars.parameters(scalars.denominator(c)) for c in forms.terms(x).values()]
    return not any(name in names for names in inside + below)
