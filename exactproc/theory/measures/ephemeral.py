"""The ephemeral information H(X₀ | past, future) of an ergodic process."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from exactproc.algebra.exact import scalars
from exactproc.algebra.exact.scalars import Scalar
from exactproc.algebra.matrices import linear
from exactproc.algebra.matrices.linear import Vector
from exactproc.algebra.reals import forms
from exactproc.algebra.reals.balls import Ball
from exactproc.algebra.reals.forms import Number
from exactproc.theory.budget import STEPS, Budget
from exactproc.theory.causal.kinds import finite_either_way
from exactproc.theory.causal.retrodiction import retrodiction
from exactproc.theory.components import Component
from exactproc.theory.measures.chains import Chain
from exactproc.theory.measures.enclosed import Enclosed, rows_of
from exactproc.theory.measures.rate import rate
from exactproc.theory.measures.uncertainty import Uncertainty

MOST_REFINED = 150
"""On more hidden states, a first look that gives no lower bound is not followed by a second."""


def ephemeral(component: Component, budget: Budget) -> Number:
    """The entropy of a symbol given the causal state before it and the reversed one after it."""
    if chain := Chain.of(component):
        return chain.ephemeral(budget)
    causal = finite_either_way(component, budget)
    if causal is not None and (both := retrodiction(causal, budget)) is not None:
        return _doubt(
            (mass, law)
            for later, mass in both.backward.initial.items()
            for law in both.presents(later).values()
        )
    machine = (causal or component.merged(budget)).machine
    return EphemeralInformation(rows_of(machine), budget.steps, rate(component, budget)) ** 1


def _doubt(weighted: Iterable[tuple[Scalar, Vector]]) -> Number:
    """Σ weight · total · H(masses / total), over positive masses."""
    return forms.total(
        forms.entropy(linear.normalized(masses).values())
        * (weight * scalars.total(masses.values()))
        for weight, masses in weighted
        if len(masses) > 1
    )


@dataclass(frozen=True)
class EphemeralInformation(Enclosed):
    """r without closed form."""

    rate: Number = field(compare=False)

    def label(self) -> str:
        return "ephemeral information"

    def measure(self, component: Component, budget: Budget) -> Number:
        return ephemeral(component, budget)

    def enclose(self, bits: int, budget: int) -> Ball:
        from exactproc.theory.enclosures.predictors import erasure

        is_sure, size = self.machine.is_unifilar, self.machine.size
        is_large = budget == self.budget > 1 and not is_sure and size > MOST_REFINED
        if is_large and (first := self.glance()).rad() > 0.02 and first.lower() < 1e-6:
            return first  # it says little more than 0 ≤ r ≤ h, and so would the whole budget
        doubt = scalars.ZERO if is_sure else Uncertainty(self.rows, self.budget) ** 1
        slope, left = (self.of_other(x, min(bits, 24) + 14, budget) for x in (self.rate, doubt))
        steps = budget if is_sure else min(self.sparing(budget), STEPS // 48 + 25 * budget // size)
        return erasure.ephemeral_information(self.machine, slope, left, bits, steps)

    def bounds(self) -> tuple[Number, Number]:
        """The hidden states on both sides tell at least as much as past and future."""
        machine = self.machine
        between: dict[tuple[int, int], Vector] = {}
        for g, target, symbol, x in machine.edges():
            between.setdefault((g, target), {})[symbol] = x
        lower = _doubt((machine.initial[g], law) for (g, _), law in between.items())
        return lower, forms.entropy(linear.times(machine.initial, machine.emissions).values())

    def inequalities(self) -> list[tuple[Number, str]]:
        """Also r ≤ h, as the future can only lower the doubt that the past leaves."""
        return [*super().inequalities(), (self.rate, "<=")]
