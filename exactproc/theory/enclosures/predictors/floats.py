"""Arrays of floats with a proved distance from the exact arrays that they stand for.

This is the only module that reasons about rounding. It assumes that +, −, × and ÷ on doubles err
by at most one part in 2^52, or by 2^-1022 on underflow, and that a matrix product adds up its
products in some order. No library logarithm is trusted. The lemmas that the comments name are in
docs/methods/predictor.md.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from exactproc import progress
from exactproc.algebra.exact.precisions import precision
from exactproc.algebra.reals import balls
from exactproc.algebra.reals.balls import Ball

if TYPE_CHECKING:
    from scipy.sparse import csc_array, csr_array

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]

UNIT = 2.0**-52
"""Errors are counted in whole multiples of this, so that adding them up rounds nothing."""

LOG_ERROR = 2.0**-36
"""The most by which `log` can be off."""

NEGLIGIBLE = 2.0**-96
"""Masses are raised to this before their logarithms are taken. Kernels may drop what is less."""

_MOST_ERROR = 2**50
"""The lemmas hold while errors are below 1/4. Errors only grow, so it is checked at the end."""

_CONTINUITY = 81
"""An entropy moves by at most this many times the error of its masses (Lemma 3)."""

_BLOCK = 2**14
"""So many floats are worked on at a time, which keeps them in the processor's cache."""

_FEW_FLOATS = 2**15
"""Up to so many, a sparse matrix does not repay its making, nor SciPy its import."""

_DROPPED = 42
"""The table of logarithms looks at all but so many of a float's lowest bits."""


@dataclass(frozen=True, eq=False)
class Kernel:
    """A stochastic matrix. In each row, the absolute errors add up to at most `error` units."""

    rows: Floats
    error: int

    @classmethod
    def enclosing(cls, rows: Sequence[Iterable[tuple[int, Ball]]], columns: int) -> "Kernel":
        """The floats next to an exact stochastic matrix, given as (column, entry) for each row."""
        matrix, error = np.zeros((len(rows), columns)), 0
        for floats, row in zip(matrix, rows):
            distance = balls.ZERO
            for j, x in row:
                floats[j] = nearest = max(float(x), 0.0)
                distance += abs(x - nearest)
            error = max(error, 2 ** min(max(balls.magnitude(distance) + 52, 0), 52))
        return cls(matrix, error)

    @cached_property
    def sparse_columns(self) -> "csr_array | None":
        """The transpose, if so few entries are not zero that leaving those out saves time."""
        if len(self.rows) < 64 or 10 * np.count_nonzero(self.rows) > self.rows.size:
            return None
        from scipy.sparse import csr_array

        return csr_array(self.rows).T.tocsr()

    def pruned(self) -> "Kernel":
        """Without negligible entries, and without the columns that are then zero."""
        rows = np.where(self.rows > NEGLIGIBLE, self.rows, 0.0)
        is_used = rows.any(axis=0)
        return Kernel(rows if is_used.all() else rows.compress(is_used, 1), self.error + 1)

    def then(self, other: "Kernel", width: int) -> "Kernel":
        """Applies the other kernel to each run of `width` columns. Runs of zeros are left out."""
        runs = self.rows.reshape(len(self.rows), -1, width)
        is_used = self.rows.any(axis=0).reshape(-1, width).any(axis=1)
        product = (runs if is_used.all() else runs.compress(is_used, 1)).reshape(
            -1, width
        ) @ other.rows
        return Kernel(product.reshape(len(runs), -1), _product_error(self.error, other))


class Law(NamedTuple):
    """Masses that add up to at most 1. Their absolute errors add up to at most `error` units.

    In a law of beliefs, row q and column s hold the probability that an observer is in its state q
    and the model in its hidden state s.
    """

    masses: Floats
    error: int

    def through(self, kernel: Kernel, width: int) -> "Law":
        """The law after the kernel has acted on each row, cut into rows of that width."""
        product = (self.masses @ kernel.rows).reshape(-1, width)
        return Law(product, _product_error(self.error, kernel))

    def merged(self, partition: "Partition") -> "Law":
        """The law with the rows of each cell added up."""
        return Law(partition.sums(self.masses), self.error + 2 * partition.largest)

    def occupied(self) -> "Law":
        """Without its rows of zeros. What they stand for is part of the error."""
        return Law(self.masses[self.masses.any(axis=1)], self.error)

    def averaged(self, other: "Law") -> "Law":
        """The mean of two laws of one shape."""
        return Law((self.masses + other.masses) / 2, max(self.error, other.error) + 2)

    def half_maximum(self, other: "Law") -> "Law":
        """Half of the larger mass at each place."""
        return Law(np.maximum(self.masses, other.masses) / 2, self.error + other.error + 1)

    def posteriors(self) -> Kernel:
        """The law of the row given the column, weighted as in Lemma 5.

        It may act only on a law whose columns have the same exact sums as those of this one.
        """
        sums = self.masses.sum(axis=0)
        rows = self.masses / np.where(sums > 2.0**-500, sums, np.inf)
        return Kernel(np.ascontiguousarray(rows.T), 2 * self.error + 2 * len(self.masses) + 4)


