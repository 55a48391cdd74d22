"""The kinds of argument that public functions take."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Protocol, SupportsFloat, TypeAlias, TypeVar

from exactproc.algebra.geometry.regions import PlainRegion
from exactproc.algebra.plain_values import PlainValue
from exactproc.algebra.reals.forms import Number

T_co = TypeVar("T_co", covariant=True)


class ByLabel(Protocol[T_co]):
    """A mapping whose keys are states, symbols or parameters, of whatever type."""

    def items(self) -> Iterable[tuple[Hashable, T_co]]:
        """The labels with their values."""


class SymPySymbol(Protocol):
    """A SymPy symbol, described so that SymPy need not be imported."""

    @property
    def name(self) -> str:
        """The name of the parameter that it stands for."""


class SymPyBoolean(Protocol):
    """A SymPy relation, or a combination of relations."""

    def as_set(self) -> object:
        """The set on which it holds."""


NumberLike: TypeAlias = str | SupportsFloat | PlainValue | Number
"""A formula as text, a Value, an int, Fraction, Decimal or float, or a SymPy expression."""

ParameterLike: TypeAlias = str | SymPySymbol
"""A parameter, by its name or its symbol."""

Substitution: TypeAlias = (
    ByLabel[NumberLike] | Sequence[tuple[ParameterLike, NumberLike]] | ParameterLike | NumberLike
)
"""A positional argument of `subs`: values by parameter, or one half of a single pair."""

Condition: TypeAlias = str | PlainRegion | SymPyBoolean
"""Text such as "0 < p < 1", a Region, or a SymPy Boolean."""

Assumption: TypeAlias = Condition | Sequence[Condition] | None
"""What `assume=` takes: no condition, one, or several that all hold."""

WordLike: TypeAlias = str | Iterable[Hashable]
"""A word: its symbols written together, or listed."""
