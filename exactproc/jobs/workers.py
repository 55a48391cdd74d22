"""Tasks in child processes.

A call into FLINT cannot be interrupted, and can end the interpreter. So the command line computes
nothing itself: it hands tasks to children, and kills those that outstay a limit or a Ctrl-C.
"""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from math import inf
from multiprocessing.connection import Connection, wait
from typing import Any, Self

from exactproc.jobs import limited
from exactproc.jobs.tasks import Failure, attempt, collected

Tasks = Sequence[Callable[[], Any]]

TICK = 0.05
"""Seconds between two looks at the clock."""

_PR_SET_PDEATHSIG = 1


@dataclass
class Workers:
    """Processes that live from one `run` to the next. Use it in a `with` block."""

    jobs: int = 1
    timeout: float = inf
    """Seconds for everything, from now."""
    each: float = inf
    """Seconds for one task."""
    spare: int = 0
    """How many slow tasks may run on beside the `jobs` others."""
    progress: Callable[[int, int], None] = lambda done, total: None
    patience: float = 3.0
    """Seconds after which a task counts as slow, and a spare process may overtake it."""
    stopped: Failure | None = None
    """Set once the time is up or the user has interrupted: the outcome of all that remains."""
    _start: float = field(default_factory=time.monotonic)
    _children: list["_Child"] = field(default_factory=list)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._dismiss(*self._children)

    def run(self, tasks: Tasks, executor: Any = None) -> list[Any]:
        """The outcomes of picklable tasks, computed here or on an executor, under the limits."""
        outcomes: dict[int, Any] = {}
        try:
            if executor is None:
                self._run_here(tasks, outcomes)
            else:
                self._run_on(executor, tasks, outcomes)
        except KeyboardInterrupt:
            self.stopped = Failure("interrupted", True)
        if self.stopped is not None:
            self._dismiss(*self._children)
            self.progress(len(tasks), len(tasks))
        return [outcomes.get(i, self.stopped) for i in range(len(tasks))]

    def _goes_on(self, done: int, total: int) -> bool:
        self.progress(done, total)
        if done < total and self.stopped is None and time.monotonic() - self._start > self.timeout:
            self.stopped = Failure(f"stopped after {self.timeout:g} s by --timeout", True)
        return done < total and self.stopped is None

    def _run_here(self, tasks: Tasks, outcomes: dict[int, Any]) -> None:
        waiting = deque(enumerate(tasks))
        while self._goes_on(len(outcomes), len(tasks)):
            while waiting and self._has_room():
                self._idle_child().begin(*waiting.popleft())
            busy = [child for child in self._children if child.task is not None]
            ready = wait([child.pipe for child in busy], TICK)
            for child in busy:
                index = child.task
                assert index is not None
                if child.pipe in ready:
                    outcomes[index] = child.outcome()
                elif child.age > self.each:
                    outcomes[index] = limited.overdue(self.each)
                if index in outcomes and child.task is not None:
                    self._dismiss(child)

    def _has_room(self) -> bool:
        ages = [child.age for child in self._children if child.task is not None]
        slow = sum(age > min(self.patience, self.timeout / 16, self.each / 2) for age in ages)
        return len(ages) < self.jobs + min(slow, self.spare)

    def _idle_child(self) -> "_Child":
        for child in self._children:
            if child.task is None:
                return child
        self._children.append(_Child())
        return self._children[-1]

    def _dismiss(self, *children: "_Child") -> None:
        for child in children:
            child.process.kill()
        for child in children:
            child.process.join()
            child.pipe.close()
            self._children.remove(child)

    def _run_on(self, executor: Any, tasks: Tasks, outcomes: dict[int, Any]) -> None:
        from concurrent.futures import wait as wait_for

        run = attempt if self.each == inf else partial(limited.attempt, seconds=self.each)
        pending = {}
        try:
            for i, task in enumerate(tasks):
                if isinstance(future := attempt(partial(executor.submit, run, task)), Failure):
                    outcomes[i] = Failure(future.reason, True)  # the executor has broken down
                else:
                    pending[future] = i
            while self._goes_on(len(outcomes), len(tasks)):
                for future in wait_for(pending, TICK).done:
                    outcomes[pending.pop(future)] = collected(future)
        finally:
            for future in pending:
                future.cancel()


class _Child:
    """One process, and the index of the task that it is busy with."""

    def __init__(self) -> None:
        # A fork starts with everything imported; other systems cannot fork safely.
        context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs,))
        self.process.start()
        theirs.close()
        self.task: int | None = None
        self._since = 0.0

    @property
    def age(self) -> float:
        return time.monotonic() - self._since

    def begin(self, index: int, task: Callable[[], Any]) -> None:
        self.task, self._since = index, time.monotonic()
        with suppress(ConnectionError):  # if it has died, `outcome` will say so
            self.pipe.send(task)

    def outcome(self) -> Any:
        """What the task gave. If the process died, it stays marked as busy."""
        try:
            outcome = self.pipe.recv()
        except (EOFError, ConnectionError):
            self.process.join(1)
            code = self.process.exitcode or 0
            cause = signal.strsignal(-code) if code < 0 else f"exit status {code}"
            return Failure(f"its process died: {cause}", True)
        self.task = None
        return outcome


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C ends
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    os.dup2(2, 1)  # what a task prints must not end up inside a report
    sys.stdout = sys.stderr
    _follow_parent()
    with suppress(EOFError, ConnectionError):
        while True:
            request = pipe.recv_bytes()
            reply = attempt(lambda: pickle.dumps(pickle.loads(request)()))  # noqa: B023
            pipe.send_bytes(pickle.dumps(reply) if isinstance(reply, Failure) else reply)


def _follow_parent() -> None:
    """Ends this process if its parent is killed: on Linux at once, elsewhere once FLINT returns."""
    parent = multiprocessing.parent_process()
    assert parent is not None

    def watch() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
