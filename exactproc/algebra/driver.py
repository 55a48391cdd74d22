"""The one driver that turns an algorithm over a field into an answer by cases.

It runs the algorithm with the parameters left free, finds where anything noted in the `ledger`
vanishes, and runs it again there. With many parameters the special cases are too many to list, so
it can stop at an outline that names them, and go on when it is asked to.
"""

import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from math import inf, prod
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

from exactproc import progress
from exactproc.algebra import effort, ledger, results
from exactproc.algebra.exact import scalars
from exactproc.algebra.exact.fields import Element, common_field
from exactproc.algebra.exact.scalars import Point
from exactproc.algebra.geometry import vanishing
from exactproc.algebra.geometry.regions import PlainRegion, codimension
from exactproc.algebra.geometry.vanishing import Group
from exactproc.algebra.outcomes import Unknown
from exactproc.errors import FormulaTooLargeError, LimitError, UndecidedError

R = TypeVar("R")
Cases: TypeAlias = list[tuple[PlainRegion, R | Unknown]]
"""Disjoint regions with the result on each, the most general first."""

MAX_RUNS = 2000
"""How often one algorithm is run before the remaining cases are called unknown."""

UNNAMED = "the parameters lie in a set of measure zero"
"""What is true of any exception that has no name of its own."""


class Allowance(NamedTuple):
    """What an outline spends on listing special cases, before it names them instead."""

    runs: float
    groups: float
    """Of one run, after those are dropped that others cover."""
    cells: float
    """Into how many cells the complement of their zeros may be cut."""
    terms: float
    """In the groups of one run that are not linear."""

    @staticmethod
    def of(region: PlainRegion) -> "Allowance":
        """Points and curves in a plane are always listed."""
        count = len(region.names)
        return UNLIMITED if count <= 2 else Allowance(40 if count == 3 else 6, 6, 16, 16)


UNLIMITED = Allowance(inf, inf, inf, inf)


class Branch(Exception):
    """Raised inside an algorithm to have it run separately on each part of its region."""

    def __init__(self, parts: Iterable[PlainRegion]):
        self.parts = list(parts)


@dataclass(frozen=True)
class Unwritten(Unknown):
    """The formula is too large. At a point there is a value all the same."""


class Outline(NamedTuple, Generic[R]):
    """Results that are true on their regions, `unless` one of some named things happens."""

    cases: Cases[R]
    unless: tuple[str, ...] = ()


class _Run(NamedTuple, Generic[R]):
    """A result, before the special cases have been taken out of its region."""

    depth: int
    region: PlainRegion
    result: R | Unknown
    notes: list[ledger.Note]


