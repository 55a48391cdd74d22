"""An HMM without parameters in floats, and the entropies of what follows a law of beliefs."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from exactproc.algebra.exact import scalars
from exactproc.algebra.exact.precisions import precision
from exactproc.algebra.exact.scalars import Scalar
from exactproc.algebra.matrices import linear
from exactproc.algebra.reals import balls
from exactproc.algebra.reals.balls import Ball, BallMatrix
from exactproc.models.machine import Machine
from exactproc.theory.budget import STEPS, is_too_large
from exactproc.theory.enclosures.phases import revealed_phases
from exactproc.theory.enclosures.predictors import floats
from exactproc.theory.enclosures.predictors.floats import Floats, Kernel, Law

DEEPEST = 12
"""The most symbols to look ahead."""

TERMS_PER_STEP = 1700
"""Work is counted in terms x log x, and a step of the budget pays for so many."""

TERMS_PER_EDGE = 32
"""Growing an automaton costs about this much for each edge, times 12 more than the model's size."""

MOST_FLOATS = 14_000_000
"""No array is larger. A few are held at once, which keeps the memory under a gigabyte."""


class Outlook(NamedTuple):
    """Entropies of the observer's state Q, the next symbols X, and the hidden state S after X."""

    symbols: Ball
    """H(Q, X)."""
    joint: Ball
    """H(Q, X, S)."""

    @property
    def uncertainty(self) -> Ball:
        """H(S | Q, X)."""
        return self.joint - self.symbols


