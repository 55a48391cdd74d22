"""What the region of a formula says about the signs of its parts. No solver is ever asked."""

from collections.abc import Hashable, Iterator
from functools import cached_property
from itertools import islice
from math import prod

from exactproc.algebra import signs
from exactproc.algebra.exact import scalars
from exactproc.algebra.exact.fields import Element, common_field
from exactproc.algebra.exact.scalars import Point, Rational, Scalar
from exactproc.algebra.geometry import search
from exactproc.algebra.geometry.cells import NEGATIVE, Cell
from exactproc.algebra.geometry.regions import PlainRegion
from exactproc.algebra.geometry.strata import strata
from exactproc.algebra.printing.tree import Factor, Term
from exactproc.algebra.reals import constants, forms
from exactproc.algebra.reals.forms import Atom, Bracket, Form, Log, Number, Sqrt
from exactproc.errors import UndecidedError

SAMPLES = 8
MAX_SAMPLED_TERMS = 40
"""A longer polynomial is sampled at two points only."""

MAX_FACTORED_TERMS = 200


class Setting:
    """The region on which a formula is shown, which says whether to write 1 − p or p − 1."""

    def __init__(self, region: PlainRegion | None):
        self.region = region
        self.products: dict[Hashable, tuple[Rational, tuple[Factor, ...]]] = {}
        """The layouts of the polynomials met so far. A long formula repeats many."""
        self.terms: dict[Hashable, Term] = {}
        """Likewise for whole scalars."""
        self._signs: dict[Number, int] = {}
        self._sampled: dict[Scalar, set[int]] = {}

    @cached_property
    def points(self) -> list[Point]:
        if (region := self.region) is None:
            return []
        found = (point for cell in region.cells for point in search.samples(cell, region.names))
        return list(islice(found, SAMPLES))

    def sampled_signs(self, polynomial: Scalar) -> set[int]:
        """The non-zero signs of a polynomial at a few points of the region."""
        if not isinstance(polynomial, Element) or not (names := scalars.parameters(polynomial)):
            return {scalars.sign(polynomial)}
        if (found := self._sampled.get(polynomial)) is None:
            points = self.points[: SAMPLES if len(polynomial.top) <= MAX_SAMPLED_TERMS else 2]
            values = (scalars.substitute(polynomial, at) for at in points if names <= at.keys())
            found = self._sampled[polynomial] = set(map(scalars.sign, values)) - {0}
        return found

    def guides(self, x: Scalar) -> bool:
        """Whether the region says anything about the parameters of `x`."""
        return self.region is not None and scalars.parameters(x) <= self.region.constrained

    def sign(self, x: Number) -> int:
        """The sign that `x` is seen to keep wherever it is finite and not zero, or else 0."""
        if not isinstance(x, Form) and not scalars.parameters(x):
            return scalars.sign(x)
        if x not in self._signs:
            self._signs[x] = self._of_form(x) if isinstance(x, Form) else self._of_scalar(x)
        return self._signs[x]

    def _of_scalar(self, x: Scalar) -> int:
        if self.region is None:
            return 1
        x = scalars.lift(x)
        top, bottom = scalars.numerator(x), scalars.denominator(x)
        if bottom != 1 and (sign := self.sign(top) * self.sign(bottom)):
            return sign
        if bottom == 1:
            if len(self.sampled_signs(x)) > 1:
                return 0
            seen = frozenset().union(*(cell.possible_signs(x) for cell in self.region.cells)) - {0}
            if len(seen) == 1:
                return min(seen)
        terms = sum(len(part.top) for part in (top, bottom) if isinstance(part, Element))
        if len(scalars.parameters(x)) > 1 and terms > MAX_FACTORED_TERMS:
            return 0
        cells = list(self._solved_cells(scalars.parameters(x)))
        return next((s for s in (1, -1) if not any(c.where(x * s, NEGATIVE) for c in cells)), 0)

    def _solved_cells(self, names: frozenset[str]) -> Iterator[Cell]:
        """The cells, with their equations put in if those leave the named parameters free."""
        assert self.region is not None
        for part, point in (each for cell in self.region.cells for each in strata(cell)):
            is_free = names.isdisjoint(point) and not common_field(point.values()).relation
            yield from part.substitute(point) if is_free else [part]

    def _of_form(self, x: Form) -> int:
        if not (names := forms.parameters(x)):
            try:
                return constants.sign(x)
            except UndecidedError:
                return 0
        if self.region is None:
            return 1
        terms = {
            self.sign(c) * prod(self._of_atom(atom) ** (k % 2) for atom, k in monomial)
            for monomial, c in x.terms.items()
        }
        if terms in ({1}, {-1}):
            return terms.pop()
        if len(names) > 1 or any(cell.conditions for cell in self.region.cells):
            return 0
        found = {sign for _, sign in signs.sign_cases(x, self.region)} - {0}  # by Rolle's theorem
        return 1 if found <= {1} else -1 if found == {-1} else 0

    def _of_atom(self, atom: Atom) -> int:
        if isinstance(atom, Log) and not isinstance(atom.argument, Form):
            return self.sign(atom.argument * atom.argument - 1)
        return (
            self.sign(atom.argument) if isinstance(atom, Bracket) else int(isinstance(atom, Sqrt))
        )
