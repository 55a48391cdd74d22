"""Finding points in a cell, or establishing that it has none."""

from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import chain, islice, product
from random import Random

from exactproc.algebra import effort
from exactproc.algebra.exact import caches, scalars
from exactproc.algebra.exact.fields import Element, common_field
from exactproc.algebra.exact.scalars import Point
from exactproc.algebra.geometry.cells import ZERO, Cell
from exactproc.algebra.geometry.lines import Line
from exactproc.algebra.geometry.strata import strata
from exactproc.errors import LimitError, UndecidedError

TRIES = 60
"""How many points are tried in a cell before the solver is asked."""

STEPS_PER_TERM = 35
"""What a search for a point costs on average, for each term of the cell's conditions."""

MAX_BOXES = 300
SOLVER_FIRST_TERMS = 12
"""How many boxes are tried before the solver is asked, unless the conditions are this small."""


def samples(cell: Cell, names: frozenset[str]) -> Iterator[Point]:
    """Some points of the cell, simple ones first, with a value for each of `names`."""
    names |= cell.parameters
    for part, point in strata(cell):
        if common_field(point.values()).relation:
            yield from _on_curve(part, point, names)
            continue
        for reduced in part.substitute(point):
            for free in _tries(reduced, sorted(names - point.keys())):
                if _meets(reduced, free):
                    with suppress(ZeroDivisionError):
                        yield {**free, **{n: scalars.substitute(x, free) for n, x in point.items()}}


def _on_curve(cell: Cell, point: Point, names: frozenset[str]) -> Iterator[Point]:
    """Points of a curve or surface: one parameter gets simple values, and the rest is solved."""
    name = min(scalars.parameters(common_field(point.values()).equation))
    for value in cell.line(name).samples(3):
        with suppress(UndecidedError, LimitError):
            for part in cell.on(name, Line((value,), (False, True, False))):
                if part != cell:
                    yield from islice(samples(part, names), 2)


def _tries(cell: Cell, names: list[str]) -> Iterator[Point]:
    choices = [list(cell.line(name).samples(4)) for name in names]
    if not all(choices):
        return
    if len(names) > 1:
        random = Random(0)
        simplest = product(*(values[:3] for values in choices))
        scattered = ([random.choice(values) for values in choices] for _ in range(TRIES))
        yield from (dict(zip(names, values)) for values in chain(islice(simplest, 9), scattered))
        # Small values that all differ lie in the simplex of each row, and off the special cases.
        small = {name: scalars.ONE / k for k, name in enumerate(names, len(names) + 1)}
        if len(names) > 2 and all(x in cell.line(name) for name, x in small.items()):
            yield small
    else:
        yield from (dict(zip(names, values)) for values in product(*choices))


def contains(cell: Cell, point: Point) -> bool:
    """Whether a point with a value for every parameter lies in the cell."""
    return all(point[name] in line for name, line in cell.lines.items()) and _meets(cell, point)


def _meets(cell: Cell, point: Point) -> bool:
    return all(
        scalars.sign(scalars.substitute(x, point)) in signs for x, signs in cell.conditions.items()
    )


@caches.remembered(8192)
def witness(cell: Cell) -> Point | UndecidedError | None:
    """A point of the cell; None if it is empty; or why neither was established."""
    try:
        if is_seen_empty(cell):
            return None
        if (point := next(samples(cell, frozenset()), None)) is not None:
            return point
        if isinstance(found := _by_subdivision(cell), Mapping | None):
            return found
        from exactproc.algebra.geometry import nlsat  # z3 is slow to import

        return nlsat.witness(cell)
    except UndecidedError as error:
        return error


def _by_subdivision(cell: Cell) -> Point | UndecidedError | None:
    """Halves the ranges until Bernstein coefficients exclude each box, or a centre is a point."""
    names = sorted(frozenset().union(*map(scalars.parameters, cell.conditions)))
    terms = sum(len(x.top) for x in cell.conditions if isinstance(x, Element))
    bounded = all(None not in cell.line(name).hull for name in names)
    worthwhile = bounded and ZERO not in cell.conditions.values() and terms > SOLVER_FIRST_TERMS
    pending = deque([(cell, 0)])
    for _ in range(MAX_BOXES if worthwhile else 0):
        if not pending:
            return None
        box, halvings = pending.popleft()
        firsts = {name: next(box.line(name).samples(1), None) for name in cell.parameters}
        centre = {name: value for name, value in firsts.items() if value is not None}
        if len(centre) < len(firsts):
            break
        if _meets(cell, centre):
            return centre
        name = names[halvings % len(names)]
        lower, upper = box.line(name).hull
        assert lower is not None and upper is not None
        below = Line(((lower + upper) / 2,), (True, True, False))
        for half in (*box.on(name, below), *box.on(name, ~below)):
            pending += [(c, halvings + 1) for c in Cell(half.lines, {}).meeting(half.conditions)]
    return UndecidedError("subdivision did not settle the conditions on the parameters")


def is_seen_empty(cell: Cell) -> bool:
    """Whether solving its equations shows the cell to be empty. No solver is asked."""
    return bool(cell.conditions) and all(_is_seen_empty(*stratum) for stratum in strata(cell))


def _is_seen_empty(cell: Cell, point: Point) -> bool:
    return not common_field(point.values()).relation and not cell.substitute(point)


def may_be_inhabited(cell: Cell) -> bool:
    """False only if the cell is established to be empty."""
    if cell.conditions and effort.is_metered():
        terms = sum(len(x.top) for x in cell.conditions if isinstance(x, Element))
        effort.spend(STEPS_PER_TERM * terms)
    return not cell.conditions or witness(cell) is not None
