"""Answers by cases: finding them, merging those that one formula covers, and the generic one."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields, is_dataclass
from typing import Any, TypeVar

from exactproc.algebra import ledger
from exactproc.algebra.driver import Branch as Branch
from exactproc.algebra.driver import Cases as Cases
from exactproc.algebra.driver import Driver
from exactproc.algebra.exact import scalars
from exactproc.algebra.exact.scalars import Point, Scalar
from exactproc.algebra.geometry.cells import NEGATIVE, NONZERO
from exactproc.algebra.geometry.regions import NOWHERE, PlainRegion
from exactproc.algebra.outcomes import Unknown
from exactproc.algebra.reals import forms, logarithms
from exactproc.algebra.reals.forms import Form, Function, Log, Number, Sqrt
from exactproc.algebra.results import NUMBERS
from exactproc.algebra.results import substituted as substituted
from exactproc.errors import UndecidedError

R = TypeVar("R")
Whole = TypeVar("Whole", bound=PlainRegion)

MAX_TRIED_PARAMETERS = 6
MAX_TRIED_CASES = 64
"""Up to so many, a generic result is tried on every special case, in case it holds there too."""


class UndecidedCase(UndecidedError):
    """The most general case has no result. Other cases, outside `region`, may have one."""

    def __init__(self, reason: str, region: PlainRegion = NOWHERE):
        super().__init__(reason)
        self.region = region


def current_region() -> PlainRegion:
    """The region on which the running algorithm's answer will be stated."""
    running = ledger.current()
    assert running is not None and isinstance(running.region, PlainRegion)
    return running.region


def assume_nonzero(formulas: Iterable[Scalar]) -> None:
    """Notes that no formula with parameters vanishes, for a run that makes no sense otherwise.

    If that fails on the whole case, the run ends here and the driver goes on to the zeros. A case
    such as pq = 1 may touch the region only where 1 − p = 0, and sums of "positive" entries cancel.
    """
    noted = [x for x in formulas if scalars.parameters(x) and ledger.any_nonzero([x])]
    if noted and ledger.is_recording():
        with ledger.generic("each of them has just been noted"):
            tops = dict.fromkeys((scalars.numerator(scalars.lift(x)) for x in noted), NONZERO)
            if current_region().meeting(tops).is_empty:
                raise UndecidedError("at each point of this case some probability is zero")


def split(algorithm: Callable[[Point], R], region: PlainRegion) -> Cases[R]:
    """The algorithm's results on a partition of the region. See `Driver`."""
    return Driver(lambda: algorithm, region).cases()


@ledger.generic("the result comes with its regions")
def merged(cases: Cases[R], whole: PlainRegion, hosts: int | None = None) -> Cases[R]:
    """The cases of a partition of `whole`, each joined to the first one whose result covers it.

    With `hosts`, only so many of the first cases take others in.
    """
    if len(cases) == 1:
        return [(whole, cases[0][1])]
    kept: Cases[R] = []
    for region, result in cases:
        for i, (general_region, general) in enumerate(kept[:hosts]):
            same = _agreement(general, result, region)
            if not same.is_empty:
                kept[i], region = (general_region.beside(same), general), region - same
            if region.is_empty:
                break
        else:
            kept.append((region, result))
    if len(kept) < len(cases):  # subtracting gives simpler cells than uniting
        for region, _ in kept[1:]:
            whole -= region
        kept[0] = whole, kept[0][1]
    return kept


def _agreement(general: Any, special: Any, region: PlainRegion) -> PlainRegion:
    """The part of the region on which `general` is defined and identical with `special`."""
    if general == special:
        return region
    if isinstance(general, Unknown) or isinstance(special, Unknown):
        return NOWHERE

    def same(point: Point) -> bool:
        try:
            with ledger.apart():  # what a failed comparison assumed is of no interest
                if not _agree(general, special, point):
                    return False
            return _agree(general, special, point)
        except ZeroDivisionError:
            return False

    return NOWHERE.beside(*(part for part, result in split(same, region) if result is True))


def _agree(a: Any, b: Any, point: Point) -> bool:
    if isinstance(a, NUMBERS) and isinstance(b, NUMBERS):
        return (
            forms.is_closed(a)
            and forms.is_closed(b)
            and logarithms.vanishes(forms.substitute(a, point) - forms.substitute(b, point))
            and _has_value(a, point)
        )
    if isinstance(a, Mapping) and isinstance(b, Mapping):
        zero = scalars.ZERO  # sparse vectors leave out their zeros
        return all(_agree(a.get(key, zero), b.get(key, zero), point) for key in {**a, **b})
    if isinstance(a, tuple | list) and type(a) is type(b):
        return len(a) == len(b) and all(_agree(x, y, point) for x, y in zip(a, b))
    if is_dataclass(a) and type(a) is type(b):
        return all(_agree(getattr(a, f.name), getattr(b, f.name), point) for f in fields(a))
    return bool(a == b)


def _has_value(x: Number, point: Point) -> bool:
    """Whether the roots in `x` are real, and what it divides by is not zero, on a running case.

    `forms.substitute` sees to scalars and constants. This is for the rest, and may say no in doubt.
    """
    functions = [atom for atom in forms.atoms(x) if isinstance(atom, Function)]
    sums = [x, *(atom.argument for atom in functions)]
    divisors = {atom for y in sums for monomial in forms.terms(y) for atom, k in monomial if k < 0}
    for atom in functions:
        if isinstance(atom, Log) and atom not in divisors and not isinstance(atom.argument, Form):
            continue
        if not forms.parameters(y := forms.substitute(atom.argument, point)):
            continue
        if isinstance(y, Form):
            return False
        if isinstance(atom, Sqrt) and not current_region().where(y, NEGATIVE).is_empty:
            return False
        if atom in divisors:
            ledger.any_nonzero([y * y - 1 if isinstance(atom, Log) else y])
    return True


def generic(cases: Cases[R], whole: Whole) -> tuple[Whole, R]:
    """The most general result, with all of the region on which it holds."""
    region, result = merged(cases, whole, hosts=1)[0]
    if isinstance(result, Unknown):
        raise UndecidedCase(result.reason, region)
    return announced(whole.of(region)), result


def announced(region: Whole) -> Whole:
    """Returns the region of a generic result, and tells `generic_results` of it."""
    if listener := ledger.current():
        listener.generic_regions.append(region)
    return region


def for_generic(driver: Driver[R], whole: Whole) -> tuple[Cases[R], Whole]:
    """The cases from which a generic result is taken, and the region that they cover.

    Many special cases are left out without being tried. A report that asks for an outline gets
    their names instead.
    """
    if (listener := ledger.current()) is not None and listener.exceptions is not None:
        found, unless = driver.outline()
        listener.exceptions += unless
        return found, whole
    if len(whole.names) > MAX_TRIED_PARAMETERS:
        are_many = bool(driver.outline().unless)
    else:
        are_many = bool(driver.general()) and driver.waiting > MAX_TRIED_CASES
    if are_many:
        first, *_ = driver.general() or driver.cases()
        return [first], whole.of(first[0])
    return driver.cases(), whole


def is_outlining() -> bool:
    """Whether a report is content with outlines."""
    return (listener := ledger.current()) is not None and listener.exceptions is not None


@contextmanager
def generic_results(*, in_outline: bool = False) -> Iterator[ledger.Ledger]:
    """Collects where the generic results that are handed out inside the block hold.

    With `in_outline`, they hold there only unless one of the collected exceptions occurs, so they
    are for describing and must not reach users as objects.
    """
    with ledger.listening(None) as listener:
        listener.exceptions = [] if in_outline else None
        yield listener
