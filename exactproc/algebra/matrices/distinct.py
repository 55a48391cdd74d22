"""Vectors as keys. With parameters, two that differ as formulas may be equal at special values."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial
from itertools import takewhile

from exactproc.algebra import ledger
from exactproc.algebra.exact import scalars
from exactproc.algebra.exact.caches import Replay
from exactproc.algebra.exact.fields import Element
from exactproc.algebra.exact.scalars import ZERO, Scalar
from exactproc.algebra.matrices.linear import Vector

MAX_DIFFERENCES = 8
"""How many differences are noted for a pair, and as many again for each parameter beyond three.
The others seldom rule out a common zero."""


class Distinct:
    """Numbers vectors by first appearance, and notes that those of one group stay different.

    Vectors of different groups are known to differ. So are `positive` vectors with different
    supports, such as the beliefs of an HMM. If it is their images under a map that must stay
    different, `image` gives the coordinates one by one, and `image_varies` says whether the map has
    parameters. Under `ledger.generic` nothing is noted before `note`.

    >>> from exactproc.algebra.exact.scalars import ONE
    >>> seen = Distinct()
    >>> [seen.number(vector) for vector in ({0: ONE}, {1: ONE}, {0: ONE})], len(seen)
    ([0, 1, 0], 2)
    """

    def __init__(
        self,
        *,
        positive: bool = False,
        image: Callable[[Vector], Iterable[Scalar]] | None = None,
        image_varies: bool = True,
    ):
        self.vectors: list[Vector] = []
        self._positive, self._image = positive, image
        self._groups: dict[Hashable, dict[Hashable, int]] = {}
        self._images: dict[int, Replay[Scalar]] = {}
        self._has_formulas = image is not None and image_varies

    def __len__(self) -> int:
        return len(self.vectors)

    def number(self, vector: Vector, group: Hashable = None) -> int:
        """The number of a vector, which is the next one if it is new."""
        members = self._members(vector, group)
        number = members.setdefault(key(vector), len(self.vectors))
        if number == len(self.vectors):
            self.vectors.append(vector)
            self._has_formulas = self._has_formulas or _has_formulas(vector)
            if self._has_formulas and ledger.is_listening():
                self._note(vector, members, number)
        return number

    def find(self, vector: Vector, group: Hashable = None) -> int | None:
        """The number of a vector, or None if it has not appeared."""
        members = self._members(vector, group)
        number = members.get(key(vector))
        if number is None and ledger.is_listening():
            self._note(vector, members, len(self.vectors))
        return number

    def note(self) -> None:
        """Notes that all the vectors so far stay different."""
        for members in self._groups.values() if self._has_formulas else ():
            for number in members.values():
                self._note(self.vectors[number], members, number)

    def _members(self, vector: Vector, group: Hashable) -> dict[Hashable, int]:
        return self._groups.setdefault((group, frozenset(vector)) if self._positive else group, {})

    def _note(self, vector: Vector, members: dict[Hashable, int], count: int) -> None:
        ledger.note(ledger.Unlisted(partial(self._clashes, vector, members, count)))

    def _clashes(
        self, vector: Vector, members: dict[Hashable, int], count: int
    ) -> Iterator[list[Scalar]]:
        """What tells a vector from each member that is numbered below `count`."""
        earlier = takewhile(lambda number: number < count, members.values())
        if (image := self._image) is None:
            for number in earlier:
                yield from telling(differences(self.vectors[number], vector))
            return
        own = Replay(partial(image, vector))
        if count < len(self.vectors) and self.vectors[count] is vector:
            own = self._images.setdefault(count, own)
        for number in earlier:
            if number not in self._images:
                self._images[number] = Replay(partial(image, self.vectors[number]))
            yield from telling(_gaps(self._images[number], own))


@ledger.generic("`Distinct` notes the differences of its keys")
def key(vector: Vector) -> Hashable:
    """Equal just for vectors that are equal as formulas."""
    return frozenset(zip(vector, map(scalars.key, vector.values())))


def _has_formulas(vector: Vector) -> bool:
    return any(map(scalars.parameters, vector.values()))


@ledger.generic("the caller notes the differences together")
def differences(a: Vector, b: Vector) -> Iterator[Scalar]:
    """The entries of a − b that are not identically zero."""
    for i in {**a, **b}:
        if (x := a.get(i, ZERO)) != (y := b.get(i, ZERO)):
            yield x - y


@ledger.generic("the caller notes the differences together")
def _gaps(a: Iterable[Scalar], b: Iterable[Scalar]) -> Iterator[Scalar]:
    yield from (x - y for x, y in zip(a, b) if x != y)


def telling(group: Iterable[Scalar]) -> list[list[Scalar]]:
    """The first few of some non-zero scalars as a group; none if they never vanish together."""
    members: list[Scalar] = []
    names: set[str] = set()
    for x in group:
        if not scalars.parameters(x) or (members and _never_vanish_together(members[0], x)):
            return []
        members.append(x)
        names |= scalars.parameters(x)
        if len(members) >= MAX_DIFFERENCES * max(len(names) - 2, 1):
            break
    return [members] if members else []


def _never_vanish_together(x: Scalar, y: Scalar) -> bool:
    """Whether they are seen to have no common zero, as coprime functions of one parameter."""
    if not (isinstance(x, Element) and isinstance(y, Element)) or x.field is not y.field:
        return False
    return len(x.field.variables) == 1 and x.field.modulus is None and x.top.gcd(y.top).is_one()
