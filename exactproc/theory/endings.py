"""The last symbols of all words at once: P(uv) is the row μ T_u times the column T_v 1.

If words multiply, that takes the square root of the vectors that following each word would.
"""

from collections.abc import Iterator

from exactproc.algebra.matrices import linear
from exactproc.algebra.matrices.linear import Matrix, Vector
from exactproc.algebra.matrices.spans import Word
from exactproc.models.machine import Machine

MIN_BEGINNINGS = 16
MIN_GROWTH = 1.5
"""With fewer words, or with words that multiply more slowly, each is followed to its end."""


def are_due(machine: Machine, before: int, now: int, remaining: int, most: int) -> bool:
    """Whether to turn to endings, given the words of the last two lengths and a bound on all."""
    if now < max(MIN_BEGINNINGS, MIN_GROWTH * before) or not 1 < remaining <= most.bit_length():
        return False
    count: int = len(machine.matrices) ** remaining
    return count <= now and count * now <= most


def columns(machine: Machine, longest: int) -> Iterator[tuple[list[Word], Matrix]]:
    """For each length from 1, the words v with T_v 1 ≠ 0, in order, and those columns."""
    turned = list(map(linear.transposed, machine.matrices))
    level: dict[Word, Vector] = {(): machine.final}
    for _ in range(longest):
        level = {
            (symbol, *word): longer
            for symbol, matrix in enumerate(turned)
            for word, column in level.items()
            if (longer := linear.times(column, matrix))
        }
        yield list(level), list(level.values())
