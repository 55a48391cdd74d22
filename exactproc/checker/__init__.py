"""An independent checker of certificates, whose format is in docs/reference/certificates.md.

It imports only Python's standard library, and it searches for nothing: what takes a search to
find comes with the certificate. Wherever this directory is,
`python DIRECTORY FILE ...` runs it without the engine.

Each file uses only those above it:

    reading       JSON data, the limits, and the two errors
    wording       the text that is printed; it decides nothing
    polynomials   polynomials over the integers, and their greatest common divisors
    scalars       rational functions
    reals         real algebraic numbers, and Sturm's theorem
    intervals     interval arithmetic
    boxes         the signs of a polynomial on a product of intervals
    cells         the sets of parameter values on which statements are checked
    covering      that the cases cover the region
    logarithms    polynomials in logarithms
    curves        their signs and limits in one parameter
    models        HMMs and linear models
    subspaces     equivalence and dimension
    beliefs       ε-machines, and the law of the belief
    excess        the excess entropy in closed form
    generative    the generative complexity in closed form
    enclosures    intervals around h, E and C
    memories      sufficient and predictive memories
    expressions   one function for each quantity in a comparison
    statements    one function for each kind of statement
"""

from collections.abc import Sequence
from pathlib import Path

from . import wording
from .cells import Cell
from .covering import require_cover
from .expressions import Case
from .models import read_model
from .reading import MalformedError, RejectedError, confirm, expect, fields, items, limit, load
from .statements import check_claim

__all__ = ["FORMAT", "VERSION", "MalformedError", "RejectedError", "check", "check_file"]

FORMAT = "exactproc certificate"
VERSION = 1


def check_file(path: str | Path) -> str:
    """The statement that the certificate in a JSON file establishes. See `check`."""
    return check(load(path))


def check(certificate: object) -> str:
    """Confirm a certificate, and say what it establishes.

    Parameters
    ----------
    certificate : dict
        JSON data, such as `verdict.certificate`.

    Returns
    -------
    str
        The models, the region and the statements, written out from the data that was checked.

    Raises
    ------
    RejectedError
        If a statement is false, or its witness does not show it.
    MalformedError
        If the data is no certificate, or is past a limit.

    Examples
    --------
    >>> statement = {"kind": "comparison", "left": "2/3", "relation": "<", "right": "1"}
    >>> case = {"where": {"ranges": {}}, "claims": [{"statement": statement, "witness": {}}]}
    >>> print(check({"format": FORMAT, "version": 1, "parameters": [], "models": [],
    ...              "quantifier": "all", "region": [{"ranges": {}}], "cases": [case]}))
    2/3 < 1
    """
    match certificate:
        case {"format": form, "version": version, **rest} if form == FORMAT:
            expect(type(version) is int and version == VERSION, f"version {VERSION}", version)
        case _:
            raise MalformedError(f"expected an object with the format {FORMAT!r} and a version")
    parameters, *content = fields(rest, "parameters", "models", "quantifier", "region", "cases")
    try:
        names = _read_names(parameters)
        _check_cases(names, *content)
        return wording.certificate(names, *content)
    except RecursionError:
        raise MalformedError("too large: nested too deeply") from None


def _read_names(data: object) -> list[str]:
    limit(len(given := items(data)), "parameters")
    names = [x for x in given if isinstance(x, str) and x.isidentifier() and x.isprintable()]
    expect(len(set(names) - {"oo"}) == len(given), "distinct names of parameters", data)
    return names


def _check_cases(
    names: Sequence[str], models: object, quantifier: object, region: object, cases: object
) -> None:
    expect(quantifier in ("all", "some"), 'the quantifier "all" or "some"', quantifier)
    expect(items(region) and items(cases), "a region and a case", [])
    limit(len(items(region)) + len(items(cases)), "cells")
    wholes = [Cell(data, names) for data in items(region)]
    places, claims = zip(*(fields(case, "where", "claims") for case in items(cases)))
    cells = [Cell(where, names) for where in places]
    if quantifier == "all":
        for whole in wholes:
            require_cover(whole, cells)
    else:
        for point in cells:
            confirm(any(x.contains(point) for x in wholes), f"{point.text} is not in the region")
    for cell, own in zip(cells, claims):
        _check_case(cell, items(models), items(own))


def _check_case(cell: Cell, models: list[object], claims: list[object]) -> None:
    expect(claims, "a claim in each case", claims)
    try:
        case = Case(cell, [read_model(x, cell, f"model {n}") for n, x in enumerate(models, 1)])
        for claim in claims:
            check_claim(case, claim)
    except RejectedError as error:
        error.args = (f"{error} (where {cell.text})" if cell.ranges else str(error),)
        raise
