"""A measure that has no closed form, as an atom of formulas."""

from abc import abstractmethod
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import chain

from exactproc import progress
from exactproc.algebra import cases, ledger
from exactproc.algebra.exact import caches, scalars
from exactproc.algebra.exact.scalars import Point, Scalar
from exactproc.algebra.outcomes import Infinite, Outcome, Unknown
from exactproc.algebra.reals import balls, forms
from exactproc.algebra.reals.balls import Ball
from exactproc.algebra.reals.forms import Box, Enclosure, Number
from exactproc.models.machine import Machine
from exactproc.theory.budget import Budget, parameters
from exactproc.theory.components import Component

FIRST_LOOK = 20
BRIEF_SHARE = 12
"""So few bits get only this part of the budget. Most comparisons need no more, and if the ball is
too wide, the next request is for more bits."""

GUARD_BITS = 8
"""These bits of the working precision are for rounding, and a search need not reach them."""


class Rows(tuple[tuple[tuple[tuple[int, Scalar], ...], ...], ...]):
    """Matrices in a form that can be hashed. Fractions hash slowly, so a sample of them does."""

    def __hash__(self) -> int:
        rows = [row for matrix in self[:: 1 + len(self) // 4] for row in matrix if row]
        return hash(tuple(row[:4] for row in rows[:: 1 + len(rows) // 16]))


def rows_of(machine: Machine) -> Rows:
    """The machine's matrices."""
    return Rows(tuple(tuple(sorted(row.items())) for row in m) for m in machine.matrices)


@dataclass(frozen=True)
class EnclosedWhole(Enclosure):
    """A measure of any machine, defined wherever all its entries are positive."""

    rows: Rows
    budget: int = field(compare=False)
    start: tuple[tuple[int, Scalar], ...] = field(default=(), kw_only=True)
    """The initial law, unless it is the one invariant law."""

    @classmethod
    def of(cls, machine: Machine, budget: Budget, *more: object) -> Number:
        """The measure of a machine, with the values of any further fields."""
        start = tuple(sorted((machine.given_initial or {}).items()))
        return cls(rows_of(machine), budget.steps, *more, start=start) ** 1

    @abstractmethod
    def again(self, machine: Machine, budget: Budget) -> Outcome:
        """The same measure of another machine, in closed form if one is found."""

    @abstractmethod
    def enclose(self, bits: int, budget: int) -> Ball:
        """A ball that is less than 2^-bits wide, unless the budget ends."""

    def of_other(self, x: Number, bits: int, budget: int) -> Ball:
        """A ball around another measure that this one rests on, as brief a look as this one's."""
        is_brief = budget < self.budget and not forms.is_closed(x)
        with balls.precision(FIRST_LOOK if is_brief else bits):
            return forms.ball(x)

    def sparing(self, budget: int) -> int:
        """The budget for a measure that takes several runs. A first look must stay brief."""
        return budget if budget == self.budget else -(-budget // 4)

    @cached_property
    def machine(self) -> Machine:
        """The machine that is measured."""
        return (_machine if self._parameters else _shared_machine)(self.rows, self.start)

    @cached_property
    def _parameters(self) -> frozenset[str]:
        rows = chain([self.start], *self.rows)
        return frozenset().union(*(scalars.parameters(x) for row in rows for _, x in row))

    @cached_property
    def _carried(self) -> dict[int, "_Known"]:
        """The balls found so far, by budget. They go with the atom to another process."""
        return {}

    def parameters(self) -> frozenset[str]:
        return self._parameters

    def substitute(self, point: Point) -> Number:
        if self._parameters.isdisjoint(point):
            return self**1
        matrices = [
            [{g: _probability(x, point) for g, x in row} for row in matrix] for matrix in self.rows
        ]
        start = {g: _probability(x, point) for g, x in self.start}
        machine = Machine(matrices, start or None)
        is_free = parameters(machine) or any(map(scalars.parameters, start.values()))
        if is_free and not ledger.is_recording():
            # A closed form would come with conditions that no driver hears.
            return cases.substituted(self, point) ** 1
        found = self.again(machine, Budget(self.budget))
        if isinstance(found, Infinite | Unknown):
            raise ZeroDivisionError("the measure is not established to be finite here")
        return found

    def ball(self, box: Box) -> Ball:
        return self._ball(is_brief=balls.working_precision() <= FIRST_LOOK)

    def glance(self) -> Ball:
        return self._ball(is_brief=True)

    def _ball(self, is_brief: bool) -> Ball:
        if self._parameters:
            return Ball("nan")
        bits = balls.working_precision()
        bits = max(bits - GUARD_BITS, min(bits, FIRST_LOOK))
        budget = -(-self.budget // BRIEF_SHARE) if is_brief else self.budget
        if (known := self._carried.get(budget)) is None:
            known = self._carried[budget] = _known(self, budget)
        if known.ball is None or (not known.is_spent and balls.accuracy(known.ball) < bits):
            with progress.Bar(self.label()):
                ball = self.enclose(bits, budget)
            known.is_spent = balls.accuracy(ball) < bits
            known.ball = ball if known.ball is None else min(ball, known.ball, key=Ball.rad)
        return known.ball


@dataclass(frozen=True)
class Enclosed(EnclosedWhole):
    """A measure of an irreducible machine, which is started from its invariant law."""

    @abstractmethod
    def measure(self, component: Component, budget: Budget) -> Outcome:
        """The same measure of another ergodic process, in closed form if one is found."""

    def again(self, machine: Machine, budget: Budget) -> Outcome:
        return self.measure(Component.of(machine), budget)


def _machine(rows: Rows, start: tuple[tuple[int, Scalar], ...]) -> Machine:
    return Machine([[dict(row) for row in matrix] for matrix in rows], dict(start) or None)


_shared_machine = caches.remembered(4)(_machine)
"""The measures of one process share its μ and its arrays."""


@dataclass
class _Known:
    """The best ball so far. Once the budget has ended, asking for more bits gains nothing."""

    ball: Ball | None = None
    is_spent: bool = False

    def __getstate__(self) -> tuple[object, bool]:
        if self.ball is None or not self.ball.is_finite():
            return None, False
        return balls.packed(self.ball), self.is_spent

    def __setstate__(self, state: tuple[tuple[tuple[int, int], ...] | None, bool]) -> None:
        parts, self.is_spent = state
        self.ball = None if parts is None else Ball(*parts)


@lru_cache(maxsize=256)
def _known(atom: EnclosedWhole, budget: int) -> _Known:
    return _Known()


def _probability(x: Scalar, point: Point) -> Scalar:
    """A measure may jump where an edge vanishes, so the atom has no value there."""
    y = scalars.substitute(x, point)
    if not y or (not forms.parameters(y) and scalars.sign(y) < 0):
        raise ZeroDivisionError("a probability of the machine is not positive")
    return y
