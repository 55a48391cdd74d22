"""The measures of a large Markov chain, from its transition matrix and without reversing it.

The invariant law of such a chain has thousands of digits, so no search can afford its beliefs.
docs/methods/anatomy.md has the arguments.
"""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import cast

from exactproc.algebra import entropies
from exactproc.algebra.exact import scalars
from exactproc.algebra.exact.scalars import ONE, ZERO, Point, Rational, Scalar
from exactproc.algebra.matrices import linear, sparse
from exactproc.algebra.matrices.linear import Matrix, Vector
from exactproc.algebra.reals import balls, forms
from exactproc.algebra.reals.balls import Ball
from exactproc.algebra.reals.forms import Box, Enclosure, Number
from exactproc.models.machine import Machine
from exactproc.theory.budget import Budget
from exactproc.theory.components import Component

FEW_STATES = 16
"""Up to so many, the general methods are quick, and their formulas have certificates."""

BITS_PER_STEP = 50
"""A step of the budget pays for so many bits of a closed form."""


class Chain:
    """An irreducible machine with rational entries, in which the last symbol shows the state."""

    def __init__(self, machine: Machine):
        self.machine = machine

    @staticmethod
    def of(component: Component) -> "Chain | None":
        """The component as a chain, if it is one and has more than a few states."""
        machine = component.machine
        if machine.size <= FEW_STATES:
            return None
        if Chain not in machine.memo:
            is_chain = sparse.is_narrow(machine.matrices, 1) and all(
                isinstance(x, Rational) for row in machine.emissions for x in row.values()
            )
            machine.memo[Chain] = Chain(machine) if is_chain else None
        return cast("Chain | None", machine.memo[Chain])

    @cached_property
    def rate(self) -> Number:
        """h."""
        return entropies.mean(self.machine.initial, self.machine.emissions)

    @cached_property
    def symbols(self) -> Vector:
        """The law of one symbol. One that alone enters its state has that state's probability."""
        machine, entered = self.machine, self._entered
        ways = Counter(entered.values())
        return {
            d: machine.initial[g] if ways[g] == 1 else linear.dot(self._columns[d], machine.initial)
            for d, g in sorted(entered.items())
        }

    @cached_property
    def excess(self) -> Number:
        """E = H(X₀) − h, which is also T."""
        return forms.entropy(self.symbols.values()) - self.rate

    @cached_property
    def reverse_complexity(self) -> Number:
        """C of the reverse. Symbols whose columns are proportional tell the same of the past."""
        classes: dict[object, Scalar] = {}
        for d, mass in self.symbols.items():
            scale = ONE / next(iter(self._columns[d].values()))
            key = tuple((g, scalars.key(x * scale)) for g, x in self._columns[d].items())
            classes[key] = classes[key] + mass if key in classes else mass
        return forms.entropy(classes.values())

    def ephemeral(self, budget: Budget) -> Number:
        """r = 2h − H(X₁ | the state before X₀), in closed form unless that is too long."""
        machine = self.machine
        paths = (sum(len(machine.emissions[h]) for h in row) for row in machine.chain)
        terms = sum(min(count, len(machine.matrices)) for count in paths)
        bits = max(cast(Rational, x).height_bits() for x in machine.initial.values())
        if terms * bits > budget.steps * BITS_PER_STEP:
            return self.rate * 2 - self._second_symbol**1
        rows = [linear.times(row, machine.emissions) for row in machine.chain]
        return self.rate * 2 - entropies.mean(machine.initial, rows)

    def generative(self, complexity: Number) -> Number:
        """C_HMM, between E and the smaller of the two statistical complexities."""
        ends = complexity, self.reverse_complexity
        return (
            _Generative(self._rows, self.excess, min(ends, key=lambda x: forms.ball(x).mid())) ** 1
        )

    @cached_property
    def _entered(self) -> dict[int, int]:
        return {d: next(iter(row)) for rows in self.machine.leaving for d, row in rows}

    @cached_property
    def _columns(self) -> Matrix:
        return linear.transposed(self.machine.emissions, len(self.machine.matrices))

    @cached_property
    def _rows(self) -> "_Rows":
        return _Rows(self.machine.chain, self.machine.emissions, self._entered)

    @cached_property
    def _second_symbol(self) -> "_SecondSymbol":
        return _SecondSymbol(self._rows, self.machine.initial)


@dataclass(frozen=True)
class _Rows:
    """For each state, the laws of the next state and of the next symbol."""

    states: Matrix
    symbols: Matrix
    entered: dict[int, int]
    """The state after each symbol. The two laws can leave that open."""

    def __hash__(self) -> int:
        return hash((len(self.states), *self.symbols[0]))


@dataclass(frozen=True)
class _Measure(Enclosure):
    """A constant that depends on the rows alone."""

    rows: _Rows

    def parameters(self) -> frozenset[str]:
        return frozenset()

    def substitute(self, point: Point) -> Number:
        return self**1


@dataclass(frozen=True)
class _SecondSymbol(_Measure):
    """H(X₁ | the state before X₀), a finite sum that is too long to write."""

    law: Vector = field(compare=False)
    _found: dict[int, tuple[tuple[int, int], ...]] = field(default_factory=dict, compare=False)

    def label(self) -> str:
        return "entropy of the second symbol"

    def ball(self, box: Box) -> Ball:
        bits = 64 * (balls.working_precision() // 64 + 2)
        if bits not in self._found:
            with balls.precision(bits):
                doubts = (balls.total(map(balls.information, row)) for row in self._laws())
                found = balls.total(scalars.ball(self.law[g]) * x for g, x in enumerate(doubts))
                self._found[bits] = balls.packed(found)
        return Ball(*self._found[bits])

    def _laws(self) -> list[list[Ball]]:
        states, symbols = self.rows.states, self.rows.symbols
        width = 1 + max(map(max, symbols))
        if sum(len(symbols[h]) for row in states for h in row) > 4 * len(states) * width:
            product = balls.matrix(states, len(states)) * balls.matrix(symbols, width)
            return product.tolist()
        return [list(map(scalars.ball, linear.times(row, symbols).values())) for row in states]

    def bounds(self) -> tuple[Number, None]:
        return ZERO, None


@dataclass(frozen=True)
class _Generative(_Measure):
    """C_HMM."""

    lower: Number = field(compare=False)
    upper: Number = field(compare=False)

    def label(self) -> str:
        return "generative complexity"

    def ball(self, box: Box) -> Ball:
        return balls.between(forms.ball(self.lower), forms.ball(self.upper))

    def bounds(self) -> tuple[Number, Number]:
        return self.lower, self.upper
