"""The long-run mean of a reward on a large sparse chain, without its invariant law."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from exactproc.algebra.exact import scalars
from exactproc.algebra.matrices.linear import Matrix
from exactproc.algebra.reals import balls
from exactproc.algebra.reals.balls import Ball
from exactproc.theory.enclosures.predictors.chains import relative_values


def long_run_mean(chain: Matrix, rewards: Sequence[Ball]) -> Ball:
    """It lies between the least and the greatest entry of r + Pu − u, whatever u is.

    That is because π(Pu − u) = 0. Floats only choose a u that makes the entries nearly equal.
    """
    rows = [[(j, scalars.ball(x)) for j, x in row.items()] for row in chain]
    ends = np.cumsum([0, *map(len, rows)])
    entries = [float(x) for row in rows for _, x in row], [j for row in rows for j, _ in row], ends
    matrix = csr_array(entries, shape=(len(rows), len(rows)))
    guess = relative_values(matrix, np.nan_to_num([float(x) for x in rewards]))
    u = list(map(Ball, guess.tolist()))
    values = [
        reward - own + balls.total(x * u[j] for j, x in row)
        for row, reward, own in zip(rows, rewards, u)
    ]
    if not all(x.is_finite() for x in values):
        return Ball("nan")
    return balls.between(min(x.lower() for x in values), max(x.upper() for x in values))
