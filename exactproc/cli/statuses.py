"""How a command ends: its exit status, and its one line of complaint."""

from collections.abc import Iterable

import click

from exactproc.jobs.tasks import Failure

EXPECTED, FALSE, BAD_INPUT, UNDECIDED = range(4)


class Stop(Exception):
    """A step failed without which the command cannot go on."""

    def __init__(self, failure: Failure):
        self.failure = failure


def complain(message: str) -> None:
    """One line on standard error."""
    from exactproc.render import escaping

    click.echo(f"exactproc: {escaping.one_line(message)}", err=True)


def worst(statuses: Iterable[int]) -> int:
    """Something false outranks bad input, which outranks something undecided."""
    return min(filter(None, statuses), default=EXPECTED)


def status_of(statuses: Iterable[str]) -> int:
    """The exit status for results that are neither true nor false."""
    return worst({"error": BAD_INPUT, "unknown": UNDECIDED}.get(x, EXPECTED) for x in statuses)