class Partition:
    """A cell for each row of a law."""

    def __init__(self, cells: Indices, count: int):
        self.cells = cells
        self.count = count
        self.largest = int(np.bincount(cells).max())

    def sums(self, rows: Floats) -> Floats:
        """The rows added up by their cells."""
        if rows.size <= _FEW_FLOATS:
            return sums_by_cell(rows, self.cells, self.count, None)
        sums: Floats = self._matrix @ rows
        return sums

    @cached_property
    def _matrix(self) -> "csc_array":
        return membership(self.cells, self.count, np.ones(len(self.cells)))


def membership(cells: Indices, count: int, weights: Floats) -> "csc_array":
    """The sparse matrix that adds up weighted rows by their cells."""
    from scipy.sparse import csc_array

    return csc_array((weights, cells, np.arange(len(cells) + 1)), shape=(count, len(cells)))


def sums_by_cell(rows: Floats, cells: Indices, count: int, weights: Floats | None) -> Floats:
    """The rows, times any weights, added up by their cells."""
    sums: Floats
    if weights is not None and rows.size > _FEW_FLOATS:
        sums = membership(cells, count, weights) @ rows
    else:
        width = rows.shape[1]
        places = (cells[:, None] * width + np.arange(width)).ravel()
        terms = rows if weights is None else rows * weights[:, None]
        sums = np.bincount(places, terms.ravel(), count * width).astype(float, copy=False)
        sums = sums.reshape(count, width)
    return sums


def with_marginal(masses: Floats, marginal: Law) -> Law:
    """Any non-negative floats, as a law whose columns add up exactly to the marginal (Lemma 2)."""
    if not (masses.min() >= 0 and masses.sum() <= 1.25):
        return Law(masses, _MOST_ERROR)
    # Sums of integers are exact, and each conversion loses less than one part.
    sums, wanted = ((x * 2.0**62).astype(np.int64).sum(axis=0) for x in (masses, marginal.masses))
    parts = sum(abs(sums - wanted).tolist()) + masses.size + marginal.masses.size
    return Law(masses, marginal.error + parts // 2**10 + 1)


def entropy(law: Law, kernel: Kernel) -> Ball:
    """−Σ x log x over the exact masses of `law.through(kernel)`, which is never held whole."""
    error = _product_error(law.error, kernel)
    if error >= _MOST_ERROR:
        return Ball("nan")
    sums, count = [], 1 + len(law.masses) * kernel.rows.shape[1] // _BLOCK
    for block in _products(law.masses, kernel):
        np.maximum(block, NEGLIGIBLE, out=block)
        sums.append(float(block @ _half_log(block)))
        if len(sums) % 1024 == 0:
            progress.report("adding up", min(len(sums), count), count)
    found = -2 * sum(sums)
    with precision(64):  # Lemma 4
        adding = (abs(Ball(found)) + 2) * 2 * (_BLOCK + len(sums))
        return balls.around(Ball(found), (adding + _CONTINUITY * error) * UNIT + 2 * LOG_ERROR)


def _products(masses: Floats, kernel: Kernel) -> Iterator[Floats]:
    """The entries of the product in any order, at most _BLOCK at a time."""
    if (columns := kernel.sparse_columns) is not None:
        for start in range(0, len(masses), 32):
            flat = (columns @ masses[start : start + 32].T).ravel()
            yield from (flat[k : k + _BLOCK] for k in range(0, len(flat), _BLOCK))
        return
    strips = np.array_split(kernel.rows, 1 + kernel.rows.shape[1] // 512, axis=1)
    step = _BLOCK // max(strips[0].shape[1], 1)
    for strip in map(np.ascontiguousarray, strips):
        yield from ((masses[k : k + step] @ strip).ravel() for k in range(0, len(masses), step))


def log(x: Floats) -> Floats:
    """Natural logarithms, each within LOG_ERROR of the truth, of floats from 2^-960 to 2^16.

    >>> abs(log(np.array([0.5, 1e-200])) - [-0.6931471805599, -460.5170185988091]) < LOG_ERROR
    array([ True,  True])
    """
    if x.size and not (x.min() >= 2.0**-960 and x.max() < 2.0**16):
        raise ValueError("a certified logarithm needs floats from 2^-960 to 2^16")
    return 2 * _half_log(np.ascontiguousarray(x, dtype=np.float64))


def _half_log(x: Floats) -> Floats:
    """½ log x = ½ log c + artanh((x − c)/(x + c)), for the nearest c of the table (Lemma 1)."""
    leading = x.view(np.int64) >> _DROPPED
    result = _table().take(leading)
    leading <<= _DROPPED
    leading |= 1 << (_DROPPED - 1)
    centre = leading.view(np.float64)
    ratio = x - centre
    centre += x
    ratio /= centre
    result += ratio
    return result


@cache
def _table() -> Floats:
    """½ log c at the middle c of each run of floats that share their leading bits."""
    count = 2 ** (52 - _DROPPED)
    with precision(64):
        mantissas = [float(Ball(1 + (k + 0.5) / count).log()) / 2 for k in range(count)]
        two = Ball(2).log()
        exponents = [float(two * k) / 2 for k in range(-1023, 16)]
    return np.add.outer(exponents, mantissas).ravel()


def _product_error(error: int, kernel: Kernel) -> int:
    """The error of a law after a kernel (Lemma 2)."""
    return error + 2 * kernel.error + 2 * len(kernel.rows)
