"""Sparse linear algebra over any of the fields. Vectors are rows, and leave out their zeros."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from math import prod
from typing import Any, TypeAlias, cast

from flint import fmpq_mat

from exactproc.algebra import ledger
from exactproc.algebra.exact import scalars, sizes
from exactproc.algebra.exact.fields import common_field, join
from exactproc.algebra.exact.rings import Member, Ring, divided
from exactproc.algebra.exact.scalars import ONE, ZERO, Rational, Scalar
from exactproc.algebra.matrices import sparse

Vector: TypeAlias = dict[int, Scalar]
Matrix: TypeAlias = Sequence[Vector]

MAX_LAPLACE = 8
"""Up to this size, minors are expanded by cofactors, which they share, without any division."""

MIN_CLEARED = 16
"""From this many terms, a sum is quicker over a common denominator."""


def combination(terms: Iterable[tuple[Scalar, Vector]]) -> Vector:
    """Σ weight · vector."""
    result: Vector = {}
    for weight, vector in terms:
        for i, x in vector.items():
            result[i] = result[i] + weight * x if i in result else weight * x
    return scalars.sparse(result)


def times(vector: Vector, matrix: Matrix) -> Vector:
    """The row vector times the matrix."""
    return combination((x, matrix[i]) for i, x in vector.items())


def product(left: Matrix, right: Matrix) -> Matrix:
    """The matrix product."""
    return [times(row, right) for row in left]


def inner_products(rows: Matrix, columns: Matrix, size: int) -> Matrix:
    """The inner product of each row with each column, all of them vectors of one size."""
    if len(rows) * len(columns) > 16 and _is_rational([*rows, *columns]):
        return _sparse(_dense(rows, range(size)) * _dense(columns, range(size)).transpose())
    turned = transposed(columns, size)
    return [
        times(row, turned)
        if len(row) < MIN_CLEARED
        else scalars.sparse(dict(enumerate(dots(row, columns))))
        for row in rows
    ]


def dot(left: Vector, right: Vector) -> Scalar:
    """The inner product."""
    return scalars.total(x * right[i] for i, x in left.items() if i in right)


def dots(vector: Vector, others: Iterable[Vector]) -> Iterator[Scalar]:
    """The inner product with each other vector. It takes one gcd, and not one for each term."""
    if len(vector) < MIN_CLEARED:
        yield from (dot(vector, other) for other in others)
        return
    home, ring = common_field(vector.values()), None
    for other in others:
        shared = {i: x for i, x in other.items() if i in vector}
        home = join(home, common_field(shared.values()))
        if ring is None or ring.field is not home:
            tops, bottom = (ring := Ring(home)).cleared(vector)
        weights, scale = ring.cleared(shared)
        total = sum((tops[i] * x for i, x in weights.items()), ring.one * 0)
        yield ring.quotients({0: total}, bottom * scale).get(0, ZERO)


def scaled(vector: Vector, factor: Scalar) -> Vector:
    """The vector times a non-zero scalar."""
    return {i: x * factor for i, x in vector.items()}


def normalized(vector: Vector) -> Vector:
    """The vector divided by the sum of its entries."""
    return scaled(vector, ONE / scalars.total(vector.values()))


def transposed(matrix: Matrix, columns: int | None = None) -> Matrix:
    """The transpose; the matrix is square unless its number of columns is given."""
    result: list[Vector] = [{} for _ in range(len(matrix) if columns is None else columns)]
    for i, row in enumerate(matrix):
        for j, x in row.items():
            result[j][i] = x
    return result


@ledger.generic("an entry that is kept where it vanishes changes no sum or product")
def summed(matrices: Sequence[Matrix]) -> Matrix:
    """The sum of matrices of one shape."""
    result: list[Vector] = [{} for _ in range(len(matrices[0]))]
    for matrix in matrices:
        for i, more in sparse.filled(matrix):
            row = result[i]
            for j, x in more.items():
                if total := row.pop(j) + x if j in row else x:
                    row[j] = total
    return result


def block(matrix: Matrix, kept: Sequence[int]) -> Matrix:
    """The rows and columns `kept`, renumbered from zero."""
    position = {old: new for new, old in enumerate(kept)}
    return [{position[j]: x for j, x in matrix[i].items() if j in position} for i in kept]


def shifted(vector: Vector, offset: int) -> Vector:
    """The vector with every index moved up."""
    return {i + offset: x for i, x in vector.items()}


class Echelon:
    """A growing subspace, kept as rows with distinct pivots."""

    def __init__(self) -> None:
        self.rows: dict[int, Vector] = {}

    def reduce(self, vector: Vector) -> Vector:
        """What is left of a vector after subtracting a member of the subspace."""
        for pivot, row in self.rows.items():
            if pivot in vector:
                vector = combination([(ONE, vector), (-vector[pivot], row)])
        return vector

    def add(self, vector: Vector) -> Scalar:
        """Extends the subspace. Returns the new pivot's value, or zero if nothing was new."""
        if not (rest := self.reduce(vector)):
            return ZERO
        pivot = min(rest)
        self.rows[pivot] = scaled(rest, ONE / rest[pivot])
        return rest[pivot]

    @ledger.generic("a linear identity that holds on a generic basis holds at every point")
    def extends(self, vector: Vector) -> bool:
        """`add`, for a search that only needs a spanning set: whether the vector was new."""
        return bool(self.add(vector))


@ledger.generic("one largest minor is noted in place of every pivot")
def rank(rows: Matrix) -> int:
    """The rank."""
    if _is_rational(rows):
        return int(_dense(rows, sorted({j for row in rows for j in row})).rank())
    space = Echelon()
    pivots = [pivot for row in rows if (pivot := space.add(row))]
    if any(map(scalars.parameters, pivots)):
        ledger.any_nonzero([scalars.product(pivots)])
    return len(pivots)


