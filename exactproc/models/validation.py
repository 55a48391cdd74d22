"""Reading users' probabilities, and establishing that they are probabilities on a whole region."""

import math
from collections.abc import Hashable, Sequence
from itertools import chain
from typing import Any

from exactproc.algebra import printing, reading
from exactproc.algebra.exact import scalars
from exactproc.algebra.exact.scalars import Point, Rational, Scalar
from exactproc.algebra.geometry.cells import NEGATIVE, NONZERO, POSITIVE, ZERO
from exactproc.algebra.language import conversion
from exactproc.algebra.reading import Entry
from exactproc.algebra.values import EVERYWHERE, Region, intersection
from exactproc.errors import InputError, LimitError, UndecidedError
from exactproc.models import floats, measurements
from exactproc.models.floats import Rounding
from exactproc.models.rows import SHOWN, not_normalized
from exactproc.models.rows import Row as Row


class Reader:
    """Reads rows of numbers that share their parameters, and finds their region."""

    def __init__(self, rows: Sequence[Row], assume: Any, within: Region = EVERYWHERE):
        self.rows = rows = measurements.narrowed(rows)
        self.notes: list[str] = []
        self.floats = measurements.Measurements()
        self.rescaled: list[int] = []
        """The rows that `laws` has rescaled."""
        keys = [_keys(row.numbers) for row in rows]
        numbers = chain.from_iterable(row.numbers for row in rows)
        distinct = dict(zip(chain.from_iterable(keys), numbers))
        plain = {key: self._plain_value(x) for key, x in distinct.items()}
        known = within.names.union(*(self._names(distinct[k]) for k in plain if plain[k] is None))
        stated = reading.region(assume, known)
        self.has_assumption = stated is not EVERYWHERE
        self.region = intersection(within, stated).naming(known)
        self.places: dict[Hashable, tuple[Entry, Row, int]] = {}
        """Each distinct number that is not plainly a probability or a count, and where it is."""
        self.values = [
            [
                self._read(row, i, key) if (y := plain[key]) is None else y
                for i, key in enumerate(own)
            ]
            for row, own in zip(rows, keys)
        ]
        if self.has_assumption:
            self.region = reading.as_declared(self.region)

    def _names(self, x: Any) -> frozenset[str]:
        try:
            return reading.names(x)
        except (InputError, LimitError) as error:
            places = ((row, i, y) for row in self.rows for i, y in enumerate(row.numbers))
            place = next(row.describe(i) for row, i, y in places if _keys([y]) == _keys([x]))
            raise type(error)(f"{place}: {error}") from None

    def _plain_value(self, x: Any) -> Scalar | None:
        if type(x) is not str and floats.radius(x):
            return self.floats.read(x) if math.isfinite(x) and x >= 0 else None
        return y if (y := conversion.plain_rational(x)) is not None and y.p >= 0 else None

    def _read(self, row: Row, i: int, key: Hashable) -> Scalar:
        if key not in self.places:
            x = row.numbers[i]
            try:
                if floats.radius(x) and math.isfinite(x):
                    entry = Entry(self.floats.read(x))
                else:
                    entry = reading.entry(x, self.region.names)
            except (InputError, LimitError) as error:
                raise type(error)(f"{row.describe(i)}: {error}") from None
            if entry.region.names:
                self.region = intersection(self.region, entry.region)
            self.places[key] = entry, row, i
        return self.places[key][0].scalar

    def require_defined(self) -> None:
        """No divisor may vanish. Without an assumption, the region avoids their zeros."""
        for entry, row, i in self.places.values():
            for divisor in entry.divisors:
                if not self.has_assumption:
                    self.region = self.region.where(divisor, NONZERO)
                elif (at := self._point(divisor, ZERO, row.describe(i))) is not None:
                    raise InputError(f"{row.describe(i)}: division by zero{_at(at)}")

    def laws(self, normalize: bool | None = None) -> list[list[Scalar]]:
        """The rows as probability vectors on `region`, which this settles.

        `normalize` is None where the user has no such option, so that no message offers it.
        """
        self._require_nonnegative()
        self.floats.mend(self.rows, self.values)
        self.notes += self.floats.notes
        totals = {
            k: total
            for k, total in enumerate(map(scalars.total, self.values))
            if total != 1 and self._point(total - 1, NONZERO, self.rows[k].name) is not None
        }
        excused = {k for k, total in totals.items() if self.floats.excuses(self.rows[k], total)}
        if off := [k for k, x in totals.items() if not (x and (normalize or k in excused))]:
            raise not_normalized(self.rows, self.values, off, normalize is False)
        laws = list(self.values)
        for k, total in totals.items():
            laws[k] = self._rescaled(k, total)
        if (more := len(totals) - SHOWN) > 0:
            self.notes.append(f"{more} more rows did not sum to 1, and were rescaled")
        return laws

    @property
    def rounding(self) -> Rounding | None:
        """How exactly the `laws` are known; None if they are known exactly."""
        return self.floats.rounding(self.rows, self.values)

    def _require_nonnegative(self) -> None:
        places = [
            (entry, row, i)
            for entry, row, i in self.places.values()
            if not _is_plainly_valid(entry.scalar)
            and not floats.is_residue(row.numbers[i], row.numbers)
        ]
        places.sort(key=lambda place: len(scalars.parameters(place[0].scalar)))
        if self.has_assumption:
            self.require_defined()
        for (x, *_), row, i in places:
            if scalars.parameters(x) and not self.has_assumption:
                self.region = self.region.where(x, POSITIVE)
                if self.region.is_empty:
                    raise InputError(
                        f"{row.describe(i)}: no parameter value makes {printing.number_text(x)} "
                        "positive together with the other probabilities"
                    )
            elif (at := self._point(x, NEGATIVE, row.describe(i))) is not None:
                raise negative(row.describe(i), x, at)
        if not self.has_assumption:
            self.require_defined()

    def _point(self, x: Scalar, signs: frozenset[int], subject: str) -> Point | None:
        try:
            point = self.region.where(x, signs).point()
        except UndecidedError:
            raise UndecidedError(
                f"{subject}: could not be shown to be valid on all of {self.region}"
            ) from None
        return point if point is None or scalars.parameters(x) else {}

    def _rescaled(self, k: int, total: Scalar) -> list[Scalar]:
        name = self.rows[k].name
        if not isinstance(total, Rational) and (at := self._point(total, ZERO, name)) is not None:
            raise InputError(f"{name}: probabilities sum to 0{_at(at)} and cannot be rescaled")
        self.rescaled.append(k)
        if len(self.rescaled) <= SHOWN:
            shown = printing.number_text(total)
            self.notes.append(f"{name}: probabilities summed to {shown} and were rescaled")
        return [x / total for x in self.values[k]]


def _keys(numbers: Sequence[Any]) -> list[Hashable]:
    """The same for numbers that are sure to be read alike. Hashing a Fraction is slower."""
    return [x if (kind := type(x)) is str else (x,) if kind is float else id(x) for x in numbers]


def _is_plainly_valid(x: Scalar) -> bool:
    return isinstance(x, Rational) and x >= 0


def _at(point: Point) -> str:
    return f" at {printing.point_text(point)}" if point else ""


def negative(subject: str, x: Scalar, point: Point) -> InputError:
    """The error for a probability that is negative at a point."""
    shown = printing.number_text(scalars.substitute(x, point))
    return InputError(f"{subject}: the probability is {shown}{_at(point)}, which is negative")
