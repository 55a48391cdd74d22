"""An observer who reads the symbols and merges similar beliefs, with a bound on what that loses.

Each merge discards some information about the hidden state. By data processing, the conditional
entropy of anything that comes later is too high by at most the sum of these losses (Theorem 2).
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from exactproc import progress
from exactproc.algebra.exact.precisions import precision
from exactproc.algebra.reals import balls
from exactproc.algebra.reals.balls import ZERO, Ball
from exactproc.theory.enclosures.predictors import clustering
from exactproc.theory.enclosures.predictors.clustering import Points
from exactproc.theory.enclosures.predictors.floats import Law, Partition
from exactproc.theory.enclosures.predictors.operators import Operators, Outlook

TAPER = 0.2
"""The number of beliefs goes like this power of the doubt that is left."""


@dataclass(frozen=True, eq=False)
class Observer:
    """What is kept of a start, such as `operators.prior`, and of the symbols read since.

    With a `depth` of k, a loss counts only as far as it bears on the hidden state k symbols later,
    given those symbols. That is less, and it bounds the error in whatever comes after them.

    >>> import exactproc as xp
    >>> operators = Operators(xp.catalog.mess3("1/20", "17/20").at({}))
    >>> observer = Observer(operators, operators.prior)
    >>> for _ in range(8):
    ...     observer = observer.advanced(1000)
    >>> observer.next_symbol().str(4, radius=False), observer.loss < 1e-4
    ('0.7935', True)
    """

    operators: Operators
    beliefs: Law
    depth: int = 0
    earlier_loss: Ball = ZERO
    unmerged: Ball | None = None
    """If the last step merged beliefs, the uncertainty at that depth before it did."""

    def advanced(self, count: int) -> "Observer":
        """The observer one symbol later, with at most `count` beliefs."""
        images = self.operators.read(self.beliefs)
        beliefs = merged(self.operators, images, count, self.beliefs)
        with precision(64):
            unmerged = None if beliefs is images else self._far.uncertainty
        return replace(self, beliefs=beliefs, earlier_loss=self.loss, unmerged=unmerged)

    @cached_property
    def loss(self) -> Ball:
        """The sum of the losses of all merges so far."""
        if self.unmerged is None:
            return self.earlier_loss
        with precision(64):
            return self.earlier_loss + self._near.uncertainty - self.unmerged

    def uncertainty(self) -> Ball:
        """H(hidden state | start, all symbols), `depth` symbols from now."""
        with precision(64):
            return self._without_loss(self._near.uncertainty)

    def next_symbol(self) -> Ball:
        """H(next symbol | start, all symbols), `depth` symbols from now."""
        with precision(64):
            return self._without_loss(self.surprise)

    @cached_property
    def surprise(self) -> Ball:
        """The observer's own entropy of that symbol. A sum of these errs by `loss` at most."""
        with precision(64):
            return self._far.symbols - self._near.symbols

    def _without_loss(self, entropy: Ball) -> Ball:
        return balls.between(entropy - self.loss, entropy)

    @cached_property
    def _near(self) -> Outlook:
        return self.operators.outlook(self.beliefs, self.depth)

    @cached_property
    def _far(self) -> Outlook:
        return self.operators.outlook(self.beliefs, self.depth + 1)


def tapered(count: int, first: Observer, now: Observer, steps: int, work: int) -> int:
    """The beliefs that are worth keeping, of `count` at first, after so many steps.

    On a unifilar machine the doubt dies out, and ever fewer beliefs hold what is left of it. If
    it dies slowly, they get a falling share of the work that is left, so that the run can end.
    """
    if not now.operators.is_unifilar:
        return count
    before, left = (max(float(x.uncertainty().upper()), 1e-12) for x in (first, now))
    share = (left / before) ** TAPER if left < before else 1.0
    return max(
        min(int(share * count), work // (40 + steps // 2)), min(count, 2 * now.operators.size)
    )


def merged(operators: Operators, beliefs: Law, count: int, earlier: Law) -> Law:
    """At most `count` beliefs: the same object if there are no more, else cells near `earlier`."""
    if len(beliefs.masses) <= count:
        return beliefs
    # Most cells stay where they were. The others are won by splitting those that lose most.
    known = earlier.masses[earlier.masses.max(axis=1) > 1e-100]  # an empty row is no centre
    kept = np.linspace(0, len(known) - 1, min(len(known), 1 + count * 3 // 4)).astype(np.intp)
    points, centres = (Points.of(x, operators) for x in (beliefs.masses, known[kept]))
    cells = clustering.regroup(points, centres, count)
    return beliefs.merged(Partition(cells.of_points, len(cells.parents)))


def informed(operators: Operators, depth: int, relevance: float, budget: int) -> Observer:
    """An observer who was told the hidden state so long ago that this has faded.

    It reads on while the fading, times `relevance`, is more than what merging loses. A rough run
    first finds how long that takes, and so how many beliefs the budget allows.
    """
    states, _ = operators.affordable(budget / 8)
    work = 14 * states
    rough = Observer(operators, operators.informed, depth)
    _, merges = _faded(rough, relevance, max(min(300, work // 64), operators.size), work // 8)
    count = max(min(work // (merges * 3 // 2 + depth + 2), states), operators.size)
    return _faded(rough, relevance, count, work * 3 // 2)[0]


def _faded(observer: Observer, relevance: float, count: int, work: int) -> tuple[Observer, int]:
    merges = 0
    while merges * (count + 200) < work:
        progress.report("reading on", merges * (count + 200), work)
        later = observer.advanced(count)
        fading = float(later.uncertainty().upper() - observer.uncertainty().upper())
        if not fading * relevance > float(later.loss - observer.loss) + 1e-10:
            break
        observer, merges = later, merges + (later.unmerged is not None)
    return observer, merges
