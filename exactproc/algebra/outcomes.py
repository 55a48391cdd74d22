"""What a quantity can be on one case, besides a finite number."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

from exactproc.algebra.exact.scalars import Point, Scalar
from exactproc.algebra.reals.forms import Number


@dataclass(frozen=True)
class Infinite:
    """+∞ or −∞."""

    sign: int = 1
    logarithmic: bool = field(default=False, compare=False)
    """Whether it comes from log 0. Only then is its product with 0 defined: 0 log 0 = 0."""


@dataclass(frozen=True)
class Unknown:
    """Not established, and why."""

    reason: str


@dataclass(frozen=True)
class Undefined(Unknown):
    """A formula has no value. Such a case never reaches the user: it is an error or cut away."""

    vanishes_beside_zero: bool = False
    """True for log(x/0), since 0 log(1/0) = 0 like 0 log 0."""


Outcome: TypeAlias = Number | Infinite | Unknown
INFINITY = Infinite()


JointLaw: TypeAlias = Mapping[tuple[Hashable, Hashable, Hashable], Scalar]
"""The masses of the values of three variables A, B and C. They need not add up to 1."""


class Laws(NamedTuple):
    """Where to find joint laws whose informations I(A : B | C) may make up a quantity.

    `find(subject, point, horizon)` is called in a running algorithm, and the masses that it gives
    must be positive on the whole case. The prover assumes nothing else of them.
    """

    find: Callable[[Any, Point, int], Iterable[JointLaw]]
    subject: Any
    horizon: int
    """The length of the longest words that the quantity is about."""


class Origin(NamedTuple):
    """The public call that made a result, from which its certificate is built on demand."""

    kind: str
    arguments: tuple[Any, ...]
    base: Scalar | None = None
    """The base of logarithms, where an entropy is not in nats."""
    laws: tuple[Laws, ...] = ()
    extent: tuple[Number, Number] | None = None
    """Constants between which the result lies in every case. For an entropy they are in nats."""
    is_uniform: Callable[[], bool] | None = None
    """Whether an enclosure that is the general case is the result in the special cases too."""
    lower_bound: Callable[[], Any] | None = None
    """Gives a Value in nats that the result is at least, also where the result is unknown."""

    def of_entry(self, label: Hashable) -> "Origin":
        """The origin of one entry of the result."""
        return Origin(self.kind, (*self.arguments, label), *self[2:])
