"""A task is a function without arguments. Its outcome is what it returns, or a `Failure`."""

import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from exactproc.errors import Error, LimitError, TooLargeError, UndecidedError

if TYPE_CHECKING:
    from concurrent.futures import Executor

R = TypeVar("R")

Runner: TypeAlias = Callable[[Sequence[Callable[[], Any]]], list[Any]]
"""Gives the outcomes of tasks, in their order."""

PACKAGE = Path(__file__).parents[1]


@dataclass(frozen=True)
class Failure:
    """Why a computation gave no result. `sweep` puts one in place of each point that fails.

    Examples
    --------
    >>> import exactproc as xp
    >>> (outside,) = xp.sweep(xp.dimension, xp.catalog.even(), [2])
    >>> outside.undecided, "p = 2" in outside.reason
    (False, True)
    """

    reason: str
    undecided: bool = False
    """True if the question was sound and the budget, the time or the process ran out."""
    too_large: bool = field(default=False, repr=False)
    """True if the input itself is past a limit."""

    @staticmethod
    def of(error: BaseException) -> "Failure":
        """An exception on one line; with its type and place, unless it is one of ours."""
        text = " ".join(str(error).split())
        if isinstance(error, Error):
            undecided = isinstance(error, UndecidedError | LimitError)
            return Failure(text, undecided, isinstance(error, TooLargeError))
        if isinstance(error, MemoryError):
            return Failure("the memory ran out", True)
        if isinstance(error, OSError) and error.filename:
            return Failure(f"{error.filename}: {error.strerror}")
        frames = traceback.extract_tb(error.__traceback__)
        theirs = [frame for frame in frames if PACKAGE not in Path(frame.filename).parents]
        if (places := theirs or frames) and not isinstance(error, SyntaxError):
            text += f" ({Path(places[-1].filename).name}, line {places[-1].lineno})"
        return Failure(f"{type(error).__name__}: {text.strip()}")

    def __bool__(self) -> bool:
        raise UndecidedError(f"there is no result: {self.reason}")

    def __str__(self) -> str:
        return f"{'unknown' if self.undecided else 'error'} ({self.reason})"


def attempt(task: Callable[[], R]) -> R | Failure:
    """The task's outcome. This is where users' code runs, so any exception is one."""
    try:
        return task()
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        return Failure.of(error)


def runner(executor: "Executor | None" = None) -> Runner:
    """Runs tasks on an executor, or else one after another."""

    def run(tasks: Sequence[Callable[[], Any]]) -> list[Any]:
        if executor is None:
            return [attempt(task) for task in tasks]
        futures = [attempt(lambda task=task: executor.submit(attempt, task)) for task in tasks]  # type: ignore[misc]
        try:
            return [each if isinstance(each, Failure) else collected(each) for each in futures]
        finally:
            for each in futures:
                if not isinstance(each, Failure):
                    each.cancel()

    return run


def collected(future: Any) -> Any:
    """The outcome of a submitted `attempt`. An exception here is the executor's, not the task's."""
    outcome = attempt(lambda: [future.result()])
    return Failure(outcome.reason, True) if isinstance(outcome, Failure) else outcome[0]
