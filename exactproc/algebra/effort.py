"""A bound on the work for special cases, which have no `budget=`.

The costly operations on regions and on algebraic numbers pay here before they start, in steps of
very roughly a microsecond. Outside a `Meter` they pay nothing.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from exactproc.errors import UndecidedError

MAX_STEPS = 60_000_000
"""For all the special cases of one result."""

MAX_STEPS_EACH = 15_000_000
"""For running one of them, or for finding those that lie within it."""


class ExhaustedError(UndecidedError):
    """A piece of work was given up at its limit."""


class _Stop(Exception):
    """No `Error`, so that no search on the way takes it for a failure of its own and keeps that."""


class Meter:
    """The steps that are left to one result.

    >>> with Meter().piece("this"):
    ...     spend(MAX_STEPS)
    Traceback (most recent call last):
    exactproc.algebra.effort.ExhaustedError: this is past the limit on work (fix some parameters...
    """

    def __init__(self) -> None:
        self.left = MAX_STEPS
        self.floor = 0
        """What the current piece of work must leave."""

    @contextmanager
    def piece(self, subject: str) -> Iterator[None]:
        """Runs a block on a share of what is left. Raises ExhaustedError if that is not enough."""
        self.floor = max(self.left - MAX_STEPS_EACH, 0)
        token = _running.set((*_running.get(), self))
        try:
            yield
        except _Stop as stop:
            if stop.args[0] is not self:
                raise
            raise ExhaustedError(
                f"{subject} is past the limit on work (fix some parameters with .subs())"
            ) from None
        finally:
            _running.reset(token)


_running: ContextVar[tuple[Meter, ...]] = ContextVar("meters", default=())

is_metered = _running.get
"""Whether costs count, and so are worth estimating."""


def spend(steps: int) -> None:
    """Pays for an operation, or ends the piece of work that cannot."""
    meters = _running.get()
    for meter in meters:
        if meter.left - steps < meter.floor:
            raise _Stop(meter)
    for meter in meters:
        meter.left -= steps