class Operators:
    """The matrices T_d side by side, as a kernel from a state to a symbol and the next state.

    With `reverse` they are those of the reversed process, for which μ must be invariant and
    positive.
    """

    def __init__(self, machine: Machine, reverse: bool = False):
        self.size = size = machine.size
        self.alphabet = [d for d, matrix in enumerate(machine.matrices) if any(matrix)]
        """The machine's symbols that occur. Here they are numbered by their place in this list."""
        self.symbols = len(self.alphabet)
        self.is_unifilar = machine.is_unifilar and not reverse
        rows: list[list[tuple[int, Ball]]] = [[] for _ in range(size)]
        with precision(128):
            law = _initial(machine)
            for d, symbol in enumerate(self.alphabet):
                for g, row in enumerate(machine.matrices[symbol]):
                    for target, x in row.items():
                        if reverse:
                            entry = _accurate(x) * law[g] / law[target]
                            rows[target].append((d * size + g, entry))
                        else:
                            rows[g].append((d * size + target, _accurate(x)))
            self.kernel = Kernel.enclosing(rows, self.symbols * size)
            start = Kernel.enclosing([law.items()], size)
            self.prior = Law(start.rows, start.error)
            """The beliefs of an observer who knows nothing: the one row μ."""
        is_plain = len(machine.closed_classes[0]) == size and not is_too_large(machine, STEPS)
        self.phases = revealed_phases(machine) if is_plain else [0] * size
        """For each state, a number that the whole past determines, and the whole future too."""
        self._ahead = [Kernel(np.eye(size), 0)]
        self._kernels: dict[int, tuple[Kernel, Kernel]] = {}

    @classmethod
    def of(cls, machine: Machine, reverse: bool = False) -> "Operators":
        """The same as the constructor gives, made once for each machine."""
        key = "operators in floats", reverse
        if not isinstance(found := machine.memo.get(key), Operators):
            found = machine.memo[key] = cls(machine, reverse)
        return found

    @property
    def informed(self) -> Law:
        """The beliefs of an observer who is told the hidden state."""
        return Law(np.diag(self.prior.masses[0]), self.prior.error)

    @property
    def in_phase(self) -> Law:
        """The beliefs of an observer who knows the phase, which the symbols may be slow to show."""
        is_in = np.arange(max(self.phases) + 1)[:, None] == self.phases
        return Law(self.prior.masses * is_in, self.prior.error)

    @cached_property
    def matrices(self) -> Floats:
        """T[symbol, source, target], for the symbols that occur."""
        return self.kernel.rows.reshape(self.size, self.symbols, self.size).transpose(1, 0, 2)

    def read(self, beliefs: Law) -> Law:
        """The beliefs after one more symbol d. Row q becomes the rows q · symbols + d."""
        return beliefs.through(self.kernel, self.size)

    def located(self, masses: Floats) -> tuple[Floats, Floats]:
        """The square roots of the beliefs, and their probabilities, for clustering.

        What the next step will blur in any case is blurred a little here too, but not the phase.
        A unifilar machine blurs nothing.
        """
        weights = masses @ np.ones(self.size) + 1e-300
        is_sharp = self.is_unifilar or any(self.phases)
        places = (masses if is_sharp else masses @ self._blur) / weights[:, None]
        return np.sqrt(places, out=places), weights

    @cached_property
    def _blur(self) -> Floats:
        blur: Floats = (2 * np.eye(self.size) + self.matrices.sum(axis=0)) / 3
        return blur

    def kernels(self, depth: int) -> tuple[Kernel, Kernel]:
        """From a hidden state to the next `depth` symbols, without and with the state after."""
        if depth not in self._kernels:
            ahead = self._words(depth)
            symbols = ahead.then(Kernel(np.ones((self.size, 1)), 0), self.size)
            self._kernels[depth] = symbols.pruned(), ahead.pruned()
        return self._kernels[depth]

    def outlook(self, beliefs: Law, depth: int = 0) -> Outlook:
        """The entropies of the beliefs together with the next `depth` symbols."""
        return Outlook(*(floats.entropy(beliefs, kernel) for kernel in self.kernels(depth)))

    def affordable(self, budget: float) -> tuple[int, int]:
        """The states of an automaton and the depth of its look-ahead, for so many steps.

        Larger models get more work for a step, as they do in exact arithmetic.
        """
        work = budget * TERMS_PER_STEP * max(self.symbols * self.size / 40, 1) ** 0.2
        growing = TERMS_PER_EDGE * self.symbols * (self.size + 12)
        most = max(MOST_FLOATS // (self.symbols * (self.size + 6)), 2)
        # About half of the work goes to looking ahead, and more once the memory is full.
        depth = self.depth_within(min(max(growing, work / most - growing), work / 2))
        states = work / (growing + self.kernels(depth + 1)[1].rows.shape[1])
        return min(max(int(states), 2), most), depth

    def depth_within(self, outcomes: float) -> int:
        """The deepest look-ahead at which one symbol more has at most about so many outcomes."""
        depth = 0
        while depth < DEEPEST and self.symbols ** (depth + 2) <= 2**24:
            now, then = (self.kernels(k)[1].rows.shape[1] for k in (depth, depth + 1))
            held = self._words(depth + 1).rows.size * self.symbols
            if then * then > outcomes * now or held > MOST_FLOATS:
                break
            depth += 1
        return depth

    def _words(self, depth: int) -> Kernel:
        while len(self._ahead) <= depth:
            self._ahead.append(self._ahead[-1].then(self.kernel, self.size))
        return self._ahead[depth]


def _initial(machine: Machine) -> dict[int, Ball]:
    """μ, each entry to 100 significant bits. Its exact fractions can be too long to be worth it."""
    if machine.given_initial is None and is_too_large(machine, STEPS):
        states = machine.support
        ones = BallMatrix([[1]] * len(states))
        for bits in (192, 768, 3072):
            with precision(bits):
                chain = balls.matrix(linear.block(machine.chain, states), len(states))
                system = balls.identity(len(states)) - chain.transpose() + ones * ones.transpose()
                law = system.solve(ones, nonstop=True).entries()
            if all(x.rel_accuracy_bits() >= 100 for x in law):
                return dict(zip(states, law))
    return {g: _accurate(x) for g, x in machine.initial.items()}


def _accurate(x: Scalar) -> Ball:
    """A positive number to 100 significant bits, although the terms of an algebraic one cancel."""
    ball, bits = scalars.ball(x), 128
    while ball.rel_accuracy_bits() < 100:
        with precision(bits := 4 * bits):
            ball = scalars.ball(x)
    return ball
