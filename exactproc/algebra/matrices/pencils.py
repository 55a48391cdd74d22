"""Linear systems in one parameter, by a characteristic polynomial modulo each of many primes.

For a system (A + tB)x = b, put M = −A⁻¹B. The determinant is det A times the reversed
characteristic polynomial of M, and by Cayley–Hamilton the numerators follow from it by Horner's
rule. That is one cubic step per prime, where interpolation would take one per prime and point.
"""

from collections.abc import Collection, Mapping, Sequence
from itertools import count, pairwise
from math import prod

from flint import fmpz_mat, fmpz_poly, nmod_mat, nmod_poly

from exactproc.algebra.exact import residues

Columns = Sequence[Mapping[int, fmpz_poly]]


def size(columns: Columns) -> int:
    """The number of unknowns once the system is made linear in the parameter."""
    return sum(map(_degree, columns))


def _degree(column: Mapping[int, fmpz_poly]) -> int:
    return max(1, *(x.degree() for x in column.values()))


def cofactors(columns: Columns, row: int, wanted: Collection[int]) -> dict[int, fmpz_poly]:
    """Some cofactors of one row of a non-singular matrix, which is given by its sparse columns."""
    origin = _regular_point(columns)
    shift = fmpz_poly([origin, 1])
    moved = [{i: x(shift) for i, x in column.items()} for column in columns]
    constant, linear = _linearized(moved)
    # No coefficient of a minor exceeds the product of the columns' sums of absolute coefficients.
    bound = prod(sum(abs(c) for x in column.values() for c in x.coeffs()) for column in moved)
    found = residues.Remainders(len(wanted) * constant.nrows())
    for prime in residues.primes():
        if found.modulus > 2 * bound:
            break
        if vectors := _numerators(nmod_mat(constant, prime), nmod_mat(linear, prime), row):
            found.include([vector[j, 0] for vector in vectors for j in wanted], prime)
    integers, back = found.integers(), fmpz_poly([-origin, 1])
    return {j: fmpz_poly(integers[k :: len(wanted)])(back) for k, j in enumerate(wanted)}


def _regular_point(columns: Columns) -> int:
    """A small integer at which the matrix is not singular."""
    for point, prime in zip(count(), residues.primes()):
        matrix = nmod_mat(len(columns), len(columns), prime)
        for j, column in enumerate(columns):
            for i, x in column.items():
                matrix[i, j] = nmod_poly(x, prime)(point)
        if matrix.det():
            break
    return point


def _linearized(columns: Columns) -> tuple[fmpz_mat, fmpz_mat]:
    """A and B, with a further unknown y = t·x wherever t²·x occurs. The determinant is kept."""
    order, spare = size(columns), count(len(columns))
    constant, linear = fmpz_mat(order, order), fmpz_mat(order, order)
    for j, column in enumerate(columns):
        powers = [j, *(next(spare) for _ in range(_degree(column) - 1))]
        for lower, higher in pairwise(powers):
            constant[higher, higher], linear[higher, lower] = 1, -1
        for i, x in column.items():
            constant[i, j] = x[0]
            for k, unknown in enumerate(powers, 1):
                linear[i, unknown] = x[k]
    return constant, linear


def _numerators(constant: nmod_mat, linear: nmod_mat, row: int) -> list[nmod_mat]:
    """The coefficients of 1, t, t², ... in a column of the adjugate; none if A is singular."""
    if not (determinant := constant.det()):
        return []
    right = nmod_mat(constant.nrows(), 1, constant.modulus())
    right[row, 0] = determinant
    inverse = constant.inv()
    step, start = -(inverse * linear), inverse * right
    vectors = [start]
    for coefficient in step.charpoly().coeffs()[-2:0:-1]:
        vectors.append(step * vectors[-1] + start * coefficient)
    return vectors
