"""The rank of a large sparse matrix, in memory that grows with its entries and their fill.

docs/methods/large-chains.md has the argument.
"""

from collections.abc import Iterable
from functools import partial
from heapq import heappop, heappush
from typing import Any

from flint import fmpq_mat, nmod, nmod_mat

from exactproc.algebra import ledger
from exactproc.algebra.exact import residues, scalars, sizes
from exactproc.algebra.exact.scalars import Rational, Scalar
from exactproc.algebra.matrices.linear import Vector
from exactproc.errors import LimitError

MAX_CORE = 4000
"""The most rows and columns that may be left for dense elimination."""

MAX_WORK = 3_000_000
"""The most operations of the sparse elimination, counted as `scalars.weight` counts them."""

DENSE_GAIN = 400
"""About how many entries FLINT updates while Python updates one."""


@ledger.generic("one largest minor is noted in place of every pivot")
def rank(matrix: Iterable[Vector]) -> int:
    """The rank.

    >>> from exactproc.algebra.exact.scalars import ONE
    >>> rank([{0: ONE, 1: ONE}, {1: ONE, 2: ONE}, {0: ONE, 2: -ONE}])
    2
    """
    rows = list(matrix)
    entries = [x for row in rows for x in row.values()]
    names = frozenset().union(*map(scalars.parameters, entries))
    prime, (reduced,) = next(residues.reductions([rows]))
    modular = _Elimination({j: nmod(x, prime) for j, x in row.items()} for row in reduced)
    found = len(modular.run())
    if (rest := int(modular.filled(nmod_mat(*modular.shape, prime)).rank())) == min(modular.shape):
        if names:
            terms = len(entries) * (len(names) > 2)
            ledger.note(ledger.Unlisted(lambda: _minor(_pivots(rows)), terms))
        return found + rest
    if all(isinstance(x, Rational) for x in entries):
        exact = _Elimination(rows)
        return len(exact.run()) + int(exact.filled(fmpq_mat(*exact.shape)).rank())
    ledger.note(ledger.Unlisted(partial(_minor, pivots := _pivots(rows))))
    return len(pivots)


@ledger.generic("the pivots are those at a general point")
def _pivots(rows: list[Vector]) -> list[Scalar]:
    return _Elimination(rows).run(to_the_end=True)


def _minor(pivots: list[Scalar]) -> list[list[Scalar]]:
    """The note that a largest minor does not vanish, unless it is a constant."""
    return [[minor]] if scalars.parameters(minor := scalars.product(pivots)) else []


class _Elimination:
    """Gaussian elimination that takes a short row or column next, and so creates few entries.

    Modulo a prime an entry that cancels keeps its place, since it may not cancel exactly.
    """

    def __init__(self, rows: Iterable[dict[int, Any]]):
        self.rows = {i: dict(row) for i, row in enumerate(rows) if row}
        self.columns: dict[int, set[int]] = {}
        for i, row in self.rows.items():
            for j in row:
                self.columns.setdefault(j, set()).add(i)
        self.work = 0
        self.queue: list[tuple[int, bool, int]] = []
        """Rows and columns by their lengths, some of which are out of date."""
        self._requeue(self.rows, self.rows, is_column=False)
        self._requeue(self.columns, self.columns, is_column=True)

    @property
    def shape(self) -> tuple[int, int]:
        """How many rows and columns are left. Raises LimitError if they are too many."""
        if len(self.rows) * len(self.columns) > MAX_CORE**2:
            raise _too_large(f"leave a dense part of at most {MAX_CORE:,} states")
        return len(self.rows), len(self.columns)

    def filled(self, zeros: Any) -> Any:
        """What is left, written into one of FLINT's matrices."""
        places = {j: k for k, j in enumerate(self.columns)}
        for i, row in enumerate(self.rows.values()):
            for j, x in row.items():
                zeros[i, places[j]] = x
        return zeros

    def run(self, to_the_end: bool = False) -> list[Any]:
        """The pivots, until none is left or dense elimination would be quicker."""
        pivots = []
        while self.queue:
            length, is_column, k = heappop(self.queue)
            if len(line := (self.columns if is_column else self.rows).get(k, ())) != length:
                continue
            places = ((other, k) if is_column else (k, other) for other in line)
            usable = ((self._fill(i, j), i, j) for i, j in places if self.rows[i][j])
            if (best := min(usable, default=None)) is None:
                continue
            fill, i, j = best
            if to_the_end:
                if self.work > MAX_WORK:
                    raise _too_large(f"take at most {MAX_WORK:,} operations on formulas")
            elif self.work > MAX_WORK or self._is_dear(fill):
                break
            pivots.append(self.rows[i][j])
            self._eliminate(i, j)
        return pivots

    def _is_dear(self, fill: int) -> bool:
        return DENSE_GAIN * (fill - 4) > len(self.rows) * len(self.columns)

    def _requeue(self, lines: dict[int, Any], changed: Iterable[int], is_column: bool) -> None:
        for k in changed:
            if lines[k]:
                heappush(self.queue, (len(lines[k]), is_column, k))
            else:
                del lines[k]

    def _fill(self, i: int, j: int) -> int:
        return (len(self.rows[i]) - 1) * (len(self.columns[j]) - 1)

    def _eliminate(self, i: int, j: int) -> None:
        """Removes the pivot's row and column."""
        chosen, others = self.rows.pop(i), self.columns.pop(j) - {i}
        pivot = chosen.pop(j)
        is_exact = not isinstance(pivot, nmod)
        weight = sum(map(scalars.weight, [pivot, *chosen.values()])) if is_exact else len(chosen)
        self.work += weight * len(others)
        for k in chosen:
            self.columns[k] |= others
            self.columns[k].remove(i)
        for other in others:
            row = self.rows[other]
            factor = -row.pop(j) / pivot
            for k, x in chosen.items():
                if is_exact:
                    sizes.require_product(factor, x)
                row[k] = row[k] + factor * x if k in row else factor * x
                if is_exact and not row[k]:
                    del row[k]
                    self.columns[k].remove(other)
        self._requeue(self.rows, others, is_column=False)
        self._requeue(self.columns, chosen, is_column=True)


def _too_large(limit: str) -> LimitError:
    return LimitError(
        f"the elimination of a sparse chain may {limit} (take fewer states, or fix any parameters)"
    )
