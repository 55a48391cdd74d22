"""The causal states that follow a word of rank one, found one at a time and merged exactly.

After such a word the law of the future is the same whatever came before. In an ergodic process
the word recurs, so almost every past leads to one of these countably many states.
"""

from collections.abc import Iterator
from typing import TypeAlias

from exactproc.algebra.exact import residues, scalars
from exactproc.algebra.exact.residues import Residues
from exactproc.algebra.exact.scalars import ONE, Scalar
from exactproc.algebra.matrices import linear, spans
from exactproc.algebra.matrices.linear import Matrix, Vector
from exactproc.algebra.matrices.spans import Word
from exactproc.errors import InputError
from exactproc.models.machine import Machine
from exactproc.theory.futures import Futures
from exactproc.theory.mixed_states import MixedStates

Future: TypeAlias = frozenset[tuple[int, Scalar]]
"""A law of the future, up to a factor. It is empty after an impossible word."""

SHALLOW = 32
"""Up to this length, following a word exactly is cheaper than looking for a way round it."""


class CausalGraph(MixedStates):
    """The graph of causal states of an ergodic HMM, from a possible word of rank one.

    Exact beliefs grow long with their words. So states are told apart by their residues modulo a
    prime, and exact arithmetic only confirms that two are the same. Where the residues fail to
    tell, a possible symbol is left out of a state's moves.
    """

    def __init__(self, machine: Machine, word: Word):
        start = linear.normalized(spans.after(machine.initial, machine.matrices, word) or {0: ONE})
        super().__init__(Futures(machine, independent=True), start)
        self.reset = word
        """The word of rank one. It leads to state 0."""
        columns = [column for _, column in spans.observable(machine.series)]
        self.columns = columns
        """Two beliefs have one future when their products with these are proportional."""
        self.pasts = [row for _, row in spans.span(machine.initial, machine.matrices)]
        """A basis of the span of the beliefs."""
        self.work = 0
        """The steps spent on exact arithmetic."""
        self._coordinates = linear.transposed(columns, machine.size)
        reductions = residues.reductions([[start], self._coordinates, *machine.matrices])
        self._prime, ((residue,), self._residue_coordinates, *self._residue_matrices) = next(
            reductions
        )
        self._residues = [residue]
        self._found = {self._fingerprint(residue): 0}
        self._settled: dict[Word, Future | None] = {}
        if self.settled(word) is None:
            raise InputError("the word is impossible, or the future after it depends on the past")

    def suffix(self, state: int, length: int) -> Word:
        """At most that many last symbols of a word that leads to the state from any past."""
        return (*self.reset, *self.word(state, length))[-length:] if length else ()

    def settled(self, word: Word) -> Future | None:
        """The future after a word, if that does not depend on the past."""
        if word not in self._settled:
            self.work += len(self.pasts) * len(word) // 4
            images = (spans.after(past, self.machine.matrices, word) for past in self.pasts)
            futures = filter(None, (_future(image, self._coordinates) for image in images))
            first = next(futures, None)
            self._settled[word] = first if all(each == first for each in futures) else None
        return self._settled[word]

    def _follow(self, state: int) -> Iterator[tuple[int, int]]:
        for symbol, matrix in enumerate(self._residue_matrices):
            residue = self._times(self._residues[state], matrix)
            if not (fingerprint := self._fingerprint(residue)):
                continue
            fresh = self._append(state, symbol)
            if (found := self._found.setdefault(fingerprint, fresh)) == fresh:
                self._residues.append(residue)
                yield symbol, fresh
                continue
            is_same = self._future(found) == self._future(fresh)
            self._nodes.pop()
            if is_same:
                yield symbol, found

    def _moved(self, belief: Vector, symbol: int) -> Vector:
        self.work += sum(map(scalars.weight, belief.values()))
        return super()._moved(belief, symbol)

    def _times(self, residue: Residues, matrix: list[Residues]) -> Residues:
        sums: Residues = {}
        for i, x in residue.items():
            for j, y in matrix[i].items():
                sums[j] = sums.get(j, 0) + x * y
        return {j: rest for j, x in sums.items() if (rest := x % self._prime)}

    def _fingerprint(self, residue: Residues) -> frozenset[tuple[int, int]]:
        seen = self._times(residue, self._residue_coordinates)
        scale = pow(seen[min(seen)], -1, self._prime) if seen else 0
        return frozenset((j, x * scale % self._prime) for j, x in seen.items())

    def _future(self, state: int) -> Future:
        if (depth := self.depth(state)) > SHALLOW and self._nodes[state].belief is None:
            future = self.settled(self.suffix(state, len(self.reset) + 4))
            if future is not None:
                return future
        self.work += len(self.columns) * (1 + depth // 64) // 2
        return _future(self.belief(state), self._coordinates)


def _future(belief: Vector, coordinates: Matrix) -> Future:
    seen = linear.times(belief, coordinates)
    first = seen[min(seen)] if seen else None
    return frozenset((j, x / first) for j, x in seen.items()) if first else frozenset()
