"""What it costs to synchronize: the transient information and the synchronization information.

Neither is a mean over the ergodic components, since the observer has to find out which one it sees.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from exactproc.algebra.exact.scalars import Scalar
from exactproc.algebra.matrices.spans import Word
from exactproc.algebra.outcomes import INFINITY, Origin, Outcome, Unknown
from exactproc.algebra.reals import forms
from exactproc.algebra.reals.balls import Ball
from exactproc.algebra.reals.forms import Number
from exactproc.algebra.types import NumberLike
from exactproc.algebra.values import Value
from exactproc.models.machine import Machine, side_by_side
from exactproc.models.model import Model
from exactproc.theory import generators, rounding
from exactproc.theory.budget import STEPS, Budget
from exactproc.theory.causal.kinds import (
    Countable,
    Finite,
    Uncountable,
    Undecided,
    classify,
    if_finite,
)
from exactproc.theory.causal.synchronization import transients
from exactproc.theory.components import Component, components
from exactproc.theory.enclosures import countable, forgetting
from exactproc.theory.measures import blocks
from exactproc.theory.measures.chains import Chain
from exactproc.theory.measures.declaration import Measure
from exactproc.theory.measures.enclosed import EnclosedWhole
from exactproc.theory.measures.excess import excess
from exactproc.theory.measures.rate import rate

Parts = Sequence[tuple[Scalar, Component]]

UNBOUNDED = Unknown(
    "no bound was found on the late terms of the sum, nor a closed form (raise budget=)"
)


def transient_information(
    model: Model, base: NumberLike | None = None, *, budget: int = STEPS
) -> Value:
    """T = Σ (E + nh − Hₙ) over n ≥ 0, the area between the block entropy and its asymptote.

    It is the same in reverse.

    Parameters
    ----------
    model, base, budget
        As for `entropy_rate`.

    Returns
    -------
    Value
        A closed form if finite histories leave finitely many beliefs, in either direction.
        Otherwise it is a certified enclosure, once the sum is shown to converge.

    Examples
    --------
    >>> import exactproc as xp
    >>> xp.transient_information(xp.catalog.periodic("001"), base=2) == "log2(3) + 2/3"
    True

    References
    ----------
    Crutchfield and Feldman (2003).
    """

    def total(machine: Machine, budget: Budget) -> Outcome:
        if len(parts := components(machine, model, budget)) > 1:
            rounding.require_distinct_pasts(model)
        return _transient(parts, budget)

    return generators.value(total, Origin("transient_information", (model,)), base, budget)


def synchronization_information(
    model: Model, base: NumberLike | None = None, *, budget: int = STEPS
) -> Value:
    """S = Σ H(causal state | the last n symbols) over n ≥ 0.

    Parameters
    ----------
    model, base, budget
        As for `statistical_complexity`.

    Returns
    -------
    Value
        A closed form if finite histories leave finitely many beliefs, a certified enclosure for
        other finite or countable causal states, and `oo` for uncountably many.

    Examples
    --------
    >>> import exactproc as xp
    >>> golden = xp.catalog.golden_mean()
    >>> xp.synchronization_information(golden) == xp.statistical_complexity(golden)
    True
    """

    def total(machine: Machine, budget: Budget) -> Outcome:
        parts = components(machine, model, budget)
        rounding.require_distinct_pasts(model)
        return _synchronization(parts, budget)

    return generators.value(total, Origin("synchronization_information", (model,)), base, budget)


def _union(parts: Parts) -> Machine:
    machines = [(weight, component.machine) for weight, component in parts]
    return machines[0][1] if len(machines) == 1 else side_by_side(machines)


def _transient(parts: Parts, budget: Budget) -> Outcome:
    """T = Σ (n + 1)(hₙ₊₁ − h), and hₙ₊₁ − h is what the state would add to n symbols."""
    if len(parts) == 1 and (chain := Chain.of(parts[0][1])):
        return chain.excess
    causal: Machine | None = None
    merged = [(weight, component.merged(budget)) for weight, component in parts]
    for reverse in (False, True) if all(each.is_merged for _, each in merged) else ():
        kinds = [
            (
                weight,
                if_finite(each.reversed(budget), budget) if reverse else classify(each, budget),
            )
            for weight, each in merged
        ]
        finite = [(weight, kind.causal) for weight, kind in kinds if isinstance(kind, Finite)]
        if len(finite) == len(parts):
            if found := transients(machine := _union(finite), budget):
                return found.surprise(found.visits(found.visits()))
            causal = causal or machine
    machine = causal or _union(merged)
    if not forgetting.is_established(machine, budget, is_causal=causal is not None):
        return UNBOUNDED
    shared = forms.entropy(weight for weight, _ in parts) + forms.total(
        excess(component, budget) * weight for weight, component in parts
    )
    slope = forms.total(rate(component, budget) * weight for weight, component in parts)
    return TransientInformation.of(machine, budget, shared, slope)


def _synchronization(parts: Parts, budget: Budget) -> Outcome:
    kinds = [(weight, classify(component, budget)) for weight, component in parts]
    if any(isinstance(kind, Uncountable) for _, kind in kinds):
        return INFINITY  # the first term is C
    finite = [(weight, kind.causal) for weight, kind in kinds if isinstance(kind, Finite)]
    if len(parts) == len(finite) == 1 and Chain.of(parts[0][1]):
        return forms.entropy(finite[0][1].machine.initial.values())  # one symbol shows the state
    if len(parts) == 1 and isinstance(kind := kinds[0][1], Countable | Undecided) and kind.reset:
        return CountableSynchronization.of(parts[0][1].merged(budget).machine, budget, kind.reset)
    if len(finite) < len(parts):
        return next((Unknown(k.reason) for _, k in kinds if isinstance(k, Undecided)), UNBOUNDED)
    if found := transients(machine := _union(finite), budget):
        return found.doubt(found.visits())
    if not forgetting.is_established(machine, budget, is_causal=True):
        return UNBOUNDED
    return SynchronizationInformation.of(machine, budget)


@dataclass(frozen=True)
class TransientInformation(EnclosedWhole):
    """T without closed form."""

    excess: Number = field(compare=False)
    rate: Number = field(compare=False)

    def label(self) -> str:
        return "transient information"

    def again(self, machine: Machine, budget: Budget) -> Outcome:
        return _transient(components(machine, None, budget), budget)

    def enclose(self, bits: int, budget: int) -> Ball:
        from exactproc.theory.enclosures.predictors import convergence

        known = (self.excess, self.rate)
        shared, slope = (self.of_other(x, min(bits, 40) + 10, budget) for x in known)
        steps = budget if self.machine.is_unifilar else self.sparing(budget)
        return convergence.transient_information(self.machine, shared, slope, bits, steps)

    def bounds(self) -> tuple[Number, None]:
        return blocks.information(self.machine, 1), None

    def inequalities(self) -> list[tuple[Number, str]]:
        """Its first term is E, and no term is negative."""
        return [*super().inequalities(), (self.excess, ">=")]


@dataclass(frozen=True)
class SynchronizationInformation(EnclosedWhole):
    """S of a finite ε-machine, without closed form."""

    def label(self) -> str:
        return "synchronization information"

    def again(self, machine: Machine, budget: Budget) -> Outcome:
        return _synchronization(components(machine, None, budget), budget)

    def enclose(self, bits: int, budget: int) -> Ball:
        from exactproc.theory.enclosures.predictors import convergence

        return convergence.synchronization_information(self.machine, bits, budget)

    def bounds(self) -> tuple[Number, None]:
        """The first term is the state entropy."""
        return forms.entropy(self.machine.initial.values()), None


@dataclass(frozen=True)
class CountableSynchronization(SynchronizationInformation):
    """S of an ergodic process in which nothing before the word `reset` matters."""

    reset: Word = field(compare=False)

    def enclose(self, bits: int, budget: int) -> Ball:
        return countable.synchronization_information(self.machine, self.reset, bits, budget)

    def bounds(self) -> tuple[Number, None]:
        return blocks.information(self.machine, 1), None


MEASURES = (
    Measure(
        transient_information,
        "Transient information",
        "T",
        row=192,
        is_optional=True,
        is_costly=True,
    ),
    Measure(
        synchronization_information,
        "Synchronization information",
        "S",
        row=194,
        is_optional=True,
        is_costly=True,
    ),
)
