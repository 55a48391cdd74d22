"""Bounded work. A call has one budget, from which each of its searches takes a share.

Budgets count steps and not seconds, so results repeat from run to run.
"""

from collections.abc import Iterable
from typing import cast

from exactproc import guards, progress
from exactproc.algebra.exact import scalars
from exactproc.algebra.exact.scalars import Rational
from exactproc.algebra.matrices.linear import Vector
from exactproc.errors import UndecidedError
from exactproc.models.machine import Machine, Memo

STEPS = 100_000
"""The default budget of a call."""

OPERATIONS_PER_STEP = 4
"""Costs are counted in operations on small fractions, and a step pays for this many."""


class SpentError(UndecidedError):
    """A search has used up its budget."""


def parameters(machine: Machine) -> frozenset[str]:
    """Those on the machine's edges. Each one makes its arithmetic dearer."""
    if not isinstance(names := machine.memo.get(parameters), frozenset):
        entries = (x for rows in machine.leaving for _, row in rows for x in row.values())
        formulas = (x for x in entries if not isinstance(x, Rational))
        names = machine.memo[parameters] = frozenset().union(*map(scalars.parameters, formulas))
    return names


def formula_cost(machine: Machine) -> int:
    """About the operations that the machine's parameters add to linear algebra on its states."""
    weight = sum(scalars.weight(x) for *_, x in machine.edges() if scalars.parameters(x))
    growth: int = (1 + machine.size // 6) ** min(len(parameters(machine)), 3)
    return weight * machine.size * growth * 2


def is_too_large(machine: Machine, steps: int) -> bool:
    """Whether even one exact belief after each edge would cost more than so many steps.

    A belief, like μ, has about as many digits as one entry of each row has together.
    """
    rows = [[x for _, row in rows for x in row.values()] for rows in machine.leaving]
    if sum(map(len, rows)) <= 1000 or any(not isinstance(x, Rational) for row in rows for x in row):
        return False
    bits = sum(max(int(cast(Rational, x).height_bits()) for x in row) for row in rows)
    return sum(map(len, rows)) * (1 + bits // 256) > max(steps, STEPS) * OPERATIONS_PER_STEP


class Budget:
    """The operations that are left to a call, or to one search within it.

    >>> whole = Budget(100)
    >>> search = whole.share(4)
    >>> search.spend(30)
    >>> search.left, whole.left
    (70, 370)
    """

    def __init__(self, given: int = STEPS):
        self.steps = guards.budget(given)
        """What the user allowed to the whole call."""
        self.limit = self.left = self.steps * OPERATIONS_PER_STEP
        self._whole: Budget | None = None
        self.paid = Memo()
        """The shared results that the whole call has paid for."""

    def share(self, parts: int) -> "Budget":
        """One of so many equal parts, for a search that may fail. What it spends is spent here.

        The part is halved until it leaves something for the searches that come later.
        """
        part = Budget(self.steps)
        part._whole, part.limit, part.paid = self, self.limit // parts, self.paid
        while 4 * part.limit > 3 * self.left:
            part.limit //= 2
        part.left = part.limit
        return part

    def spend(self, count: int) -> None:
        """Pays for some operations. Raises SpentError, and pays nothing, if too few are left."""
        if count > self.left:
            raise SpentError(f"the budget of {self.steps} steps was spent (raise it with budget=)")
        if self._whole is not None:
            self._whole.spend(count)
        else:
            progress.report("budget spent", self.limit - self.left, self.limit)
        self.left -= count

    def spend_on(self, vectors: Iterable[Vector], times: int = 1) -> None:
        """Pays for some operations on every entry. Large numbers and formulas cost more."""
        self.spend(times * sum(scalars.weight(x) for v in vectors for x in v.values()))
