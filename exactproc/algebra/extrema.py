"""The greatest and the least value on a region. docs/methods/ranges.md has the argument."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property, cmp_to_key, partial
from itertools import islice, product
from typing import TypeAlias

from exactproc import guards
from exactproc.algebra import cases, reading, signs
from exactproc.algebra.exact.scalars import ONE
from exactproc.algebra.geometry import cells, lines
from exactproc.algebra.geometry.regions import NOWHERE, PlainRegion
from exactproc.algebra.outcomes import INFINITY, Infinite, Outcome, Unknown
from exactproc.algebra.piecewise import Pieces
from exactproc.algebra.prover import covering, limits, peaks, squeezing
from exactproc.algebra.prover.ascent import Ascent
from exactproc.algebra.prover.series import Approach
from exactproc.algebra.prover.suprema import Supremum
from exactproc.algebra.reals import constants, forms, logarithms
from exactproc.algebra.reals.balls import Ball
from exactproc.algebra.reals.forms import Form, Number
from exactproc.algebra.types import Assumption, NumberLike
from exactproc.algebra.values import Region, Value
from exactproc.errors import LimitError, UndecidedError

STEPS = 100_000
WORK_PER_STEP = 60
"""The default budget, and the work on boxes that a step of it pays for."""

FIRST_BITS = 16
FIRST_SHARE = 10
"""The accuracy and the part of the budget of the search before exact values are tried."""

MAX_CORNERS = 16

_MARGIN = ONE / 2**60

_Formulas: TypeAlias = list[tuple[PlainRegion, Number]]
_Found: TypeAlias = tuple[Outcome, Callable[[], PlainRegion]]


class Extremum:
    """What `maximize` and `minimize` return.

    Attributes
    ----------
    value : Value
        The supremum or the infimum: a closed form, ±∞, an enclosure, or unknown.
    at : Region
        Where it is attained, which may be nowhere. If the value is an enclosure found by a search,
        or unknown, the region holds all such points and may hold others.
    is_exact : bool
        Whether `at` holds no others.
    """

    def __init__(self, value: Value, region: PlainRegion, at: Callable[[], PlainRegion]):
        self.value, self._region, self._at = value, region, at
        found = value.pieces[0][1]
        atoms = [] if isinstance(found, Infinite | Unknown) else forms.atoms(found)
        self.is_exact = value.is_known and not any(isinstance(a, Supremum) for a in atoms)

    @cached_property
    def at(self) -> Region:
        """Where the value is attained."""
        return Region.of(self._region & self._at())

    def __reduce__(self) -> tuple[object, ...]:
        return Extremum, (self.value, self._region, partial(Region.of, self.at))

    def __str__(self) -> str:
        if not self.value.is_known or not self._region.names:
            return str(self.value)
        if self.at.is_empty:
            return f"{self.value}, not attained"
        return f"{self.value}{' at' if self.is_exact else ', attained only within'} {self.at}"

    __repr__ = __str__

    def latex(self) -> str:
        """The value and its place, for LaTeX's math mode."""
        if not self.value.is_known or not self._region.names:
            return self.value.latex()
        if self.at.is_empty:
            return rf"{self.value.latex()} \quad \text{{not attained}}"
        words = "at" if self.is_exact else "attained only within"
        return rf"{self.value.latex()} \quad \text{{{words} }} {self.at.latex()}"


def maximize(x: NumberLike, assume: Assumption = None, *, budget: int = STEPS) -> Extremum:
    """The supremum of a value over its whole region, and where it is attained.

    It is exact for a closed form in one parameter, and wherever a simple point can be proved best.
    Otherwise it is a certified enclosure, which needs a bounded region.

    Parameters
    ----------
    x : formula or Value
    assume : condition, optional
    budget : int
        The work that the search for an enclosure may take.

    Returns
    -------
    Extremum

    Examples
    --------
    >>> import exactproc as xp
    >>> best = maximize(xp.entropy_rate(xp.catalog.golden_mean()))
    >>> best.value == "log((1 + sqrt(5))/2)", best.at
    (True, p = (sqrt(5) - 1)/2)
    """
    value = reading.value(x, assume)
    height, at = _supremum(value, budget)
    return Extremum(Value.of(height), value.region, at)


def minimize(x: NumberLike, assume: Assumption = None, *, budget: int = STEPS) -> Extremum:
    """The infimum of a value over its whole region, and where it is attained.

    Parameters
    ----------
    x, assume, budget
        As for `maximize`.

    Returns
    -------
    Extremum

    Examples
    --------
    >>> minimize("p*log(p)", assume="1/2 < p < 1")
    -log(2)/2, not attained
    """
    value = reading.value(x, assume)
    height, at = _supremum(-value, budget)
    return Extremum(-Value.of(height), value.region, at)


def _supremum(value: Value, budget: int) -> _Found:
    work = guards.budget(budget) * WORK_PER_STEP
    formulas: _Formulas = []
    others: dict[Infinite | Unknown, PlainRegion] = {}
    for region, x in value.pieces:
        strata: Pieces = [(region, x)]
        if not isinstance(x, Infinite | Unknown):
            strata = [*cases.split(partial(signs.at, x), region)]
        for part, y in strata:
            if isinstance(y, Infinite | Unknown):
                others[y] = others.get(y, NOWHERE).beside(part)
            else:
                formulas.append((part, y))
    if unknown := [y for y in others if isinstance(y, Unknown)]:
        return unknown[0], lambda: value.region
    if INFINITY in others or not formulas:
        infinity = max(others, key=lambda y: y == INFINITY)
        return infinity, lambda: others[infinity]
    names = value.region.constrained.union(*(forms.parameters(y) for _, y in formulas))
    with suppress(UndecidedError, LimitError):
        if len(names) <= 1 and not any(squeezing.varying_enclosure(y) for _, y in formulas):
            return _among_peaks(formulas, min(names, default=""))
    try:
        return _by_search(formulas, names, work)
    except UndecidedError as error:
        return Unknown(str(error)), lambda: value.region


