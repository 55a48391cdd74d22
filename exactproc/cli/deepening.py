"""`verify --deep`: each scope one state further, in portions that all processes can share."""

from functools import partial
from typing import NamedTuple

from exactproc.catalog.graphs.families import Machines
from exactproc.claims.exhaustive import Tally, listed
from exactproc.claims.judging import holds_on, refuted_on
from exactproc.jobs.tasks import Failure, attempt
from exactproc.jobs.workers import Workers
from exactproc.render import verification
from exactproc.render.styles import Style
from exactproc.render.verification import Judged, Listed

PORTION = 256
"""Graphs for one task. An interruption loses no more than the tasks that are running."""


class _Portion(NamedTuple):
    """What became of some graphs."""

    proved: int = 0
    answered: int = 0
    doubts: str | None = None
    refutation: Judged | None = None


def deepened(
    pool: Workers, results: list[tuple[Listed, Judged]], style: Style
) -> list[tuple[Listed, Judged]]:
    """Claim by claim and small families first, so that a time limit leaves whole scopes."""
    found = dict(results)
    for claim in sorted(found, key=_size):
        found[claim] = _deepened(pool, claim, found[claim], style)
    return list(found.items())


def _size(claim: Listed) -> int:
    size = attempt(lambda: 0 if claim.scope is None else claim.scope.next_size.graphs)
    return 0 if isinstance(size, Failure) else size


def _deepened(pool: Workers, claim: Listed, found: Judged, style: Style) -> Judged:
    if (scope := claim.scope) is None or found.scope is None:
        return found
    count = attempt(lambda: len(listed(scope.next_size)))
    if isinstance(count, Failure):
        return found._replace(shortfall=count.reason.partition(" (")[0])
    starts = range(0, count, PORTION)
    outcomes = pool.run([partial(_portion, claim, scope.next_size, i, style) for i in starts])
    portions = [_Portion(doubts=x.reason) if isinstance(x, Failure) else x for x in outcomes]
    if refutation := next((x.refutation for x in portions if x.refutation), None):
        return refutation
    proved = sum(x.proved for x in portions)
    instances = (found.instances or 0) + sum(x.answered for x in portions)
    found = found._replace(instances=instances, reason=holds_on(instances))
    if proved < count:
        doubts = "; ".join(dict.fromkeys(x.doubts for x in portions if x.doubts))
        return found._replace(shortfall=f"it is proved on {proved:,} of {count:,} graphs; {doubts}")
    return found._replace(scope=str(scope.deeper), graphs=(found.graphs or 0) + count)


def _portion(listed: Listed, family: Machines, start: int, style: Style) -> _Portion:
    claim, tally = verification.claim_of(listed), Tally()
    tally.run(family.at(slice(start, start + PORTION)), claim.on_machine)
    if tally.refutation and tally.refutation.counterexample:
        graph = tally.refutation.counterexample.graph
        return _Portion(refutation=verification.written(refuted_on(claim, graph), style))
    return _Portion(tally.proved, tally.answered, tally.doubts() if tally.unknown else None)
