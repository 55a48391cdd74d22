"""The ephemeral information, from what it costs an observer to miss one symbol.

H(X₀ | past, X₁ … Xₙ) is the entropy of X₀ … Xₙ less that of X₁ … Xₙ, both given the past before X₀.
It exceeds r by at most what X₀ still tells of the hidden state after Xₙ.
docs/methods/anatomy.md has the proof.
"""

import itertools
from collections.abc import Iterator
from itertools import islice

import numpy as np

from exactproc.algebra.exact.precisions import precision
from exactproc.algebra.reals import balls
from exactproc.algebra.reals.balls import ZERO, Ball
from exactproc.models.machine import Machine
from exactproc.theory.enclosures.predictors import automata, observers
from exactproc.theory.enclosures.predictors.floats import Law, Partition
from exactproc.theory.enclosures.predictors.observers import Observer
from exactproc.theory.enclosures.predictors.operators import Operators

OUTCOMES = 400
"""About how many outcomes are followed exactly from each belief."""

MOST_MERGES = 60


def ephemeral_information(
    machine: Machine, rate: Ball, uncertainty: Ball, bits: int, budget: int
) -> Ball:
    """r, given balls around the entropy rate and around H(hidden state | past).

    On a unifilar machine the state stands for the past, and the second ball is zero.
    """
    operators = Operators.of(machine)
    count, depth = (
        operators.affordable(min(budget / 4, 2.0 ** min(bits, 64)))[0],
        operators.depth_within(OUTCOMES),
    )
    # The state of a unifilar machine tells of the future just what the past does.
    past = operators.informed if machine.is_unifilar else automata.grown(operators, count).beliefs
    rows = len(past.masses)
    erased = operators.read(past).merged(Partition(np.arange(rows).repeat(operators.symbols), rows))
    with precision(64):
        if machine.is_unifilar:
            seen = ((n + 1) * rate for n in itertools.count(depth))
        else:
            seen = (block for block, _ in islice(_blocks(operators, past, depth, count), 1, None))
        least_gain = 0.99 if machine.is_unifilar else 0.95  # its late steps are cheap
        missing = _blocks(operators, erased, depth, count)
        found, idle = balls.between(ZERO, rate), 0
        for n, (block, observer), longer in zip(itertools.count(depth), missing, seen):
            fading = observer.uncertainty().upper() - uncertainty.lower()
            ball = balls.between((n + 1) * rate - block - fading, longer - block + observer.loss)
            before, found = found, balls.meet(found, ball)
            idle = idle + 1 if found.rad() > least_gain * before.rad() else 0
            is_stuck = idle > (1 if fading < 1e-4 or observer.loss > found.rad() else machine.size)
            if balls.accuracy(found) >= bits or is_stuck:
                break
    return found


def _blocks(
    operators: Operators, start: Law, depth: int, count: int
) -> Iterator[tuple[Ball, Observer]]:
    """The observer's entropy of the next `depth` symbols, and then of one more at a time."""
    total = operators.outlook(start, depth).symbols - operators.outlook(start).symbols
    observer = first = Observer(operators, start, depth)
    work = MOST_MERGES * (count + 200)
    for steps in itertools.count():
        yield total, observer
        if (work := work - len(observer.beliefs.masses) - 200) < 0:
            return
        total += observer.surprise
        observer = observer.advanced(observers.tapered(count, first, observer, steps, work))