@ledger.generic("the driver states the region of each result")
class Driver(Generic[R]):
    """The cases of an algorithm on a region, worked out as far as they are asked for.

    `prepare` gives the algorithm, with a fresh budget if it has one. The algorithm is given a
    substitution that holds on its part. An UndecidedError from it makes that part unknown, and so
    does a LimitError once a more general case has been answered.
    """

    def __init__(self, prepare: Callable[[], Callable[[Point], R]], region: PlainRegion):
        self.prepare, self.region = prepare, region
        self._algorithm = prepare()
        self._pending = deque((part, point, -1) for part, point in region.strata())
        self._ran: deque[_Run[R]] = deque()
        self._found: list[tuple[int, PlainRegion, R | Unknown]] = []
        self._outline: Outline[R] | None = None
        self._count = 0
        self._meter = effort.Meter()
        self._least_depth = inf
        self._tolerated: tuple[type[LimitError], ...] = ()

    def __reduce__(self) -> tuple[Any, ...]:
        import cloudpickle  # an algorithm is a closure, which pickle alone refuses

        return _restarted, (cloudpickle.dumps(self.prepare), self.region, self._tolerated)

    def cases(self) -> Cases[R]:
        """The results on a partition of the region."""
        self._advance(UNLIMITED, names_failures=False)
        return [(part, x) for _, part, x in sorted(self._found, key=lambda case: case[0])]

    def outline(self) -> Outline[R]:
        """All the cases if they are few, and otherwise the general ones. It is asked for first."""
        if self._outline is None:
            self._outline = self._outlined()
        return self._outline

    def _outlined(self) -> Outline[R]:
        if self.region.names:
            self._tolerated = (FormulaTooLargeError,)
        self._run_pending(inf)
        general = sorted(self._ran, key=lambda run: run.depth)
        allowance = Allowance.of(self.region)
        if self._advance(allowance._replace(runs=allowance.runs + self._count), True):
            found, known = self.cases(), not any(isinstance(r.result, Unknown) for r in general)
            if not (allowance != UNLIMITED and known and _has_unknown(found)):
                return Outline(found)
        names = dict.fromkeys(name for run in general for name in _exceptions(run, self._meter))
        cases: Cases[R] = [(run.region, run.result) for run in general]
        return Outline(cases, (UNNAMED,) if UNNAMED in names else tuple(names))

    @property
    def waiting(self) -> int:
        """How many special cases have been found and not yet run."""
        return len(self._pending)

    def general(self) -> Cases[R]:
        """The most general results, each on the part of its region where nothing vanishes."""
        if not self._count:
            self._run_pending(inf)
        while any(run.depth == self._least_depth for run in self._ran):
            self._settle_next(UNLIMITED, names_failures=False)
        return [(part, x) for depth, part, x in self._found if depth == self._least_depth]

    def at(self, point: Point, region: PlainRegion) -> "Driver[R]":
        """The same algorithm with parameters replaced, on a region that `point` maps into ours."""
        prepare = self.prepare

        def composed() -> Callable[[Point], R]:
            algorithm = prepare()
            return lambda inner: algorithm({**inner, **_after(point, inner)})

        return Driver(composed, region)

    def _advance(self, allowance: Allowance, names_failures: bool) -> bool:
        """Whether all cases were found within the allowance."""
        while self._run_pending(allowance.runs):
            if not self._ran:
                return True
            if not self._settle_next(allowance, names_failures):
                break
        return False

    def _settle_next(self, allowance: Allowance, names_failures: bool) -> bool:
        run = self._ran[0]
        try:
            with self._meter.piece("finding the special cases"):
                if not self._settle(run, allowance, names_failures):
                    return False
        except effort.ExhaustedError as error:
            if names_failures and run.depth <= self._least_depth:
                return False
            self._found.append((run.depth, run.region, Unknown(str(error))))
        self._ran.popleft()
        return True

    def _settle(self, run: _Run[R], allowance: Allowance, names_failures: bool) -> bool:
        try:
            if (groups := _listed(run, allowance)) is None:
                return False
        except (UndecidedError, LimitError) as error:
            if names_failures:
                return False
            run, groups = run._replace(result=Unknown(str(error))), []
        self._take_out(run, groups)
        return True

    def _run_pending(self, most: float) -> bool:
        if self._count + len(self._pending) > most:
            return False
        while self._pending:  # a task stays until it is done, so that an interruption loses nothing
            self._run(*self._pending[0])
            self._pending.popleft()
        return True

    def _run(self, region: PlainRegion, point: Point, above: int) -> None:
        depth = codimension(point)
        result: R | Unknown
        is_special = depth > self._least_depth
        metered = self._meter.piece("this special case") if is_special else nullcontext()
        try:
            with ledger.listening(region) as running, progress.Bar(), metered:
                notes = running.notes
                if depth <= above:
                    raise UndecidedError("the equations of this special case could not be solved")
                if self._count >= MAX_RUNS:
                    raise UndecidedError(f"there are more than {MAX_RUNS} special cases")
                result = self._algorithm(point)
                if common_field(point.values()).relation:
                    result = results.off_curve(result)
        except Branch as branch:
            self._pending += [(*each, -1) for part in branch.parts for each in part.strata()]
            return
        except UndecidedError as error:
            result = Unknown(str(error))
        except ZeroDivisionError:
            if not _holds_nowhere(notes, region):
                raise
            result = Unknown("the formulas of this special case are not defined")
        except LimitError as error:
            if depth <= self._least_depth and not isinstance(error, self._tolerated):
                raise
            kind = Unwritten if isinstance(error, self._tolerated) else Unknown
            result, notes = kind(str(error)), []
        self._count, self._least_depth = self._count + 1, min(depth, self._least_depth)
        self._ran.append(_Run(depth, region, result, notes))

    def _take_out(self, run: _Run[R], groups: list[Group]) -> None:
        """Leaves the strata on which a run would have gone differently to further runs."""
        rest, special = run.region, []
        try:
            for group in groups:
                for piece, narrower in vanishing.zeros(group, rest).strata():
                    special.append((piece, narrower, run.depth))
                    rest -= piece
        except (UndecidedError, LimitError) as error:
            if isinstance(error, LimitError) and run.depth <= self._least_depth:
                raise
            self._found.append((run.depth, run.region, Unknown(str(error))))
            return
        self._pending += special
        if not rest.is_empty:
            self._found.append((run.depth, rest, run.result))


