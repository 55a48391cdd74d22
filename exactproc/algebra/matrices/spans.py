"""Spans of a vector under products of matrices, and the rank of the Hankel matrix they define.

A `Series` assigns to each word w the number initial · T_w · final.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import islice, product
from math import inf
from typing import Any, NamedTuple, cast

from flint import nmod_mat

from exactproc.algebra import ledger
from exactproc.algebra.exact import residues, scalars
from exactproc.algebra.exact.rings import Ring
from exactproc.algebra.matrices import degeneracy, linear, lumping, products, sparse
from exactproc.algebra.matrices.linear import Echelon, Matrix, Vector
from exactproc.algebra.matrices.products import after as after
from exactproc.algebra.matrices.subspaces import Orbit, Search, Subspace, spanned
from exactproc.algebra.matrices.subspaces import Word as Word
from exactproc.errors import UndecidedError

WITNESSES = 4
"""How many non-zero values are noted with parameters. More have fewer common zeros."""

NARROW = 4
"""If no letter leads to more states than this, spans are kept letter by letter."""

MAX_ROOT_DEGREE = 24
"""Of the algebraic numbers in a smallest representation, such as a pole of the generic one."""


class Series(NamedTuple):
    """A linear representation of a function of words."""

    initial: Vector
    matrices: Sequence[Matrix]
    final: Vector


def _mirrored(series: Series) -> Series:
    """The series that reads each word backwards."""
    return Series(series.final, list(map(linear.transposed, series.matrices)), series.initial)


def _orbit(series: Series) -> Orbit:
    return Orbit(series.initial, series.matrices)


def span(start: Vector, matrices: Sequence[Matrix]) -> Iterator[tuple[Word, Vector]]:
    """The first words w, shortest first, whose vectors start · T_w are a basis of their span."""
    space, orbit = Echelon(), Orbit(start, matrices)
    pending: deque[Word] = deque([()])
    while pending and len(space.rows) < len(matrices[0]):
        if space.extends(orbit(word := pending.popleft())):
            yield word, orbit(word)
            pending += [(*word, letter) for letter in range(len(matrices))]


def spanning(start: Vector, matrices: Sequence[Matrix]) -> Iterator[tuple[Word, Vector]]:
    """Words w whose vectors start · T_w span all such vectors. Far quicker than `span`.

    They are a basis, shortest first, unless a prime was unlucky: then more words follow.
    """
    orbit = Orbit(start, matrices)
    for prime, ((first,), *reduced) in residues.reductions([[start], *matrices]):
        search = Search(first, reduced, prime)
        yield from ((word, orbit(word)) for word, _ in search)
        if search.confirmed(orbit):
            return


def observable(series: Series) -> list[tuple[Word, Vector]]:
    """Words w whose columns T_w · final are a basis of the span of all such columns."""
    columns = _orbit(_mirrored(series))
    return [(word[::-1], columns(word)) for word in spanned(columns).words]


def futures(matrices: Sequence[Matrix], final: Vector) -> Matrix:
    """A vector for each state. Two are equal just if the states give each word the same value.

    With parameters, vectors that differ at a point show states that differ there.
    """
    columns = _orbit(_mirrored(Series({}, matrices, final)))
    space = spanned(columns)
    basis = map(columns, space.words) if columns.has_parameters else space.basis.values()
    return linear.transposed(list(basis), len(matrices[0]))


@ledger.generic("several values that are not zero are noted as one group")
def first_nonzero(series: Series) -> Word | None:
    """The first of the shortest words with a non-zero value, or None if the series vanishes.

    The ledger only learns that the series does not vanish, so at special parameter values the word
    may be another one.
    """
    classes = lumping.classes(series.matrices, series.final)
    initial = lumping.merged(series.initial, classes)
    if not initial:
        return None
    series = Series(initial, *lumping.quotient(*series[1:], classes))
    if isinstance(series.matrices[0], sparse.Sparse) and sparse.is_narrow(series.matrices, NARROW):
        return _first_of_narrow(series)
    return _first_nonzero(series)


def _first_of_narrow(series: Series) -> Word | None:
    """Where each letter leads to a few states, as in two Markov chains side by side."""

    def value(word: Word) -> scalars.Scalar:
        return products.value(series.initial, series.matrices, word, series.final)

    words = _nonzero_words(series)
    if (first := next(words, None)) is not None and scalars.parameters(x := value(first)):
        ledger.any_nonzero([x, *map(value, islice(words, WITNESSES - 1))])
    return first


def _nonzero_words(series: Series) -> Iterator[Word]:
    """A word is followed unless its vector depends on those of earlier words that end like it."""
    leaving: dict[int, list[tuple[int, Vector]]] = {}
    for letter, matrix in enumerate(series.matrices):
        for state, row in sparse.filled(matrix):
            leaving.setdefault(state, []).append((letter, row))
    spaces = [Echelon() for _ in series.matrices]
    found = [(series.initial, 0, 0)]  # a multiple of a word's vector, its parent, its last letter
    for number, (vector, _, _) in enumerate(found):
        if linear.dot(vector, series.final):
            letters, k = [], number
            while k:
                _, k, letter = found[k]
                letters.append(letter)
            yield tuple(reversed(letters))
        terms: dict[int, list[tuple[scalars.Scalar, Vector]]] = {}
        for state, x in vector.items():
            for letter, row in leaving.get(state, ()):
                terms.setdefault(letter, []).append((x, row))
        for letter in sorted(terms):
            if spaces[letter].extends(moved := linear.combination(terms[letter])):
                found.append((linear.scaled(moved, 1 / moved[min(moved)]), number, letter))


def _first_nonzero(series: Series) -> Word | None:
    columns = _orbit(_mirrored(series))  # unlike μ, the final vector has small entries
    varies = columns.has_parameters or any(map(scalars.parameters, series.initial.values()))
    ends = [series.initial, series.final]
    for prime, ((initial, final), *matrices) in residues.reductions([ends, *columns.matrices]):
        search = Search(final, matrices, prime)
        nonzero = (w for w, v in search if sum(x * v[i] for i, x in initial.items()) % prime)
        if words := list(islice(nonzero, WITNESSES if varies else 1)):
            if varies:
                ledger.any_nonzero(linear.dot(series.initial, columns(w)) for w in words)
            return _first_within(series, len(words[0]))
        space = search.confirmed(columns)
        if space and not any(linear.dot(series.initial, b) for b in space.basis.values()):
            break
    return None


def _first_within(series: Series, length: int) -> Word:
    """The first word with a non-zero value, given one of this length. No prime takes part."""
    letters = range(len(series.matrices))
    if len(letters) ** -(-length // 2) > len(series.matrices[0]):
        found = span(series.initial, series.matrices)
        return next(word for word, vector in found if linear.dot(vector, series.final))
    prefixes, suffixes = (
        [word for k in range(most + 1) for word in product(letters, repeat=k)]
        for most in (length // 2, length - length // 2)
    )
    block = hankel_block(series, prefixes, suffixes)
    words = (u + suffixes[j] for u, row in zip(prefixes, block) for j in row)
    return min(words, key=lambda word: (len(word), word))


def hankel_block(series: Series, prefixes: Sequence[Word], suffixes: Sequence[Word]) -> Matrix:
    """The values of the words uv, with a row for each prefix u."""
    rows, columns = _orbit(series), _orbit(_mirrored(series))
    return linear.inner_products(
        [rows(u) for u in prefixes], [columns(v[::-1]) for v in suffixes], len(series.matrices[0])
    )


class _Reduced(NamedTuple):
    """A smallest representation, with the words that show it to be one."""

    series: Series
    prefixes: list[Word]
    mirrored_suffixes: list[Word]
    entries: list[Vector]
    """The bases that led to it. It is valid wherever they are defined."""


def _reduced(series: Series) -> _Reduced:
    """Drops what no future can see, and then what no past can reach (Schützenberger)."""
    mirror = _mirrored(series)
    seen = spanned(_orbit(mirror))
    series = _mirrored(_restricted(mirror, seen))
    reached = spanned(_orbit(series))
    series = _restricted(series, reached)
    suffixes = seen.words
    if len(reached.words) < len(suffixes):
        suffixes = spanned(_orbit(_mirrored(series))).words
    return _Reduced(
        series, reached.words, suffixes, [*seen.basis.values(), *reached.basis.values()]
    )


def _restricted(series: Series, space: Subspace) -> Series:
    """The same series on the span of its initial vector, whose coordinates are the pivots."""
    if len(space.basis) == len(series.matrices[0]):
        return series
    position = {pivot: k for k, pivot in enumerate(space.basis)}

    def coordinates(vector: Vector) -> Vector:
        return {position[i]: x for i, x in vector.items() if i in position}

    basis = list(space.basis.values())
    matrices = [list(map(coordinates, linear.product(basis, m))) for m in series.matrices]
    final = scalars.sparse({k: linear.dot(b, series.final) for k, b in enumerate(basis)})
    return Series(coordinates(series.initial), matrices, final)


def _note_minimal(reduced: _Reduced) -> None:
    """A rank cannot rise at a special parameter value, and drops only if one of the spans does."""
    for x in scalars.unique(x for row in reduced.entries for x in row.values()):
        scalars.defined(x)
    degeneracy.note_spanning(_orbit(_mirrored(reduced.series)), reduced.mirrored_suffixes)
    degeneracy.note_spanning(_orbit(reduced.series), reduced.prefixes)


def hankel_basis(series: Series) -> tuple[list[Word], list[Word]]:
    """Prefixes and suffixes, starting with the empty word, of a largest non-singular Hankel block.

    With parameters this is the generic answer, and nothing is noted in the ledger.
    """
    reduced = _reduced(series)
    return reduced.prefixes, [word[::-1] for word in reduced.mirrored_suffixes]


def rank_is_seen_above(series: Series, rank: int) -> bool:
    """Whether a small block modulo a prime shows the generic rank to be higher. No is no answer."""
    ends = [series.initial, series.final]
    prime, ((initial, final), *matrices) = next(residues.reductions([ends, *series.matrices]))
    turned: list[Any] = [linear.transposed(cast(Matrix, matrix)) for matrix in matrices]
    rows, columns = (
        nmod_mat([vector for _, vector in islice(search, 2 * rank + 2)], prime)
        for search in (Search(initial, matrices, prime), Search(final, turned, prime))
    )
    return bool(rows.nrows() and columns.nrows() and (rows * columns.transpose()).rank() > rank)


def hankel_rank(series: Series) -> int:
    """The rank of the Hankel matrix."""
    reduced = _reduced(series)
    with ledger.unless("the Hankel rank falls"):
        _note_minimal(reduced)
    return len(reduced.prefixes)


def minimal(series: Series) -> Series:
    """A smallest representation of a series whose empty word has a non-zero value.

    Basis vector i is the series shifted by the i-th prefix of `hankel_basis`. The formula stays
    true wherever it is defined, so it is smallest unless the rank falls.
    """
    return smallest(series, inf)[0]


def smallest(series: Series, most_bits: float) -> tuple[Series, bool]:
    """`minimal`, and True. If that may take more bits, False and one in an echelon basis."""
    reduced = _reduced(series)
    _note_minimal(reduced)
    rows, prefixes = _orbit(reduced.series), reduced.prefixes
    letters = range(len(series.matrices))
    steps: dict[Word, Vector] = {u: {i: scalars.ONE} for i, u in enumerate(prefixes)}
    others = [(*u, d) for u in prefixes for d in letters if (*u, d) not in steps]
    if most_bits < inf:
        entries = len(prefixes) * sum(1 for word in others if rows(word))
        if linear.minor_exceeds(map(rows, prefixes), most_bits / max(2 * entries, 1)):
            return reduced.series, False
    basis = [rows(u) for u in prefixes]
    root = Ring.of(basis).field.root
    if root and root.degree > MAX_ROOT_DEGREE:
        raise UndecidedError(f"a smallest model with numbers of degree {root.degree} is too large")
    steps |= zip(others, linear.coordinates(basis, map(rows, others)))
    for word in others:
        for x in steps[word].values():
            scalars.defined(x)
    final = scalars.sparse({i: linear.dot(b, reduced.series.final) for i, b in enumerate(basis)})
    matrices = [[steps[*u, d] for u in prefixes] for d in letters]
    return Series({0: scalars.ONE}, matrices, final), True
