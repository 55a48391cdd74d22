"""Matrices with mostly empty rows, as in a Markov chain, which has a symbol for each state."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from typing import Any, NoReturn, TypeAlias, overload

from exactproc.algebra.exact.scalars import Scalar
from exactproc.errors import LimitError

_Row: TypeAlias = dict[int, Scalar]

MOST_DENSE = 2**16
"""A family of matrices with more rows than this in all keeps only those with entries."""

MAX_WALK = 10**7
"""The most rows in a family whose matrices are gone through row by row."""


class _Empty(dict[int, Scalar]):
    def __setitem__(self, key: int, value: Scalar) -> NoReturn:
        raise TypeError("the empty row is shared")


_EMPTY = _Empty()


class Sparse(Sequence[_Row]):
    """A matrix that stores only the rows with entries, in ascending order."""

    __slots__ = ("family", "rows", "size")

    def __init__(self, rows: dict[int, _Row], size: int, family: int):
        self.rows, self.size = rows, size
        self.family = family
        """How many matrices stand beside each other."""

    def __len__(self) -> int:
        return self.size

    @overload
    def __getitem__(self, i: int) -> _Row: ...
    @overload
    def __getitem__(self, i: slice) -> Sequence[_Row]: ...
    def __getitem__(self, i: Any) -> Any:
        if isinstance(i, slice) or not 0 <= i < self.size:
            return list(self)[i]
        return self.rows.get(i, _EMPTY)

    def __iter__(self) -> Iterator[_Row]:
        if self.size * self.family > MAX_WALK:
            raise LimitError(
                f"this question takes a model of at most {MAX_WALK:,} states times symbols, "
                f"not {self.size:,} times {self.family:,} (merge states with lump, or symbols "
                "with through_channel)"
            )
        return map(self.rows.get, range(self.size), repeat(_EMPTY))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Sequence):
            return NotImplemented
        return len(self) == len(other) and list(filled(self)) == list(filled(other))


def filled(matrix: Sequence[_Row]) -> Iterable[tuple[int, _Row]]:
    """The rows that have entries, with their positions."""
    if isinstance(matrix, Sparse):
        return matrix.rows.items()
    return [(i, row) for i, row in enumerate(matrix) if row]


def empty(size: int, count: int) -> Sequence[_Row]:
    """The zero matrix, as one of a family of so many."""
    return Sparse({}, size, count) if count * size > MOST_DENSE else [{} for _ in range(size)]


def is_narrow(matrices: Sequence[Sequence[_Row]], most: int) -> bool:
    """Whether each matrix has entries in at most so many columns."""
    return all(len({j for _, row in filled(m) for j in row}) <= most for m in matrices)


def family(matrices: Sequence[dict[int, _Row]], size: int) -> list[Sequence[_Row]]:
    """Matrices of one size from their rows by position, in memory that grows with the entries.

    >>> family([{1: {0: 1}}], 2)
    [[{}, {0: 1}]]
    """
    count = len(matrices)
    if count * size <= max(MOST_DENSE, 4 * sum(map(len, matrices))):
        return [[rows.get(i) or {} for i in range(size)] for rows in matrices]
    return [Sparse({i: rows[i] for i in sorted(rows) if rows[i]}, size, count) for rows in matrices]