def _restarted(
    prepare: bytes,
    region: PlainRegion,
    tolerated: tuple[type[LimitError], ...],
) -> Driver[Any]:
    driver: Driver[Any] = Driver(pickle.loads(prepare), region)
    driver._tolerated = tolerated
    return driver


def _has_unknown(found: Cases[R]) -> bool:
    return any(isinstance(x, Unknown) for _, x in found)


def _after(point: Point, inner: Point) -> Point:
    try:
        return {name: scalars.substitute(x, inner) for name, x in point.items()}
    except ZeroDivisionError:
        raise UndecidedError("the formula could not be evaluated at a special value") from None


def _plain(groups: Iterable[ledger.Group]) -> Iterator[Group]:
    """What was noted, as formulas that also make sense off the curve of the run, if it has one."""
    for group in groups:
        yield tuple(dict.fromkeys(map(scalars.lift, group)))
        for x in group:  # reduction on a curve may have brought in a denominator
            if x.field.relation and not x.bottom.is_one():
                yield (scalars.denominator(x),)


def _holds_nowhere(notes: list[ledger.Note], region: PlainRegion) -> bool:
    """Whether a run's assumptions fail throughout, as on a line that only touches the region."""
    for group in _plain(ledger.groups(notes)):
        region -= vanishing.zeros(group, region)
    return region.is_empty


def _listed(run: _Run[R], allowance: Allowance) -> list[Group] | None:
    """The groups whose zeros are the special cases of a run; None if they are too much."""
    if not run.notes:
        return []
    if allowance == UNLIMITED:
        return vanishing.essential(list(dict.fromkeys(_plain(ledger.groups(run.notes)))))
    if ledger.terms(run.notes) > allowance.terms:
        return None
    groups: dict[Group, None] = {}
    terms = 0
    for group in _plain(ledger.groups(run.notes)):
        if group not in groups and not vanishing.is_seen_apart(group, run.region):
            groups[group] = None
            if not vanishing.is_linear(group):
                terms += sum(len(x.top) for x in group if isinstance(x, Element))
            if terms > allowance.terms or len(groups) > vanishing.MAX_COMPARED:
                return None
    found = vanishing.essential(list(groups))
    is_few = len(found) <= allowance.groups and prod(map(len, found)) <= allowance.cells
    return found if is_few else None


def _exceptions(run: _Run[R], meter: effort.Meter) -> Iterator[str]:
    """The names of a run's assumptions, less those that are seen to hold throughout."""
    for note in run.notes:
        groups = _plain(ledger.groups([note]))
        with suppress(UndecidedError, LimitError), meter.piece("finding the special cases"):
            if not ledger.terms([note]) and all(
                vanishing.is_seen_apart(group, run.region) for group in groups
            ):
                continue
        yield note.exception if isinstance(note, ledger.Named) else UNNAMED
