"""The rank of a matrix that the user has built, such as a block of the Hankel matrix."""

from collections.abc import Iterable
from functools import partial
from itertools import islice

from exactproc.algebra import cases, reading, signs
from exactproc.algebra.exact import scalars
from exactproc.algebra.exact.scalars import Point, Rational, Scalar
from exactproc.algebra.matrices import linear, lumping
from exactproc.algebra.matrices.linear import Vector
from exactproc.algebra.outcomes import Unknown
from exactproc.algebra.piecewise import Pieces
from exactproc.algebra.reals.forms import Form, Number
from exactproc.algebra.types import Assumption, NumberLike
from exactproc.algebra.values import Value
from exactproc.errors import InputError
from exactproc.models import arrays
from exactproc.theory import laws


def rank(matrix: Iterable[Iterable[NumberLike]], assume: Assumption = None) -> Value:
    """The exact rank, by cases, of a matrix of rational functions.

    Parameters
    ----------
    matrix
        Rows of numbers, formulas or Values.
    assume
        The range of any new parameters.

    Returns
    -------
    Value
        A whole number, by cases in the parameters.

    Examples
    --------
    >>> rank([["p", 1], [1, "p"]], assume="p > 0").cases[1]
    (p = 1, 1)
    """
    rows = [arrays.items(row, "a row") for row in arrays.items(matrix, "the matrix")]
    if len(widths := {len(row) for row in rows}) != 1 or not (width := widths.pop()):
        raise InputError("a matrix needs rows of one length, and at least one entry")
    written = [x for row in rows for x in row]
    keys = [x if type(x) in (str, int) else (id(x),) for x in written]  # most entries repeat
    values = reading.values(dict(zip(keys, written)).values(), assume)
    places = lumping.numbered(keys)

    def on_case(numbers: list[Number], point: Point) -> Scalar:
        if len(numbers) < len(values) or any(isinstance(x, Form) for x in numbers):
            raise InputError("the entries must be rational functions, without logarithms")
        entries = map([signs.at(x, point) for x in numbers].__getitem__, places)
        vectors: list[Vector] = [
            {j: x for j, x in enumerate(islice(entries, width)) if not isinstance(x, Form)}
            for _ in rows
        ]
        return Rational(linear.rank(list(map(scalars.sparse, vectors))))

    pieces: Pieces = []
    for region, numbers in laws.common_cases(values):
        if isinstance(numbers, Unknown):
            pieces.append((region, numbers))
        else:
            pieces += cases.split(partial(on_case, numbers), region)
    return Value.by_cases(pieces, values[0].region)
