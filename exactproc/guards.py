"""Refusing a size that is too large, before any work is done.

Each limit is a constant beside the code that needs it, and docs/reference/limits.md lists them.
"""

from collections.abc import Iterable, Sized
from itertools import islice
from operator import index
from typing import SupportsIndex, TypeVar, cast

from exactproc.errors import InputError, TooLargeError, excerpt

T = TypeVar("T")

MAX_ITEMS = 10**7
"""The most members of a list that is taken or returned, such as a model's edges."""

MAX_STATES = 100_000
"""The most states of a model."""

MAX_BUDGET = 10**8
"""The most steps of `budget=`. A search that uses them takes minutes, and about a gigabyte."""

MAX_JOBS = 256
"""The most processes that are started at once."""


def require(subject: str, size: int, most: int, advice: str) -> None:
    """Refuses a size past its limit, in a line that names the thing, the limit and the way out.

    >>> require("the number of rows", 5000, 1100, "take fewer")
    Traceback (most recent call last):
    exactproc.errors.TooLargeError: the number of rows may be at most 1,100 (take fewer)
    """
    if size > most:
        raise TooLargeError(f"{subject} may be at most {most:,} ({advice})")


def require_few_states(count: int) -> None:
    """Refuses more states than a model may have."""
    require("the number of states", count, MAX_STATES, "merge some, or leave some out")


def whole_number(
    n: object, subject: str, least: int = 0, most: int | None = None, advice: str = "ask for less"
) -> int:
    """A size that the user gives, if it is a whole number within its range."""
    try:
        size = None if isinstance(n, bool) else index(cast(SupportsIndex, n))
    except TypeError:
        size = None
    if size is None or size < least:
        raise InputError(f"{subject} must be a whole number, {least} or more, not {excerpt(n)}")
    if most is not None:
        require(subject, size, most, advice)
    return size


def budget(n: object) -> int:
    """The steps that the user allows to a call."""
    return whole_number(n, "a budget", 1, MAX_BUDGET, "that many steps already take minutes")


def listed(
    members: Iterable[T], subject: str, most: int = MAX_ITEMS, advice: str = "give fewer"
) -> list[T]:
    """The members as a list. A range or generator that is too long is not run to its end."""
    if isinstance(members, Sized):
        counted = members[: most + 1] if isinstance(members, range) else members  # len overflows
        require(subject, len(counted), most, advice)
        return list(members)
    require(subject, len(found := list(islice(members, most + 1))), most, advice)
    return found
