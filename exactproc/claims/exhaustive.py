"""`for_all`: one statement on every machine of a family, at every parameter value."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sized
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import chain, islice
from typing import TYPE_CHECKING, TypeAlias

from exactproc import guards, progress
from exactproc.algebra.findings import Status
from exactproc.algebra.outcomes import Unknown
from exactproc.algebra.values import EVERYWHERE
from exactproc.algebra.verdicts import Verdict
from exactproc.catalog.graphs.families import Machines
from exactproc.claims.declaring import Answers
from exactproc.claims.pointwise import FailingModel, NoAnswerError, Settled, settle, title
from exactproc.errors import InputError, TooLargeError, excerpt
from exactproc.jobs.tasks import Failure, attempt
from exactproc.models.hmm import HMM

if TYPE_CHECKING:
    from concurrent.futures import Executor

MAX_GRAPHS = 1_000_000
"""Some hours of one core, at the cost of a typical statement."""

FIRST_BATCH, LARGEST_BATCH = 32, 1024
"""Other processes get the graphs in growing batches, so that a refutation soon ends the work."""

NAMED = 3
"""How many unknown graphs the reason names."""

Statement: TypeAlias = Callable[[HMM], Answers]
Report: TypeAlias = Callable[[int], None]
"""Is told how many graphs are done."""
Outcome: TypeAlias = Settled | Failure
_INTERRUPTED = Failure("interrupted", True)


@dataclass(frozen=True, eq=False, repr=False)
class FamilyVerdict(Verdict):
    """The Verdict of `for_all`, with what became of the graphs."""

    counterexample: FailingModel | None = None
    proved: int = 0
    """On how many graphs the statement is proved."""
    unknown: Mapping[HMM, str] = field(default_factory=dict)
    """The graphs that were tried and not settled, each with the reason."""
    remaining: Iterable[HMM] = ()
    """The graphs that were not tried, after an interruption or a counterexample."""

    def __invert__(self) -> Verdict:
        """One failing model does not show that the statement fails on every model."""
        if self.status != "refuted":
            return super().__invert__()
        reason = "one model refutes it; whether all do is a question for for_all on its negation"
        return Verdict("unknown", reason, self.region, [(self.region, Unknown(reason))])


def for_all(
    machines: Iterable[HMM],
    function: Statement,
    executor: "Executor | None" = None,
    *,
    jobs: int | None = None,
    limit: int = MAX_GRAPHS,
) -> FamilyVerdict:
    """Whether a statement holds for every machine, at every value of its parameters.

    Parameters
    ----------
    machines : iterable of HMM
        Usually `xp.machines(...)`.
    function : callable
        From a model to a Verdict, a bool, or several that must all hold. It is called again on
        each special case that a generic result or a false comparison leaves out.
    executor : concurrent.futures.Executor, optional
        Where to run, such as a Dask client's `get_executor()`.
    jobs : int, optional
        Run in so many child processes instead. One that crashes costs only its graph.
    limit : int
        A larger family is refused.

    Returns
    -------
    Verdict
        `.counterexample.model` is the first failing model, at its parameter values. `.unknown`
        maps each unsettled graph to the reason. Ctrl-C ends the work and returns what is known:
        `.proved` counts the finished graphs, and `.remaining` has the others.

    Examples
    --------
    >>> import exactproc as xp
    >>> for_all(xp.machines(range(1, 3)), xp.is_unifilar).status
    'proved'
    >>> for_all(xp.machines(range(1, 3)), xp.is_state_observable).counterexample.model.name
    'A B 0; B A 0'
    """
    if not callable(function):
        raise InputError("for_all takes the machines and then a function of one model")
    if executor is not None and not hasattr(executor, "submit"):
        raise InputError(
            f"{excerpt(executor)} is no Executor (for a number of processes, pass jobs=)"
        )
    limit = min(guards.whole_number(limit, "limit", 1), sys.maxsize - 1)
    if jobs is not None:
        jobs = guards.whole_number(jobs, "jobs", 1, guards.MAX_JOBS, "use one for each core")
    if executor is not None and jobs is not None:
        raise InputError("for_all runs on an executor or in jobs= processes: pass only one")
    models = listed(machines, limit)
    tally = Tally()
    try:
        with progress.Bar("Graphs") as bar:
            report = partial(bar, total=len(models))
            if executor is None and jobs is None:
                tally.run(models, function, report)
            else:
                _run_elsewhere(tally, models, _Shipped(function), executor, jobs or 1, report)
    except KeyboardInterrupt:
        tally.stopped = _INTERRUPTED
    return _verdict(tally, models)


def listed(machines: Iterable[HMM], limit: int = MAX_GRAPHS) -> Machines | list[HMM]:
    """The models as a collection, unless they are too many to finish."""
    advice = f"more than the limit of {limit:,} (ask for fewer, or raise limit=)"
    if isinstance(machines, Machines):
        if machines.graphs > limit:
            raise TooLargeError(f"{machines.size_text}: {advice}")
        return machines
    if not isinstance(machines, Iterable):
        raise InputError(f"for_all needs machines, such as xp.machines(3), not {excerpt(machines)}")
    if isinstance(machines, Sized) and len(machines) > limit:
        raise TooLargeError(f"there are {len(machines):,} models: {advice}")
    models = list(islice(machines, limit + 1))
    if len(models) > limit:
        raise TooLargeError(f"the models are {advice}")
    if not models:
        raise InputError("for_all was given no models")
    for model in models:
        if not isinstance(model, HMM):
            raise InputError(f"for_all needs HMMs, such as xp.machines(3), not {excerpt(model)}")
    return models


@dataclass
class Tally:
    """The outcomes so far, taken in the order of the models."""

    taken: int = 0
    proved: int = 0
    answered: int = 0
    """On how many of the proved graphs the function stated anything."""
    unknown: list[tuple[HMM, Failure]] = field(default_factory=list)
    skipped: list[HMM] = field(default_factory=list)
    refutation: Settled | None = None
    stopped: Failure | None = None

    def run(
        self, models: Iterable[HMM], function: Statement, report: Report = lambda done: None
    ) -> None:
        """One after another in this process, up to the first that fails."""
        for model in models:
            report(self.taken)
            self.add(model, _outcome(function, model))
            if self.refutation:
                return

    def add(self, model: HMM, outcome: Outcome | NoAnswerError) -> None:
        """A function that gives no answer at all is bad input, and nothing is lost by saying so."""
        if isinstance(outcome, NoAnswerError):
            if not self.taken:
                raise outcome
            outcome = Failure.of(outcome)
        if outcome is self.stopped:
            self.skipped.append(model)
        elif isinstance(outcome, Failure):
            self.unknown.append((model, outcome))
        elif outcome.counterexample:
            self.refutation = self.refutation or outcome
        else:
            self.proved += 1
            self.answered += outcome.comparisons > 0
        self.taken += 1

    def doubts(self) -> str:
        """The unknown graphs, as a clause."""
        named = [f"{title(model)}: {x.reason}" for model, x in self.unknown[:NAMED]]
        count = len(self.unknown)
        more = [f"and {count - NAMED} more"] * (count > NAMED)
        return f"{count} graph{' is' if count == 1 else 's are'} unknown: {'; '.join(named + more)}"


def _outcome(function: Statement, model: HMM) -> Outcome | NoAnswerError:
    """Without the verdicts, which need not be picklable and would fill the memory."""

    def settled() -> Settled | NoAnswerError:
        try:
            found = settle(function, model)
        except NoAnswerError as error:
            return error
        return Settled(
            found.reason, found.counterexample, [], found.comparisons + len(found.verdicts)
        )

    return attempt(settled)


class _Shipped:
    """A function that reaches other processes also if it is a lambda, or lives in a notebook."""

    def __init__(self, function: Statement):
        self.function = function

    def __call__(self, model: HMM) -> Answers:
        return self.function(model)

    @cached_property
    def pickled(self) -> bytes:
        import cloudpickle

        found = attempt(lambda: bytes(cloudpickle.dumps(self.function)))
        if isinstance(found, Failure):
            raise InputError(f"the function cannot be sent to another process: {found.reason}")
        return found

    def __reduce__(self) -> tuple[Callable[[bytes], Statement], tuple[bytes]]:
        import pickle

        return pickle.loads, (self.pickled,)


def _run_elsewhere(
    tally: Tally,
    models: Iterable[HMM],
    function: _Shipped,
    executor: "Executor | None",
    jobs: int,
    report: Report,
) -> None:
    from exactproc.jobs.workers import Workers  # loads multiprocessing

    waiting, size = iter(models), FIRST_BATCH
    with Workers(jobs, progress=lambda done, _: report(tally.taken + done)) as pool:
        while not tally.refutation and tally.stopped is None:
            if not (batch := list(islice(waiting, size))):
                return
            tasks = [partial(_outcome, function, model) for model in batch]
            try:
                outcomes = pool.run(tasks, executor)
            except RuntimeError as error:  # the executor is broken, or was shut down
                tally.stopped = Failure(f"the executor stopped ({error})", True)
                return
            tally.stopped = pool.stopped
            for model, outcome in zip(batch, outcomes):
                tally.add(model, outcome)
            size = min(2 * size, LARGEST_BATCH)


@dataclass(frozen=True, repr=False)
class _Remaining:
    """Some models, and all of a collection from a position on."""

    first: list[HMM]
    models: Machines | list[HMM]
    start: int

    def __iter__(self) -> Iterator[HMM]:
        models, rest = self.models, slice(self.start, None)
        return chain(self.first, models.at(rest) if isinstance(models, Machines) else models[rest])

    def __len__(self) -> int:
        return len(self.first) + len(self.models) - self.start

    def __repr__(self) -> str:
        return f"<{len(self):,} models>"


def _verdict(tally: Tally, models: Machines | list[HMM]) -> FamilyVerdict:
    remaining = _Remaining(tally.skipped, models, tally.taken)
    doubts = [tally.doubts()] * bool(tally.unknown)
    status: Status = "unknown"
    if tally.refutation:
        status, reasons = "refuted", [tally.refutation.reason, *doubts]
    elif doubts or remaining:
        reasons = [f"it is proved on {tally.proved:,} of {len(models):,} graphs"]
        if remaining and tally.stopped is not None:
            reasons.append(f"{tally.stopped.reason} with {len(remaining):,} remaining")
        reasons += doubts
    elif not tally.answered:
        raise InputError("the function gave no verdict on any model: return or yield at least one")
    else:
        status, reasons = "proved", [f"it holds for every model given ({tally.proved:,})"]
        if isinstance(models, Machines):
            reasons = [f"it holds for {models} ({models.counted(tally.proved)})"]
    reason = "; ".join(reasons)
    return FamilyVerdict(
        status,
        reason,
        EVERYWHERE,
        [(EVERYWHERE, Unknown(reason) if status == "unknown" else status == "proved")],
        tally.refutation.counterexample if tally.refutation else None,
        proved=tally.proved,
        unknown={model: failure.reason for model, failure in tally.unknown},
        remaining=remaining,
    )
