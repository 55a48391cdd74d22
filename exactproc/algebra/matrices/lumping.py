"""Merging states that send equal weights, letter by letter, into each class of merged states.

Such states give every word the same value. This finds the commonest kind of redundancy in time
that is nearly linear, where linear algebra is cubic.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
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
    marks = [random.getrandbits(60) for _ in range(size)]
    edges: list[list[tuple[int, int]]] = [[] for _ in range(size)]
    for (d, i, _), residue in zip(filled, reduced):
        for j, x in residue.items():
            edges[i].append((j, x * weights[d]))

    def sent_to(state: int, current: list[int]) -> int:
        """A random linear function of the weights that a state sends to the classes."""
        total = 0
        for j, x in edges[state]:
            total += x * marks[current[j]]
        return total % prime

    guess = refined(numbered(map(ends.get, range(size))), lambda i: dict(edges[i]), sent_to)
    if max(guess) + 1 == size:
        return guess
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


def refined(
    classes: Sequence[int],
    targets: Callable[[int], Iterable[int]],
    signature: Callable[[int, list[int]], Hashable],
) -> list[int]:
    """Splits classes until each has one signature, which reads the classes of a state's targets.

    The largest part of a class keeps its number, and only the sources of the other parts are looked
    at again. So a state is renumbered at most log n times, even on a long cycle.
    """
    current = numbered(classes)
    members: list[set[int]] = [set() for _ in range(max(current) + 1)]
    for state, number in enumerate(current):
        members[number].add(state)
    doubtful = set(range(len(current)))
    sources: list[list[int]] = []
    while doubtful:
        parts: dict[int, dict[Hashable, list[int]]] = defaultdict(lambda: defaultdict(list))
        for state in doubtful:
            if len(members[number := current[state]]) > 1:
                parts[number][signature(state, current)].append(state)
        leaving = [
            part
            for number, own in parts.items()
            if len(own) > 1 or len(*own.values()) < len(members[number])
            for part in _split(members[number], own, doubtful, lambda g: signature(g, current))
        ]
        for part in leaving:
            for state in part:
                current[state] = len(members)
            members.append(set(part))
        if not leaving or len(members) == len(current):
            break
        if 4 * sum(map(len, leaving)) > len(current):  # then most states are sources
            doubtful = set(range(len(current)))
            continue
        if not sources:
            sources = [[] for _ in current]
            for state in range(len(current)):
                for target in targets(state):
                    sources[target].append(state)
        doubtful = {source for part in leaving for state in part for source in sources[state]}
    return numbered(current)


def _split(
    members: set[int],
    parts: dict[Hashable, list[int]],
    doubtful: set[int],
    signature: Callable[[int], Hashable],
) -> list[list[int]]:
    """Takes all parts but the largest out of a class. Its states not in doubt are still alike."""
    if (rest := len(members) - sum(map(len, parts.values()))) > 0:
        key = signature(next(state for state in members if state not in doubtful))
        rest += len(parts.pop(key, ()))
    leaving = sorted(parts.values(), key=len)
    if leaving and len(leaving[-1]) > rest:
        others = list(members.difference(*leaving)) if rest else []
        leaving[-1:] = [others] if others else []
    members.difference_update(*leaving)
    return leaving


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
    return totals if len(totals) == len(vector) else scalars.sparse(totals)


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