def determinant(matrix: Matrix) -> Scalar:
    """The determinant of a square matrix, up to sign."""
    if _is_rational(matrix):
        return _dense(matrix, range(len(matrix))).det()
    ring = Ring.of(matrix)
    tops, bottoms = zip(*map(ring.cleared, matrix))
    pivots, minor = _eliminated(list(tops), len(matrix), ring, upwards=False)
    if len(pivots) < len(matrix):
        return ZERO
    return ring.quotients({0: minor}, prod(bottoms))[0]


def minor_exceeds(rows: Iterable[Vector], bits: float) -> bool:
    """Whether the determinant of the rows, each without denominators, may take so many bits."""
    height, degrees = 0, Counter[int]()
    for row in rows:
        ring = Ring.of([row])
        tops, _ = ring.cleared(row)
        members = list(divided(tops, next(iter(tops.values())))[0].values())
        if ring.variables:
            for i, column in enumerate(
                zip(*(x.degrees() if ring.variables > 1 else [x.degree()] for x in members))
            ):
                degrees[i] += int(max(column))
            members = [c for x in members for c in x.coeffs()]
        height += max(x.height_bits() for x in members) - 1
        if height * prod(k + 1 for k in degrees.values()) > bits:
            return True
    return False


def minors(rows: Matrix, choices: Sequence[tuple[int, ...]]) -> Iterator[Scalar]:
    """The determinants, up to sign, of some choices of as many rows as there are columns."""
    if len(choices[0]) > MAX_LAPLACE:
        yield from (determinant([rows[i] for i in choice]) for choice in choices)
        return
    ring = Ring.of(rows)
    tops, bottoms = zip(*map(ring.cleared, rows))

    @cache
    def expanded(choice: tuple[int, ...]) -> Member:
        j, result = len(choice) - 1, ring.one * (not choice)
        for k, i in enumerate(choice):
            if j in tops[i]:
                result += tops[i][j] * (-1) ** k * expanded(choice[:k] + choice[k + 1 :])
        return result

    for choice in choices:
        yield ring.quotients({0: expanded(choice)}, prod(bottoms[i] for i in choice)).get(0, ZERO)


def coordinates(basis: Matrix, vectors: Iterable[Vector]) -> Matrix:
    """Each vector as a combination of the independent rows of `basis`, whose span must hold it."""
    places = sorted({j for row in basis for j in row})
    return cast(Matrix, _solutions(basis, list(vectors), places))


def solutions(rows: Matrix, vectors: Matrix) -> list[Vector | None]:
    """Each vector as a combination of the first independent rows; None if it is none.

    With parameters these are identities, which hold wherever the weights are defined.
    """
    return _solutions(rows, vectors, sorted({j for row in (*rows, *vectors) for j in row}))


def _solutions(given: Matrix, vectors: Matrix, places: list[int]) -> list[Vector | None]:
    rows, size = [*given, *vectors], len(given)
    if _is_rational(rows):
        columns = _sparse(_dense(rows, places).transpose().rref()[0].transpose())
        pivots: list[int] = []
        for i, column in enumerate(columns[:size]):
            if len(pivots) in column:
                pivots.append(i)
        return [
            {pivots[k]: x for k, x in column.items()}
            if max(column, default=-1) < len(pivots)
            else None
            for column in columns[size:]
        ]
    ring = Ring.of(rows)
    tops, bottoms = zip(*map(ring.cleared, rows))
    equations = [{i: row[j] for i, row in enumerate(tops) if j in row} for j in places]
    solved, minor = _eliminated(equations, size, ring, upwards=True)
    unmet = {k for row in equations for k, x in row.items() if ring.is_nonzero(x)}
    return [
        None
        if k in unmet
        else ring.quotients(
            {i: row[k] * bottoms[i] for i, row in solved.items() if k in row}, minor * bottoms[k]
        )
        for k in range(size, len(rows))
    ]


def _eliminated(
    rows: list[dict[int, Member]], columns: int, ring: Ring, upwards: bool
) -> tuple[dict[int, dict[int, Member]], Member]:
    """Bareiss's elimination of the first columns. The rows without a pivot stay in `rows`.

    Returns the pivot rows by column and the last pivot, which is their minor. All entries are
    minors, so the divisions are exact. `upwards` clears above the pivots too.
    """
    done: dict[int, dict[int, Member]] = {}
    minor = ring.one
    for j in range(columns):
        usable = (k for k, row in enumerate(rows) if j in row and ring.is_nonzero(row[j]))
        if (k := min(usable, key=lambda k: len(rows[k]), default=None)) is None:
            continue
        chosen = rows.pop(k)
        pivot = chosen.pop(j)
        for row in [*rows, *done.values()] if upwards else rows:
            sizes.require_step(pivot, row.values())
            terms = [(pivot, row), (-row.pop(j), chosen)] if j in row else [(pivot, row)]
            updated = {i: x // minor for i, x in combination(terms).items()}
            row.clear()
            row.update(updated)
        done[j] = chosen
        minor = pivot
    return done, minor


def _is_rational(rows: Matrix) -> bool:
    return all(isinstance(x, Rational) for row in rows for x in row.values())


def _dense(rows: Sequence[dict[int, Any]], places: Sequence[int]) -> fmpq_mat:
    return fmpq_mat(len(rows), len(places), [row.get(j, ZERO) for row in rows for j in places])


def _sparse(matrix: fmpq_mat) -> Matrix:
    return [{j: x for j, x in enumerate(row) if x} for row in matrix.tolist()]
