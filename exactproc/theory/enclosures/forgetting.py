"""Bounds on the sum over n ≥ N of fₙ = I(first state : last state | the n symbols between them).

These numbers fall, and there are two ways to show that they fall exponentially. One needs a word
that mixes the states, and the other needs the symbols to tell the states apart.
docs/methods/anatomy.md has the proofs.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import combinations, count
from math import gcd

from exactproc.algebra.exact.precisions import precision
from exactproc.algebra.matrices.spans import Word
from exactproc.algebra.reals import balls
from exactproc.algebra.reals.balls import ONE, Ball, BallMatrix
from exactproc.models.machine import Machine
from exactproc.theory.budget import Budget, SpentError, parameters
from exactproc.theory.synchronisation import word_with_supports

MAX_STATES = 100
"""The most states whose matrices are multiplied as dense arrays of balls."""

MAX_PAIRS = 200
"""The most pairs of states on which a linear system is solved."""

MAX_ENTRIES = 20_000
"""The most entries that the matrices of all words of one length may have."""

Tail = Callable[[int, Ball], Ball]
"""From N and a bound on f_N, a bound on the sum from there on."""


def is_established(machine: Machine, budget: Budget, *, is_causal: bool) -> bool:
    """Whether the sum is shown to converge. For an ε-machine it does, if it can be computed."""
    if machine.size > MAX_STATES:
        return False
    if is_causal and machine.size * (machine.size - 1) <= 2 * MAX_PAIRS:
        return True
    if rectangular_word(machine, budget.share(4)) is not None:
        return True
    return not parameters(machine) and _by_minors(machine, 64) is not None


def tail(machine: Machine, budget: int) -> Tail:
    """The better of the two bounds, for a machine without parameters that `is_established`."""
    if not isinstance(known := machine.memo.get(key := (tail, max(budget, 25_000))), list):
        known = machine.memo[key] = _tails(machine, Budget(key[1]))
    return lambda n, term: min(
        (each(n, term) for each in known), key=Ball.upper, default=Ball("inf")
    )


def _tails(machine: Machine, budget: Budget) -> list[Tail]:
    from exactproc.theory.enclosures import rivals

    quick = rivals.tail(machine) if machine.is_unifilar else None
    if quick and machine.size * (machine.size - 1) > 2 * MAX_PAIRS:
        return [quick]
    word = rectangular_word(machine, budget)
    for bits in (64, 256, 2048, 16384):
        mixing = word is not None and _by_mixing(machine, word, bits)
        if found := [method for method in (mixing, quick or _by_minors(machine, bits)) if method]:
            break
    return found


def rectangular_word(machine: Machine, budget: Budget) -> Word | None:
    """In an irreducible machine, a possible word that leads all states that allow it to one set."""
    if len(machine.closed_classes[0]) == machine.size:
        with suppress(SpentError):
            return word_with_supports(machine, lambda supports: len(supports) == 1, budget)
    return None


def _levels(machine: Machine, entries: int) -> Iterator[tuple[int, list[BallMatrix]]]:
    """The matrices of the words of length 1, 2, 4, ..., while they are few."""
    level, length = [balls.matrix(rows, machine.size) for rows in machine.matrices if any(rows)], 1
    while True:
        yield length, level
        if len(level) ** 2 * entries > MAX_ENTRIES or length >= 64:
            return
        products = (a * b for a in level for b in level)
        level = [each for each in products if not all(x.is_zero() for x in each.entries())]
        length *= 2


def _total_powers(matrix: BallMatrix) -> BallMatrix | None:
    """The column Σ Kᵏ 1 of a matrix K ≥ 0. A positive solution of x = 1 + Kx shows it finite."""
    size = matrix.nrows()
    found = (balls.identity(size) - matrix).solve(BallMatrix([[1]] * size), nonstop=True)
    return found if all(x > 0 for x in found.entries()) else None


def _by_mixing(machine: Machine, word: Word, bits: int) -> Tail | None:
    """A block of symbols w multiplies the information by at most Birkhoff's coefficient of T_w."""
    with precision(bits):
        chain = balls.matrix(machine.chain, machine.size)
        matrices = {d: balls.matrix(machine.matrices[d], machine.size) for d in set(word)}
        product = balls.identity(machine.size)
        for symbol in word:
            product *= matrices[symbol]
        # Blocks whose length is prime to the period begin in every state sooner or later.
        lengths = count(len(word))
        length = next(n for n in lengths if all(gcd(n, k) == 1 for k in range(2, machine.size + 1)))
        one_word = chain ** len(word) - product * (1 - _birkhoff(product))
        one_word *= chain ** (length - len(word))
        kernels = [(length, one_word)] + [
            (n, sum((each * _birkhoff(each) for each in level), chain * 0))
            for n, level in _levels(machine, machine.size**2)
        ]
        factors = [
            n * max(x.upper() for x in sums.entries())
            for n, kernel in kernels
            if (sums := _total_powers(kernel)) is not None
        ]
    factor = min(factors, key=Ball.upper, default=None)
    return None if factor is None else lambda _, term: factor * term


