"""The entropy rate and the excess entropy as functions of parameters, without a closed form.

`RateFamily` and `ExcessFamily` give the algebra their expansions at a point, and their bounds over
a range. docs/methods/series.md and docs/methods/ranges.md have the arguments.
"""

from abc import abstractmethod
from itertools import islice
from typing import ClassVar

from exactproc import guards
from exactproc.algebra import ledger
from exactproc.algebra.exact import power_series, scalars
from exactproc.algebra.exact.scalars import ZERO, Rational, Scalar
from exactproc.algebra.matrices import linear
from exactproc.algebra.outcomes import Infinite, Outcome, Unknown
from exactproc.algebra.prover.enclosing import Squeezable
from exactproc.algebra.prover.series import Approach, Expandable, FirstTerms
from exactproc.algebra.reals import forms
from exactproc.algebra.reals.forms import Number
from exactproc.algebra.reals.jets import Box, Jet
from exactproc.models.machine import Machine
from exactproc.theory.budget import Budget, SpentError
from exactproc.theory.components import Component
from exactproc.theory.expansions import depths

EFFORT = 20
"""An expansion is asked for by name, so it gets this many times the measure's budget."""

MAX_SUPPORTS = 2000
"""How many words are tried in the search for one after which the state is forgotten."""


class _Family(Expandable, Squeezable):
    """A measure of an irreducible machine whose entries are positive wherever it is defined."""

    budget: int
    _is_excess: ClassVar[bool]

    @property
    @abstractmethod
    def machine(self) -> Machine:
        """The machine, started from its invariant law."""

    @abstractmethod
    def measure(self, component: Component, budget: Budget) -> Outcome:
        """The same measure of another machine."""

    def first_terms(self, approach: Approach, length: int) -> FirstTerms:
        # Few programs ask for a series, so the others need not wait for these to load.
        from exactproc.theory.expansions import contexts, moments, words

        machine, budget = self._near(approach), Budget(min(self.budget * EFFORT, guards.MAX_BUDGET))
        try:
            found = contexts.find(machine, approach.name, budget)
            if found is not None:
                return moments.expansion(found, approach, length, budget, excess=self._is_excess)
        except SpentError:
            return FirstTerms([], words.SPENT)
        return words.expansion(machine, approach, length, budget, excess=self._is_excess)

    def closed_bounds(self, depth: int) -> tuple[Number, Number]:
        budget = Budget(self.budget).share(4)
        return depths.closed(self.machine, depth, budget, excess=self._is_excess)

    def jets(self, box: Box, depth: int) -> tuple[Jet, Jet]:
        return depths.on_box(self.machine, depth, box, excess=self._is_excess)

    def _near(self, approach: Approach) -> Machine:
        """The machine as a function of the distance from the point.

        Each entry's series has a positive first coefficient. So has every probability, as sums,
        products and quotients of the entries cancel nothing.
        """
        near = Machine(
            [
                [{g: approach.near(x) for g, x in row.items()} for row in matrix]
                for matrix in self.machine.matrices
            ]
        )
        for *_, x in near.edges():
            power_series.note_leading(x, approach.name)
        return near

    def _ends(self, approach: Approach) -> list[tuple[Scalar, Machine]]:
        """The closed classes of the limiting machine, with their weights under the limit of μ."""
        near = self._near(approach)
        matrices = [[power_series.at_zero(row, approach.name) for row in m] for m in near.matrices]
        law = power_series.at_zero(near.initial, approach.name)
        return [
            (
                scalars.total(law[g] for g in states),
                Machine([linear.block(matrix, states) for matrix in matrices]),
            )
            for states in Machine(matrices).closed_classes
            if states[0] in law
        ]

    def _measured(self, machine: Machine) -> Number | None:
        with ledger.apart() as notes:  # here tests note themselves again
            found = self.measure(Component.of(machine), Budget(self.budget))
        ledger.include(notes)
        return None if isinstance(found, Infinite | Unknown) else found


class RateFamily(_Family):
    """h as a function of the parameters."""

    _is_excess = False

    def constant_bounds(self) -> tuple[Number, Number]:
        return ZERO, forms.log(Rational(sum(map(any, self.machine.matrices))))

    def limit(self, approach: Approach) -> Number | None:
        """h of the limiting machine, started from the limit of μ.

        Birch's bounds at each depth are continuous, and they close in on h of that machine.
        """
        terms = []
        for weight, part in self._ends(approach):
            if (rate := self._measured(part)) is None:
                return None
            terms.append(rate * weight)
        return forms.total(terms)


class ExcessFamily(_Family):
    """E as a function of the parameters."""

    _is_excess = True

    def constant_bounds(self) -> tuple[Number, Number]:
        """E is at most the entropy of the state (Proposition 3.6)."""
        return ZERO, forms.log(Rational(self.machine.size))

    def limit(self, approach: Approach) -> Number | None:
        """E of the limiting machine, if that forgets its state, so that its bounds close in."""
        (_, part), *others = self._ends(approach)
        return None if others or not _forgets(part) else self._measured(part)


def _forgets(machine: Machine) -> bool:
    """Whether a word is found that leads to the same states from each state that can emit it."""
    pending = [frozenset(frozenset([g]) for g in range(machine.size))]
    for ends in islice(pending, MAX_SUPPORTS):
        if len(ends) == 1:
            return True
        for matrix in machine.matrices:
            after = frozenset(
                filter(None, (frozenset(j for g in s for j in matrix[g]) for s in ends))
            )
            if after and after not in pending:
                pending.append(after)
    return False
