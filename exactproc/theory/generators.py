"""An HMM of a model's process, as entropies need it, and algorithms that run on one.

For an OOM, such an HMM also establishes that no word has a negative probability.
"""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from exactproc.algebra import cases, ledger, reading, signs
from exactproc.algebra.cases import Cases
from exactproc.algebra.driver import Driver
from exactproc.algebra.exact import scalars
from exactproc.algebra.exact.scalars import ONE, Point
from exactproc.algebra.matrices import graphs, linear, spans
from exactproc.algebra.outcomes import Origin, Outcome
from exactproc.algebra.types import NumberLike
from exactproc.algebra.values import Region, Value
from exactproc.errors import UndecidedError
from exactproc.models.machine import Machine
from exactproc.models.model import Model
from exactproc.models.oom import OOM
from exactproc.theory import runs, sharing
from exactproc.theory.budget import STEPS, Budget, SpentError
from exactproc.theory.mixed_states import MixedStates

R = TypeVar("R")

SIGN_COST = 20
"""What the signs of the probabilities at a mixed state cost, for each entry of its belief."""


def driver(
    algorithm: Callable[[Machine, Budget], R],
    model: Model,
    steps: int = STEPS,
    on_oom: Callable[[Machine, Budget], R | None] | None = None,
) -> Driver[R]:
    """The algorithm on every case, all within one budget.

    Where no HMM of an OOM is found, `on_oom` gets the OOM itself, and may give up with None.
    """

    def on_case(at: Point, budget: Budget) -> R:
        try:
            machine = generator(model, at, budget)
        except UndecidedError:
            if on_oom is None or (found := on_oom(model.at(at), budget)) is None:
                raise
            return found
        return algorithm(machine, budget)

    def prepare() -> Callable[[Point], R]:
        return partial(on_case, budget=Budget(steps))

    return Driver(prepare, runs.common_region(model))


def run(
    algorithm: Callable[[Machine, Budget], R],
    model: Model,
    steps: int = STEPS,
    on_oom: Callable[[Machine, Budget], R | None] | None = None,
) -> tuple[Cases[R], Region]:
    """The algorithm's results by cases, and the region that they cover."""
    driven = driver(algorithm, model, steps, on_oom)
    return driven.cases(), Region.of(driven.region)


def structure(
    algorithm: Callable[[Machine, Budget], R], model: Model, steps: int = STEPS
) -> tuple[Region, R]:
    """The generic result, which is plain data, and the region on which it is the true one."""
    driven = driver(algorithm, model, steps)
    return cases.generic(*cases.for_generic(driven, Region.of(driven.region)))


def value(
    algorithm: Callable[[Machine, Budget], Outcome],
    origin: Origin,
    base: NumberLike | None = None,
    steps: int = STEPS,
    on_oom: Callable[[Machine, Budget], Outcome | None] | None = None,
) -> Value:
    """A quantity of the model that is the origin's first argument. An entropy comes in nats."""
    return reading.in_base(
        Value.driven(driver(algorithm, origin.arguments[0], steps, on_oom), origin), base
    )


def generator(model: Model, point: Point, budget: Budget) -> Machine:
    """The machine of an HMM of the process on a stratum. Raises UndecidedError if none is found.

    Every call gets the same machine, and with it whatever has been worked out about it.
    """
    while isinstance(model, OOM) and model.source is not None:
        model = model.source

    def find(share: Budget) -> Machine:
        return _of_oom(model.at(point), share) if isinstance(model, OOM) else model.at(point)

    question = generator, tuple(point.items())
    return sharing.recorded(model.general.memo, question, find, budget.share(4)).accepted()


def _of_oom(machine: Machine, budget: Budget) -> Machine:
    rows = [machine.initial, machine.final, *(row for m in machine.matrices for row in m)]
    if all(signs.sign(x) > 0 for x in scalars.unique(x for row in rows for x in row.values())):
        return _rescaled(machine)
    try:
        return _on_mixed_states(machine, budget)
    except SpentError:
        raise UndecidedError(
            "the OOM's word probabilities are not established to be ≥ 0 within the budget "
            "(if it keeps a cone with finitely many rays, xp.cone_hmm gives an HMM of it)"
        ) from None


def _rescaled(machine: Machine) -> Machine:
    """Without negative entries, a change of scale makes the final vector 1."""
    final = machine.final
    matrices = [
        [
            {j: x * final[j] / final[i] for j, x in row.items() if j in final}
            for i, row in enumerate(matrix)
        ]
        for matrix in machine.matrices
    ]
    initial = {i: x * final[i] for i, x in machine.initial.items() if i in final}
    rescaled = Machine(matrices, initial)
    return rescaled.on(graphs.reachable(rescaled.chain, initial))


@ledger.generic("beliefs that coincide at special values still generate the process")
def _on_mixed_states(machine: Machine, budget: Budget) -> Machine:
    """If words lead to finitely many futures, these are the states of a unifilar HMM."""
    start, operators, final = spans.minimal(machine.series)
    graph = MixedStates.of(smallest := Machine(operators, start, final))
    for state in graph.explore(budget):
        budget.spend_on([belief := graph.belief(state)], SIGN_COST)
        # In a smallest OOM some word has a value from each vector that is not zero. If these
        # values add up to zero, one of them is negative.
        if any(signs.sign(linear.dot(y, final)) <= 0 for _, y in smallest.following(belief)):
            raise UndecidedError("the OOM's word probabilities are not all ≥ 0")
    return graph.as_machine({0: ONE})
