"""The beliefs of an observer who starts from μ, until it knows the causal state."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

from exactproc.algebra import ledger
from exactproc.algebra.exact import scalars
from exactproc.algebra.exact.scalars import ONE, ZERO
from exactproc.algebra.matrices import linear, sparse
from exactproc.algebra.matrices.linear import Vector
from exactproc.algebra.matrices.stationary import stationary_vector
from exactproc.algebra.outcomes import JointLaw
from exactproc.algebra.reals import forms
from exactproc.algebra.reals.forms import Number
from exactproc.models.machine import Machine
from exactproc.theory import sharing
from exactproc.theory.budget import Budget, SpentError
from exactproc.theory.causal.orbits import InfiniteOrbit, orbit
from exactproc.theory.futures import Futures


@dataclass(frozen=True)
class Transients:
    """The finitely many beliefs on an ε-machine that are not sure of the state. The first is μ.

    The past reveals the causal state, so the observer leaves them for good, almost surely.
    """

    machine: Machine
    beliefs: list[Vector]
    chain: list[Vector]
    """The probabilities of the steps between them. Becoming sure is a step to `len(beliefs)`."""

    universal = True

    def visits(self, start: Vector | None = None) -> Vector:
        """The mean number of visits to each belief, from μ or from some positive masses.

        Applied to its own result, it counts a visit after n symbols n + 1 times.
        """
        if not (sure := len(self.beliefs)):
            return {}
        start = start or {0: ONE}
        with suppress(CycleError):
            return self._passed_on(start)
        law = stationary_vector([*self.chain, linear.normalized(start)])  # restarted once sure
        return linear.scaled(law, scalars.total(start.values()) / law.pop(sure))

    def _passed_on(self, start: Vector) -> Vector:
        """Where no belief recurs, as for a finite Markov order, no system has to be solved."""
        sure, visits = len(self.beliefs), dict(start)
        later = TopologicalSorter({i: row.keys() - {sure} for i, row in enumerate(self.chain)})
        for i in reversed(list(later.static_order())):
            for j, x in self.chain[i].items() if i in visits else ():
                if j != sure:
                    visits[j] = visits.get(j, ZERO) + visits[i] * x
        return dict(sorted(visits.items()))

    def surprise(self, visits: Vector) -> Number:
        """Σ visits · I(next symbol : state), by which the observer's entropy exceeds h."""
        emissions = self.machine.emissions
        at_states = linear.times(visits, self.beliefs)
        laws = [(x, linear.times(self.beliefs[i], emissions)) for i, x in visits.items()]
        laws += [(-x, emissions[g]) for g, x in at_states.items()]
        return forms.total(forms.entropy(law.values()) * x for x, law in laws)

    def excess(self) -> Number:
        """E = Σₙ (hₙ − h)."""
        return self.surprise(self.visits())

    def laws(self, horizon: int) -> Iterator[JointLaw]:
        """Summed over the visits: H(S | symbol, next state), which is C − E, and I(S : symbol),
        both from the start, which is E, and after `horizon` symbols."""
        visits = self.visits()
        edges = [
            (i, g, d, h, belief[g] * x)
            for i, belief in enumerate(self.beliefs)
            for g, h, d, x in self.machine.edges()
            if g in belief
        ]
        yield {(g, g, (i, d, h)): visits[i] * x for i, g, d, h, x in edges}
        for steps in (horizon, 0):
            yield {(g, d, i): visits[i] * x for i, g, d, _, x in edges if i in visits}
            for _ in range(steps):
                visits = linear.times(visits, self.chain)
                visits.pop(len(self.beliefs), None)

    def doubt(self, visits: Vector) -> Number:
        """Σ visits · H(state)."""
        return forms.total(forms.entropy(self.beliefs[i].values()) * x for i, x in visits.items())


def transients(machine: Machine, budget: Budget) -> Transients | None:
    """Those of an ε-machine, if they are found to be finitely many."""

    def find(share: Budget) -> Transients | None:
        if machine.size > 1 and sparse.is_narrow(machine.matrices, 1):  # one symbol tells the state
            return Transients(machine, [machine.initial], [{1: ONE}])
        with suppress(SpentError):
            graph = orbit(Futures(machine, independent=True), machine.initial, share)
            if isinstance(graph, InfiniteOrbit):
                ledger.any_nonzero(graph.gaps)  # where they vanish, there may be a closed form
                return None
            unsure = [state for state in range(len(graph)) if len(graph.belief(state)) > 1]
            numbers = {state: i for i, state in enumerate(unsure)}
            chain = [
                linear.combination(
                    (graph.probability(state, symbol), {numbers.get(target, len(unsure)): ONE})
                    for symbol, target in graph.moves(state).items()
                )
                for state in unsure
            ]
            return Transients(machine, [graph.belief(state) for state in unsure], chain)
        return None

    return sharing.recorded(machine.memo, transients, find, budget.share(4)).accepted()
