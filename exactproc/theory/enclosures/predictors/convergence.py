"""Sums over all n of what n symbols leave open: the first terms by observers, the rest by a bound.

docs/methods/anatomy.md has the proofs.
"""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from exactproc.algebra.exact.precisions import precision
from exactproc.algebra.reals import balls
from exactproc.algebra.reals.balls import ZERO, Ball
from exactproc.models.machine import Machine
from exactproc.theory.enclosures import forgetting
from exactproc.theory.enclosures.forgetting import Tail
from exactproc.theory.enclosures.predictors import observers
from exactproc.theory.enclosures.predictors.floats import Law
from exactproc.theory.enclosures.predictors.observers import Observer
from exactproc.theory.enclosures.predictors.operators import (
    DEEPEST,
    MOST_FLOATS,
    TERMS_PER_STEP,
    Operators,
    Outlook,
)

OUTCOMES = 200
"""About how many outcomes are followed exactly from each belief."""

MERGES = 60
"""The most steps that an observer takes with all the beliefs that it may have."""

MOST_MERGED = 100
"""With more states, a merge of an ε-machine's beliefs loses more than a symbol tells."""

PATIENCE = 6
"""So many terms in a row may fail to narrow the sum. A periodic process learns in bursts."""


def excess_entropy(machine: Machine, rate: Ball, bits: int, budget: int) -> Ball:
    """E = Σ (hₙ − h) of a unifilar machine. The terms after the n-th add up to at most fₙ."""
    with precision(64):
        total, found = ZERO, Ball("nan")
        for step in _Run.of(machine, budget) if machine.size <= MOST_MERGED else ():
            ball = balls.between(total - step.loss, total + step.doubt.upper())
            before, found = found, balls.meet(found, ball) if found.is_finite() else ball
            is_idle = step.loss > found.rad() and 200 * found.rad() > 199 * before.rad()
            if balls.accuracy(found) >= bits or is_idle:
                break
            total += step.surprise - rate
        if balls.accuracy(found) >= min(bits, 8):
            return found
        length, block = _longest_block(Operators.of(machine), budget)
        ball = balls.between(block.symbols - length * rate, block.joint - length * rate)
        return balls.meet(ball, found)


def _longest_block(operators: Operators, budget: int) -> tuple[int, Outlook]:
    """The greatest n for which the entropies of all words of n symbols can be added up."""
    depth, size = 0, operators.size
    while depth < DEEPEST and operators.symbols ** (depth + 1) * size**2 <= 200 * budget:
        depth += 1
    terms = operators.kernels(depth)[1].rows.shape[1] * (1 + size / 200) + 4 * size
    most = min(budget * TERMS_PER_STEP / terms, MOST_FLOATS / 2 / size) / operators.symbols
    beliefs, length = operators.prior, depth
    while len(beliefs.masses) <= most and length < 64:
        beliefs, length = operators.read(beliefs).occupied(), length + 1
    return length, operators.outlook(beliefs, depth)


def transient_information(
    machine: Machine, excess: Ball, rate: Ball, bits: int, budget: int
) -> Ball:
    """Σ (E + nh − Hₙ). The n-th term is at most fₙ, which two observers enclose."""

    def bounded() -> Iterator[tuple[_Step, Ball]]:
        if machine.is_unifilar:  # an observer who is told the state never loses it
            return ((step, step.doubt) for step in _Run.of(machine, budget))
        operators = Operators.of(machine)
        runs = (_Run(operators, x, budget / 2) for x in (operators.prior, operators.informed))
        return ((plain, plain.doubt - informed.doubt) for plain, informed in zip(*runs))

    def terms() -> Iterator[tuple[Ball, Ball]]:
        term = excess  # E + nh less the observer's entropies, whose sum is too high by its loss
        for step, difference in bounded():
            bound = difference.upper()
            yield balls.between(ZERO.max(term), bound.min(term + step.loss)), bound
            term += rate - step.surprise

    return _sum(terms(), forgetting.tail(machine, budget), bits)


def synchronization_information(machine: Machine, bits: int, budget: int) -> Ball:
    """Σ H(state | n symbols), for an ε-machine. Its first state fixes the last, so this is Σ fₙ."""
    doubts = (step.doubt for step in _Run.of(machine, budget))
    terms = ((balls.between(ZERO.max(x), x), x.upper()) for x in doubts)
    return _sum(terms, forgetting.tail(machine, budget), bits)


class _Step(NamedTuple):
    """An observer whose look-ahead ends after n symbols."""

    doubt: Ball
    """The entropy of the hidden state, given the start and those symbols."""
    surprise: Ball
    """The observer's own entropy of the next symbol."""
    loss: Ball

    @staticmethod
    def of(observer: Observer) -> "_Step":
        return _Step(observer.uncertainty(), observer.surprise, observer.loss)


class _Run:
    """An observer, and its steps so far. Ctrl-C leaves it as it was."""

    def __init__(self, operators: Operators, start: Law, budget: float):
        depth = operators.depth_within(OUTCOMES // 4 if operators.is_unifilar else OUTCOMES)
        self._count = max(operators.affordable(budget / 3)[0], 2 * operators.size)
        *_, self._first = early = [Observer(operators, start, k) for k in range(depth + 1)]
        self._state = self._first, tuple(map(_Step.of, early)), MERGES * (self._count + 200)

    @staticmethod
    def of(machine: Machine, budget: int) -> "_Run":
        """The run from μ that E, T and S of a unifilar machine share."""
        if not isinstance(run := machine.memo.get(key := (_Run, budget)), _Run):
            operators = Operators.of(machine)
            run = machine.memo[key] = _Run(operators, operators.prior, budget)
        return run

    def __iter__(self) -> Iterator[_Step]:
        """For n = 0, 1, ..., until the budget is spent."""
        for n in count():
            observer, steps, work = self._state
            if n == len(steps):
                if work < 0:
                    return
                most = observers.tapered(self._count, self._first, observer, n, work)
                observer = observer.advanced(most)
                steps = (*steps, _Step.of(observer))
                self._state = observer, steps, work - len(observer.beliefs.masses) - 200
            yield steps[n]


def _sum(terms: Iterator[tuple[Ball, Ball]], tail: Tail, bits: int) -> Ball:
    """Each term comes with a bound on fₙ, from which `tail` bounds it and all later ones."""
    with precision(64):
        total, found, idle = ZERO, Ball("nan"), 0
        for n, (term, bound) in enumerate(terms):
            rest, before = tail(n, bound), found
            ball = balls.between(total + term, total + rest.max(term))
            found = balls.meet(found, ball) if found.is_finite() else ball
            total += term
            is_idle = 50 * found.rad() > 49 * before.rad() and 100 * found.rad() < found.upper()
            idle = idle + 1 if is_idle or not found.rad() < before.rad() else 0
            if idle > PATIENCE or balls.accuracy(found) >= bits:
                break
        return found