def _compare(a: Number | Infinite, b: Number | Infinite) -> int:
    if isinstance(a, Infinite) or isinstance(b, Infinite):
        return sum(side * y.sign for side, y in ((1, a), (-1, b)) if isinstance(y, Infinite))
    return constants.compare(a, b)


def _among_peaks(formulas: _Formulas, name: str) -> _Found:
    found = [
        (peak.height, part.on(name, peak.line) if name else part)
        for part, x in formulas
        for peak in peaks.peaks(x, name, part.line(name))
    ]
    best = max((height for height, _ in found), key=cmp_to_key(_compare))
    at = NOWHERE.beside(*(part for height, part in found if not _compare(height, best)))
    return _shortest(best), lambda: at


def _shortest(x: Number | Infinite) -> Number | Infinite:
    if not isinstance(x, Form):
        return x
    return min(x, logarithms.expand(x), key=lambda y: len(forms.terms(y)))


def _by_search(formulas: _Formulas, names: frozenset[str], work: int) -> _Found:
    """An enclosure, unless the best of some simple values is proved to be the supremum."""
    simple = [x for part, x in formulas if not forms.parameters(x) and any(part.samples())]
    for end in _limits(formulas, names):
        if end == INFINITY:
            return INFINITY, lambda: NOWHERE
        simple += [] if isinstance(end, Infinite) else [end]
    try:
        domains = tuple(domain for part, x in formulas for domain in covering.domains(x, part))
        supremum = Supremum(domains, work)
        search = supremum.narrowed(FIRST_BITS, FIRST_SHARE)
    except UndecidedError:
        best, at = _proved(formulas, simple, Ball.neg_inf())
        if best is None or at is None:
            raise
        return _shortest(best), partial(Region.of, at)
    points = [*_at_simple_points(supremum, search)]
    best, at = _proved(formulas, simple + [height for height, _ in points], search.floor)
    if best is not None and at is not None:
        # An equation such as 27pq² = 4 may have only the point at which it was found.
        at &= next((point for _, point in points if (at - point).is_empty), at)
        return _shortest(best), partial(Region.of, at)
    if best is not None:
        supremum = Supremum(domains, work, best)
    elif not supremum.is_bounded():
        raise UndecidedError("no finite bound was found: the value may be unbounded")
    return supremum**1, supremum.surroundings


def _proved(
    formulas: _Formulas, simple: list[Number], floor: Ball
) -> tuple[Number | None, PlainRegion | None]:
    """The greatest of some values and limits if it bounds all values, and where it is attained."""
    with suppress(UndecidedError, LimitError):
        best = max(filter(forms.is_closed, simple), key=cmp_to_key(constants.compare), default=None)
        if best is not None and not constants.bounds(best, 30)[1] < floor:
            gaps = [case for part, x in formulas for case in _possible_signs(x - best, part)]
            if all(possible in (cells.ZERO, cells.NEGATIVE) for _, possible in gaps):
                return best, NOWHERE.beside(*(part for part, possible in gaps if 0 in possible))
            if all(1 not in possible for _, possible in gaps):
                return best, None
    return None, None


def _possible_signs(x: Number, region: PlainRegion) -> list[tuple[PlainRegion, cells.Signs]]:
    most = cells.RELATIONS["<="]
    always = cells.ANY if forms.is_closed(x) else squeezing.tight_signs(x, most)
    found = []
    for part, sign in signs.sign_cases(x, region):
        if isinstance(sign, Unknown):
            found.append(
                (part, always & (sign.possible if isinstance(sign, signs.Unsettled) else always))
            )
        else:
            found.append((part, frozenset([sign])))
    return found


def _limits(formulas: _Formulas, names: frozenset[str]) -> Iterator[Number | Infinite]:
    """In one parameter, the limits that are known at the ends of the cases."""
    for part, x in formulas if len(names) == 1 else ():
        (name,) = names
        for span in part.line(name).spans:
            for end, side in ((span.lower, 1), (span.upper, -1)):
                if not span.is_point and not isinstance(end, Form):
                    approach = Approach(
                        name, Infinite(-side) if end is None else end, side, signs.sign
                    )
                    found = limits.beside(squeezing.limit, x, part, approach)
                    yield from (y for _, y in found if not isinstance(y, Unknown))


def _at_simple_points(supremum: Supremum, search: Ascent) -> Iterator[tuple[Number, PlainRegion]]:
    """The value or the limit at simple points near which the supremum may lie, and each point."""
    for domain, sides in supremum.places(search):
        simplest = [lines.between(a - _MARGIN, b + _MARGIN) for a, b in sides.values()]
        ends = ([end for end in own if end in domain.sides[name]] for name, own in sides.items())
        for values in [simplest, *islice(product(*ends), MAX_CORNERS)]:
            point = dict(zip(sides, values))
            # Where a closed form has a value, it tends to that along almost every line.
            is_limit = forms.is_closed(domain.formula) and domain.touches(point)
            with suppress(ZeroDivisionError, UndecidedError, LimitError):
                if is_limit or domain.cell.substitute(point):
                    place = domain.within({name: (x, x) for name, x in point.items()})
                    yield forms.substitute(domain.formula, point), place
