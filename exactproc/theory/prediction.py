"""Prediction space: finitely supported laws on processes, and their dynamic (section 3.4)."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple, Self

from exactproc.algebra import ledger
from exactproc.algebra.exact import scalars
from exactproc.algebra.exact.scalars import ONE, Point, Scalar
from exactproc.algebra.matrices import linear
from exactproc.algebra.matrices.linear import Matrix, Vector
from exactproc.algebra.types import NumberLike
from exactproc.algebra.values import Region, Value
from exactproc.errors import UndecidedError
from exactproc.models import arrays
from exactproc.models.distributions import distribution
from exactproc.models.edges import Description
from exactproc.models.hmm import HMM
from exactproc.models.labels import ByText, Distribution, Label, Labels
from exactproc.models.machine import Machine
from exactproc.models.model import Model, substituted
from exactproc.theory import generators, runs, words
from exactproc.theory.budget import STEPS, Budget, SpentError
from exactproc.theory.constructions import mixture
from exactproc.theory.futures import Futures
from exactproc.theory.mixed_states import MixedStates

PRICE = 400
"""What it costs to tell a state of a prediction HMM from the others."""


class ProcessLaw(list[tuple[Value, HMM]]):
    """(probability, model) pairs with distinct processes, on `region`."""

    region: Region


def _law(graph: MixedStates, weightings: Iterable[Vector]) -> Vector:
    """The law on processes that gives each weighting of the hidden states its total mass."""
    return linear.combination(
        (scalars.total(weights.values()), {graph.add(linear.normalized(weights)): ONE})
        for weights in weightings
    )


class _Mixture(NamedTuple):
    """A law on processes as one model, in which each process has a block of states."""

    model: HMM
    blocks: list[range]

    @staticmethod
    def of(law: Any) -> "_Mixture":
        pairs = [(1, law)] if isinstance(law, Model) else arrays.items(law, "a law on processes")
        model = runs.require_hmm(mixture(pairs))
        ends = [0]
        for _, part in pairs:
            ends.append(ends[-1] + len(part.states))
        return _Mixture(model, [range(a, b) for a, b in pairwise(ends)])

    def weightings(self, machine: Machine) -> list[Vector]:
        parts = ({g: x for g, x in machine.initial.items() if g in b} for b in self.blocks)
        return [part for part in parts if part]


def prediction_dynamic(law: Model | Iterable[tuple[NumberLike, HMM]], steps: int = 1) -> ProcessLaw:
    """νS: draw a process from the law ν, and condition it on its first symbol.

    Parameters
    ----------
    law
        A list of (weight, HMM) pairs, or one model for a point mass. `mixture` gives its
        barycentre.
    steps
        How many symbols are read. With 0, only equal processes are merged.

    Returns
    -------
    ProcessLaw
        A list of (weight, HMM) pairs with distinct processes, on its `.region`.

    Examples
    --------
    >>> coin = HMM([("A", "A", 0, "1/3"), ("A", "A", 1, "2/3")])
    >>> [weight for weight, _ in prediction_dynamic(coin)]
    [1]

    References
    ----------
    Löhr (2009), Definition 3.45.
    """
    given, count = _Mixture.of(law), words.length(steps, subject="the number of steps")

    def moved(machine: Machine) -> list[tuple[Scalar, Vector]]:
        futures, weightings = Futures(machine), given.weightings(machine)
        for remaining in range(count, 0, -1):
            with ledger.generic("only the processes of the last step must stay different"):
                masses = _law(graph := MixedStates(futures), weightings)
            weightings = [linear.scaled(graph.belief(i), x) for i, x in masses.items()]
            words.require_few(machine, weightings, remaining)
            weightings = [y for x in weightings for _, y in machine.following(x)]
        masses = _law(graph := MixedStates(futures), weightings)
        return [(x, graph.belief(i)) for i, x in masses.items()]

    region, found = runs.structure(moved, given.model)
    result = ProcessLaw((Value.of(x, region), _started(given, v, region)) for x, v in found)
    result.region = region
    return result


def _started(given: _Mixture, start: Vector, region: Region) -> HMM:
    """The one of the given models on whose states `start` lives, started from it."""
    block = next(block for block in given.blocks if min(start) in block)
    states = Labels("state", given.model.state_labels.spelled(block))
    machine = given.model.general.starting(start).on(block)
    return HMM.of(Description(states, given.model.symbol_labels, machine, region))


class PredictionHMM(HMM):
    """An HMM whose states stand for beliefs about the states of another."""

    hidden: Labels
    vectors: Matrix
    """For each state, its belief about the `hidden` states."""

    @property
    def beliefs(self) -> dict[Label, Distribution]:
        """For each state, the first belief that was met with its future."""
        found = (distribution(self.hidden, [(self.region, y)], self.region) for y in self.vectors)
        return ByText(zip(self.states, found))

    def substitute(self, point: Point, domain: Region) -> Self:
        model = super().substitute(point, domain)
        return model._set(hidden=self.hidden, vectors=[substituted(y, point) for y in self.vectors])


def prediction_hmm(
    law: Model | Iterable[tuple[NumberLike, HMM]], *, budget: int = STEPS
) -> PredictionHMM:
    """The HMM whose states are the future laws that can arise from a law on processes.

    For one model, this is its mixed-state presentation.

    Parameters
    ----------
    law
        A list of (weight, HMM) pairs, or one model for a point mass.
    budget
        The steps that the search for the states may take.

    Returns
    -------
    HMM
        A unifilar HMM. Its states are numbered as they are met, those of the law first. If they are
        not found to be finitely many, UndecidedError is raised. Its `.beliefs` gives each
        state's belief about the hidden states, and `draw` shows them.

    Examples
    --------
    >>> import exactproc as xp
    >>> m = xp.prediction_hmm(xp.catalog.even(p="1/2"))
    >>> len(m.states), m.beliefs[2]
    (4, {'A': 1/2, 'B': 1/2})

    References
    ----------
    Löhr (2009), Definition 3.50.
    """
    given = _Mixture.of(law)

    def explored(machine: Machine, budget: Budget) -> tuple[Sequence[Matrix], Vector, Matrix]:
        graph = MixedStates(Futures(machine))
        initial = _law(graph, given.weightings(machine))
        try:
            with ledger.apart() as notes:  # a search that fails leaves no special cases
                graph.close(budget.share(4), PRICE)
        except SpentError as error:
            raise UndecidedError(f"at least {len(graph)} future laws can arise: {error}") from None
        ledger.include(notes)
        return graph.as_machine().matrices, initial, list(map(graph.belief, range(len(graph))))

    region, (matrices, initial, beliefs) = generators.structure(explored, given.model, budget)
    states = Labels("state", range(len(matrices[0])))
    parts = Description(states, given.model.symbol_labels, Machine(matrices, initial), region)
    return PredictionHMM.of(parts)._set(hidden=given.model.state_labels, vectors=beliefs)
