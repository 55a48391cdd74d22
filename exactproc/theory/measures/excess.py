"""The excess entropy (thesis, Definition 3.5)."""

from dataclasses import dataclass

from exactproc.algebra import ledger
from exactproc.algebra.reals import forms
from exactproc.algebra.reals.balls import Ball
from exactproc.algebra.reals.forms import Number
from exactproc.algebra.types import NumberLike
from exactproc.algebra.values import Value
from exactproc.models.model import Model
from exactproc.theory import enclosures, finite_order, joint_laws
from exactproc.theory.budget import STEPS, Budget, parameters
from exactproc.theory.causal import retrodiction
from exactproc.theory.causal.kinds import finite_either_way
from exactproc.theory.components import Component
from exactproc.theory.expansions import ExcessFamily
from exactproc.theory.measures import blocks, decomposition
from exactproc.theory.measures.chains import Chain
from exactproc.theory.measures.declaration import Measure
from exactproc.theory.measures.enclosed import Enclosed, rows_of

_LAWS = [joint_laws.of_past_and_future]

FEW_STATES = 16
"""With more, the reversed process is looked at only if the process is not Markov."""


def excess_entropy(model: Model, base: NumberLike | None = None, *, budget: int = STEPS) -> Value:
    """E, the information that past and future share. It is the same in reverse.

    Parameters
    ----------
    model
        A stationary HMM or OOM.
    base
        The base of the logarithms, such as 2 for bits. The default is nats.
    budget
        The steps that the call may take. When they run out the answer is an enclosure or unknown,
        and a larger budget may improve it.

    Returns
    -------
    Value
        A closed form where one is found, and otherwise a certified enclosure.

    Examples
    --------
    >>> import exactproc as xp
    >>> excess_entropy(xp.catalog.butterfly(), base=2) == "log2(5) - 3/10"
    True

    References
    ----------
    Löhr (2009), Definition 3.5; Crutchfield, Ellison and Mahoney (2009).
    """
    return decomposition.measure(
        excess,
        "excess_entropy",
        model,
        base,
        budget,
        entropy_based=True,
        laws=_LAWS,
        most=lambda hmm: len(hmm.states),
    )


def excess(component: Component, budget: Budget) -> Number:
    """E of an ergodic process."""
    if chain := Chain.of(component):
        return chain.excess
    if component.machine.size > FEW_STATES and not parameters(component.machine):
        causal = finite_either_way(component, budget)
        if causal and (found := finite_order.excess_entropy(causal.machine)) is not None:
            return found
    with ledger.apart() as notes:
        causal = finite_either_way(component, budget)
        way = causal and retrodiction.derivation(causal, budget)
    if not (way and way.universal and component.is_unifilar):
        ledger.include(notes)
    if way:
        return way.excess()
    machine = (causal or component.merged(budget)).machine
    return ExcessEntropy(rows_of(machine), budget.steps) ** 1


@dataclass(frozen=True)
class ExcessEntropy(Enclosed, ExcessFamily):
    """E without closed form."""

    def label(self) -> str:
        return "excess entropy"

    def measure(self, component: Component, budget: Budget) -> Number:
        return excess(component, budget)

    def enclose(self, bits: int, budget: int) -> Ball:
        return enclosures.excess_entropy(self.machine, bits, budget)

    def bounds(self) -> tuple[Number, Number]:
        """I(X₀ : X₁) ≤ E ≤ H(μ) (Proposition 3.6)."""
        return blocks.information(self.machine, 1), forms.entropy(self.machine.initial.values())


MEASURES = (Measure(excess_entropy, "Excess entropy", "E", row=140, is_certified=True),)
