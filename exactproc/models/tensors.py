"""A model without parameters, rounded to NumPy's floats. Importing this loads NumPy."""

import math
from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from exactproc import guards
from exactproc.algebra.exact import scalars
from exactproc.algebra.exact.scalars import Point, Rational, Scalar
from exactproc.algebra.matrices import sparse
from exactproc.algebra.matrices.linear import Vector
from exactproc.algebra.printing import decimals
from exactproc.algebra.values import Region
from exactproc.errors import InputError, LimitError, TooLargeError
from exactproc.models.garbage import uncollected
from exactproc.models.labels import listing
from exactproc.models.machine import Machine

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.int64]
N = TypeVar("N", np.float64, np.int64)

MAX_ENTRIES = 2**29
"""The most entries of an array that is returned, which then takes 4 GiB."""


class Edges(NamedTuple):
    """The entries of a machine's matrices, by source, then symbol, then target."""

    source: Integers
    target: Integers
    symbol: Integers
    weight: Floats


def only_point(region: Region, subject: str) -> Point:
    """The value that a model's region leaves to each parameter. A free one is an error."""
    (_, point), *others = region.strata()
    free = [n for n in region.parameters if n not in point or scalars.parameters(point[n])]
    if names := free or (region.parameters if others else ()):
        raise InputError(
            f"{subject} needs a number for {listing(names)} "
            f"(use .subs({names[0]}=...), or --at {names[0]}=... on the command line)"
        )
    return point


def require_few(shape: tuple[int, ...], subject: str, advice: str) -> None:
    """Refuses an array with too many entries."""
    entries = math.prod(max(n, 1) for n in shape)
    guards.require(f"the number of entries of {subject}", entries, MAX_ENTRIES, advice)


def zeros(shape: tuple[int, ...], kind: type[N], subject: str, advice: str) -> NDArray[N]:
    """A new array. One that is too large is refused before any work."""
    require_few(shape, subject, advice)
    try:
        return np.zeros(shape, kind)
    except MemoryError:
        message = f"{subject} of shape {shape} does not fit in memory ({advice})"
        raise TooLargeError(message) from None


def rounded(numbers: Iterable[Scalar]) -> Floats:
    """The nearest float to each number."""
    listed = list(numbers)
    # Equal entries of a model are mostly one object, which is rounded once.
    _, firsts, which = np.unique(_integers(map(id, listed)), return_index=True, return_inverse=True)
    try:
        return np.array([_nearest(listed[i]) for i in firsts.tolist()], np.float64)[which]
    except OverflowError:
        raise LimitError("an entry of the model is too large for a float") from None


def _nearest(x: Scalar) -> float:
    return int(x.p) / int(x.q) if isinstance(x, Rational) else decimals.nearest_float(x)


def vector(entries: Vector, size: int) -> Floats:
    """A vector, with its zeros written out."""
    result = np.zeros(size)
    result[list(entries)] = rounded(entries.values())
    return result


@uncollected()
def edges(machine: Machine) -> Edges:
    """The machine's edges, which are rounded once and kept with it."""
    if not isinstance(found := machine.memo.get(edges), Edges):
        filled = [dict(sparse.filled(matrix)) for matrix in machine.matrices]
        rows = [row for own in filled for row in own.values()]
        lengths = _integers(map(len, rows))
        source = _integers(chain.from_iterable(filled)).repeat(lengths)
        symbol = np.arange(len(filled)).repeat(_integers(map(len, filled))).repeat(lengths)
        target = _integers(chain.from_iterable(rows))
        weight = rounded(chain.from_iterable(map(dict.values, rows)))
        order = np.argsort((source * len(filled) + symbol) * machine.size + target, kind="stable")
        found = Edges(source[order], target[order], symbol[order], weight[order])
        machine.memo[edges] = found
    return found


def _integers(values: Iterable[int]) -> Integers:
    return np.fromiter(values, np.int64)


def matrices(machine: Machine) -> Floats:
    """T[symbol, source, target]."""
    shape = len(machine.matrices), machine.size, machine.size
    result = zeros(shape, np.float64, "the array of a model's matrices", "use its .edges")
    own = edges(machine)
    result[own.symbol, own.source, own.target] = own.weight
    return result