def _birkhoff(matrix: BallMatrix) -> Ball:
    """A bound on the coefficient, from how far the entries are from having rank one."""
    rows = [row for row in matrix.tolist() if not all(x.is_zero() for x in row)]
    columns = [column for column in zip(*rows) if not all(x.is_zero() for x in column)]
    sums = [balls.total(row) for row in rows]
    scaled = [[x / total for x, total in zip(column, sums)] for column in columns]
    ratios = [x / total for column in scaled for total in [balls.total(column)] for x in column]
    if not ratios or not all(x > 0 for x in ratios):
        return ONE
    least, most = min(x.lower() for x in ratios), max(x.upper() for x in ratios)
    coefficient: Ball = (most - least) / (most + least)
    return coefficient


@dataclass(frozen=True)
class _Minors:
    """fₙ ≤ 3 · start · K^⌊n/length⌋ · 1, where K sums the roots of the 2 × 2 minors of T_w."""

    length: int
    start: BallMatrix
    kernel: BallMatrix
    sums: BallMatrix
    _squares: dict[int, BallMatrix] = field(default_factory=dict)

    def _power(self, k: int) -> BallMatrix:
        """K to the power 2ᵏ."""
        if k not in self._squares:
            self._squares[k] = self._power(k - 1) ** 2 if k else self.kernel
        return self._squares[k]

    def __call__(self, n: int, term: Ball) -> Ball:
        """Until this bound has caught up with the last term, that term bounds those that follow."""
        blocks, found = -(-n // self.length), []
        weights = self.start
        for k in (k for k in range(blocks.bit_length()) if blocks >> k & 1):
            weights = weights * self._power(k)
        for k in range(24):
            rest = 3 * self.length * (weights * self.sums)[0, 0]
            found.append((blocks * self.length - n) * term + rest)
            if rest < term:
                break
            weights, blocks = weights * self._power(k), blocks + 2**k
        return min(found, key=Ball.upper)


def _by_minors(machine: Machine, bits: int) -> Tail | None:
    if not 0 < len(pairs := list(combinations(range(machine.size), 2))) <= MAX_PAIRS:
        return None
    with precision(bits):
        *_, (length, level) = _levels(machine, len(pairs) ** 2)
        kernel = BallMatrix(len(pairs), len(pairs))
        for rows in (matrix.tolist() for matrix in level):
            supports = [{j for j, x in enumerate(row) if not x.is_zero()} for row in rows]
            for i, (g, h) in enumerate(pairs):
                for s, t in combinations(sorted(supports[g] | supports[h]), 2):
                    minor = rows[g][s] * rows[h][t] - rows[g][t] * rows[h][s]
                    kernel[i, s * (2 * machine.size - s - 3) // 2 + t - 1] += balls.root(abs(minor))
        if (sums := _total_powers(kernel)) is None:
            return None
        (law,) = balls.matrix([machine.initial], machine.size).tolist()
        start = BallMatrix([[balls.root(law[g] * law[h]) for g, h in pairs]])
    return _Minors(length, start, kernel, sums)
