"""The span of a vector under products of matrices: found modulo a prime, confirmed exactly.

Vectors that are independent modulo a prime are independent. That they span everything is
confirmed by lifting their echelon basis and checking that the matrices map it into its own span.
"""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

from flint import nmod_mat, nmod_poly

from exactproc.algebra import ledger
from exactproc.algebra.exact import residues
from exactproc.algebra.exact.residues import Residues
from exactproc.algebra.exact.rings import Ring
from exactproc.algebra.exact.scalars import ONE
from exactproc.algebra.matrices import linear
from exactproc.algebra.matrices.linear import Matrix, Vector
from exactproc.errors import LimitError

Word: TypeAlias = tuple[int, ...]

MAX_BASIS = 5000**2
"""The most entries of a basis, which is held as a dense array."""

DENSE_SHARE = 1 / 40
"""From this share of non-zero entries, FLINT's dense product beats Python's sparse one."""


class Orbit:
    """The exact vectors start · T_w, each computed when first asked for."""

    def __init__(self, start: Vector, matrices: Sequence[Matrix]):
        self.start = start
        self.matrices = matrices
        self._known: dict[Word, Vector] = {(): start}

    @property
    def has_parameters(self) -> bool:
        """Whether a parameter may occur in the vectors."""
        rows = [self.start, *(row for matrix in self.matrices for row in matrix)]
        return bool(Ring.of(rows).field.parameters)

    def __call__(self, word: Word) -> Vector:
        known = len(word)
        while word[:known] not in self._known:
            known -= 1
        vector = self._known[word[:known]]
        for k in range(known, len(word)):
            vector = self._known[word[: k + 1]] = linear.times(vector, self.matrices[word[k]])
        return vector


class Subspace(NamedTuple):
    """The span of an orbit."""

    words: list[Word]
    """A prefix-closed set of words, shortest first, whose vectors are a basis."""
    basis: dict[int, Vector]
    """Another basis, by pivot. Each vector is 1 at its own pivot and 0 at the others."""

    @ledger.generic("it confirms an identity; failing that, another prime is tried")
    def holds(self, vector: Vector) -> bool:
        """Whether the vector lies in the subspace."""
        basis = self.basis
        return vector == linear.combination((x, basis[i]) for i, x in vector.items() if i in basis)


def spanned(orbit: Orbit) -> Subspace:
    """The span of the orbit. With parameters it is the generic one, and nothing is noted."""
    for prime, ((start,), *matrices) in residues.reductions([[orbit.start], *orbit.matrices]):
        if found := Search(start, matrices, prime).confirmed(orbit):
            return found
    raise AssertionError("the primes never end")


