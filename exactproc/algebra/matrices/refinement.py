"""Large balance equations over the integers, by iterative refinement (Wan, 2006).

Floats propose 32 binary digits of the solution at a time, and the residual is kept exactly, so the
digits can be continued for ever. Enough of them determine fractions. These are then put into every
equation in exact arithmetic, and nothing rests on the floats. This file loads NumPy and SciPy.
"""

from collections.abc import Callable, Collection, Iterator
from typing import TypeAlias

import numpy as np
from flint import fmpz
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.linalg import splu

from exactproc.algebra.exact import residues
from exactproc.algebra.matrices.shooting import Terms

Floats: TypeAlias = NDArray[np.float64]

DIGIT = 32
MAX_BITS = 58
"""Of a coefficient. A residual is about as long, and must fit in a machine word."""


def solution(equations: dict[int, Terms], core: Collection[int]) -> Terms | None:
    """A non-zero solution in integers, or None if floats are too coarse for these equations.

    The equations add up to zero. Those outside the core are meant to have sparse factors.
    """
    lengths = [terms[j].bit_length() for j, terms in equations.items()]
    if max(lengths) > MAX_BITS:
        return None
    order = [*(j for j in equations if j not in core), *core]
    rows = [equations[j] for j in order[:-1]] + [dict.fromkeys(core, fmpz(1))]
    # The determinant is a sum of weights of trees, each at most the product of the diagonal.
    longest = sum(lengths) + len(order).bit_length()
    count = 2 * longest // DIGIT + 4
    digits = _digits(_matrix(rows, order), len(order) - len(core), count)
    if digits is None or not (tops := _numerators(_numbers(digits), DIGIT * count, longest)):
        return None
    found = dict(zip(order, tops))
    misses = (sum([c * found[i] for i, c in terms.items()]) for terms in equations.values())
    return found if any(tops) and not any(misses) else None


def _matrix(rows: list[Terms], order: list[int]) -> csr_array:
    column = {i: k for k, i in enumerate(order)}
    entries = np.array([int(c) for terms in rows for c in terms.values()], np.int64)
    starts = np.cumsum([0, *map(len, rows)])
    return csr_array((entries, [column[i] for terms in rows for i in terms], starts))


def _digits(matrix: csr_array, split: int, count: int) -> NDArray[np.int64] | None:
    """Signed digits [place, unknown] of the solution for the right side (0, ..., 0, 1)."""
    digits = np.zeros((count, matrix.shape[0]), np.int64)
    residual = np.zeros_like(digits[0])
    residual[-1] = 1
    try:
        solve = _solver(matrix.astype(np.float64), split)
    except (RuntimeError, np.linalg.LinAlgError):  # singular, as far as floats can tell
        return None
    for place in digits:
        if not np.abs(rest := solve(residual.astype(np.float64))).max() < 2**20:
            return None
        place[:] = np.rint(rest * 2.0**DIGIT)
        residual = (residual << DIGIT) - matrix @ place  # both overflow, but not their difference
    return digits


def _solver(matrix: csr_array, split: int) -> Callable[[Floats], Floats]:
    """Sparse factors for the first unknowns, and the dense inverse of their Schur complement."""
    if not split:
        return np.linalg.inv(matrix.toarray()).dot
    right, below = matrix[:split, split:], matrix[split:, :split]
    first = splu(matrix[:split, :split].tocsc(), "MMD_AT_PLUS_A", diag_pivot_thresh=0).solve
    inverse = np.linalg.inv(matrix[split:, split:].toarray() - below @ first(right.toarray()))

    def solve(side: Floats) -> Floats:
        core = inverse @ (side[split:] - below @ first(side[:split]))
        return np.concatenate([first(side[:split] - right @ core), core])

    return solve


def _numbers(digits: NDArray[np.int64]) -> Iterator[fmpz]:
    """The integer that each column spells. Carrying leaves a sign in the first digit alone."""
    for place in reversed(range(1, len(digits))):
        digits[place - 1] += digits[place] >> DIGIT
    for first, rest in zip(digits[0].tolist(), digits[1:].T):
        tail = int.from_bytes(rest.astype(">u4").tobytes())
        yield fmpz((first << DIGIT * len(rest)) + tail)


def _numerators(numbers: Iterator[fmpz], places: int, longest: int) -> list[fmpz]:
    """Over their common denominator, of the fractions that are near the numbers / 2^places."""
    unit, bottom = fmpz(1) << places, fmpz(1)
    tops: list[fmpz] = []
    for number in numbers:
        scaled = number * bottom
        more = abs(residues.short_multiple(scaled & (unit - 1), unit, fmpz(1) << longest + 24)[1])
        if more > 1:
            bottom, tops, scaled = bottom * more, [x * more for x in tops], scaled * more
            if bottom.bit_length() > longest:
                return []
        tops.append((scaled + (unit >> 1)) >> places)
    return tops
