"""Regions: sets of parameter values, as disjoint unions of cells."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import islice
from typing import Self, cast

from exactproc.algebra import ledger
from exactproc.algebra.exact import caches, scalars
from exactproc.algebra.exact.scalars import Point, Scalar
from exactproc.algebra.geometry import search
from exactproc.algebra.geometry.cells import Cell, Signs
from exactproc.algebra.geometry.lines import Line
from exactproc.algebra.geometry.strata import strata
from exactproc.algebra.reals.forms import Number
from exactproc.errors import InputError, UndecidedError


@ledger.generic("a region keeps every condition that it is given")
class PlainRegion:
    """A set of values of named parameters. Users' `Region` adds reading and printing to it.

    An operation gives the richer class of its operands, so the parts of a user's region print.
    """

    def __init__(
        self,
        cells: Iterable[Cell],
        names: Iterable[str] = (),
        symbols: Mapping[str, object] | None = None,
    ):
        self.cells = tuple(cells)
        self.names = frozenset(names).union(*(cell.parameters for cell in self.cells))
        self.symbols = symbols or {}
        """The user's own SymPy symbols, by name, so that they can be handed back."""

    @property
    def parameters(self) -> tuple[str, ...]:
        """The names of the parameters, constrained or not."""
        return tuple(sorted(self.names))

    @property
    def is_empty(self) -> bool:
        """Whether the region is established to be empty."""
        return not self.cells

    def __bool__(self) -> bool:
        """Whether there is a point in the region. Raises UndecidedError if that is not known."""
        return any(not cell.conditions for cell in self.cells) or self.point() is not None

    @classmethod
    def of(cls, region: "PlainRegion") -> Self:
        """The same set, as an instance of this class."""
        if isinstance(region, cls):
            return region
        twin = object.__new__(cls)
        vars(twin).update(vars(region))
        return twin

    def _like(self, other: "PlainRegion") -> Self:
        """This set, in the class of the other if that is richer."""
        return cast(Self, type(other).of(self)) if type(self) is PlainRegion else self

    def _made_of(self, cells: Iterable[Cell], other: "PlainRegion | None" = None) -> Self:
        kept = coalesced(filter(search.may_be_inhabited, cells))
        if other is None:
            return type(self)(kept, self.names, self.symbols)
        symbols = {**other.symbols, **self.symbols}
        return type(self)(kept, self.names | other.names, symbols)._like(other)

    def naming(self, names: Iterable[str], symbols: Mapping[str, object] | None = None) -> Self:
        """The same constraints, with further free parameters."""
        wider = self.names.union(names)
        if wider and wider == self.names and not symbols:
            return self
        return type(self)(self.cells, wider, {**(symbols or {}), **self.symbols})

    def where(self, x: Scalar, signs: Signs) -> Self:
        """The part on which a scalar is defined and has one of the signs."""
        parts = [part for cell in self.cells for part in cell.where(x, signs)]
        return self._narrowed(parts).naming(scalars.parameters(x))

    def meeting(self, conditions: dict[Scalar, Signs]) -> Self:
        """The part on which several scalars have given signs."""
        parts = [part for cell in self.cells for part in cell.meeting(conditions)]
        return self._narrowed(parts).naming(n for x in conditions for n in scalars.parameters(x))

    def _narrowed(self, parts: list[Cell]) -> Self:
        return self if self.names and tuple(parts) == self.cells else self._made_of(parts)

    def on(self, name: str, line: Line) -> Self:
        """The part on which a parameter lies on a line."""
        return self._made_of(p for cell in self.cells for p in cell.on(name, line)).naming([name])

    def __and__(self, other: "PlainRegion") -> Self:
        if other.cells in (self.cells, EVERYWHERE.cells):
            return self.naming(other.names, other.symbols)._like(other)
        if self.cells == EVERYWHERE.cells:
            return self.of(other.naming(self.names, self.symbols))
        return self._made_of((c for a in self.cells for b in other.cells for c in a & b), other)

    def __sub__(self, other: "PlainRegion") -> Self:
        cells = [cell for cell in self.cells if cell not in other.cells]
        for removed in other.cells:
            cells = [p for cell in cells for p in cell - removed if search.may_be_inhabited(p)]
        return self._made_of(cells, other)

    def __or__(self, other: "PlainRegion") -> Self:
        return self.beside(other - self)

    def beside(self, *others: "PlainRegion") -> Self:
        """The union with regions that are known to be disjoint from this one and each other."""
        result = self
        for other in others:
            result = result._made_of(result.cells + other.cells, other)
        return result

    def __le__(self, other: "PlainRegion") -> bool:
        return not self - other

    def __eq__(self, other: object) -> bool:
        """Whether both have the same points."""
        if not isinstance(other, PlainRegion):
            return NotImplemented
        return self.cells == other.cells or (self <= other and other <= self)

    def __hash__(self) -> int:
        return hash(PlainRegion)  # equal regions can be cut into different cells

    @cached_property
    def constrained(self) -> frozenset[str]:
        """The parameters that are not free."""
        return frozenset().union(*(cell.parameters for cell in self.cells))

    def substitute(self, point: Point) -> Self:
        """The values of the remaining parameters that `point` maps into the region."""
        new = [name for x in point.values() for name in scalars.parameters(x)]
        blank = type(self)([], (self.names - point.keys()).union(new), self.symbols)
        return blank._made_of(part for cell in self.cells for part in cell.substitute(point))

    def at_constants(self, values: Mapping[str, Number]) -> Self:
        """Like `substitute`, for values that are not algebraic, such as log 2 or a threshold."""
        cells = []
        for cell in self.cells:
            if not all(x in cell.line(name) for name, x in values.items()):
                continue
            if any(scalars.parameters(x) & values.keys() for x in cell.conditions):
                raise UndecidedError(
                    "a transcendental value cannot be put into a condition on several parameters "
                    "(give the others algebraic values)"
                )
            lines = {name: line for name, line in cell.lines.items() if name not in values}
            cells.append(Cell(lines, cell.conditions))
        return type(self)(coalesced(cells), self.names - values.keys(), self.symbols)

    def strata(self) -> list[tuple[Self, Point]]:
        """Disjoint parts, the most general first, each with its equalities solved."""
        groups: dict[frozenset[tuple[str, Scalar]], list[Cell]] = {}
        for cell in self.cells:
            for part, point in strata(cell):
                groups.setdefault(frozenset(point.items()), []).append(part)
        parts = [(self._made_of(cells), dict(sorted(key))) for key, cells in groups.items()]
        return sorted((p for p in parts if p[0].cells), key=lambda p: codimension(p[1]))

    @property
    def codimension(self) -> int:
        """How many equalities hold throughout the region's largest part."""
        return min((codimension(p) for cell in self.cells for _, p in strata(cell)), default=0)

    def samples(self) -> Iterator[Point]:
        """Some exact points of the region, simple ones first."""
        for cell in self.cells:
            if (first := _first_sample(cell, self.names)) is not None:
                yield dict(first)
                yield from islice(search.samples(cell, self.names), 1, None)
        for cell in self.cells:
            if cell.conditions and isinstance(found := search.witness(cell), Mapping):
                yield {**dict.fromkeys(self.names, scalars.ZERO), **found}

    def point(self) -> Point | None:
        """One exact point, or None if there is none. Raises UndecidedError if that is unknown."""
        point = next(self.samples(), None)
        if point is None and self.cells:
            raise UndecidedError("no exact point of the region was found")
        return point

    def line(self, name: str) -> Line:
        """The region as a set of reals, if it constrains at most this one parameter."""
        if self.constrained - {name}:
            names = ", ".join(sorted(self.constrained))
            raise InputError(f"a region in {names} is not a set of intervals in one parameter")
        return self.cells[0].line(name) if self.cells else Line((), (False,))

    def shadow(self, name: str) -> Line:
        """A set of reals that holds every value that a parameter takes in the region."""
        found = Line((), (False,))
        for cell in self.cells:
            found |= cell.line(name)
        return found


@caches.remembered(4096)
def _first_sample(cell: Cell, names: frozenset[str]) -> Point | None:
    """Every verdict asks for one, to know that its region has a point."""
    return next(search.samples(cell, names), None)


EVERYWHERE = PlainRegion([Cell({}, {})])
NOWHERE = PlainRegion([])


def codimension(point: Point) -> int:
    """How many degrees of freedom a stratum's substitution takes away."""
    solved = sum(name not in scalars.parameters(x) for name, x in point.items())
    return solved + (solved < len(point))


def coalesced(
    cells: Iterable[Cell], united: Callable[[Cell, Cell], Cell | None] = Cell.united
) -> list[Cell]:
    """Disjoint cells, with any two replaced by their union for as long as one is found."""
    kept: list[Cell] = []
    for cell in cells:
        i = 0
        while i < len(kept):
            if (union := united(kept[i], cell)) is None:
                i += 1
            else:
                del kept[i]
                cell, i = union, 0
        kept.append(cell)
    return kept
