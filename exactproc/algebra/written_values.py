"""The ways out of a `Value`: certified digits, text, LaTeX and SymPy."""

import math
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from exactproc import guards
from exactproc.algebra import printing
from exactproc.algebra.deferred_values import DeferredValue
from exactproc.algebra.exact import scalars
from exactproc.algebra.exact.scalars import Rational
from exactproc.algebra.outcomes import Infinite
from exactproc.algebra.printing import decimals
from exactproc.algebra.reals import constants, logarithms
from exactproc.algebra.reals.forms import Number
from exactproc.errors import InputError, LimitError

if TYPE_CHECKING:
    import mpmath
    import sympy


class WrittenValue(DeferredValue):
    """The methods of `Value` that write it out or turn it into another kind of number."""

    def _finite(self) -> Number:
        if isinstance(x := self.constant(), Infinite):
            raise InputError("an infinite value has no finite bounds")
        return x

    def bounds(self, digits: int = 15) -> tuple[Fraction, Fraction]:
        """Two fractions around a finite constant.

        Parameters
        ----------
        digits : int
            They are at most 10^-digits apart. If an enclosure's budget ends first, they are wider.

        Returns
        -------
        lower, upper : Fraction

        Examples
        --------
        >>> import exactproc as xp
        >>> lower, upper = xp.log(2).bounds(30)
        >>> lower < xp.log(2) < upper, upper - lower <= 1e-30
        (True, True)
        """
        lower, upper = constants.bounds(self._finite(), _digits(digits, 0))
        return scalars.fraction(lower), scalars.fraction(upper)

    def evalf(self, digits: int = 15) -> "mpmath.mpf":
        """A constant to any number of certified significant digits.

        Parameters
        ----------
        digits : int

        Returns
        -------
        mpmath.mpf

        Raises
        ------
        LimitError
            If an enclosure's budget ends before that many digits are certain.

        Examples
        --------
        >>> import exactproc as xp, mpmath
        >>> mpmath.nstr(xp.log(2).evalf(25), 25)
        '0.6931471805599453094172321'
        """
        import mpmath

        digits = _digits(digits, 1)
        if isinstance(x := self.constant(), Infinite):
            return x.sign * mpmath.inf
        near = constants.significant(x, digits + 1)
        with mpmath.workdps(digits + 2):
            return mpmath.mpf(int(near.p)) / int(near.q)

    def estimate(self) -> tuple[float, float]:
        """A finite constant as a middle and a radius. This never fails for want of digits.

        Returns
        -------
        middle, radius : float
            The value is certainly within `radius` of `middle`. An enclosure spends its budget on
            making the radius small.

        Examples
        --------
        >>> import exactproc as xp
        >>> middle, radius = xp.log(2).estimate()
        >>> middle, radius < 1e-16
        (0.6931471805599453, True)
        """
        return decimals.estimate(self._finite())

    def __float__(self) -> float:
        x = self.constant()
        return x.sign * math.inf if isinstance(x, Infinite) else decimals.nearest_float(x)

    def __int__(self) -> int:
        x = self.constant()
        if (
            isinstance(x, Infinite)
            or not isinstance(x := logarithms.expand(x), Rational)
            or x.q != 1
        ):
            raise InputError(f"{self} is not an integer")
        return int(x.p)

    def __floor__(self) -> int:
        lower, upper = self.bounds(1)
        whole = math.floor(upper)
        if upper - lower > 1:
            raise LimitError("the integer part could not be certified within the budget")
        return whole if lower >= whole or constants.sign(self._finite() - whole) >= 0 else whole - 1

    def __ceil__(self) -> int:
        return -math.floor(-self)

    def __round__(self, places: int | None = None) -> float:
        """The certified decimals as a float, or without `places` the nearest integer."""
        return int(self.decimal(0)) if places is None else float(self.decimal(places))

    # Display

    def __format__(self, specification: str) -> str:
        return printing.value_format(self, specification)

    def decimal(self, places: int = 6) -> str:
        """A constant rounded to nearest, as `format(v, ".6f")` gives it.

        Parameters
        ----------
        places : int

        Returns
        -------
        str

        Raises
        ------
        LimitError
            If an enclosure's budget ends before the rounding is settled.

        Examples
        --------
        >>> import exactproc as xp
        >>> xp.log(2).decimal(4)
        '0.6931'
        """
        return format(self, f".{decimals.asked_places(places)}f")

    def text(self, *, binary_entropy: bool = False) -> str:
        """As `str`. With `binary_entropy`, -p*log(p) - (1 - p)*log(1 - p) is written H(p)."""
        return printing.value_text(self, binary_entropy=binary_entropy)

    def latex(self, *, binary_entropy: bool = False, breakable: bool = False) -> str:
        """The value for LaTeX's math mode. `breakable` lets TeX break it over lines."""
        return printing.value_latex(self, binary_entropy=binary_entropy, breakable=breakable)

    def sympy(self) -> "sympy.Expr":
        """A SymPy expression: `Piecewise` for cases, and for ends where the formula gives nan."""
        return printing.value_sympy(self)

    def _latex(self, printer: Any) -> str:
        """What `sympy.latex` shows."""
        return self.latex()


def _digits(n: object, least: int) -> int:
    return guards.whole_number(n, "digits", least, constants.MAX_DIGITS, "ask for fewer")
