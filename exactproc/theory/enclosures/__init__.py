"""Certified enclosures of the measures of an ergodic HMM without parameters, in nats.

Each function takes the wanted accuracy in bits and a budget in steps. Its ball always holds the
truth, and is less than 2^-bits wide unless the budget ended. docs/methods/ has the proofs.
"""

from exactproc.algebra.exact import scalars
from exactproc.algebra.matrices import spans
from exactproc.algebra.matrices.linear import Vector
from exactproc.algebra.matrices.spans import Word
from exactproc.algebra.reals import balls
from exactproc.algebra.reals.balls import ZERO, Ball
from exactproc.errors import UndecidedError
from exactproc.models.machine import Machine
from exactproc.theory import synchronisation, unifilar
from exactproc.theory.budget import STEPS, Budget, is_too_large
from exactproc.theory.components import Component
from exactproc.theory.enclosures import countable, methods
from exactproc.theory.enclosures.frontier import working_bits
from exactproc.theory.enclosures.listing import CausalState, first_states

__all__ = [
    "CausalState",
    "entropy_rate",
    "excess_entropy",
    "first_states",
    "statistical_complexity",
    "uncertainty",
]


def entropy_rate(machine: Machine, bits: int, budget: int = STEPS) -> Ball:
    """The entropy rate (Definition 3.2).

    >>> import exactproc as xp
    >>> source = xp.HMM.from_matrices({0: [[0, 0], ["1/2", 0]], 1: [["1/2", "1/2"], [0, "1/2"]]})
    >>> entropy_rate(source.at({}), 80).str(20, radius=False)
    '0.46986172534249718448'
    """
    machine = _reduced(machine)
    if unifilar.first_fork(machine) is None:
        with balls.precision(working_bits(bits)):
            return methods.emission_entropy(machine)
    return methods.best(methods.RATE, machine, bits, budget)


def excess_entropy(machine: Machine, bits: int, budget: int = STEPS) -> Ball:
    """The excess entropy (Definition 3.5)."""
    machine = _reduced(machine)
    ball = methods.best(methods.EXCESS, machine, bits, budget)
    if balls.accuracy(ball) >= bits or (ball.is_finite() and is_too_large(machine, budget)):
        return ball
    return balls.meet(ball, balls.between(ZERO, Ball(spans.hankel_rank(machine.series)).log()))


def uncertainty(machine: Machine, bits: int, budget: int = STEPS) -> Ball:
    """The entropy of the hidden state given the past (Definition 2.20), if μ is invariant."""
    return methods.best(methods.UNCERTAINTY, machine, bits, budget)


def statistical_complexity(
    machine: Machine, bits: int, budget: int = STEPS, word: Word | None = None
) -> Ball:
    """The statistical complexity (Definition 3.23), where a word of rank one is given or found.

    Such a word is possible, and the law of the future after it does not depend on the past.
    """
    if word is None:
        machine = _reduced(machine)
        if unifilar.first_fork(machine) is None:
            with balls.precision(working_bits(bits)):
                return _entropy(machine.initial)
        word = synchronisation.rank_one_word(machine, Budget(budget))
    if word is None:
        raise UndecidedError("no word was found after which the causal state is known")
    return countable.statistical_complexity(_irreducible(machine), word, bits, budget)


def _irreducible(machine: Machine) -> Machine:
    """One closed class. As the process is ergodic, each of them generates it."""
    support = set(machine.support)
    states = next(states for states in machine.closed_classes if states[0] in support)
    return machine.on(states)


def _reduced(machine: Machine) -> Machine:
    """An irreducible, invariant HMM of the same process, whose states have distinct futures."""
    if not isinstance(found := machine.memo.get(_reduced), Machine):
        found = _irreducible(machine)
        if not is_too_large(found, STEPS):
            found = Component.of(found).merged(Budget()).machine
        machine.memo[_reduced] = found
    return found


def _entropy(law: Vector) -> Ball:
    return balls.entropy([scalars.ball(x) for x in law.values()])
