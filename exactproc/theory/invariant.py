"""Invariant distributions (thesis, Definition 2.14)."""

from exactproc.algebra import ledger
from exactproc.algebra.exact import scalars
from exactproc.algebra.exact.scalars import ONE
from exactproc.algebra.matrices import linear, sparse
from exactproc.algebra.matrices.linear import Matrix, Vector
from exactproc.algebra.matrices.stationary import stationary_vector
from exactproc.algebra.outcomes import Origin
from exactproc.algebra.verdicts import Finding, Verdict
from exactproc.errors import InputError
from exactproc.models.distributions import driven_distribution
from exactproc.models.hmm import HMM
from exactproc.models.labels import Distribution
from exactproc.models.machine import Machine
from exactproc.theory import runs


def invariant_distribution(model: HMM) -> Distribution:
    """The long-run law of the state, starting from μ; for a periodic chain, its time average.

    Parameters
    ----------
    model
        The model, with its hidden states.

    Returns
    -------
    Distribution
        A mapping from each state to its probability, by cases in the parameters.

    Examples
    --------
    >>> m = HMM([("A", "B", 0, 1), ("B", "A", 1, "1/3"), ("B", "B", 1, "2/3")], initial="A")
    >>> invariant_distribution(m)
    {'A': 1/4, 'B': 3/4}

    References
    ----------
    Löhr (2009), Definition 2.14.
    """
    driver = runs.driver(long_run, runs.require_hmm(model))
    origin = Origin("invariant_distribution", (model,))
    return driven_distribution(model.state_labels, driver, origin)


def long_run(machine: Machine) -> Vector:
    """Each closed class's invariant law, weighted by the probability of ending in it."""
    if machine.given_initial is None:
        return machine.initial
    return linear.combination(
        (weight, machine.stationary_on(states)) for weight, states in absorption(machine)
    )


def absorption(machine: Machine) -> list[tuple[scalars.Scalar, list[int]]]:
    """The closed classes that μ can reach, each with the probability that it does."""
    support = set(machine.support)
    classes = [states for states in machine.closed_classes if states[0] in support]
    if len(classes) == 1:
        return [(ONE, classes[0])]
    # Shrink each class to one state that restarts from μ. The chain is then irreducible, and
    # visits the classes in proportion to the probabilities of absorption.
    position = {state: k for k, states in enumerate(classes) for state in states}
    transient = sorted(support - position.keys())
    position |= {state: k for k, state in enumerate(transient, len(classes))}

    def shrunk(row: Vector) -> Vector:
        return linear.combination((x, {position[state]: ONE}) for state, x in row.items())

    visits = shrunk(machine.initial)
    if transient:
        visits = stationary_vector(
            [visits] * len(classes) + [shrunk(machine.chain[state]) for state in transient]
        )
    weights = linear.normalized({k: visits[k] for k in range(len(classes))})
    return [(weights[k], states) for k, states in enumerate(classes)]


def is_invariant(model: HMM) -> Verdict:
    """Whether μ ΣT_d = μ.

    Parameters
    ----------
    model
        The model, with its hidden states.

    Returns
    -------
    Verdict
        Proved, refuted with a counterexample, or unknown. `.holds_on` is where it is true.

    Examples
    --------
    >>> import exactproc as xp
    >>> xp.is_invariant(xp.HMM("A A 0 1/2; A B 1 1/2; B A 1", initial="A")).status
    'refuted'

    References
    ----------
    Löhr (2009), Definition 2.14.
    """

    def check(machine: Machine) -> Finding:
        if not ledger.any_nonzero((moved := drift(machine)).values()):
            return Finding(True, "one step leaves μ unchanged")
        return Finding(False, f"one step changes the probability of {model.states[min(moved)]}")

    return runs.verdict(check, "is_invariant", runs.require_hmm(model))


def drift(machine: Machine) -> Vector:
    """μ ΣT_d − μ."""
    if machine.given_initial is None:
        return {}
    moved = linear.times(machine.initial, machine.chain)
    return linear.combination([(ONE, moved), (-ONE, machine.initial)])


def require_invariant(machine: Machine) -> Machine:
    """The machine, for a question about stationary processes."""
    if drift(machine):
        raise InputError(
            "the initial distribution is not invariant, and this needs a stationary process "
            "(xp.stationary(model) starts it from its long-run distribution)"
        )
    return machine


def recurrent_part(machine: Machine) -> Machine:
    """An invariant machine without the states that have probability zero."""
    return require_invariant(machine).on(machine.support)


def backward_flows(machine: Machine) -> tuple[Vector, list[Matrix]]:
    """μ, and the stationary flow μ(g) T(g; d, g') of each edge with the edge turned round."""
    law = require_invariant(machine).initial
    flows: list[dict[int, Vector]] = [{} for _ in machine.matrices]
    for g in sorted(law):
        for symbol, row in machine.leaving[g]:
            for h, x in row.items():
                flows[symbol].setdefault(h, {})[g] = x * law[g]
    return law, sparse.family(flows, machine.size)


def from_flows(law: Vector, flows: list[Matrix]) -> Machine:
    """The invariant machine with these flows, on the support of the law."""
    position = {g: i for i, g in enumerate(sorted(law))}
    matrices = [
        {
            position[g]: {position[h]: x / law[g] for h, x in row.items() if h in position}
            for g, row in sparse.filled(matrix)
            if g in position
        }
        for matrix in flows
    ]
    return Machine(sparse.family(matrices, len(law)), {i: law[g] for g, i in position.items()})


def reversed_machine(machine: Machine) -> Machine:
    """A machine of the time-reversed process, on the states of positive probability."""
    return from_flows(*backward_flows(machine))
