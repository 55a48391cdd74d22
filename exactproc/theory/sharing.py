"""Work on a process that is done once, however many measures ask for it.

A result is kept with what it assumed and what it cost. Whoever uses it again makes the same
assumptions and pays the same price, so an answer never depends on what was asked before. One call
pays only once.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from exactproc.algebra import cases, ledger
from exactproc.algebra.exact import caches
from exactproc.algebra.values import EVERYWHERE
from exactproc.errors import UndecidedError
from exactproc.models.machine import Memo
from exactproc.theory.budget import Budget

R = TypeVar("R")

MAX_KEPT = 64
"""How many results one memo holds. A sweep must not keep one for each of its points."""


@dataclass(frozen=True)
class Recorded(Generic[R]):
    """A result, what it assumed, and its cost."""

    result: R
    notes: ledger.Ledger
    cost: int

    def accepted(self) -> R:
        """The result. The running algorithm now assumes what it assumed."""
        ledger.include(self.notes)
        return self.result


class _Paid(NamedTuple):
    """A result that the running call has, and the share with which it was sought."""

    found: Recorded[Any]
    limit: int
    memo: Memo
    """It is held so that no other takes its identity."""


def recorded(
    memo: Memo, question: Hashable, compute: Callable[[Budget], R], share: Budget
) -> Recorded[R]:
    """What `compute` gives on the running case with a fresh share of the budget."""
    region = cases.current_region() if ledger.is_recording() else EVERYWHERE
    asked = caches.Key((id(memo), question, region.cells))
    if isinstance(paid := share.paid.get(asked), _Paid) and paid.limit >= share.limit:
        return paid.found
    key = caches.Key((question, share.steps, share.limit, region.cells))
    if isinstance(known := memo.get(key), Recorded):
        share.spend(known.cost)
        share.paid[asked] = _Paid(known, share.limit, memo)
        return known
    try:
        with ledger.listening(region) as notes:
            result = compute(share)
    except UndecidedError:  # where an assumption fails, there may be an answer
        ledger.include(notes)
        raise
    if len(memo) >= MAX_KEPT:
        del memo[next(reversed(memo))]  # the first results are those of the most general cases
    memo[key] = found = Recorded(result, notes, share.limit - share.left)
    share.paid[asked] = _Paid(found, share.limit, memo)
    return found
