"""One computation at many parameter values."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from itertools import islice, product
from math import prod
from typing import TYPE_CHECKING, Any, TypeAlias, TypeGuard, TypeVar

from exactproc import guards
from exactproc.algebra.types import ByLabel, NumberLike
from exactproc.algebra.values import Value
from exactproc.errors import Error, InputError
from exactproc.jobs.tasks import Failure, runner
from exactproc.models.model import Model
from exactproc.theory.runs import common_region

if TYPE_CHECKING:
    from concurrent.futures import Executor

M = TypeVar("M", bound=Model)
R = TypeVar("R")

Points: TypeAlias = (
    Iterable[NumberLike | ByLabel[NumberLike]] | ByLabel[NumberLike | Iterable[NumberLike]]
)
"""A list of points, or the values of each parameter."""

MAX_POINTS = 100_000
DIGITS = 18
"""Enough for `float`."""


def sweep(
    function: Callable[[M], R],
    model: M,
    points: Points,
    executor: "Executor | None" = None,
    *,
    digits: int = DIGITS,
) -> list[R | Failure]:
    """`function(model.subs(point))` at each of many points.

    Parameters
    ----------
    function : callable
        Takes a model, as `entropy_rate` does.
    model : HMM or OOM
    points : list or mapping
        A list of {name: number}; {name: numbers} for every combination; or plain numbers if there
        is one parameter.
    executor : concurrent.futures.Executor, optional
        Where the points are computed. By default, here, one after another.
    digits : int
        How many decimal places of an enclosure the executor's workers certify, budget permitting.

    Returns
    -------
    list
        The results in the order of the points. One that fails is a `Failure`, with its `.reason`.

    Examples
    --------
    >>> import exactproc as xp
    >>> chain = xp.HMM.from_markov_chain([["1 - p", "p"], ["p", "1 - p"]])
    >>> *ranks, outside = sweep(xp.dimension, chain, ["1/4", "1/2", 2])
    >>> ranks, isinstance(outside, xp.Failure)
    ([2, 1], True)
    """
    if not callable(function):
        raise InputError("sweep takes a function, a model and the points, in that order")
    ahead = guards.whole_number(digits, "digits") if executor else 0
    tasks = [partial(_at, function, model, each, ahead) for each in listed(points, model)]
    return runner(executor)(tasks)


def _at(function: Callable[[M], R], model: M, point: Mapping[Any, Any], digits: int) -> R:
    result = function(model.subs(point))
    if digits:
        _refine(result, digits)
    return result


def _refine(result: object, digits: int) -> None:
    """Works out the enclosures in a result, which then carry their digits to another process."""
    if isinstance(result, Mapping | list | tuple):
        for each in result.values() if isinstance(result, Mapping) else result:
            _refine(each, digits)
    elif isinstance(result, Value) and not (result.parameters or result.is_closed_form):
        with suppress(Error):  # the same request will say why, if it is made
            result.bounds(digits)
            str(result)


def listed(points: Points, *models: Model) -> list[dict[Any, Any]]:
    """Any way of giving points, as a list of {name: number}."""
    names = sorted({name for model in models for name in common_region(model).parameters})
    if isinstance(points, Mapping):
        axes = [list(islice(x, MAX_POINTS + 1)) if _is_several(x) else [x] for x in points.values()]
        require_few(prod(map(len, axes)))
        return [dict(zip(points, numbers)) for numbers in product(*axes)]
    if not _is_several(points):
        raise InputError('points are a list, or a mapping such as {"p": ["1/4", "1/2"]}')
    points = list(islice(points, MAX_POINTS + 1))
    require_few(len(points))
    if len(names) != 1 and not all(isinstance(point, Mapping) for point in points):
        there = ", ".join(names) or "none"
        raise InputError(f"give each point as {{name: number}} (the parameters: {there})")
    return [dict(x) if isinstance(x, Mapping) else {names[0]: x} for x in points]


def require_few(count: int) -> None:
    """Refuses more points than anyone could wait for."""
    guards.require("the number of points", count, MAX_POINTS, "take a coarser grid, or split it")


def _is_several(x: Any) -> TypeGuard[Iterable[Any]]:
    return isinstance(x, Iterable) and not isinstance(x, str)
