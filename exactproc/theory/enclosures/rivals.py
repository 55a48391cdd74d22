"""The bound by minors for a unifilar machine, where a symbol takes a pair of states to one pair.

All numbers are sums of products of positive floats, and each step rounds them up.
docs/methods/anatomy.md has the proof.
"""

from collections.abc import Callable
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from exactproc.algebra.exact import scalars
from exactproc.algebra.exact.precisions import precision
from exactproc.algebra.exact.scalars import Scalar
from exactproc.algebra.reals.balls import Ball
from exactproc.models.machine import Machine

UP, LEAST = 1 + 2.0**-24, 2.0**-300
"""The first covers the rounding of up to 2^26 operations in a row, and the second any underflow."""

MOST_STEPS, MOST_WORK = 1500, 30_000_000

FADED = 2.0**-8
"""The steps end once no pair of states keeps more of its weight than this."""


def tail(machine: Machine) -> Callable[[int, Ball], Ball] | None:
    """From N and a bound on f_N, a bound on Σ fₙ over n ≥ N. None if pairs fade too slowly."""
    if (found := _first_bounds(machine)) is None:
        return None
    first, factor = found
    blocks = [first]
    while len(blocks) < 12:
        blocks.append(blocks[-1] * factor * UP + LEAST)
    bounds, rest = np.concatenate(blocks[:-1]), 2 * float(blocks[-1].sum()) * UP

    def later(n: int, term: Ball) -> Ball:
        most = max(float(term.upper()), 0.0) * UP + LEAST if term.is_finite() else np.inf
        return Ball((float(np.minimum(bounds[n:], most).sum()) + rest) * UP)

    return later


def _first_bounds(machine: Machine) -> tuple[NDArray[np.float64], float] | None:
    """Bounds on f₀ … fₘ₋₁, and a factor below 1/2 by which m more symbols multiply them."""
    size, moves = machine.size, []
    for matrix in filter(any, machine.matrices):
        targets = np.array([next(iter(row), 0) for row in matrix])
        roots = np.array([_root(*row.values()) if row else 0.0 for row in matrix])
        moves.append((targets[:, None] * size + targets, np.outer(roots, roots)))
    start = np.array(
        [_root(machine.initial[g]) if g in machine.initial else 0.0 for g in range(size)]
    )
    weights, bounds = 1 - np.eye(size), []
    for _ in range(min(MOST_STEPS, MOST_WORK // (len(moves) * size**2))):
        bounds.append(1.5 * float(start @ weights @ start) * UP + LEAST)  # each pair occurs twice
        weights = reduce(np.add, (weights.take(pairs) * roots for pairs, roots in moves))
        weights = weights * UP + LEAST
        np.fill_diagonal(weights, 0.0)
        if (factor := float(weights.max())) < FADED:
            return np.array(bounds), factor
    return None


def _root(x: Scalar) -> float:
    """A float that is no less than the square root of a probability."""
    with precision(128):
        return min(float(scalars.ball(x).abs_upper().sqrt().upper()) * UP + LEAST, 1.0)
