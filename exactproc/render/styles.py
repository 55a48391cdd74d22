"""How numbers are written: their digits, and what is too long to be written at all."""

from dataclasses import dataclass
from typing import Any

from exactproc import guards
from exactproc.algebra import reading
from exactproc.algebra.exact.scalars import Rational
from exactproc.algebra.outcomes import Infinite, Outcome, Unknown
from exactproc.algebra.printing import decimals
from exactproc.algebra.reals import constants, forms
from exactproc.algebra.reals.forms import Function, Number
from exactproc.errors import InputError, LimitError, UndecidedError

MAX_DIGITS = 10_000

LONGEST_CONSTANT, MOST_TERMS, MOST_ITEMS = 1000, 1500, 40
"""What an abridged report writes: characters of a constant, terms of a formula, lines of a list."""

ABRIDGED = "long closed forms and lists are abridged: -o FILE or --show both writes them whole"


@dataclass(frozen=True)
class Style:
    """How numbers are written."""

    base: Any = None
    show: str = "both"
    """Closed forms ("exact"), certified decimals ("decimal"), or "both"."""
    digits: int = 6
    binary_entropy: bool = False
    typeset: bool = True
    """False saves the work of writing LaTeX, where only text is wanted."""
    most_terms: int | None = None
    """A longer formula in three or more parameters is described instead of written."""
    tolerance: float = 0.0
    """An enclosure gets its whole budget only if a first look leaves it wider than this."""
    is_abridged: bool = False
    """Whether only text for reading is wanted, without what is too long to read."""

    def __post_init__(self) -> None:
        if self.show not in ("exact", "decimal", "both"):
            raise InputError(f"show is 'exact', 'decimal' or 'both', not {self.show!r}")
        guards.whole_number(self.digits, "digits", 1, MAX_DIGITS, "use .decimal() for more")
        reading.in_base(reading.value(0), self.base)  # refuses a bad base once, not in every cell

    @property
    def unit(self) -> str:
        """The name of the unit of information."""
        if self.base is None:
            return "nats"
        return "bits" if reading.value(self.base) == 2 else f"base-{self.base} digits"


def is_too_long(x: Number, style: Style) -> bool:
    """Whether the style has a formula described instead of written."""
    if style.most_terms is None:
        return False
    return len(forms.parameters(x)) > 2 and forms.size(x) > style.most_terms


def is_unreadable(x: Number) -> bool:
    """Whether it is clear without writing it that an abridged report leaves a closed form out."""
    if forms.parameters(x):
        return forms.size(x) > MOST_TERMS
    return _digits(x) > LONGEST_CONSTANT * (1 if isinstance(x, Rational) else 20)


def _digits(x: Number) -> float:
    """About those of its fractions, before any logarithms are collected."""
    terms = forms.terms(x)
    inner = (_digits(a.argument) for m in terms for a, _ in m if isinstance(a, Function))
    fractions = (c for c in terms.values() if isinstance(c, Rational))
    return sum(inner) + 0.3 * sum(int(c.p.bit_length() + c.q.bit_length()) for c in fractions)


def decimal(x: Outcome, style: Style) -> str | None:
    """A constant rounded to nearest; an interval if the budget does not reach that far."""
    if isinstance(x, Infinite | Unknown) or forms.parameters(x):
        return None
    if style.show == "exact" and forms.is_closed(x):
        return None
    if isinstance(x, Rational) and x.q == 1:
        return str(x)
    if style.tolerance and not forms.is_closed(x):
        x = decimals.first_look(x, style.digits, style.tolerance)
    try:
        text = decimals.formatted(x, f".{style.digits}f")
        if text.strip("-0.") or not forms.is_closed(x):
            return text
        return decimals.formatted(x, f".{style.digits - 1}e")
    except (LimitError, UndecidedError):
        return decimals.interval(*constants.bounds(x, style.digits))