class Search:
    """A breadth-first search modulo a prime. Iterating gives the words of a basis, with vectors."""

    def __init__(self, start: Residues, matrices: Sequence[Sequence[Residues]], prime: int):
        self.prime = prime
        self.size = len(matrices[0])
        self.found: dict[Word, list[int]] = {}
        self._steps = [_multiplier(matrix, prime) for matrix in matrices]
        self._progress = self._explore([start.get(i, 0) for i in range(self.size)])

    def __iter__(self) -> Iterator[tuple[Word, list[int]]]:
        return self._progress

    def _explore(self, start: list[int]) -> Iterator[tuple[Word, list[int]]]:
        # A vector is held as a polynomial: the remainder by one of equal degree is a row operation.
        rows: dict[int, nmod_poly] = {}
        pending: deque[Word] = deque([()])
        while pending and len(rows) < self.size:
            word = pending.popleft()
            vector = self._steps[word[-1]](self.found[word[:-1]]) if word else start
            rest = nmod_poly(vector, self.prime)
            while (pivot := rest.degree()) in rows:
                rest %= rows[pivot]
            if rest:
                if len(rows) * self.size >= MAX_BASIS:
                    raise LimitError(
                        f"the states times the dimension may be at most {MAX_BASIS:,} "
                        "(take a model with fewer states)"
                    )
                rows[pivot] = rest / rest.leading_coefficient()
                self.found[word] = vector
                pending += [(*word, letter) for letter in range(len(self._steps))]
                yield word, vector

    def confirmed(self, orbit: Orbit) -> Subspace | None:
        """Completes the search and lifts its result. None means that the prime was unlucky."""
        deque(self, maxlen=0)
        words = list(self.found)
        if len(words) == self.size:
            return Subspace(words, {i: {i: ONE} for i in range(self.size)})
        pivots, columns = _echelon(list(self.found.values()), self.size, self.prime)
        for lifted in self._lifts(orbit, pivots, columns):
            space = Subspace(words, {i: {i: ONE} for i in pivots})
            for j, column in lifted.items():
                for i, x in column.items():
                    space.basis[i][j] = x
            images = (linear.times(b, m) for b in space.basis.values() for m in orbit.matrices)
            if space.holds(orbit.start) and all(map(space.holds, images)):
                return space
        return None

    def _lifts(
        self, orbit: Orbit, pivots: list[int], columns: dict[int, Residues]
    ) -> Iterator[dict[int, Vector]]:
        """Candidates for the columns outside the pivots, the cheapest first."""
        guesses = {j: _small(column, self.prime) for j, column in columns.items()}
        small = {j: guess for j, guess in guesses.items() if guess is not None}
        rest = {j: column for j, column in columns.items() if j not in small}
        yield small | self._solved(orbit, pivots, rest)
        if small:
            yield self._solved(orbit, pivots, columns)

    def _solved(
        self, orbit: Orbit, pivots: list[int], columns: dict[int, Residues]
    ) -> dict[int, Vector]:
        """Each column as a combination of the pivots that it involves, by a system of that size."""
        groups: dict[tuple[int, ...], list[int]] = {}
        for j, column in columns.items():
            groups.setdefault(tuple(column), []).append(j)
        if sum(len(support) ** 3 for support in groups) > len(pivots) ** 3:
            groups = {tuple(pivots): list(columns)}
        words, solved = list(self.found), {}
        for support, members in groups.items():
            part = [[vector[i] for vector in self.found.values()] for i in support]
            independent, _ = _echelon(part, len(words), self.prime)
            exact = linear.transposed([orbit(words[k]) for k in independent], self.size)
            weights = linear.coordinates([exact[i] for i in support], [exact[j] for j in members])
            for j, row in zip(members, weights):
                solved[j] = {support[k]: x for k, x in row.items()}
        return solved


def _small(column: Residues, prime: int) -> Vector | None:
    """The vector of small fractions with these residues, if there is one."""
    found: Vector = {}
    for i, residue in column.items():
        if (x := residues.fraction(residue, prime)) is None:
            return None
        found[i] = x
    return found


def _echelon(
    rows: list[list[int]], width: int, prime: int
) -> tuple[list[int], dict[int, Residues]]:
    """The first independent columns, and each other column as a combination of them."""
    reduced, rank = nmod_mat(len(rows), width, [x for row in rows for x in row], prime).rref()
    pivots: list[int] = []
    others: dict[int, Residues] = {}
    for j in range(width):
        if len(pivots) < rank and reduced[len(pivots), j]:
            pivots.append(j)
        else:
            others[j] = {i: int(x) for k, i in enumerate(pivots) if (x := reduced[k, j])}
    return pivots, others


def _multiplier(matrix: Sequence[Residues], prime: int) -> Callable[[list[int]], list[int]]:
    """The function that multiplies a row vector by the matrix."""
    size = len(matrix)
    entries = [(i, j, x) for i, row in enumerate(matrix) for j, x in row.items()]

    def sparse(vector: list[int]) -> list[int]:
        result = [0] * size
        for i, j, x in entries:
            result[j] += vector[i] * x
        return [x % prime for x in result]

    if len(entries) < DENSE_SHARE * size**2 + 2 * size:
        return sparse
    transpose: Any = nmod_mat(size, size, prime)
    for i, j, x in entries:
        transpose[j, i] = x
    return lambda vector: list(map(int, (transpose * nmod_mat(size, 1, vector, prime)).entries()))
