"""A cell: a set of values for each parameter, and signs of polynomials in several of them.

Cells are simplified only by what is cheap to see. Whether one is empty is the job of `search`.
"""

from collections.abc import Hashable, Iterator
from functools import cached_property
from itertools import product
from math import prod
from typing import TypeAlias

from exactproc.algebra.exact import caches, scalars
from exactproc.algebra.exact.fields import Element
from exactproc.algebra.exact.scalars import Point, Scalar
from exactproc.algebra.geometry import lines, simplices
from exactproc.algebra.geometry.lines import WHOLE, Line
from exactproc.algebra.reals.forms import Form
from exactproc.errors import UndecidedError

Signs: TypeAlias = frozenset[int]
ANY: Signs = frozenset([-1, 0, 1])
ZERO: Signs = frozenset([0])
POSITIVE: Signs = frozenset([1])
NEGATIVE: Signs = frozenset([-1])
NONZERO = ANY - ZERO

RELATIONS: dict[str, Signs] = {
    "<": NEGATIVE,
    "<=": NEGATIVE | ZERO,
    "==": ZERO,
    "!=": NONZERO,
    ">=": POSITIVE | ZERO,
    ">": POSITIVE,
}
"""The signs of left − right under each relation."""

MAX_BERNSTEIN_TERMS = 20_000
"""Their number doubles with each parameter."""


def scaled(signs: Signs, factor: int) -> Signs:
    """The signs after multiplication by 1 or -1."""
    return frozenset(factor * s for s in signs)


class Cell:
    """The points that lie on every line and meet every condition. Treated as immutable."""

    def __init__(self, lines: dict[str, Line], conditions: dict[Scalar, Signs]):
        self.lines = lines
        self.conditions = conditions

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Cell):
            return NotImplemented
        return self.lines == other.lines and self.conditions == other.conditions

    def __hash__(self) -> int:
        return hash((frozenset(self.lines.items()), frozenset(self.conditions.items())))

    @cached_property
    def fields(self) -> frozenset[Hashable]:
        """Those of its scalars, for `caches`."""
        return frozenset(map(caches.fields_in, [*self.lines.values(), *self.conditions]))

    @property
    def parameters(self) -> frozenset[str]:
        """The parameters that the cell constrains."""
        return frozenset(self.lines).union(*map(scalars.parameters, self.conditions))

    def with_boundary(self) -> "Cell":
        """A closed set that holds the cell: each strict inequality is made weak."""
        lines = {name: line.closure() for name, line in self.lines.items()}
        conditions = {x: signs | ZERO for x, signs in self.conditions.items() if signs != NONZERO}
        return Cell({name: line for name, line in lines.items() if line != WHOLE}, conditions)

    @cached_property
    def pinned(self) -> dict[str, Scalar]:
        """The parameters that have a single value."""
        values = {name: line.only_point for name, line in self.lines.items()}
        return {name: value for name, value in values.items() if value is not None}

    def line(self, name: str) -> Line:
        """The values allowed to one parameter, before the conditions are considered."""
        return self.lines.get(name, WHOLE)

    def on(self, name: str, line: Line) -> list["Cell"]:
        """The part where a parameter lies on a line."""
        if not line or line is self.line(name):
            return [self] if line else []
        narrowed = self.line(name) & line
        if not narrowed or narrowed == self.line(name):
            return [self] if narrowed else []
        if narrowed.only_point is None:
            return [Cell({**self.lines, name: narrowed}, self.conditions)]
        return Cell({**self.lines, name: narrowed}, {}).meeting(self.conditions)

    def meeting(self, conditions: dict[Scalar, Signs]) -> list["Cell"]:
        """The part where all the conditions hold."""
        cells = [self]
        for x, signs in conditions.items():
            cells = [part for cell in cells for part in cell.where(x, signs)]
        return cells

    def where(self, x: Scalar, signs: Signs) -> list["Cell"]:
        """Disjoint cells on which `x` is defined and has one of the signs."""
        try:
            x = scalars.substitute(scalars.lift(x), self.pinned)
        except ZeroDivisionError:
            return []
        names = scalars.parameters(x)
        if not names:
            return [self] if scalars.sign(x) in signs else []
        if len(names) == 1:
            (name,) = names
            return self.on(name, lines.where(self.line(name), x, signs))
        return list(self._where_several(x, signs))

    @caches.remembered(8192)
    def _where_several(self, x: Scalar, signs: Signs) -> list["Cell"]:
        known = self.possible_signs(x)
        if known != ANY and (known <= signs or not known & signs):
            return [self] if known <= signs else []
        constant, factors = scalars.factors(x)
        if factors == ((x, 1),):
            return self._with_condition(x, signs)
        defined = self.meeting({factor: NONZERO for factor, k in factors if k < 0})
        wanted = scaled(signs, scalars.sign(constant))
        return [part for cell in defined for part in cell._where_product(factors, wanted)]

    def _where_product(
        self, factors: tuple[tuple[Scalar, int], ...], signs: Signs
    ) -> Iterator["Cell"]:
        (factor, exponent), rest = factors[0], factors[1:]
        if not rest:
            yield from self.where(factor, frozenset(s for s in ANY if s ** abs(exponent) in signs))
            return
        if 0 in signs:
            yield from self.where(factor, ZERO)
        branches = [(POSITIVE, signs), (NEGATIVE, scaled(signs, -1))]
        if exponent % 2 == 0 or signs == scaled(signs, -1):
            branches = [(NONZERO, signs)]
        for own, remaining in branches:
            for cell in self.where(factor, own):
                yield from cell._where_product(rest, remaining)

    def _with_condition(self, polynomial: Scalar, signs: Signs) -> list["Cell"]:
        known = self.conditions.get(polynomial, ANY) & self.possible_signs(polynomial)
        if known <= signs or not known & signs:
            return [self] if known <= signs else []
        return [Cell(self.lines, {**self.conditions, polynomial: known & signs})]

    def possible_signs(self, x: Scalar) -> Signs:
        """Signs that include all that a polynomial takes on the cell, found without factoring."""
        if not (names := sorted(scalars.parameters(x))):
            return frozenset([scalars.sign(x)])
        found = _bernstein_signs(x, tuple((name, self.line(name)) for name in names))
        return (found == ANY and simplices.signs(x, self.lines, self.conditions)) or found

    def __and__(self, other: "Cell") -> list["Cell"]:
        cells = [self]
        for name, line in other.lines.items():
            cells = [part for cell in cells for part in cell.on(name, line)]
        return [part for cell in cells for part in cell.meeting(other.conditions)]

    def __sub__(self, other: "Cell") -> list["Cell"]:
        outside, inside = [], [self]
        for name, line in other.lines.items():
            outside += [part for cell in inside for part in cell.on(name, ~line)]
            inside = [part for cell in inside for part in cell.on(name, line)]
        for x, signs in other.conditions.items():
            outside += [part for cell in inside for part in cell.where(x, ANY - signs)]
            inside = [part for cell in inside for part in cell.where(x, signs)]
        return outside if inside else [self]

    def united(self, other: "Cell") -> "Cell | None":
        """The union, if the two differ in at most one line or condition."""
        names = [n for n in {**self.lines, **other.lines} if self.line(n) != other.line(n)]
        mine, theirs = self.conditions, other.conditions
        differing = [x for x in {**mine, **theirs} if mine.get(x) != theirs.get(x)]
        if len(names) + len(differing) > 1:
            return None
        wider = {**self.lines, **{n: self.line(n) | other.line(n) for n in names}}
        weaker = {**mine, **{x: mine.get(x, ANY) | theirs.get(x, ANY) for x in differing}}
        return Cell(
            {name: line for name, line in wider.items() if line != WHOLE},
            {x: signs for x, signs in weaker.items() if signs != ANY},
        )

    def absorbing(self, other: "Cell") -> "Cell | None":
        """The union, if the other cell is what this one's conditions give on more of one line."""
        for name, line in other.lines.items():
            if line != self.line(name) and all(
                Cell({**self.lines, name: part}, {}).meeting(self.conditions)
                == other.on(name, part)
                for part in map(Line.spanning, line.spans)
            ):
                wider = {**self.lines, name: self.line(name) | line}
                return Cell(
                    {n: each for n, each in wider.items() if each != WHOLE}, self.conditions
                )
        return None

    def substitute(self, point: Point) -> list["Cell"]:
        """The values of the remaining parameters that `point` maps into the cell."""
        cells = [Cell({name: line for name, line in self.lines.items() if name not in point}, {})]
        for name, line in self.lines.items():
            if name in point:
                cells = [part for cell in cells for part in cell._where_on(point[name], line)]
        for x, signs in self.conditions.items():
            cells = [p for cell in cells for p in cell.where(scalars.substitute(x, point), signs)]
        return cells

    def _where_on(self, x: Scalar, line: Line) -> Iterator["Cell"]:
        """The part where the value of `x` lies on a line."""
        if not scalars.parameters(x):
            yield from [self] if x in line else []
            return
        for lower, upper, lower_closed, upper_closed in line.spans:
            if isinstance(lower, Form) or isinstance(upper, Form):
                raise UndecidedError("a range with a transcendental end cannot be reparametrised")
            cells = [self]
            if lower is not None:
                cells = self.where(x - lower, RELATIONS[">=" if lower_closed else ">"])
            if upper is not None:
                signs = RELATIONS["<=" if upper_closed else "<"]
                cells = [part for cell in cells for part in cell.where(x - upper, signs)]
            yield from cells


