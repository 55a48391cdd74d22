"""What commands share: their options and their workers."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from math import inf
from typing import Any, TypeVar

import click

from exactproc import guards, progress
from exactproc.cli.statuses import Stop
from exactproc.jobs.tasks import Failure
from exactproc.jobs.workers import Workers
from exactproc.render.styles import MAX_DIGITS
from exactproc.render.tables import FORMATS

R = TypeVar("R")
Decorator = Callable[[Any], Any]

ROW_SECONDS = 30
PROGRESS_AFTER = 0.4
"""Seconds of work after which a terminal shows progress."""

_KEYWORD = re.compile(r'\b(normalize|initial|assume|layout|emission)=(?:True|(?=("))|(?=[ )]))')
"""A keyword that an error suggests to Python users, and which is an option here."""


def seconds(text: str) -> float:
    """A time limit."""
    if not float(text) > 0:
        raise ValueError(f"{text} is not a positive number of seconds")
    return float(text)


def options(*decorators: Decorator) -> Decorator:
    """Several options as one decorator."""

    def apply(command: Any) -> Any:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


output = click.option("-o", "--output", metavar="FILE", help="Write to this file.")
timeout = click.option(
    "--timeout", type=seconds, metavar="SECONDS", help="Stop then, and report the results so far."
)
jobs = click.option(
    "-j",
    "--jobs",
    type=click.IntRange(1, guards.MAX_JOBS),
    default=1,
    metavar="N",
    help="Use N processes.",
)
bits = click.option("--bits", is_flag=True, help="Give entropies in bits, not nats.")
certificates = click.option(
    "--certificates", metavar="DIR", help="Write certificates there, for `exactproc check`."
)
reporting = options(
    click.option(
        "--format",
        type=click.Choice(list(FORMATS.values()), case_sensitive=False),
        help="By default what the suffix of -o names, else text.",
    ),
    click.option("--standalone", is_flag=True, help="Make LaTeX a whole document."),
    output,
)
numbers = options(
    bits,
    click.option(
        "--show",
        type=click.Choice(["exact", "decimal", "both"]),
        help="Closed forms, certified decimals, or both.",
    ),
    click.option(
        "--digits",
        type=click.IntRange(1, MAX_DIGITS),
        default=6,
        metavar="N",
        help="Decimal places (6).",
    ),
    click.option("--binary-entropy", is_flag=True, help="Write H(p) for the binary entropy."),
)


def row_timeout(default: float | None) -> Decorator:
    """The option that limits each result's time."""
    return click.option(
        "--row-timeout",
        type=seconds,
        metavar="SECONDS",
        help="Give up on any one result after this long"
        + (f" (by default --timeout, else {default:g})." if default else "."),
    )


def listed(texts: Iterable[str]) -> list[str]:
    """The names in a repeated option, each use of which may hold several."""
    return [name.strip() for text in texts for name in text.split(",")]


def workers(given: dict[str, Any], spare: int = 0, each: float = inf) -> Workers:
    """Child processes under the command's limits, with progress on a terminal."""
    limit = given.get("timeout") or inf
    each = given.get("row_timeout") or (each if limit == inf else inf)
    # Under a time limit, a slow task must not use up the time of those behind it.
    spare = spare or 2 * (limit < inf)
    return Workers(given.get("jobs", 1), limit, each, spare, progress.Bar(patience=PROGRESS_AFTER))


def needed(pool: Workers, task: Callable[[], R]) -> R:
    """The result of a step that the rest depends on. Only the command's own limit applies."""
    each, pool.each = pool.each, inf
    (outcome,) = pool.run([task])
    pool.each = each
    if isinstance(outcome, Failure):
        raise Stop(replace(outcome, reason=_KEYWORD.sub(_as_option, outcome.reason)))
    return outcome  # type: ignore[no-any-return]


def _as_option(keyword: re.Match[str]) -> str:
    return f"--{keyword[1]}" + " " * bool(keyword[2])
