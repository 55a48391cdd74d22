"""Caching functions of scalars.

Equal scalars can lie in different fields: p is in ℚ(√2)(p) and in ℚ(√3)(p). A result lies in the
field of its arguments, so a cache that went by equality alone would hand out one of another field.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import lru_cache, wraps
from itertools import count, islice
from typing import Generic, TypeVar, cast

from exactproc.algebra import ledger
from exactproc.algebra.exact.fields import Element

F = TypeVar("F", bound=Callable[..., object])
T = TypeVar("T")

_on_formulas = ledger.generic("a cache is only asked whether it has seen these very formulas")


def remembered(size: int) -> Callable[[F], F]:
    """As `lru_cache`, but arguments match only if their scalars lie in the same fields."""

    def decorate(function: F) -> F:
        cached = lru_cache(size)(lambda _, *arguments: function(*arguments))

        @_on_formulas
        @wraps(function)
        def call(*arguments: Hashable) -> object:
            return cached(fields_in(arguments), *arguments)

        return cast(F, call)

    return decorate


@_on_formulas
class Key:
    """Arguments with scalars in them, as the key of a cache."""

    def __init__(self, arguments: tuple[Hashable, ...]):
        self._parts = fields_in(arguments), arguments

    def __hash__(self) -> int:
        return hash(self._parts)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Key) and self._parts == other._parts


class Replay(Generic[T]):
    """What a function yields, computed as far as it is read, and kept for the next reader.

    Ctrl-C or a limit on work ends a generator for good. `itertools.tee` would take that for the
    end of the items, so here the function is called again.
    """

    def __init__(self, items: Callable[[], Iterable[T]]):
        self._items, self._known = items, list[T]()
        self._rest: Iterator[T] | None = None

    def __iter__(self) -> Iterator[T]:
        for i in count():
            if i == len(self._known):
                rest, self._rest = self._rest or islice(self._items(), i, None), None
                self._known += islice(rest, 1)
                self._rest = rest
                if i == len(self._known):
                    return
            yield self._known[i]


def fields_in(x: object) -> Hashable:
    """Those of a scalar, of a tuple, or of an object that lists its own as `fields`."""
    if isinstance(x, Element):
        return x.field
    return tuple(map(fields_in, x)) if isinstance(x, tuple) else getattr(x, "fields", None)