@caches.remembered(8192)
def _bernstein_signs(x: Scalar, box: tuple[tuple[str, Line], ...]) -> Signs:
    """The signs that a polynomial can take on a box, read off its Bernstein coefficients.

    Each parameter's range is mapped to t > 0. If all coefficients then agree in sign, that is the
    sign inside the box, and on a closed face too if a term survives there.
    """
    if not isinstance(x, Element) or x.field.root or not x.bottom.is_one():
        return ANY
    if prod(scalars.degree(x, name) + 1 for name, _ in box) > MAX_BERNSTEIN_TERMS:
        return ANY
    change: dict[str, Scalar] = {}
    faces: list[list[tuple[int, int]]] = []
    for name, line in box:
        t, (lower, upper) = x.field.generator(name), line.hull
        if lower is not None:
            change[name] = lower + t if upper is None else (lower + upper * t) / (1 + t)
            ends = [(lower, 0), (upper, scalars.degree(x, name))]
        elif upper is not None:
            change[name], ends = upper - t, [(upper, 0)]
        else:
            return ANY
        index = x.field.variables[name]
        if closed := [(index, power) for end, power in ends if end is not None and end in line]:
            faces.append(closed)
    moved = scalars.substitute(x, change)
    if not isinstance(moved, Element) or moved.field is not x.field:
        moved = Element(x.field, *x.field.parts(moved))
    signs = frozenset(1 if c > 0 else -1 for c in moved.top.coeffs())
    if len(signs) != 1:
        return ANY
    powers = moved.top.monoms()
    survives = (any(all(m[i] == k for i, k in face) for m in powers) for face in product(*faces))
    return signs if all(survives) else signs | ZERO
