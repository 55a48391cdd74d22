"""The entropy rate (thesis, Definition 3.2)."""

from dataclasses import dataclass

from exactproc.algebra import entropies
from exactproc.algebra.reals.balls import Ball
from exactproc.algebra.reals.forms import Number
from exactproc.algebra.types import NumberLike
from exactproc.algebra.values import Value
from exactproc.models.machine import Machine
from exactproc.models.model import Model
from exactproc.theory import enclosures, words
from exactproc.theory.budget import STEPS, Budget
from exactproc.theory.causal.kinds import finite_either_way
from exactproc.theory.components import Component
from exactproc.theory.expansions import RateFamily
from exactproc.theory.measures import decomposition, maximal, oom_rate
from exactproc.theory.measures.chains import Chain
from exactproc.theory.measures.declaration import Measure
from exactproc.theory.measures.enclosed import Enclosed, rows_of


def entropy_rate(model: Model, base: NumberLike | None = None, *, budget: int = STEPS) -> Value:
    """h, the entropy of the next symbol given the whole past. It is the same in reverse.

    Parameters
    ----------
    model
        A stationary HMM or OOM. An OOM that is known only to keep a round cone may have any start,
        and h is then the limit of Hₙ/n.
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
    >>> entropy_rate(xp.catalog.golden_mean(p="1/2"), base=2) == "2/3"
    True
    >>> format(entropy_rate(xp.catalog.example_3_26(p="1/8")), ".20f")
    '0.60363297568954966812'

    References
    ----------
    Löhr (2009), Definition 3.2; Birch (1962).
    """
    return decomposition.measure(
        rate,
        "entropy_rate",
        model,
        base,
        budget,
        entropy_based=False,
        most=lambda hmm: len(hmm.alphabet),
        on_oom=oom_rate.rate,
    )


def rate(component: Component, budget: Budget) -> Number:
    """h of an ergodic process: a closed form if it or its reverse has a unifilar machine."""
    if chain := Chain.of(component):
        return chain.rate
    if component.is_unifilar:
        greatest = maximal.rate(component.machine)
        return emission_entropy(component.machine) if greatest is None else greatest
    if (found := finite_either_way(component, budget)) is not None:
        return emission_entropy(found.machine)
    return EntropyRate(rows_of(component.merged(budget).machine), budget.steps) ** 1


def emission_entropy(machine: Machine) -> Number:
    """Σ μ(g) H(K_g), the entropy of the next symbol given the state."""
    return entropies.mean(machine.initial, machine.emissions)


@dataclass(frozen=True)
class EntropyRate(Enclosed, RateFamily):
    """h without closed form."""

    def label(self) -> str:
        return "entropy rate"

    def measure(self, component: Component, budget: Budget) -> Number:
        return rate(component, budget)

    def enclose(self, bits: int, budget: int) -> Ball:
        return enclosures.entropy_rate(self.machine, bits, budget)

    def bounds(self) -> tuple[Number, Number]:
        """The state tells at least as much as the past, and the last symbol at most as much."""
        one, two = (words.entropy_of_block(self.machine, n) for n in (1, 2))
        return emission_entropy(self.machine), two - one


MEASURES = (Measure(entropy_rate, "Entropy rate", "h", row=130, is_certified=True),)
