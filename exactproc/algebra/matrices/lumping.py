"""Merging states that send equal weights, letter by letter, into each class of merged states.

Such states give every word the same value. This finds the commonest kind of redundancy in time
that is nearly linear, where linear algebra is cubic.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from random import Random

from exactproc.algebra import ledger
from exactproc.algebra.exact import residues, scalars
from exactproc.algebra.matrices import sparse
from exactproc.algebra.matrices.linear import Matrix, Vector


@ledger.generic("states that are merged are alike at every point, and others need not differ")
def classes(matrices: Sequence[Matrix], final: Vector) -> list[int]:
    """The number of each state's class, by first appearance. An unlucky prime merges nothing.

    >>> from exactproc.algebra.exact.scalars import ONE
    >>> classes([[{1: ONE}, {0: ONE}, {}]], {0: ONE, 1: ONE, 2: ONE})
    [0, 0, 1]
    """
    size = len(matrices[0])
    filled = [(d, i, row) for d, m in enumerate(matrices) for i, row in sparse.filled(m)]
    prime, ((ends,), reduced) = next(residues.reductions([[final], [row for *_, row in filled]]))
    random = Random(prime)
    weights = [random.getrandbits(60) for _ in matrices]
    edges = [
        (i, j, x * weights[d]) for (d, i, _), row in zip(filled, reduced) for j, x in row.items()
    ]
    guess = _refined(edges, numbered(ends.get(i) for i in range(size)), prime, random)
    members, sent = Counter(guess), [dict[int, Vector]() for _ in guess]
    for letter, state, row in filled:
        if members[guess[state]] > 1 and (totals := merged(row, guess)):
            sent[state][letter] = totals
    first: dict[int, int] = {}
    for state, number in enumerate(guess):
        if (other := first.setdefault(number, state)) != state and (
            final.get(state) != final.get(other) or sent[state] != sent[other]
        ):
            return list(range(size))
    return guess


def all_differ(matrices: Sequence[Matrix], final: Vector) -> bool:
    """Whether each two states are seen to give some word different values. No is not an answer.

    States that agree on every word also agree on a random sum of words, modulo any prime.
    """
    prime, ((ends,), *reduced) = next(residues.reductions([[final], *matrices]))
    size, random = len(reduced[0]), Random(prime)
    sums, seen = [ends.get(i, 0) for i in range(size)], 0
    while seen < (count := len(set(sums))) < size:
        longer, seen = [ends.get(i, 0) for i in range(size)], count
        for matrix, weight in ((m, random.getrandbits(60)) for m in reduced):
            for i, row in enumerate(matrix):
                longer[i] += weight * sum(x * sums[j] for j, x in row.items())
        sums = [x % prime for x in longer]
    return count == size


def _refined(
    edges: list[tuple[int, int, int]], current: list[int], prime: int, random: Random
) -> list[int]:
    """Splits classes by a random linear function of the weights sent to them, until none splits."""
    size = len(current)
    marks = [random.getrandbits(60) for _ in range(size)]
    while max(current) + 1 < size:
        sent, targets = [0] * size, [marks[number] for number in current]
        for i, j, x in edges:
            sent[i] += x * targets[j]
        finer = numbered(zip(current, [x % prime for x in sent]))
        if finer == current:
            break
        current = finer
    return current


def numbered(keys: Iterable[Hashable]) -> list[int]:
    """Numbers the keys by first appearance."""
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(key, len(numbers)) for key in keys]


def merged(vector: Vector, classes: Sequence[int]) -> Vector:
    """The total weight in each class."""
    totals: Vector = {}
    for state, x in vector.items():
        number = classes[state]
        totals[number] = totals[number] + x if number in totals else x
    return scalars.sparse(totals)


def quotient(
    matrices: Sequence[Matrix], final: Vector, classes: Sequence[int]
) -> tuple[Sequence[Matrix], Vector]:
    """The matrices and final vector with one state for each class, as its first member has them."""
    if max(classes) + 1 == len(classes):
        return matrices, final
    firsts = sorted({number: state for state, number in reversed([*enumerate(classes)])}.values())
    numbers = {state: number for number, state in enumerate(firsts)}
    rows = [
        {
            numbers[state]: merged(row, classes)
            for state, row in sparse.filled(m)
            if state in numbers
        }
        for m in matrices
    ]
    return (
        sparse.family(rows, len(firsts)),
        {number: final[state] for number, state in enumerate(firsts) if state in final},
    )
