"""Entropy rate and excess entropy of an HMM of any size, from a tree of past words.

Take a complete tree of words that grows into the past. At a leaf v, the entropy of the next symbol
given the whole past lies between its entropy given v, and that given v and the hidden state before
v (Birch's bounds). With ι(v) = P(v) I(symbol before v : symbol after v | v),

    E = Σ (|v| + 1) ι(v)    over all words.

The inner words give a lower bound. If their lengths are below L, the other words add at most

    Σ P(v) I(state before v : state after v | v)  +  L · (the width of Birch's bounds).

The leaf that leaves most in doubt is split first. A word of rank one leaves none.
"""

import math
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import count

from exactproc import progress
from exactproc.algebra.exact.scalars import ONE
from exactproc.algebra.matrices.linear import Matrix
from exactproc.algebra.reals import balls
from exactproc.algebra.reals.balls import ZERO, Ball, BallMatrix
from exactproc.models.machine import Machine
from exactproc.theory.budget import STEPS
from exactproc.theory.enclosures.frontier import working_bits


def entropy_rate(machine: Machine, bits: int, budget: int = STEPS) -> Ball:
    """The entropy rate (Definition 3.2) of a stationary HMM, to 2^-bits."""
    return given_the_past(machine, machine.emissions, bits, budget)


def uncertainty(machine: Machine, bits: int, budget: int = STEPS) -> Ball:
    """The mean of H₀ (Definition 2.20), to 2^-bits. The state takes the place of the symbol."""
    return given_the_past(machine, [{g: ONE} for g in range(machine.size)], bits, budget)


def given_the_past(machine: Machine, kernel: Matrix, bits: int, budget: int) -> Ball:
    """The entropy, given the past, of what is drawn from the state by a kernel."""
    with balls.precision(working_bits(bits)):
        tree = _Tree(machine, kernel, with_states=False)
        tree.grow(bits, budget)
        return balls.between(tree.upper - tree.gap, tree.upper)


def forecast(machine: Machine, budget: int) -> float:
    """A hopeful guess at the bits of h that the budget would give, from a 64th of it.

    Where the tree branches, each doubling of the budget gains about as much as the last. Where it
    is thin, as for a renewal process, the bits grow in proportion to the budget.
    """
    budget = min(budget, 16 * STEPS)
    with balls.precision(256):
        tree = _Tree(machine, machine.emissions, with_states=False)
        found = []
        for part in (budget // 256, 3 * budget // 256):
            tree.grow(160, part)
            found.append(-float(tree.gap.abs_upper().log()) / math.log(2) if tree.gap > 0 else 160)
    if found[1] >= 160 or (tree.depth >= 12 and 3 * tree.depth > tree.splits):
        return math.inf
    return found[1] + 4 * (found[1] - found[0])


def excess_entropy(machine: Machine, bits: int, budget: int = STEPS) -> Ball:
    """The excess entropy (Definition 3.5) of a stationary HMM, to 2^-bits."""
    with balls.precision(working_bits(bits)):
        tree = _Tree(machine, machine.emissions, with_states=True)
        tree.grow(bits, budget)
        most = balls.entropy(tree.prior.entries())  # Proposition 3.6
        return balls.between(tree.inner, most.min(tree.inner + tree.doubt()))


@dataclass(slots=True)
class _Leaf:
    """A word, and its terms in the sums of the tree."""

    matrix: BallMatrix
    length: int
    upper: Ball
    gap: Ball
    memory: Ball


class _Tree:
    """A complete tree of past words. Every term is weighted by the probability of its word."""

    def __init__(self, machine: Machine, kernel: Matrix, with_states: bool):
        self.matrices = [balls.matrix(rows, machine.size) for rows in machine.matrices]
        self.prior = balls.matrix([machine.initial], machine.size)
        self._diagonal = BallMatrix(machine.size, machine.size)
        for i, mass in enumerate(self.prior.entries()):
            self._diagonal[i, i] = mass
        self._emission = balls.matrix(kernel, 1 + max(map(max, kernel)))
        """For each state, the law of what is to be predicted."""
        self._with_states = with_states
        self.upper = ZERO
        """Over the leaves, the entropy of the next symbol."""
        self.gap = ZERO
        """Over the leaves, what the state before the word tells of the next symbol."""
        self.memory = ZERO
        """Over the leaves, what the state before the word tells of the state after it."""
        self.inner = ZERO
        """Over the inner words, (|v| + 1) ι(v)."""
        self.depth = self.splits = 0
        self._leaves: list[tuple[int, int, _Leaf]] = []
        self._order = count()
        self._add(balls.identity(machine.size) if with_states else self._emission, 0)

    def doubt(self) -> Ball:
        """The width of the bounds on the quantity in question."""
        return self.memory + self.depth * self.gap if self._with_states else self.gap

    def grow(self, bits: int, budget: int) -> None:
        """Splits leaves until the doubt is small, or the budget is spent."""
        size, symbols = self.prior.ncols(), len(self.matrices)
        outcomes = self._emission.ncols()
        terms = (size + 1) * (outcomes + 1 + (size + 1) * self._with_states)
        cost = (
            symbols
            * max(terms + 8 + size**2 * (size if self._with_states else outcomes) // 32, 16)
            / 16
        )
        for _ in progress.track("past words", range(int(budget / cost))):
            if not self._leaves or balls.magnitude(self.doubt()) < -bits:
                break
            leaf = heappop(self._leaves)[2]
            self.upper -= leaf.upper
            self.gap -= leaf.gap
            self.memory -= leaf.memory
            length = leaf.length + 1
            finer = balls.total([self._add(each * leaf.matrix, length) for each in self.matrices])
            self.inner += length * (leaf.upper - finer)
            self.depth = max(self.depth, length)
            self.splits += 1

    def _add(self, matrix: BallMatrix, length: int) -> Ball:
        joint, memory = self._diagonal * matrix, ZERO
        if self._with_states:
            memory = _entropies(joint)[1]
            joint *= self._emission
        upper, gap = _entropies(joint)
        self.upper += upper
        self.gap += gap
        self.memory += memory
        doubt = memory + (length + 1) * gap if self._with_states else gap
        if doubt > ZERO:
            leaf = _Leaf(matrix, length, upper, gap, memory)
            heappush(self._leaves, (-balls.magnitude(doubt), next(self._order), leaf))
        return upper


def _entropies(joint: BallMatrix) -> tuple[Ball, Ball]:
    """The entropy of the column, and the information that the row has about it."""
    rows = joint.tolist()
    columns = balls.entropy([balls.total(column) for column in zip(*rows)])
    return columns, columns - balls.total(map(balls.entropy, rows))
