"""The ways to enclose each measure: where each applies, what it may give, and which go first."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeAlias

from exactproc.algebra.exact import scalars
from exactproc.algebra.matrices import linear, spans
from exactproc.algebra.matrices.spans import Series
from exactproc.algebra.reals import balls
from exactproc.algebra.reals.balls import Ball
from exactproc.models.machine import Machine
from exactproc.theory import unifilar
from exactproc.theory.budget import STEPS, is_too_large
from exactproc.theory.enclosures import birch, crypticity, dimension_two, triangle

Encloser: TypeAlias = Callable[[Machine, int, int], Ball]
"""From a machine, the wanted bits and a budget to a ball. A ball of nan says nothing."""

LARGEST_IN_FLOATS = 10_000_000
"""The most entries, zeros included, of a model whose matrices are held as dense arrays."""

TREE_SHARE = 0.6
"""A tree's bits grow as the logarithm of its cost, so this share takes a hundredth of the work."""

MOST_UNIFILAR_STATES = 1000
"""With more, the beliefs of a unifilar machine are better followed one by one than in arrays."""


@dataclass(frozen=True)
class Problem:
    """A machine with a budget, and the facts about it by which methods are chosen."""

    machine: Machine
    budget: int

    @cached_property
    def is_unifilar(self) -> bool:
        """Whether state and symbol determine the next state."""
        return unifilar.first_fork(self.machine) is None

    @cached_property
    def has_dimension_two(self) -> bool:
        """Whether the beliefs of a machine that is not unifilar lie on one line."""
        if self.is_unifilar or self.is_large:
            return False
        return spans.hankel_rank(self.machine.series) == 2

    @cached_property
    def is_large(self) -> bool:
        """Whether exact arithmetic on the beliefs is out of reach, and floats are not."""
        return self.fits_in_floats and is_too_large(self.machine, self.budget)

    @property
    def has_singular_symbol(self) -> bool:
        """Whether some symbol forgets a part of the belief for good."""
        return any(0 < linear.rank(matrix) < self.machine.size for matrix in self.machine.matrices)

    @property
    def fits_in_floats(self) -> bool:
        """Whether the matrices can be held as dense arrays."""
        return len(self.machine.matrices) * self.machine.size**2 <= LARGEST_IN_FLOATS

    @cached_property
    def tree_bits(self) -> float:
        """The most bits that a tree of past words is likely to give."""
        return -math.inf if self.is_large else birch.forecast(self.machine, self.budget)


class Method(NamedTuple):
    """One way to enclose a measure. It costs up to the whole budget."""

    enclose: Encloser
    applies: Callable[[Problem], bool]
    promise: Callable[[Problem], float] = lambda _: math.inf
    """The most bits that it is likely to give. It is not run once that many are known."""
    quick_share: float = 1
    """The share of its promise that takes little of the budget."""


def best(methods: Sequence[Method], machine: Machine, bits: int, budget: int) -> Ball:
    """What the methods say together. The most promising go first, and of those the quick."""
    problem = Problem(machine, budget)
    offers = [(m.promise(problem), m) for m in methods if m.applies(problem)]
    offers.sort(key=lambda offer: (-min(offer[0], bits), offer[0] * offer[1].quick_share < bits))
    ball = None
    for promise, method in offers:
        if ball is None or not ball.is_finite():
            ball = method.enclose(machine, bits, budget)
        elif balls.accuracy(ball) < min(promise, bits):
            ball = balls.meet(ball, method.enclose(machine, bits, budget))
    return Ball("nan") if ball is None else ball


def _for_any_size(problem: Problem) -> bool:
    return not problem.has_dimension_two


def _thin_tree(tree: Encloser) -> Method:
    """In dimension two a singular symbol may leave a tree whose cost is linear in the bits."""
    return Method(
        lambda machine, bits, budget: tree(machine, bits, min(budget, 8 * max(bits, 32))),
        lambda problem: problem.has_dimension_two and problem.has_singular_symbol,
    )


