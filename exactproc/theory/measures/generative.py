"""The generative complexity (thesis, Definition 3.38), and the best generator found."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, islice

from exactproc.algebra import cases, ledger, signs
from exactproc.algebra.exact import caches, scalars
from exactproc.algebra.exact.precisions import precision
from exactproc.algebra.exact.scalars import Point, Scalar
from exactproc.algebra.matrices import sparse
from exactproc.algebra.matrices.linear import Matrix, Vector
from exactproc.algebra.outcomes import Infinite, Outcome, Unknown
from exactproc.algebra.reals import balls, forms, logarithms
from exactproc.algebra.reals.balls import Ball
from exactproc.algebra.reals.forms import Number
from exactproc.algebra.types import NumberLike
from exactproc.algebra.values import EVERYWHERE, Value
from exactproc.errors import UndecidedError
from exactproc.models.hmm import HMM
from exactproc.models.labels import Label
from exactproc.models.machine import Machine, side_by_side
from exactproc.models.model import Model, machine_at
from exactproc.theory import generators
from exactproc.theory.budget import STEPS, Budget, parameters
from exactproc.theory.causal.kinds import Finite, classify, if_finite
from exactproc.theory.causal.retrodiction import retrodiction
from exactproc.theory.components import Component, as_model, components, state_name
from exactproc.theory.measures import (
    blocks,
    common_information,
    complexity,
    decomposition,
    excess,
    word_classes,
)
from exactproc.theory.measures.chains import Chain
from exactproc.theory.measures.declaration import Measure
from exactproc.theory.measures.enclosed import BRIEF_SHARE, FIRST_LOOK, Enclosed, Rows, rows_of
from exactproc.theory.measures.two_states import Sign, best_two_states

MAX_PARAMETERS = 3
"""With more, the lower bound is not worked out case by case. It is after `subs`."""

MAX_CHAIN_STATES = 40
"""Of a larger Markov chain, only E and the two statistical complexities are tried as bounds."""

TRIALS = 3
"""At how many points of a case the lower bound is tried."""


def generative_complexity(
    model: Model, base: NumberLike | None = None, *, budget: int = STEPS
) -> Value:
    """C_HMM, the least state entropy of any invariant HMM of the process.

    Parameters
    ----------
    model : HMM or OOM
        A stationary process.
    base : number, optional
        The base of the logarithm. The default gives nats.
    budget : int
        The steps for all searches. More of them can raise the lower bound.

    Returns
    -------
    Value
        A closed form where `best_generator` meets the lower bound, as it does for every binary
        Markov chain. Elsewhere an enclosure between the two, which asking for more digits does
        not narrow.

    Examples
    --------
    >>> import exactproc as xp
    >>> chain = xp.catalog.binary_markov_chain("1/5", "1/3")
    >>> generative_complexity(chain) == xp.entropy(["7/32", "25/32"])
    True

    References
    ----------
    Löhr (2009), Definition 3.38. The bound is proved in docs/methods/generative-complexity.md.
    """
    kind = "generative_complexity"
    return decomposition.measure(
        generative, kind, model, base, budget, entropy_based=True, jumps=True
    )


def best_generator(model: Model, *, budget: int = STEPS) -> HMM:
    """The HMM of the process with the least state entropy that was found.

    Tried are the model itself, its ε-machines in both directions, and in dimension two the best
    of all two-state generators.

    Parameters
    ----------
    model : HMM or OOM
        A stationary process.
    budget : int
        The steps for all searches.

    Returns
    -------
    HMM
        That of the generic case, which holds on its `.region`.

    Examples
    --------
    >>> import exactproc as xp
    >>> best = best_generator(xp.catalog.example_2_19(ε="1/2"))
    >>> sorted(best.initial.values())
    [1/3, 2/3]
    """

    def generator(
        machine: Machine, budget: Budget
    ) -> tuple[list[Label], Sequence[Matrix], Vector | None]:
        found = [
            (weight, component, _best(component, budget))
            for weight, component in components(machine, model, budget)
        ]
        bests = [(weight, best) for weight, _, best in found]
        union = side_by_side(bests) if len(bests) > 1 else bests[0][1]  # μ can wait
        names: list[Label] = list(range(union.size))
        if all(best is component.machine for _, component, best in found):
            names = [state_name(model, g) for _, component, _ in found for g in component.origins]
        return names, union.matrices, union.given_initial

    region, (names, matrices, initial) = generators.structure(generator, model, budget)
    return as_model(Machine(matrices, initial), names, model, region)


def generative(component: Component, budget: Budget) -> Number:
    """C_HMM of an ergodic process."""
    if (large := Chain.of(component)) and component.machine.size > MAX_CHAIN_STATES:
        causal = component.merged(budget).machine
        return _entropy(causal) if _reveals_states(causal) else large.generative(_entropy(causal))
    if (optimal := _optimal(component, budget)) is not None:
        return _entropy(optimal)
    ends = excess.excess(component, budget), complexity.complexity(component, budget)
    machine = component.machine
    best = machine if parameters(machine) else _best_found(component, Budget(budget.steps))
    return GenerativeComplexity(rows_of(machine), budget.steps, *ends, _entropy(best)) ** 1


def _optimal(component: Component, budget: Budget) -> Machine | None:
    """A generator that meets the lower bound on the whole case, if one is found."""
    if not isinstance(kind := classify(component, budget), Finite):
        return None
    causal = kind.causal.machine
    if _reveals_states(causal):  # then E = C
        return causal
    if names := parameters(causal):
        region = cases.current_region() if ledger.is_recording() else EVERYWHERE
        if len(names | region.names) > MAX_PARAMETERS:
            return None
        # Following the bound through its cases is dear, so it must first be met at some point.
        with ledger.apart():
            if not any(_is_met_near(x, component, kind, budget) for x in _points()[:TRIALS]):
                return None
    return _meeting(component, kind, budget, signs.sign)


def _is_met_near(point: Point, component: Component, kind: Finite, budget: Budget) -> bool:
    """First in numbers, which is quick; then as formulas, with the signs that they have there."""
    at_point = Component.of(machine_at(kind.causal.machine, point))
    return bool(_optimal(at_point, budget) and _meeting(component, kind, budget, _at([point])))


def _meeting(component: Component, kind: Finite, budget: Budget, sign: Sign) -> Machine | None:
    """A generator whose state entropy is the lower bound, which is found with these signs."""
    if (law := _least_law(kind.causal, budget, sign)) is None:
        return None
    guide = _at(_points()) if sign is signs.sign and parameters(component.machine) else sign
    for machine in chain([kind.causal.machine], _generators(component, budget, guide)):
        if machine.size == len(law) and logarithms.vanishes(_entropy(machine) - forms.entropy(law)):
            return machine
    return None


def _least_law(causal: Component, budget: Budget, sign: Sign) -> list[Scalar] | None:
    """A law with no more entropy than any generator, from the causal states in both directions."""
    if (found := retrodiction(causal, budget)) is None:
        return None
    table: list[Vector] = [{} for _ in found.beliefs]
    for (forward, backward), x in found.joint().items():
        table[backward][forward] = x
    try:
        return common_information.most_concentrated(table, sign, budget.share(8))
    except UndecidedError:
        return None


def _reveals_states(machine: Machine) -> bool:
    """Whether no symbol leads two causal states to one, so that the future tells them apart."""
    targets = ([g for _, row in sparse.filled(matrix) for g in row] for matrix in machine.matrices)
    return all(len(set(each)) == len(each) for each in targets)


def _entropy(machine: Machine) -> Number:
    return forms.entropy(machine.initial.values())


def _best(component: Component, budget: Budget) -> Machine:
    if (optimal := _optimal(component, budget)) is None:
        return _best_found(component, budget)
    own = component.machine
    return own if logarithms.vanishes(_advantage(optimal, own)) else optimal


def _best_found(component: Component, budget: Budget) -> Machine:
    best = component.machine
    sign = _guide(best)
    for machine in _generators(component, budget, sign):
        with suppress(UndecidedError):
            if machine is not best and sign(_advantage(machine, best)) > 0:
                best = machine
    return best


def _advantage(machine: Machine, rival: Machine) -> Number:
    """Positive where the machine has less state entropy. Two states need no logarithms for that."""
    if machine.size == rival.size == 2:
        return scalars.product(rival.initial.values()) - scalars.product(machine.initial.values())
    return _entropy(rival) - _entropy(machine)


def _guide(machine: Machine) -> Sign:
    """Generators are compared on the whole case; with several parameters, at one of its points."""
    return signs.sign if len(parameters(machine)) < 2 else _at(_points())


def _points() -> list[Point]:
    """Some points of the running case, the least symmetric first."""
    return list(islice(cases.current_region().samples(), 6))[::-1]


def _at(points: list[Point]) -> Sign:
    def sign(x: Number) -> int:
        for point in points:
            with suppress(ZeroDivisionError):
                return signs.sign(forms.substitute(x, point))
        raise UndecidedError("no point was found at which to compare generators")

    return sign


def _generators(component: Component, budget: Budget, sign: Sign) -> Iterator[Machine]:
    merged = component.merged(budget)
    if not merged.is_merged:
        yield merged.machine
        return
    with suppress(UndecidedError):
        if (two := best_two_states(merged.machine, sign)) is not None:
            yield two
    yield merged.machine
    if forward := if_finite(merged, budget):
        yield forward.causal.machine
    backward = merged.reversed(budget).merged(budget)
    yield backward.reversed(budget).machine
    if kind := if_finite(backward, budget):
        yield kind.causal.reversed(budget).machine


@caches.remembered(256)
def _floor(rows: Rows, steps: int, is_finite: bool) -> Number:
    """The best lower bound from a joint law of past and future. There must be no parameters.

    The causal states are looked for only if they are known to be finitely many.
    """
    component = Component.of(Machine([[dict(row) for row in matrix] for matrix in rows]))
    budget = Budget(steps)
    kind = if_finite(component, budget) if is_finite else None
    if kind and (law := _least_law(kind.causal, budget, signs.sign)) is not None:
        return forms.entropy(law)
    machine, share = (kind.causal if kind else component).machine, budget.share(8)
    found: list[Number] = [scalars.ZERO]
    with suppress(UndecidedError):
        for table in word_classes.joint_laws(machine, kind is not None, share):
            found.append(
                forms.entropy(common_information.most_concentrated(table, signs.sign, share))
            )
    return max(found, key=lambda x: forms.ball(x).mid())


@dataclass(frozen=True)
class GenerativeComplexity(Enclosed):
    """C_HMM between its lower bounds and the state entropy of a known generator."""

    excess: Number
    complexity: Outcome
    least: Number = field(compare=False)
    """The state entropy of the best generator found. With parameters, that of the model."""

    def label(self) -> str:
        return "generative complexity"

    def measure(self, component: Component, budget: Budget) -> Number:
        return generative(component, budget)

    def _floor(self, steps: int) -> Number:
        stored = self.complexity
        is_finite = not isinstance(stored, Infinite | Unknown) and forms.is_closed(stored)
        return _floor(self.rows, steps, is_finite)

    def enclose(self, bits: int, budget: int) -> Ball:
        lower = forms.ball(self._floor(budget))
        upper = forms.ball(self.least)
        with precision(FIRST_LOOK):
            shared = forms.ball(self.excess)
        # E is dear, and its digits matter only if it comes near the upper bound.
        if not shared < lower and 4 * shared.rad() > upper - lower.max(shared.lower()):
            shared = self.of_other(self.excess, bits, budget)
        return balls.between(lower.max(shared).lower(), upper)

    def ball(self, box: forms.Box) -> Ball:
        """The ends are refined with the precision, though the gap between them stays."""
        if self.parameters():
            return super().ball(box)
        bits = balls.working_precision()
        return self.enclose(
            bits, self.budget if bits > FIRST_LOOK else self.budget // BRIEF_SHARE + 1
        )

    def bounds(self) -> tuple[Number, Number]:
        is_closed = forms.is_closed(self.excess)
        return self.excess if is_closed else blocks.information(self.machine, 1), self.least

    def inequalities(self) -> list[tuple[Number, str]]:
        """Also E ≤ C_HMM ≤ C (section 3.3.2)."""
        found = [*super().inequalities(), (self.excess, ">=")]
        if not self.parameters():
            found.append((self._floor(self.budget), ">="))
        if not isinstance(self.complexity, Infinite | Unknown):
            found.append((self.complexity, "<="))
        return found


MEASURES = (Measure(generative_complexity, "Generative complexity", "C_HMM", row=150),)
