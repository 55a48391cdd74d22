"""A vector times a long product of matrices, in time close to the size of the result."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from math import isqrt, log2, prod
from typing import Any

from flint import fmpz_mat

from exactproc.algebra import ledger
from exactproc.algebra.exact import scalars
from exactproc.algebra.exact.rings import Member, Ring
from exactproc.algebra.exact.scalars import ONE, ZERO, Scalar
from exactproc.algebra.matrices import linear, sparse
from exactproc.algebra.matrices.linear import Matrix, Vector
from exactproc.errors import LimitError

SHORT_WORD = 8
"""Up to this length, clearing denominators costs more than it saves."""

PATIENCE = 64
"""How many steps a vector is given to collapse to one state before a product tree takes over."""

REMEMBERED_LENGTH = 9
"""Products for parts of the word that are shorter than this recur, and are kept."""

MAX_FORMULA_BITS = 2**30
"""The largest size of the polynomials in a result, together."""


def after(vector: Vector, matrices: Sequence[Matrix], word: Sequence[int]) -> Vector:
    """vector · T_w."""
    return _multiplied(*factored(vector, matrices, word))


def value(
    initial: Vector, matrices: Sequence[Matrix], word: Sequence[int], final: Vector
) -> Scalar:
    """initial · T_w · final."""
    factors, rest = factored(initial, matrices, word)
    total = linear.dot(rest, final)
    return _multiplied(factors, scalars.sparse({0: total})).get(0, ZERO)


def _multiplied(factors: Counter[Scalar], rest: Vector) -> Vector:
    if not (factors and rest):
        return rest
    ring = Ring.of([dict(enumerate(factors))])
    for side in (0, 1):
        _require_room(ring, [([ring.parts(x)[side]], k) for x, k in factors.items()], len(rest))
    powers = [x**k for x, k in factors.items()]
    while len(powers) > 1:
        powers = [prod(powers[i : i + 2], start=ONE) for i in range(0, len(powers), 2)]
    return linear.scaled(rest, powers[0])


@ledger.generic("equal factors are counted together only to save work")
def factored(
    vector: Vector, matrices: Sequence[Matrix], word: Sequence[int]
) -> tuple[Counter[Scalar], Vector]:
    """vector · T_w, as non-zero scalars with their exponents, times a vector.

    Whenever only one state is left its weight is set aside, so the vector stays small for a model
    that synchronises.
    """
    factors: Counter[Scalar] = Counter()
    if len(word) <= SHORT_WORD:
        for letter in word:
            vector = linear.times(vector, matrices[letter])
        return factors, vector
    cleared, position, weights = _Cleared(vector, matrices), 0, []
    while vector and position < len(word):
        if len(vector) > 1:
            vector, position = cleared.advance(vector, word, position, factors)
        else:
            ((state, weight),) = vector.items()
            weights.append(weight)
            vector, position = matrices[word[position]][state], position + 1
    by_identity = dict(zip(map(id, weights), weights))  # the hash of a scalar is slow
    for key, times in Counter(map(id, weights)).items():
        factors[by_identity[key]] += times
    return factors, dict(vector)


class _Cleared:
    """The matrices, each over one denominator, so that products need no gcd."""

    def __init__(self, vector: Vector, matrices: Sequence[Matrix]):
        self.ring = Ring.of([vector, *(row for m in matrices for _, row in sparse.filled(m))])
        self.size = len(matrices[0])
        self.original = matrices
        # An algebraic constant must be reduced as it goes, or its degree would grow with the word.
        self.keeps_scalars = self.ring.field.modulus is not None

    def _split(self, vector: dict[Any, Scalar]) -> tuple[dict[Any, Member], Member]:
        return (vector, self.ring.one) if self.keeps_scalars else self.ring.cleared(vector)

    @cached_property
    def matrices(self) -> list[tuple[Sequence[dict[int, Member]], Member]]:
        found, bottoms = [], []
        for rows in map(sparse.filled, self.original):
            tops, bottom = self._split({(i, j): x for i, row in rows for j, x in row.items()})
            found.append({i: {j: tops[i, j] for j in row} for i, row in rows})
            bottoms.append(bottom)
        return list(zip(sparse.family(found, self.size), bottoms))

    def advance(
        self, vector: Vector, word: Sequence[int], start: int, factors: Counter[Scalar]
    ) -> tuple[Vector, int]:
        """Reads on from `start` until one state is left or the word ends, and says how far.

        The denominators go to `factors`.
        """
        tops, bottom = self._split(vector)
        end = start
        while len(tops) > 1 and end < len(word):
            if end - start == PATIENCE + self.size:
                self._require_room(word[start:])
                if self._tree_pays(len(word) - end):
                    tops, end = self._by_tree(tops, tuple(word[end:])), len(word)
                    break
            tops, end = linear.times(tops, self.matrices[word[end]][0]), end + 1
        if self.keeps_scalars:
            return tops, end
        factors[1 / self.ring.scalar(bottom)] += 1
        for letter, times in Counter(word[start:end]).items():
            factors[1 / self.ring.scalar(self.matrices[letter][1])] += times
        return {i: self.ring.scalar(x) for i, x in tops.items()}, end

    def _require_room(self, word: Sequence[int]) -> None:
        rows = {
            letter: [x for _, row in sparse.filled(self.matrices[letter][0]) for x in row.values()]
            for letter in set(word)
        }
        if self.keeps_scalars:
            rows = {d: [self.ring.parts(x)[0] for x in row] for d, row in rows.items()}
        _require_room(self.ring, [(rows[d], k) for d, k in Counter(word).items()], self.size**2)

    def _tree_pays(self, length: int) -> bool:
        """Step by step the work is quadratic in the length; in a tree it is cubic in the size."""
        entries = sum(len(row) for matrix in self.original for _, row in sparse.filled(matrix))
        cost = (100 if self.ring.variables else 3) * self.size**3
        return length * entries > cost * len(self.original)

    def _by_tree(self, tops: dict[int, Member], word: tuple[int, ...]) -> dict[int, Member]:
        leaves: list[Any] = [matrix for matrix, _ in self.matrices]
        start: Any = [tops]
        multiply: Any = linear.product
        if dense := not self.ring.variables:
            start, *leaves = (self._dense(rows) for rows in (start, *leaves))
            multiply = fmpz_mat.__mul__

        def product(part: tuple[int, ...]) -> Any:
            if len(part) == 1:
                return leaves[part[0]]
            half = len(part) // 2
            recurse = remembered if half < REMEMBERED_LENGTH else product
            return multiply(recurse(part[:half]), recurse(part[half:]))

        remembered = cache(product)
        # Vectors are cheaper than matrices, so the tree's top levels are applied one by one.
        for part in _pieces(word, self.size):
            start = multiply(start, product(part))
        return {i: x for i, x in enumerate(start.entries()) if x} if dense else dict(start[0])

    def _dense(self, rows: Sequence[dict[int, Member]]) -> fmpz_mat:
        return fmpz_mat([[row.get(j, 0) for j in range(self.size)] for row in rows])


def _pieces(word: tuple[int, ...], count: int) -> Iterator[tuple[int, ...]]:
    step = -(-len(word) // count)
    return (word[i : i + step] for i in range(0, len(word), step))


def _require_room(ring: Ring, choices: Iterable[tuple[list[Member], int]], copies: int) -> None:
    """Refuses a product with so many factors from each list, if it would not fit in memory."""
    if not ring.variables:
        heights = (k * max((x.bit_length() for x in xs), default=0) for xs, k in choices)
        _require_bits(isqrt(copies) * sum(heights))  # integers need no tree when states are many
    if not ring.field.parameters:
        return
    degrees, bits = [0] * ring.variables, 64.0
    for members, times in choices:
        own = [x.degrees() if ring.variables > 1 else [x.degree()] for x in members]
        for i, column in enumerate(zip(*own)):
            degrees[i] += times * int(max(column))
        norms = (sum(abs(c.numerator) * c.denominator for c in x.coeffs()) for x in members)
        bits += times * log2(int(max(norms, default=1)))
    terms = prod(degrees[i] + 1 for i in ring.field.variables.values())
    _require_bits(copies * terms * bits)


def _require_bits(bits: float) -> None:
    if bits > MAX_FORMULA_BITS:
        raise LimitError(
            f"the formula for this word would take over {MAX_FORMULA_BITS // 2**23} MiB "
            "(take a shorter word, or fix the parameters, if any, with .subs())"
        )
