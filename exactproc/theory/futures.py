"""Coordinates for the future that a belief predicts."""

from collections.abc import Hashable, Iterator
from functools import cached_property
from itertools import islice

from exactproc.algebra import ledger
from exactproc.algebra.exact.caches import Replay
from exactproc.algebra.exact.scalars import Scalar
from exactproc.algebra.matrices import distinct, linear, lumping, spans
from exactproc.algebra.matrices.distinct import Distinct
from exactproc.algebra.matrices.linear import Matrix, Vector
from exactproc.algebra.matrices.spans import Word
from exactproc.algebra.matrices.subspaces import Orbit
from exactproc.models.machine import Machine

FIRST_WORDS = 4
"""A basis of all words takes cubic time. These few, the empty one included, tell most apart."""

STATES_PER_BELIEF = 16
"""Once there is a belief to compare for so many states, finding the basis costs less."""


class Futures:
    """Coordinates for what a belief predicts: the probabilities of some words fix all others.

    The words are found only as far as they are needed. With `independent`, beliefs stand for
    themselves, as if different ones had different futures.
    """

    def __init__(self, machine: Machine, independent: bool = False):
        self.machine, self._is_independent = machine, independent
        self._is_complete = independent
        self._firsts: dict[Hashable, Vector] = {}
        """The first belief with each future, by all its coordinates or else by the first few."""

    @cached_property
    def _coordinates(self) -> Matrix:
        return spans.futures(self.machine.matrices, self.machine.final)

    @cached_property
    def _classes(self) -> list[int]:
        return lumping.classes(self.machine.matrices, self.machine.final)

    @cached_property
    def _columns(self) -> Replay[Vector]:
        """T_w · 1 for words that span, shortest first."""
        final, matrices = self.machine.final, list(map(linear.transposed, self.machine.matrices))
        return Replay(lambda: (column for _, column in spans.spanning(final, matrices)))

    @cached_property
    def dimension(self) -> int:
        """How many coordinates there are."""
        if self._is_independent:
            return self.machine.size
        return len({column for row in self._coordinates for column in row})

    @cached_property
    def edges(self) -> int:
        """How many the machine has."""
        return sum(len(row) for rows in self.machine.leaving for _, row in rows)

    def of(self, belief: Vector) -> Vector:
        """The coordinates. Where they differ at a parameter value, so do the futures."""
        return belief if self._is_independent else linear.times(belief, self._coordinates)

    def _values(self, weights: Vector) -> Iterator[Scalar]:
        return linear.dots(weights, self._columns)

    @ledger.generic("an identity holds at every point, and the caller notes why there is none")
    def is_null(self, weights: Vector) -> bool:
        """Whether a combination of states gives every word the value 0, on the whole case."""
        if not weights:
            return True
        if self.machine.size > STATES_PER_BELIEF and "_coordinates" not in vars(self):
            if not lumping.merged(weights, self._classes):
                return True
            if any(islice(self._values(weights), FIRST_WORDS)):
                return False
        return not self.of(weights)

    @ledger.generic("`distinct` notes that the keys stay different")
    def key(self, belief: Vector) -> Vector:
        """The first belief that was given with the same future on the whole case."""
        if not self._is_complete:
            if (len(self._firsts) + 2) * STATES_PER_BELIEF <= self.machine.size:
                mark = distinct.key(dict(enumerate(islice(self._values(belief), FIRST_WORDS))))
                if self._firsts.setdefault(mark, belief) == belief:
                    return belief
            known = self._firsts.values() if self.dimension < self.machine.size else ()
            self._firsts = {distinct.key(self.of(first)): first for first in known}
            self._is_complete = True
        if self.dimension == self.machine.size:
            return belief
        return self._firsts.setdefault(distinct.key(self.of(belief)), belief)

    def distinct(self) -> Distinct:
        """A container for keys, which notes that their futures stay different."""
        if self._is_independent:
            return Distinct()
        return Distinct(image=self._values, image_varies=self._has_parameters)

    @cached_property
    def _has_parameters(self) -> bool:
        return Orbit(self.machine.final, self.machine.matrices).has_parameters

    def after(self, word: Word) -> Vector:
        """The belief after a possible word."""
        machine = self.machine
        return linear.normalized(spans.after(machine.initial, machine.matrices, word))
