"""The law of Y₀, the belief about the present state given the whole past (Definition 2.20)."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from exactproc.algebra import ledger
from exactproc.algebra.exact.scalars import ONE, Scalar
from exactproc.algebra.matrices import linear, spans, sparse
from exactproc.algebra.matrices.distinct import Distinct
from exactproc.algebra.matrices.linear import Vector
from exactproc.algebra.matrices.spans import Word
from exactproc.algebra.values import Region, Value
from exactproc.errors import UndecidedError
from exactproc.models.distributions import distribution
from exactproc.models.hmm import HMM
from exactproc.models.labels import Distribution, Label
from exactproc.models.machine import Machine
from exactproc.theory import (
    ergodic,
    generators,
    invariant,
    runs,
    sharing,
    synchronisation,
    unifilar,
)
from exactproc.theory.budget import STEPS, Budget, SpentError, parameters
from exactproc.theory.mixed_states import MixedStates

PRICE = 220
SYMBOLIC_PRICE = 3000
"""What each belief adds to the cost of finding their law, without and with parameters."""

MAX_UNIFILAR_BELIEFS = 100_000

FEW_STATES = 16
"""With more, a symbol that shows the state is looked for before any pairs of states are."""

_AS_GENERATOR = "beliefs that coincide at special values still generate the process"


@ledger.generic(_AS_GENERATOR)
def reachable(machine: Machine, start: Vector, budget: Budget) -> MixedStates:
    """The beliefs that follow one, as far as a share of the budget goes."""
    graph = MixedStates.of(machine, start)
    with suppress(SpentError):
        graph.close(budget.share(2), SYMBOLIC_PRICE if parameters(machine) else PRICE)
    return graph


@dataclass(frozen=True)
class Atoms:
    """Atoms of Y₀ on one ergodic component: the states of `graph` that are `recurrent`."""

    graph: MixedStates
    recurrent: list[int]
    prefix: Word | None
    """A word whose belief is the first of the graph, if there is one."""

    def placed(self, states: Sequence[int]) -> list[Vector]:
        """Every belief of the graph, with the component's states numbered as in the whole model."""
        beliefs = map(self.graph.belief, range(len(self.graph)))
        return [{states[g]: x for g, x in belief.items()} for belief in beliefs]


def _unifilar_atom(machine: Machine, budget: Budget) -> Vector:
    """A word that leads to one state does so even where states merge, which spares those cases."""
    if machine.size > FEW_STATES and len(machine.closed_classes) == 1:
        entered = ({g for _, row in sparse.filled(m) for g in row} for m in machine.matrices)
        if only := next((states for states in entered if len(states) == 1), None):
            return dict.fromkeys(only, ONE)
    if len(parameters(machine)) > 2 and len(machine.closed_classes) == 1:
        word = synchronisation.rank_one_word(machine, budget.share(2))
        if (
            word is not None
            and len(states := spans.after(machine.final, machine.matrices, word)) == 1
        ):
            return dict.fromkeys(states, ONE)
    return synchronisation.unifilar_atom(machine)


def atoms(machine: Machine, budget: Budget) -> Atoms:
    """All the atoms if the graph is closed, and otherwise some, for an ergodic machine.

    Beliefs that follow an atom are atoms. Failing a first atom, the beliefs after finite histories
    converge to Y₀, so if there are only finitely many then the recurrent ones are its atoms.
    """

    def find(share: Budget) -> Atoms:
        prefix: Word | None = None
        if unifilar.first_fork(machine) is None:
            graph = MixedStates.of(machine, _unifilar_atom(machine, share))
            with ledger.generic(_AS_GENERATOR):
                for _ in graph.in_order():
                    if len(graph) > MAX_UNIFILAR_BELIEFS:
                        break
        elif (prefix := synchronisation.rank_one_word(machine, share.share(2))) is not None:
            after = spans.after(machine.initial, machine.matrices, prefix)
            graph = reachable(machine, linear.normalized(after), share)
        else:
            graph = reachable(machine, machine.initial, share)
            closed = graph.as_machine().closed_classes if graph.is_closed else []
            return Atoms(graph, sorted(i for each in closed for i in each), ())
        return Atoms(graph, list(range(len(graph))), prefix)

    return sharing.recorded(machine.memo, atoms, find, budget.share(2)).accepted()


def _masses(graph: MixedStates) -> Vector:
    """The law of the atoms. If each is sure of the state, that is μ, and is known already."""
    beliefs, law = list(map(graph.belief, range(len(graph)))), graph.machine.initial
    if len(beliefs) == len(law) == graph.machine.size and all(len(y) == 1 for y in beliefs):
        return {i: law[g] for i, y in enumerate(beliefs) for g in y}
    return invariant.long_run(graph.as_machine({0: ONE}))


def belief_law(machine: Machine, budget: Budget) -> list[tuple[Scalar, Vector]]:
    """(probability, belief) for each atom. The past reveals the ergodic component."""
    law: list[tuple[Scalar, Vector]] = []
    for weight, states in ergodic.components(machine):
        found = atoms(machine.on(states), budget)
        if not found.graph.is_closed:
            raise UndecidedError(
                f"the law of Y₀ was not found to be finite within {len(found.graph)} beliefs"
            )
        masses, beliefs = _masses(found.graph), found.placed(states)
        law += [
            (weight * masses[i], beliefs[i])
            for i in sorted(masses, key=lambda i: sorted(beliefs[i]))
        ]
    return law


class BeliefLaw(list[tuple[Value, Distribution]]):
    """(probability, belief) pairs, which are the law of Y₀ on `region`."""

    region: Region
    supports: list[tuple[Label, ...]]
    """For each belief, the states that it leaves possible."""


def belief_distribution(model: HMM, *, budget: int = STEPS) -> BeliefLaw:
    """The law of Y₀, if it has finitely many atoms, as it does for every unifilar model.

    Parameters
    ----------
    model
        An HMM with an invariant initial distribution.
    budget
        The steps that the search for the atoms may take.

    Returns
    -------
    BeliefLaw
        A list of (probability, belief) pairs, which is the law on its `.region`. If the atoms are
        not found to be finitely many, UndecidedError is raised.

    Examples
    --------
    >>> parity = HMM([("A", "A", 0, "1/2"), ("A", "B", 1, "1/2"),
    ...               ("B", "B", 0, "1/2"), ("B", "A", 1, "1/2")])
    >>> belief_distribution(parity)
    [(1, {'A': 1/2, 'B': 1/2})]

    References
    ----------
    Löhr (2009), Definition 2.20.
    """

    def distinct_atoms(machine: Machine, budget: Budget) -> list[tuple[Scalar, Vector]]:
        law = belief_law(machine, budget)
        seen = Distinct(positive=True)
        with ledger.unless("two beliefs coincide"):
            for _, belief in law:
                seen.number(belief)
        return law

    region, law = generators.structure(distinct_atoms, runs.require_hmm(model), budget)
    result = BeliefLaw(
        (Value.of(mass, region), distribution(model.state_labels, [(region, belief)], region))
        for mass, belief in law
    )
    result.region = region
    result.supports = [model.state_labels.spelled(sorted(belief)) for _, belief in law]
    return result
