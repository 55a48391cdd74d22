"""What a memory holds: its law, and its information about the future (Proposition 3.10)."""

from dataclasses import dataclass

from exactproc.algebra import cases, entropies, reading
from exactproc.algebra.exact import scalars
from exactproc.algebra.exact.scalars import Point, Scalar
from exactproc.algebra.matrices import linear
from exactproc.algebra.matrices.linear import Vector
from exactproc.algebra.outcomes import Origin
from exactproc.algebra.reals import forms
from exactproc.algebra.reals.balls import Ball
from exactproc.algebra.reals.forms import Number
from exactproc.algebra.types import NumberLike
from exactproc.algebra.values import Value
from exactproc.errors import InputError, UndecidedError
from exactproc.models.distributions import distribution
from exactproc.models.labels import Distribution
from exactproc.models.machine import Machine
from exactproc.models.model import Model
from exactproc.theory import beliefs, invariant, words
from exactproc.theory.budget import Budget
from exactproc.theory.components import components
from exactproc.theory.enclosures import birch
from exactproc.theory.information import information_of
from exactproc.theory.measures.enclosed import EnclosedWhole
from exactproc.theory.measures.rate import rate
from exactproc.theory.memories.couplings import Coupling, History, Window
from exactproc.theory.memories.kinds import Kernel
from exactproc.theory.memories.sufficiency import apply

MAX_ENCLOSED_STATES = 500
"""With more, the default budget pays for hardly a word."""


def memory_distribution(memory: Kernel, model: Model, length: int | None = None) -> Distribution:
    """The law of the memory state.

    Parameters
    ----------
    memory
        A `Memory`, or the result of `canonical_memory`.
    model
        A stationary HMM or OOM.
    length
        For a memory of finite histories, the number of symbols that it has read.

    Returns
    -------
    Distribution
        A mapping from each memory state to its probability.

    Examples
    --------
    >>> import exactproc as xp
    >>> golden = xp.catalog.golden_mean(p="1/2")
    >>> last = xp.Memory([0], lambda symbol: symbol)
    >>> xp.memory_distribution(last, golden)
    {0: 1/3, 1: 2/3}

    References
    ----------
    Löhr (2009), Definition 3.7.
    """
    applied = apply(memory, model)

    def law(point: Point) -> Vector:
        _, weights = _with_state(applied.coupling(point), length)
        return {m: scalars.total(vector.values()) for m, vector in weights.items()}

    return distribution(applied.states, cases.split(law, applied.region), applied.region)


def memory_information(
    memory: Kernel,
    model: Model,
    horizon: int | None = None,
    base: NumberLike | None = None,
    *,
    length: int | None = None,
) -> Value:
    """I(M : X₁ … X_horizon), or by default I(M : the whole future).

    The whole future gives a closed form when it leaves finitely many beliefs about the present
    state, and otherwise as a rule an enclosure. A memory of finite histories needs their `length`.

    Parameters
    ----------
    memory
        A `Memory`, or the result of `canonical_memory`.
    model
        A stationary HMM or OOM.
    horizon
        How many future symbols count.
    base
        The base of the logarithms, such as 2 for bits. The default is nats.
    length
        For a memory of finite histories, the number of symbols that it has read.

    Returns
    -------
    Value
        A closed form or an enclosure, by cases in the parameters.

    Examples
    --------
    >>> import exactproc as xp
    >>> golden = xp.catalog.golden_mean(p="1/2")
    >>> last = xp.Memory([0], lambda symbol: symbol)
    >>> xp.memory_information(last, golden) == xp.excess_entropy(golden)
    True

    References
    ----------
    Löhr (2009), section 3.2.
    """
    applied = apply(memory, model)

    def information(point: Point) -> Number:
        machine, weights = _with_state(coupling := applied.coupling(point), length)
        if horizon is None:
            try:
                return information_of(_with_future(machine, weights))
            except UndecidedError:
                held = forms.entropy(scalars.total(x.values()) for x in weights.values())
                return held - _given_the_future(coupling, machine, weights)
        return information_of(
            {
                (m, word): x
                for m, vector in weights.items()
                for word, x in words.word_law(
                    machine.starting(vector), words.length(horizon)
                ).items()
            }
        )

    origin = Origin("memory_information", (model,))
    found = Value.by_cases([*cases.split(information, applied.region)], applied.region, origin)
    return reading.in_base(found, base)


def _with_state(coupling: Coupling, length: int | None) -> tuple[Machine, dict[int, Vector]]:
    """A machine of the process, and P(M = m, W₀ = g) as a vector for each m."""
    if isinstance(coupling, History) == (length is None):
        raise InputError("give length= for a memory of finite histories, and only for one")
    if not isinstance(coupling, History):
        coupling = coupling if isinstance(coupling, Window) else coupling.tracked()
        return coupling.machine, {
            m: vector for ((m,), _), vector in coupling.joint([0], []).items()
        }
    terms: dict[int, list[tuple[Scalar, Vector]]] = {}
    for node, vector in coupling.of_length(words.length(length)).items():
        for m, x in coupling.law(node).items():
            terms.setdefault(m, []).append((x, vector))
    return coupling.machine, {m: linear.combination(parts) for m, parts in terms.items()}


def _with_future(machine: Machine, weights: dict[int, Vector]) -> dict[tuple[int, int], Number]:
    """The joint law of M and the belief about W₀ given the future, which is all that it tells."""
    support, law = machine.support, machine.initial
    joint: dict[tuple[int, int], Number] = {}
    for k, (mass, belief) in enumerate(
        beliefs.belief_law(invariant.reversed_machine(machine), Budget())
    ):
        given = {support[g]: x / law[support[g]] for g, x in belief.items()}
        shares = {(m, k): mass * linear.dot(vector, given) for m, vector in weights.items()}
        joint |= scalars.sparse(shares)
    return joint


def _given_the_future(coupling: Coupling, machine: Machine, weights: dict[int, Vector]) -> Number:
    """H(M | the future), which is k h if M names the last k symbols."""
    budget = Budget()
    if isinstance(coupling, Window) and (count := coupling.copied):
        parts = components(machine, None, budget)
        return forms.total(rate(part, budget) * weight for weight, part in parts) * count
    if len(support := machine.support) > MAX_ENCLOSED_STATES:
        raise UndecidedError(
            "the future was not found to leave finitely many beliefs, and the bounds take at most "
            f"{MAX_ENCLOSED_STATES} states (give a horizon)"
        )
    turned, joint = (
        invariant.reversed_machine(machine),
        linear.transposed([*weights.values()], machine.size),
    )
    kernel = [linear.normalized(joint[g]) for g in support]
    return Equivocation.of(Machine([*turned.matrices, kernel], turned.initial), budget)


@dataclass(frozen=True)
class Equivocation(EnclosedWhole):
    """H(M | the future). The matrices are those of the reversed machine, and last P(M | state)."""

    def label(self) -> str:
        return "entropy of the memory given the future"

    def again(self, machine: Machine, budget: Budget) -> Number:
        return self.of(machine, budget)

    def enclose(self, bits: int, budget: int) -> Ball:
        *matrices, kernel = self.machine.matrices
        return birch.given_the_past(Machine(matrices, self.machine.initial), kernel, bits, budget)

    def bounds(self) -> tuple[Number, Number]:
        """The state tells at least as much as the future does."""
        law, kernel = self.machine.initial, self.machine.matrices[-1]
        return entropies.mean(law, kernel), forms.entropy(linear.times(law, kernel).values())
