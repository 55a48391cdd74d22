"""One process judged by the model of another: the rates of cross-entropy and relative entropy."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from exactproc.algebra import cases, reading, signs
from exactproc.algebra.exact import scalars
from exactproc.algebra.exact.scalars import ONE, Point
from exactproc.algebra.outcomes import INFINITY, Infinite, Origin, Outcome
from exactproc.algebra.reals import balls, forms
from exactproc.algebra.reals.balls import Ball
from exactproc.algebra.reals.forms import Number
from exactproc.algebra.types import NumberLike
from exactproc.algebra.values import Value
from exactproc.models.machine import Machine, side_by_side
from exactproc.models.model import Model
from exactproc.theory import following, generators, invariant, runs, unifilar
from exactproc.theory.budget import STEPS, Budget, SpentError, formula_cost
from exactproc.theory.causal.kinds import Finite, classify, if_finite
from exactproc.theory.causal.orbits import InfiniteOrbit, orbit
from exactproc.theory.components import Component, components
from exactproc.theory.equivalence import distinguishing_word
from exactproc.theory.futures import Futures
from exactproc.theory.measures.enclosed import EnclosedWhole
from exactproc.theory.measures.rate import rate


def cross_entropy_rate(
    p: Model, q: Model, base: NumberLike | None = None, *, budget: int = STEPS
) -> Value:
    """The limit of −(1/n) Σ P(w) log Q(w) over the words of length n: the log loss of q on p.

    Parameters
    ----------
    p
        A stationary HMM or OOM, which emits the symbols.
    q
        The model that predicts them. Symbols and parameters are matched by name.
    base, budget
        As for `entropy_rate`.

    Returns
    -------
    Value
        `oo` if q forbids a word of p. Otherwise a closed form if q is unifilar or has a finite
        ε-machine, and else a certified enclosure.

    Examples
    --------
    >>> import exactproc as xp
    >>> golden, coin = xp.catalog.golden_mean(), xp.catalog.biased_coin(p="1/2")
    >>> xp.cross_entropy_rate(golden, coin, base=2) == 1
    True
    >>> print(xp.cross_entropy_rate(coin, golden.subs(p="1/2")))
    oo
    """
    return _rate("cross_entropy_rate", p, q, base, budget, is_relative=False)


def relative_entropy_rate(
    p: Model, q: Model, base: NumberLike | None = None, *, budget: int = STEPS
) -> Value:
    """The Kullback-Leibler divergence of q from p per symbol: the cross-entropy rate less h of p.

    Parameters
    ----------
    p, q, base, budget
        As for `cross_entropy_rate`.

    Returns
    -------
    Value
        `oo` if q forbids a word of p. Otherwise a closed form if the cross-entropy rate and h
        have one, and else a certified enclosure.

    Examples
    --------
    >>> import exactproc as xp
    >>> golden, coin = xp.catalog.golden_mean(p="1/2"), xp.catalog.biased_coin(p="1/2")
    >>> print(xp.relative_entropy_rate(golden, coin, base=2))
    1/3
    """
    return _rate("relative_entropy_rate", p, q, base, budget, is_relative=True)


def _rate(
    kind: str, p: Model, q: Model, base: NumberLike | None, steps: int, *, is_relative: bool
) -> Value:
    budget, region, symbols = Budget(steps), runs.common_region(p, q), runs.common_alphabet(p, q)

    def mean(point: Point) -> Outcome:
        source, model = (
            runs.widened(generators.generator(each, point, budget), each, symbols)
            for each in (p, q)
        )
        terms = []
        for weight, component in components(source, p, budget):
            if isinstance(loss := cross_entropy(component, model, budget), Infinite):
                return loss
            terms.append((loss - rate(component, budget) if is_relative else loss) * weight)
        return forms.total(terms)

    found = Value.by_cases(cases.split(mean, region), region, Origin(kind, (p, q)))
    return reading.in_base(found, base)


def cross_entropy(source: Component, model: Machine, budget: Budget) -> Number | Infinite:
    """The cross-entropy rate of an ergodic process under any HMM."""
    if unifilar.first_fork(model) is None:
        return _under_unifilar(source, model, budget)
    if invariant.drift(model):
        with suppress(SpentError):
            graph = orbit(Futures(model), model.initial, budget.share(4))
            if not isinstance(graph, InfiniteOrbit):
                return _under_unifilar(source, graph.as_machine({0: ONE}), budget)
        return _enclosed(source, model, budget)
    # A mixture gives a long word about the probability that its best component does.
    losses = [_under_ergodic(source, each, budget) for _, each in components(model, None, budget)]
    finite = [loss for loss in losses if not isinstance(loss, Infinite)]
    return _least(finite) if finite else INFINITY


def _under_ergodic(source: Component, model: Component, budget: Budget) -> Number | Infinite:
    """Reading both processes backwards changes nothing, and may make the model unifilar."""
    if isinstance(kind := classify(model, budget), Finite):
        return _under_unifilar(source, kind.causal.machine, budget)
    if (model := model.merged(budget)).is_merged:
        if backward := if_finite(model.reversed(budget), budget):
            return _under_unifilar(source.reversed(budget), backward.causal.machine, budget)
        is_cheap = formula_cost(source.machine) <= budget.share(4).limit
        if is_cheap and distinguishing_word(source.machine, model.machine) is None:
            return rate(source, budget)
    return _enclosed(source, model.machine, budget)


def _under_unifilar(source: Component, model: Machine, budget: Budget) -> Number | Infinite:
    """Q(w) is a sum over the start states that w leaves possible, and the best of them wins."""
    if (found := following.follow(source.machine, model, budget.share(2), price=1)) is None:
        return INFINITY
    budget.spend(branches := found.branches())
    paid = len(found.pairs) - following.free_pairs(source.machine, model)
    try:
        budget.share(4).spend(following.PRICE * max(paid, 0))
        budget.spend(following.PRICE * branches)
    except SpentError:
        both = side_by_side([(ONE, source.machine), (ONE, model)])
        return RateOnManyPairs.of(both, budget, source.machine.size, rate(source, budget))

    def losses(closed: list[int]) -> Iterator[Number]:
        for track in following.tracks(found, closed, model):
            yield forms.total(forms.log(x) * -mass for mass, x in track.law(model))

    classes = invariant.absorption(found.machine)
    return forms.total(_least(losses(closed)) * weight for weight, closed in classes)


def _least(numbers: Iterable[Number]) -> Number:
    least, *others = numbers
    for x in others:
        least = x if signs.sign(x - least) < 0 else least
    return least


def _enclosed(source: Component, model: Machine, budget: Budget) -> Number | Infinite:
    if following.follow(source.machine, model, budget.share(4)) is None:
        return INFINITY
    both = side_by_side([(ONE, source.machine), (ONE, model)])
    return CrossEntropyRate.of(both, budget, source.machine.size, rate(source, budget))


@dataclass(frozen=True)
class CrossEntropyRate(EnclosedWhole):
    """The cross-entropy rate without closed form. Its machine has the source's states first."""

    sources: int
    """How many states the source has."""
    rate: Number = field(compare=False)

    def label(self) -> str:
        return "cross-entropy rate"

    def again(self, machine: Machine, budget: Budget) -> Outcome:
        source, model = self._apart(machine)
        return cross_entropy(Component.of(source), model, budget)

    def enclose(self, bits: int, budget: int) -> Ball:
        from exactproc.theory.enclosures.predictors.mismatch import cross_entropy_rate

        source, model = self._apart(self.machine)
        found = following.follow(source, model, Budget(self.budget))
        assert found is not None
        classes, terms = invariant.absorption(found.machine), []
        for weight, closed in classes:
            part = Machine(found.machine.matrices).on(closed)
            supports = [found.pairs[i][1] for i in closed]
            ball = cross_entropy_rate(part, supports, model, bits, budget // len(classes))
            terms.append(ball * scalars.ball(weight))
        return balls.total(terms)

    def inequalities(self) -> list[tuple[Number, str]]:
        """No model predicts a process better than its own (Gibbs' inequality)."""
        return [(self.rate, ">=")]

    def _apart(self, machine: Machine) -> tuple[Machine, Machine]:
        return machine.on(range(self.sources)), machine.on(range(self.sources, machine.size))


@dataclass(frozen=True)
class RateOnManyPairs(CrossEntropyRate):
    """Under a unifilar model, where the exact law of the pairs of states would cost too much."""

    def enclose(self, bits: int, budget: int) -> Ball:
        source, model = self._apart(self.machine)
        found = following.follow(source, model, Budget(self.budget), price=1)
        assert found is not None
        ends = []
        with balls.precision(80):
            for closed in found.machine.closed_classes:
                losses = [_mean_loss(t, model) for t in following.tracks(found, closed, model)]
                if not all(x.is_finite() for x in losses):
                    return Ball("nan")
                ends += [min(x.lower() for x in losses), min(x.upper() for x in losses)]
            return balls.between(min(ends), max(ends))  # the rate is a mean over the classes


def _mean_loss(track: following.Track, model: Machine) -> Ball:
    from exactproc.theory.enclosures.predictors.means import long_run_mean

    logarithms = [{d: scalars.ball(x).log() for d, x in law.items()} for law in model.emissions]
    losses = [
        -balls.total(scalars.ball(x) * logarithms[state][d] for d, x in law.items())
        for law, state in zip(track.machine.emissions, track.states)
    ]
    return long_run_mean(track.machine.chain, losses)
