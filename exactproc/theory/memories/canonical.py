"""The canonical memory of an HMM (Definition 3.37)."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from exactproc.algebra.exact.scalars import ONE, Point
from exactproc.algebra.matrices import linear, spans
from exactproc.errors import InputError
from exactproc.models.hmm import HMM
from exactproc.models.machine import Machine, side_by_side
from exactproc.models.model import Model
from exactproc.theory import beliefs, ergodic, invariant, runs
from exactproc.theory.budget import Budget
from exactproc.theory.equivalence import equivalent
from exactproc.theory.memories.couplings import BEYOND, Coupling, History, Partial, Past, Tracked
from exactproc.theory.memories.kinds import AppliedMemory, Kernel


def canonical_memory(model: HMM, finite: bool = False) -> Kernel:
    """The memory that draws a state of the model from the belief given the past.

    Parameters
    ----------
    model
        An HMM with an invariant initial distribution.
    finite
        Whether to filter finite histories, from the initial distribution, instead of the infinite
        past.

    Returns
    -------
    Kernel
        A memory, for `is_sufficient` and the other questions about memories.

    Examples
    --------
    >>> import exactproc as xp
    >>> golden = xp.catalog.golden_mean(p="1/2")
    >>> xp.is_sufficient(xp.canonical_memory(golden), golden).status
    'proved'

    References
    ----------
    Löhr (2009), Definition 3.37; Löhr and Ay (2008), Proposition 2.5.
    """
    return Canonical(runs.require_hmm(model), finite)


@dataclass(frozen=True)
class Canonical(Kernel):
    """See `canonical_memory`."""

    model: HMM
    finite: bool

    def apply(self, model: Model) -> AppliedMemory:
        if model is not self.model and not (verdict := equivalent(self.model, model)):
            raise InputError(f"the canonical memory belongs to another process: {verdict}")

        budget = Budget()

        def coupling(point: Point) -> Coupling:
            machine = invariant.require_invariant(self.model.at(point))
            return (_filter if self.finite else _limit)(machine, budget)

        region = runs.common_region(self.model, model)
        return AppliedMemory(self.model, self.model.state_labels, region, coupling)


def spanning_pasts(machine: Machine) -> Iterator[Past]:
    """Pasts that suffice for any statement that is linear in the belief."""
    found = spans.spanning(machine.initial, machine.matrices)
    return (Past(word, vector, linear.normalized(vector)) for word, vector in found)


def _filter(machine: Machine, budget: Budget) -> Coupling:
    """The beliefs after finite histories, as far as they were explored."""
    graph = beliefs.reachable(machine, machine.initial, budget.share(2))

    def step(node: Hashable, symbol: int) -> Hashable:
        assert isinstance(node, int)
        return graph.moves(node)[symbol] if graph.is_followed(node) else BEYOND

    laws: dict[Hashable, linear.Vector] = {i: graph.belief(i) for i in range(len(graph))}
    limitation = f"only {len(laws)} beliefs after finite histories were tried, and none fails"
    return History(machine, 0, step, laws.__getitem__, None if graph.is_closed else limitation)


def _limit(machine: Machine, budget: Budget) -> Coupling:
    """The atoms of Y₀, as the states of a machine if they are finitely many."""
    parts, laws, atoms, closed = [], [], [], True
    for weight, states in ergodic.components(machine):
        found = beliefs.atoms(machine.on(states), budget)
        graph, placed, prefix = found.graph, found.placed(states), found.prefix or ()
        laws += placed
        atoms += [Past(prefix + graph.word(i), placed[i], placed[i]) for i in found.recurrent]
        closed &= graph.is_closed
        if closed:
            chain = graph.as_machine({0: ONE})
            parts.append((weight, chain.starting(invariant.long_run(chain))))
    if not closed:
        return Partial(
            machine, atoms, "the law of Y₀ was not found, and its known atoms show no failure"
        )
    return Tracked(side_by_side(parts), range(len(laws)), laws)