def _on_the_interval(enclose: Callable[[Series, int, int], Ball]) -> Method:
    def with_nodes(machine: Machine, bits: int, budget: int) -> Ball:
        nodes = math.isqrt(budget * dimension_two.NODES**2 // STEPS)
        return enclose(spans.minimal(machine.series), bits, nodes)

    return Method(with_nodes, lambda problem: problem.has_dimension_two)


def _on_the_triangle(enclose: Encloser) -> Method:
    return Method(
        enclose,
        lambda p: p.machine.size == 3 and not p.is_unifilar and not p.has_dimension_two,
        lambda p: 1.5 * triangle.most_nodes(p.machine, p.budget),
    )


def _in_floats(enclose: Encloser, bits: int) -> Method:
    """Merged beliefs."""
    return Method(
        enclose,
        lambda p: p.fits_in_floats and not p.has_dimension_two and not p.is_unifilar,
        lambda _: bits,
    )


def _for_observers(machine: Machine, budget: int) -> int:
    """Past a first look, a step buys less on a large model, where each belief is long."""
    return min(budget, STEPS // 12 + 40 * budget // machine.size)


def _rate_in_floats(machine: Machine, bits: int, budget: int) -> Ball:
    from exactproc.theory.enclosures.predictors import rate

    return rate.entropy_rate(machine, bits, budget)


def _excess_in_floats(machine: Machine, bits: int, budget: int) -> Ball:
    from exactproc.theory.enclosures.predictors import excess

    return excess.excess_entropy(machine, bits, _for_observers(machine, budget))


def _excess_of_unifilar(machine: Machine, bits: int, budget: int) -> Ball:
    """Exact beliefs go first. They get the whole budget only where a little of it went far."""
    if machine.size > MOST_UNIFILAR_STATES or not Problem(machine, budget).fits_in_floats:
        return crypticity.excess_entropy(machine, bits, budget)
    ball = crypticity.excess_entropy(machine, bits, budget // 16 + 1)
    if (first := balls.accuracy(ball)) < min(bits, 24):
        from exactproc.theory.enclosures.predictors import convergence

        with balls.precision(128):
            slope = emission_entropy(machine)
        ball = balls.meet(ball, convergence.excess_entropy(machine, slope, bits, budget))
    is_promising = first >= min(max(0.6 * balls.accuracy(ball), 5), 12) or machine.size <= 4
    if balls.accuracy(ball) < bits and is_promising:
        ball = balls.meet(ball, crypticity.excess_entropy(machine, bits, budget))
    return ball


def emission_entropy(machine: Machine) -> Ball:
    """Σ μ(g) H(K_g), which is the entropy rate of a unifilar machine."""
    return balls.total(
        scalars.ball(mass) * balls.entropy([scalars.ball(x) for x in machine.emissions[g].values()])
        for g, mass in machine.initial.items()
    )


def _uncertainty_in_floats(machine: Machine, bits: int, budget: int) -> Ball:
    from exactproc.theory.enclosures.predictors import rate

    return rate.uncertainty(machine, bits, _for_observers(machine, budget))


RATE = (
    _thin_tree(birch.entropy_rate),
    _on_the_interval(dimension_two.entropy_rate),
    Method(birch.entropy_rate, _for_any_size, lambda problem: problem.tree_bits - 3, TREE_SHARE),
    _in_floats(_rate_in_floats, 30),
    _on_the_triangle(triangle.entropy_rate),
)

EXCESS = (
    Method(_excess_of_unifilar, lambda problem: problem.is_unifilar),
    _thin_tree(birch.excess_entropy),
    _on_the_interval(dimension_two.excess_entropy),
    Method(
        birch.excess_entropy,
        lambda problem: _for_any_size(problem) and not problem.is_unifilar,
        lambda problem: problem.tree_bits - 9,
        TREE_SHARE,
    ),
    _in_floats(_excess_in_floats, 26),
    _on_the_triangle(triangle.excess_entropy),
)

UNCERTAINTY = (
    Method(birch.uncertainty, lambda _: True, lambda problem: problem.tree_bits - 7, TREE_SHARE),
    Method(_uncertainty_in_floats, lambda problem: problem.fits_in_floats, lambda _: 26),
)
